"""Reading plain text by rules: its sentences, its telling words, and what is only courtesy."""
