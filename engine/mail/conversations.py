"""What the gmail and imap sources share: telling questions from answers, and how far back to go."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from pydantic import ConfigDict, Field

from engine.domain.knowledge import Document
from engine.domain.message import Message, Skip, may_be_a_person
from engine.mail.addresses import comparable, own_address
from engine.mail.reading import FORWARD, is_reply, read
from engine.workspace.models import Model

DAY = 86_400
TICKET_DAYS = 14
DOCUMENT_DAYS = 365
PAST_DAYS = 365  # How far back answered threads are read as history.
OPENING_DAYS = 90  # Sent is listed so much further back, to tell which threads we began.
MAX_HISTORY = 20  # Of a thread that is met late, the newest messages that are read.


class PastThreads(NamedTuple):
    """One step of reading a mailbox's history."""

    threads: list[list[Message]]  # One that proved to be no answered support is empty.
    total: int  # How many threads all the steps hold.


class MailboxSourceSettings(Model):
    # A mistyped filter would otherwise turn personal mail into tickets.
    model_config = ConfigDict(extra="forbid")

    days: int | None = Field(None, ge=1, le=36_500)

    def start(self, now: float, *, inbox: bool) -> float:
        return max(0, now - DAY * (self.days or (TICKET_DAYS if inbox else DOCUMENT_DAYS)))


def message_of(raw: bytes, at: float, own: Collection[str], *, sent: bool) -> Message:
    """`at` is the server's time. What we sent only to ourselves, as a form does, is incoming."""
    message = replace(read(raw, own=own), received_at=at)
    if not (sent and to_others(message.sender, message.recipients, own)):
        return message
    return replace(message, outgoing=True, skip=None if message.skip is Skip.OWN else message.skip)


def to_others(sender: str, recipients: Iterable[str], own: Collection[str]) -> bool:
    return not all(own_address(each, (*own, sender)) for each in recipients)


def is_answered(thread: Collection[Message]) -> bool:
    """Whether every question has had a reply. A forward or an auto-reply is none."""
    replies = [each for each in thread if each.outgoing and not each.skip]
    answered = comparable(who for reply in replies for who in reply.recipients)
    questions = [
        each
        for each in in_order(thread)
        if not each.outgoing
        and (not each.skip or (may_be_a_person(each.skip) and _customers(each) & answered))
    ]
    newest = {min(_customers(each), default=""): each for each in questions}
    return bool(replies) and all(
        any(_answers(reply, question) for reply in replies) for question in newest.values()
    )


def answered_part(thread: Collection[Message]) -> list[Message]:
    """A thread's replies to customers and the questions up to the last of them, as history.

    It is empty for a thread that we began. Later questions are left to the sync.
    """
    ordered = as_written(thread)
    if not ordered or is_our_opening(ordered[0]):
        return []
    questions = [each for each in ordered if not (each.outgoing or each.skip)]
    ours = [each for each in ordered if each.outgoing and not each.skip]
    ours = [each for each in ours if not FORWARD.match(each.subject)]
    kept: set[int] = set()
    for reply in ours:
        theirs = [each for each in questions if _customers(each) & comparable(reply.recipients)]
        if answered := [n for n, each in enumerate(theirs) if _answers(reply, each)]:
            kept.update(map(id, (reply, *theirs[: answered[-1] + 1])))
    return [replace(each, past=True) for each in ordered if id(each) in kept]


def is_our_opening(message: Message) -> bool:
    return message.outgoing and (not is_reply(message) or bool(FORWARD.match(message.subject)))


def as_written(thread: Iterable[Message]) -> list[Message]:
    """By time, but a mail that replies to nothing comes first whatever its clock said."""
    return sorted(thread, key=lambda each: (is_reply(each), each.received_at or 0, each.outgoing))


def _answers(reply: Message, question: Message) -> bool:
    if not _customers(question) & comparable(reply.recipients):
        return False
    if reply.references and question.message_id:
        return question.message_id in reply.references
    return (reply.received_at or 0) >= (question.received_at or 0)


def _customers(message: Message) -> set[str]:
    if message.skip is Skip.MAILING_LIST:  # Reply-To may name the list.
        return comparable((message.sender, *message.reply_to))
    return comparable(message.reply_to or (message.sender,))


def in_order(messages: Iterable[Message]) -> list[Message]:
    """Incoming mail first, so that each answer finds its ticket. Then by arrival."""
    return sorted(
        messages, key=lambda each: (each.outgoing, each.received_at, len(each.references))
    )


def document_of(id: str, message: Message) -> Document:
    text = f"From: {message.sender}\n\n{message.body}"
    return Document(id, message.subject or "(no subject)", text, message.link, message.received_at)
