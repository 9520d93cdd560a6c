"""Messages become tickets, or join the conversation that they belong to."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from engine.domain.message import Message, Skip
from engine.domain.ticket import OPEN, Reason, Ticket, TicketState, Urgency
from engine.mail import quotes
from engine.mail.addresses import comparable
from engine.mail.reading import FORWARD, REPLY
from engine.mail.recovery import CLOCK_SLACK
from engine.store import exclusions, messages, tickets
from engine.store.rows import Db
from engine.text import digest
from engine.tickets import copies, links, openings, order, recalling, urgency
from engine.tickets.sent import note_copy
from engine.tickets.withdrawal import withdraw

_MACHINES = (Skip.NO_REPLY_SENDER, Skip.AUTOMATED, Skip.MAILING_LIST)


class Fate(StrEnum):
    NEW = "new"
    FOLLOW_UP = "follow-up"
    SKIPPED = "skipped"
    NOTICE = "needing attention"
    HISTORY = "history"
    ANSWERED = "answered earlier"  # A question that was read together with its reply.
    PAST_REPLY = "past reply"
    DUPLICATE = "duplicate"
    IGNORED = "ignored"  # Our own mail, which answers no ticket.


def take(db: Db, source: str, agent: str, arrivals: Iterable[Message]) -> Counter[Fate]:
    """Store messages for an agent. Taking one again adds nothing."""
    arrivals = list(arrivals)
    sent = {message.message_id: message.body for message in arrivals if message.outgoing}
    fates, erased, waiting = Counter[Fate](), set[str](), dict[str, Fate]()
    has_history = any(message.past for message in arrivals)
    # A mail that we began comes first, because its answer may name nothing else that we know.
    others = [message for message in arrivals if not _take_opening(db, message)]
    fates[Fate.HISTORY] = len(arrivals) - len(others)
    for message in others:
        if message.past and message.outgoing and not erased.isdisjoint(message.references):
            fates[Fate.IGNORED] += 1  # It would bring back, in its quotation, what was forgotten.
            continue
        if has_history and _was_forgotten(db, message):
            fates[Fate.DUPLICATE] += 1
            erased.add(message.message_id)
            continue
        fate = _take(db, source, agent, message, sent)
        fates[fate] += 1
        if message.resolution:
            fates.update(_add_resolution(db, message))
        elif has_history and fate in (Fate.NEW, Fate.FOLLOW_UP, Fate.SKIPPED):
            waiting[key_of(message)] = fate
    answered = [waiting[key] for key in messages.answered_among(db, waiting)]
    return fates - Counter(answered) + Counter({Fate.ANSWERED: len(answered)})


def replace_cut(db: Db, ticket: Ticket, whole: Message) -> None:
    """A ticket's one message was read while its file was half written. This is all of it."""
    key = key_of(whole)  # It is the ticket's own if only a later column of a row was cut.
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
    _sort(db, ticket.id, whole)
    _store(db, ticket.id, key, whole, at, position=at, turn=turn)


def _take_opening(db: Db, message: Message) -> bool:
    if not (message.outgoing and message.raw) or message.references:
        return False
    key = key_of(message)
    return not _is_known(db, key) and openings.take_copy(db, key, message, _arrival(message))


def _take(db: Db, source: str, agent: str, message: Message, sent: dict[str, str]) -> Fate:
    key, at = key_of(message), _arrival(message)
    if message.outgoing and message.past:
        return _take_past_reply(db, source, agent, key, message, at)
    if exclusions.is_forgotten(db, key):
        return Fate.DUPLICATE
    if recalling.replace(db, key, message, at):
        return Fate.ANSWERED
    if messages.has_key(db, key) or copies.is_copy(db, message):
        return Fate.DUPLICATE
    if message.skip is Skip.OWN and message.references and not FORWARD.match(message.subject):
        answer = replace(message, outgoing=True, skip=None)  # A colleague may have copied us.
        message = answer if message.copied and links.tickets_of(db, answer) else message
    found = links.tickets_of(db, message)
    if message.outgoing:
        _add_to_each(db, found, key, message, at)
        note_copy(db, source, found, message, at)
        return Fate.HISTORY if found else Fate.IGNORED
    ours = [sent[id] for id in message.references if id in sent]
    if found:
        ours = messages.our_texts(db, found[0].id) + ours if message.quoted else []
        return _add_question(db, found[0], key, _with_inline_answers(message, ours), at)
    ticket_id, message = _free_id(db, message, key), _with_inline_answers(message, ours)
    tickets.add(db, ticket_id, source, agent, message, at)
    _store(db, ticket_id, key, message, at, position=at, turn=1)
    return _sort(db, ticket_id, message)


