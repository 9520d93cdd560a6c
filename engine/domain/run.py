"""A run is one execution of a workflow: the plan that it began with, and how far it is."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, NamedTuple

from engine.domain.attachment import Attachment
from engine.domain.flag import Flag
from engine.domain.knowledge import Passage
from engine.domain.mail import MAIL_ACTIONS, Addressing, Mail, MailboxDraft, Thread
from engine.domain.moves import Moves
from engine.text import Json

# Two sources of a plan's evidence: what the reviewer wrote, and our earlier replies.
REVIEWER, HISTORY = "reviewer", "history"


class RunKind(StrEnum):
    WORKFLOW = auto()
    ACTION = auto()  # One call that a model or an outside agent proposed.
    MISSION = auto()
    # A person begins these three. None is a reply for learning, replay or the stats.
    MAIL = auto()
    FORWARD = auto()
    NUDGE = auto()


OWN_MAIL = (RunKind.MAIL, RunKind.FORWARD, RunKind.NUDGE)


class RunState(StrEnum):
    RUNNING = auto()
    PAUSED = auto()  # It waits for a review.
    COMPLETED = auto()
    FAILED = auto()
    CANCELLED = auto()


RUNNING, PAUSED, COMPLETED, FAILED, CANCELLED = RunState
MOVES: Moves[RunState] = {
    RUNNING: {PAUSED, COMPLETED, FAILED, CANCELLED},
    PAUSED: {RUNNING, CANCELLED},
    FAILED: {RUNNING, PAUSED, CANCELLED},
    CANCELLED: {PAUSED},  # A rejection or a skip is undone.
    COMPLETED: set(),
}


class StepType(StrEnum):
    APPROVE = auto()
    ASK = auto()
    ACTION = auto()
    SYNC = auto()


@dataclass(frozen=True, slots=True)
class Step:
    """A step as the workflow's YAML gave it. docs/workflows.md says which keys each type has."""

    name: str
    type: StepType
    prompt: str = ""
    reviews: str | None = None
    default: str = ""
    output_as: str | None = None
    action: str = ""
    input: Json | str = ""
    sources: tuple[str, ...] = ()

    @property
    def is_mail(self) -> bool:
        return self.action in MAIL_ACTIONS

    @property
    def output_names(self) -> list[str]:
        return [self.name, self.output_as] if self.output_as else [self.name]

    @property
    def templates(self) -> list[object]:
        """Every value that may hold a `{{reference}}`."""
        return [self.input, self.default, self.prompt]


class Search(NamedTuple):
    agent: str
    model: str
    query: str
    found: str  # A hash of the passages.


@dataclass(frozen=True, slots=True)
class Dependencies:
    """What a draft rests on. A save can make it stale only by changing one of these."""

    parts: dict[str, str] = field(default_factory=dict)  # Each agent, skill or workflow → a hash.
    knowledge: str = ""  # A hash of all that a search could find.
    searches: tuple[Search, ...] = ()


@dataclass(frozen=True, slots=True)
class Rewrite:
    asked: str  # The reviewer's note, or a name such as "shorter", "expand" or "translate".
    of_revision: int  # The number of the revision that was rewritten.
    text: str  # What came of it.


