"""The audit log, as it is read."""

from typing import NamedTuple

from engine.text import Json

FORGOTTEN = "customer.forgotten"  # This event's `notes` lists the rows whose note it erased.


class AuditRow(NamedTuple):
    seq: int
    at: float
    event: str
    actor: str
    via: str
    review_id: int | None
    ticket_id: str | None
    data: Json  # Each event has facts of its own.
    note: str | None  # It is None once it has been erased.
    hash: str


class AuditFilter(NamedTuple):
    event: str | None = None  # A name, or a family such as `review`.
    actor: str | None = None
    via: str | None = None
    review: int | None = None
    ticket: str | None = None
    since: float | None = None
    until: float | None = None


class Verification(NamedTuple):
    rows: int
    head: str  # The last row's hash, which vouches for every row before it.
    faults: list[str]
