"""The main screen. `panes.py` draws it, and each other class adds the handlers of some keys."""
