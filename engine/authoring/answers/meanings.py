"""The search model's vectors for past mail. They are kept in the store, with their ticket."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from engine.domain.proposal import OnProgress
from engine.models.search.encoders import MeaningEncoder, Vectors
from engine.models.search.live import SearchModel
from engine.store import proposals
from engine.store.db import Store
from engine.text import digest

BATCH = 100  # Tickets. What is done is kept if the work is stopped.


class Meanings(dict[str, Vectors]):
    """By text, in half precision. It also serves as an encoder, for the texts that it holds."""

    by_meaning = True

    def __init__(self, encoder: MeaningEncoder) -> None:
        self._encoder, self.is_multilingual = encoder, encoder.is_multilingual

    @classmethod
    async def of(
        cls,
        store: Store,
        model: SearchModel,
        texts: Mapping[str, list[str]],
        on_progress: OnProgress,
    ) -> Self | None:
        """Those of each ticket's texts, or None while search uses keywords."""
        if (encoder := await model.load()) is None:
            return None
        meanings = cls(encoder)
        await meanings._add_tickets(store, texts, on_progress)
        return meanings

    def encode(self, texts: Sequence[str]) -> Vectors:
        return np.array([self[text] for text in texts], np.float32)

    async def add(self, texts: Iterable[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self]:
            vectors = await asyncio.to_thread(self._encoder.encode, new)
            self.update(zip(new, vectors.astype(np.float16), strict=True))

    async def _add_tickets(
        self, store: Store, texts: Mapping[str, list[str]], on_progress: OnProgress
    ) -> None:
        hashes = {id: digest(self._encoder.id, own) for id, own in texts.items()}
        kept = await store.read(proposals.vectors, hashes)
        for id, data in kept.items():
            rows = np.frombuffer(data, np.float16).reshape(len(texts[id]), -1)
            self.update(zip(texts[id], rows, strict=True))
        new = [id for id in texts if id not in kept]
        for at in range(0, len(new), BATCH):
            on_progress(at, len(new))
            batch = new[at : at + BATCH]
            await self.add(text for id in batch for text in texts[id])
            made = [
                (hashes[id], b"".join(self[t].tobytes() for t in texts[id]), id) for id in batch
            ]
            await store.write(proposals.add_vectors, made)
