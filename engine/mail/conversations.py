"""What the gmail and imap sources share: telling questions from answers, and how far back to go."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from pydantic import ConfigDict, Field

from engine.domain.knowledge import Document
from engine.domain.message import Message, Skip, may_be_a_person
from engine.mail.addresses import comparable
from engine.mail.reading import read
from engine.workspace.models import Model

DAY = 86_400
TICKET_DAYS = 14
DOCUMENT_DAYS = 365
MAX_HISTORY = 20  # Of a thread that is met late, the newest messages that are read.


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
    return any(each.lower() not in (*own, sender.lower()) for each in recipients)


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
