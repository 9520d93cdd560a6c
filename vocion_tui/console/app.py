"""The console application: its life, its theme, and the order of keys."""

import asyncio
import os
import sys
import time
from pathlib import Path

from rich.console import RenderableType
from textual import events
from textual.app import App

from engine.config import Config
from engine.errors import VocionError
from engine.text import visible
from engine.waiting import at_most
from vocion_tui.console import escape, hangup, memory, themes
from vocion_tui.console.desk import Desk
from vocion_tui.console.presses import key_name
from vocion_tui.console.session import Session
from vocion_tui.signals import stop_requests

MAX_KEY_WAIT = 10.0
LOCKED_SECONDS = 2.0  # How long keys wait behind a write that another process holds up.
QUIT_KEYS = ("q", "ctrl+c", "ctrl+q")
NOT_RECORDED = (
    "Another process has locked the store, so your last decision or edit was not recorded."
    " Resume or end that process, then open the console again."
)


class Console(App[None]):
    TITLE = "vocion"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False  # The key table opens it, on its own rows.

    def __init__(self, session: Session, stop_requested: asyncio.Event | None = None) -> None:
        super().__init__(ansi_color=True if os.environ.get("NO_COLOR") else None)
        self.session, self.stop_requested = session, stop_requested or asyncio.Event()
        self.keys_free = asyncio.Event()  # Clear while an action has yet to settle where keys go.
        self.failure: Exception | None = None
        self.animation_level = "none"
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self.console.push_theme(themes.styles(themes.DARK, colour=False))
        self.use_theme(dark=Config().read("console").get("theme") != "light")
        self.desk = Desk(self)

    def get_default_screen(self) -> Desk:
        return self.desk

    def use_theme(self, *, dark: bool) -> None:
        theme = themes.DARK if dark else themes.LIGHT
        self.console.pop_theme()
        self.console.push_theme(themes.styles(theme, colour=not self.no_color))
        self.theme = theme.name

    def fail(self, error: Exception) -> None:
        """Leave, and raise this once the terminal is restored."""
        self.failure = self.failure or error
        self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback, also for an error that names its own cure."""
        if isinstance(error, VocionError):
            self.fail(error)
        else:
            super()._handle_exception(error)

    async def on_load(self) -> None:
        await self.desk.listing.read_ahead()
        self.desk.spawn(self._stop_on_request())

    async def on_event(self, event: events.Event) -> None:
        """Keys typed ahead wait their turn, so that text meant for a dialog is never commands."""
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            try:
                async with asyncio.timeout(MAX_KEY_WAIT):
                    if not await self._last_action_ends():
                        self._refuse(event)
                        return
            except TimeoutError:
                self.keys_free.set()
            if isinstance(event, events.Paste):
                if self.screen is self.desk and not self.desk.state.mode:
                    self.desk.say("Nothing was pasted.", "warn", "`e` opens the editor.")
            elif self._is_stray_typing(event) or await self._take(event):
                return
        await super().on_event(event)

    async def _last_action_ends(self) -> bool:
        """Wait until the keys are free. False if another process's lock keeps them instead."""
        while not self.keys_free.is_set():
            since = self.session.store.waiting_since
            if since and time.monotonic() - since > LOCKED_SECONDS:
                return False
            await at_most(LOCKED_SECONDS / 10, self.keys_free.wait())
        return True

    def _refuse(self, event: events.Key | events.Paste) -> None:
        """While the store is locked, no key may queue up in front of one that quits."""
        if isinstance(event, events.Key) and event.key in QUIT_KEYS:
            self.fail(VocionError(NOT_RECORDED))
        else:
            self.desk.say("Keys are ignored while the store is locked.", "warn", "`q` quits.")

    def _is_stray_typing(self, event: events.Key) -> bool:
        presses = self.desk.presses
        presses.record(key_name(event), event.time)
        if self.desk.state.mode or (self.focused and self.focused.check_consume_key("a", "a")):
            presses.undo, presses.typing = None, False  # An open field is where words belong.
        elif presses.began_a_word:
            self.desk.ignore_typing()
        return presses.typing

    async def _take(self, event: events.Key) -> bool:
        field = self.focused
        if field and field.check_consume_key("a", "a") and not event.is_printable:
            # Textual would run a field's own keys after any letters typed behind them.
            typed = asyncio.Event()
            if field.call_later(typed.set):
                await typed.wait()
        else:
            field = None
        if self.screen is self.desk and self.desk.press(key_name(event)):
            return True
        bound = self.active_bindings.get(event.key) if field else None
        if bound and bound.node is field:
            return await self.run_action(bound.binding.action, field)
        return False

    async def action_quit(self) -> None:
        self.desk.start("actions.general:leave")

    def panic(self, *renderables: RenderableType) -> None:
        """Reading from a terminal that has closed can fail, and that is no reason to crash."""
        if self.is_headless or os.isatty(0):
            super().panic(*renderables)
        else:
            self.stop_requested.set()

    async def _stop_on_request(self) -> None:
        await self.stop_requested.wait()
        if await self._last_action_ends():  # A decision ends first, and so does $EDITOR.
            self.desk.start("actions.general:stop")
        else:
            self.fail(VocionError(NOT_RECORDED))


def run_console(root: Path, *, model: str | None, demo: bool) -> None:
    async def run() -> tuple[Console, list[str]]:
        with stop_requests() as stop_requested:
            async with Session(root, model, demo).opened() as session:
                app = Console(session, stop_requested)
                await app.run_async()
                return app, await session.undelivered()

    hangup.drop_failed_writes()
    memory.share_one_heap()
    escape.read_apart()
    sys.setswitchinterval(0.001)  # A thread that imports or parses must not hold up a key.
    app, undelivered = asyncio.run(run())
    if undelivered and isinstance(app.failure, VocionError | None):
        heading = "Approved, but not delivered yet. Open the console again."
        said = filter(None, [str(app.failure or ""), heading, *undelivered])
        raise VocionError(visible("\n".join(said)))
    if app.failure:
        raise app.failure
    if app.return_code:
        sys.exit(app.return_code)
