"""How the reviewing has gone. The console and `vocion stats` show the same figures."""

from collections import Counter
from typing import NamedTuple

from engine.domain.outcome import Outcome


class TimeToDecision(NamedTuple):
    median: float  # In seconds, and so is `p90`. Both are 0 if nothing was decided.
    p90: float
    histogram: dict[str, int]  # By label, such as "under 1m".


class TicketCost(NamedTuple):
    """In US dollars. Tickets drafted on a model with no known price are counted apart."""

    total: float
    per_ticket: float | None
    tickets: int
    unpriced_tickets: int
    per_ticket_by_day: list[float]  # For the days of `Stats.days`.


class TrustTrial(NamedTuple):
    """The drafts that a trust rule with this threshold would have released, and people's view."""

    action: str
    threshold: float
    decided: int
    unedited: int


class Stats(NamedTuple):
    outcomes: Counter[Outcome]
    days: dict[str, Counter[Outcome]]  # The last two weeks, by local date.
    time_to_decision: TimeToDecision
    cost: TicketCost
    trust: list[TrustTrial]
    auto_executed: int  # The calls that a trust rule did release.
    ratings_up: int  # Of chat answers.
    ratings_down: int

    @property
    def decided(self) -> int:
        return self.outcomes.total()
