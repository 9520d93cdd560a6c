"""All that the console shows about one row of a list."""

import json
import time
from typing import NamedTuple

from engine import trace as traces
from engine.errors import NotFound
from engine.gate import reviews
from engine.gate.reviews import Revision
from engine.records import MAIL
from engine.store.db import Db
from engine.text import Json
from engine.tickets import ticket as tickets
from engine.tickets.ticket import Ticket
from engine.views.reviews import outcome
from engine.workflows import runs
from engine.workflows.runs import Run

MAX_EARLIER = 20


class Review(NamedTuple):
    id: int
    state: str
    step: str
    step_type: str
    title: str
    hash: str
    stale: bool
    expires_at: float
    snoozed_until: float | None
    assigned_to: str | None
    note: str | None
    decided_at: float | None
    decided_by: str | None
    reason: str
    run_id: int
    ticket_id: str | None


class Earlier(NamedTuple):
    """Another ticket of the same customer."""

    id: str
    received_at: float
    subject: str
    state: str
    reason: str


class Item(NamedTuple):
    key: str
    ticket: Ticket | None
    review: Review | None
    run: Run | None
    revisions: list[Revision]  # Oldest first.
    calls: list[Json]  # Those under review, then any others that the run made, with outcomes.
    spans: list[traces.Span]
    version: str  # Of the workspace that the spans ran on.
    earlier: list[Earlier]
    left_behind: str  # The reviewer's text in a withdrawn review of this ticket.
    typing: Json | None  # Editor fields that never became a revision.

    @property
    def pending(self) -> bool:
        return self.review is not None and self.review.state == "pending"

    @property
    def open(self) -> bool:
        """Whether it has a review that can still be edited."""
        return self.review is not None and self.review.state in ("pending", "expired")

    @property
    def stuck(self) -> bool:
        run = self.run
        return run is not None and run.state in ("running", "failed") and bool(run.error)

    @property
    def mail(self) -> Json | None:
        return first_mail(self.calls)

    @property
    def live(self) -> bool:
        """Whether approving it sends mail, and does not just make a draft."""
        return any(is_mail(call) and call["input"].get("draft") is False for call in self.calls)


def is_mail(call: Json) -> bool:
    return call["action"] in MAIL


def first_mail(calls: list[Json]) -> Json | None:
    return next((call["input"] for call in calls if is_mail(call)), None)


def get(db: Db, key: str) -> Item | None:
    """None if it is gone, as after `tickets forget`."""
    try:
        return _get(db, key)
    except NotFound:
        return None


def original(db: Db, ticket_id: str) -> bytes:
    """The newest incoming message as it arrived. Empty for a row of an export."""
    sql = "SELECT raw FROM messages WHERE ticket_id = ? ORDER BY turn DESC, id DESC"
    return bytes(db.execute(sql, (ticket_id,)).fetchone()[0])


def _get(db: Db, key: str) -> Item:
    review, run, ticket_id = None, None, key[1:] if key[0] == "t" else None
    if key[0] == "r":
        review = _review(db, "id = :id", key[1:])
        run = runs.get(db, review.run_id if review else 0)
    elif key[0] == "u":
        review, run = _review(db, "run_id = :id", key[1:]), runs.get(db, int(key[1:]))
    ticket_id = run.plan.ticket_id if run else ticket_id
    ticket = tickets.get(db, ticket_id) if ticket_id else None
    revisions, typing = [], None
    if review:
        numbers = db.execute("SELECT number FROM revisions WHERE review_id = ?", (review.id,))
        revisions = [reviews.revision(db, review.id, n) for n in sorted(n for (n,) in numbers)]
        row = db.execute("SELECT fields FROM typing WHERE review_id = ?", (review.id,)).fetchone()
        typing = json.loads(row[0]) if row else None
    trace_id = run.plan.trace_id if run else ticket and ticket.trace_id
    traced = db.execute("SELECT id, version FROM traces WHERE id = ?", (trace_id,)).fetchone()
    return Item(
        key,
        ticket,
        review,
        run,
        revisions,
        _calls(db, run, revisions[-1].calls if revisions else []) if run else [],
        traces.load(db, traced[0]) if traced else [],
        run.plan.version if run else traced[1] if traced else "",
        _earlier(db, ticket) if ticket and ticket.sender else [],
        _left_behind(db, ticket.id, review.id if review else 2**62) if ticket else "",
        typing,
    )


def _review(db: Db, where: str, value: str) -> Review | None:
    columns = ", ".join(reviews.STATE if name == "state" else name for name in Review._fields)
    sql = f"SELECT {columns} FROM reviews WHERE {where} ORDER BY id DESC"
    row = db.execute(sql, {"id": int(value), "now": time.time()}).fetchone()
    return Review(*row) if row else None


def _calls(db: Db, run: Run, shown: list[Json]) -> list[Json]:
    calls = {call["step"]: call | outcome(None) for call in shown}
    for row in db.execute("SELECT * FROM calls WHERE run_id = ? ORDER BY id", (run.id,)):
        if row["step"] in calls and run.state == "paused" and row["state"] != "done":
            continue  # It failed, and is under review again.
        if row["step"] in calls or run.state != "paused":
            made = {key: row[key] for key in ("step", "action", "released_by")}
            made["input"] = json.loads(row["input"])
            calls[row["step"]] = calls.get(row["step"], {}) | made | outcome(row)
    return list(calls.values())


def _earlier(db: Db, ticket: Ticket) -> list[Earlier]:
    rows = db.execute(
        "SELECT id, received_at, subject, state, reason FROM tickets"
        " WHERE sender = ? AND requester = ? COLLATE NOCASE AND id != ?"
        " ORDER BY rowid DESC LIMIT ?",
        (ticket.sender, ticket.requester, ticket.id, MAX_EARLIER),
    )
    return [Earlier(*row) for row in rows]


def _left_behind(db: Db, ticket_id: str, before: int) -> str:
    """The newest edit that was withdrawn, unless a reply has been decided since."""
    row = db.execute(
        "SELECT state, body FROM reviews INDEXED BY reviews_by_ticket JOIN revisions"
        " ON review_id = reviews.id AND number = revision WHERE ticket_id = ? AND reviews.id < ?"
        " AND kind = 'workflow' AND (state != 'withdrawn' OR body != draft)"
        " ORDER BY reviews.id DESC",
        (ticket_id, before),
    ).fetchone()
    return str(row["body"]) if row and row["state"] == "withdrawn" else ""
