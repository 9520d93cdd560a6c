"""Where a customer's mail lies in the connected mailbox."""

from dataclasses import dataclass
from enum import StrEnum, auto

ARCHIVE_ACTION = "mailbox.archive"
REACH_SECONDS = 14 * 86_400  # The mail of a ticket that was closed before this is left alone.


class Where(StrEnum):
    INBOX = auto()  # Or in the support folder, on a server where a mail has only one folder.
    FILED = auto()  # It has Gmail's support label, and has passed the inbox by.
    GONE = auto()  # The operator has archived or deleted it.
    UNSURE = auto()  # Its ticket was brought back, and nobody has looked since.
    LOST = auto()  # It is not there, but that says nothing, as when a filter has moved it.


@dataclass(frozen=True, slots=True)
class Place:
    id: str  # Gmail's id, or over IMAP a hash that outlasts a move and a renumbering.
    at: float  # When the server received the mail.
    where: Where
    folder: str = ""  # The support folder, over IMAP.
