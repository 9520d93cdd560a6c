"""Runs: their steps, the gate in front of each call, the outbox, delivery and recovery."""
