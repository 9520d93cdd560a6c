"""Searching the documents that sources have indexed."""
