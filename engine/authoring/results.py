"""What a replay finds: for each ticket, and in all."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from operator import mul
from typing import NamedTuple

from engine.authoring.past import PastReply, Usage
from engine.domain.flag import Flag
from engine.domain.knowledge import Passage
from engine.domain.outcome import Outcome
from engine.domain.trace import Span, total_cost

OTHER_MEANING = 3  # Words' worth. A smaller change of meaning leaves the verdict to the wording.
WORDING = 0.25  # What a word of distance weighs in the size of a gain, against one of meaning.
PLAIN_GAIN = 5  # The least size of a gain or a loss that was not measured. It is a short sentence.
CLEAR = 2.25  # Standard deviations. Chance alone exceeds it about one time in forty.

_OUTCOMES = Outcome.EDITED, Outcome.UNEDITED, Outcome.REJECTED, Outcome.UNDECIDED, Outcome.SENT


class Grade(StrEnum):
    """How a new draft compares with the old one, by what the reviewer wanted. Worst first."""

    FAILED = auto()
    FURTHER = auto()
    CHANGED = auto()
    COMPARED = auto()  # There is no old draft, so it is only measured from what was sent.
    UNCHANGED = auto()
    CLOSER = auto()


class Basis(StrEnum):
    """What decided a grade."""

    RISK = auto()  # A new kind of flag, or no reply.
    JUDGE = auto()
    REASON = auto()  # That of a rejection.
    MEANING = auto()
    WORDS = auto()


class Preference(StrEnum):
    OLD = auto()
    NEW = auto()
    TIE = auto()
    FAILED = auto()  # The judge gave no usable answer.


class Distance(NamedTuple):
    """How far a draft is from the approved reply."""

    words: int  # To delete and to type.
    meaning: int  # Words' worth that either says and the other does not.

    def gain(self, after: "Distance") -> tuple[int, Basis]:
        """It is above 0 if `after` is nearer."""
        if abs(self.meaning - after.meaning) >= OTHER_MEANING:
            return self.meaning - after.meaning, Basis.MEANING
        return self.words - after.words, Basis.WORDS


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """A draft that enters no queue, or the reason why there is none."""

    body: str = ""
    summary: str = ""
    flags: list[Flag] = field(default_factory=list)
    no_reply: str = ""
    error: str = ""
    calls: list[Span] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Judgement:
    prefers: Preference
    reason: str
    calls: list[Span]


@dataclass(frozen=True, slots=True)
class ReplayResult:
    past: PastReply
    old: Rehearsal
    new: Rehearsal
    grade: Grade
    measured_by: str  # "meaning", or "keywords" when there is no search model.
    basis: Basis | None = None
    before: Distance | None = None  # Each draft's, if there is an approved reply.
    after: Distance | None = None
    new_flags: list[Flag] = field(default_factory=list)
    judgement: Judgement | None = None
    last: Distance | None = None  # At the last replay of other files on the same models.

    @property
    def slipped(self) -> bool:
        return bool(self.last and self.after and self.last.gain(self.after)[0] < 0)

    @property
    def worse(self) -> bool:
        return self.grade in (Grade.FAILED, Grade.FURTHER) or self.slipped or bool(self.new_flags)

    @property
    def gain(self) -> float:
        """Its sign follows the grade, and its size the distances."""
        size = 0.0
        if self.before and self.after:
            size = abs(self.before.meaning - self.after.meaning)
            size += WORDING * abs(self.before.words - self.after.words)
        size = size if self.basis in (Basis.MEANING, Basis.WORDS) else max(size, PLAIN_GAIN)
        return {Grade.CLOSER: size, Grade.FURTHER: -size}.get(self.grade, 0)

    @property
    def rank(self) -> tuple[float, ...]:
        """It sorts the worst regressions first."""
        gravest = self.grade is not Grade.FAILED, not self.worse, -len(self.new_flags), self.gain
        return *gravest, list(Grade).index(self.grade), -self.past.review_id

    @property
    def calls(self) -> list[Span]:
        return [*self.old.calls, *self.new.calls, *(self.judgement.calls if self.judgement else ())]


@dataclass(frozen=True, slots=True)
class Tally:
    tickets: int
    grades: Counter[Grade]
    before: Distance | None  # Summed over the tickets that have them.
    after: Distance | None
    within_noise: bool | None  # It is None if no draft is closer or further.

    @property
    def distances(self) -> str:
        if not self.after:
            return ""
        words, meaning = (f"{each:,} → " for each in self.before) if self.before else ("", "")
        return f"distance {words}{self.after.words:,}, in meaning {meaning}{self.after.meaning:,}"


@dataclass(frozen=True, slots=True)
class Side:
    """How one of two models did. Its cost and time are None if they were not measured."""

    models: str
    better: int  # Tickets on which its draft is the better one.
    distance: Distance | None
    flags: int
    cost: float | None  # For a ticket, on average.
    seconds: float | None  # For a ticket, at the median.


@dataclass(frozen=True, slots=True)
class ReplaySummary:
    outcomes: dict[Outcome, Tally]  # They are apart, as an unedited reply cannot get closer.
    overall: Tally
    sides: list[Side]  # The old and the new, if different models drafted them.
    judged: Counter[Preference]
    measured_by: str
    new_flags: int
    slipped: int
    calls: int
    cached_calls: int
    cost: float | None


def summarize(results: Sequence[ReplayResult]) -> ReplaySummary:
    calls = [call for each in results for call in each.calls]
    groups = {kind: [each for each in results if each.past.outcome is kind] for kind in _OUTCOMES}
    return ReplaySummary(
        {outcome: tally(own) for outcome, own in groups.items() if own},
        overall=tally(results),
        sides=_sides([each for each in results if each.grade is not Grade.COMPARED]),
        judged=Counter(each.judgement.prefers for each in results if each.judgement),
        measured_by=results[0].measured_by if results else "",
        new_flags=sum(len(each.new_flags) for each in results),
        slipped=sum(each.slipped for each in results),
        calls=sum(not call.cached for call in calls),
        cached_calls=sum(call.cached for call in calls),
        cost=total_cost([call.cost for call in calls]),
    )


def tally(results: Sequence[ReplayResult]) -> Tally:
    gains = [each.gain for each in results]
    return Tally(
        len(results),
        Counter(each.grade for each in results),
        total(each.before for each in results),
        total(each.after for each in results),
        is_noise(gains) if any(gains) else None,
    )


def lead(gains: Sequence[float]) -> float:
    """Their sum, in standard deviations of what tossing a coin for each one's sign would give."""
    return sum(gains) / (math.hypot(*gains) or 1)


