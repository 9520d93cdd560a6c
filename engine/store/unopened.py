"""Reading a store of any format without opening it for work, to recognise its workspace."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple


class AcceptedFile(NamedTuple):
    at: float
    name: str
    sha256: str


def first_hash(root: Path) -> str:
    """It differs between any two stores, is the same in every backup, and is empty for no store."""
    row = _first_row(root, "SELECT hash FROM audit ORDER BY seq")
    return str(row[0]) if row else ""


def last_accepted(root: Path) -> AcceptedFile | None:
    row = _first_row(
        root,
        "SELECT at, data ->> 'what', data ->> 'after' FROM audit"
        " WHERE event = 'gate.accepted' ORDER BY seq DESC",
    )
    return AcceptedFile(*row) if row else None


def used_connections(root: Path) -> bool:
    """Whether the store shows a remote source, a remote call or a language model."""
    query = (
        "SELECT 1 FROM sources WHERE synced_at"
        " AND about ->> 'kind' NOT IN ('local-files', 'file-import', 'web')"
        " UNION ALL SELECT 1 FROM calls WHERE state = 'done' AND (action LIKE 'hubspot.%'"
        " OR action = 'gmail.send' AND result ->> 'link' NOT LIKE '%.eml')"
        " UNION ALL SELECT 1 FROM traces, json_each(spans)"
        " WHERE value ->> 'model' NOT IN ('', 'builtin')"
    )
    return bool(_first_row(root, query))


def _first_row(root: Path, query: str) -> Any:
    path = root / ".vocion" / "store.db"
    if path.resolve() != path or not path.is_file():
        return None
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(f"{query} LIMIT 1").fetchone()
    except sqlite3.Error:
        return None
