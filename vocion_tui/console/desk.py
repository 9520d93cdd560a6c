"""The main screen: four panes between two bars. It shows the state, and runs the keys' actions."""

import asyncio
from collections.abc import Coroutine, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, runtime_checkable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget

from engine.errors import VocionError
from engine.views.item import Item
from vocion_tui.console import keys
from vocion_tui.console.listing import Listing
from vocion_tui.console.pages import bars, reply, ticket, trace
from vocion_tui.console.presses import Doubt, Presses, is_word_letter, now
from vocion_tui.console.session import load
from vocion_tui.console.state import State
from vocion_tui.console.text import message
from vocion_tui.console.widgets.lines import Bar, Lines
from vocion_tui.console.widgets.queue import Queue
from vocion_tui.console.widgets.reply import Reply
from vocion_tui.console.widgets.trace import TraceTree

if TYPE_CHECKING:
    from engine.context import Engine
    from vocion_tui.console.app import Console
    from vocion_tui.console.screens.dialogs import Dialog
    from vocion_tui.console.widgets.editor import Editor

T = TypeVar("T")
WIDE = 120  # Columns from which the trace has a column of its own.
MESSAGE_SECONDS, ERROR_SECONDS = 5.0, 12.0
STREAM_SECONDS, STOP_SECONDS = 0.05, 3.0
# These keys work at once. Any other waits until the engine has loaded.
WITHOUT_ENGINE = (keys.MOVE,)


@runtime_checkable
class Speaking(Protocol):
    """A screen with a line for messages."""

    def say(self, text: str, style: str = "", advice: str = "") -> None: ...


