"""Reading the current list, and the item under the cursor."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.worker import Worker

from engine.domain.item import TICKET, Item
from engine.domain.queue import QueueCounts, QueueRow, QueueView
from engine.views import queue
from engine.waiting import at_most
from vocion_tui.console.main.state import Mode

if TYPE_CHECKING:
    from vocion_tui.console.main.panes import Panes

TICK_SECONDS = 10.0  # Ages, snoozes and deadlines move on even when the store does not.
REST = 4  # While the store keeps changing, rest this many times as long as a refresh took.
GIVE_WAY_SECONDS = 0.15  # The longest that the list waits for a redraft to be painted first.

Rows = dict[str, QueueRow]


class Listing:
    """Whole lists are read beside the engine's work. The cursor has a connection to itself."""

    def __init__(self, screen: "Panes") -> None:
        self._screen, self._state, self._session = screen, screen.state, screen.session
        self._reader, self._cursor_reader = screen.session.reader, screen.session.cursor_reader
        self._listing, self._cursor = asyncio.Lock(), asyncio.Lock()
        self._ahead: asyncio.Future[tuple[list[str], QueueCounts]] | None = None
        self.after_save: Worker[None] | None = None  # The selected item's redraft.

    async def read_ahead(self) -> None:
        """Have the first list read while the screen is still being built."""
        self._ahead = asyncio.gather(
            queue.keys(self._reader, QueueView.WAITING), queue.counts(self._cursor_reader)
        )
        await asyncio.sleep(0)

    async def refresh(self, key: str | None = None, *, index: int | None = None) -> None:
        """Read the list again. The cursor stays on its item, unless told where to go."""
        screen, state = self._screen, self._state
        async with self._listing:
            ahead, self._ahead = self._ahead, None
            keys, counts = await (ahead or self._read_list())
            async with self._cursor:
                if index is None:
                    index = await self._find(keys, key)
                index = max(0, min(index, len(keys) - 1))
                rows, item = await self._around(keys, index, {})
                state.counts = counts
                if state.marks:
                    state.marks.intersection_update(keys)
                screen.queue.fill(keys, rows)
                screen.queue.place(index)
                screen.show(item)

    async def reread(self) -> None:
        """Read only the selected item again, which is quick however long the list."""
        async with self._cursor:
            if item := self._state.item:
                self._screen.show(await self._session.item(item.key))

    async def select(self, *, to: int | None = None, by: int = 0) -> None:
        async with self._cursor:
            pane = self._screen.queue
            index = max(0, min((pane.index if to is None else to) + by, len(pane.keys) - 1))
            if pane.keys and index != pane.index:
                rows, item = await self._around(pane.keys, index, pane.rows)
                pane.rows |= rows
                pane.place(index)
                self._screen.show(item)

    async def follow(self) -> None:
        """Refresh after any process's change, until cancelled."""
        seen = await self._reader.changed()
        while True:
            if (redraft := self.after_save) and not redraft.is_finished:
                waiting = asyncio.gather(redraft.wait(), return_exceptions=True)
                await at_most(GIVE_WAY_SECONDS, asyncio.shield(waiting))
                await self._screen.wait_for_refresh()
            began = time.monotonic()
            with self._screen.app.reporting_errors():
                await self.refresh()
            await asyncio.sleep(min(0.5, REST * (time.monotonic() - began)))
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    seen = await self._reader.changed(seen)

    async def _read_list(self) -> tuple[list[str], QueueCounts]:
        state = self._state
        keys = await queue.keys(self._reader, state.view, state.search, state.label)
        return keys, await queue.counts(self._reader)

    async def _around(self, keys: list[str], index: int, known: Rows) -> tuple[Rows, Item | None]:
        """The rows that can be on screen with the cursor there, and the item under it."""
        state, reach = self._state, self._screen.app.size.height
        near = [key for key in keys[max(0, index - reach) : index + reach] if key not in known]
        edited = state.item.key if state.mode is Mode.REPLY and state.item else None
        key = edited or (keys[index] if keys else None)  # An open editor keeps its item.
        rows = await queue.rows(self._cursor_reader, near) if near else {}
        return rows, await self._session.item(key) if key else None

    async def _find(self, keys: list[str], wanted: str | None) -> int:
        """Where the item is now or, if it has left the list, the first of those that followed."""
        item, ticket, pane = self._state.item, self._state.ticket, self._screen.queue
        for key, ticket_id in (
            (wanted, wanted[1:] if wanted and wanted[0] == TICKET else None),
            (item.key if item else None, ticket.id if ticket else None),
        ):
            if key and key in keys:
                return keys.index(key)
            relatives = await queue.relatives(self._cursor_reader, ticket_id) if ticket_id else []
            if relative := next((each for each in relatives if each in keys), None):
                return keys.index(relative)
        following = pane.keys[pane.index + 1 : pane.index + 20]
        return next((keys.index(key) for key in following if key in keys), pane.index)
