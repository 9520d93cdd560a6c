"""A call is one use of an action: first as a review shows it, then as the outbox records it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Literal

from engine.domain.attachment import File
from engine.domain.mail import MAIL_ACTIONS, Mail, MailboxDraft, Thread
from engine.domain.moves import Moves
from engine.text import Json

Risk = Literal["read", "write", "destructive"]


class Verdict(StrEnum):
    """The policy's answer for a call, from the most lenient to the strictest."""

    RUN = auto()
    HOLD = auto()
    BLOCK = auto()


class ReleasedBy(StrEnum):
    REVIEW = auto()
    POLICY = auto()
    TRUST = auto()
    SETTING = auto()  # The operator opted in when connecting the mailbox.


class CallState(StrEnum):
    STARTED = auto()  # The intent is recorded. After a crash, its effect is looked for.
    WAITING = auto()  # It did not happen, and will be tried again.
    DONE = auto()
    FAILED = auto()  # The service refused it.
    UNKNOWN = auto()  # Nobody can tell whether it happened, so a person must choose.
    BLOCKED = auto()


STARTED, WAITING, DONE, FAILED, UNKNOWN, BLOCKED = CallState
MOVES: Moves[CallState] = {
    STARTED: {WAITING, DONE, FAILED, UNKNOWN},
    WAITING: {STARTED, BLOCKED},
    FAILED: {STARTED, BLOCKED},
    UNKNOWN: {STARTED, BLOCKED, DONE},
    BLOCKED: {STARTED},
    DONE: set(),
}


@dataclass(frozen=True, slots=True)
class ProposedCall:
    """A call exactly as it will run if its review is approved."""

    step: str
    action: str
    input: Json
    verdict: Verdict = Verdict.HOLD
    reason: str = ""
    invalid: bool = False  # It cannot run as it stands, and `reason` says why.

    @property
    def mail(self) -> Mail | None:
        return Mail.of(self.input) if self.action in MAIL_ACTIONS else None

    def live_if(self, step: str) -> "ProposedCall":
        """As a live send, if it is of the step that a reviewer chose to send."""
        return replace(self, input=self.input | {"draft": False}) if self.step == step else self


@dataclass(frozen=True, slots=True)
class Call:
    """A row of the outbox."""

    action: str
    input: Json
    key: str  # It is recorded before the first attempt, and marks the effect as ours.
    started_at: float
    thread: Thread = field(default_factory=Thread)  # Its run supplies this for an attempt.
    run_id: int = 0
    step: str = ""
    risk: Risk = "write"
    released_by: ReleasedBy = ReleasedBy.REVIEW
    state: CallState = STARTED
    ended_at: float | None = None
    result: Json = field(default_factory=dict)
    error: str = ""
    files: tuple[File, ...] = ()  # Its attachments with their bytes, supplied for an attempt.

    @property
    def mail(self) -> Mail | None:
        return Mail.of(self.input) if self.action in MAIL_ACTIONS else None

    @property
    def made_a_draft(self) -> bool:
        """A mail that was looked for after a crash may be found in Sent, though it was a draft."""
        return bool(self.mail and self.mail.draft) and self.result.get("mode") != "sent"

    @property
    def draft_made(self) -> MailboxDraft:
        """How to know the draft of a call that `made_a_draft`."""
        return MailboxDraft(self.key, self.started_at, self.result.get("draftId", ""))

    @property
    def may_have_happened(self) -> bool:
        return self.state in (STARTED, UNKNOWN)

    @property
    def outcome(self) -> CallState | None:
        """How it ended, or None while it is on its way. A lost answer counts as unknown."""
        if self.state is STARTED and self.error:
            return UNKNOWN
        return None if self.state in (STARTED, WAITING) else self.state
