"""The OS file locks that let several processes share a workspace. A crash frees them."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
)
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from engine.errors import Unavailable

_BUSY = "Another vocion process is working on this workspace."


class Busy(Unavailable):
    """Another process is doing this work."""


class Locks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._delivery = ProcessLock(self._folder / "delivery.lock")
        self._work = ProcessLock(self._folder / "work.lock")
        self._one_task = asyncio.Lock()
        self._indexing: list[ProcessLock] = []

    @asynccontextmanager
    async def delivery(self) -> AsyncIterator[None]:
        """For making calls and recovering them: one task of one process."""
        async with self._one_task, self._delivery.held(math.inf):
            yield

    def work(self, wait: float = math.inf) -> AbstractAsyncContextManager[None]:
        """For drafting, syncing and schedules: any tasks, but of one process.

        Raises `Busy` when another process keeps it for `wait` seconds.
        """
        return self._work.held(wait)

    @asynccontextmanager
    async def index(self, source: str) -> AsyncIterator[None]:
        """For indexing one local source: one task of one process."""
        self._indexing.append(lock := ProcessLock(self._folder / f"index-{source}.lock"))
        try:
            async with lock.held(math.inf):
                yield
        finally:
            self._indexing.remove(lock)

    def watch(self, source: str) -> AbstractContextManager[None]:
        """For watching one mailbox source. Raises `Busy` if another process watches it."""
        return ProcessLock(self._folder / f"watch-{source}.lock").held_now()

    def editor(self, review_id: int) -> AbstractContextManager[None]:
        """For editing one review. Raises `Busy` if another editor has it, in any process."""
        return ProcessLock(self._folder / f"editor-{review_id}.lock").held_now()

    def waiting_since(self) -> list[float | None]:
        """For each lock, the monotonic time since which it has been wanted and not to be had."""
        return [lock.waiting_since() for lock in (self._delivery, self._work, *self._indexing)]


class ProcessLock:
    """Kept until the last task that shares it lets go."""

    def __init__(self, path: Path) -> None:
        self._path, self._descriptor, self._holders = path, -1, 0
        self._refused_at: float | None = None

    def waiting_since(self) -> float | None:
        """Whoever was refused may have stopped asking, so this looks again."""
        if self._refused_at and self._take():
            self._release()
        return self._refused_at

    @asynccontextmanager
    async def held(self, wait: float) -> AsyncIterator[None]:
        deadline = time.monotonic() + wait
        while not (self._holders or self._take()):
            if time.monotonic() >= deadline:
                raise Busy(_BUSY, 1)
            await asyncio.sleep(0.02)
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._release()

    @contextmanager
    def held_now(self) -> Iterator[None]:
        if not self._take():
            raise Busy(_BUSY, 1)
        try:
            yield
        finally:
            self._release()

    def _release(self) -> None:
        unlock_descriptor(self._descriptor)
        os.close(self._descriptor)

    def _take(self) -> bool:
        mode = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
        self._descriptor = os.open(self._path, mode, 0o600)
        if not (taken := lock_descriptor(self._descriptor, blocking=False)):
            os.close(self._descriptor)
        self._refused_at = None if taken else self._refused_at or time.monotonic()
        return taken
