"""A review is a run's wait for a person. A revision is one version of what it shows."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from engine.domain.call import ProposedCall
from engine.domain.evidence import Evidence
from engine.domain.flag import Flag
from engine.domain.mail import Mail
from engine.domain.moves import Moves
from engine.domain.run import RunKind, StepType
from engine.text import Json

# What stands in an editor: `body` with or without a mail's headers, or `arguments` as JSON.
Fields = dict[str, str]


class ReviewState(StrEnum):
    PENDING = auto()
    APPROVED = auto()
    REJECTED = auto()
    EXPIRED = auto()
    WITHDRAWN = auto()  # The ticket moved on before the review had any effect.


PENDING, APPROVED, REJECTED, EXPIRED, WITHDRAWN = ReviewState
MOVES: Moves[ReviewState] = {
    PENDING: {APPROVED, REJECTED, EXPIRED, WITHDRAWN},
    APPROVED: {PENDING, WITHDRAWN},  # Both only until its calls are made.
    REJECTED: {PENDING},
    EXPIRED: {PENDING, WITHDRAWN},
    WITHDRAWN: {PENDING},  # A redraft takes it over, or a skip is undone.
}


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    run_id: int
    ticket_id: str | None
    kind: RunKind
    step: str
    step_type: StepType
    title: str
    state: ReviewState  # Past its deadline it reads as expired, even if nothing ran at that time.
    revision: int  # The number of the current one.
    hash: str
    edited: bool
    stale: bool  # A file that fed the draft has changed.
    created_at: float
    expires_at: float
    snoozed_until: float | None
    assigned_to: str | None
    note: str | None
    decided_at: float | None
    decided_by: str | None
    reason: str  # Why it was rejected or withdrawn, in words for a person.

    @property
    def is_open(self) -> bool:
        return self.state in (PENDING, EXPIRED)

    @property
    def is_decided(self) -> bool:
        return self.state in (APPROVED, REJECTED)


@dataclass(frozen=True, slots=True)
class Edit:
    """A reviewer's changes, by key. docs/workflows.md says what each key changes."""

    changes: Json = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __or__(self, later: "Edit") -> "Edit":
        return Edit(self.changes | later.changes)

    @property
    def body(self) -> str | None:
        text = self.changes.get("body")
        return text if isinstance(text, str) else None

    def only(self, *keys: str) -> "Edit":
        return Edit({key: value for key, value in self.changes.items() if key in keys})

    def without(self, *keys: str) -> "Edit":
        return Edit({key: value for key, value in self.changes.items() if key not in keys})

    def applied_to(self, arguments: Json) -> Json:
        """A change to null removes its argument."""
        return {
            key: value for key, value in (arguments | self.changes).items() if value is not None
        }


class Origin(StrEnum):
    DRAFT = auto()
    REDRAFT = auto()
    EDIT = auto()
    REWRITE = auto()  # A model changed the text on screen, as the reviewer asked.


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    run_id: int
    origin: Origin
    created_at: float
    hash: str
    draft: str  # The text under review, as it was proposed.
    body: str  # The same text with the reviewer's edit.
    edit: Edit
    calls: list[ProposedCall]
    flags: list[Flag]
    evidence: list[Evidence] = field(default_factory=list)  # For each sentence of `body`.

    @property
    def mail(self) -> Mail | None:
        return next(filter(None, (call.mail for call in self.calls)), None)
