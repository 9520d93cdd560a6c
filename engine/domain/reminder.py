"""What is kept beside a ticket so that nothing is forgotten: reminders and private notes."""

from dataclasses import dataclass
from enum import StrEnum, auto

UNSENT_SECONDS = 86_400  # A mailbox draft may lie this long before it needs attention.


class ReminderKind(StrEnum):
    UNSENT = auto()  # The ticket's mailbox draft has not been seen to leave.
    LEFTOVER = auto()  # A later reply has taken that draft's place. `made_at` is its call's start.
    NO_REPLY = auto()  # A nudge is drafted when it is due, unless they have written by then.
    PROMISE = auto()


@dataclass(frozen=True, slots=True)
class Reminder:
    id: int
    ticket_id: str
    kind: ReminderKind
    text: str  # The sentence that made a promise.
    made_at: float  # When the draft was made, the reminder was set or the promise was sent.
    due_at: float
    done_at: float | None

    @property
    def is_of_draft(self) -> bool:
        return self.kind in (ReminderKind.UNSENT, ReminderKind.LEFTOVER)


@dataclass(frozen=True, slots=True)
class Note:
    """It is no part of `Ticket`, so no model, quotation, forward or learned answer can get it."""

    id: int | None  # An answer to a forward is shown among the notes, and has none.
    author: str
    at: float
    text: str
