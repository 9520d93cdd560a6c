"""The queue, as a list shows it. `item.py` has what one of its rows opens."""

from enum import StrEnum, auto
from typing import NamedTuple

from engine.domain.message import Priority


class QueueView(StrEnum):
    WAITING = auto()
    ATTENTION = auto()
    SNOOZED = auto()
    DONE = auto()
    SKIPPED = auto()
    AUTOMATIC = auto()


class RowStatus(StrEnum):
    # A ticket without a review has one of these, or FAILED.
    NEW = auto()
    IN_REVIEW = auto()
    DONE = auto()
    SKIPPED = auto()
    # A waiting review has the type of its step.
    APPROVE = auto()
    ASK = auto()
    ACTION = auto()
    # Any other review has one of these.
    SNOOZED = auto()
    EXPIRED = auto()
    DELIVERING = auto()
    DRAFTED = auto()  # Its mailbox draft lies unsent.
    APPROVED = auto()
    SENT = auto()  # Its mail was sent from here, at once or later as a mailbox draft.
    REJECTED = auto()
    WITHDRAWN = auto()
    # A run has one of these.
    AUTOMATIC = auto()  # The policy or a trust rule released its call.
    DELAYED = auto()  # It waits for a service.
    UNKNOWN = auto()  # Nobody can tell whether its call happened.
    FAILED = auto()
    # A reminder has its kind.
    UNSENT = auto()
    LEFTOVER = auto()
    NO_REPLY = auto()
    PROMISE = auto()


class QueueRow(NamedTuple):
    status: RowStatus
    at: float  # When the customer wrote or, for what is over, when it ended.
    name: str
    subject: str
    priority: Priority = "normal"  # It is urgent for a ticket with an `Urgency`.
    explanation: str = ""
    until: float = 0  # When it expires, is due, or its snooze ends.
    flags: int = 0
    stale: bool = False
    edited: bool = False
    live: bool = False  # Approving it sends mail.
    labels: tuple[tuple[str, str], ...] = ()  # Each is a name and a value.

    @property
    def is_waiting(self) -> bool:
        return self.status in (RowStatus.APPROVE, RowStatus.ASK, RowStatus.ACTION)


class QueueCounts(NamedTuple):
    views: dict[QueueView, int]
    failed: int = 0  # Tickets that got no draft.
    expired: int = 0
    stale: int = 0
