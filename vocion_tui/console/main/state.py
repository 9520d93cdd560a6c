"""What the main screen is showing. The pages draw it, and it decides which keys are enabled."""

import time
from collections import deque
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from textual.worker import Worker

from engine.domain.evidence import Evidence
from engine.domain.flag import FlagKind
from engine.domain.item import Item
from engine.domain.knowledge import Passage
from engine.domain.labels import LabelFilter
from engine.domain.problem import Problem
from engine.domain.queue import QueueCounts, QueueView
from engine.domain.reminder import ReminderKind
from engine.domain.review import Fields, Origin, Revision
from engine.domain.run import Rewrite, StepType
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.domain.trace import Span, Trace
from vocion_tui.console.rhythm import Undo

if TYPE_CHECKING:
    from engine.agents.rewriting import Translation
    from engine.policy.acceptance import PolicyChange

MAX_UNDO = 50
LEFT_OPEN = (FlagKind.UNANSWERED, FlagKind.QUESTION)


class DiffMode(StrEnum):
    INLINE = "inline"
    SIDE_BY_SIDE = "side by side"
    FINAL = "final text"


class Mode(StrEnum):
    """What is being typed."""

    SEARCH = auto()
    REPLY = auto()
    FILE = auto()


class Offer(NamedTuple):
    """Another text for a reply."""

    name: str
    text: str


@dataclass
class Writing:
    """A rewrite that the model is still working on."""

    worker: Worker[None]
    doing: str  # Such as "Rewriting".
    text: str = ""  # What has arrived so far.


