"""What goes on behind the desk: the engine's work, and what the screen does about its events.

Importing this module imports the engine, so the desk does that in a thread after its first frame.
"""

import asyncio
import time
from contextlib import AsyncExitStack

from engine.agents.models import Models
from engine.context import Notice
from engine.errors import VocionError
from engine.gate import acceptance
from engine.locks import Locks
from engine.mail import mailboxes
from engine.service.lifecycle import Reloaded, open_engine
from engine.service.worker import nudge, work_forever
from engine.trace import Trace
from vocion_tui.console import autosave, memory
from vocion_tui.console.actions.redrafting import after_save
from vocion_tui.console.desk import Desk

HELD_UP_SECONDS = 2.0  # A shorter wait for another process is not worth a word.
SETTINGS_SECONDS = 0.5  # `vocion apply` and `vocion connect` write outside the workspace.


async def run(desk: Desk) -> None:
    """Until the desk closes."""
    session, listener = desk.session, Listener(desk)
    opening = open_engine(
        session.root,
        session.store,
        model=session.model,
        via="console",
        demo=session.demo,
        strict=False,
    )
    desk.spawn(_watch_locks(desk))
    async with AsyncExitStack() as exits:
        try:
            engine = session.engine = await exits.enter_async_context(opening)
            await session.store.write(memory.limit_cache)
            await autosave.recover(session)
            await listener.describe()
        except (VocionError, OSError) as error:
            desk.console.fail(error)
            return
        memory.collect_often()
        engine.listeners.append(listener.hear)
        await desk.listing.refresh()
        session.ready.set()
        desk.spawn(listener.watch_settings())
        await work_forever(engine)


async def _watch_locks(desk: Desk) -> None:
    """Say so for as long as another process keeps this one waiting."""
    session = desk.session
    while True:
        await asyncio.sleep(HELD_UP_SECONDS / 4)
        waits = [session.store.waiting_since]
        if session.engine:
            waits += session.engine.part(Locks).waiting_since()
        held_up = any(since and time.monotonic() - since > HELD_UP_SECONDS for since in waits)
        if held_up != desk.state.held_up:
            desk.state.held_up = held_up
            desk.draw_bars()


class Listener:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def hear(self, event: object) -> None:
        desk = self._desk
        if isinstance(event, Trace):
            item = desk.state.item
            if item and item.ticket and item.ticket.id == event.ticket_id and desk.state.drafting:
                desk.state.trace = event
                desk.draw_soon()
        elif isinstance(event, Notice):
            desk.say(event.text, "bad" if event.error else "")
        elif isinstance(event, Reloaded):
            if event.before is not desk.engine.workspace:
                if desk.listing.after_save:
                    desk.listing.after_save.cancel()
                desk.listing.after_save = desk.spawn(after_save(desk, event.before))
            desk.spawn(self.describe())

    async def describe(self) -> None:
        """Bring the top bar up to date: what is live, what is broken, what waits for acceptance."""
        desk, state, engine = self._desk, self._desk.state, self._desk.engine
        if state.version != engine.workspace.version:
            state.version, state.loaded_at = engine.workspace.version, time.time()
        state.name, state.problems = engine.workspace.manifest.name, engine.problems
        state.model, state.mailbox = engine.part(Models).label(), mailboxes.label(engine)
        state.cannot_send = not mailboxes.account(engine)
        if state.item and state.item.live:
            desk.draw()
        desk.draw_bars()
        if (changes := await acceptance.pending(engine)) != state.changes:
            state.changes = changes
            await desk.listing.refresh()

    async def watch_settings(self) -> None:
        seen = self._stamp()
        while True:
            await asyncio.sleep(SETTINGS_SECONDS)
            if seen != (seen := self._stamp()):
                self._desk.engine.part(nudge).set()
                self._desk.spawn(self.describe())

    def _stamp(self) -> int:
        """The user's settings are replaced whole, so any change touches their folder."""
        folder = self._desk.engine.config.folder
        return folder.stat().st_mtime_ns if folder.exists() else 0
