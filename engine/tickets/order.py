"""Where a message stands in its conversation, and which questions a reply answers.

Threading decides first, and then the order of arrival. A sender's clock may be hours out, so it
only orders messages that all still wait for their first draft.
"""

import math
from typing import NamedTuple

from engine.mail import keys
from engine.records import Message
from engine.store.db import Db, Row
from engine.text import dumps

STEP = 0.001  # The gap that is left between the positions of two messages.
BEFORE_ALL = -math.inf


class Place(NamedTuple):
    position: float
    is_latest: bool  # It is the customer's newest message, or it answers that message.


def of_question(db: Db, ticket: Row, message: Message, at: float) -> Place:
    """The place of a customer's message in a ticket that already exists."""
    if (first_reply := _first_reply_to(db, ticket["id"], message.message_id)) is not None:
        return Place(min(at, first_reply - STEP), False)
    latest, parent = _of_turn(db, ticket["id"], ticket["turn"]), _parent(db, ticket["id"], message)
    if ticket["state"] == "new" and not ticket["drafted_at"]:
        after = max(parent, _last(db, ticket["id"], outgoing=True))
        if (position := max(at, after + STEP)) < latest:
            return Place(position, False)
    return Place(max(at, _last(db, ticket["id"]) + STEP), True)


def answered_by(db: Db, ticket: Row, reply: Message, at: float) -> float:
    """The position up to which one of our sent mails answers the conversation."""
    ours = db.execute(
        "SELECT position FROM messages WHERE ticket_id = ? AND substr(key, ?) = ?",
        (ticket["id"], -keys.QUESTION_LENGTH, keys.question(keys.of_mail(reply.raw))),
    ).fetchone()
    if ours:
        return float(ours[0])
    parent = _parent(db, ticket["id"], reply)
    if parent > BEFORE_ALL or (reply.references and _has_message_id(db, ticket)):
        return parent
    # No header says what it answers, as with a reply to an imported row.
    if ticket["drafted_at"]:
        return _of_turn(db, ticket["id"], ticket["drafted_turn"])
    earlier = "SELECT max(position) FROM messages WHERE ticket_id = ? AND at <= ?"
    return _position(db, earlier, ticket["id"], at)


def of_reply(db: Db, ticket_id: str, answered: float, at: float) -> Place:
    """A reply stands before the first question that it leaves open, whenever it was sent."""
    (still_open,) = db.execute(
        "SELECT min(position) FROM messages WHERE ticket_id = ? AND position > ? AND NOT outgoing",
        (ticket_id, answered),
    ).fetchone()
    position = max(at, answered + STEP / 2)
    if still_open is None:
        return Place(position, True)
    return Place(min(position, still_open - STEP / 2), False)


def reaches_draft(db: Db, ticket: Row, answered: float) -> bool:
    """Whether a reply covers all that the ticket's unsent mailbox draft answers."""
    return answered >= _of_turn(db, ticket["id"], ticket["drafted_turn"])


def _first_reply_to(db: Db, ticket_id: str, message_id: str) -> float | None:
    """The position of the first stored message that descends from one which comes only now."""
    named = "SELECT 1 FROM ticket_links WHERE link = ? AND ticket_id = ?"
    if not db.execute(named, (message_id, ticket_id)).fetchone():
        return None
    first, is_reused = db.execute(
        "SELECT min(position) FILTER (WHERE instr(parents, :quoted)), max(message_id = :id)"
        " FROM messages WHERE ticket_id = :ticket",
        {"ticket": ticket_id, "id": message_id, "quoted": dumps(message_id)},
    ).fetchone()
    return None if is_reused else first  # Some senders give a new message an old id.


def _parent(db: Db, ticket_id: str, message: Message) -> float:
    """The position of the newest stored message that this one replies to."""
    sql = (
        "SELECT max(position) FROM (SELECT min(position) AS position FROM messages"
        " WHERE ticket_id = ? AND message_id IN (SELECT value FROM json_each(?))"
        " GROUP BY message_id)"
    )
    return _position(db, sql, ticket_id, dumps(message.references))


def _of_turn(db: Db, ticket_id: str, turn: int) -> float:
    sql = "SELECT max(position) FROM messages WHERE ticket_id = ? AND turn = ?"
    return _position(db, sql, ticket_id, turn)


def _last(db: Db, ticket_id: str, *, outgoing: bool = False) -> float:
    """The position of the last message or, with `outgoing`, of our own last one."""
    sql = "SELECT max(position) FROM messages WHERE ticket_id = ? AND outgoing >= ?"
    return _position(db, sql, ticket_id, outgoing)


def _has_message_id(db: Db, ticket: Row) -> bool:
    sql = "SELECT thread ->> 0 FROM tickets WHERE id = ?"
    return bool(db.execute(sql, (ticket["id"],)).fetchone()[0])


def _position(db: Db, sql: str, *values: object) -> float:
    (found,) = db.execute(sql, values).fetchone()
    return BEFORE_ALL if found is None else float(found)
