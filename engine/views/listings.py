"""Long lists. A command that only lists starts quickly, because this imports so little."""

from engine.store import listings
from engine.views.reader import view

reviews = view(listings.of_reviews)
tickets = view(listings.of_tickets)
failed_since = view(listings.failed_since)
