"""Connectors that yield tickets and documents, and the syncs that store them."""
