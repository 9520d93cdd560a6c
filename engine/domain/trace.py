"""Traces: what was done for one draft, chat answer or mission, as a flat list of nested spans."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal, TypedDict

from engine.domain.knowledge import Passage

SpanKind = Literal["agent", "model", "search", "tool", "route"]
REWRITE, TRANSLATE = "rewrite", "translate"  # The calls that a reviewer adds to a draft's trace.


class ToolState(StrEnum):
    """What became of a tool call or a workflow that an agent asked for."""

    DONE = auto()
    HELD = auto()
    WAITING = auto()
    FAILED = auto()
    CANCELLED = auto()
    REFUSED = auto()
    NOT_RUN = "not run"  # The job was a rehearsal.


class SpanDetail(TypedDict, total=False):
    file: str  # A model call for a skill has this and `inputs`.
    inputs: dict[str, str]
    clipped: str  # What was left out of a prompt too long for the model.
    sentWithout: str  # The options that the model does not take.
    passages: list[Passage]  # What a search found.
    state: ToolState  # A tool has this and, if a run began, the next two.
    runId: int
    reviewId: int | None


@dataclass
class Span:
    kind: SpanKind
    name: str
    depth: int = 0
    started_at: float = 0
    seconds: float | None = None  # None while it runs.
    cached: bool = False
    model: str = ""
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = 0  # US dollars. None when the model has no known price.
    prompt: str = ""  # Exactly what the model got, or the query, or a tool's arguments.
    answer: str = ""  # Grows while the model streams.
    error: str = ""
    detail: SpanDetail = field(default_factory=SpanDetail)


@dataclass(eq=False)
class Trace:
    """Also an event: it is emitted whenever a span opens, grows or closes."""

    version: str
    ticket_id: str | None = None
    emit: Callable[["Trace"], None] = lambda _: None
    spans: list[Span] = field(default_factory=list)

    @contextmanager
    def span(self, kind: SpanKind, name: str) -> Iterator[Span]:
        depth = sum(span.seconds is None for span in self.spans)
        span, began = Span(kind, name, depth, time.time()), time.perf_counter()
        self.spans.append(span)
        self.emit(self)
        try:
            yield span
        except BaseException as error:
            span.error = str(error) or "cancelled"
            raise
        finally:
            span.seconds = time.perf_counter() - began
            self.emit(self)

    @property
    def cost(self) -> float | None:
        return total_cost([span.cost for span in self.spans])


def model_calls(spans: Iterable[Span]) -> list[Span]:
    """The calls that the work itself took, without a reviewer's rewrites and translations."""
    calls = (span for span in spans if span.kind == "model")
    return [span for span in calls if span.depth or span.name not in (REWRITE, TRANSLATE)]


def total_cost(costs: Sequence[float | None]) -> float | None:
    """The total is unknown if any part of it is."""
    return None if None in costs else sum(each or 0 for each in costs)
