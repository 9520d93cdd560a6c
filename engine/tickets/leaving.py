"""Following what the operator does in their own mail client with mail that awaits an answer."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from engine.domain.actor import ENGINE
from engine.domain.message import Message
from engine.domain.place import Place, Where
from engine.domain.ticket import Reason
from engine.errors import Conflict
from engine.store import places, tickets
from engine.store.rows import Db
from engine.tickets import intake, triage


def note(db: Db, placed: Iterable[tuple[Message, Place]]) -> None:
    """Remember where mail was read. If it is back in the inbox, its ticket comes back too."""
    for message, place in placed:
        ticket_id = (
            None if message.outgoing else places.put(db, intake._key(message), message, place)
        )
        ticket = tickets.find(db, ticket_id) if ticket_id and place.where is Where.INBOX else None
        if ticket and ticket.reason is Reason.LEFT_INBOX and not places.has_left(db, ticket.id):
            triage.bring_back(db, ticket, ENGINE, insist=False)


def follow(db: Db, folder: str, found: Mapping[str, Where]) -> int:
    """Take in where waiting mail was found now. Returns how many tickets that skips."""
    skipped = 0
    for ticket_id, waiting in places.waiting(db, folder).items():
        now = {each: _after(each.where, found[each.id]) for each in waiting if each.id in found}
        for place, where in now.items():
            if where is not place.where:
                places.move(db, place.id, where)
        if Where.GONE not in now.values() or not places.has_left(db, ticket_id):
            continue
        if not triage.has_approval_under_way(db, ticket_id):  # What a person chose goes on.
            with suppress(Conflict):  # A reply may have left already.
                triage.set_aside(db, ticket_id, ENGINE, Reason.LEFT_INBOX)
                skipped += 1
    return skipped


def _after(before: Where, found: Where) -> Where:
    if before is Where.UNSURE and found is Where.GONE:
        return Where.LOST
    # Archiving in Gmail takes a mail out of the inbox, and leaves its other labels on.
    return Where.GONE if before is Where.INBOX and found is Where.FILED else found
