"""Tuning a skill: a model proposes small edits, and replays decide which are shown."""
