"""What a run means for its ticket. Only a mail to the customer is an answer."""

import time

from engine.domain.call import Call, CallState
from engine.domain.mail import Mail
from engine.domain.reminder import UNSENT_SECONDS, ReminderKind
from engine.domain.run import Run
from engine.domain.ticket import Reason, Ticket
from engine.mail.addresses import comparable
from engine.store import calls, messages, reminders, runs, tickets
from engine.store.rows import Db
from engine.tickets import links, openings, sent
from engine.workspace.templates import references


def move_ticket(db: Db, run: Run, reason: Reason, explanation: str = "") -> None:
    """Move a run's ticket, unless something newer than the run has come."""
    if run.plan.ticket_id and runs.is_current(db, run):
        tickets.move(db, run.plan.ticket_id, reason, explanation)


def note_mail(db: Db, run: Run, call: Call) -> None:
    """A call is done. If it wrote a mail, the ticket will look out for that mail in Sent."""
    if run.plan.is_opening and not run.plan.ticket_id:
        openings.open_ticket(db, run, call)
    if not (run.plan.ticket_id and (mail := call.mail)):
        return
    links.expect(db, run.plan.ticket_id, mail, call.result.get("threadId"))
    ticket = tickets.get(db, run.plan.ticket_id)
    if ticket.is_unanswered_opening:  # A draft, its sending and a nudge each have a key.
        messages.link(db, ticket.id, [links.of_key(call.key)])
    is_theirs = run.plan.is_reply or run.plan.is_opening
    if run.plan.is_reply and not mail.mailbox_draft and _reaches_customer(run, mail):
        note_leftover(db, ticket, replaced_by=run.id)
    if call.made_a_draft:
        if run.plan.is_opening or (run.plan.is_reply and _reaches_customer(run, mail)):
            link = call.result.get("link", "")
            tickets.set_mailbox_draft(db, ticket.id, run.plan.turn, time.time(), link)
    else:
        if (draft := mail.mailbox_draft) and (old := reminders.leftover(db, ticket.id, draft.at)):
            reminders.drop(db, old.id)
        elif draft and is_theirs and ticket.drafted_turn == run.plan.turn:
            tickets.clear_mailbox_draft(db, ticket.id)
        if comparable(ticket.customers) & comparable(mail.recipients):
            sent.note(db, ticket, mail.body, time.time())
    if run.plan.is_opening and ticket.is_unanswered_opening:
        tickets.move(db, ticket.id, Reason.DRAFTED if call.made_a_draft else Reason.SENT)


def close_ticket(db: Db, run: Run) -> None:
    """The run is complete. Its ticket is done, unless all its mail went to other people."""
    if not (run.plan.is_reply and run.plan.ticket_id):
        return
    # A redraft carries on the calls of the run that it replaced, so those count too.
    steps = {step.name for step in run.plan.steps if step.is_mail}
    done = (c for c in calls.of_ticket(db, run.plan.ticket_id) if c.state is CallState.DONE)
    made = {call.step: call for call in done if call.step in steps}.values()
    mails = [mail for call in made if (mail := call.mail)]
    if not mails:
        move_ticket(db, run, Reason.COMPLETED)
    elif any(_reaches_customer(run, mail) for mail in mails):
        ticket = tickets.find(db, run.plan.ticket_id)
        is_unsent = ticket and ticket.drafted_at and any(call.made_a_draft for call in made)
        move_ticket(db, run, Reason.DRAFTED if is_unsent else Reason.SENT)
    else:
        others = ", ".join(dict.fromkeys(mail.to for mail in mails))
        # A workflow that never writes to the customer, as one that escalates, has not failed.
        paths = references([step.templates for step in run.plan.steps])
        meant_to_reply = run.mailbox_draft or any("requester_email" in path for path in paths)
        reason = Reason.MISADDRESSED if meant_to_reply else Reason.PASSED_ON
        move_ticket(db, run, reason, f"the mail was for {others}, so the customer has no answer")


def note_leftover(db: Db, ticket: Ticket, replaced_by: int | None = None) -> None:
    """A ticket watches one draft. One that it has moved on from gets a reminder of its own."""
    if not ticket.drafted_at or ticket.has_local_draft:
        return
    made = calls.last_draft_by(db, ticket.id, ticket.drafted_at)
    if made and made.run_id != replaced_by:
        at = made.started_at
        reminders.add(db, ticket.id, ReminderKind.LEFTOVER, at, at + UNSENT_SECONDS)
        tickets.clear_mailbox_draft(db, ticket.id)


def _reaches_customer(run: Run, mail: Mail) -> bool:
    customers = str(run.plan.input.get("requester_email", "")).split(", ")
    return bool(comparable(customers) & comparable(mail.recipients))
