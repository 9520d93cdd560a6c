"""The workspace screen: its files, an editor, and the draft that they make."""
