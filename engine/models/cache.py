"""Valid model answers, kept by model, parameters and prompt."""

import asyncio
from contextlib import suppress

from engine.context import Context
from engine.errors import Unavailable
from engine.models.request import Completion, Request
from engine.store import model_cache
from engine.store.model_cache import CachedAnswer
from engine.store.rows import Db
from engine.text import digest

EDITION = 2  # Raise it when answers that used to be accepted no longer are.
GATHER_SECONDS = 0.2  # Answers are written together, because a commit costs more than `builtin`.


def cache_key(request: Request, prompt: str) -> str:
    """The prompt holds all that decides the answer, besides the model and its parameters."""
    return digest(EDITION, request.model, request.temperature, request.seed, request.schema, prompt)


class ModelCache:
    def __init__(self, context: Context) -> None:
        self._store = context.store
        self._unwritten: dict[str, tuple[CachedAnswer, set[str]]] = {}  # With its tickets, by key.
        self._writing: asyncio.Task[None] | None = None
        self._pruned = False
        context.exits.push_async_callback(self._close)

    async def get(self, key: str, ticket_id: str, prompt: str) -> Completion | None:
        if key in self._unwritten:
            cached, has_own_row = self._unwritten[key][0], False
        elif found := await self._store.read(model_cache.find, key, ticket_id):
            cached, has_own_row = found
        else:
            return None
        if not has_own_row:
            self._keep(key, ticket_id, cached)
        text, sent, clipped, unanswered = cached
        return Completion(text, sent or prompt, clipped=clipped, unanswered=unanswered)

    def put(self, key: str, ticket_id: str, prompt: str, answer: Completion) -> None:
        sent = "" if answer.prompt == prompt else answer.prompt
        cached = CachedAnswer(answer.text, sent, answer.clipped, answer.unanswered)
        self._keep(key, ticket_id, cached)

    def _keep(self, key: str, ticket_id: str, cached: CachedAnswer) -> None:
        ticket_ids = self._unwritten[key][1] if key in self._unwritten else set()
        self._unwritten[key] = (cached, ticket_ids | {ticket_id})
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_soon())

    async def _write_soon(self) -> None:
        while self._unwritten:
            await asyncio.sleep(GATHER_SECONDS)
            await self._write()
        self._writing = None

    async def _write(self) -> None:
        batch, prune, self._pruned = dict(self._unwritten), not self._pruned, True

        def save(db: Db) -> None:
            if prune:
                model_cache.prune(db)
            model_cache.add(db, [(k, id, kept) for k, (kept, ids) in batch.items() for id in ids])

        with suppress(Unavailable):  # The draft's own write reports a full or locked store.
            await self._store.write(save)
        self._unwritten = {k: v for k, v in self._unwritten.items() if batch.get(k) is not v}

    async def _close(self) -> None:
        if self._writing:
            self._writing.cancel()
            await self._write()
