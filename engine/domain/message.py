"""One message of a conversation: on its way to a ticket, and once it is stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Priority = Literal["low", "normal", "high", "urgent"]


class Skip(StrEnum):
    """Why a message gets no reply. Each value is also what a person reads."""

    AUTO_REPLY = "auto-reply"
    AUTOMATED = "automated mail"
    BOUNCE = "bounce"
    CLOSED = "closed"  # In the help desk or the export that it comes from.
    DELETED = "deleted mail"
    MAILING_LIST = "mailing list"
    NO_REPLY_SENDER = "no-reply sender"
    NO_SENDER = "no sender address"
    OWN = "our own mail"
    REACTION = "emoji reaction"
    READ_RECEIPT = "read receipt"
    SPAM = "spam"
    UNREADABLE = "unreadable"
    UNSENT_DRAFT = "an unsent draft"


def may_be_a_person(skip: Skip | None) -> bool:
    """A customer's mail may come through a list, or be too large to read."""
    return skip in (None, Skip.MAILING_LIST, Skip.UNREADABLE)


@dataclass(frozen=True, slots=True)
class Message:
    """A mail, an export's row or a help desk's record, as it was read."""

    sender: str  # A bare address. It is empty when the record has none.
    subject: str
    body: str  # The new text, which is what the agent reads.
    sender_name: str = ""
    reply_to: tuple[str, ...] = ()  # Bare addresses, when replies go elsewhere than `sender`.
    recipients: tuple[str, ...] = ()
    copied: tuple[str, ...] = ()  # The others in To and Cc: neither we nor the requester.
    written_to: tuple[str, ...] = ()  # The addresses of ours that it came by, in lower case.
    quoted: str = ""  # Earlier messages, folded out of `body`.
    received_at: float | None = None
    priority: Priority = "normal"
    external_id: str = ""  # The ticket's id in its own system, such as T-1001.
    message_id: str = ""  # It has its angle brackets, and so do the references.
    references: tuple[str, ...] = ()
    thread_id: str = ""  # Gmail's thread id.
    attachments: tuple[str, ...] = ()
    link: str = ""
    raw: bytes = b""
    skip: Skip | None = None
    skip_detail: str = ""  # Fuller words than the reason's own, such as why it is unreadable.
    outgoing: bool = False  # It was found in Sent, so it is the operator's own.
    recipient_name: str = ""  # Of the first recipient.
    past: bool = False  # It is read as history: a question that needs no draft, or its reply.
    recalled: bool = False  # It is known only from our reply to it.
    resolution: str = ""  # Our reply, where an export has it in the question's own row.

    @property
    def requester(self) -> str:
        """Where a reply goes: bare addresses, joined by commas."""
        return ", ".join(self.reply_to) or self.sender

    @property
    def sent_to(self) -> str:
        return next(iter(self.written_to), "")

    @property
    def why_skipped(self) -> str:
        return self.skip_detail or self.skip or ""


@dataclass(frozen=True, slots=True)
class StoredMessage:
    id: int
    outgoing: bool
    sender: str
    at: float
    body: str
    quoted: str
    turn: int  # The turn of the ticket that it began, or 0 if it began none.
    attachments: tuple[str, ...]
    requester: str = ""  # Where a reply to it goes. It is empty for a mail of ours.
    readers: tuple[str, ...] = ()  # The others who were sent it or replied to it, in lower case.

    def is_known_to(self, people: Iterable[str]) -> bool:
        known = {*self.requester.lower().split(", "), *self.readers}
        return all(each.lower() in known for each in people)
