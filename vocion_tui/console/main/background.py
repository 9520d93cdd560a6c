"""What goes on behind the main screen: the engine's work, and what its events change on screen.

Importing this module imports the engine, so the screen does that in a thread after its first frame.
"""

import asyncio
import time
from contextlib import AsyncExitStack, suppress
from functools import partial

from engine.domain.trace import Trace
from engine.errors import VocionError
from engine.events import Event, Indexing, Notice, Reloaded, SettingsChanged
from engine.imports import large_import
from engine.service.engine import import_parts
from engine.service.lifecycle import open_engine
from engine.service.worker import work_forever
from engine.views import answers
from vocion_tui.console.main.redrafting import Redrafting

HELD_UP_SECONDS = 2.0  # A shorter wait for another process is not worth a word.
ANSWERS_SECONDS = 0.5  # Between counts of the proposed answers, while the store keeps changing.
SEARCH_SECONDS = 2.0  # Between looks at the search model, which can arrive or fail with no event.


class Background:
    def __init__(self, screen: Redrafting) -> None:
        self._screen, self._session, self._state = screen, screen.session, screen.state
        self._indexing: dict[str, int] = {}  # By source, how many passages there were to read.

    async def run(self) -> None:
        """Run the engine until the console closes."""
        screen, session = self._screen, self._session
        opening = open_engine(
            session.root,
            reader=session.reader,
            model=session.model,
            via="console",
            demo=session.demo,
            strict=False,
        )
        screen.start_worker(self._watch_locks)
        with large_import():
            await asyncio.to_thread(import_parts)
        async with AsyncExitStack() as exits:
            try:
                engine = session.engine = await exits.enter_async_context(opening)
                await self._describe()
            except (VocionError, OSError) as error:
                screen.app.fail(error)
                return
            exits.enter_context(engine.events.listening(self._hear))
            await screen.listing.refresh()
            session.ready.set()
            screen.start_worker(self._watch_search)
            screen.start_worker(self._watch_answers)
            await work_forever(engine)

    def _hear(self, event: Event) -> None:
        screen, state = self._screen, self._state
        match event:
            case Trace() if state.ticket and state.ticket.id == event.ticket_id and state.drafting:
                state.trace = event
                screen.draw_soon()
            case Indexing():
                self._show_indexing(event)
            case Notice():
                screen.say(event.text, "bad" if event.error else "")
            case Reloaded() if event.before is not screen.engine.workspace:
                redraft = partial(screen.redraft_after_save, event.before)
                screen.listing.after_save = screen.run_worker(
                    redraft, group="after save", description="redraft", exclusive=True
                )
        if isinstance(event, Reloaded | SettingsChanged):
            screen.start_worker(self._describe)

    async def _describe(self) -> None:
        """Bring the top bar up to date: what is live, what is broken, what waits for acceptance."""
        screen, state, engine = self._screen, self._state, self._screen.engine
        if state.version != engine.workspace.version:
            state.version, state.loaded_at = engine.workspace.version, time.time()
        state.name, state.problems = engine.workspace.manifest.name, engine.problems
        state.model, state.mailbox = engine.models.label(), engine.mailboxes.label()
        state.searches_by = engine.knowledge.model.status().label
        state.cannot_send = engine.mailboxes.account() is None
        state.allows_sending = any(each.allow_send for each in engine.workspace.workflows.values())
        if state.item and (state.item.is_live or state.item.has_mailbox_draft):
            screen.draw()
        screen.draw_bars()
        if (changes := await engine.acceptance.pending()) != state.changes:
            state.changes = changes
            await screen.listing.refresh()

    def _show_indexing(self, event: Indexing) -> None:
        """A short indexing would only make the top line flicker."""
        before = self._state.indexed
        if not event.left:
            self._indexing.pop(event.source, None)
            self._state.indexed = before if self._indexing else None
        elif event.is_long or event.source in self._indexing:
            total = self._indexing.setdefault(event.source, event.left)
            self._state.indexed = max(0, 100 * (total - event.left) // total)
        if self._state.indexed != before:
            self._screen.draw_bars()

    async def _watch_search(self) -> None:
        while True:
            await asyncio.sleep(SEARCH_SECONDS)
            with suppress(VocionError, OSError):  # The engine's own work reports a broken setting.
                if self._screen.engine.knowledge.model.status().label != self._state.searches_by:
                    await self._describe()

    async def _watch_answers(self) -> None:
        """Only count. Working the proposals out is slow, so that is left to their screen."""
        state, reader, seen = self._state, self._session.reader, None
        while True:
            seen = await reader.changed(seen)
            counts = await answers.waiting(reader)
            if counts != (state.proposed_answers, state.unlearned_threads):
                state.proposed_answers, state.unlearned_threads = counts
                self._screen.draw_bars()
            await asyncio.sleep(ANSWERS_SECONDS)

    async def _watch_locks(self) -> None:
        """Say so for as long as another process keeps this one waiting."""
        while True:
            await asyncio.sleep(HELD_UP_SECONDS / 4)
            waits = [self._session.reader.waiting_since]
            if self._session.engine:
                waits += self._session.engine.locks.waiting_since()
            held_up = any(since and time.monotonic() - since > HELD_UP_SECONDS for since in waits)
            if held_up != self._state.held_up:
                self._state.held_up = held_up
                self._screen.draw_bars()
