"""The table `reviews`, and `revisions`, which holds every version of what each review showed."""

import json
import time
from collections.abc import Iterable

from engine.domain.actor import Actor
from engine.domain.moves import check_move
from engine.domain.review import MOVES, Edit, Review, ReviewState, Revision
from engine.domain.run import OWN_MAIL, Run, RunKind, StepType
from engine.errors import NotFound
from engine.store.rows import Db, column, encode, insert, load, row_id, update
from engine.text import dumps

# A review's state, given `:now`. It is expired on time, even if nothing was running then.
STATE = (
    "CASE WHEN reviews.state = 'pending' AND reviews.expires_at <= :now"
    " THEN 'expired' ELSE reviews.state END"
)
_COLUMNS = ", ".join(f"{STATE} AS state" if name == "state" else name for name in Review.__slots__)


def get(db: Db, review_id: int) -> Review:
    if found := _select(db, "id = :id", id=row_id(review_id)):
        return found[0]
    raise NotFound(f"There is no review {review_id}. See `vocion reviews list --state all`.")


def of_run(db: Db, run_id: int) -> list[Review]:
    """The oldest comes first, as in every list here."""
    return _select(db, "run_id = :run", run=run_id)


def of_ticket(db: Db, ticket_id: str) -> list[Review]:
    return _select(db, "ticket_id = :ticket", ticket=ticket_id)


def expired(db: Db) -> list[Review]:
    return _select(db, "reviews.state = 'expired'")


def overdue(db: Db) -> list[Review]:
    """Those that read as expired, but are still stored as pending."""
    return _select(db, "reviews.state = 'pending' AND expires_at <= :now")


def revision(db: Db, review_id: int) -> Revision:
    """The current one."""
    return _revisions(db, review_id, "DESC LIMIT 1")[0]


def revisions(db: Db, review_id: int) -> list[Revision]:
    return _revisions(db, review_id, "ASC")


def approval_deadline(db: Db, run_id: int, step: str) -> float | None:
    """The deadline of the last review that approved this step's call."""
    rows = db.execute(
        "SELECT expires_at FROM reviews JOIN revisions"
        " ON review_id = reviews.id AND number = revision, json_each(calls)"
        " WHERE reviews.run_id = ? AND +state = 'approved' AND value ->> 'step' = ?"
        " ORDER BY reviews.id DESC LIMIT 1",
        (run_id, step),
    )
    return next(iter(column(rows)), None)


def left_behind(db: Db, ticket_id: str, before: int | None) -> str:
    """The newest edited text that was withdrawn, unless a reply has been decided since."""
    row = db.execute(
        "SELECT state, body FROM reviews INDEXED BY reviews_by_ticket JOIN revisions"
        " ON review_id = reviews.id AND number = revision WHERE ticket_id IN (SELECT ?1 UNION"
        " SELECT id FROM tickets WHERE merged_into = ?1 AND merged_into != '') AND reviews.id < ?2"
        " AND kind = 'workflow' AND (state != 'withdrawn' OR body != draft)"
        " ORDER BY reviews.id DESC",
        (ticket_id, before or 2**62),
    ).fetchone()
    return str(row["body"]) if row and row["state"] == ReviewState.WITHDRAWN else ""


def add(db: Db, run: Run, ttl: float) -> int:
    """Open a review of a run's current step. Its first revision follows in the same transaction."""
    now = time.time()
    empty = {"revision": 0, "hash": "", "flag_count": 0, "edited": False}
    return insert(
        db,
        "reviews",
        ticket_id=run.plan.ticket_id,
        state=ReviewState.PENDING,
        created_at=now,
        expires_at=now + ttl,
        **empty,
        **_of_step(run),
    )


def hand_to(db: Db, review: Review, run: Run) -> None:
    """Give a review to the run of a redraft."""
    _move(db, review, ReviewState.PENDING, stale=False, reason="", **_of_step(run))


def give_ticket(db: Db, run: Run) -> None:
    sql = "UPDATE reviews SET ticket_id = ?, title = ? WHERE run_id = ?"
    db.execute(sql, (run.plan.ticket_id, run.plan.title, run.id))


def add_revision(db: Db, review_id: int, new: Revision) -> None:
    insert(
        db,
        "revisions",
        review_id=review_id,
        number=new.number,
        run_id=new.run_id,
        origin=new.origin,
        created_at=new.created_at,
        hash=new.hash,
        draft=new.draft,
        body=new.body,
        edit=dumps(new.edit.changes),
        calls=encode(new.calls),
        flags=encode(new.flags),
        evidence=encode(new.evidence),
    )
    listed = {"hash": new.hash, "flag_count": len(new.flags), "edited": bool(new.edit)}
    update(db, "reviews", review_id, revision=new.number, **listed)


def decide(db: Db, review: Review, state: ReviewState, by: Actor, reason: str = "") -> None:
    decided = {"decided_at": time.time(), "decided_by": by.name}
    _move(db, review, state, reason=reason, snoozed_until=None, **decided)


def reopen(db: Db, review: Review) -> None:
    _move(db, review, ReviewState.PENDING, decided_at=None, decided_by=None, reason="")


def withdraw(db: Db, review: Review, reason: str) -> None:
    _move(db, review, ReviewState.WITHDRAWN, reason=reason)


def expire(db: Db, review: Review) -> None:
    _move(db, review, ReviewState.EXPIRED)


def requeue(db: Db, review: Review, until: float) -> None:
    _move(db, review, ReviewState.PENDING, expires_at=until, snoozed_until=None)


def snooze(db: Db, review_id: int, until: float | None, expires_at: float) -> None:
    update(db, "reviews", review_id, snoozed_until=until, expires_at=expires_at)


def assign(db: Db, review_id: int, to: str | None, note: str | None) -> None:
    update(db, "reviews", review_id, assigned_to=to, note=note, snoozed_until=None)


def set_stale(db: Db, marks: Iterable[tuple[int, bool]]) -> None:
    """Each mark names a run, so that it misses a review which has been redrafted meanwhile."""
    sql = "UPDATE reviews SET stale = ?2 WHERE run_id = ?1 AND +state IN ('pending', 'expired')"
    db.executemany(sql, marks)


def _move(db: Db, review: Review, state: ReviewState, **columns: object) -> None:
    check_move(MOVES, f"Review {review.id}", review.state, state)
    update(db, "reviews", review.id, state=state, **columns)


def _of_step(run: Run) -> dict[str, object]:
    is_action = run.step.type is StepType.ACTION or run.plan.kind in OWN_MAIL
    return {
        "run_id": run.id,
        "kind": RunKind.ACTION if is_action else run.plan.kind,
        "step": run.step.name,
        "step_type": run.step.type,
        "title": run.plan.title,
        "confidence": run.plan.confidence,
    }


def _select(db: Db, where: str, **values: object) -> list[Review]:
    sql = f"SELECT {_COLUMNS} FROM reviews WHERE {where} ORDER BY +id"
    return [load(Review, row) for row in db.execute(sql, values | {"now": time.time()})]


def _revisions(db: Db, review_id: int, order: str) -> list[Revision]:
    sql = f"SELECT * FROM revisions WHERE review_id = ? ORDER BY number {order}"
    return [
        load(Revision, row, "calls", "flags", "evidence", edit=Edit(dict(json.loads(row["edit"]))))
        for row in db.execute(sql, (review_id,))
    ]
