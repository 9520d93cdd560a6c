"""The table `tickets`."""

import time
from collections.abc import Collection

from engine.domain.labels import Labels
from engine.domain.mail import Thread
from engine.domain.message import Message, Priority
from engine.domain.reminder import UNSENT_SECONDS, ReminderKind
from engine.domain.ticket import MOVES, Reason, Ticket, TicketState, Urgency
from engine.errors import NotFound
from engine.store import messages, notes, reminders
from engine.store.rows import LISTED, Db, column, encode, insert, load, update

# The order of the queue and of drafting. The index `tickets_to_draft` repeats it.
URGENCY = (
    "CASE priority WHEN 'urgent' THEN urgency IS NULL WHEN 'high' THEN 2 WHEN 'low' THEN 4"
    " ELSE 3 END"
)
_JSON = "thread", "copied", "written_to", "labels"

# These wait for a person in Attention although nothing has failed, and no model is to read them.
NOTICES = "('dispute_notice', 'forward_answered')"


def get(db: Db, ticket_id: str) -> Ticket:
    """A ticket with its whole conversation."""
    if row := db.execute("SELECT * FROM tickets WHERE id = ?", (ticket_id,)).fetchone():
        return load(Ticket, row, *_JSON, messages=messages.of_ticket(db, ticket_id))
    raise NotFound(f"There is no ticket {ticket_id}. See `vocion tickets list`.")


def find(db: Db, ticket_id: str) -> Ticket | None:
    """A ticket without its messages, as are those of the lists below."""
    return next(iter(_select(db, "id = ?", ticket_id)), None)


def among(db: Db, ticket_ids: Collection[str]) -> list[Ticket]:
    """Those that are not skipped come first, and then the newest."""
    order = "ORDER BY state = 'skipped', received_at DESC"
    return _select(db, f"id IN {LISTED} {order}", encode(ticket_ids)) if ticket_ids else []


def open_of_customer(db: Db, requester: str) -> list[Ticket]:
    where = "state IN ('new', 'in_review', 'failed') AND requester = ? COLLATE NOCASE"
    return _select(db, where, requester)


def of_record(db: Db, source: str, record_id: str) -> list[Ticket]:
    """The tickets made from a help desk's record. An id that was already taken got a suffix."""
    where = "(id = ?1 OR id BETWEEN ?1 || '-' AND ?1 || '.') AND +source = ?2"
    return _select(db, where, record_id, source)


def unanswered_singles(db: Db, source: str, sender: str) -> list[Ticket]:
    """A source's tickets of one message, the newest first, whose sender begins this address."""
    where = (
        "source = ? AND state != 'done' AND instr(?, sender) = 1"
        " AND (SELECT count(*) FROM messages WHERE ticket_id = tickets.id) = 1 ORDER BY rowid DESC"
    )
    return _select(db, where, source, sender)


def of_customer(db: Db, requester: str, *, before: float) -> list[Ticket]:
    """The last few that had come by that time, the newest first."""
    where = "requester = ? COLLATE NOCASE AND received_at <= ? ORDER BY received_at DESC LIMIT 20"
    return _select(db, where, requester, before)


def of_namesakes(db: Db, ticket: Ticket) -> list[Ticket]:
    """The last few with this ticket's address or its name, the newest first."""
    where = "requester = ? COLLATE NOCASE OR sender_name = nullif(?, '') COLLATE NOCASE"
    order = "ORDER BY received_at DESC LIMIT 20"
    return _select(db, f"{where} {order}", ticket.requester, ticket.sender_name)


def next_to_draft(db: Db, first: str | None, limit: int) -> list[str]:
    """The ids of new tickets: `first` if it is new, and then the most urgent."""
    rows = db.execute(
        "SELECT id FROM tickets WHERE id = ? AND state = 'new' UNION ALL SELECT * FROM"
        " (SELECT id FROM tickets INDEXED BY tickets_to_draft WHERE state = 'new'"
        f" ORDER BY {URGENCY}, received_at LIMIT ?)",
        (first, limit),
    )
    return column(rows)


def without_draft(db: Db) -> list[str]:
    """The ids of failed tickets, but for notices and those whose run is there to be mended."""
    rows = db.execute(
        f"SELECT id FROM tickets WHERE state = 'failed' AND reason NOT IN {NOTICES}"
        " AND NOT EXISTS (SELECT 1 FROM runs"
        " WHERE ticket_id = tickets.id AND runs.state IN ('running', 'failed') AND error != '')"
    )
    return column(rows)


def count(db: Db, state: TicketState) -> int:
    return int(db.execute("SELECT count(*) FROM tickets WHERE state = ?", (state,)).fetchone()[0])


def exists(db: Db, ticket_id: str) -> bool:
    return bool(db.execute("SELECT 1 FROM tickets WHERE id = ?", (ticket_id,)).fetchone())


def add(db: Db, ticket_id: str, source: str, agent: str, message: Message, at: float) -> None:
    new = {"state": TicketState.NEW, "reason": Reason.ARRIVED, "changed_at": time.time()}
    insert(db, "tickets", id=ticket_id, source=source, agent=agent, **new, **_newest(message, at))


def remove(db: Db, ticket_id: str) -> None:
    """Its messages go with it. Its runs and reviews stay, without a ticket."""
    db.execute("DELETE FROM tickets WHERE id = ?", (ticket_id,))


