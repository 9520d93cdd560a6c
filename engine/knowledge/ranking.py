"""Putting what a search found in order: by meaning, by keywords and by past questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.domain.answer import Match
from engine.domain.knowledge import Passage
from engine.knowledge.correspondence import Correspondence
from engine.knowledge.query import Part

KEYWORD_WEIGHT = 0.1  # What the best keyword match adds to a similarity.
EXAMPLE_BONUS = 0.5  # On keywords alone, it puts a close past question above any passage.
UNRELATED = 0.2  # A passage less similar than this is found only by its words.
# A multilingual model scores merely related questions higher, so an answer needs this much more.
MULTILINGUAL_MARGIN = 0.1


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    correspondence: Correspondence | None = None  # Set if the passage is from a mail or a ticket.
    similarity: float = 0
    bm25: float = 0
    match: Match | None = None  # Set for an answer that has examples.


@dataclass(frozen=True, slots=True)
class Ranking:
    """What one part of a query found, the best first."""

    part: Part
    hits: list[Hit]
    by_meaning: bool
    is_multilingual: bool  # Whether the search model knows other languages than English.


def rank(part: Part, hits: Sequence[Hit], *, by_meaning: bool, is_multilingual: bool) -> Ranking:
    best_bm25 = max((hit.bm25 for hit in hits), default=0) or 1

    def score(hit: Hit) -> float:
        keywords, asked_before = hit.bm25 / best_bm25, hit.match.nearest if hit.match else 0
        if not by_meaning:
            return max(keywords, asked_before + EXAMPLE_BONUS if asked_before > UNRELATED else 0)
        if max(hit.similarity, asked_before) < UNRELATED and not keywords:
            return 0
        own = max(hit.similarity, 0) + KEYWORD_WEIGHT * keywords
        return max(own, asked_before + KEYWORD_WEIGHT if hit.match else 0)

    scored = (replace(hit, passage=replace(hit.passage, score=score(hit))) for hit in hits)
    found = _in_order(hit for hit in scored if hit.passage.score)
    return Ranking(part, found, by_meaning, is_multilingual)


def merge(rankings: Sequence[Ranking], limit: int) -> list[Hit]:
    """The best passages for the whole query. Each question in it has its own best among them."""
    firsts = _in_order(each.hits[0] for each in rankings if each.part.asks and each.hits)
    if not rankings[0].by_meaning:  # Keyword scores of different sentences do not compare.
        return distinct([*rankings[0].hits[:1], *firsts, *rankings[0].hits])[:limit]
    best = _in_order(hit for ranking in rankings for hit in ranking.hits)
    return distinct([*best[:1], *firsts, *best])[:limit]


def distinct(hits: Iterable[Hit]) -> list[Hit]:
    """The first hit on each passage."""
    firsts: dict[Passage, Hit] = {}
    for hit in hits:
        firsts.setdefault(replace(hit.passage, score=0), hit)
    return list(firsts.values())


def _in_order(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda h: (-h.passage.score, h.passage.source, h.passage.document))
