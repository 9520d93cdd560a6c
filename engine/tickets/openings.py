"""A new mail or a forward of ours opens a ticket, in which its answer will arrive."""

import time
from dataclasses import replace

from engine.domain.call import Call
from engine.domain.mail import Mail
from engine.domain.message import Message
from engine.domain.run import Run
from engine.store import messages, reviews, runs, tickets
from engine.store.rows import Db
from engine.tickets import links

SOURCE = "written"


def open_ticket(db: Db, run: Run, call: Call) -> None:
    """The run's mail is in the mailbox. It stands in for its own copy until that is in Sent."""
    mail, now = Mail.of(call.input), time.time()
    people = tuple(mail.to.split(", "))
    ticket_id = next(id for n in (6, 12, 32) if not tickets.exists(db, id := f"M-{call.key[:n]}"))
    thread_id = call.result.get("threadId", "")
    them = Message(people[0], mail.subject, "", reply_to=people, thread_id=thread_id)
    tickets.add(db, ticket_id, SOURCE, run.plan.agent, them, now)
    tickets.mark_as_opening(db, ticket_id, run.plan.forward_of)
    ours = Message("", mail.subject, mail.body, outgoing=True, recalled=True)
    messages.add(db, ticket_id, call.key, ours, at=now, position=now, turn=0)
    messages.link(db, ticket_id, [links.of_key(call.key)])
    run.plan = replace(run.plan, ticket_id=ticket_id, title=mail.subject or run.plan.title)
    runs.give_ticket(db, run)
    reviews.give_ticket(db, run)
