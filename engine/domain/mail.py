"""A mail that we write."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from engine.domain.attachment import ATTACHMENTS, Attachment, from_json
from engine.text import Json

MAIL_ACTIONS = ("gmail.send", "gmail.send_email")  # Two names of one action.
MAIL_HEADERS = ("to", "cc", "subject")  # Those that a reviewer can edit.


@dataclass(frozen=True, slots=True)
class Thread:
    """What a reply needs to land in its conversation. It comes from the ticket alone."""

    message_id: str = ""
    references: tuple[str, ...] = ()
    thread_id: str = ""


@dataclass(frozen=True, slots=True)
class Mail:
    to: str  # Bare addresses joined by commas, and so is `cc`.
    subject: str
    body: str
    cc: str = ""
    draft: bool = True  # False is a live send.
    attachments: tuple[Attachment, ...] = ()

    @staticmethod
    def of(arguments: Json) -> "Mail":
        """The mail in a call's arguments. Even a call that is invalid can be shown this way."""
        to, cc, subject, body = (str(arguments.get(key) or "") for key in (*MAIL_HEADERS, "body"))
        files = from_json(arguments.get(ATTACHMENTS, ()))
        return Mail(to, subject, body, cc, arguments.get("draft") is not False, files)

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys(filter(None, f"{self.to}, {self.cc}".split(", "))))


class Receipt(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """Where a mailbox has put our mail. It becomes part of the call's result."""

    mode: Literal["draft", "sent"]
    link: str
    message_id: str = ""  # This id and the next two are Gmail's.
    thread_id: str = ""
    draft_id: str = ""
    folder: str = ""  # It is set for IMAP.
    note: str = ""
