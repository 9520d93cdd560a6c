"""The passages' vectors: making the missing ones, and comparing a query with all of them."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.context import Context
from engine.events import Indexing
from engine.models.search.encoders import MeaningEncoder, Vectors, pack, unpack
from engine.store import vectors
from engine.store.db import Store
from engine.store.rows import Db
from engine.store.vectors import Encoded, IndexProgress, Text

BATCH = 128  # Passages to a transaction.
BLOCK = 512  # Passages that are unpacked at once, so that a query needs little memory.
# A heading that fits says more than the text under it does. One that does not fit costs nothing.
HEADING_SHARE = 0.75


@dataclass(frozen=True, slots=True)
class Similarities:
    """Of one text to every passage."""

    ids: NDArray[np.int64]  # In rising order.
    values: Vectors

    def best(self, limit: int) -> list[int]:
        top = np.argpartition(-self.values, limit)[:limit] if limit < len(self.ids) else slice(None)
        return [int(id) for id in self.ids[top]]

    def of(self, id: int) -> float:
        at = int(self.ids.searchsorted(id))
        return float(self.values[at]) if at < len(self.ids) and self.ids[at] == id else 0.0


@dataclass(frozen=True, slots=True)
class _Loaded:
    progress: IndexProgress
    ids: NDArray[np.int64]
    packed: NDArray[np.int8]  # Two rows for each passage.
    lengths: Vectors


class PassageVectors:
    def __init__(self, context: Context, lender: Store | None = None) -> None:
        """A `lender` is another store, which may hold the vectors of the same texts already."""
        self._store, self._events, self._lender = context.store, context.events, lender
        self._loaded: dict[str, _Loaded] = {}
        self._encoding = asyncio.Lock()

    async def complete(self, model: MeaningEncoder, source: str) -> IndexProgress:
        """Encode what is missing. Several tasks may do so at once, and they share the work."""
        progress = await self._store.read(vectors.progress, source, model.id)
        if progress.encoded == progress.passages:
            return progress
        lent = await self._lender.read(vectors.by_text, source) if self._lender else {}
        after, left = 0, progress.passages - progress.encoded
        try:
            while True:
                async with self._encoding:
                    batch = await self._store.read(vectors.missing, source, model.id, after, BATCH)
                    if not batch:
                        return await self._store.read(vectors.progress, source, model.id)
                    self._events.emit(Indexing(source, left))
                    made = await asyncio.to_thread(_encode, model, batch.values(), lent)
                    rows = [(id, text, made[text]) for id, text in batch.items()]
                    await self._store.write(vectors.put, rows)
                after, left = max(batch), max(1, left - len(batch))
        finally:
            self._events.emit(Indexing(source, 0))

    async def compare(
        self, model: MeaningEncoder, sources: Sequence[str], queries: Vectors
    ) -> list[Similarities]:
        """One for each query. It waits until these sources are encoded."""
        loaded = []
        for source in sources:
            progress = await self.complete(model, source)
            if source not in self._loaded or self._loaded[source].progress != progress:
                self._loaded[source] = await self._store.read(_load, source, model)
            loaded.append(self._loaded[source])
        return await asyncio.to_thread(_compare, loaded, queries)


def _encode(
    model: MeaningEncoder, texts: Collection[Text], lent: dict[Text, Encoded]
) -> dict[Text, Encoded]:
    kept = {text: lent[text] for text in texts if text in lent and lent[text].model == model.id}
    pairs = {t: (t.title, f"{t.title}\n{t.text}") for t in texts if t not in kept}
    distinct = list({each: None for pair in pairs.values() for each in pair})
    packed = dict(zip(distinct, pack(model.encode(distinct)), strict=True))
    return kept | {t: Encoded(model.id, packed[a] + packed[b]) for t, (a, b) in pairs.items()}


def _load(db: Db, source: str, model: MeaningEncoder) -> _Loaded:
    ids, data = [], bytearray()
    for id, both in vectors.of_source(db, source, model.id):
        ids.append(id)
        data += both
    packed = unpack(data, model.dimensions)
    lengths = np.sqrt(np.einsum("ij,ij->i", packed, packed, dtype=np.float32))
    return _Loaded(vectors.progress(db, source, model.id), np.array(ids, np.int64), packed, lengths)


def _compare(sources: list[_Loaded], queries: Vectors) -> list[Similarities]:
    sources = sorted((each for each in sources if len(each.ids)), key=lambda each: each.ids[0])
    ids = np.concatenate([np.empty(0, np.int64), *(each.ids for each in sources)])
    blocks = [np.empty((0, len(queries)), np.float32)]
    for source in sources:
        for at in range(0, len(source.packed), 2 * BLOCK):
            rows = slice(at, at + 2 * BLOCK)
            products = source.packed[rows].astype(np.float32) @ queries.T
            blocks.append(products / source.lengths[rows, None])
    both = np.concatenate(blocks)
    heading, whole = both[0::2], both[1::2]
    values = np.maximum(whole, HEADING_SHARE * heading + (1 - HEADING_SHARE) * whole)
    return [Similarities(ids, each) for each in values.T]
