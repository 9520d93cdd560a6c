"""Looking closer: context, the original, the trace's prompts, revisions and the diff."""

import asyncio
from functools import partial

import click
from textual import on

from engine.domain.trace import Span
from engine.views import queue
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.panes import Panes
from vocion_tui.console.main.state import DiffMode
from vocion_tui.console.pages import ticket, trace
from vocion_tui.console.text import COPIED, Page, as_json
from vocion_tui.console.widgets.trace import TraceTree

NOTHING_SELECTED, NO_TICKET = "Nothing is selected.", "This did not come from a ticket."
ONE_REVISION = "This draft has one revision, so there is nothing to compare."
NO_EVIDENCE = "Only a reply to a ticket has sentences that are checked."


class Looking(Panes):
    @in_turn(lambda screen: screen.state.item, NOTHING_SELECTED)
    async def action_context(self) -> None:
        page = partial(ticket.page, self.item, whole=True)
        await self.app.view(ticket.title(self.item), [("Context", page)])

    @in_turn(lambda screen: screen.state.ticket, NO_TICKET)
    async def action_original(self) -> None:
        from engine.mail.original import readable

        shown = self.ticket
        text = await asyncio.to_thread(readable, await queue.original(self.reader, shown.id))
        tabs = [("Original", text or f"{shown.subject}\n\n{shown.body}")]
        await self.app.view(f"Original of {shown.id}", tabs)

    @in_turn(lambda screen: screen.state.link, "There is no draft or ticket link to open.")
    async def action_open_link(self) -> None:
        """A ticket's link is anyone's text, so only a web address or our own draft is opened."""
        link = self.state.link
        self.app.copy_to_clipboard(link)
        self.say(f"Copied {link}")
        self.app.free_keys()
        if link.startswith(("https://", "http://")) or link == self.ticket.draft_link:
            await asyncio.to_thread(click.launch, link)

    @on(TraceTree.Opened)
    def _open_clicked_node(self) -> None:
        self.action_open_node()

    @in_turn(lambda screen: screen.pane is screen.trace)
    async def action_open_node(self) -> None:
        from engine.views import versions

        if (node := self.trace.node) is None:
            return
        tabs: list[tuple[str, Page | str]]
        if isinstance(node.subject, Span):
            tabs = trace.span_tabs(node.subject)
            if file := node.subject.detail.get("file"):
                live = self.state.trace if self.state.drafting else None
                version = (live or self.item).version
                texts = await versions.texts(self.reader, version)
                tabs.insert(2, (f"SKILL.md at {version[:7]}", texts.get(file, "")))
        else:
            tabs = [("Fields", node.subject)]
        await self.app.view(node.label.plain, tabs)

    @in_turn(lambda screen: screen.state.is_revised, ONE_REVISION)
    async def action_diff_mode(self) -> None:
        modes = list(DiffMode)
        self.state.diff_mode = modes[(modes.index(self.state.diff_mode) + 1) % len(modes)]
        self.say(f"Diff: {self.state.diff_mode}.")
        self.draw()

    @in_turn(lambda screen: screen.state.is_revised, ONE_REVISION)
    async def action_step_back(self, steps: int) -> None:
        self.show_plainly()
        self.state.back = max(0, min(self.state.back + steps, len(self.item.revisions) - 1))
        self.draw(keep_place=False)

    @in_turn(lambda screen: screen.state.evidence, NO_EVIDENCE)
    async def action_step_sentence(self, step: int) -> None:
        """The ticket pane shows each sentence's source. Past either end, the ticket is back."""
        state, count = self.state, len(self.state.evidence)
        start = -1 if step > 0 else count
        index = (start if state.sentence is None else state.sentence) + step
        if state.sentence is None or not 0 <= index < count:
            self.show_plainly()
        if 0 <= index < count:
            state.sentence = index
            self.remove_class("-zoomed")
            self.draw_ticket(keep_place=False)
            self.draw()
            self.reply.reveal_sentence()

    @in_turn(lambda screen: screen.state.has_text, "There is no reply to copy.")
    async def action_copy(self) -> None:
        item, shown = self.item, self.state.revision
        text = (item.typing or {}).get("body") or (shown.body if shown else "")
        self.app.copy_to_clipboard(text or as_json([call.input for call in item.calls]))
        self.say(COPIED)
