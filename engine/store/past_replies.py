"""Finding past replies, newest first. A list of drafted ones holds their reviews' ids."""

from contextlib import closing
from functools import cache, partial
from itertools import islice

from engine.domain.exchange import Exchange
from engine.domain.outcome import Outcome
from engine.domain.review import Review
from engine.domain.run import Run
from engine.store import exchanges, runs
from engine.store.outcomes import OUTCOME
from engine.store.rows import Db, column

# The last review of each customer message that an agent has drafted for. It is read from the
# newest and only as far as it is needed, because a run's plan is slow to look into.
_REPLIES = f"""
    WITH shown AS NOT MATERIALIZED (
        SELECT reviews.*, plan ->> 'turn' AS turn, {OUTCOME} AS outcome
        FROM reviews CROSS JOIN runs ON runs.id = run_id
        WHERE reviews.ticket_id IS NOT NULL AND reviews.kind = 'workflow'
            AND step_type = 'approve' AND reviews.state != 'withdrawn'
    )
    SELECT id FROM shown AS reply
    WHERE ({{where}})
        AND NOT EXISTS (SELECT 1 FROM shown
            WHERE ticket_id = reply.ticket_id AND id > reply.id AND turn = reply.turn)
        AND EXISTS (SELECT 1 FROM runs WHERE ticket_id = reply.ticket_id AND id <= reply.run_id
            AND kind = 'workflow' AND plan ->> 'turn' = reply.turn AND plan ->> 'agent' != '')
    ORDER BY id {{order}} LIMIT :limit
"""


def newest(db: Db, limit: int | None = None) -> list[int]:
    return _select(db, "1", limit)


def oldest_waiting(db: Db) -> list[int]:
    return _select(db, "id IN (SELECT id FROM reviews WHERE state = 'pending')", 1, "ASC")


def corrected(db: Db, limit: int) -> list[int]:
    """Those that were edited, rejected or given a note."""
    noted = "SELECT 1 FROM runs WHERE ticket_id = reply.ticket_id AND plan ->> 'note' != ''"
    return _select(db, f"outcome IN ('edited', 'rejected') OR EXISTS ({noted})", limit)


def of_ticket(db: Db, ticket_id: str) -> list[int]:
    return _select(db, "ticket_id = :ticket", ticket=ticket_id)


def pinned(db: Db, outcome: Outcome | None = None) -> list[int]:
    where = "id IN (SELECT review_id FROM pins WHERE pinned) AND outcome = ifnull(:of, outcome)"
    return _select(db, where, of=outcome)


def never_pinned(db: Db, outcome: Outcome, limit: int, *, oldest: bool = False) -> list[int]:
    where = "outcome = :of AND id NOT IN (SELECT review_id FROM pins)"
    return _select(db, where, limit, "ASC" if oldest else "DESC", of=outcome)


def sent(db: Db, limit: int | None = None, ticket_id: str | None = None) -> list[Exchange]:
    """The replies that people wrote, in tickets that no agent has drafted for."""
    rows = db.execute(
        "SELECT id, ticket_id FROM messages WHERE outgoing AND NOT automatic"
        " AND ticket_id = coalesce(?, ticket_id)"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE ticket_id = messages.ticket_id)"
        " ORDER BY at DESC",
        (ticket_id,),
    )
    of_ticket = cache(partial(exchanges.of_ticket, db))
    found = (e for row, id in rows for e in of_ticket(id) if e.message_id == row and e.question)
    with closing(rows):
        return list(islice(found, limit))


def drafts(db: Db, review: Review) -> list[Run]:
    """The runs of an agent's draft and its redrafts, up to the review's own, oldest first."""
    rows = db.execute(
        "SELECT id FROM runs WHERE ticket_id = ?1 AND kind = 'workflow' AND id <= ?2"
        " AND plan ->> 'agent' != ''"
        " AND plan ->> 'turn' = (SELECT plan ->> 'turn' FROM runs WHERE id = ?2) ORDER BY id",
        (review.ticket_id, review.run_id),
    )
    return [runs.get(db, run_id) for run_id in column(rows)]


def last_delivery_before(db: Db, run: Run) -> tuple[float | None, int]:
    """When an earlier reply to a run's ticket last left, and the turn that it answered."""
    at, turn = db.execute(
        "SELECT max(calls.ended_at), plan ->> 'turn' FROM runs JOIN calls ON run_id = runs.id"
        " WHERE ticket_id = ? AND kind = 'workflow' AND runs.id < ?",
        (run.plan.ticket_id, run.id),
    ).fetchone()
    return at, turn or 0


def _select(
    db: Db, where: str, limit: int | None = None, order: str = "DESC", **values: str | None
) -> list[int]:
    sql = _REPLIES.format(where=where, order=order)
    return column(db.execute(sql, {"limit": limit or -1, **values}))
