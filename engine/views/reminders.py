"""Reminders and notes."""

from engine.store import notes, reminders
from engine.views.reader import view

listed = view(reminders.listed)
due = view(reminders.due)
notes_of = view(notes.of_ticket)
