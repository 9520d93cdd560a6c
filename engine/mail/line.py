"""Blocking talk with a mail server, which can be given up at any moment."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")


class Line:
    """One piece of work with a server. Once the line is cut, that work can write nothing more."""

    def __init__(self) -> None:
        self.is_cut = False
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    async def run(self, work: Callable[[], T]) -> T:
        """Do the work in a thread. Cancelling this cuts the line, and returns at once."""
        outcome: Future[T] = Future()

        def in_thread() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(work())
                except BaseException as error:
                    outcome.set_exception(error)

        # Python waits for the threads of `asyncio.to_thread` before it exits, and nothing can
        # wake one that is still connecting. It does not wait for a daemon.
        threading.Thread(target=in_thread, daemon=True).start()
        try:
            return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:
            self.cut()
            raise

    @contextmanager
    def over(self, connection: socket.socket) -> Iterator[None]:
        """Let `cut` end this connection. The work must say all that it says inside this block."""
        # A duplicate stays valid when STARTTLS replaces the socket, or the work closes it.
        with socket.fromfd(connection.fileno(), connection.family, connection.type) as duplicate:
            with self._lock:
                if self.is_cut:
                    raise ConnectionAbortedError("the call was given up")
                self._socket = duplicate
            try:
                yield
            finally:
                with self._lock:
                    self._socket = None

    def cut(self) -> None:
        """Make the work's reads and writes fail from now on. This never blocks."""
        with self._lock, suppress(OSError):
            self.is_cut = True
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)
