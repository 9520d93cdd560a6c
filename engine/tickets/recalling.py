"""A past reply whose question we do not have, as when only a Sent mailbox is imported.

The question is recalled from what the reply quotes. If the real mail comes later, it takes the
recalled one's place, and is not drafted.
"""

from engine.domain.message import Message
from engine.domain.ticket import Ticket
from engine.mail import quotes
from engine.mail.addresses import comparable
from engine.mail.reading import FORWARD, is_reply, topic
from engine.store import messages, tickets
from engine.store.rows import Db


def question_of(db: Db, reply: Message, at: float) -> Message | None:
    """The customer's message that a reply answers, unless a ticket already holds it."""
    if reply.skip or not reply.recipients or not is_reply(reply) or FORWARD.match(reply.subject):
        return None
    parents = reply.references
    if parents and messages.is_stored(db, parents[-1]):
        return None
    author, text = quotes.first_quoted(reply.quoted)
    customer = next((to for to in reply.recipients if to in author), reply.recipients[0])
    if "@" in author and customer.lower() not in author.lower():
        text = ""  # These are our own words, or another person's.
    return Message(
        sender=customer,
        sender_name=reply.recipient_name if customer == reply.recipients[0] else "",
        subject=topic(reply.subject),
        body=text,
        received_at=at - 1,
        message_id=parents[-1] if parents else "",
        references=parents[:-1],
        thread_id=reply.thread_id,
        past=True,
        recalled=True,
    )


def replace(db: Db, key: str, message: Message, at: float) -> bool:
    """Put a customer's real message in the place of the recalled one, if there is one."""
    if not message.raw or message.outgoing:
        return False
    for each in messages.recalled(db, comparable((message.sender, *message.reply_to))):
        ticket = tickets.find(db, each.ticket_id)
        assert ticket
        if each.message_id:
            is_same = each.message_id == message.message_id
        else:
            is_same = at <= each.at + 1 and _has_topic(ticket, message)
        # A whole quotation has given the recalled message the real one's key already.
        if is_same and (each.key == key or not messages.has_key(db, key)):
            messages.replace(db, each.id, key, message, at)
            messages.link(db, ticket.id, (message.message_id, *message.references))
            if each.turn == ticket.turn:
                tickets.repeat(db, ticket.id, message, at)
            return True
    return False


def tickets_by_topic(db: Db, reply: Message, at: float) -> list[Ticket]:
    """For a past reply that no header ties to a ticket: its recipient's last on that subject."""
    if not is_reply(reply):
        return []
    theirs = (each for to in reply.recipients for each in tickets.of_customer(db, to, before=at))
    possible = (each for each in theirs if not (reply.references and each.thread.message_id))
    return [each for each in possible if _has_topic(each, reply)][:1]


def _has_topic(ticket: Ticket, message: Message) -> bool:
    return topic(ticket.subject).casefold() == topic(message.subject).casefold()
