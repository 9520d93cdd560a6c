"""Deciding several reviews together."""

from collections.abc import Awaitable, Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from engine.domain.call import Verdict
from engine.domain.item import Item
from engine.domain.review import Review
from engine.domain.run import StepType
from engine.errors import Conflict, VocionError
from engine.reviews.decisions import Reviews

MAX_AT_ONCE = 200


class Obstacle(StrEnum):
    """Why a review must be approved by itself. Each value is also what a person reads."""

    NOT_WAITING = "not waiting"
    FLAGGED = "flagged"
    LIVE = "to be sent live"
    BLOCKED = "blocked"
    QUESTION = "asking a question"
    BEING_EDITED = "being edited"


class Result(NamedTuple):
    done: list[Item]
    refusal: VocionError | None  # Why the last one that was refused was refused.


def obstacle(item: Item) -> Obstacle | None:
    if not (item.review and item.is_pending):
        return Obstacle.NOT_WAITING
    found = {
        Obstacle.FLAGGED: bool(item.revisions[-1].flags),
        Obstacle.LIVE: item.is_live,
        Obstacle.BLOCKED: any(call.verdict is Verdict.BLOCK for call in item.calls),
        Obstacle.QUESTION: item.review.step_type is StepType.ASK,
        Obstacle.BEING_EDITED: item.typing is not None,
    }
    return next((each for each, applies in found.items() if applies), None)


async def approve(reviews: Reviews, shown: Iterable[Item], *, undoable: bool = False) -> Result:
    """Approve each item exactly as it was shown, unless it needs a decision of its own."""

    async def one(item: Item, review: Review) -> None:
        if why := obstacle(item):
            raise Conflict(f"Review {review.id} is {why}, so it needs its own decision.")
        await reviews.approve(review.id, hash=review.hash, undoable=undoable)

    return await _each(shown, one)


async def reject(reviews: Reviews, items: Iterable[Item], reason: str = "") -> Result:
    return await _each(items, lambda _, review: reviews.reject(review.id, reason=reason))


async def undo(reviews: Reviews, items: Iterable[Item]) -> Result:
    return await _each(items, lambda _, review: reviews.undo(review.id))


async def _each(items: Iterable[Item], act: Callable[[Item, Review], Awaitable[None]]) -> Result:
    done, refusal = [], None
    for item in items:
        try:
            if item.review:
                await act(item, item.review)
                done.append(item)
        except VocionError as error:
            refusal = error
    return Result(done, refusal)
