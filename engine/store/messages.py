"""The table `messages`, and `ticket_links`, which leads from a mail's ids to its ticket.

A message's position is its place in the conversation. `tickets/order.py` chooses it.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.domain.mail import Thread
from engine.domain.message import Message, StoredMessage
from engine.store.rows import LISTED, Db, column, encode, insert, load, update

BEFORE_ALL = -math.inf  # The position of a message that does not exist.


class Head(NamedTuple):
    """Enough of a stored message to tell who was on it, and what kind of mail it was."""

    ticket_id: str
    sender: str
    requester: str
    outgoing: bool
    at: float
    was_drafted: bool  # An agent has worked on its ticket.
    body: str
    opened_to: str  # Whom we wrote to, if we began its ticket and have had no answer.
    raw: bytes  # The start of the mail as it arrived. It is empty for a row of an export.


class QuestionIds(NamedTuple):
    """What identifies a customer's message."""

    key: str
    message_id: str
    ticket_id: str
    turn: int


class Recalled(NamedTuple):
    """A customer's message that is known only from our reply to it."""

    id: int
    key: str
    ticket_id: str
    message_id: str
    at: float
    turn: int


class StandIn(NamedTuple):
    """A mail that we began, which is known only from its call."""

    id: int
    ticket_id: str
    body: str


def of_ticket(db: Db, ticket_id: str) -> tuple[StoredMessage, ...]:
    rows = db.execute(
        "SELECT id, outgoing, sender, at, body, quoted, turn, attachments, requester, readers"
        " FROM messages WHERE ticket_id = ? ORDER BY position, id",
        (ticket_id,),
    )
    return tuple(load(StoredMessage, row, "attachments", "readers") for row in rows)


def original(db: Db, ticket_id: str) -> bytes:
    """The customer's newest message as it arrived. It is empty for a row of an export."""
    sql = "SELECT raw FROM messages WHERE ticket_id = ? ORDER BY turn DESC, id DESC LIMIT 1"
    return b"".join(column(db.execute(sql, (ticket_id,))))


def raw(db: Db, row: int) -> bytes:
    return b"".join(column(db.execute("SELECT raw FROM messages WHERE id = ?", (row,))))


def our_texts(db: Db, ticket_id: str) -> list[str]:
    sql = "SELECT body FROM messages WHERE ticket_id = ? AND outgoing"
    return column(db.execute(sql, (ticket_id,)))


def thread_after_ours(db: Db, ticket_id: str, thread: Thread) -> Thread:
    """The ticket's thread, for a mail that follows our own last one."""
    sql = (
        "SELECT message_id FROM messages WHERE ticket_id = ? AND outgoing AND NOT automatic"
        " AND message_id != '' ORDER BY position DESC LIMIT 1"
    )
    for ours in column(db.execute(sql, (ticket_id,))):
        earlier = tuple(filter(None, (*thread.references, thread.message_id)))
        return Thread(ours, earlier, thread.thread_id)
    return thread


def heads(db: Db, links: Iterable[str], size: int) -> list[Head]:
    """Of every message in the tickets that these links lead to."""
    return _heads(db, size, f"link IN {LISTED}", "true", encode(list(links)))


def with_message_id(db: Db, message_id: str, size: int) -> list[Head]:
    where = "message_id = ? AND message_id != '' AND NOT recalled"
    return _heads(db, size, "link = ?", where, message_id, message_id) if message_id else []


def askers(db: Db, ticket_id: str) -> list[str]:
    sql = "SELECT DISTINCT requester FROM messages WHERE ticket_id = ? AND NOT outgoing"
    return column(db.execute(sql, (ticket_id,)))


def readers_of_questions(db: Db, ticket_id: str) -> list[str]:
    sql = "SELECT value FROM messages, json_each(readers) WHERE ticket_id = ? AND NOT outgoing"
    return column(db.execute(sql, (ticket_id,)))


def with_ids(db: Db, ticket_id: str, message_ids: Collection[str]) -> list[int]:
    """The rows of a ticket's messages that have these Message-IDs."""
    sql = f"SELECT id FROM messages WHERE ticket_id = ? AND message_id IN {LISTED}"
    return column(db.execute(f"{sql} AND message_id != ''", (ticket_id, encode(message_ids))))


def questions_after(db: Db, row: int) -> list[QuestionIds]:
    sql = "SELECT key, message_id, ticket_id, turn FROM messages WHERE id > ? AND NOT outgoing"
    return [QuestionIds(*each) for each in db.execute(f"{sql} ORDER BY position", (row,))]


