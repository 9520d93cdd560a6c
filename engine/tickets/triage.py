"""What a person can do with a ticket, apart from deciding its review."""

from contextlib import suppress

from engine.config import Config
from engine.errors import BadInput, Conflict
from engine.gate import reviews
from engine.store import audit
from engine.store.db import Db
from engine.tickets import muting
from engine.tickets import ticket as tickets
from engine.tickets.intake import NOT_SUPPORT


def draft_again(db: Db, config: Config, ticket_id: str, by: audit.Actor) -> None:
    """Retry a failed ticket, restore a skipped one, or reopen one that is done."""
    ticket = tickets.get(db, ticket_id)
    if ticket.state == "in_review":
        raise Conflict(f"Ticket {ticket_id} is in review. Redraft its review instead.")
    clear_the_way(db, ticket_id, "drafted again", by)
    if ticket.reason == NOT_SUPPORT:
        muting.set_muted(db, config, ticket.requester, False)
    forced = ticket.forced or ticket.state in ("skipped", "done")
    tickets.set_state(db, ticket_id, "new", forced=forced)
    audit.record(db, "ticket.reopened", by, ticket_id=ticket_id, was=ticket.state)


def skip(db: Db, ticket_id: str, by: audit.Actor, reason: str = "needs no reply") -> None:
    tickets.get(db, ticket_id)
    clear_the_way(db, ticket_id, reason, by)
    tickets.set_state(db, ticket_id, "skipped", reason)
    audit.record(db, "ticket.skipped", by, ticket_id=ticket_id, why=reason)


def mute(db: Db, config: Config, ticket_id: str, by: audit.Actor) -> int:
    """Mark a ticket's sender as not support, now and later. Returns how many tickets that skips."""
    customer = tickets.get(db, ticket_id).requester
    if not customer:
        raise BadInput(f"Ticket {ticket_id} has no sender to mark.")
    return mute_sender(db, config, customer, by)


def mute_sender(db: Db, config: Config, customer: str, by: audit.Actor) -> int:
    open_ids = db.execute(
        "SELECT id FROM tickets WHERE state IN ('new', 'in_review', 'failed')"
        " AND requester = ? COLLATE NOCASE",
        (customer,),
    ).fetchall()
    skipped = 0
    for (each,) in open_ids:
        with suppress(Conflict):  # Its reply may have left, which a person must settle first.
            skip(db, each, by, NOT_SUPPORT)
            skipped += 1
    muting.set_muted(db, config, customer, True)
    return skipped


def clear_the_way(db: Db, ticket_id: str, reason: str, by: audit.Actor) -> None:
    """Withdraw what is open, or refuse while a second reply could duplicate the first."""
    if db.execute(
        "SELECT 1 FROM runs JOIN calls ON run_id = runs.id WHERE ticket_id = ?"
        " AND calls.state IN ('started', 'unknown') AND runs.state != 'cancelled'",
        (ticket_id,),
    ).fetchone():
        raise Conflict(
            f"A call for ticket {ticket_id} may already have gone out. Settle it first:"
            " see `vocion runs list`."
        )
    reviews.withdraw(db, ticket_id, reason, by)
