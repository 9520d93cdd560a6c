"""Learning answers from past replies. `proposals.py` leads through the other files."""
