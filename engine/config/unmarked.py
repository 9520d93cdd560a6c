"""Matching what 0.1.0 left: a store and a folder of settings, neither of which names the other.

They have one thing in common. Accepting a policy wrote a row to the store's audit log, and a moment
later wrote `accepted.json` among the settings.
"""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

SAME_MOMENT_SECONDS = 2.0


class Acceptance(NamedTuple):
    at: float
    title: str
    sha256: str

    def is_in(self, folder: Path) -> bool:
        """Whether these settings hold the accepted text, and are not older than the acceptance."""
        text = accepted(folder).get(self.title)
        if text is None or self.delay(folder) < -SAME_MOMENT_SECONDS:
            return False
        return hashlib.sha256(text.encode("latin-1", "backslashreplace")).hexdigest() == self.sha256

    def delay(self, folder: Path) -> float:
        return (folder / "accepted.json").stat().st_mtime - self.at

    def written_to(self, folders: list[Path]) -> Path | None:
        """The folder that was written at this very moment. Copying a folder may lose that time."""
        nearest = min(folders, key=lambda folder: abs(self.delay(folder)), default=None)
        return nearest if nearest and self.delay(nearest) < SAME_MOMENT_SECONDS else None


class History(NamedTuple):
    first_hash: str = ""  # It differs between any two stores, and is the same in every backup.
    last_acceptance: Acceptance | None = None


def history(root: Path) -> History:
    """What a workspace's store says of itself. It is empty if there is no store to read."""
    first = _first_row(root, "SELECT hash FROM audit ORDER BY seq")
    last = _first_row(
        root,
        "SELECT at, data ->> 'what', data ->> 'after' FROM audit"
        " WHERE event = 'gate.accepted' ORDER BY seq DESC",
    )
    return History(first[0] if first else "", Acceptance(*last) if last else None)


def used_connections(root: Path) -> bool:
    """Whether the store shows a remote source, a remote call or a language model."""
    return bool(
        _first_row(
            root,
            "SELECT 1 FROM sources WHERE synced_at"
            " AND about ->> 'kind' NOT IN ('local-files', 'file-import', 'web')"
            " UNION ALL SELECT 1 FROM calls WHERE state = 'done' AND (action LIKE 'hubspot.%'"
            " OR action = 'gmail.send' AND result ->> 'link' NOT LIKE '%.eml')"
            " UNION ALL SELECT 1 FROM traces, json_each(spans)"
            " WHERE value ->> 'model' NOT IN ('', 'builtin')",
        )
    )


def _first_row(root: Path, query: str) -> Any:
    path = root / ".vocion" / "store.db"
    if path.resolve() != path or not path.is_file():
        return None
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(f"{query} LIMIT 1").fetchone()
    except sqlite3.Error:
        return None


def accepted(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / "accepted.json").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
