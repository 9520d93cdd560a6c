"""What a replay finds: for each ticket, and in all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from engine.authoring.past import PastReply
from engine.domain.flag import Flag
from engine.domain.outcome import Outcome
from engine.domain.trace import Span, total_cost

_OUTCOMES = Outcome.EDITED, Outcome.UNEDITED, Outcome.REJECTED, Outcome.UNDECIDED, Outcome.SENT


class Grade(StrEnum):
    """How a new draft compares with the old one, measured from the approved reply. Worst first."""

    FAILED = auto()
    FURTHER = auto()
    CHANGED = auto()
    COMPARED = auto()  # There is no old draft, so it is only measured from what was sent.
    UNCHANGED = auto()
    CLOSER = auto()


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """A draft that enters no queue, or the reason why there is none."""

    body: str = ""
    summary: str = ""
    flags: list[Flag] = field(default_factory=list)
    no_reply: str = ""
    error: str = ""
    calls: list[Span] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ReplayResult:
    past: PastReply
    old: Rehearsal
    new: Rehearsal
    grade: Grade
    before: int | None  # Each draft's distance from the approved reply, if there is one.
    after: int | None
    new_flags: list[Flag]
    last: int | None = None  # The distance at the last replay of other files on the same models.

    @property
    def slipped(self) -> bool:
        return self.last is not None and self.after is not None and self.after > self.last

    @property
    def worse(self) -> bool:
        return self.grade in (Grade.FAILED, Grade.FURTHER) or self.slipped or bool(self.new_flags)

    @property
    def rank(self) -> tuple[int, ...]:
        """It sorts the worst regressions first."""
        loss = (self.after or 0) - ((self.last if self.slipped else self.before) or 0)
        gravest = self.grade is not Grade.FAILED, not self.worse, -len(self.new_flags), -loss
        return *gravest, list(Grade).index(self.grade), -self.past.review_id


@dataclass(frozen=True, slots=True)
class Tally:
    tickets: int
    grades: Counter[Grade]
    before: int | None  # The distances, summed over the tickets that have them.
    after: int | None


@dataclass(frozen=True, slots=True)
class ReplaySummary:
    outcomes: dict[Outcome, Tally]  # They are apart, as an unedited reply can only get further.
    new_flags: int
    slipped: int
    calls: int
    cached_calls: int
    cost: float | None


def summarize(results: Sequence[ReplayResult]) -> ReplaySummary:
    calls = [call for each in results for call in (*each.old.calls, *each.new.calls)]
    groups = {kind: [each for each in results if each.past.outcome is kind] for kind in _OUTCOMES}
    return ReplaySummary(
        {outcome: _tally(own) for outcome, own in groups.items() if own},
        new_flags=sum(len(each.new_flags) for each in results),
        slipped=sum(each.slipped for each in results),
        calls=sum(not call.cached for call in calls),
        cached_calls=sum(call.cached for call in calls),
        cost=total_cost([call.cost for call in calls]),
    )


def _tally(results: list[ReplayResult]) -> Tally:
    scored = [each for each in results if each.after is not None]
    before = [each.before for each in scored if each.before is not None]
    return Tally(
        len(results),
        Counter(each.grade for each in results),
        sum(before) if before else None,
        sum(each.after or 0 for each in scored) if scored else None,
    )
