"""Where a customer's mail lies in the connected mailbox."""

from dataclasses import dataclass
from enum import StrEnum, auto

ARCHIVE_ACTION = "mailbox.archive"


class Where(StrEnum):
    INBOX = auto()  # Or in the support folder, on a server where a mail has only one folder.
    FILED = auto()  # It has Gmail's support label, and has passed the inbox by.
    GONE = auto()  # The operator has archived or deleted it.
    UNSURE = auto()  # Its ticket was brought back, and nobody has looked since.
    LOST = auto()  # It is not there, but that says nothing, as after a folder was rebuilt.


@dataclass(frozen=True, slots=True)
class Place:
    id: str  # Gmail's id, or over IMAP a hash that outlasts a move and a renumbering.
    at: float  # When the server received the mail.
    where: Where
    folder: str = ""  # The support folder, over IMAP.
