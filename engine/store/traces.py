"""The table `traces`."""

import time

from engine.domain.trace import Span, Trace
from engine.store import tickets
from engine.store.rows import Db, decode, encode, insert, update


def add(db: Db, trace: Trace) -> int:
    # A ticket that was forgotten meanwhile leaves nothing behind.
    is_forgotten = trace.ticket_id is not None and not tickets.exists(db, trace.ticket_id)
    return insert(
        db,
        "traces",
        ticket_id=None if is_forgotten else trace.ticket_id,
        version=trace.version,
        created_at=time.time(),
        cost=trace.cost,
        spans=encode([] if is_forgotten else trace.spans),
    )


def extend(db: Db, trace_id: int | None, more: Trace) -> int:
    """Add later spans and their cost to a ticket's trace, or keep them as one if it has none."""
    trace = find(db, trace_id)
    if not (trace_id and trace and trace.ticket_id):
        return add(db, more)
    trace.spans += more.spans
    update(db, "traces", trace_id, cost=trace.cost, spans=encode(trace.spans))
    return trace_id


def find(db: Db, trace_id: int | None) -> Trace | None:
    sql = "SELECT version, ticket_id, spans FROM traces WHERE id = ?"
    row = db.execute(sql, (trace_id,)).fetchone()
    return Trace(row[0], row[1], spans=decode(list[Span], row[2])) if row else None


def spans(db: Db, trace_id: int | None) -> list[Span]:
    return trace.spans if (trace := find(db, trace_id)) else []
