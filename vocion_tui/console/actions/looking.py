"""Looking closer: context, the original, the trace's prompts, revisions and the diff."""

import asyncio
from functools import partial

import click

from engine.decoding import decode
from engine.store import versions
from engine.text import Json
from engine.trace import Span
from engine.views import item as items
from vocion_tui.console.desk import Desk
from vocion_tui.console.pages import ticket
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.state import DIFF_MODES
from vocion_tui.console.text import COPIED, Page, as_json, dollars


async def context(desk: Desk) -> None:
    page = partial(ticket.page, desk.item, whole=True)
    await desk.app.push_screen(Viewer(ticket.title(desk.item), [("Context", page)]))


async def original(desk: Desk) -> None:
    found = desk.item.ticket
    assert found
    raw = await desk.session.store.read(items.original, found.id)
    text = decode(raw) or f"{found.subject}\n\n{found.body}"
    await desk.app.push_screen(Viewer(f"Original of {found.id}", [("Original", text)]))


async def open_link(desk: Desk) -> None:
    """A ticket's link is anyone's text, so only a web address or our own draft is opened."""
    found = desk.item.ticket
    assert found
    link = found.draft_link if found.drafted_at and found.draft_link else found.link
    desk.app.copy_to_clipboard(link)
    desk.say(f"Copied {link}")
    desk.free_keys()
    if link.startswith(("https://", "http://")) or link == found.draft_link:
        await asyncio.to_thread(click.launch, link)


async def open_node(desk: Desk) -> None:
    if (node := desk.trace.node) is None:
        return
    tabs: list[tuple[str, Page | str]]
    if isinstance(span := node.subject, Span):
        tabs = span_tabs(span)
        if file := span.detail.get("file"):
            live = desk.state.trace if desk.state.drafting else None
            version = (live or desk.item).version
            files = await desk.session.store.read(versions.files, version)
            text = decode(files.get(file, b""))
            tabs.insert(2, (f"SKILL.md at {version[:7]}", text))
    else:
        tabs = [("Fields", partial(ticket.fields, span))]
    await desk.app.push_screen(Viewer(node.label.plain, tabs))


def span_tabs(span: Span) -> list[tuple[str, Page | str]]:
    facts: Json = {
        "model": span.model,
        "seconds": span.seconds and round(span.seconds, 4),
        "cached": span.cached,
        "tokens in": span.tokens_in,
        "tokens out": span.tokens_out,
        "cost": span.model and dollars(span.cost),
        "error": span.error,
        "clipped": span.detail.get("clipped"),
    }
    asked = {"search": "Query", "tool": "Arguments"}.get(span.kind, "Prompt")
    tabs: list[tuple[str, Page | str]] = [(asked, span.prompt), ("Answer", span.answer)]
    if found := span.detail.get("passages"):
        tabs.insert(0, ("Passages", partial(ticket.passages, found)))
    known = {name: value for name, value in facts.items() if value}
    return [tab for tab in tabs if tab[1]] + [("Facts", partial(ticket.fields, known))]


async def diff_mode(desk: Desk) -> None:
    state = desk.state
    state.diff_mode = DIFF_MODES[(DIFF_MODES.index(state.diff_mode) + 1) % len(DIFF_MODES)]
    desk.say(f"Diff: {state.diff_mode}.")
    desk.draw()


async def step(desk: Desk, back: int) -> None:
    desk.state.back = max(0, min(desk.state.back + back, len(desk.item.revisions) - 1))
    desk.draw(keep_place=False)


async def copy(desk: Desk) -> None:
    item, shown = desk.item, desk.state.revision
    text = (item.typing or {}).get("body") or (shown.body if shown else "")
    desk.app.copy_to_clipboard(text or as_json([call["input"] for call in item.calls]))
    desk.say(COPIED)
