"""Dates as a model is told them. They hold no time of day, so the cache answers all day."""

from datetime import UTC, datetime

from engine.domain.ticket import Ticket


def day(at: float) -> str:
    """The operator's local day, as in "Monday 2 November 2026"."""
    try:
        local = datetime.fromtimestamp(at, UTC).astimezone()
    except (OverflowError, ValueError, OSError):  # A mail may claim any date.
        return "an unknown day"
    return f"{local:%A} {local.day} {local:%B %Y}"


def told(now: float, ticket: Ticket | None) -> str:
    today = f"Today is {day(now)}."
    if not (ticket and ticket.messages):
        return today
    wrote = next((m.at for m in reversed(ticket.messages) if not m.outgoing), ticket.received_at)
    return f"{today} The customer last wrote on {day(wrote)}."
