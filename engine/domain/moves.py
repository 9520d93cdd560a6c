"""How a thing's allowed moves are written down and checked."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from engine.errors import Conflict

State = TypeVar("State", bound=StrEnum)
Moves = Mapping[State, set[State]]  # Each state, and the states that may follow it.


def check_move(moves: Moves[State], thing: str, before: State, after: State) -> None:
    if after != before and after not in moves[before]:
        raise Conflict(f"{thing} is {before}, so it cannot become {after}.")
