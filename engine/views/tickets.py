"""Tickets."""

from engine.store import tickets
from engine.views.reader import view

get = view(tickets.get)
count = view(tickets.count)
