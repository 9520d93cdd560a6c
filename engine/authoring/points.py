"""Which of a reviewer's remarks make the same point.

A search model puts "too long" nearer to "too short" than to "wordy". So rules read which way a
remark points, and only remarks that point the same way are compared.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from engine.authoring.edits import words
from engine.authoring.facts import particulars
from engine.language.words import telling
from engine.text import plain

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder, Vectors

SAME_WORDS = 0.6  # The share of their words that two remarks need in common.
SAME_MEANING = 0.5  # Or else their similarity,
SAME_REST = 0.33  # and that of the words in which they differ,
SURELY_SAME = 0.8  # which a similarity as high as this makes needless.
BY_MEANING = 500  # The newest remarks that the search model reads.

# The two ends of each scale. A word that ends in "er" or "en" asks for its end.
_SCALES = {
    "length": (
        "long|longer|lengthy|lengthen|wordy|verbose|rambl\\w+|waffl\\w+|winded|detail|details"
        "|detailed|words|text|expand|elaborate",
        "short|shorter|shorten|brief|briefer|concise|succinct|terse|trim|cut|condense|tighten",
    ),
    "formality": (
        "formal|formally|stiff|stuffy|stilted|corporate|professional",
        "informal|casual|casually|chatty|relaxed|conversational|unprofessional|slangy",
    ),
    "warmth": (
        "warm|warmer|warmth|friendly|friendlier|kinder|nicer|softer|soften|empathy|empathetic"
        "|human|polite|personal",
        "cold|colder|unfriendly|robotic|robot|harsh|blunt|curt|rude|impersonal|impolite",
    ),
}
_ENDS = {
    (scale, sign): re.compile(rf"\b(?:{pattern})\b")
    for scale, ends in _SCALES.items()
    for sign, pattern in zip((1, -1), ends, strict=True)
}
_EXCESS = re.compile(r"\b(?:too|overly)\b")
_COMPLAINT = re.compile(r"\b(?:sounds|feels|reads|seems|is|was|isn't|it's|lacks|missing)\b")
_WISH = re.compile(
    r"\b(?:be|make|keep|needs?|should|please|add|use|more|less|fewer|trim|cut|condense|expand"
    r"|elaborate|\w+er|shorten|lengthen|tighten|soften)\b"
)
_DENIAL = re.compile(r"\b(?:no|not|never|less|fewer|without|stop|avoid|lacks|missing)\b|n't\b")
FORBIDS = re.compile(
    r"\b(?:don't|do not|never|stop|avoid|remove|drop|delete|skip|omit|exclude|leave out|less|fewer"
    r"|too|no need|should not|shouldn't|must not|unnecessary)\b"
)
LACKS = re.compile(r"\b(?:no|not|without|miss\w+|lacks?|forg[eo]t\w*|ignore[sd]|fail\w+)\b|n't\b")
_CONTRASTS = (
    ("first", "last"),
    ("before", "after"),
    ("full|whole", "partial|part"),
    ("start|beginning|top|opening", "end|bottom|closing"),
    ("early|earlier", "late|later"),
    ("accept|approve|allow", "refuse|decline|deny"),
    ("vague|general|generic", "specific|precise"),
    ("simple|simpler|plain", "technical|complex|complicated"),
)
_FILLER = frozenset(
    telling(
        "add answer bit down draft enough far feels fewer goes keep lacks less like little lot"
        " make many message missing need overly reads reply response seems sound slightly tone up"
        " use way"
    )
)

Leaning = frozenset[tuple[str, int]]


class Remark(NamedTuple):
    text: str
    kind: Hashable  # Only remarks of one kind can make the same point.


def leaning(text: str, *, is_complaint: bool) -> Leaning:
    """Which way it wants the length, formality or warmth to go. A bare adjective may be either."""
    found = set()
    for clause in re.split(r",|\b(?:and|but)\b", plain(text)):
        if "enough" in clause:
            wanted = 1
        elif _EXCESS.search(clause):
            wanted = -1
        else:
            wanted = -1 if complains(clause, by_default=is_complaint) else 1
            wanted *= -1 if _DENIAL.search(clause) else 1
        ends = [end for end, pattern in _ENDS.items() if pattern.search(clause)]
        if ("length", -1) in ends and ("length", 1) in ends:  # As in "cut the details".
            ends.remove(("length", 1))
        found |= {(scale, sign * wanted) for scale, sign in ends}
    return frozenset(found)


def complains(text: str, *, by_default: bool) -> bool:
    """Whether it says what is wrong, as "too stiff" does, and not what to do."""
    said = plain(text)
    if not said.startswith(("don't", "do not")) and (_EXCESS.search(said) or "enough" in said):
        return True
    return not _WISH.search(said) and (by_default or bool(_COMPLAINT.search(said)))


def is_only_leaning(text: str) -> bool:
    """Whether it says nothing besides, as "far too wordy" does."""
    rest = plain(text)
    for pattern in _ENDS.values():
        rest = pattern.sub("", rest)
    return rest != plain(text) and not _stems(rest)


def group(remarks: Sequence[Remark], load: Callable[[], Encoder | None]) -> dict[Remark, Remark]:
    """For each remark, the first that made its point. The model is loaded only if it is needed."""

    @cache
    def vector(text: str) -> Vectors | None:
        return encoder.encode([text])[0] if (encoder := load()) else None

    def similarity(one: str, other: str) -> float:
        first, second = vector(one), vector(other)
        return 0 if first is None or second is None else float(first @ second)

    def by_meaning(text: str, firsts: list[Remark]) -> Remark | None:
        nearest = max(firsts, key=lambda each: similarity(text, each.text), default=None)
        if not nearest or similarity(text, nearest.text) < SAME_MEANING:
            return None
        # "Offer a refund" is near to "offer a voucher" only for the words that they share.
        rests = _without(text, nearest.text), _without(nearest.text, text)
        is_sure = not all(rests) or similarity(text, nearest.text) >= SURELY_SAME
        return nearest if is_sure or similarity(*rests) >= SAME_REST else None

    distinct, found = list(dict.fromkeys(remarks)), dict[Remark, Remark]()
    by_word: dict[tuple[Hashable, str], list[tuple[Remark, frozenset[str]]]] = {}
    compared: dict[Hashable, list[Remark]] = {}
    for at, remark in enumerate(distinct):
        way, own = (remark.kind, _direction(remark.text)), _stems(remark.text)
        others = (each for stem in sorted(own) for each in by_word.get((way, stem), ()))
        first = next(
            (r for r, its in others if len(own & its) >= SAME_WORDS * len(own | its)), None
        )
        is_recent = at >= len(distinct) - BY_MEANING
        if not first and is_recent:
            first = by_meaning(remark.text, compared.get(way, []))
        found[remark] = first or remark
        if not first:
            for stem in own:
                by_word.setdefault((way, stem), []).append((remark, own))
            if is_recent:
                compared.setdefault(way, []).append(remark)
    return found


def _direction(text: str) -> Hashable:
    """What two remarks must agree on, however alike they are."""
    said = plain(text)
    verdict = "forbids" if FORBIDS.search(said) else "lacks" if LACKS.search(said) else ""
    first = set(words(said))
    sides = tuple(
        tuple(not first.isdisjoint(side.split("|")) for side in pair) for pair in _CONTRASTS
    )
    return verdict, sides, particulars(text)


def _stems(text: str) -> frozenset[str]:
    return frozenset(telling(text)) - _FILLER


def _without(text: str, other: str) -> str:
    shared = _stems(other)
    return " ".join(each for each in words(plain(text)) if _stems(each) - shared)
