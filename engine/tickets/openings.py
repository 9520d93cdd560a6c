"""A new mail or a forward of ours opens a ticket, in which its answer will arrive."""

import time
from dataclasses import replace

from engine.domain.call import Call
from engine.domain.mail import Mail
from engine.domain.message import Message
from engine.domain.run import Run
from engine.domain.ticket import Reason
from engine.mail import keys
from engine.mail.recovery import CLOCK_SLACK
from engine.store import messages, reviews, runs, tickets
from engine.store.rows import Db
from engine.tickets import links, sent

SOURCE = "written"


def open_ticket(db: Db, run: Run, call: Call) -> None:
    """The run's mail is in the mailbox. It stands in for its own copy until that is in Sent."""
    mail, now = Mail.of(call.input), time.time()
    people = tuple(mail.to.split(", "))
    ticket_id = next(id for n in (6, 12, 32) if not tickets.exists(db, id := f"M-{call.key[:n]}"))
    thread_id = call.result.get("threadId", "")
    them = Message(people[0], mail.subject, "", reply_to=people, thread_id=thread_id)
    tickets.add(db, ticket_id, SOURCE, run.plan.agent, them, now)
    forwarded = tickets.find(db, run.plan.forward_of or "")
    forward_of = (forwarded.merged_into or forwarded.id) if forwarded else None
    tickets.mark_as_opening(db, ticket_id, forward_of)
    ours = Message("", mail.subject, mail.body, outgoing=True, recalled=True)
    messages.add(db, ticket_id, call.key, ours, at=now, position=now, turn=0)
    run.plan = replace(run.plan, ticket_id=ticket_id, title=mail.subject or run.plan.title)
    runs.give_ticket(db, run)
    reviews.give_ticket(db, run)


def take_copy(db: Db, key: str, copy: Message, at: float) -> bool:
    """Put a mail from Sent in the place of its stand-in, if it has one. It answers nothing.

    Two forwards may have one recipient and one subject. If the key is lost, their words decide.
    """
    by_key = messages.stand_ins(db, [links.of_key(keys.of_mail(copy.raw))], at + CLOCK_SLACK)
    alike = [] if copy.skip else links.of(copy)
    if not (possible := by_key or messages.stand_ins(db, alike, at + CLOCK_SLACK)):
        return False
    words = set(copy.body.split())
    stand_in = min(possible, key=lambda each: len(words ^ set(each.body.split())))
    messages.replace(db, stand_in.id, key, replace(copy, skip=None), at)
    messages.link(db, stand_in.ticket_id, (copy.message_id, *links.of(copy)))
    ticket = tickets.get(db, stand_in.ticket_id)
    if ticket.is_unanswered_opening and ticket.reason in (Reason.DRAFTED, Reason.DRAFT_DELETED):
        tickets.clear_mailbox_draft(db, ticket.id)
        tickets.move(db, ticket.id, Reason.SENT)
    sent.note(db, ticket, copy.body, at)
    return True