def _take_past_reply(db: Db, source: str, agent: str, key: str, reply: Message, at: float) -> Fate:
    for holder in tickets.among(db, messages.tickets_holding(db, [key])):
        if holder.reason is Reason.FILTERED and holder.explanation == Skip.OWN:
            tickets.remove(db, holder.id)  # Version 0.1.0 imported it as mail to skip.
    if _is_known(db, key):
        return Fate.DUPLICATE
    found = links.tickets_of(db, reply) or recalling.tickets_by_topic(db, reply, at)
    may_lack_question = not found or (reply.references and found[0].reason is Reason.HISTORY)
    if may_lack_question and (question := recalling.question_of(db, reply, at)):
        _take(db, source, agent, question, {})
        found = tickets.among(db, messages.tickets_holding(db, [key_of(question)]))
    _add_to_each(db, found, key, reply, at)
    note_copy(db, source, found, reply, at)
    return Fate.IGNORED if not found or reply.skip else Fate.PAST_REPLY


def _add_resolution(db: Db, question: Message) -> list[Fate]:
    asked, at = key_of(question), _arrival(question)
    key = links.sort_prefix(question) + digest(asked, question.resolution.split())[:32]
    if _is_known(db, key):
        return []
    reply = Message("", question.subject, question.resolution, outgoing=True, past=True)
    found = tickets.among(db, messages.tickets_holding(db, [asked]))
    for ticket in found:
        _add_reply(db, ticket, key, reply, at, messages.position_of_key(db, ticket.id, asked))
    return [Fate.PAST_REPLY] if found else []


def _add_question(db: Db, ticket: Ticket, key: str, message: Message, at: float) -> Fate:
    if message.skip is Skip.MAILING_LIST:
        if messages.has_message_id(db, ticket.id, message.message_id):
            return Fate.DUPLICATE  # It is the list's copy of a mail that also came directly.
        from_customer = comparable([message.sender]) & comparable(ticket.customers)
        message = replace(message, skip=None, reply_to=() if from_customer else message.reply_to)
    if message.requester.lower() != ticket.requester.lower():
        read = messages.with_ids(db, ticket.id, message.references)
        messages.add_reader(db, read, message.requester.split(", "))
    place, turn = order.of_question(db, ticket, message, at), ticket.turn + 1
    if not place.is_latest:
        if ticket.state is TicketState.NEW:  # A draft that is being written has not seen it.
            messages.renumber_turn(db, ticket.id, ticket.turn, turn)
            tickets.set_turn(db, ticket.id, turn)
        _store(db, ticket.id, key, message, at, position=place.position, turn=0)
        if ticket.state in OPEN and not (ticket.urgency or message.past):
            _note_urgency(db, ticket.id, message)
        return Fate.ANSWERED if message.past else Fate.HISTORY
    withdraw(db, ticket.id, "the customer wrote again")
    tickets.begin_turn(db, ticket.id, turn, message, at)
    if ticket.is_unanswered_opening:  # They answer it, so our draft has left.
        tickets.clear_mailbox_draft(db, ticket.id)
    if ticket.forward_of:
        tickets.move(db, ticket.id, Reason.FORWARD_ANSWERED)
    elif exclusions.is_muted(db, message.requester):
        tickets.move(db, ticket.id, Reason.NOT_SUPPORT)
    elif message.skip:
        tickets.move(db, ticket.id, Reason.UNREADABLE, message.why_skipped)
    _store(db, ticket.id, key, message, at, position=place.position, turn=turn)
    if message.past and tickets.close_as_history(db, ticket.id, at):
        return Fate.ANSWERED
    _note_urgency(db, ticket.id, message, ticket.urgency if ticket.state in OPEN else None)
    return Fate.FOLLOW_UP


