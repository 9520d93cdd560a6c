"""Damage that SQLite does not notice: a file cut short, and JSON that can no longer be read."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from engine.errors import VocionError

PAGE_BYTES = 4096


class Damaged(VocionError):
    def __init__(self, path: Path, what: object) -> None:
        super().__init__(f"{path} is damaged ({what}). Restore a backup, or move it away.")


class JsonColumn(NamedTuple):
    table: str
    column: str
    kind: str  # SQLite's name for the type of the value at `at`.
    at: str = "$"
    rows: str = "TRUE"  # Which rows hold JSON.


JSON_COLUMNS = (
    JsonColumn("audit", "data", "object"),
    JsonColumn("calls", "input", "object"),
    JsonColumn("calls", "result", "object"),
    JsonColumn("chat_turns", "actions", "array"),
    JsonColumn("chat_turns", "citations", "array"),
    JsonColumn("chat_turns", "flags", "array"),
    JsonColumn("document_texts", "metadata", "object"),
    JsonColumn("messages", "attachments", "array"),
    JsonColumn("messages", "parents", "array"),
    JsonColumn("model_cache", "answer", "text", at="$[0]"),
    JsonColumn("revisions", "calls", "array"),
    JsonColumn("revisions", "edit", "object"),
    JsonColumn("revisions", "flags", "array"),
    JsonColumn("runs", "plan", "array", at="$.steps"),
    JsonColumn("runs", "progress", "object", at="$.input"),
    JsonColumn("sources", "about", "object", rows="slug NOT LIKE 'object:%'"),
    JsonColumn("sources", "cursor", "object"),
    JsonColumn("tickets", "thread", "array", at="$[1]"),
    JsonColumn("traces", "spans", "array"),
    JsonColumn("typing", "fields", "object"),
    JsonColumn("versions", "files", "object"),
)


def check_size(path: Path) -> None:
    """Call this before connecting, because SQLite takes an empty file for a new store."""
    size = path.stat().st_size
    log_may_mend_it = path.with_name(f"{path.name}-wal").exists()
    if size < PAGE_BYTES or (size % PAGE_BYTES and not log_may_mend_it):
        raise Damaged(path, "it is cut short" if size else "it is empty")


def check_json(db: sqlite3.Connection, path: Path) -> None:
    for table, column, kind, at, holds_json in JSON_COLUMNS:
        present = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"  # Not in every format.
        if not db.execute(present, (table, column)).fetchone():
            continue
        rows = db.execute(
            f"SELECT rowid, json_valid({column}), CAST({column} AS BLOB) FROM {table}"
            f" WHERE {holds_json}"
            f" AND iif(json_valid({column}), json_type({column}, ?) IS NOT ?, TRUE)",
            (at, kind),
        )
        for row, is_valid, text in rows.fetchall():
            if is_valid or not _python_reads(text):
                raise Damaged(path, f"bad JSON in {table}.{column}, row {row}")


@contextmanager
def explained(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    """After an unexpected error, look for damaged JSON, and raise that as the cause."""
    try:
        yield
    except VocionError:
        raise
    except Exception:
        with suppress(sqlite3.Error):
            check_json(db, path)
        raise


def _python_reads(text: bytes) -> bool:
    """Python writes and reads NaN, which SQLite does not count as JSON."""
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
