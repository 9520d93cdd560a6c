"""Long lists for the CLI. They read few columns, and load none of the larger domain types."""

import json
import time
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from typing import TypeVar

from engine.domain.labels import LabelFilter, Labels
from engine.domain.listing import ListedReview, ListedTicket
from engine.store.rows import Db

T = TypeVar("T", ListedReview, ListedTicket)

# This repeats `reviews.STATE`, because importing that module would slow a listing by a tenth.
_STATE = "iif(state = 'pending' AND expires_at <= :now, 'expired', state)"


def of_reviews(
    db: Db, state: str | None = "pending", wanted: Sequence[LabelFilter] = ()
) -> list[ListedReview]:
    """The reviews in one state, or with None all of them. The oldest comes first."""
    where = f"state IN (:state, 'pending') AND {_STATE} = :state" if state else "true"
    rows = db.execute(
        f"SELECT id, kind, {_STATE}, title, hash, ticket_id, created_iso, expires_iso"
        f" FROM reviews WHERE {where} ORDER BY id",
        {"state": state, "now": time.time()},
    )
    rows.row_factory = None
    found, labels = list(starmap(ListedReview, rows)), _labels(db)
    for each in found if labels else ():
        each.labels = labels.get(each.ticket_id or "", each.labels)
    return _fitting(found, wanted)


def of_tickets(
    db: Db, state: str | None = None, wanted: Sequence[LabelFilter] = ()
) -> list[ListedTicket]:
    rows = db.execute(
        "SELECT id, sender, subject, body, state, explanation, requester,"
        " strftime('%Y-%m-%dT%H:%M:%SZ', CAST(received_at AS INTEGER), 'unixepoch'), urgency,"
        " priority, iif(taken_by = '', agent, taken_by)"
        " FROM tickets WHERE ?1 IS NULL OR state = ?1 ORDER BY rowid",
        (state,),
    )
    rows.row_factory = None
    found, labels = list(starmap(ListedTicket, rows)), _labels(db)
    for each in found if labels else ():
        each.labels = labels.get(each.id, each.labels)
    return _fitting(found, wanted)


def failed_since(db: Db, since: float) -> tuple[int, int]:
    """How many failed tickets have no text or no address, and how many others have failed."""
    unanswerable, total = db.execute(
        "SELECT count(*) FILTER (WHERE requester = '' OR trim(body, char(9, 10, 13, 32)) = ''),"
        " count(*) FROM tickets WHERE state = 'failed' AND changed_at >= ?"
        " AND reason NOT IN ('dispute_notice', 'forward_answered')",
        (since,),
    ).fetchone()
    return unanswerable, total - unanswerable


def _labels(db: Db) -> dict[str, Labels]:
    """Of each ticket that has any. Few sets of labels differ, so each is decoded once."""
    decode = cache(json.loads)
    rows = db.execute("SELECT id, labels FROM tickets WHERE labels != '{}'")
    return {id: decode(labels) for id, labels in rows}


def _fitting(found: list[T], wanted: Sequence[LabelFilter]) -> list[T]:
    for label in wanted:
        found = [each for each in found if label.fits(each.labels)]
    return found
