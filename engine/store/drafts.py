"""Reading the drafts that wait for a person, and the table `rechecks`."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.domain.run import Dependencies
from engine.store.rows import LISTED, Db, column, encode, load


@dataclass(frozen=True, slots=True)
class WaitingDraft:
    run_id: int
    stale: bool
    trace_id: int | None
    dependencies: Dependencies
    rechecked_on: str | None  # The state of the knowledge in which its searches last ran again.
    differs: bool | None  # Whether they found other passages then.


def open_review_ids(db: Db) -> list[int]:
    return column(db.execute("SELECT id FROM reviews WHERE state IN ('pending', 'expired')"))


def waiting(db: Db, review_ids: Sequence[int]) -> list[WaitingDraft]:
    """Of these reviews, the drafts that an agent wrote and that are still open."""
    rows = db.execute(
        "SELECT run_id, stale, plan ->> 'trace_id' AS trace_id, rechecks.knowledge AS rechecked_on,"
        " plan -> 'dependencies' AS dependencies, differs"
        " FROM reviews JOIN runs ON runs.id = run_id LEFT JOIN rechecks USING (run_id)"
        f" WHERE reviews.id IN {LISTED} AND +reviews.state IN ('pending', 'expired')"
        " AND plan -> '$.dependencies.parts' != '{}'",
        (encode(review_ids),),
    )
    return [load(WaitingDraft, row, "dependencies") for row in rows]


def made_at(db: Db, ticket_id: str, turn: int) -> float | None:
    """When an agent last drafted for this turn of a ticket from the files alone."""
    at: float | None = db.execute(
        "SELECT max(created_at) FROM runs WHERE ticket_id = ? AND kind = 'workflow'"
        " AND plan ->> 'turn' = ? AND plan ->> 'agent' != '' AND plan ->> 'note' = ''"
        " AND plan ->> 'rewrite' IS NULL",
        (ticket_id, turn),
    ).fetchone()[0]
    return at


def add_rechecks(db: Db, knowledge: str, results: Iterable[tuple[int, bool]]) -> None:
    """Each result is a run's id, and whether its searches find other passages in this knowledge."""
    sql = "INSERT OR REPLACE INTO rechecks SELECT id, ?, ? FROM runs WHERE id = ?"
    db.executemany(sql, [(knowledge, differs, run_id) for run_id, differs in results])


def backlog(db: Db) -> tuple[int, float]:
    """How many reviews are pending, and for how many seconds the oldest has been."""
    count, seconds = db.execute(
        "SELECT count(*), ?1 - min(created_at) FROM reviews"
        " WHERE state = 'pending' AND expires_at > ?1",
        (time.time(),),
    ).fetchone()
    return count, seconds or 0
