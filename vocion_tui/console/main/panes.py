"""The main screen's four panes between its bars, drawn from its state."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.timer import Timer
from textual.widget import Widget

from engine.domain.item import Item
from engine.domain.queue import QueueView
from engine.domain.review import Review
from engine.domain.ticket import Ticket
from vocion_tui.console.main.listing import Listing
from vocion_tui.console.main.state import Mode, State
from vocion_tui.console.pages import bars, evidence, quotation, reply, ticket, trace, translation
from vocion_tui.console.rhythm import now
from vocion_tui.console.screens.base import WIDE, ConsoleScreen
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.text import message
from vocion_tui.console.widgets.lines import Lines
from vocion_tui.console.widgets.queue import QueuePane
from vocion_tui.console.widgets.reply import ReplyPane
from vocion_tui.console.widgets.trace import TraceTree

if TYPE_CHECKING:
    from vocion_tui.console.widgets.editor import EditorPane

MESSAGE_SECONDS, ERROR_SECONDS = 5.0, 12.0
STREAM_SECONDS = 0.05


class Panes(ConsoleScreen):
    def __init__(self) -> None:
        super().__init__()
        self.session = self.app.session
        self.state = State(self.session.root, demo=self.session.demo)
        self.listing = Listing(self)
        self.queue, self.reply, self.trace = QueuePane(self.state.marks), ReplyPane(), TraceTree()
        self.ticket_pane = Lines(id="ticket", classes="pane")
        self.panes: list[Widget] = [self.queue, self.ticket_pane, self.reply, self.trace]
        self.pane: Widget = self.queue  # The one that has focus, unless a text is being typed.
        self.grid = Container(*self.panes, id="panes")
        self.editor_pane: EditorPane | None = None
        self.selected_at = 0.0  # On the clock of the key presses.
        self._drawing: Timer | None = None

    @property
    def item(self) -> Item:
        assert self.state.item, "a key that needs an item is disabled without one"
        return self.state.item

    @property
    def review(self) -> Review:
        assert self.item.review, "a key that needs a review is disabled without one"
        return self.item.review

    @property
    def ticket(self) -> Ticket:
        assert self.item.ticket, "a key that needs a ticket is disabled without one"
        return self.item.ticket

    @property
    def is_typing(self) -> bool:
        return self.state.mode is not None

    def say(self, text: str, style: str = "", advice: str = "") -> None:
        """The message stays for a while. A screen in front shows it too, without our keys."""
        front = next(s for s in reversed(self.app.screen_stack or [self]) if not s.is_modal)
        if front is not self and isinstance(front, ConsoleScreen | Viewer) and front.is_running:
            front.say(text, style, "" if "`" in advice else advice)
        said = self.message = message(text, style, advice)
        seconds = ERROR_SECONDS if style in ("bad", "warn") else MESSAGE_SECONDS
        self.set_timer(seconds, partial(self.unsay, said))
        self.draw_bars()

    def unsay(self, said: Text) -> None:
        """Take this message away, unless another has replaced it."""
        if self.message is said:
            self.message = Text()
            self.draw_bars()

    def before_turn(self, action: str) -> None:
        if self.state.worth_saving and action not in ("save_approved", "palette", "_run_picked"):
            self.state.worth_saving = None  # From now on, `A` means the selected reply.
            self.message = Text()
            self.draw_bars()
        if action in self.state.guide:
            self.state.guide.remove(action)
            self.draw_bars()

    def after_turn(self) -> None:
        """Each handler here draws what it has changed, which keeps moving quick."""

    def focus_pane(self, chosen: Widget) -> None:
        for pane in self.panes:
            pane.set_class(pane is chosen, "-chosen")
        self.pane = chosen
        self.set_focus(chosen, scroll_visible=False)
        self.draw_bars()

    async def show_waiting(self, key: str | None) -> None:
        """Go to the list of what waits, and to this item."""
        self.state.view, self.state.search, self.state.label = QueueView.WAITING, "", None
        await self.listing.refresh(key)

    async def take_away(self, widget: Widget) -> None:
        """Remove a widget, and lay out at once: a dialog that opens next paints this layout."""
        widget.display = False
        self.refresh(layout=True)
        await self.wait_for_refresh()
        await widget.remove()

    def show(self, item: Item | None) -> None:
        state, before = self.state, self.state.item
        same = bool(item and before and item.key == before.key)
        if not (same and item and before and len(item.revisions) == len(before.revisions)):
            state.back = 0
            state.sentence = None
            self.stop_translating()
        state.shows_quote &= same
        ticket_id = item.ticket.id if item and item.ticket else None
        if state.trace and state.trace.ticket_id != ticket_id:
            state.trace = None
        state.item, self.selected_at = item, self.selected_at if same else now()
        self.draw_ticket(keep_place=same)
        self.draw(keep_place=same)
        if self.session.engine:
            self.engine.drafter.first = ticket_id

    def stop_translating(self) -> None:
        """An editor that was opened on the translation keeps it until it closes."""
        if self.state.translating:
            self.state.translating.cancel()
        self.state.translating = None
        if self.state.mode is not Mode.REPLY:
            self.state.translation = None

    def show_plainly(self) -> None:
        """Put away the translation and the sentence's source, if either is there."""
        state = self.state
        if state.translation or state.translating or state.sentence is not None:
            keep_place, state.sentence = not state.translation, None
            self.stop_translating()
            self.draw_ticket(keep_place=False)
            self.draw(keep_place=keep_place)

    def draw_ticket(self, *, keep_place: bool) -> None:
        state = self.state
        if state.sentence is not None and state.revision:
            title = evidence.title(state.evidence, state.sentence)
            page = partial(evidence.page, state.evidence[state.sentence], state.revision.body)
        elif state.translation:
            title = f"Ticket, translated into {state.translation.language}"
            page = partial(translation.of_ticket, state.translation)
        else:
            title, page = ticket.title(state.item), partial(ticket.page, state.item)
        self.ticket_pane.label(title)
        self.ticket_pane.show(page, keep_place=keep_place)

    def draw(self, *, keep_place: bool = True) -> None:
        """Paint the reply, the trace and the bars from the state."""
        state, item = self.state, self.state.item
        review = item.review if item else None
        self.reply.hash = review.hash if review and not state.is_covered else None
        self.reply.label(reply.title(state))
        self.reply.set_class(bool(item and item.is_live and item.is_open), "-live")
        self.reply.footnote = "" if state.shows_quote else quotation.folded(state.quote)
        self.reply.show(self._reply_page, keep_place=keep_place)
        self.trace.show(trace.of_selected(state), keep_place=keep_place)
        self.queue.empty = bars.empty(state)
        name = "Matches" if state.search else "Queue"
        name = str(state.label) if state.label else name
        self.queue.label(f"{name} · {len(state.marks):,} marked" if state.marks else name)
        self.draw_bars()

    def _reply_page(self, width: int) -> Iterator[Text]:
        return reply.page(self.state, width, self.reply.size.height)

    def draw_soon(self) -> None:
        """Draw once for any number of events, as while a model streams."""

        def draw() -> None:
            self._drawing = None
            self.draw()

        self._drawing = self._drawing or self.set_timer(STREAM_SECONDS, draw)

    def draw_bars(self) -> None:
        width = self.app.size.width
        self.top_bar.show(bars.top(self.state, width))
        self.show_message(self.message or bars.next_step(self.state, width - 2))

    def compose(self) -> ComposeResult:
        self.set_class(self.app.size.width >= WIDE, "-wide", update=False)
        yield from (self.top_bar, self.grid, self.message_bar)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= WIDE, "-wide")
        if self.session.ready.is_set():  # A taller queue has rows that were not read.
            self.start_worker(self.listing.refresh)
        self.draw_bars()

    def on_screen_resume(self) -> None:
        self.reply.refresh()