def _add_to_each(db: Db, found: list[Ticket], key: str, reply: Message, at: float) -> None:
    for index, ticket in enumerate(found):  # Each copy needs a key of its own.
        answered = order.answered_by(db, ticket, reply, at)
        _add_reply(db, ticket, f"{index}-{key}" if index else key, reply, at, answered)


def _add_reply(
    db: Db, ticket: Ticket, key: str, reply: Message, at: float, answered: float
) -> None:
    """A reply closes only what it answers, which is all up to the position `answered`."""
    place = order.of_reply(db, ticket, answered, at)
    may_be_our_draft = ticket.drafted_at and ticket.drafted_at <= at + CLOCK_SLACK
    if may_be_our_draft and answered >= messages.position_of_turn(
        db, ticket.id, ticket.drafted_turn
    ):
        tickets.clear_mailbox_draft(db, ticket.id)
    if place.is_latest and not (reply.past and ticket.reason is Reason.HISTORY):
        withdraw(db, ticket.id, "answered from the mailbox")
        if not (reply.past and tickets.close_as_history(db, ticket.id, at)):
            tickets.move(db, ticket.id, Reason.SENT)
        tickets.clear_mailbox_draft(db, ticket.id)
    _store(db, ticket.id, key, reply, at, position=place.position, turn=0)


def _sort(db: Db, ticket_id: str, message: Message) -> Fate:
    """Decide from its first message whether a ticket waits for a draft, and how urgently."""
    if exclusions.is_muted(db, message.requester):
        tickets.move(db, ticket_id, Reason.NOT_SUPPORT)
        return Fate.SKIPPED
    if message.past:
        tickets.close_as_history(db, ticket_id, _arrival(message))
        return Fate.ANSWERED
    if message.skip in _MACHINES and urgency.is_dispute_notice(message.subject, message.body):
        tickets.move(db, ticket_id, Reason.DISPUTE_NOTICE)
        tickets.mark_urgent(db, ticket_id, Urgency.DISPUTE)
        return Fate.NOTICE
    if message.skip:
        reason = Reason.MAILING_LIST if message.skip is Skip.MAILING_LIST else Reason.FILTERED
        tickets.move(db, ticket_id, reason, message.why_skipped)
        return Fate.SKIPPED
    _note_urgency(db, ticket_id, message)
    return Fate.NEW


def _note_urgency(db: Db, ticket_id: str, message: Message, before: Urgency | None = None) -> None:
    """A ticket stays urgent until it is answered. A reply's subject is an earlier message's."""
    subject = "" if REPLY.match(message.subject) else message.subject
    if found := urgency.of_message(subject, message.body) or before:
        tickets.mark_urgent(db, ticket_id, found)


def _store(
    db: Db, ticket_id: str, key: str, message: Message, at: float, *, position: float, turn: int
) -> None:
    messages.add(db, ticket_id, key, message, at=at, position=position, turn=turn)
    messages.link(db, ticket_id, (message.message_id, *links.of(message)))


def key_of(message: Message) -> str:
    """A hash of what makes it this message, so that a second copy is dropped."""
    own_id = message.message_id or message.external_id or message.received_at
    hash = digest(own_id, message.sender.lower(), message.subject.split(), message.body.split())
    return links.sort_prefix(message) + hash[:32]


def _is_known(db: Db, key: str) -> bool:
    return messages.has_key(db, key) or exclusions.is_forgotten(db, key)


def _was_forgotten(db: Db, message: Message) -> bool:
    """Forgetting a customer also covers their past threads that had not been read by then."""
    if exclusions.is_forgotten(db, key_of(message)):
        return True
    if message.received_at is None and not message.past:
        return False
    customer = message.recipients[:1] if message.outgoing else [message.requester]
    times = (exclusions.forgotten_at(db, each) for each in comparable(customer))
    return any(at and (message.received_at or 0) < at for at in times)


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
