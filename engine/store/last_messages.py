"""The table `file_tails`: the last message of each file that an inbox read lately."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from engine.store.rows import LISTED, Db, encode

KEEP_SECONDS = 7 * 86_400


class LastMessage(NamedTuple):
    size: int  # Of the file, when it was read.
    ending: str  # A hash of the bytes just before `size`.
    position: int  # Among the file's messages.
    message: str  # A hash of all that was read.
    ticket: str  # A hash of the part that a ticket repeats.


def of_files(db: Db, source: str, origins: list[str]) -> dict[str, LastMessage]:
    rows = db.execute(
        "SELECT origin, size, ending, position, message, ticket FROM file_tails"
        f" WHERE source = ? AND origin IN {LISTED}",
        (source, encode(origins)),
    )
    return {origin: LastMessage(*rest) for origin, *rest in rows}


def remember(db: Db, source: str, by_origin: Mapping[str, LastMessage]) -> None:
    now = time.time()
    db.execute("DELETE FROM file_tails WHERE at < ?", (now - KEEP_SECONDS,))
    rows = ((source, origin, now, *last) for origin, last in by_origin.items())
    db.executemany("REPLACE INTO file_tails VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
