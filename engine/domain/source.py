"""A source as the store knows it. What its file says is in `workspace/models.py`."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.text import Json


@dataclass(frozen=True, slots=True)
class SourceState:
    """How a source's syncs have gone."""

    id: int
    settings: str  # A hash of the settings that the cursor was made under.
    cursor: Json  # Only its connector knows its form.
    fingerprint: str  # Of its settings and local files, when they were last tried.
    pass_number: int
    unfinished: bool
    restarted_at: float | None  # When it last began with no cursor.
    synced_at: float | None  # The end of the last sync that finished.
    tried_at: float | None
    retry_at: float | None  # It is set after a failure that may pass by itself.
    error: str


class SyncPass(NamedTuple):
    """One sync of one source, with any syncs that resume it."""

    source_id: int
    source: str
    number: int


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """A source in a listing."""

    slug: str
    count: int  # Of its tickets or its documents.
    synced_at: float | None
    error: str
    problems: list[str]
    name: str
    kind: str
    inbox: str | None  # The agent that gets its tickets. Without one it yields documents.
    schedule: str | None
    enabled: bool

    @property
    def noun(self) -> str:
        return "ticket" if self.inbox else "document"
