"""Messages become tickets, or join the conversation that they belong to."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from engine.domain.message import Message, Skip
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.mail import quotes
from engine.mail.addresses import comparable
from engine.mail.recovery import CLOCK_SLACK
from engine.store import exclusions, messages, tickets
from engine.store.rows import Db
from engine.text import digest
from engine.tickets import links, order
from engine.tickets.withdrawal import withdraw


class Fate(StrEnum):
    NEW = "new"
    FOLLOW_UP = "follow-up"
    SKIPPED = "skipped"
    HISTORY = "history"
    DUPLICATE = "duplicate"
    IGNORED = "ignored"  # Our own mail, which answers no ticket.


def take(db: Db, source: str, agent: str, arrivals: Iterable[Message]) -> Counter[Fate]:
    """Store messages for an agent. Taking one again adds nothing."""
    arrivals = list(arrivals)
    sent = {message.message_id: message.body for message in arrivals if message.outgoing}
    return Counter(_take(db, source, agent, message, sent) for message in arrivals)


def replace_cut(db: Db, ticket: Ticket, whole: Message) -> None:
    """A ticket's one message was read while its file was half written. This is all of it."""
    key = _key(whole)  # It is the ticket's own if only a later column of a row was cut.
    if _is_known(db, key) and messages.tickets_holding(db, [key]) != [ticket.id]:
        return
    withdraw(db, ticket.id, "its file was still being written")
    if whole.external_id and not f"{ticket.id}-".startswith(f"{whole.external_id}-"):
        tickets.remove(db, ticket.id)  # The id was cut too, and may be another customer's.
        _take(db, ticket.source, ticket.agent, whole, {})
        return
    messages.remove_all(db, ticket.id)
    at, turn = _arrival(whole), ticket.turn + 1
    tickets.begin_turn(db, ticket.id, turn, whole, at)
    _skip_if_unwanted(db, ticket.id, whole)
    _store(db, ticket.id, key, whole, at, position=at, turn=turn)


def _take(db: Db, source: str, agent: str, message: Message, sent: dict[str, str]) -> Fate:
    if _is_known(db, key := _key(message)):
        return Fate.DUPLICATE
    at, found = _arrival(message), links.tickets_of(db, message)
    if message.outgoing:
        for index, ticket in enumerate(found):  # Each copy needs a key of its own.
            _add_reply(db, ticket, f"{index}-{key}" if index else key, message, at)
        return Fate.HISTORY if found else Fate.IGNORED
    ours = [sent[id] for id in message.references if id in sent]
    if found:
        ours = messages.our_texts(db, found[0].id) + ours if message.quoted else []
        return _add_question(db, found[0], key, _with_inline_answers(message, ours), at)
    ticket_id, message = _free_id(db, message, key), _with_inline_answers(message, ours)
    tickets.add(db, ticket_id, source, agent, message, at)
    _store(db, ticket_id, key, message, at, position=at, turn=1)
    return Fate.SKIPPED if _skip_if_unwanted(db, ticket_id, message) else Fate.NEW


def _add_question(db: Db, ticket: Ticket, key: str, message: Message, at: float) -> Fate:
    if message.skip is Skip.MAILING_LIST:
        if messages.has_message_id(db, ticket.id, message.message_id):
            return Fate.DUPLICATE  # It is the list's copy of a mail that also came directly.
        from_customer = comparable([message.sender]) & comparable(ticket.customers)
        message = replace(message, skip=None, reply_to=() if from_customer else message.reply_to)
    place, turn = order.of_question(db, ticket, message, at), ticket.turn + 1
    if not place.is_latest:
        if ticket.state is TicketState.NEW:  # A draft that is being written has not seen it.
            messages.renumber_turn(db, ticket.id, ticket.turn, turn)
            tickets.set_turn(db, ticket.id, turn)
        _store(db, ticket.id, key, message, at, position=place.position, turn=0)
        return Fate.HISTORY
    withdraw(db, ticket.id, "the customer wrote again")
    tickets.begin_turn(db, ticket.id, turn, message, at)
    if exclusions.is_muted(db, message.requester):
        tickets.move(db, ticket.id, Reason.NOT_SUPPORT)
    elif message.skip:
        tickets.move(db, ticket.id, Reason.UNREADABLE, message.why_skipped)
    _store(db, ticket.id, key, message, at, position=place.position, turn=turn)
    return Fate.FOLLOW_UP


def _add_reply(db: Db, ticket: Ticket, key: str, reply: Message, at: float) -> None:
    """A mail in Sent closes only what it answers."""
    answered = order.answered_by(db, ticket, reply, at)
    place = order.of_reply(db, ticket, answered, at)
    may_be_our_draft = ticket.drafted_at and ticket.drafted_at <= at + CLOCK_SLACK
    if may_be_our_draft and answered >= messages.position_of_turn(
        db, ticket.id, ticket.drafted_turn
    ):
        tickets.clear_mailbox_draft(db, ticket.id)
    if place.is_latest:
        withdraw(db, ticket.id, "answered from the mailbox")
        tickets.move(db, ticket.id, Reason.SENT)
        tickets.clear_mailbox_draft(db, ticket.id)
    _store(db, ticket.id, key, reply, at, position=place.position, turn=0)


def _skip_if_unwanted(db: Db, ticket_id: str, message: Message) -> bool:
    if exclusions.is_muted(db, message.requester):
        return tickets.move(db, ticket_id, Reason.NOT_SUPPORT)
    reason = Reason.MAILING_LIST if message.skip is Skip.MAILING_LIST else Reason.FILTERED
    return bool(message.skip) and tickets.move(db, ticket_id, reason, message.why_skipped)


def _store(
    db: Db, ticket_id: str, key: str, message: Message, at: float, *, position: float, turn: int
) -> None:
    messages.add(db, ticket_id, key, message, at=at, position=position, turn=turn)
    messages.link(db, ticket_id, (message.message_id, *links.of(message)))


def _key(message: Message) -> str:
    """A hash of what makes it this message, so that a second copy is dropped."""
    own_id = message.message_id or message.external_id or message.received_at
    hash = digest(own_id, message.sender.lower(), message.subject.split(), message.body.split())
    return links.sort_prefix(message) + hash[:32]


def _is_known(db: Db, key: str) -> bool:
    return messages.has_key(db, key) or exclusions.is_forgotten(db, key)


def _arrival(message: Message) -> float:
    return min(time.time(), math.inf if message.received_at is None else message.received_at)


def _with_inline_answers(message: Message, ours: list[str]) -> Message:
    """Only what we really wrote shows which words of Outlook's history are the customer's."""
    typed = message.quoted and quotes.typed_into(message.quoted, ours)
    return replace(message, body=f"{message.body}\n\n{typed}") if typed else message


def _free_id(db: Db, message: Message, key: str) -> str:
    names = [message.external_id] if message.external_id else []
    names += [f"{message.external_id or 'M'}-{key[-32:][:length]}" for length in (6, 12, 32)]
    return next(name for name in names if not tickets.exists(db, name))
