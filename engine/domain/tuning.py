"""An edit to a skill that has passed its tests, and waits for the author. It holds no mail."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class HeldOutScore:
    """How one held-out ticket was drafted, without the edit and with it."""

    review_id: int
    ticket_id: str
    outcome: str
    grade: str
    before: tuple[int, int] | None  # The distance in words and in meaning. A rejection has none.
    after: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class TunedEdit:
    file: str
    before: bytes
    after: bytes
    model: str
    measured_by: str
    scores: list[HeldOutScore]
    evals: int  # How many cases ran on it.
