"""When somebody other than its customer writes in a ticket's thread.

Knowing a thread's ids proves nothing, because a forward or a newsletter hands them to anybody.
"""

from engine.domain.message import Message
from engine.domain.ticket import Reason, Ticket
from engine.language.names import Person, is_one_person, resembles
from engine.mail.addresses import comparable
from engine.mail.senders import is_inside
from engine.store import exclusions, messages
from engine.store.messages import BEFORE_ALL
from engine.store.rows import Db

_NOT_SUPPORT = (Reason.FILTERED, Reason.MAILING_LIST, Reason.NOT_SUPPORT)


def writers(db: Db, ticket: Ticket) -> set[str]:
    """Everyone whose questions it holds."""
    asked = (each for said in messages.askers(db, ticket.id) for each in said.split(", "))
    return comparable([*ticket.customers, *asked])


def may_join(db: Db, ticket: Ticket, message: Message) -> bool:
    """Whether its writer was on the customer's mail, writes to them too, or is that customer."""
    if message.skip or ticket.reason in _NOT_SUPPORT or exclusions.is_muted(db, message.requester):
        return False
    us = [each for each in (ticket.sent_to, message.sent_to) if each]
    if is_inside(message.requester, us) and not is_inside(ticket.requester, us):
        return False  # A colleague's remark is no question, and a reply to it answers no customer.
    customers = writers(db, ticket)
    members = customers.union(messages.readers_of_questions(db, ticket.id))
    if comparable(message.requester.split(", ")) & members:
        return True
    is_neighbour = (
        messages.position_of_parent(db, ticket.id, message.references) > BEFORE_ALL
        or messages.position_of_first_child(db, ticket.id, message.message_id) is not None
    )
    return is_neighbour and bool(
        comparable(message.copied) & customers
        or is_same_customer(ticket, message)
        or resembles(*(Person(each.sender_name, each.requester) for each in (ticket, message)))
    )


def is_same_customer(one: Ticket, other: Ticket | Message) -> bool:
    people = (Person(each.sender_name, each.requester) for each in (one, other))
    return bool(one.requester and other.requester) and is_one_person(*people)
