"""A mail that we write."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, ValidationError, convert

from engine.domain.attachment import ATTACHMENTS, Attachment, from_json
from engine.text import Json

MAIL_ACTIONS = ("gmail.send", "gmail.send_email")  # Two names of one action.
MAIL_HEADERS = ("to", "cc", "subject")  # Those that a reviewer can edit.
# Only the engine puts these among a mail's arguments.
FROM, QUOTE, MAILBOX_DRAFT = "from", "quote", "mailboxDraft"
REPLY_TO = "replyTo"


@dataclass(frozen=True, slots=True)
class Thread:
    """What a reply needs to land in its conversation. It comes from the ticket alone."""

    message_id: str = ""
    references: tuple[str, ...] = ()
    thread_id: str = ""


@dataclass(frozen=True, slots=True)
class Addressing:
    """Who was on the message that a reply answers, and how the reply quotes it."""

    customers: tuple[str, ...] = ()
    others: tuple[str, ...] = ()  # A reply to all keeps them in Cc.
    sent_to: str = ""  # The address of ours that it was written to.
    quote: str = ""

    def is_to_all(self, mail: "Mail") -> bool:
        return not {*map(str.lower, self.others)}.isdisjoint(mail.cc.lower().split(", "))


@dataclass(frozen=True, slots=True)
class MailboxDraft:
    """How to know a draft of ours in the mailbox and, once it was shown, that it is unchanged."""

    key: str  # Of the call that made it.
    at: float  # When it was made.
    gmail_id: str = ""
    hash: str = ""  # Of all its bytes.
    message_id: str = ""

    @staticmethod
    def of(value: object) -> "MailboxDraft | None":
        try:
            return convert(value, MailboxDraft) if value else None
        except ValidationError:
            return None


@dataclass(frozen=True, slots=True)
class Mail:
    to: str  # Bare addresses joined by commas, and so is `cc`.
    subject: str
    body: str
    cc: str = ""
    draft: bool = True  # False is a live send.
    attachments: tuple[Attachment, ...] = ()
    sender: str = ""  # An alias. Without one, the mail is from the mailbox's own address.
    quote: str = ""  # The customer's message, which stands below the body.
    mailbox_draft: MailboxDraft | None = None  # Its bytes are sent, and this only describes them.
    bcc: str = ""  # Only a mailbox draft can have this and the next.
    reply_to: str = ""

    @staticmethod
    def of(arguments: Json) -> "Mail":
        """The mail in a call's arguments. Even a call that is invalid can be shown this way."""
        to, cc, subject, body = (str(arguments.get(key) or "") for key in (*MAIL_HEADERS, "body"))
        return Mail(
            to,
            subject,
            body,
            cc,
            draft=arguments.get("draft") is not False,
            attachments=from_json(arguments.get(ATTACHMENTS, ())),
            sender=str(arguments.get(FROM) or ""),
            quote=str(arguments.get(QUOTE) or ""),
            mailbox_draft=MailboxDraft.of(arguments.get(MAILBOX_DRAFT)),
            bcc=str(arguments.get("bcc") or ""),
            reply_to=str(arguments.get(REPLY_TO) or ""),
        )

    @property
    def text(self) -> str:
        """All that its reader gets."""
        return f"{self.body.rstrip()}\n\n{self.quote}" if self.quote else self.body

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys(filter(None, f"{self.to}, {self.cc}, {self.bcc}".split(", "))))


class Receipt(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """Where a mailbox has put our mail. It becomes part of the call's result."""

    mode: Literal["draft", "sent"]
    link: str
    message_id: str = ""  # This id and the next two are Gmail's.
    thread_id: str = ""
    draft_id: str = ""
    folder: str = ""  # It is set for IMAP.
    note: str = ""
