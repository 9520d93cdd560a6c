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
        if message.outgoing:
            continue
        ticket_id = places.put(db, intake.key_of(message), message, place)
        if ticket_id and place.where is Where.INBOX and not places.has_left(db, ticket_id):
            _restore(db, ticket_id)


def follow(db: Db, folder: str, found: Mapping[str, Where]) -> int:
    """Take in where watched mail was found now. Returns how many tickets that skips."""
    skipped = 0
    for ticket_id, watched in places.watched(db, folder).items():
        now = {each: _after(each.where, found[each.id]) for each in watched if each.id in found}
        for place, where in now.items():
            if where is not place.where:
                places.move(db, place.id, where)
        if any(each.where is Where.GONE for each in watched):  # The ticket is skipped already.
            if Where.INBOX in now.values():
                _restore(db, ticket_id)
            continue
        if Where.GONE not in now.values() or not places.has_left(db, ticket_id):
            continue
        if not triage.has_approval_under_way(db, ticket_id):  # What a person chose goes on.
            with suppress(Conflict):  # A reply may have left already.
                triage.set_aside(db, ticket_id, ENGINE, Reason.LEFT_INBOX)
                skipped += 1
    return skipped


def _restore(db: Db, ticket_id: str) -> None:
    if (ticket := tickets.get(db, ticket_id)).reason is Reason.LEFT_INBOX:
        triage.bring_back(db, ticket, ENGINE, insist=False)


def _after(before: Where, found: Where) -> Where:
    if before is Where.GONE:
        return found if found is Where.INBOX else before
    if before is Where.UNSURE and found is Where.GONE:
        return Where.LOST
    # Archiving in Gmail takes a mail out of the inbox, and leaves its other labels on.
    return Where.GONE if before is Where.INBOX and found is Where.FILED else found
