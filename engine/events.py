"""What the engine tells the rest of its own process. Other processes learn through the store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from engine.domain.trace import Trace
from engine.workspace.version import Workspace


@dataclass(frozen=True, slots=True)
class Notice:
    """Something happened in the background that the user should hear of."""

    text: str
    error: bool = False


@dataclass(frozen=True, slots=True)
class Reloaded:
    """The files were read again. `before` is still live if nothing changed, or they are broken."""

    before: Workspace


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    """A connection or the accepted policy changed, perhaps in another process."""


@dataclass(frozen=True, slots=True)
class TicketsReopened:
    """A person wants tickets drafted again."""


@dataclass(frozen=True, slots=True)
class SyncProgress:
    source: str
    records: int


@dataclass(frozen=True, slots=True)
class Indexing:
    """The search model is reading a source's passages."""

    source: str
    left: int  # It is 0 when the work ends.

    @property
    def is_long(self) -> bool:
        """Whether a person would notice the wait."""
        return self.left > 300


# A trace is emitted whenever one of its spans opens, grows or closes.
Event = Notice | Reloaded | SettingsChanged | TicketsReopened | SyncProgress | Indexing | Trace


class Events:
    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], None]] = []

    def emit(self, event: Event) -> None:
        """Call this on the event loop, not inside a transaction."""
        for listener in self._listeners:
            listener(event)

    @contextmanager
    def listening(self, listener: Callable[[Event], None]) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)
