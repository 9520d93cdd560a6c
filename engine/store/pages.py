"""Pages of reviews and calls, for the API."""

import time

from engine.domain.call import Call
from engine.domain.review import Review
from engine.domain.run import Plan
from engine.store import calls, reviews, runs
from engine.store.rows import Db, column


def waiting_page(
    db: Db,
    limit: int,
    offset: int = 0,
    *,
    kind: str | None = None,
    assigned_to: str | None = None,
    snoozed: bool = True,
) -> tuple[list[Review], int]:
    """Some pending reviews, and the total. Workflows lead, then missions, each newest first."""
    rows = db.execute(
        "SELECT id FROM reviews WHERE state = 'pending' AND expires_at > :now"
        " AND kind = coalesce(:kind, kind)"
        " AND (:to IS NULL OR coalesce(assigned_to, 'unassigned') = :to)"
        " AND (:snoozed OR coalesce(snoozed_until, 0) <= :now) ORDER BY kind DESC, id DESC",
        {"now": time.time(), "kind": kind, "to": assigned_to, "snoozed": snoozed},
    )
    ids: list[int] = column(rows)
    return [reviews.get(db, each) for each in ids[offset : offset + limit]], len(ids)


def trusted_page(db: Db, limit: int, offset: int) -> tuple[list[tuple[Call, Plan]], int]:
    """Some calls that a trust rule released, with their plans, newest first, and the total."""
    source = "FROM calls WHERE released_by = 'trust'"
    sql = f"SELECT run_id, step {source} ORDER BY id DESC LIMIT ? OFFSET ?"
    found = [calls.of_step(db, run_id, step) for run_id, step in db.execute(sql, (limit, offset))]
    (total,) = db.execute(f"SELECT count(*) {source}").fetchone()
    return [(call, runs.get(db, call.run_id).plan) for call in found if call], total
