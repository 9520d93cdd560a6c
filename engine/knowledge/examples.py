"""The stored examples as a `Matcher`, which is made again only when they or the answers change."""

import asyncio
from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.domain.answer import Example, Match
from engine.domain.knowledge import Passage
from engine.knowledge.matching import Matcher
from engine.models.search.encoders import MeaningEncoder, Vectors, WordEncoder, pack, unit, unpack
from engine.store import examples
from engine.store.db import Store

ENOUGH_EXAMPLES = 5
MAX_EXAMPLES = 1_500  # Each answer's newest are used. The work grows with the cube of this.


class Examples:
    def __init__(self, store: Store) -> None:
        self._store, self._making = store, asyncio.Lock()
        self._made_from: object = None
        self._matcher: Matcher | None = None

    async def match(
        self,
        model: MeaningEncoder | None,
        answers: Sequence[Passage],
        questions: Sequence[str],
        vectors: Vectors | None,
    ) -> list[list[Match]]:
        """For each question, how it fits each of these answers that has examples."""
        async with self._making:
            state = model, answers, await self._store.read(examples.state)
            if state != self._made_from:
                self._matcher, self._made_from = await self._make(model, answers), state
        if (matcher := self._matcher) is None:
            return [[] for _ in questions]
        vectors = matcher.encoder.encode(questions) if vectors is None else vectors
        return [matcher.judge(vector) for vector in vectors]

    async def _make(
        self, model: MeaningEncoder | None, answers: Sequence[Passage]
    ) -> Matcher | None:
        ids, model_id = [each.answer for each in answers], model.id if model else ""
        stored = await self._store.read(examples.newest, ids, model_id, MAX_EXAMPLES)
        if not stored:
            return None
        known = [each.example for each in stored]
        counts = Counter(each.answer for each in known)
        # Until it has been asked for often enough, an answer's own text stands in as an example.
        new_answers = (each for each in answers if 0 < counts[each.answer] < ENOUGH_EXAMPLES)
        own = [Example(each.answer, "", f"{each.title}\n{each.text}") for each in new_answers]
        if model is None:
            corpus = [each.question for each in known + own]
            return await asyncio.to_thread(lambda: Matcher(WordEncoder(corpus), known + own))
        missing = [each for each in stored if each.vector is None]
        texts = [each.example.question for each in missing] + [each.question for each in own]
        made = pack(await asyncio.to_thread(model.encode, texts))
        new = {each.id: vector for each, vector in zip(missing, made, strict=False)}
        if new:
            await self._store.write(examples.set_vectors, model.id, new)
        packed = b"".join([each.vector or new[each.id] for each in stored] + made[len(missing) :])
        vectors = unit(unpack(packed, model.dimensions).astype(np.float32))
        return await asyncio.to_thread(Matcher, model, known + own, vectors)
