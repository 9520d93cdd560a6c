"""How close two texts are in meaning, sentence by sentence.

A search model alone puts "within 5 days" nearer to "within 30 days" than one apology to another.
So rules say which sentences disagree and which are the same courtesy, and the model does the rest.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Self

from engine.authoring.edits import sentences, words
from engine.context import Context
from engine.language.letters import HELLO, is_sign_off
from engine.language.words import telling
from engine.models.search.live import KEYWORDS, SearchModel
from engine.text import plain

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder, Vectors

UNRELATED, SAME = 0.3, 0.75  # The model's similarities that count as 0 and as 1.
DISAGREEING = 0.3  # The most that two sentences share if their figures or denials differ.
VAGUER = 0.7  # The most of a sentence that another says if it leaves out a figure.
LEAST_WEIGHT = 5  # Words. A sentence that is shorter still makes a point.
MAX_COURTESY = 25  # Words.

_COURTESIES = {
    "apology": r"\b(?:sorry|apolog\w+|regret|forgive|pardon|my bad|our (?:mistake|fault)"
    r"|frustrat\w+|should(?: not|n't| never) have happened|inconvenien\w+|nuisance|annoying"
    r"|disappoint\w+|entschuldig\w+|tut (?:mir|uns) leid|désolée?s?|excuses|disculp\w+|lo sentimos"
    r"|lo siento|desculp\w+|dispiace)\b",
    "thanks": r"\b(?:thanks?|grateful|appreciate)\b",
    "offer": r"\b(?:let (?:me|us) know|feel free|hesitate|anything (?:else|more|is unclear)"
    r"|(?:other|more|further|any) questions|(?:here|happy|glad) to help|just reply)\b",
    "wish": r"\b(?:have an? \w+ (?:day|week|weekend|evening)|enjoy (?:the|your)|take care)\b",
}
_GREETING = re.compile(rf"{HELLO}\b", re.I)
_FILLER = re.compile(r"(?:ok(?:ay)?|(?:al+ ?)?right|so|well|oh|ah|great|i see|got it|noted)\W*")
_CLAUSE_END = re.compile(r"[,;:] | [-–—] |—| (?=but |however|and (?:I|we|thank|sorry)\b)", re.I)
_DENIAL = re.compile(r"\b(?:not?|never|cannot|unable|nor|none)\b|n't\b")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SPELLED = "two three four five six seven eight nine ten"
_NUMBERS = {word: str(n) for n, word in enumerate(_SPELLED.split(), 2)}


@dataclass(frozen=True, slots=True)
class Point:
    """A sentence, or one clause of a sentence that has a courtesy in it."""

    text: str
    courtesy: str  # Which kind it is, if it is one.
    stems: frozenset[str]
    figures: frozenset[str]
    denies: bool
    weight: int


class Meaning:
    """With no encoder it knows only shared keywords, and the usual English courtesies.

    Its methods keep the processor busy, so call them in a thread.
    """

    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder, self._vectors = encoder, dict[str, "Vectors"]()
        self.label = "meaning" if encoder else KEYWORDS

    @classmethod
    async def load(cls, context: Context) -> Self:
        return cls(await SearchModel(context.config).load())

    def closeness(self, one: str, other: str) -> float:
        """From 0, for texts with nothing in common, to 1, for texts that say the same."""
        whole = sum(each.weight for each in (*points_of(one), *points_of(other)))
        return 1 - (self._unsaid(one, other) + self._unsaid(other, one)) / (whole or 1)

    def coverage(self, wanted: str, text: str) -> float:
        """The share of what `wanted` says that `text` says too, whatever else it says."""
        whole = sum(each.weight for each in points_of(wanted))
        return 1 - self._unsaid(wanted, text) / (whole or 1)

    def gap(self, one: str, other: str) -> int:
        """How many words' worth either text says that the other does not."""
        mine, theirs = _courtesies(one), _courtesies(other)
        repeats = sum(abs(mine[kind] - theirs[kind]) for kind in mine & theirs)
        return round(self._unsaid(one, other) + self._unsaid(other, one)) + repeats * LEAST_WEIGHT

    def about(self, subject: str, text: str) -> float:
        """How nearly any sentence of a text is on a subject, whatever it says of it."""
        named = _point(subject)
        return max((self._nearness(named, each) for each in points_of(text)), default=0)

    def _unsaid(self, text: str, other: str) -> float:
        theirs = points_of(other)
        return sum(
            point.weight * (1 - max((self._likeness(point, each) for each in theirs), default=0))
            for point in points_of(text)
            if point not in theirs
        )

    def _likeness(self, one: Point, other: Point) -> float:
        found, left_out = self._nearness(one, other), one.figures - other.figures
        if left_out and other.figures - one.figures:
            return found * DISAGREEING
        if one.courtesy:
            return found
        return found * (DISAGREEING if one.denies != other.denies else VAGUER if left_out else 1)

    def _nearness(self, one: Point, other: Point) -> float:
        if one.courtesy and one.courtesy == other.courtesy:
            return 1
        shared = 2 * len(one.stems & other.stems) / (len(one.stems) + len(other.stems) or 1)
        if not self._encoder:
            return shared
        similarity = float(self._vector(one.text) @ self._vector(other.text))
        return min(1, max(shared, (similarity - UNRELATED) / (SAME - UNRELATED)))

    def _vector(self, text: str) -> Vectors:
        assert self._encoder
        if text not in self._vectors:
            self._vectors[text] = self._encoder.encode([text])[0]
        return self._vectors[text]


@lru_cache(256)
def points_of(text: str) -> tuple[Point, ...]:
    found = []
    for sentence in sentences(text):
        if _FILLER.fullmatch(plain(sentence)):  # Unlike "Yes" or "No", it says nothing.
            continue
        is_mixed = _cue(sentence) and _cue(sentence) != "offer"  # Its "if" belongs to an offer.
        clauses = _CLAUSE_END.split(sentence) if is_mixed else [sentence]
        # One word, such as the name in "Sorry, Dana", makes no point of its own.
        found += [each for each in clauses if len(words(each)) > 1 or _cue(each)] or [sentence]
    return tuple(map(_point, found))


def _courtesies(text: str) -> Counter[str]:
    """In how many places a text has each kind. An apology of several sentences is one."""
    return Counter(kind for kind, _ in groupby(each.courtesy for each in points_of(text)) if kind)


def _cue(text: str) -> str:
    said = plain(text)
    kinds = (kind for kind, pattern in _COURTESIES.items() if re.search(pattern, said))
    return next(kinds, "greeting" if _GREETING.match(said) else "")


def _point(text: str) -> Point:
    said, length = plain(text), len(words(text))
    figures = frozenset(_FIGURE.findall(said)) | {_NUMBERS[w] for w in words(said) if w in _NUMBERS}
    kind, denies = _cue(text), bool(_DENIAL.search(said))
    if length <= 4 and not kind and is_sign_off(text):
        kind = "sign-off"
    # "Sorry that we cannot refund it" refuses, and "Hello the parcel left today" informs.
    refuses = kind == "apology" and re.search(r"\b(?:can ?not|can't|won't|unable|don't)\b", said)
    if refuses or length > (4 if kind == "greeting" else MAX_COURTESY):
        kind = ""
    weight = LEAST_WEIGHT if kind else max(length, LEAST_WEIGHT)
    return Point(text, kind, frozenset(telling(text)), figures, denies, weight)
