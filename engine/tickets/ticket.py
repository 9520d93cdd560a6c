"""One stored ticket."""

import json
import time
from dataclasses import dataclass

from engine.errors import NotFound
from engine.records import Thread
from engine.store.db import Db, update
from engine.text import Json

# The order of the queue and of drafting, as SQL. The index `tickets_to_draft` repeats it.
URGENCY = "CASE priority WHEN 'urgent' THEN 0 WHEN 'high' THEN 1 WHEN 'low' THEN 3 ELSE 2 END"
DRAFTED = "drafted, not sent"


@dataclass(frozen=True, slots=True)
class Entry:
    """One message of a conversation."""

    id: int
    outgoing: bool
    sender: str
    at: float
    body: str
    quoted: str
    turn: int  # The turn that it began, or 0.
    attachments: list[str]


@dataclass(frozen=True, slots=True)
class Ticket:
    id: str
    agent: str
    subject: str
    body: str
    sender: str = ""
    sender_name: str = ""
    requester: str = ""
    source: str = ""
    priority: str = "normal"
    link: str = ""
    received_at: float = 0
    turn: int = 1
    state: str = "new"
    reason: str = ""
    changed_at: float = 0
    forced: bool = False
    drafted_at: float | None = None
    drafted_turn: int = 0  # The turn that the unsent mailbox draft answers.
    draft_link: str = ""
    trace_id: int | None = None
    thread: Thread = Thread()  # noqa: RUF009
    messages: tuple[Entry, ...] = ()  # Oldest first, the newest incoming one included.


def get(db: Db, ticket_id: str) -> Ticket:
    row = db.execute("SELECT * FROM tickets WHERE id = ?", (ticket_id,)).fetchone()
    if row is None:
        raise NotFound(f"There is no ticket {ticket_id}. See `vocion tickets list`.")
    entries = db.execute(
        "SELECT id, outgoing, sender, at, body, quoted, turn, attachments FROM messages"
        " WHERE ticket_id = ? ORDER BY position, id",
        (ticket_id,),
    )
    messages = tuple(Entry(*(*plain, json.loads(names))) for *plain, names in entries)
    message_id, references, thread_id = json.loads(row["thread"])
    thread = Thread(message_id, tuple(references), thread_id)
    columns: Json = dict(row) | {"thread": thread, "messages": messages}
    return Ticket(**columns)


def set_state(db: Db, ticket_id: str, state: str, reason: str = "", **columns: object) -> None:
    update(db, "tickets", ticket_id, state=state, reason=reason, changed_at=time.time(), **columns)
