"""The main screen, put together: its start, help, the palette, the demo's keys, and quitting."""

import asyncio
from contextlib import suppress
from functools import partial
from importlib import import_module

from textual.binding import Binding

from engine.config import Config
from engine.domain.queue import QueueView
from engine.errors import VocionError
from engine.imports import large_import
from engine.views import queue
from engine.waiting import at_most
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main import keys
from vocion_tui.console.main.attaching import Attaching
from vocion_tui.console.main.following import Following
from vocion_tui.console.main.looking import Looking
from vocion_tui.console.main.moving import Moving
from vocion_tui.console.main.sending import Sending
from vocion_tui.console.main.state import Mode
from vocion_tui.console.main.tools import Tools
from vocion_tui.console.main.triage import Triaging
from vocion_tui.console.pages import bars, help
from vocion_tui.console.rhythm import PAUSE_SECONDS
from vocion_tui.console.screens.dialogs import Confirm
from vocion_tui.console.widgets.footer import KeyFooter

KEEP_EDIT_SECONDS = 5.0  # The longest that stopping waits for an edit to become a revision.
NOT_THE_DEMO = "That key is for `vocion demo`."


class MainScreen(Following, Sending, Triaging, Tools, Attaching, Looking, Moving):
    KEYS = keys.KEYS
    _is_quitting = False  # What was approved is being delivered, and then the console ends.

    async def on_mount(self) -> None:
        self.trace.label("Trace")
        self.state.guide = bars.guide(self.session.root) if self.state.demo else []
        await self.listing.refresh()
        self.focus_pane(self.queue)
        await self.mount(KeyFooter())  # Only now are its keys known, so it is composed once.
        self.app.keys_free.set()
        self.app.run_worker(self._run_engine())  # As the app's, it is cancelled only once.

    async def _run_engine(self) -> None:
        """The engine is imported after the first frame, in a thread, so that keys go on working."""
        await self.wait_for_refresh()
        self.start_worker(self.listing.follow)
        with large_import():
            await asyncio.to_thread(import_module, f"{__package__}.background")
        from vocion_tui.console.main.background import Background

        await Background(self).run()

    @in_turn()
    async def action_help(self) -> None:
        hidden = () if self.state.demo else keys.DEMO_ONLY
        groups = {
            title: [binding for binding in group if binding.id not in hidden]
            for title, group in self.KEYS.items()
        }
        await self.app.view("Help", [("Keys", partial(help.keys, groups)), ("Signs", help.signs)])

    @in_turn()
    async def action_palette(self) -> None:
        """The decisions come last, so that enter alone picks none of them."""
        active = {each.binding.id for each in self.active_bindings.values()}
        decide, *others = self.KEYS.values()
        commands = [
            (f"{binding.tooltip}  ({binding.key_display})", partial(self._run_picked, binding))
            for group in (*others, decide)
            for binding in group
            if binding.id in active
        ]
        await self.app.search_commands(commands, "Find a command")

    @in_turn()
    async def _run_picked(self, binding: Binding) -> None:
        """The palette guesses at what was meant, so it asks before a key that decides at once."""
        if binding.key in ("a", "x"):
            if not await self.app.ask(Confirm(f"{binding.tooltip}?", "", "go on")):
                return
            self.app.rhythm.end_burst()
        elif binding.id in keys.NOT_AMID_WORDS:  # The words were typed to find it.
            self.app.rhythm.end_burst()
        await self.app.run_action(binding.action, self)

    @in_turn()
    async def action_toggle_theme(self) -> None:
        dark = not self.app.current_theme.dark
        self.app.use_theme(dark=dark)
        await asyncio.to_thread(Config().write, "console", {"theme": "dark" if dark else "light"})

    @in_turn(lambda screen: screen.state.demo, NOT_THE_DEMO)
    async def action_new_ticket(self) -> None:
        """Drop a sample in inbox/, as a user would a mail file, and go to its ticket."""
        from engine.workspace.starter import next_sample

        before = set(await queue.keys(self.reader, QueueView.WAITING))
        if not next_sample(self.session.root):
            advice = "Drop any mail file in inbox/, and it becomes a ticket."
            self.say(f"That was the last sample. {advice}")
            return
        await self.engine.syncs.sync()
        waiting = await queue.keys(self.reader, QueueView.WAITING)
        await self.show_waiting(next((key for key in reversed(waiting) if key not in before), None))
        self.say("A new ticket has arrived in inbox/.", "good")

    @in_turn(lambda screen: screen.state.demo, NOT_THE_DEMO)
    async def action_toggle_guide(self) -> None:
        mark = self.session.root / bars.GUIDE_HIDDEN
        if self.state.guide:
            mark.touch()
        else:
            mark.unlink(missing_ok=True)
        self.state.guide = bars.guide(self.session.root)
        self.draw_bars()

    @in_turn()
    async def action_quit(self) -> None:
        await self.quit()

    async def quit(self) -> None:
        """Keep any open edit, deliver what was approved, and go. A second `q` does not wait."""
        # Quitting would make a decision final that may yet turn out to be "a quick note".
        if (undo := self.app.rhythm.undo) in self.state.undo:
            self.app.free_keys()
            await asyncio.sleep(PAUSE_SECONDS)
            if undo not in self.state.undo:
                return
        if self.editor_pane:
            await (self.keep_edit() if self.state.mode is Mode.REPLY else self.close_skill())
        if self.editor_pane:  # Closing it was called off.
            return
        if self._is_quitting:
            self.app.exit()
        else:
            await self._deliver_and_exit()

    async def quit_unasked(self) -> None:
        """Leave with nobody to ask. An open file is not saved, and its typing waits as it is."""
        if self.state.mode is Mode.REPLY:
            with suppress(VocionError):
                await at_most(KEEP_EDIT_SECONDS, self.keep_edit())
        if not self._is_quitting:
            await self._deliver_and_exit()

    async def _deliver_and_exit(self) -> None:
        self._is_quitting = True
        try:
            if await self.engine.reviews.undelivered():
                advice = "`q` leaves that to the next start."
                self.say("Delivering what you approved…", advice=advice)
                self.app.free_keys()
                await self.engine.reviews.end_undo_windows()
        finally:
            self.app.exit()
