"""Valid model answers, kept by model, parameters and prompt; and what each day's calls cost."""

import asyncio
import json
import time
from contextlib import suppress

from engine.agents.request import Answer
from engine.context import Engine
from engine.errors import Unavailable
from engine.store.db import Db
from engine.text import dumps

EDITION = 2  # Raise it when answers that used to be accepted no longer are.
KEEP_SECONDS = 30 * 86_400
GATHER_SECONDS = 0.2  # Answers are written together, because a commit costs more than `builtin`.


class Cache:
    def __init__(self, engine: Engine) -> None:
        self._store = engine.store
        self._unwritten: dict[str, tuple[str, set[str]]] = {}  # Key → its answer and tickets.
        self._writing: asyncio.Task[None] | None = None
        self._pruned = False
        engine.exits.push_async_callback(self._close)

    async def get(self, key: str, ticket_id: str, prompt: str) -> Answer | None:
        rows = [("", self._unwritten[key][0])] if key in self._unwritten else []
        rows = rows or await self._store.read(_find, key, ticket_id)
        if not rows:
            return None
        user, stored = rows[0]
        if user != ticket_id:
            self._keep(key, ticket_id, stored)
        text, sent, clipped, unanswered = json.loads(stored)
        return Answer(text, sent or prompt, clipped=clipped, unanswered=unanswered)

    def put(self, key: str, ticket_id: str, prompt: str, answer: Answer) -> None:
        sent = "" if answer.prompt == prompt else answer.prompt
        self._keep(key, ticket_id, dumps([answer.text, sent, answer.clipped, answer.unanswered]))

    def _keep(self, key: str, ticket_id: str, stored: str) -> None:
        _, users = self._unwritten.get(key, ("", set()))
        self._unwritten[key] = (stored, users | {ticket_id})
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_soon())

    async def _write_soon(self) -> None:
        while self._unwritten:
            await asyncio.sleep(GATHER_SECONDS)
            await self._write()
        self._writing = None

    async def _write(self) -> None:
        batch, prune, self._pruned = dict(self._unwritten), not self._pruned, True
        with suppress(Unavailable):  # The draft's own write reports a full or locked store.
            await self._store.write(_save, batch, prune)
        self._unwritten = {k: v for k, v in self._unwritten.items() if batch.get(k) is not v}

    async def _close(self) -> None:
        if self._writing:
            self._writing.cancel()
            await self._write()


def clear(db: Db) -> None:
    db.execute("DELETE FROM model_cache")


def spent_today(db: Db) -> dict[str, float]:
    """US dollars, by model."""
    return dict(db.execute("SELECT model, dollars FROM model_spend WHERE day = ?", (_today(),)))


def spend(db: Db, model: str, dollars: float) -> None:
    db.execute(
        "INSERT INTO model_spend VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET dollars = dollars + excluded.dollars",
        (_today(), model, dollars),
    )


def _today() -> str:
    return time.strftime("%Y-%m-%d")


def _find(db: Db, key: str, ticket_id: str) -> list[tuple[str, str]]:
    """The ticket's own row, else any other."""
    select = "SELECT ticket_id, json(answer) FROM model_cache WHERE key = ?1"
    sql = f"{select} AND ticket_id = ?2 UNION ALL {select} LIMIT 1"
    return db.execute(sql, (key, ticket_id)).fetchall()


def _save(db: Db, batch: dict[str, tuple[str, set[str]]], prune: bool) -> None:
    now = time.time()
    if prune:
        db.execute("DELETE FROM model_cache WHERE created_at < ?", (now - KEEP_SECONDS,))
    db.executemany(  # A ticket that was forgotten meanwhile leaves nothing behind.
        "INSERT OR REPLACE INTO model_cache SELECT ?1, ?2, ?3, ?4"
        " WHERE ?2 = '' OR EXISTS (SELECT 1 FROM tickets WHERE id = ?2)",
        [(key, user, now, stored) for key, (stored, users) in batch.items() for user in users],
    )
