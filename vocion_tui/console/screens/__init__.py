"""Screens and dialogs over the main screen. Each is imported when it is first opened."""
