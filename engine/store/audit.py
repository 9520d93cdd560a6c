"""Appending to the audit log. Each row's hash covers the row before it."""

import time
from typing import Any

from engine.domain.actor import ENGINE, Actor
from engine.domain.review import Review
from engine.store.rows import Db
from engine.text import digest, dumps

CHAINED = ("seq", "at", "event", "actor", "via", "review_id", "ticket_id", "data", "note_hash")


def record(
    db: Db,
    event: str,
    by: Actor = ENGINE,
    *,
    review_id: int | None = None,
    ticket_id: str | None = None,
    note: str = "",
    **data: object,
) -> None:
    """Add a row. Text that may come from a customer goes in `note`, which can be erased."""
    # The counter outlives removed rows, so a cut-off end leaves a gap that `verify` finds.
    count, previous = db.execute(
        "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'audit'),"
        " (SELECT hash FROM audit ORDER BY seq DESC LIMIT 1)"
    ).fetchone()
    note_hash = digest(previous, note) if note else ""
    row = ((count or 0) + 1, time.time(), event, *by, review_id, ticket_id, dumps(data), note_hash)
    db.execute(
        f"INSERT INTO audit ({', '.join(CHAINED)}, note, hash) VALUES (?,?,?,?,?,?,?,?,?,?,?)",
        (*row, note, digest(previous, *row)),
    )


def record_about(
    db: Db, event: str, by: Actor, review: Review, note: str = "", **data: Any
) -> None:
    """Add a row about a review. It names the review's hash, unless `data` has a newer one."""
    data = {"hash": review.hash} | data
    record(db, event, by, review_id=review.id, ticket_id=review.ticket_id, note=note, **data)
