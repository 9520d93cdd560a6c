"""The console application: its life, its theme, its questions, and the order of keys."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import RenderableType
from textual import events, work
from textual.app import App
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import WorkerFailed

from engine.config import Config
from engine.errors import VocionError
from engine.text import visible
from engine.waiting import at_most
from vocion_tui.console import escape, hangup, themes
from vocion_tui.console.bindings import bind
from vocion_tui.console.main.screen import MainScreen
from vocion_tui.console.rhythm import Rhythm, key_name
from vocion_tui.console.screens.base import ConsoleScreen
from vocion_tui.console.screens.dialogs import Dialog
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.session import Session, open_session
from vocion_tui.console.text import Page
from vocion_tui.signals import stop_requests

if TYPE_CHECKING:
    from engine.service.engine import Engine

T = TypeVar("T")
MAX_KEY_WAIT = 10.0
LOCKED_SECONDS = 2.0  # How long keys wait behind a write that another process holds up.
STOP_SECONDS = 3.0  # Every step is a transaction, so a worker that will not stop can be left.
TERMINAL_SECONDS = 0.5  # Between looks at whether the terminal is still there.
QUIT_KEYS = ("q", "ctrl+c", "ctrl+q")
UNFINISHED = "it did not finish in time."
NOT_RECORDED = (
    "Another process has locked the store, so your last decision or edit was not recorded."
    " Resume or end that process, then open the console again."
)


class Console(App[None], inherit_bindings=False):
    TITLE = "vocion"
    CSS_PATH = "console.tcss"
    BINDINGS = [bind("ctrl+q", "quit")]
    ENABLE_COMMAND_PALETTE = False  # Only the main screen opens it.

    def __init__(self, session: Session, stop_requested: asyncio.Event | None = None) -> None:
        super().__init__(ansi_color=True if os.environ.get("NO_COLOR") else None)
        self.session, self.stop_requested = session, stop_requested or asyncio.Event()
        self.rhythm = Rhythm()
        self.keys_free = asyncio.Event()  # It is clear while a key's handler has its turn.
        self.failure: Exception | None = None
        self._turn_holder: asyncio.Task[Any] | None = None
        self._turns: set[asyncio.Task[Any] | None] = set()
        self._clicked_key: events.Key | None = None
        self.animation_level = "none"
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self.console.push_theme(themes.styles(themes.DARK, colour=False))
        self.use_theme(dark=Config().read("console").get("theme") != "light")

    @cached_property
    def main(self) -> MainScreen:
        return MainScreen()

    def get_default_screen(self) -> MainScreen:
        return self.main

    @property
    def engine(self) -> "Engine":
        assert self.session.engine, "only keys that move may run before the engine has loaded"
        return self.session.engine

    def use_theme(self, *, dark: bool) -> None:
        theme = themes.DARK if dark else themes.LIGHT
        self.console.pop_theme()
        self.console.push_theme(themes.styles(theme, colour=not self.no_color))
        self.theme = theme.name

    # Saying, showing and asking

    @property
    def front(self) -> ConsoleScreen:
        """The screen that is in view, perhaps behind a dialog."""
        screens = (each for each in reversed(self.screen_stack) if isinstance(each, ConsoleScreen))
        return next(screens, self.main)

    def say(self, text: str, style: str = "", advice: str = "") -> None:
        self.front.say(text, style, advice)

    async def view(self, title: str, tabs: Sequence[tuple[str, Page | str]]) -> None:
        await self.push_screen(Viewer(title, tabs))

    async def ask(self, dialog: Dialog[T]) -> T | None:
        """Show a dialog, and return its answer or None. The asker's turn rests meanwhile."""
        dialog.rhythm = self.rhythm
        self.rhythm.asked()
        await self.push_screen(dialog)
        self.free_keys()
        answer = await dialog.answer
        if asyncio.current_task() in self._turns:
            self._hold_keys()
        await self.pop_screen()
        return answer

    # The order of keys

    def run_in_turn(
        self, handler: Callable[[], Awaitable[object]], *, needs_engine: bool = True
    ) -> None:
        """Run a worker that later keys wait for, so that text for a dialog is never commands."""

        @work(group="turns", description="turn")
        async def take_turn(self: Console) -> None:
            self._hold_keys()
            self._turns.add(task := asyncio.current_task())
            try:
                if needs_engine:
                    await self.session.ready.wait()
                with self.reporting_errors():
                    await handler()
                if self.is_running:
                    self.front.after_turn()
            finally:
                self._turns.discard(task)
                self.free_keys()

        self._turn_holder = None
        self.keys_free.clear()
        take_turn(self)

    def free_keys(self) -> None:
        """End the current worker's turn. A key's handler calls this before slow work."""
        if self._turn_holder is asyncio.current_task():
            self.keys_free.set()

    def _hold_keys(self) -> None:
        self._turn_holder = asyncio.current_task()
        self.keys_free.clear()

    @staticmethod
    def text_field(screen: Screen[Any]) -> Widget | None:
        """The focused widget, if it takes letters."""
        field = screen.focused
        return field if field and field.check_consume_key("a", "a") else None

    def simulate_key(self, key: str) -> None:
        """The footer calls this for a click, which counts as its key but never as typing."""
        self._clicked_key = events.Key(key, None)
        self.post_message(self._clicked_key)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif not await self._turn_comes():
            self._refuse(event)
        elif self.failure or not self.screen_stack:
            return  # Keys that were typed ahead of a crash have no screen to go to.
        elif isinstance(event, events.Paste):
            if self.screen is self.main and not self.main.is_typing:
                self.say("Nothing was pasted.", "warn", "`e` opens the editor.")
            await super().on_event(event)
        elif not (self._is_stray_typing(event) or await self._field_takes(event)):
            screen = self.screen
            await super().on_event(event)
            if event.is_forwarded and isinstance(screen, ConsoleScreen):
                screen.key_not_taken(event)

    async def _turn_comes(self) -> bool:
        try:
            async with asyncio.timeout(MAX_KEY_WAIT):
                return await self._last_turn_ends()
        except TimeoutError:
            self.keys_free.set()
            return True

    async def _last_turn_ends(self) -> bool:
        """Wait until the keys are free. False if another process's lock keeps them instead."""
        while not self.keys_free.is_set():
            since = self.session.reader.waiting_since
            if since and time.monotonic() - since > LOCKED_SECONDS:
                return False
            await at_most(LOCKED_SECONDS / 10, self.keys_free.wait())
        return True

    def _refuse(self, event: events.Key | events.Paste) -> None:
        """While the store is locked, no key may queue up in front of one that quits."""
        if isinstance(event, events.Key) and event.key in QUIT_KEYS:
            self.fail(VocionError(NOT_RECORDED))
        else:
            self.main.say("Keys are ignored while the store is locked.", "warn", "`q` quits.")

    def _is_stray_typing(self, event: events.Key) -> bool:
        self.rhythm.record(key_name(event), event.time)
        if event is self._clicked_key:
            self.rhythm.end_burst()
        elif self.main.is_typing or self.text_field(self.screen):
            self.rhythm.undo, self.rhythm.typing = None, False  # Words belong in an open field.
        elif self.rhythm.began_a_word:
            self.main.ignore_typing()
        return self.rhythm.typing

    async def _field_takes(self, event: events.Key) -> bool:
        """Run a field's own key now. Textual would run it after any letters typed behind it."""
        if event.is_printable or not (field := self.text_field(self.screen)):
            return False
        typed = asyncio.Event()
        if field.call_later(typed.set):
            await typed.wait()
        bound = self.active_bindings.get(event.key)
        if bound and bound.node is field:
            return await self.run_action(bound.binding.action, field)
        return False

    # Errors

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """An error that the user can act on becomes a message."""
        try:
            yield
        except (VocionError, OSError) as error:
            self.say(str(error), "bad")

    def fail(self, error: Exception) -> None:
        """Leave, and raise this once the terminal is restored."""
        self.failure = self.failure or error
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with every local value, customers' mail included."""
        cause = error.error if isinstance(error, WorkerFailed) else error
        if cause is not error and isinstance(cause, VocionError | OSError):
            self.say(str(cause), "bad")
        else:
            self.failure = self.failure or (cause if isinstance(cause, Exception) else error)
            self.panic()

    def panic(self, *renderables: RenderableType) -> None:
        """Reading from a terminal that has closed can fail, and that is no reason to crash."""
        if self.failure or self.is_headless or os.isatty(0):
            super().panic(*renderables)
        else:
            self.stop_requested.set()

    # Life

    async def on_load(self) -> None:
        await self.main.listing.read_ahead()
        self._stop_on_request()

    async def action_quit(self) -> None:
        self.run_in_turn(self.main.quit)

    @work
    async def _stop_on_request(self) -> None:
        # A terminal can go away without any signal, and Textual would then read it for ever.
        while not self.stop_requested.is_set() and (self.is_headless or os.isatty(0)):
            await at_most(TERMINAL_SECONDS, self.stop_requested.wait())
        if await self._last_turn_ends():  # A decision ends first, and so does $EDITOR.
            self.run_in_turn(self.main.quit_unasked)
        else:
            self.fail(VocionError(NOT_RECORDED))

    async def on_unmount(self) -> None:
        """Textual has cancelled the workers by now. One of them closes the engine."""
        ending = (worker.wait() for worker in self.workers)
        await at_most(STOP_SECONDS, asyncio.gather(*ending, return_exceptions=True))


def run_console(root: Path, *, model: str | None, demo: bool) -> None:
    async def run() -> tuple[Console, list[str]]:
        with stop_requests() as stop_requested:
            async with open_session(root, model, demo) as session:
                app = Console(session, stop_requested)
                await app.run_async()
                runs = await session.engine.reviews.undelivered() if session.engine else []
                return app, [f"{run.plan.title}: {run.error or UNFINISHED}" for run in runs]

    hangup.drop_failed_writes()
    escape.read_apart()
    sys.setswitchinterval(0.001)  # A thread that imports or parses must not hold up a key.
    app, undelivered = asyncio.run(run())
    if undelivered and isinstance(app.failure, VocionError | None):
        heading = "Approved, but not delivered yet. Open the console again."
        said = filter(None, [str(app.failure or ""), heading, *undelivered])
        raise VocionError(visible("\n".join(said)))
    if isinstance(app.failure, VocionError | OSError):
        raise app.failure
    if app.failure:
        from engine import log

        raise VocionError(log.crashed(root, app.failure)) from None
    if app.return_code:
        sys.exit(app.return_code)
