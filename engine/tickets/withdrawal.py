"""Stopping a ticket's runs when the ticket moves on, and starting them again if that is undone."""

from engine.domain.actor import ENGINE, Actor
from engine.domain.call import CallState
from engine.domain.review import ReviewState
from engine.domain.run import Run, RunState
from engine.domain.ticket import Reason, Ticket
from engine.errors import Conflict
from engine.store import audit, calls, reviews, runs, tickets
from engine.store.rows import Db


def withdraw(db: Db, ticket_id: str, why: str, by: Actor = ENGINE) -> None:
    """Stop a ticket's open runs, approved ones too.

    One whose call may already have left stays open to learn its outcome, and goes no further.
    One that has made its reply keeps its other steps, unless a person stops it.
    """
    for run in runs.open_of_ticket(db, ticket_id):
        if by is ENGINE and run.has_replied:
            continue
        run.progress.withdrawn = why
        if _may_have_left(db, run):
            runs.save(db, run, run.state, run.error, run.due_at)
        else:
            cancel(db, run, by)


def cancel(db: Db, run: Run, by: Actor = ENGINE) -> None:
    """End a withdrawn run. Its last review goes too, unless its approval has had an effect."""
    why = run.progress.withdrawn
    runs.save(db, run, RunState.CANCELLED, why)
    made = {call.step for call in calls.of_run(db, run.id) if call.state is CallState.DONE}
    for review in reviews.of_run(db, run.id)[-1:]:
        if made.isdisjoint(call.step for call in reviews.revision(db, review.id).calls):
            reviews.withdraw(db, review, why)
            audit.record_about(db, "review.withdrawn", by, review, why=why)


def require_settled(db: Db, ticket_id: str) -> None:
    """Refuse while a second reply could duplicate the first."""
    if any(_may_have_left(db, run) for run in runs.open_of_ticket(db, ticket_id)):
        raise Conflict(
            f"A call for ticket {ticket_id} may already have gone out. Settle it first:"
            " see `vocion runs list`."
        )


def reinstate(db: Db, ticket: Ticket, by: Actor) -> bool:
    """Bring back the reviews that skipping this ticket withdrew, with their edits.

    Returns whether its reply was among them.
    """
    stopped = runs.cancelled_since(db, ticket.id, ticket.changed_at)
    waiting = [
        (run, review)
        for run in stopped
        if run.progress.withdrawn and run.plan.turn == ticket.turn and run.progress.review_id
        if (review := reviews.get(db, run.progress.review_id)).state is ReviewState.WITHDRAWN
    ]
    if not any(run.plan.is_reply for run, _ in waiting):
        return False
    for run, review in waiting:
        run.progress.withdrawn = ""
        runs.save(db, run, RunState.PAUSED)
        reviews.reopen(db, review)
        audit.record_about(db, "review.undone", by, review, was=review.state)
    return tickets.move(db, ticket.id, Reason.RUN_OPEN)


def _may_have_left(db: Db, run: Run) -> bool:
    return any(call.may_have_happened for call in calls.of_run(db, run.id))
