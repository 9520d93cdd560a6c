"""The table `model_cache`. Each ticket that used an answer has a row, to be forgotten with it."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from engine.store.rows import Db, decode, encode

KEEP_SECONDS = 30 * 86_400


class CachedAnswer(NamedTuple):
    text: str
    prompt: str  # It is empty unless the model got another prompt than the one in the key.
    clipped: str
    unanswered: bool


def find(db: Db, key: str, ticket_id: str) -> tuple[CachedAnswer, bool] | None:
    """An answer, and whether this ticket has its own row for it."""
    select = "SELECT answer, ticket_id = ?2 FROM model_cache WHERE key = ?1"
    sql = f"{select} AND ticket_id = ?2 UNION ALL {select} LIMIT 1"
    row = db.execute(sql, (key, ticket_id)).fetchone()
    return (decode(CachedAnswer, row[0]), bool(row[1])) if row else None


def add(db: Db, answers: Iterable[tuple[str, str, CachedAnswer]]) -> None:
    """Each answer comes with its key and its ticket's id. A forgotten ticket's are left out."""
    db.executemany(
        "INSERT OR REPLACE INTO model_cache SELECT ?1, ?2, ?3, ?4"
        " WHERE ?2 = '' OR EXISTS (SELECT 1 FROM tickets WHERE id = ?2)",
        [(key, ticket_id, time.time(), encode(answer)) for key, ticket_id, answer in answers],
    )


def prune(db: Db) -> None:
    db.execute("DELETE FROM model_cache WHERE created_at < ?", (time.time() - KEEP_SECONDS,))


def clear(db: Db) -> None:
    db.execute("DELETE FROM model_cache")
