"""Whether a ticket is about a rule's topic, which is a few subjects between commas."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from engine.language.letters import substance
from engine.language.sentences import MAX_READ
from engine.language.words import telling, words

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder
    from engine.models.search.live import SearchModel

FITS = 0.35  # The similarity of a subject to a sentence that is about it. A few words score low.
MAX_SENTENCES = 12  # Of a ticket, that are compared by meaning.


async def fitting(model: SearchModel, topics: Collection[str], text: str) -> set[str]:
    subjects = {topic: _subjects(topic) for topic in topics}
    every = sorted({each for own in subjects.values() for each in own})
    (scores,) = await asyncio.to_thread(closeness, await model.load(), every, [text])
    return {topic for topic, own in subjects.items() if any(scores[each] >= FITS for each in own)}


def closeness(
    encoder: Encoder | None, subjects: Sequence[str], texts: Sequence[str]
) -> list[dict[str, float]]:
    """For each text, how near each subject is. One whose words are all there scores `FITS`."""
    vectors, found = encoder.encode(subjects) if encoder else None, []
    needed = {each: telling(each) or words(each) for each in subjects}
    for text in texts:
        said = {*telling(text[:MAX_READ]), *words(text[:MAX_READ])}
        scores = {each: FITS * said.issuperset(needed[each]) for each in subjects}
        if encoder and vectors is not None and (asked := substance(text)[:MAX_SENTENCES]):
            nearest = (vectors @ encoder.encode(asked).T).max(axis=1)
            for each, score in zip(subjects, nearest, strict=True):
                scores[each] = max(scores[each], float(score))
        found.append(scores)
    return found


def _subjects(topic: str) -> list[str]:
    return [each.strip() for each in re.split(r"[,;\n，、]", topic) if words(each)]
