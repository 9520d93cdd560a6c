"""How an interface reads: through views, which need the store but none of the engine's parts.

So the console paints its first frame, and a listing command finishes, before the engine has loaded.
"""

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from engine.store.db import Store
from engine.store.rows import Db

P = ParamSpec("P")
T = TypeVar("T")


class Reader:
    def __init__(self, store: Store) -> None:
        self.store = store  # It is for views and for opening the engine, never for an interface.

    @property
    def waiting_since(self) -> float | None:
        """The monotonic time since which a write has been waiting for another process's."""
        return self.store.waiting_since

    async def changed(self, seen: int | None = None) -> int:
        """Wait until any process has committed since the mark `seen`, and return the new mark."""
        return await self.store.changed(seen)


@asynccontextmanager
async def open_reader(root: Path) -> AsyncIterator[Reader]:
    async with Store(root) as store:
        yield Reader(store)


def view(
    query: Callable[Concatenate[Db, P], T],
) -> Callable[Concatenate[Reader, P], Coroutine[None, None, T]]:
    """Make a query callable as `await query(reader, ...)`. It runs on one consistent snapshot."""

    async def read(reader: Reader, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await reader.store.read(query, *args, **kwargs)

    return read
