"""A ticket is one conversation with a customer. The reason for its last move decides its state."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from engine.domain.labels import Labels
from engine.domain.mail import Thread
from engine.domain.message import Priority, StoredMessage


class TicketState(StrEnum):
    NEW = auto()
    IN_REVIEW = auto()
    DONE = auto()
    SKIPPED = auto()
    FAILED = auto()


class Reason(StrEnum):
    ARRIVED = auto()  # The customer wrote, for the first time or again.
    REOPENED = auto()  # A person, or the ticket's own help desk, brought it back.
    WAITING = auto()  # A model or the mailbox cannot be reached.
    RUN_OPEN = auto()  # A run holds its reply.
    DRAFTED = auto()  # Its reply is a mailbox draft.
    SENT = auto()
    DRAFT_DELETED = auto()  # Its mailbox draft is gone, and is not in Sent.
    DRAFT_REMOVED = auto()  # The file of its local draft is gone, perhaps after being sent.
    HISTORY = auto()  # It had been answered when it was read.
    COMPLETED = auto()  # Its workflow ended, and wrote no mail.
    REJECTED = auto()
    FILTERED = auto()  # It is an auto-reply, a bounce or the like.
    MAILING_LIST = auto()
    NO_REPLY_NEEDED = auto()  # The agent decided so.
    SET_ASIDE = auto()  # A person decided so.
    NOT_SUPPORT = auto()  # Its sender is muted.
    CLOSED_AT_SOURCE = auto()
    MERGED = auto()  # Its messages have moved to another ticket.
    LEFT_INBOX = auto()
    GIVEN_UP = auto()  # A person dropped a run that could not deliver.
    PASSED_ON = auto()  # Its workflow writes only to other people.
    UNREADABLE = auto()  # The customer's follow-up could not be read.
    DISPUTE_NOTICE = auto()  # A machine reports a dispute. A person reads it, and no model.
    FORWARD_ANSWERED = auto()  # A person reads the answer to a forward, and no model.
    DRAFTING_FAILED = auto()
    DELIVERY_FAILED = auto()
    MISADDRESSED = auto()  # The reply was edited to go to someone else.


class Urgency(StrEnum):
    """Why a ticket comes before all others. Each value is also what a person reads."""

    CHARGEBACK = "chargeback threat"
    LEGAL = "legal matter"
    BEFORE_SHIPPING = "change before shipping"
    DISPUTE = "payment dispute"


class Move(NamedTuple):
    before: set[TicketState]
    after: TicketState
    explanation: str = ""  # What a person reads, unless the move brings words of its own.


NEW, IN_REVIEW, DONE, SKIPPED, FAILED = TicketState
ANY = set(TicketState)
OPEN = {NEW, IN_REVIEW, FAILED}
HAS_RUN = {IN_REVIEW, DONE, FAILED}  # A run may go on after its reply has been sent.

MOVES = {
    Reason.ARRIVED: Move(ANY, NEW),
    Reason.REOPENED: Move(ANY - {IN_REVIEW}, NEW),
    Reason.WAITING: Move({NEW}, NEW),
    Reason.RUN_OPEN: Move(ANY, IN_REVIEW),
    Reason.DRAFTED: Move(ANY - {SKIPPED}, DONE, "drafted, not sent"),
    Reason.SENT: Move(ANY, DONE, "sent"),
    Reason.DRAFT_DELETED: Move({DONE}, SKIPPED, "its draft was deleted, and is not in Sent"),
    Reason.DRAFT_REMOVED: Move({DONE}, DONE, "drafted, and the file was taken away"),
    Reason.HISTORY: Move({NEW, SKIPPED}, DONE, "answered earlier"),
    Reason.COMPLETED: Move(HAS_RUN, DONE, "completed"),
    Reason.REJECTED: Move(HAS_RUN, DONE, "rejected"),
    Reason.FILTERED: Move({NEW}, SKIPPED),
    Reason.MAILING_LIST: Move({NEW}, SKIPPED),
    Reason.NO_REPLY_NEEDED: Move({NEW}, SKIPPED),
    Reason.SET_ASIDE: Move(ANY, SKIPPED, "needs no reply"),
    Reason.NOT_SUPPORT: Move(OPEN, SKIPPED, "sender marked as not support"),
    Reason.CLOSED_AT_SOURCE: Move(OPEN, SKIPPED),
    Reason.MERGED: Move(ANY, SKIPPED),
    Reason.LEFT_INBOX: Move(OPEN, SKIPPED, "archived or deleted in your mail client"),
    Reason.GIVEN_UP: Move(HAS_RUN, SKIPPED, "delivery was given up"),
    Reason.PASSED_ON: Move(HAS_RUN, SKIPPED),
    Reason.UNREADABLE: Move({NEW}, FAILED),
    Reason.DISPUTE_NOTICE: Move({NEW}, FAILED, "a dispute notice, which takes no reply by mail"),
    Reason.FORWARD_ANSWERED: Move({NEW}, FAILED, "an answer to your forward"),
    Reason.DRAFTING_FAILED: Move({NEW}, FAILED),
    Reason.DELIVERY_FAILED: Move(HAS_RUN, FAILED),
    Reason.MISADDRESSED: Move(HAS_RUN, FAILED),
}


@dataclass(frozen=True, slots=True)
class Ticket:
    """Its sender, subject, body and thread are those of the customer's newest message."""

    id: str
    agent: str
    subject: str
    body: str
    sender: str = ""
    sender_name: str = ""
    requester: str = ""  # Where a reply goes: bare addresses, joined by commas.
    copied: tuple[str, ...] = ()  # The others in To and Cc, whom a reply to all keeps in Cc.
    written_to: tuple[str, ...] = ()  # The addresses of ours that it came by, in lower case.
    source: str = ""
    priority: Priority = "normal"
    urgency: Urgency | None = None
    labels: Labels = field(default_factory=dict)
    taken_by: str = ""  # The agent that a route or a hand-over gave it to.
    link: str = ""
    received_at: float = 0
    turn: int = 1  # It rises with each follow-up. It is 0 while only we have written.
    state: TicketState = NEW
    reason: Reason = Reason.ARRIVED
    explanation: str = ""  # The reason, in words for a person.
    changed_at: float = 0
    forced: bool = False  # A person wants a reply, whatever the agent thinks.
    drafted_at: float | None = None  # It is set while our mailbox draft lies unsent.
    drafted_turn: int = 0  # The turn that this mailbox draft answers.
    draft_link: str = ""
    merged_into: str = ""  # The ticket that has its messages now.
    forward_of: str | None = None  # Our forward of that ticket began this one.
    trace_id: int | None = None  # Of the newest attempt to draft.
    thread: Thread = field(default_factory=Thread)
    messages: tuple[StoredMessage, ...] = ()  # In the order of the conversation.

    @property
    def handler(self) -> str:
        """The agent that answers it. Each draft begins with `agent`, which may pass it on."""
        return self.taken_by or self.agent

    @property
    def sent_to(self) -> str:
        """The one of our addresses that a reply may be from, if any is known."""
        return next(iter(self.written_to), "")

    @property
    def customers(self) -> list[str]:
        return self.requester.split(", ")

    @property
    def is_shared(self) -> bool:
        """Whether its questions come from more than one address."""
        return len({each.requester.lower() for each in self.messages if not each.outgoing}) > 1

    @property
    def others(self) -> list[str]:
        """Everyone on the thread but us and the customer who wrote last."""
        people = (who for m in self.messages for who in (*m.requester.split(", "), *m.readers))
        known = {"", *map(str.lower, self.customers)}
        return [who for who in dict.fromkeys(map(str.lower, people)) if who not in known]

    @property
    def unanswered(self) -> list[StoredMessage]:
        """The customers' messages since our last reply, which may be an unsent mailbox draft."""
        found: list[StoredMessage] = []
        for each in reversed(self.messages):
            if each.outgoing or (found and self.drafted_at and each.turn == self.drafted_turn):
                break
            found.insert(0, each)
        return found

    def seen_by_customer(self, messages: Iterable[StoredMessage]) -> list[StoredMessage]:
        """Someone who joins a thread learns nothing of the mail that they missed."""
        is_shared = self.is_shared
        return [each for each in messages if not is_shared or each.is_known_to(self.customers)]

    @property
    def is_unanswered_opening(self) -> bool:
        return self.turn == 0

    @property
    def has_local_draft(self) -> bool:
        """Nothing shows whether such a draft has been sent."""
        return bool(self.drafted_at) and self.draft_link.endswith(".eml")

    @property
    def awaits_their_reply(self) -> bool:
        """Whether our mail is the last, and has left as far as anyone can tell."""
        if self.state is not DONE or (self.drafted_at and not self.has_local_draft):
            return False
        has_left = self.reason in (Reason.SENT, Reason.DRAFT_REMOVED) or self.has_local_draft
        return has_left or any(each.outgoing for each in self.messages[-1:])

    @property
    def whole_text(self) -> str:
        """Its subject, its id and every message, with what each one quotes."""
        said = (f"{each.body}\n{each.quoted}" for each in self.messages)
        return "\n".join([self.subject, self.id, *said])
