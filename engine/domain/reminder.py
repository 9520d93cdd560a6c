"""What is kept beside a ticket so that nothing is forgotten: reminders and private notes."""

from dataclasses import dataclass
from enum import StrEnum, auto

UNSENT_SECONDS = 86_400  # A mailbox draft may lie this long before it needs attention.


class ReminderKind(StrEnum):
    UNSENT = auto()  # The ticket's mailbox draft has not been seen to leave.
    LEFTOVER = auto()  # Its ticket has moved on from that draft. `made_at` is its call's start.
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


class NoteKind(StrEnum):
    NOTE = auto()
    DRAFTED = auto()  # A forward of the ticket lies unsent in the mailbox.
    FORWARDED = auto()  # A forward has left, and has no answer yet.
    ANSWER = auto()


@dataclass(frozen=True, slots=True)
class Note:
    """It is no part of `Ticket`, so no model, quotation, forward or learned answer can get it."""

    id: int | None  # A forward and its answer are shown among the notes, and have none.
    author: str  # For a forward, who got it.
    at: float
    text: str
    kind: NoteKind

    @property
    def heading(self) -> str:
        """What comes before the author."""
        return {
            NoteKind.NOTE: "Private note by",
            NoteKind.DRAFTED: "Private: an unsent draft forwards this to",
            NoteKind.FORWARDED: "Private: forwarded to",
            NoteKind.ANSWER: "Private: your forward was answered by",
        }[self.kind]
