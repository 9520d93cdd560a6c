"""A conversation between a person and an agent. A turn is one question and its answer."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from engine.domain.flag import Flag
from engine.domain.knowledge import Passage
from engine.domain.trace import ToolState

Rating = Literal[1, -1]


class TurnState(StrEnum):
    UNFINISHED = auto()  # It is being answered, or its process died.
    DONE = auto()
    CANCELLED = auto()
    FAILED = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation(Passage):
    number: int  # The answer cites the passage by this, as in [1].


@dataclass(frozen=True, slots=True)
class ToolReport:
    """What became of a tool call or a workflow that an agent asked for."""

    name: str
    state: ToolState
    text: str  # The model was told this.
    run_id: int | None = None
    review_id: int | None = None


@dataclass(slots=True)
class Turn:
    agent: str
    question: str
    ticket_id: str | None = None
    id: int = 0  # It is 0 until the turn is stored.
    conversation_id: int = 0  # The id of the conversation's first turn.
    created_at: float = 0
    answer: str = ""
    state: TurnState = TurnState.UNFINISHED
    error: str = ""
    citations: list[Citation] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    reports: list[ToolReport] = field(default_factory=list)
    trace_id: int | None = None
    rating: Rating | None = None
    note: str = ""  # It was given with the rating.


class Conversation(NamedTuple):
    id: int
    agent: str
    ticket_id: str | None
    title: str  # The first question.
    turns: int
    updated_at: float
