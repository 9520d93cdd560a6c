"""Reading all that belongs to one row of the queue."""

from dataclasses import replace
from itertools import islice

from engine.domain.call import Call, CallState, ProposedCall, Verdict
from engine.domain.item import REMINDER, REVIEW, RUN, EarlierTicket, Item
from engine.domain.reminder import ReminderKind
from engine.domain.review import ReviewState
from engine.domain.run import Run, RunState
from engine.domain.ticket import Ticket, TicketState
from engine.errors import NotFound
from engine.store import (
    calls,
    exchanges,
    notes,
    places,
    reminders,
    reviews,
    runs,
    tickets,
    traces,
    typing,
)
from engine.store.rows import Db

MAX_EARLIER = 20
WITH_REPLIES = 5  # So many of a customer's other tickets are read with their replies.


def find(db: Db, key: str) -> Item | None:
    """It is None if the item is gone, as after `tickets forget`."""
    try:
        return get(db, key)
    except NotFound:
        return None


def of_review(db: Db, review_id: int) -> Item:
    return get(db, f"{REVIEW}{review_id}")


def get(db: Db, key: str) -> Item:
    kind, id, review, run = key[0], key[1:], None, None
    if kind == REVIEW:
        review = reviews.get(db, int(id))
        run = runs.get(db, review.run_id)
    elif kind == RUN:
        run = runs.get(db, int(id))
        review = next(reversed(reviews.of_run(db, run.id)), None)
    elif kind == REMINDER:  # It is shown with the ticket's last mail, or with its leftover draft.
        reminder = reminders.get(db, int(id))
        id = reminder.ticket_id
        approved = [
            each for each in reviews.of_ticket(db, id) if each.state is ReviewState.APPROVED
        ]
        if reminder.kind is ReminderKind.LEFTOVER:
            approved = [each for each in approved if (each.decided_at or 0) <= reminder.made_at]
        review = approved[-1] if approved else None
        run = runs.get(db, review.run_id) if review else None
    ticket_id = run.plan.ticket_id if run else id
    ticket = tickets.get(db, ticket_id) if ticket_id else None
    revisions = reviews.revisions(db, review.id) if review else []
    shown = {call.step: call for call in revisions[-1].calls} if revisions else {}
    if run and review and review.state is ReviewState.APPROVED:
        shown = {step: call.live_if(run.progress.sends) for step, call in shown.items()}
    made = _made(db, run, shown) if run else {}
    for step, call in made.items():
        unreviewed = ProposedCall(step, call.action, call.input, Verdict.RUN)
        shown[step] = replace(shown.get(step, unreviewed), action=call.action, input=call.input)
    trace = traces.find(db, run.plan.trace_id if run else ticket.trace_id if ticket else None)
    return Item(
        key,
        ticket,
        review,
        run,
        revisions,
        list(shown.values()),
        made,
        trace.spans if trace else [],
        run.plan.version if run else trace.version if trace else "",
        _earlier(db, ticket) if ticket else [],
        reviews.left_behind(db, ticket.id, review.id if review else None) if ticket else "",
        typing.find(db, review.id) if review else None,
        notes=notes.of_ticket(db, ticket.id) if ticket else (),
        reminders=reminders.of_ticket(db, ticket.id) if ticket else (),
        is_left_in_inbox=bool(ticket and places.closed_unanswered(db, ticket.id)),
    )


def _earlier(db: Db, ticket: Ticket) -> list[EarlierTicket]:
    sql = (
        "SELECT received_at, subject, state, explanation, substr(body, 1, 1000) FROM tickets"
        " WHERE id = ?"
    )
    found: list[EarlierTicket] = []
    for id in islice(exchanges.tickets_of_customer(db, ticket.customers, ticket.id), MAX_EARLIER):
        at, subject, state, why, body = db.execute(sql, (id,)).fetchone()
        said = exchanges.of_ticket(db, id) if len(found) < WITH_REPLIES else []
        found.append(EarlierTicket(id, at, subject, TicketState(state), why, body, said))
    return found


def _made(db: Db, run: Run, shown: dict[str, ProposedCall]) -> dict[str, Call]:
    """While a run is paused, a call that failed is under review again, and has no outcome."""
    made = calls.of_run(db, run.id)
    if run.state is RunState.PAUSED:
        made = [call for call in made if call.step in shown and call.state is CallState.DONE]
    return {call.step: call for call in made}
