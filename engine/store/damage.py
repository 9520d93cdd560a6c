"""Damage that SQLite does not notice: a file cut short, and JSON that is not what was written."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from engine.errors import VocionError
from engine.store.rows import Db

PAGE_BYTES = 4096
DECODED = 500  # The newest rows of a table, whose JSON must also have its shape in a quick check.


class Damaged(VocionError):
    def __init__(self, path: Path, what: object) -> None:
        super().__init__(f"{path} is damaged ({what}). Restore a backup, or move it away.")


def check_size(path: Path) -> None:
    """Call this before connecting, because SQLite takes an empty file for a new store."""
    size = path.stat().st_size
    log_may_complete_it = path.with_name(f"{path.name}-wal").exists()
    if size < PAGE_BYTES or (size % PAGE_BYTES and not log_may_complete_it):
        raise Damaged(path, "it is cut short" if size else "it is empty")


def check_all(db: Db, path: Path) -> None:
    (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise Damaged(path, verdict)
    check_json(db, path, quick=True)


def check_json(db: Db, path: Path, *, quick: bool = False) -> None:
    """A store that failed to upgrade has older shapes, so its JSON must only be readable.

    A `quick` check lets SQLite read every value, and decodes only the doubtful and the newest.
    """
    from engine.store.json_columns import JSON_COLUMNS  # It imports nearly every domain type.
    from engine.store.migrate import FORMAT

    is_current = db.execute("PRAGMA user_version").fetchone()[0] == FORMAT
    for table, column, kind, rows, key in JSON_COLUMNS:
        present = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
        if not db.execute(present, (table, column)).fetchone():
            continue
        sql = f"SELECT {key}, CAST({column} AS BLOB) FROM {table} WHERE ({rows})"
        if quick and key == "rowid":
            newest = f"SELECT rowid FROM {table} ORDER BY rowid DESC LIMIT 1 OFFSET {DECODED}"
            is_sound = f"(json_valid({column}) AND {column} GLOB '[[{{]*')"
            sql += f" AND (ifnull(rowid > ({newest}), TRUE) OR {is_sound} IS NOT TRUE)"
        with closing(db.execute(sql)) as stored:  # An open cursor would keep the store open.
            for row, text in stored:
                if not _decodes(text, kind if is_current else dict | list):
                    raise Damaged(path, f"bad JSON in {table}.{column}, row {row}")


@contextmanager
def explained(db: Db, path: Path) -> Iterator[None]:
    """After an unexpected error, look for damaged JSON, and raise that as the cause."""
    try:
        yield
    except VocionError:
        raise
    except Exception:
        with suppress(sqlite3.Error):
            check_json(db, path)
        raise


def _decodes(text: bytes, kind: object) -> bool:
    try:  # Only Python's own reader takes the NaN that Python writes.
        msgspec.convert(json.loads(text), kind, strict=False)
    except (ValueError, msgspec.ValidationError):
        return False
    return True
