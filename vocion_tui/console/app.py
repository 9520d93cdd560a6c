"""The console application: its life, its theme, and the order of keys."""

import asyncio
import os
import sys
from pathlib import Path

from rich.console import RenderableType
from textual import events
from textual.app import App

from engine.config import Config
from engine.errors import VocionError
from engine.text import visible
from vocion_tui.console import escape, hangup, memory, themes
from vocion_tui.console.desk import Desk
from vocion_tui.console.presses import key_name
from vocion_tui.console.session import Session
from vocion_tui.signals import stop_requests

MAX_KEY_WAIT = 10.0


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
                    await self.keys_free.wait()
            except TimeoutError:
                self.keys_free.set()
            if isinstance(event, events.Paste):
                if self.screen is self.desk and not self.desk.state.mode:
                    self.desk.say("Nothing was pasted.", "warn", "`e` opens the editor.")
            elif self._is_stray_typing(event) or await self._take(event):
                return
        await super().on_event(event)

    def _is_stray_typing(self, event: events.Key) -> bool:
        presses = self.desk.presses
        presses.record(key_name(event), event.time)
        if presses.began_a_word:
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
        await self.keys_free.wait()  # A decision under way ends first, and so does $EDITOR.
        self.desk.start("actions.general:stop")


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
    if app.failure:
        raise app.failure
    if undelivered:
        said = visible("\n".join(undelivered))
        raise VocionError(f"Approved, but not delivered yet. Open the console again.\n{said}")
    if app.return_code:
        sys.exit(app.return_code)
