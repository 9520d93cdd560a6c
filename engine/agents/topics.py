"""Whether a ticket is about a rule's topic, which is a few subjects between commas."""

import asyncio
import re
from collections.abc import Collection

from engine.language.letters import substance
from engine.language.sentences import MAX_READ
from engine.language.words import telling, words
from engine.models.search.live import SearchModel

FITS = 0.35  # The similarity of a subject to a sentence that is about it. A few words score low.
MAX_SENTENCES = 12  # Of a ticket, that are compared by meaning.


async def fitting(model: SearchModel, topics: Collection[str], text: str) -> set[str]:
    """Those with a subject whose words are all in the text, or that a sentence of it means."""
    subjects = {topic: _subjects(topic) for topic in topics}
    said = {*telling(text[:MAX_READ]), *words(text[:MAX_READ])}
    left = {each for own in subjects.values() for each in own}
    met = {each for each in left if said.issuperset(telling(each) or words(each))}
    asked, others = substance(text)[:MAX_SENTENCES], sorted(left - met)
    if asked and others and (encoder := await model.load()):
        vectors = await asyncio.to_thread(encoder.encode, [*others, *asked])
        nearest = (vectors[: len(others)] @ vectors[len(others) :].T).max(axis=1)
        met |= {each for each, score in zip(others, nearest, strict=True) if score >= FITS}
    return {topic for topic, own in subjects.items() if met.intersection(own)}


def _subjects(topic: str) -> list[str]:
    return [each.strip() for each in re.split(r"[,;\n，、]", topic) if words(each)]
