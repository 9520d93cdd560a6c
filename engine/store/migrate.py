"""Numbered migrations: each folder under `migrations/` takes the store to that format."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from engine.disk import write_private
from engine.errors import VocionError
from engine.store import damage

MIGRATIONS = Path(__file__).with_name("migrations")
APPLICATION_ID = 0x564F4349  # "VOCI"


def prepare(path: Path) -> None:
    """Make the file if there is none. It appears whole, so an empty one is always damage."""
    if not path.exists():
        from filelock import FileLock  # It is slow to import, and needed only this once.

        with FileLock(path.with_name("create.lock")), closing(sqlite3.connect(":memory:")) as new:
            if not path.exists():
                for ending in ("-wal", "-shm"):  # They belong to a store that was moved away.
                    path.with_name(path.name + ending).unlink(missing_ok=True)
                new.execute(f"PRAGMA page_size = {damage.PAGE_BYTES}")
                new.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                write_private(path, new.serialize())
    damage.check_size(path)


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """Bring the store up to date. One that is newer, or not ours, is refused untouched."""
    steps = sorted(MIGRATIONS.glob("[0-9]*"))
    if _format(db, path, len(steps)) == len(steps):
        return
    _use_wal(db)
    db.execute("BEGIN IMMEDIATE")
    with damage.explained(db, path), db:
        found = _format(db, path, len(steps))  # Another process may have come first.
        if 0 < found < len(steps):
            _back_up(path, path.with_name(f"store.format-{found}.db"))
        for step in steps[found:]:
            for script in sorted(step.glob("*.sql")):
                _run(db, script.read_text(encoding="utf-8"))
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(steps)}")


def _format(db: sqlite3.Connection, path: Path, newest: int) -> int:
    found, owner, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise VocionError(f"{path} is not a Vocion store. Move it away to start a new one.")
    if found > newest:
        raise VocionError(
            f"{path} has format {found}, and this version reads up to {newest}. Upgrade vocion-tui."
        )
    return int(found)


def _use_wal(db: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock, so processes that start together must retry."""
    for attempts_left in reversed(range(100)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not attempts_left or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.02)


def _back_up(path: Path, copy: Path) -> None:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def _run(db: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, which cannot be used because it commits first."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
