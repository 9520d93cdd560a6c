"""The tables `chat_turns` and `unsent_questions`."""

import json
import time

from engine.domain.chat import Conversation, Rating, Turn
from engine.errors import NotFound
from engine.store import tickets
from engine.store.rows import Db, column, encode, insert, load, row_id, update

_STORED_KEYS = {"run_id": "runId", "review_id": "reviewId"}  # Of a tool report.


def conversations(db: Db) -> list[Conversation]:
    """The most recently used comes first."""
    rows = db.execute(
        "SELECT first.id, first.agent, first.ticket_id, first.question, count(*),"
        " max(turn.created_at) FROM chat_turns AS turn"
        " JOIN chat_turns AS first ON first.id = turn.conversation_id"
        " GROUP BY first.id ORDER BY max(turn.id) DESC"
    )
    return [Conversation(*row) for row in rows]


def turns(db: Db, conversation_id: int) -> list[Turn]:
    """The oldest comes first."""
    if found := _select(db, "conversation_id", conversation_id):
        return found
    raise NotFound(f"There is no conversation {conversation_id}. See `vocion chat --list`.")


def turn(db: Db, turn_id: int) -> Turn:
    if found := _select(db, "id", turn_id):
        return found[0]
    raise NotFound(f"There is no chat answer {turn_id}.")


def begin(db: Db, new: Turn) -> Turn:
    """Store a question. Without a conversation's id it begins a conversation."""
    asked = {"agent": new.agent, "ticket_id": new.ticket_id, "question": new.question}
    id = insert(
        db, "chat_turns", conversation_id=0, state=new.state, created_at=time.time(), **asked
    )
    update(db, "chat_turns", id, conversation_id=new.conversation_id or id)
    return turn(db, id)


def end(db: Db, ended: Turn) -> None:
    reports = [
        {_STORED_KEYS.get(key, key): getattr(report, key) for key in report.__slots__}
        for report in ended.reports
    ]
    update(
        db,
        "chat_turns",
        ended.id,
        state=ended.state,
        answer=ended.answer,
        error=ended.error,
        citations=encode(ended.citations),
        flags=encode(ended.flags),
        actions=encode(reports),
        trace_id=ended.trace_id,
    )


def rate(db: Db, turn_id: int, rating: Rating | None, note: str) -> None:
    update(db, "chat_turns", turn(db, turn_id).id, rating=rating, note=note)


def unsent(db: Db, ticket_id: str | None) -> str:
    sql = "SELECT text FROM unsent_questions WHERE ticket_id = ?"
    return "".join(column(db.execute(sql, (ticket_id or "",))))


def keep_unsent(db: Db, ticket_id: str | None, text: str) -> None:
    db.execute("DELETE FROM unsent_questions WHERE ticket_id = ?", (ticket_id or "",))
    if text.strip() and (not ticket_id or tickets.exists(db, ticket_id)):  # It may be forgotten.
        insert(db, "unsent_questions", ticket_id=ticket_id or "", text=text)


def _select(db: Db, key: str, id: int) -> list[Turn]:
    found = []
    for row in db.execute(f"SELECT * FROM chat_turns WHERE {key} = ? ORDER BY id", (row_id(id),)):
        reports = [
            each | {name: each.get(stored) for name, stored in _STORED_KEYS.items()}
            for each in json.loads(row["actions"])
        ]
        found.append(load(Turn, row, "citations", "flags", reports=reports))
    return found
