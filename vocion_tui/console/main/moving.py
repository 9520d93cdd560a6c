"""Moving about: rows, panes, views and search. None of it needs the engine."""

from functools import partial

from textual import events, on
from textual.widgets import Input

from engine.domain.item import REVIEW
from engine.domain.queue import QueueView
from engine.views import queue
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.panes import Panes
from vocion_tui.console.main.state import Mode
from vocion_tui.console.pages import bars
from vocion_tui.console.screens.dialogs import Choose
from vocion_tui.console.widgets.lines import FAR, Lines
from vocion_tui.console.widgets.queue import QueuePane
from vocion_tui.console.widgets.trace import TraceTree

SEARCH_HINT = "Search names, subjects, messages and replies, in every view"


class Moving(Panes):
    _is_catching_up = False

    @property
    def _text_pane(self) -> Lines | TraceTree | None:
        return self.pane if isinstance(self.pane, Lines | TraceTree) else None

    def _is_searching(self) -> bool:
        return self.state.mode is Mode.SEARCH

    async def _move(self, lines: int) -> None:
        if pane := self._text_pane:
            pane.move(lines)
        else:
            await self.listing.select(by=lines)

    @in_turn(needs_engine=False)
    async def action_move(self, lines: int) -> None:
        await self._move(lines)

    @in_turn(needs_engine=False)
    async def action_page(self, pages: int) -> None:
        pane = self._text_pane
        await self._move(pages * (max(1, pane.size.height - 1) if pane else self.queue.page))

    @in_turn(needs_engine=False)
    async def action_first(self) -> None:
        await self._move(-FAR)

    @in_turn(needs_engine=False)
    async def action_last(self) -> None:
        if isinstance(self.pane, Lines):
            self.app.free_keys()
            await self.pane.to_end()
        else:
            await self._move(FAR)

    @in_turn(needs_engine=False)
    async def action_scroll_reply(self, direction: int) -> None:
        """From the queue this scrolls the reply, and in any other pane that pane."""
        pane = self._text_pane or self.reply
        pane.move(direction * max(1, pane.size.height // 2))

    @in_turn(needs_engine=False)
    async def action_scroll_ticket(self, direction: int) -> None:
        self.ticket_pane.move(direction * max(1, self.ticket_pane.size.height // 2))

    @in_turn(lambda screen: screen.pane is screen.trace, needs_engine=False)
    async def action_fold(self) -> None:
        self.trace.fold()

    @in_turn(needs_engine=False)
    async def action_focus_pane(self, index: int) -> None:
        self.focus_pane(self.panes[index])

    @in_turn(needs_engine=False)
    async def action_next_pane(self, step: int) -> None:
        self.focus_pane(self.panes[(self.panes.index(self.pane) + step) % len(self.panes)])

    @in_turn(needs_engine=False)
    async def action_zoom(self) -> None:
        self.toggle_class("-zoomed")

    @in_turn(needs_engine=False)
    async def action_next_view(self, step: int) -> None:
        views = bars.views(self.state)
        await self._show_view(views[(views.index(self.state.view) + step) % len(views)])

    @in_turn(needs_engine=False)
    async def action_view(self, view: str) -> None:
        await self._show_view(QueueView(view))

    async def _show_view(self, view: QueueView, key: str | None = None) -> None:
        self.state.view, self.state.search = view, ""
        self.state.marks.clear()
        self.focus_pane(self.queue)
        await self.listing.refresh(key, index=None if key else 0)

    @in_turn(needs_engine=False)
    async def action_filter(self) -> None:
        state = self.state
        counts = await queue.label_counts(self.reader, state.view)
        if not (counts or state.label):
            return self.say(
                "Nothing here has a label.", advice="A skill with `gives: labels` adds them."
            )
        options = [(str(label), f"{count:,}") for label, count in counts.items()]
        if answer := await self.app.ask(Choose("Show only", [*options, ("All", "no filter")])):
            state.label = [*counts, None][answer[0]]
            await self._show_view(state.view)
        return None

    async def visit(self, review_id: int) -> None:
        """Come back from any other screen, with this review selected."""
        key = f"{REVIEW}{review_id}"
        for view in QueueView:
            if key in await queue.keys(self.reader, view):
                self.state.label = None
                await self._show_view(view, key)
                while self.app.screen is not self:
                    await self.app.pop_screen()
                return
        self.app.say(f"Review {review_id} is in no list now. `vocion reviews show` has it.", "warn")

    @in_turn(needs_engine=False)
    async def action_back(self) -> None:
        state, review = self.state, self.state.item.review if self.state.item else None
        if self.has_class("-zoomed"):
            self.remove_class("-zoomed")
        elif state.writing:
            state.writing.worker.cancel()
            self.say("Stopped. The text is as it was.")
        elif state.translation or state.translating or state.sentence is not None:
            self.show_plainly()
        elif redraft := state.batch or state.redrafts.get(review.id if review else 0):
            redraft.cancel()
            self.say("The redraft was stopped.")
        elif state.back or state.marks:
            state.back = 0
            state.marks.clear()
            self.draw()
        elif self.pane is not self.queue:
            self.focus_pane(self.queue)
        elif state.search:
            await self._leave_search(keep=False)
        elif state.label:
            state.label = None
            await self.listing.refresh()
        elif state.view is not QueueView.WAITING:
            await self._show_view(QueueView.WAITING)

    @on(QueuePane.Picked)
    def _pick_row(self, event: QueuePane.Picked) -> None:
        if self.state.mode in (None, Mode.SEARCH):
            self.start_worker(partial(self.listing.select, to=event.index))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and event.widget in self.panes:
            if self.editor_pane:
                self.set_focus(self.editor_pane.area)
            elif self._is_searching():
                self.action_keep_search()
            elif event.widget is not self.pane:
                self.focus_pane(event.widget)

    @in_turn(needs_engine=False)
    async def action_search(self) -> None:
        self.remove_class("-zoomed")
        self.focus_pane(self.queue)
        field = Input(self.state.search, SEARCH_HINT, id="search")
        field.cursor_blink = False
        await self.mount(field, after=self.grid)
        self.state.mode = Mode.SEARCH
        self.set_focus(field)
        self.draw_bars()

    @on(Input.Changed, "#search")
    def _search_changed(self, event: Input.Changed) -> None:
        async def catch_up() -> None:
            """One search runs at a time, each for the newest text."""
            try:
                while self._is_searching() and self.state.search != event.input.value.strip():
                    self.state.search = event.input.value.strip()
                    await self.listing.refresh(index=0)
            finally:
                self._is_catching_up = False

        if not self._is_catching_up:
            self._is_catching_up = True
            self.start_worker(catch_up)

    @in_turn(_is_searching, while_typing=True, needs_engine=False)
    async def action_next_match(self, rows: int) -> None:
        await self.listing.select(by=rows)

    @in_turn(_is_searching, while_typing=True, needs_engine=False)
    async def action_keep_search(self) -> None:
        await self._leave_search(keep=True)

    @in_turn(_is_searching, while_typing=True, needs_engine=False)
    async def action_end_search(self) -> None:
        await self._leave_search(keep=False)

    async def _leave_search(self, *, keep: bool) -> None:
        field = self.query_one_optional("#search", Input)
        text = field.value.strip() if field and keep else ""
        is_new = keep and text != self.state.search
        self.state.mode, self.state.search = None, text
        self.focus_pane(self.queue)
        await self.listing.refresh(index=0 if is_new else None)
        if field:
            await self.take_away(field)