class State:
    def __init__(self, root: Path, *, demo: bool) -> None:
        self.root, self.demo = root, demo
        self.view, self.search = QueueView.WAITING, ""
        self.label: LabelFilter | None = None  # It narrows every view, and a search.
        self.counts = QueueCounts({})
        self.item: Item | None = None
        self.marks: set[str] = set()
        self.diff_mode = DiffMode.INLINE
        self.back = 0  # How many revisions before the current one is on screen.
        self.shows_quote = False  # The message that the reply quotes is unfolded.
        self.mode: Mode | None = None
        self.typed: Fields | None = None  # The fields that the editor changes, for the live diff.
        self.trace: Trace | None = None  # The selected ticket's, as it fills in.
        self.redrafts: dict[int, Worker[None]] = {}  # By review.
        self.batch: Worker[None] | None = None  # The redraft of all stale drafts.
        self.rewrites: dict[int, Writing] = {}  # By review.
        self.translating: Worker[None] | None = None  # It is making the next `translation`.
        self.translation: Translation | None = None  # It covers the ticket and the reply.
        self.sentence: int | None = None  # The index of the one whose source is shown.
        self.worth_saving: Item | None = None  # A reply just approved, which holds something new.
        self.undo: deque[Undo] = deque(maxlen=MAX_UNDO)
        self.guide: list[str] = []  # The steps of the demo's guide that are still to do.
        self.held_up = False  # Another process has kept a lock that this one needs.
        # These wait for the engine.
        self.name, self.model, self.mailbox, self.version = root.name, "", "", ""
        self.loaded_at = 0.0
        self.searches_by = ""  # Meaning or keywords.
        self.indexed: int | None = None  # Per cent, while a long indexing goes on.
        self.proposed_answers = 0
        self.unlearned_threads = 0  # Of past mail, until answers are first proposed from it.
        self.cannot_send = False  # No mailbox is connected, so only drafts can be made.
        self.allows_sending = False  # Some workflow lets a reviewer send.
        self.problems: list[Problem] = []
        self.changes: list[PolicyChange] = []

    @property
    def ticket(self) -> Ticket | None:
        return self.item.ticket if self.item else None

    @property
    def revision(self) -> Revision | None:
        revisions = self.item.revisions if self.item else []
        return revisions[max(0, len(revisions) - 1 - self.back)] if revisions else None

    @property
    def drafting(self) -> bool:
        """Whether the agent is at work on the selected item, or about to be."""
        if self.item and self.item.review:
            return self.item.review.id in self.redrafts
        return bool(self.ticket and self.ticket.state is TicketState.NEW)

    @property
    def spans(self) -> list[Span]:
        if self.drafting and self.trace:
            return self.trace.spans
        return self.item.spans if self.item else []

    @property
    def skill_files(self) -> list[str]:
        """Of the skills that ran for the selected item. The drafter's is last."""
        spans = self.item.spans if self.item and self.item.spans else self.spans
        drafter = self.item.run.plan.drafter if self.item and self.item.run else ""
        ordered = sorted(spans, key=lambda span: span.name == drafter)
        return [span.detail["file"] for span in ordered if "file" in span.detail]

    @property
    def streaming(self) -> Span | None:
        """The skill whose text is arriving now."""
        last = self.trace.spans[-1] if self.drafting and self.trace else None
        at_once = last is None or last.cached or last.model == "builtin"
        return last if last and not at_once and last.answer and "file" in last.detail else None

    @property
    def writing(self) -> Writing | None:
        return self.rewrites.get(self.item.review.id) if self.item and self.item.review else None

    @property
    def rewrite(self) -> Rewrite | None:
        """The one that made the text on screen."""
        made = self.item.run.plan.rewrite if self.item and self.item.run else None
        return made if made and self.revision and self.revision.body == made.text else None

    @property
    def is_covered(self) -> bool:
        """Whether the reply pane shows anything but the text that approving would send."""
        other_text = self.back or self.streaming or self.writing or self.translation
        return bool(other_text) or self.mode is Mode.REPLY

    @property
    def evidence(self) -> list[Evidence]:
        return self.revision.evidence if self.revision else []

    @property
    def suggestions(self) -> list[Passage]:
        """The near misses of a draft that leaves something unanswered, the nearest first."""
        item, shown = self.item, self.revision
        if not (item and item.run and shown and item.is_open) or self.is_covered or self.offer:
            return []
        near = item.run.plan.suggestions if any(f.kind in LEFT_OPEN for f in shown.flags) else []
        return [each for each in near if each.text.strip() not in shown.body]

    @property
    def offer(self) -> Offer | None:
        item, shown = self.item, self.revision
        if not (item and shown and item.is_open) or self.translation:
            return None
        if self.back:
            return Offer(f"Revision {shown.number}", shown.body)
        if shown.body != shown.draft and edited_from(item, shown) != shown.draft:
            return Offer("The agent's new draft", shown.draft)
        if item.left_behind and not any(each.edit for each in item.revisions):
            return Offer("Your edit of the withdrawn draft", item.left_behind)
        return None

    @property
    def link(self) -> str:
        """To the unsent mailbox draft, or else to the ticket in its own system."""
        ticket = self.ticket
        return (ticket.draft_link if ticket.drafted_at else "") or ticket.link if ticket else ""

    @property
    def lists_waiting(self) -> bool:
        return self.view in (QueueView.WAITING, QueueView.SNOOZED) or bool(self.search)

    @property
    def has_text(self) -> bool:
        return bool(self.item and (self.item.revisions or self.item.calls))

    @property
    def is_revised(self) -> bool:
        return bool(self.item and len(self.item.revisions) > 1)

    @property
    def is_pending(self) -> bool:
        return bool(self.item and self.item.is_pending)

    @property
    def is_approvable(self) -> bool:
        return self.is_pending and not self.back

    @property
    def is_sendable(self) -> bool:
        if self.item and self.item.is_open:
            return self.is_approvable and self.item.mail is not None
        if self.item and self.item.reminder and self.item.reminder.kind is ReminderKind.LEFTOVER:
            return True
        return bool(self.item and self.item.has_mailbox_draft)

    @property
    def has_others(self) -> bool:
        """Whether the reply that waits answers a mail with other people on it."""
        run = self.item.run if self.item and self.item.mail and self.item.is_open else None
        return bool(run and run.plan.addressing.others)

    @property
    def quote(self) -> str:
        """What the shown reply quotes."""
        calls = (
            self.revision.calls if self.back and self.revision else self.item and self.item.calls
        )
        return next((call.mail.quote for call in calls or () if call.mail and call.mail.quote), "")

    @property
    def is_editable(self) -> bool:
        return bool(self.item and self.item.is_open)

    @property
    def is_stuck(self) -> bool:
        return bool(self.item and self.item.is_stuck)

    @property
    def is_archivable(self) -> bool:
        return bool(self.item and self.item.is_left_in_inbox) and not self.is_stuck

    @property
    def is_question(self) -> bool:
        review = self.item.review if self.item else None
        return bool(review and review.is_open and review.step_type is StepType.ASK)

    @property
    def is_reply(self) -> bool:
        return bool(self.ticket and self.item and self.item.run and self.item.run.plan.is_reply)

    @property
    def is_redraftable(self) -> bool:
        return self.is_editable and self.is_reply

    @property
    def is_undoable(self) -> bool:
        """Whether the selected review is decided, and its run has not acted on that yet."""
        review, run = (self.item.review, self.item.run) if self.item else (None, None)
        return bool(review and run and review.is_decided and run.progress.review_id == review.id)

    @property
    def has_undo(self) -> bool:
        return bool(self.undo or self.is_undoable or (self.rewrite and self.is_editable))

    @property
    def is_unanswered(self) -> bool:
        """Whether this is a ticket with no review open."""
        in_review = self.ticket is None or self.ticket.state is TicketState.IN_REVIEW
        return not (in_review or self.is_editable or self.is_stuck)

    @property
    def is_undrafted(self) -> bool:
        has_no_run = self.item is not None and self.item.run is None
        waiting = (TicketState.NEW, TicketState.FAILED)
        return bool(has_no_run and self.ticket and self.ticket.state in waiting)

    @property
    def is_dispute_notice(self) -> bool:
        return bool(self.ticket and self.ticket.reason is Reason.DISPUTE_NOTICE)

    @property
    def is_answered(self) -> bool:
        ticket = self.ticket if self.is_unanswered else None
        return bool(
            ticket and ticket.state is TicketState.DONE and ticket.reason is not Reason.REJECTED
        )

    @property
    def is_set_aside(self) -> bool:
        if self.item and self.item.review and self.is_editable:
            return not self.is_pending or (self.item.review.snoozed_until or 0) > time.time()
        return bool(self.is_unanswered and self.ticket and self.ticket.state is not TicketState.NEW)


def edited_from(item: Item, shown: Revision) -> str:
    """The text that the reviewer last edited or had rewritten. A redraft may have replaced it."""
    earlier, by_reviewer = reversed(item.revisions[: shown.number]), (Origin.EDIT, Origin.REWRITE)
    return next((each for each in earlier if each.origin in by_reviewer), shown).draft
