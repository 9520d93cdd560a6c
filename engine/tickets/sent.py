"""What follows from a mail of ours having really left: its promises, and the wait for an answer."""

from engine.domain.message import Message
from engine.domain.reminder import ReminderKind
from engine.domain.ticket import Ticket
from engine.mail import quotes
from engine.mail.recovery import CLOCK_SLACK
from engine.store import audit, reminders, sources
from engine.store.rows import Db
from engine.text import iso

DAY = 86_400


def note_copy(db: Db, source: str, found: list[Ticket], mail: Message, at: float) -> None:
    """Our mail has been read from a mailbox or a file. `found` are its tickets, as they were.

    Unless it is a draft of ours, it counts only if it is newer than the source's last sync. That
    leaves out imports, the first sync, and the old part of a thread that is met late.
    """
    if mail.skip or not found:
        return
    state = None if mail.past else sources.find(db, source)
    is_news = bool(state and state.synced_at and at >= state.synced_at - DAY)
    for ticket in found:
        if is_news or (ticket.drafted_at and ticket.drafted_at <= at + CLOCK_SLACK):
            note(db, ticket, mail.body, at)


def note(db: Db, ticket: Ticket, text: str, at: float) -> None:
    """`text` left at that time. A live send comes here twice, the second time from Sent."""
    from engine.language import promises  # Its patterns are slow to compile, so only this waits.

    reminders.wait_anew(db, ticket.id, at)
    for said, due_at in promises.find(quotes.unquoted(text), at):
        if not reminders.has_promise(db, ticket.id, said, at - DAY / 2):
            id = reminders.add(db, ticket.id, ReminderKind.PROMISE, at, due_at, said)
            audit.record(db, "promise.found", ticket_id=ticket.id, reminder=id, due=iso(due_at))
