"""Finding the tickets that a message belongs to. A link is anything that two messages share."""

import re
from collections.abc import Iterable

from engine.domain.mail import Mail
from engine.domain.message import Message, Skip, may_be_a_person
from engine.domain.ticket import Reason, Ticket
from engine.mail import keys
from engine.mail.addresses import comparable
from engine.mail.reading import REPLY, topic
from engine.store import messages, tickets
from engine.store.rows import Db
from engine.text import digest, fold
from engine.tickets import joining


def of(message: Message) -> list[str]:
    """What this message may share with earlier ones of its conversation."""
    links = list(message.references)
    if message.outgoing and not links:
        links += of_opening(message.recipients, message.subject)
    links += of_keys(message.references)
    if message.thread_id:
        links.append(of_thread(message.thread_id))
    if message.external_id:  # Two help desks may both have a ticket 1.
        for subject in dict.fromkeys((message.subject, topic(message.subject))):
            hash = digest(message.external_id, fold(subject))
            links.append(f"id {sort_prefix(message)}{hash[:24]}")
    return links


def of_thread(thread_id: str) -> str:
    return f"thread {thread_id}"


def of_key(key: str) -> str:
    return f"key {key}"


def of_keys(message_ids: Iterable[str]) -> list[str]:
    """A mail that we began has its key in its Message-ID, so an answer names the key."""
    found = (re.match("<([0-9a-f]{32,64})@", id) for id in message_ids)
    return [of_key(each[1]) for each in found if each]


def of_opening(recipients: Iterable[str], subject: str) -> list[str]:
    """For our mail that starts a thread. A mail program may replace all its other headers."""
    words = fold(subject).split()
    return [f"to {digest(address.lower(), words)[:24]}" for address in recipients]


def sort_prefix(message: Message) -> str:
    """Sorted keys keep an import's writes on neighbouring pages of an index, which is faster."""
    return re.sub(r"\D", "", message.external_id)[:-2]


def expect(db: Db, ticket_id: str, mail: Mail, thread_id: str | None) -> None:
    """Let a mail that we wrote for a ticket lead back to it, once it is in Sent."""
    thread = [of_thread(thread_id)] if thread_id else []
    messages.link(db, ticket_id, of_opening(mail.to.split(", "), mail.subject) + thread)


def tickets_of(db: Db, message: Message) -> list[Ticket]:
    """The tickets of the same thread and the same people. A stranger never joins a thread.

    A customer's message has one at most. Our reply to several customers has one for each.
    """
    if not (message.outgoing or may_be_a_person(message.skip)):
        return []
    people = message.recipients if message.outgoing else (*message.reply_to, message.sender)
    unmatched, found = comparable(people) or {""}, []
    shared = of(message)
    if not (message.outgoing or message.references) and (prefix := REPLY.match(message.subject)):
        shared += of_opening(people, message.subject[prefix.end() :])  # It may answer our opening.
    linked = tickets.among(db, messages.linked_tickets(db, shared, message.message_id))
    if message.outgoing and message.external_id and not message.recipients:
        return linked[:1]  # An export's row does not say whom our reply went to.
    if message.outgoing and len(linked) > 1:  # The ticket that holds the question comes first.
        linked.sort(key=lambda each: -messages.position_of_parent(db, each.id, message.references))
        if question := keys.question(keys.of_mail(message.raw)):  # Two may share a Message-ID.
            linked.sort(key=lambda each: -messages.position_of_key(db, each.id, question))
    for ticket in linked:
        customers = comparable(ticket.customers) or {""}
        if message.outgoing:
            customers |= joining.writers(db, ticket)
        is_list_talk = message.skip is Skip.MAILING_LIST and ticket.reason is Reason.MAILING_LIST
        # Whoever answers a mail that we began belongs to it, as when a colleague of theirs does.
        is_invited = (ticket.is_unanswered_opening or ticket.forward_of) and not message.outgoing
        if (unmatched & customers or is_invited) and not is_list_talk:
            found.append(ticket)
            unmatched -= customers
    if message.outgoing:
        return found
    return found[:1] or [each for each in linked[:5] if joining.may_join(db, each, message)][:1]
