"""An item is one row of the queue, with all that belongs to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.domain.call import Call, CallState, ProposedCall
from engine.domain.exchange import Exchange
from engine.domain.mail import Mail
from engine.domain.reminder import Note, Reminder
from engine.domain.review import Fields, Review, ReviewState, Revision
from engine.domain.run import Run
from engine.domain.ticket import Ticket, TicketState
from engine.domain.trace import Span

# A key is one of these letters and an id. Keys are text, because a list may hold 50,000 of them.
REVIEW, TICKET, RUN, REMINDER = "r", "t", "u", "d"


class EarlierTicket(NamedTuple):
    """Another ticket of the same customer."""

    id: str
    received_at: float
    subject: str
    state: TicketState
    explanation: str
    body: str  # The start of the customer's newest message.
    exchanges: list[Exchange]  # The newest first. Only the customer's last few tickets have them.


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    ticket: Ticket | None
    review: Review | None
    run: Run | None
    revisions: list[Revision]  # The oldest comes first.
    calls: list[ProposedCall]  # Those under review, then any others that the run made.
    made: dict[str, Call]  # The outbox row of each of those calls that has one, by step.
    spans: list[Span]
    version: str  # Of the workspace that the spans ran on.
    earlier: list[EarlierTicket]
    left_behind: str  # The reviewer's text in a withdrawn review of this ticket.
    typing: Fields | None  # What was typed in an editor, and is not yet a revision.
    notes: Sequence[Note] = ()  # These and the reminders are its ticket's.
    reminders: Sequence[Reminder] = ()
    is_left_in_inbox: bool = False  # Its ticket gets no reply, and its mail is not archived.

    @property
    def reminder(self) -> Reminder | None:
        """The one that this row of the queue stands for."""
        return next((each for each in self.reminders if self.key == f"{REMINDER}{each.id}"), None)

    @property
    def is_pending(self) -> bool:
        return self.review is not None and self.review.state is ReviewState.PENDING

    @property
    def is_open(self) -> bool:
        """Whether it has a review that can still be edited."""
        return self.review is not None and self.review.is_open

    @property
    def is_stuck(self) -> bool:
        return self.run is not None and self.run.is_stuck

    @property
    def has_unknown_outcome(self) -> bool:
        return any(call.outcome is CallState.UNKNOWN for call in self.made.values())

    @property
    def mail(self) -> Mail | None:
        return next(filter(None, (call.mail for call in self.calls)), None)

    @property
    def is_reply_to_all(self) -> bool:
        mails = (call.mail for call in self.calls if call.mail)
        return self.run is not None and any(map(self.run.plan.addressing.is_to_all, mails))

    @property
    def has_mailbox_draft(self) -> bool:
        """Whether a draft of its own may lie unsent in the mailbox."""
        if self.ticket and self.ticket.drafted_at:
            return True
        is_reply = self.run is not None and self.run.plan.is_reply
        return not is_reply and any(call.made_a_draft for call in self.made.values())

    @property
    def is_live(self) -> bool:
        """Whether approving it sends mail, and does not just make a mailbox draft."""
        return any(call.mail and not call.mail.draft for call in self.calls)