def begin_turn(db: Db, ticket_id: str, turn: int, message: Message, at: float) -> None:
    """Make a message the one that the ticket awaits an answer to."""
    update(db, "tickets", ticket_id, turn=turn, forced=False, urgency=None, **_newest(message, at))
    move(db, ticket_id, Reason.ARRIVED)
    reminders.remove(db, ticket_id, ReminderKind.NO_REPLY)


def repeat(db: Db, ticket_id: str, message: Message, at: float) -> None:
    """Give a ticket the facts of its newest message again, without moving it."""
    update(db, "tickets", ticket_id, **_newest(message, at))


def absorb(db: Db, ticket_id: str, other_id: str, *, newest: str, turn: int) -> None:
    """A ticket has taken another's messages, and now repeats the one that `newest` repeated."""
    names = ", ".join(_newest(Message("", "", ""), 0))
    db.execute(
        f"UPDATE tickets SET ({names}) = (SELECT {names} FROM tickets WHERE id = ?), turn = ?,"
        " urgency = NULL WHERE id = ?",
        (newest, turn, ticket_id),
    )
    move(db, ticket_id, Reason.ARRIVED)
    # Its turn rises, so that no run of its own can move it again.
    sql = "UPDATE tickets SET merged_into = ?1, turn = turn + 1 WHERE id = ?2 OR merged_into = ?2"
    db.execute(sql, (ticket_id, other_id))
    move(db, other_id, Reason.MERGED, f"merged into {ticket_id}")
    db.execute("UPDATE tickets SET forward_of = ? WHERE forward_of = ?", (ticket_id, other_id))
    notes.move_all(db, other_id, ticket_id)
    reminders.move_all(db, other_id, ticket_id)


def mark_as_opening(db: Db, ticket_id: str, forward_of: str | None) -> None:
    update(db, "tickets", ticket_id, turn=0, forward_of=forward_of)


def mark_urgent(db: Db, ticket_id: str, urgency: Urgency) -> None:
    update(db, "tickets", ticket_id, urgency=urgency, priority="urgent")


def set_labels(db: Db, ticket_id: str, labels: Labels, priority: Priority | None) -> None:
    """A ticket that came in as high or urgent can only rise. With no priority it has its own."""
    own = "coalesce(own_priority, priority)"
    db.execute(
        f"UPDATE tickets SET labels = ?1, own_priority = {own}, priority = CASE"
        f" WHEN ?2 = 'urgent' THEN ?2 WHEN {own} IN ('high', 'urgent') THEN {own}"
        f" ELSE coalesce(?2, {own}) END WHERE id = ?3",
        (encode(labels), priority, ticket_id),
    )


def set_handler(db: Db, ticket_id: str, agent: str) -> None:
    db.execute(
        "UPDATE tickets SET taken_by = iif(agent = ?1, '', ?1) WHERE id = ?2", (agent, ticket_id)
    )


def close_as_history(db: Db, ticket_id: str, at: float) -> bool:
    """It takes its place among the done tickets by when it was answered, and not by today."""
    if moved := move(db, ticket_id, Reason.HISTORY):
        update(db, "tickets", ticket_id, changed_at=at)
    return moved


def move(db: Db, ticket_id: str, reason: Reason, explanation: str = "") -> bool:
    """Move a ticket, and return True, if its present state allows that."""
    before, after, usual = MOVES[reason]
    moved = db.execute(
        "UPDATE tickets SET state = ?, reason = ?, explanation = ?, changed_at = ?"
        f" WHERE id = ? AND +state IN ({', '.join('?' * len(before))})",
        (after, reason, explanation or usual, time.time(), ticket_id, *before),
    )
    return bool(moved.rowcount)


def explain_wait(db: Db, explanation: str) -> None:
    """Say on every new ticket why it is not being drafted."""
    db.execute(
        "UPDATE tickets SET reason = ?1, explanation = ?2"
        " WHERE state = 'new' AND explanation != ?2",
        (Reason.WAITING, explanation),
    )


def set_turn(db: Db, ticket_id: str, turn: int) -> None:
    update(db, "tickets", ticket_id, turn=turn)


def set_trace(db: Db, ticket_id: str, trace_id: int | None) -> None:
    update(db, "tickets", ticket_id, trace_id=trace_id)


def force_reply(db: Db, ticket_id: str) -> None:
    update(db, "tickets", ticket_id, forced=True)


def set_mailbox_draft(db: Db, ticket_id: str, turn: int, at: float, link: str) -> None:
    update(db, "tickets", ticket_id, drafted_turn=turn, drafted_at=at, draft_link=link)
    reminders.add(db, ticket_id, ReminderKind.UNSENT, at, at + UNSENT_SECONDS)


def clear_mailbox_draft(db: Db, ticket_id: str) -> None:
    update(db, "tickets", ticket_id, drafted_at=None)
    reminders.remove(db, ticket_id, ReminderKind.UNSENT)


def _select(db: Db, where: str, *values: object) -> list[Ticket]:
    rows = db.execute(f"SELECT * FROM tickets WHERE {where}", values)
    return [load(Ticket, row, *_JSON) for row in rows]


def _newest(message: Message, at: float) -> dict[str, object]:
    return {
        "sender": message.sender,
        "sender_name": message.sender_name,
        "requester": message.requester,
        "copied": encode(message.copied),
        "written_to": encode(message.written_to),
        "subject": message.subject,
        "body": message.body,
        "priority": message.priority,
        "own_priority": None,
        "link": message.link,
        "thread": encode(Thread(message.message_id, message.references, message.thread_id)),
        "received_at": at,
    }
