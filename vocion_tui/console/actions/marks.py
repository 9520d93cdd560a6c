"""Marking several drafts, and deciding them together."""

import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path

from rich.text import Text

from engine.errors import VocionError
from engine.store.db import Db
from engine.text import one_line, plural
from engine.views.item import Item
from engine.workflows import decisions
from vocion_tui.console.actions import intent
from vocion_tui.console.actions.deciding import approve_held, name, offer_undo
from vocion_tui.console.desk import Desk
from vocion_tui.console.pages import reply
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.state import State
from vocion_tui.console.text import heading, line

MAX_MARKS = 200


async def toggle(desk: Desk) -> None:
    marks = desk.state.marks
    if desk.item.key not in marks and len(marks) >= MAX_MARKS:
        desk.say(f"At most {MAX_MARKS} can be marked at once.", "warn")
        return
    marks.symmetric_difference_update({desk.item.key})
    await desk.listing.select(by=1)
    desk.draw()


async def toggle_all(desk: Desk) -> None:
    marks, reviews = desk.state.marks, [key for key in desk.queue.keys if key[0] == "r"]
    marks.symmetric_difference_update(set(marks) or reviews[:MAX_MARKS])
    if marks and len(reviews) > MAX_MARKS:
        desk.say(f"Marked the first {MAX_MARKS}, which is the most at once.")
    desk.draw()


async def approve(desk: Desk) -> None:
    if not intent.is_meant(desk):
        return
    marked = await desk.session.store.read(_marked, desk)
    ready = [item for item in marked if not _needs_a_look(item)]
    counts = Counter(filter(None, map(_needs_a_look, marked)))
    left_out = ", ".join(f"{count} {why}" for why, count in counts.items())
    if not ready:
        desk.say(
            f"Each of these needs its own decision: {left_out}.", "warn", "`esc` unmarks them."
        )
        return
    count = plural(len(ready), "draft")
    if await desk.ask(Confirm(f"Approve {count}?", partial(_page, ready, left_out), "approve")):
        await _decide(desk, ready, partial(approve_held, desk), "✓ Approved")


async def reject(desk: Desk) -> None:
    async def refuse(item: Item) -> None:
        assert item.review
        await decisions.reject(desk.engine, item.review.id, reason=reason or "")

    marked = [item for item in await desk.session.store.read(_marked, desk) if item.pending]
    question = Prompt(f"Reject {plural(len(marked), 'draft')}?", "Why? (optional)", "reject them")
    if (reason := await desk.ask(question)) is not None:
        await _decide(desk, marked, refuse, "✗ Rejected")


async def _decide(
    desk: Desk, items: list[Item], decide: Callable[[Item], Awaitable[None]], did: str
) -> None:
    done, refusal = [], ""
    for item in items:
        try:
            await decide(item)
            done.append(item)
        except VocionError as error:
            refusal = f" {error}"
    desk.state.marks.clear()
    said = f"{did} {len(done)} of {len(items)}.{refusal}"
    desk.say(said, "warn" if refusal else "good", "`z` undoes it." if done else "")
    if done:
        desk.presses.decided(offer_undo(desk, done))
    await desk.listing.refresh()


def _marked(db: Db, desk: Desk) -> list[Item]:
    keys = (key for key in desk.queue.keys if key in desk.state.marks)
    return [item for key in keys if (item := desk.session.item(db, key))]


def _needs_a_look(item: Item) -> str:
    """Why this one must be decided by itself, if it must."""
    if not (item.pending and item.review):
        return "not waiting"
    reasons = {
        "flagged": item.revisions[-1].flags,
        "to be sent live": item.live,
        "blocked": any(call.get("verdict") == "block" for call in item.calls),
        "asking a question": item.review.step_type == "ask",
        "being edited": item.typing,
    }
    return next((why for why, holds in reasons.items() if holds), "")


def _page(ready: list[Item], left_out: str, width: int) -> Iterator[Text]:
    if left_out:
        yield from (line((f"Left out, to decide one by one: {left_out}.", "warn")), Text())
    for item in ready:
        yield line(
            "● ",
            (name(item), "strong"),
            " ",
            (one_line(item.review.title if item.review else "", 40), "muted"),
        )
    state = State(Path(), demo=False)
    state.diff_mode = "final text"
    for state.item in ready:
        yield from (Text(), heading(name(state.item), width))
        yield from reply.page(state, width, height=sys.maxsize)
