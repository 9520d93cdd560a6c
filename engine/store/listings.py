"""Long lists for the CLI. They read few columns, and load none of the larger domain types."""

import time
from itertools import starmap

from engine.domain.listing import ListedReview, ListedTicket
from engine.store.rows import Db

# This repeats `reviews.STATE`, because importing that module would slow a listing by a tenth.
_STATE = "iif(state = 'pending' AND expires_at <= :now, 'expired', state)"


def of_reviews(db: Db, state: str | None = "pending") -> list[ListedReview]:
    """The reviews in one state, or with None all of them. The oldest comes first."""
    where = f"state IN (:state, 'pending') AND {_STATE} = :state" if state else "true"
    rows = db.execute(
        f"SELECT id, kind, {_STATE}, title, hash, ticket_id, created_iso, expires_iso"
        f" FROM reviews WHERE {where} ORDER BY id",
        {"state": state, "now": time.time()},
    )
    rows.row_factory = None
    return list(starmap(ListedReview, rows))


def of_tickets(db: Db, state: str | None = None) -> list[ListedTicket]:
    rows = db.execute(
        "SELECT id, sender, subject, body, state, explanation, requester,"
        " strftime('%Y-%m-%dT%H:%M:%SZ', CAST(received_at AS INTEGER), 'unixepoch'), urgency"
        " FROM tickets WHERE ?1 IS NULL OR state = ?1 ORDER BY rowid",
        (state,),
    )
    rows.row_factory = None
    return list(starmap(ListedTicket, rows))


def failed_since(db: Db, since: float) -> tuple[int, int]:
    """How many failed tickets have no text or no address, and how many others have failed."""
    unanswerable, total = db.execute(
        "SELECT count(*) FILTER (WHERE requester = '' OR trim(body, char(9, 10, 13, 32)) = ''),"
        " count(*) FROM tickets WHERE state = 'failed' AND changed_at >= ?"
        " AND reason != 'dispute_notice'",
        (since,),
    ).fetchone()
    return unanswerable, total - unanswerable