def votes(gains: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Only the direction of each, so that one wild draft cannot hide a small but steady gain."""
    return [math.copysign(weight, g) for g, weight in zip(gains, weights, strict=True) if g]


def is_noise(gains: Sequence[float], weights: Sequence[float] = ()) -> bool:
    """Whether chance could well give both their sum and their count. It takes six to tell.

    A weight says how many tickets one stands for.
    """
    weights = weights or [1] * len(gains)
    by_size, by_count = lead(list(map(mul, gains, weights))), lead(votes(gains, weights))
    return abs(by_size) <= CLEAR and (abs(by_count) <= CLEAR or by_size * by_count <= 0)


def total(distances: Iterable[Distance | None]) -> Distance | None:
    known = list(filter(None, distances))
    return Distance(*map(sum, zip(*known, strict=True))) if known else None


def _sides(results: Sequence[ReplayResult]) -> list[Side]:
    def side(usages: list[Usage], wins: Grade, distance: Distance | None, flags: int) -> Side:
        models = " + ".join(sorted({model for each in usages for model in each.models}))
        real = [each for each in usages if each.models and not each.cached]
        cost = total_cost([each.cost for each in real]) if real else None
        seconds = statistics.median(each.seconds for each in real) if real else None
        return Side(models, found.grades[wins], distance, flags, cost and cost / len(real), seconds)

    found = tally(results)
    olds = [Usage.of(each.old.calls) if each.old.calls else each.past.usage for each in results]
    news = [Usage.of(each.new.calls) for each in results]
    old = side(olds, Grade.FURTHER, found.before, sum(len(each.old.flags) for each in results))
    new = side(news, Grade.CLOSER, found.after, sum(len(each.new.flags) for each in results))
    return [old, new] if old.models and new.models and old.models != new.models else []
