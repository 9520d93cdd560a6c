"""Asking a model: `builtin`, or a language model."""
