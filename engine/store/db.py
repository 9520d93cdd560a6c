"""The store. A query or a transaction is a plain function, run whole on the connection's thread.

That costs one thread hop a transaction instead of one a statement, and a cancelled task cannot
leave a transaction half done.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from engine.errors import Unavailable, VocionError
from engine.store import damage
from engine.store.migrate import migrate, prepare
from engine.store.rows import Db
from engine.waiting import at_most

P = ParamSpec("P")
T = TypeVar("T")

BUSY_SECONDS = 15.0
BUSY_STEP_MS = 200  # SQLite's own wait cannot be cancelled, so a write waits in short steps.
POLL_SECONDS = 0.25  # Between looks for another process's commits.
OLDEST_SQLITE = (3, 38)  # For `->>` and `unixepoch()`.


def state_folder(root: Path) -> Path:
    folder = root / ".vocion"
    if folder.is_symlink():
        raise VocionError(f"{folder} is a link. State stays inside the workspace: remove it.")
    try:
        if not (folder / ".gitignore").exists():
            folder.mkdir(mode=0o700, exist_ok=True)
            (folder / ".gitignore").write_bytes(b"*\n")
    except OSError as error:
        cure = "Make the workspace's folder writable, or work on a copy."
        raise VocionError(f"Cannot keep state in {folder}: {error.strerror}. {cure}") from error
    with suppress(OSError):  # A copy may have lost its mode. Some file systems have none.
        folder.chmod(0o700)
    return folder


def _explain(error: sqlite3.Error, path: Path) -> Exception:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Unavailable(f"{path} is locked by another program. Close it and try again.", 1)
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return Unavailable(f"Cannot write {path}: {error}. Check free space and permissions.", 5)
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return damage.Damaged(path, error)
    return error


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise VocionError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Vocion needs {needed} or newer."
            " Install it again on a Python of uv's own: add --managed-python to `uv tool install`."
        )


def _connect(path: Path) -> Db:
    prepare(path)
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, cached_statements=512)
    try:
        migrate(db, path)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # On macOS, plain fsync stops at the drive's cache.
    except BaseException:
        db.close()
        raise
    db.row_factory = sqlite3.Row
    return db


class _Connection(aiosqlite.Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(partial(_connect, path), iter_chunk_size=64)
        self.path = path
        self.waiting_since: float | None = None

    async def open(self) -> None:
        try:
            await self
        except Exception as error:
            self._thread.join()  # It is stopping, and would report that to a closed event loop.
            if isinstance(error, sqlite3.Error):
                raise _explain(error, self.path) from error
            raise

    async def transact(self, begin: str, work: Callable[[Db], T]) -> T:
        deadline = time.monotonic() + BUSY_SECONDS

        def whole() -> T:
            try:
                self._begin(begin, lambda: time.monotonic() < deadline)
                with damage.explained(self._conn, self.path), self._conn:
                    return work(self._conn)
            except sqlite3.Error as error:
                raise _explain(error, self.path) from error

        try:
            result: T = await self._execute(whole)  # type: ignore[no-untyped-call]
        finally:
            deadline = 0  # If this task was cancelled, the thread stops waiting too.
        return result

    def _begin(self, begin: str, keep_waiting: Callable[[], bool]) -> None:
        try:
            while True:
                try:
                    self._conn.execute(begin)
                    return
                except sqlite3.OperationalError as error:
                    if not (error.sqlite_errorname.startswith("SQLITE_BUSY") and keep_waiting()):
                        raise
                    self.waiting_since = self.waiting_since or time.monotonic()
        finally:
            self.waiting_since = None


class Store:
    """Two connections, so that a long write never holds up the screen. Use with `async with`."""

    def __init__(self, root: Path) -> None:
        _check_sqlite()
        self.folder = state_folder(root)
        self.path = self.folder / "store.db"
        self._reader, self._writer = _Connection(self.path), _Connection(self.path)
        self._written = asyncio.Event()

    async def __aenter__(self) -> "Store":
        await self._writer.open()
        try:
            await self._writer.execute_fetchall(f"PRAGMA busy_timeout = {BUSY_STEP_MS}")
            await self._reader.open()
        except BaseException:
            await self._writer.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._reader.close()
        await self._writer.close()

    @property
    def waiting_since(self) -> float | None:
        """The monotonic time since which a write has been waiting for another process's."""
        return self._writer.waiting_since

    async def read(self, work: Callable[Concatenate[Db, P], T], *a: P.args, **k: P.kwargs) -> T:
        """Run `work(db, ...)` on one consistent snapshot."""
        return await self._reader.transact("BEGIN", lambda db: work(db, *a, **k))

    async def write(self, work: Callable[Concatenate[Db, P], T], *a: P.args, **k: P.kwargs) -> T:
        """Run `work(db, ...)` as one transaction. If it raises, nothing is written."""
        result = await self._writer.transact("BEGIN IMMEDIATE", lambda db: work(db, *a, **k))
        self._written.set()
        self._written = asyncio.Event()
        return result

    async def changed(self, seen: int | None = None) -> int:
        """Wait until any process has committed since the mark `seen`, and return the new mark."""
        while True:
            written = self._written
            [(mark,)] = await self._reader.execute_fetchall("PRAGMA data_version")
            if mark != seen:
                return int(mark)
            await at_most(POLL_SECONDS, written.wait())
