"""A blocking exchange with a mail server, which can be aborted at any moment."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from anyio import to_thread

T = TypeVar("T")


class Exchange:
    """One piece of work with a server. Once it is aborted, it can write nothing more."""

    def __init__(self) -> None:
        self.is_aborted = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    async def run(self, work: Callable[[], T]) -> T:
        """Do the work in a thread. Cancelling this aborts it, and returns at once."""
        # Python waits for the threads of `asyncio.to_thread` before it exits, and nothing can
        # wake one that is still connecting. AnyIO's are daemons, for which it does not wait.
        try:
            return await to_thread.run_sync(work, abandon_on_cancel=True)
        except asyncio.CancelledError:
            self.abort()
            raise

    @contextmanager
    def over(self, connection: socket.socket) -> Iterator[None]:
        """Let `abort` end this connection. The work must say all that it says inside this block."""
        # A duplicate stays valid when STARTTLS replaces the socket, or the work closes it.
        with socket.fromfd(connection.fileno(), connection.family, connection.type) as duplicate:
            with self._lock:
                if self.is_aborted:
                    raise ConnectionAbortedError("the call was given up")
                self._socket = duplicate
            try:
                yield
            finally:
                with self._lock:
                    self._socket = None

    def abort(self) -> None:
        """Make the work's reads and writes fail from now on. This never blocks."""
        with self._lock, suppress(OSError):
            self.is_aborted = True
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)