def last_row(db: Db) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0])


def key_of_turn(db: Db, ticket_id: str, turn: int) -> str:
    sql = "SELECT key FROM messages WHERE ticket_id = ? AND turn = ?"
    return next(iter(column(db.execute(sql, (ticket_id, turn)))), "")


def has_key(db: Db, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM messages WHERE key = ?", (key,)).fetchone())


def tickets_holding(db: Db, keys: Collection[str]) -> list[str]:
    sql = f"SELECT DISTINCT ticket_id FROM messages WHERE key IN {LISTED}"
    return column(db.execute(sql, (encode(keys),)))


def answered_among(db: Db, keys: Collection[str]) -> list[str]:
    """The keys of those messages that a reply of ours follows."""
    sql = (
        f"SELECT key FROM messages AS asked WHERE key IN {LISTED} AND EXISTS"
        " (SELECT 1 FROM messages WHERE ticket_id = asked.ticket_id AND outgoing"
        " AND NOT automatic AND position > asked.position)"
    )
    return column(db.execute(sql, (encode(list(keys)),))) if keys else []


def is_stored(db: Db, message_id: str) -> bool:
    sql = "SELECT ticket_id FROM ticket_links WHERE link = ?"
    named = column(db.execute(sql, (message_id,)))
    return any(has_message_id(db, each, message_id) for each in named)


def recalled(db: Db, senders: Iterable[str]) -> list[Recalled]:
    sql = (
        "SELECT id, key, ticket_id, message_id, at, turn FROM messages"
        " WHERE recalled AND sender = ? COLLATE NOCASE ORDER BY at"
    )
    return [Recalled(*row) for sender in senders for row in db.execute(sql, (sender,))]


def add(
    db: Db, ticket_id: str, key: str, message: Message, *, at: float, position: float, turn: int
) -> None:
    columns = _columns(key, message, at)
    insert(db, "messages", ticket_id=ticket_id, position=position, turn=turn, **columns)


def replace(db: Db, row: int, key: str, message: Message, at: float) -> None:
    """A recalled message becomes the real one, and keeps its place."""
    update(db, "messages", row, **_columns(key, message, at))


def renumber_turn(db: Db, ticket_id: str, turn: int, new_turn: int) -> None:
    sql = "UPDATE messages SET turn = ? WHERE ticket_id = ? AND turn = ?"
    db.execute(sql, (new_turn, ticket_id, turn))


def add_reader(db: Db, rows: Collection[int], people: Iterable[str]) -> None:
    db.executemany(
        "UPDATE messages SET readers = json_insert(readers, '$[#]', ?1)"
        " WHERE id = ?2 AND lower(requester) != ?1"
        " AND ?1 NOT IN (SELECT value FROM json_each(readers))",
        [(each.lower(), row) for each in people if each for row in rows],
    )


def set_position(db: Db, row: int, position: float) -> None:
    update(db, "messages", row, position=position)


def move_all(db: Db, ticket_id: str, to: str, *, add_to_turns: int) -> None:
    """The links that led to the ticket go with its messages."""
    sql = "UPDATE messages SET ticket_id = ?, turn = iif(turn, turn + ?, 0) WHERE ticket_id = ?"
    db.execute(sql, (to, add_to_turns, ticket_id))
    db.execute(
        "UPDATE OR REPLACE ticket_links SET ticket_id = ? WHERE ticket_id = ?", (to, ticket_id)
    )


def remove_all(db: Db, ticket_id: str) -> None:
    db.execute("DELETE FROM messages WHERE ticket_id = ?", (ticket_id,))


def stand_ins(db: Db, links: Iterable[str], before: float) -> list[StandIn]:
    """In the tickets that these links lead to, the oldest first."""
    rows = db.execute(
        "SELECT id, ticket_id, body FROM messages WHERE outgoing AND recalled AND at <= ?"
        f" AND ticket_id IN (SELECT ticket_id FROM ticket_links WHERE link IN {LISTED})"
        " ORDER BY id",
        (before, encode(list(links))),
    )
    return [StandIn(*row) for row in rows]


def link(db: Db, ticket_id: str, links: Iterable[str]) -> None:
    rows = [(each, ticket_id) for each in links if each]
    db.executemany("INSERT OR IGNORE INTO ticket_links VALUES (?, ?)", rows)


def known_links(db: Db, links: Iterable[str]) -> set[str]:
    """Those of these links that lead to a ticket."""
    sql = f"SELECT link FROM ticket_links WHERE link IN {LISTED}"
    return set(column(db.execute(sql, (encode(list(links)),))))


def linked_tickets(db: Db, links: list[str], message_id: str) -> list[str]:
    """The tickets that these links lead to, or in which a later message named this one."""
    sql = "SELECT ticket_id FROM ticket_links WHERE link"
    named = column(db.execute(f"{sql} = ?", (message_id,))) if message_id else []
    linked = column(db.execute(f"{sql} IN {LISTED}", (encode(links),))) if links else []
    return linked + [each for each in named if not has_message_id(db, each, message_id)]


def has_message_id(db: Db, ticket_id: str, message_id: str) -> bool:
    return position_of_parent(db, ticket_id, [message_id]) > BEFORE_ALL


def position_of_turn(db: Db, ticket_id: str, turn: int) -> float:
    sql = "SELECT position FROM messages WHERE ticket_id = ? AND turn = ?"
    return max(column(db.execute(sql, (ticket_id, turn))), default=BEFORE_ALL)


def position_of_key(db: Db, ticket_id: str, ending: str) -> float:
    return _last(db, ticket_id, "substr(key, ?) = ?", -len(ending), ending)


def position_at(db: Db, ticket_id: str, at: float) -> float:
    """Of the last message that had come by that time."""
    return _last(db, ticket_id, "at <= ?", at)


def last_position(db: Db, ticket_id: str, *, only_ours: bool = False) -> float:
    return _last(db, ticket_id, "outgoing" if only_ours else "true")


def position_of_parent(db: Db, ticket_id: str, references: Collection[str]) -> float:
    """Of the last message with one of these ids. Of several with one id, the first counts."""
    rows = db.execute(
        f"SELECT min(position) FROM messages WHERE ticket_id = ? AND message_id IN {LISTED}"
        " AND message_id != '' GROUP BY message_id",
        (ticket_id, encode(references)),
    )
    return max(column(rows), default=BEFORE_ALL)


def position_of_next_question(db: Db, ticket_id: str, after: float) -> float | None:
    sql = "SELECT min(position) FROM messages WHERE ticket_id = ? AND position > ? AND NOT outgoing"
    found: float | None = db.execute(sql, (ticket_id, after)).fetchone()[0]
    return found


def position_of_first_child(db: Db, ticket_id: str, message_id: str) -> float | None:
    """Of the first message that replies to one which is not stored yet."""
    named = "SELECT 1 FROM ticket_links WHERE link = ? AND ticket_id = ?"
    if not db.execute(named, (message_id, ticket_id)).fetchone():
        return None
    if has_message_id(db, ticket_id, message_id):  # Some senders give a new message an old id.
        return None
    sql = "SELECT min(position) FROM messages WHERE ticket_id = ? AND instr(parents, ?)"
    found: float | None = db.execute(sql, (ticket_id, encode(message_id))).fetchone()[0]
    return found


def _heads(db: Db, size: int, links: str, where: str, *values: object) -> list[Head]:
    rows = db.execute(
        "SELECT ticket_id, messages.sender, messages.requester, outgoing, at, trace_id IS NOT NULL,"
        " messages.body, iif(tickets.turn, '', tickets.requester), substr(raw, 1, ?)"
        " FROM messages JOIN tickets ON tickets.id = ticket_id"
        f" WHERE ticket_id IN (SELECT ticket_id FROM ticket_links WHERE {links}) AND {where}",
        (size, *values),
    )
    return [Head._make((*facts, raw or b"")) for *facts, raw in rows]


def _last(db: Db, ticket_id: str, where: str, *values: object) -> float:
    sql = f"SELECT max(position) FROM messages WHERE ticket_id = ? AND {where}"
    (found,) = db.execute(sql, (ticket_id, *values)).fetchone()
    return BEFORE_ALL if found is None else float(found)


def _columns(key: str, message: Message, at: float) -> dict[str, object]:
    is_auto_reply = bool(message.outgoing and message.skip)  # It answers nothing.
    return {
        "key": key,
        "outgoing": message.outgoing,
        "automatic": is_auto_reply,
        "recalled": message.recalled,
        "sender": message.sender,
        "requester": "" if message.outgoing else message.requester,
        "readers": encode([each.lower() for each in message.copied]),
        "at": at,
        "body": message.body,
        "quoted": message.quoted,
        "attachments": encode(message.attachments),
        "raw": message.raw,
        "message_id": message.message_id,
        "parents": encode(() if is_auto_reply else message.references),
    }
