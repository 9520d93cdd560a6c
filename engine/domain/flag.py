"""A mark on a draft that needs a second look."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class FlagKind(StrEnum):
    # These are found by checking the text.
    AMOUNT = "amount"
    DATE = "date"
    LINK = "link"
    ADDRESS = "address"
    ORDER = "order"
    PHONE = "phone"
    PROMISE = "promise"
    PLACEHOLDER = "placeholder"
    RECIPIENT = "recipient"
    INJECTION = "injection"
    HIDDEN = "hidden"
    UNCHECKED = "unchecked"
    SAMPLE = "sample"
    UNSUPPORTED = "unsupported"
    NOT_DONE = "not-done"
    ATTACHMENT = "attachment"
    NAME = "name"
    LANGUAGE = "language"
    QUESTION = "question"
    NOT_A_REPLY = "not-a-reply"
    # These are raised while an agent drafts.
    UNANSWERED = "unanswered"
    ONE_SKILL = "one-skill"
    SKILL_FAILED = "skill-failed"
    NOTE_IGNORED = "note-ignored"
    CITATION = "citation"
    STOPPED = "stopped"
    CLIPPED = "clipped"
    TOOL_NOT_RUN = "tool-not-run"
    OTHERS_MAIL = "others-mail"
    # These come from the ticket's history.
    NO_TEXT = "no-text"
    OUTDATED_DRAFT = "outdated-draft"
    APPROVAL_EXPIRED = "approval-expired"


@dataclass(frozen=True, slots=True)
class Flag:
    kind: FlagKind
    text: str  # What was flagged.
    note: str = ""  # Why it was flagged.


@dataclass(frozen=True, slots=True)
class MergedFlag:
    """Flags that differ only in what they point at. A person reads them as one line."""

    kind: FlagKind
    texts: list[str]
    note: str


def merged(flags: Iterable[Flag]) -> list[MergedFlag]:
    lines: dict[tuple[FlagKind, str], MergedFlag] = {}
    for flag in flags:
        line = lines.setdefault((flag.kind, flag.note), MergedFlag(flag.kind, [], flag.note))
        if flag.text and flag.text not in line.texts:
            line.texts.append(flag.text)
    return list(lines.values())
