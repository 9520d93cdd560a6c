"""What the desk is showing. The pages draw it, and the key table asks it which keys apply."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.gate.reviews import Revision
from engine.records import Problem
from engine.text import Json
from engine.trace import Span, Trace
from engine.views.item import Item

if TYPE_CHECKING:
    from engine.gate.acceptance import Change

DIFF_MODES = ("inline", "side by side", "final text")
MAX_UNDO = 50


class State:
    def __init__(self, root: Path, *, demo: bool) -> None:
        self.root, self.demo = root, demo
        self.view, self.search = "waiting", ""
        self.counts: dict[str, int] = {}
        self.item: Item | None = None
        self.marks: set[str] = set()
        self.pane = "queue"
        self.diff_mode = DIFF_MODES[0]
        self.back = 0  # How many revisions before the current one is on screen.
        self.mode = ""  # search, reply or file, while keys type.
        self.typed: Json | None = None  # The editor's fields, for the live diff.
        self.typed_over = 0  # The number of the revision that the editor opened on.
        self.trace: Trace | None = None  # The selected ticket's, as it fills in.
        self.redrafts: dict[int, asyncio.Task[None]] = {}  # By review.
        self.batch: asyncio.Task[None] | None = None  # The redraft of all stale drafts.
        # Each takes something back, and says what.
        self.undo: deque[Callable[[], Awaitable[str]]] = deque(maxlen=MAX_UNDO)
        self.guide: list[str] = []  # The steps of the demo's guide that are still to do.
        self.leaving = False  # What was approved is being delivered, and then the console ends.
        self.held_up = False  # Another process has kept a lock that this one needs.
        # These wait for the engine.
        self.name, self.model, self.mailbox, self.version = root.name, "", "", ""
        self.loaded_at = 0.0
        self.cannot_send = False  # No mailbox is connected, so only drafts can be made.
        self.problems: list[Problem] = []
        self.changes: list[Change] = []

    @property
    def revision(self) -> Revision | None:
        revisions = self.item.revisions if self.item else []
        return revisions[max(0, len(revisions) - 1 - self.back)] if revisions else None

    @property
    def drafting(self) -> bool:
        """Whether the agent is at work on the selected item, or about to be."""
        if self.item and self.item.review:
            return self.item.review.id in self.redrafts
        return bool(self.item and self.item.ticket and self.item.ticket.state == "new")

    @property
    def spans(self) -> list[Span]:
        if self.drafting and self.trace:
            return self.trace.spans
        return self.item.spans if self.item else []

    @property
    def skill_files(self) -> list[str]:
        """Of the skills that ran for the selected item. The drafter's is last."""
        spans = self.item.spans if self.item and self.item.spans else self.spans
        return [span.detail["file"] for span in spans if "file" in span.detail]

    @property
    def streaming(self) -> Span | None:
        """The skill whose text is arriving now."""
        last = self.trace.spans[-1] if self.drafting and self.trace else None
        at_once = last is None or last.cached or last.model == "builtin"
        return last if last and not at_once and last.answer and "file" in last.detail else None

    @property
    def offer(self) -> tuple[str, str] | None:
        """Another text for this reply, and what it is."""
        item, shown = self.item, self.revision
        if not (item and shown and item.open):
            return None
        if self.back:
            return f"Revision {shown.number}", shown.body
        if shown.body != shown.draft and edited_from(item, shown) != shown.draft:
            return "The agent's new draft", shown.draft
        if item.left_behind and not any(each.edit for each in item.revisions):
            return "Your edit of the withdrawn draft", item.left_behind
        return None


def edited_from(item: Item, shown: Revision) -> str:
    """The agent's text that the reviewer last edited. A redraft may have replaced it since."""
    edits = (each for each in reversed(item.revisions[: shown.number]) if each.origin == "edit")
    return next(edits, shown).draft