class Desk(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, console: "Console") -> None:
        super().__init__()
        self.console, self.session = console, console.session
        self.state = State(self.session.root, demo=self.session.demo)
        self.listing = Listing(self)
        self.queue, self.reply, self.trace = Queue(self.state.marks), Reply(), TraceTree()
        self.ticket = Lines(id="ticket", classes="pane")
        self.panes: dict[str, Widget] = {
            str(pane.id): pane for pane in (self.queue, self.ticket, self.reply, self.trace)
        }
        self.grid = Container(*self.panes.values(), id="panes")
        self.presses = Presses()
        self.selected_at = 0.0  # On the clock of the presses.
        self._top, self._bottom = Bar(id="top"), Bar(id="bottom")
        self.editor: Editor | None = None
        self.message = Text()
        self._drawing: object = None
        self._jobs: set[asyncio.Task[None]] = set()
        self._keys_held_by: asyncio.Task[Any] | None = None

    # For actions and screens

    @property
    def engine(self) -> "Engine":
        assert self.session.engine, "only keys that move may run before the engine has loaded"
        return self.session.engine

    @property
    def item(self) -> Item:
        assert self.state.item, "the key table lets no such key run with nothing selected"
        return self.state.item

    def say(self, text: str, style: str = "", advice: str = "") -> None:
        """Show anyone's text for a while, then our own advice with its `keys`."""
        front = next(s for s in reversed(self.app.screen_stack or [self]) if not s.is_modal)
        if front is not self and isinstance(front, Speaking):
            front.say(text, style, "" if "`" in advice else advice)  # Its keys are not the desk's.
        said = self.message = message(text, style, advice)
        seconds = ERROR_SECONDS if style in ("bad", "warn") else MESSAGE_SECONDS
        self.set_timer(seconds, partial(self.unsay, said))
        self.draw_bars()

    def unsay(self, said: Text) -> None:
        """Take this message away, unless another has replaced it."""
        if self.message is said:
            self.message = Text()
            self.draw_bars()

    async def ask(self, dialog: "Dialog[T]") -> T | None:
        """Show a dialog. Returns its answer, or None if it was cancelled."""
        dialog.presses = self.presses
        self.presses.asked()
        await self.app.push_screen(dialog)
        self.free_keys()
        answer = await dialog.answer
        if (job := asyncio.current_task()) in self._jobs:
            self._hold_keys(job)
        await self.app.pop_screen()
        return answer

    def free_keys(self) -> None:
        """Call this before slow work. Until then, or the action's end, later keys wait."""
        if self._keys_held_by is asyncio.current_task():
            self.console.keys_free.set()

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Run work beside the screen. An error that the user can act on becomes a message."""

        async def guarded() -> None:
            try:
                await work
            except (VocionError, OSError) as error:
                self.say(str(error), "bad")
            except Exception as error:
                self.console.fail(error)
            finally:
                self.free_keys()

        job = asyncio.create_task(guarded())
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        job.add_done_callback(lambda _: work.close())  # It may be cancelled before it starts.
        return job

    def start(self, target: str, *arguments: object) -> None:
        """Run an action, or open a screen, by its name in the key table."""
        self._hold_keys(self.spawn(self.perform(target, *arguments)))

    def focus_pane(self, name: str) -> None:
        for each, pane in self.panes.items():
            pane.set_class(each == name, "-chosen")
        self.state.pane = name
        self.set_focus(self.panes[name], scroll_visible=False)
        self.draw_bars()

    async def take_away(self, widget: Widget) -> None:
        """Remove a widget, and lay out at once: a dialog that opens next paints this layout."""
        widget.display = False
        self.refresh(layout=True)
        await self.wait_for_refresh()
        await widget.remove()

    # Drawing

    def show(self, item: Item | None) -> None:
        state, before = self.state, self.state.item
        same = bool(item and before and item.key == before.key)
        if not (same and item and before and len(item.revisions) == len(before.revisions)):
            state.back = 0
        ticket_id = item.ticket.id if item and item.ticket else None
        if state.trace and state.trace.ticket_id != ticket_id:
            state.trace = None
        state.item, self.selected_at = item, self.selected_at if same else now()
        self.ticket.label(ticket.title(item))
        self.ticket.show(partial(ticket.page, item), keep_place=same)
        self.draw(keep_place=same)
        if self.session.engine:
            from engine.agents.drafting import Drafter

            self.engine.part(Drafter).first = ticket_id

    def draw(self, *, keep_place: bool = True) -> None:
        """Paint the reply, the trace and the bars from the state."""
        state, item = self.state, self.state.item
        review = item.review if item else None
        covered = state.back or state.streaming or state.mode == "reply"
        self.reply.hash = review.hash if review and not covered else None
        self.reply.label(reply.title(state))
        self.reply.set_class(bool(item and item.live and item.open), "-live")
        self.reply.show(self._reply_page, keep_place=keep_place)
        self.trace.show(trace.of_selected(state), keep_place=keep_place)
        self.queue.empty = bars.empty(state)
        name = "Matches" if state.search else "Queue"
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
        self._top.show(bars.top(self.state, width))
        self._bottom.show(bars.bottom(self.state, self.message, width))

    # Keys and the mouse

    def press(self, pressed: str) -> bool:
        """Run the key's action. False if the key is not in the table, and so may be typing."""
        rows = keys.rows(pressed, self.state)
        if key := next((row for row in rows if row.applies(self.state)), None):
            self.start(key.target, *([] if key.argument is None else [key.argument]))
        elif rows:
            self.say("", advice=rows[-1].applies.__doc__ or "")
        elif not self.state.mode and is_word_letter(pressed):
            self.ignore_typing()
        return bool(rows)

    def ignore_typing(self) -> None:
        """Words were typed where letters are commands. Ignore the rest of them."""
        undo, self.presses.undo, self.presses.typing = self.presses.undo, None, True
        if undo in self.state.undo:  # A `z` among the letters has used it already.
            self.start("actions.intent:take_back", undo)
        else:
            self.say(Doubt.TYPING.value, "warn", "Pause, then `e` edits.")

    def action_press(self, pressed: str) -> None:
        """For a click on the footer, which counts as its key."""
        self.presses.record(pressed, now())
        self.presses.end_burst()
        self.press(pressed)

    def action_view(self, view: str) -> None:
        if not self.state.mode:
            self.start(f"{keys.MOVE}show_view", view)

    def _hold_keys(self, task: asyncio.Task[Any] | None) -> None:
        self._keys_held_by = task
        self.console.keys_free.clear()

    async def perform(self, target: str, *arguments: object) -> None:
        if not target.startswith(WITHOUT_ENGINE):
            await self.session.ready.wait()
        module, name = target.split(":")
        found = getattr(await load(f"{__package__}.{module}"), name)
        if name in self.state.guide:
            self.state.guide.remove(name)
        if isinstance(found, type):
            await self.app.push_screen(found(self, *arguments))
        else:
            await found(self, *arguments)

    def on_queue_picked(self, event: Queue.Picked) -> None:
        if self.state.mode in ("", "search"):
            self.spawn(self.listing.select(to=event.index))

    def on_trace_tree_opened(self) -> None:
        self.start(f"{keys.LOOK}open_node")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and event.widget.id in self.panes:
            if self.editor:
                self.set_focus(self.editor.area)
            elif self.state.mode:
                self.start(f"{keys.MOVE}keep_search")
            elif event.widget.id != self.state.pane:
                self.focus_pane(event.widget.id)

    # Life

    def compose(self) -> ComposeResult:
        self.set_class(self.app.size.width >= WIDE, "-wide", update=False)
        yield from (self._top, self.grid, self._bottom)

    async def on_mount(self) -> None:
        self.trace.label("Trace")
        self.state.guide = bars.guide(self.session.root) if self.state.demo else []
        await self.listing.refresh()
        self.focus_pane("queue")
        self.console.keys_free.set()
        self.spawn(self._run_engine())

    async def _run_engine(self) -> None:
        await self.wait_for_refresh()
        self.spawn(self.listing.follow())
        await (await load(f"{__package__}.background")).run(self)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= WIDE, "-wide")
        if self.session.ready.is_set():  # A taller queue has rows that were not read.
            self.spawn(self.listing.refresh())
        self.draw_bars()

    def on_screen_resume(self) -> None:
        self.reply.refresh()

    async def on_unmount(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._jobs:  # Every step is a transaction, so one that will not stop can be left.
            await asyncio.wait(self._jobs, timeout=STOP_SECONDS)
