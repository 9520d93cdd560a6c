"""Finding card numbers and passwords in a text. Order and tracking numbers are left alone."""

from typing import NamedTuple

from engine.models.secrets import cards, passwords


class Secret(NamedTuple):
    start: int
    end: int
    name: str  # What it is, as in "card ending 1111".


def find(text: str) -> list[Secret]:
    """In the order of the text, and without overlaps."""
    named = [*cards.find(text), *((*span, "password") for span in passwords.find(text))]
    found: list[Secret] = []
    for secret in sorted(map(Secret._make, named), key=lambda each: (each.start, -each.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found