@dataclass(frozen=True, slots=True)
class Plan:
    """It is fixed at the start, so a later change to the files never changes a run."""

    workflow: str
    kind: RunKind
    title: str
    version: str
    steps: list[Step]
    input: Json
    input_schema: Json | None = None
    trigger: Json = field(default_factory=dict)
    ticket_id: str | None = None
    turn: int = 0  # The ticket's turn that the run belongs to.
    thread: Thread = field(default_factory=Thread)
    addressing: Addressing = field(default_factory=Addressing)  # Only a reply has any.
    forward_of: str | None = None  # The ticket that it forwards.
    ttl: float | None = None  # A shorter deadline than the policy's.
    attachments: tuple[Attachment, ...] = ()  # Stored files, which its first mail carries.
    # The rest describes an agent's work.
    agent: str = ""
    drafter: str = ""  # The skill that wrote the reply.
    trace_id: int | None = None
    summary: str = ""
    passages: list[Passage] = field(default_factory=list)
    suggestions: list[Passage] = field(default_factory=list)  # Near misses, for the reviewer.
    # Other texts that bear out the draft: a tool's result, our earlier mail, a reviewer's words.
    evidence: list[Passage] = field(default_factory=list)
    attached_text: str = ""  # What the agent read of the customer's attachments.
    known: list[str] = field(default_factory=list)  # Facts that the workspace's own files state.
    flags: list[Flag] = field(default_factory=list)  # Those that were raised while drafting.
    confidence: float | None = None
    dependencies: Dependencies = field(default_factory=Dependencies)
    note: str = ""  # What the reviewer asked of a redraft.
    signature: str = ""  # What the engine added below the draft.
    rewrite: Rewrite | None = None  # The last one. `input` still holds the agent's own text.

    @property
    def reviewers_words(self) -> list[Passage]:
        return [each for each in self.evidence if each.source == REVIEWER]

    @property
    def is_reply(self) -> bool:
        """Whether this run answers its ticket, as opposed to a tool call made along the way."""
        return self.ticket_id is not None and self.kind in (RunKind.WORKFLOW, RunKind.NUDGE)

    @property
    def is_opening(self) -> bool:
        """Whether its mail starts a conversation."""
        return self.kind in (RunKind.MAIL, RunKind.FORWARD)


@dataclass(slots=True)
class Progress:
    input: Json  # With the reviewer's edits.
    at: int = 0  # The index of the current step.
    outputs: dict[str, Any] = field(default_factory=dict)  # By step.
    review_id: int | None = None  # The review of the current step, until the run acts on it.
    held: Json | None = None  # The arguments of the current step's call, while the policy holds it.
    approved: dict[str, Json] = field(default_factory=dict)  # The arguments approved for each step.
    approved_in: int | None = None  # The last review that was approved.
    sends: str = ""  # The mail step that the last approval chose to send, and not to draft.
    replaces: int | None = None  # The review that a redraft takes over.
    carried: dict[str, Any] = field(default_factory=dict)  # Outputs of the run that was replaced.
    withdrawn: str = ""  # Once this says why, the run starts nothing more.


@dataclass(slots=True)
class Run:
    id: int
    plan: Plan
    progress: Progress
    state: RunState = RUNNING
    due_at: float = 0  # A running run goes on at this time.
    error: str = ""  # Why it failed or was cancelled or, while it is running, why it waits.
    created_at: float = 0
    ended_at: float | None = None

    @property
    def step(self) -> Step:
        return self.plan.steps[self.progress.at]

    @property
    def is_stuck(self) -> bool:
        """Whether it has failed, or waits for a service."""
        return self.state in (RUNNING, FAILED) and bool(self.error)

    @property
    def mailbox_draft(self) -> MailboxDraft | None:
        """The draft that it sends, if that is what it is for."""
        first = self.plan.steps[0]
        approved = self.progress.approved.get(first.name, {}) if first.is_mail else {}
        return Mail.of(approved).mailbox_draft

    @property
    def has_replied(self) -> bool:
        """Whether it is past its last mail step."""
        mail_steps = [index for index, step in enumerate(self.plan.steps) if step.is_mail]
        return bool(mail_steps) and self.progress.at > mail_steps[-1]

    def scope(self, progress: Progress | None = None) -> Json:
        """What a template can refer to, now or with another progress."""
        progress = progress or self.progress
        steps = {name: {"output": output} for name, output in progress.outputs.items()}
        return {"input": progress.input, "trigger": self.plan.trigger, "steps": steps}

    def finish_step(self, output: object) -> None:
        self.progress.outputs |= dict.fromkeys(self.step.output_names, output)
        self.progress.at += 1
