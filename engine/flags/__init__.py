"""Checks on a draft that need no model."""
