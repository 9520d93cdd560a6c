"""Private notes on a ticket. The audit log says that one was made, and never what it says."""

from engine.context import Context
from engine.errors import BadInput, NotFound
from engine.store import audit, notes, tickets
from engine.store.rows import Db
from engine.text import valid
from engine.tickets import merging

MAX_NOTE = 10_000  # Characters.


async def add(context: Context, ticket_id: str, text: str) -> int:
    if not text.strip():
        raise BadInput("The note is empty. Type a few words.")
    if len(text) > MAX_NOTE:
        raise BadInput(f"The note is longer than {MAX_NOTE:,} characters. Shorten it.")

    def write(db: Db) -> int:
        merging.require_unmerged(tickets.get(db, ticket_id))
        note_id = notes.add(db, ticket_id, context.actor.name, valid(text.strip()))
        audit.record(db, "note.added", context.actor, ticket_id=ticket_id, id=note_id)
        return note_id

    return await context.store.write(write)


async def remove(context: Context, ticket_id: str, note_id: int) -> None:
    def write(db: Db) -> None:
        if not notes.remove(db, ticket_id, note_id):
            raise NotFound(f"Ticket {ticket_id} has no note {note_id}. See `vocion tickets show`.")
        audit.record(db, "note.removed", context.actor, ticket_id=ticket_id, id=note_id)

    await context.store.write(write)
