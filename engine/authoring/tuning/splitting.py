"""Dividing past tickets into those that teach, those that choose, and those that are held out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from engine.authoring import past
from engine.authoring.past import PastReply
from engine.domain.outcome import Outcome
from engine.errors import BadInput, Conflict
from engine.store import past_replies
from engine.store.rows import Db
from engine.text import digest

RECENT = 500  # Drafted replies that are looked through, and as many that people sent.
MIN_LESSONS, MIN_TRIAL, MIN_HELD_OUT = 6, 6, 8
MIN_TICKETS = MIN_LESSONS + MIN_TRIAL + MIN_HELD_OUT
MAX_LESSONS = 10  # In one prompt.
HELD_OUT_SHARE = 0.4  # At most, of the tickets.
CORRECTED_PER_UNEDITED = 3  # Unedited replies only guard against harm, so fewer are drafted.

_CORRECTED = "whose reply you edited, rejected with a reason or wrote yourself"


class Sizes(NamedTuple):
    lessons: int  # In each round.
    trial: int
    held_out: int

    @classmethod
    def of(cls, budget: int) -> "Sizes":
        lessons = min(MAX_LESSONS, max(MIN_LESSONS, budget // 15))
        return cls(lessons, max(MIN_TRIAL, budget // 12), max(MIN_HELD_OUT, budget // 8))

    def least_budget(self, evals: int) -> int:
        """The drafts that it takes to test one edit, against the skill as it is."""
        return self.lessons + 2 * (self.trial + self.held_out + evals)


@dataclass(frozen=True, slots=True)
class Split:
    lessons: list[list[PastReply]]  # For each round. The proposer sees these, and no others.
    trial: list[PastReply]  # They choose among the edits.
    held_out: list[PastReply]  # They test the chosen edits together, once.
    unedited_weight: float  # How many unedited replies each one that is here stands for.


def history(db: Db, agents: Collection[str]) -> list[PastReply]:
    """Each ticket's last reply that says what was wanted."""
    replies = past.load(db, past_replies.newest(db, RECENT))
    replies += [past.of_sent(db, each) for each in past_replies.sent(db, RECENT)]
    known = (each for each in reversed(replies) if each.approved or each.reason)
    return list({each.ticket.id: each for each in known if each.ticket.agent in agents}.values())


def split(replies: Sequence[PastReply], used: set[str], budget: int, evals: int) -> Split:
    """A ticket that is `used` has had a say in an earlier tuning, so it is not held out."""
    sizes = Sizes.of(budget)
    if budget < sizes.least_budget(evals):
        least = next(n for n in count(budget) if n >= Sizes.of(n).least_budget(evals))
        raise BadInput(
            f"A budget of {budget:,} drafts cannot test even one edit. It takes {least:,}, of which"
            f" {2 * evals:,} are for the evals. Raise it with `vocion tune --budget`."
        )
    shuffled = sorted(replies, key=lambda each: (each.ticket.id in used, digest(each.ticket.id)))
    corrected = [each for each in shuffled if each.outcome is not Outcome.UNEDITED]
    unedited = [each for each in shuffled if each.outcome is Outcome.UNEDITED]
    fresh = sum(each.ticket.id not in used for each in corrected)
    if len(corrected) < MIN_TICKETS:
        raise Conflict(
            f"There is too little history to tune on. It takes {MIN_TICKETS} tickets {_CORRECTED},"
            f" and there are {len(corrected)}. Review more drafts, or import past replies."
        )
    if fresh < MIN_HELD_OUT:
        raise Conflict(
            f"Earlier tuning has used up the tickets. A fair test takes {MIN_HELD_OUT} new ones"
            f" {_CORRECTED}, and there are {fresh}."
        )
    guards = unedited[: len(corrected) // CORRECTED_PER_UNEDITED]

    def take(size: int, most: int, *, is_held_out: bool) -> list[PastReply]:
        """Unused tickets come first in both lists, and are saved for being held out."""
        at, room = 0 if is_held_out else -1, size // (CORRECTED_PER_UNEDITED + 1)
        free = sum(not is_held_out or each.ticket.id not in used for each in guards)
        share = len(unedited) / len(replies)
        own = [guards.pop(at) for _ in range(min(room, free, round(size * share + 0.49)))]
        return own + [corrected.pop(at) for _ in range(min(size - len(own), most))]

    odds = len(unedited) / len(corrected)
    most = min(fresh, int(len(corrected) * HELD_OUT_SHARE))
    held_out = take(sizes.held_out, most, is_held_out=True)
    trial = take(sizes.trial, len(corrected) // 2, is_held_out=False)
    corrected.reverse()
    lessons = [corrected[at : at + sizes.lessons] for at in range(0, len(corrected), sizes.lessons)]
    taken = sum(each.outcome is Outcome.UNEDITED for each in held_out + trial)
    return Split(lessons, trial, held_out, odds * (len(held_out + trial) - taken) / (taken or 1))
