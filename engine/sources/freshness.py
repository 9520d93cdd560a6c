"""Learning what has happened in the mailbox, before a reply is drafted or delivered."""

import asyncio
import time

from engine.context import Context
from engine.domain.source import SourceState
from engine.errors import Unavailable
from engine.events import Notice
from engine.locks import Busy
from engine.mail.gmail_quota import Purpose, reading_for
from engine.mail.mailboxes import Mailboxes
from engine.sources.connector import is_local
from engine.sources.runner import REMOVED
from engine.sources.schedule import POLL_SECONDS, is_throttled, within
from engine.sources.sync import Syncs
from engine.store import sources
from engine.text import plural
from engine.tickets import strays
from engine.workspace.models import Source

FRESH_SECONDS = 120.0


class MailChecks:
    """Its memory lasts for the process, since a backup is never restored under a running one."""

    def __init__(self, context: Context, syncs: Syncs, mailboxes: Mailboxes) -> None:
        self._context, self._syncs, self._mailboxes = context, syncs, mailboxes
        self._synced_at: dict[str, float | None] = {}
        self._tried_strays = self._looked_for_strays = False
        # The id of the last message that was compared with the strays. None while none waits.
        self._matched_up_to: int | None = 0
        self._adopting = asyncio.Lock()

    async def catch_up(self) -> None:
        """Make sure that no mailbox holds news older than two minutes, or raise `Unavailable`."""
        for source in self._mailbox_sources():
            if not within(self._synced_at.get(source.slug), FRESH_SECONDS):
                self._synced_at[source.slug] = await self._recent_sync(source)
        await self.adopt_strays_if_reachable()

    async def check_now(self) -> None:
        """Read every mailbox and inbox folder at this moment, as a live send needs."""
        for source in (await self._syncs.live_workspace()).sources.values():
            if source.enabled and source.inbox and is_local(source):
                await self._syncs.refresh(source)
        for source in self._mailbox_sources():
            with reading_for(Purpose.DELIVERY):
                report = await self._syncs.run(source, thorough=True)
            if report is None or report.error:
                raise _cannot_check(source, await self._state(source))

    async def adopt_strays_if_reachable(self) -> None:
        """Drafting can do without the mailbox, because a delivery looks again before it writes."""
        if self._looked_for_strays or not self._tried_strays:
            try:
                await self.adopt_strays()
            except Unavailable:
                self._tried_strays = True

    async def adopt_strays(self) -> None:
        """If the store is behind the mailbox, give tickets the replies that they already have."""
        store = self._context.store
        async with self._adopting:
            if (after := self._matched_up_to) is None:
                return
            if not self._looked_for_strays:
                since, now = await store.read(strays.look_since), time.time()
                if seen := await (await self._mailboxes.current()).recent(since):
                    await store.write(strays.note, seen, now)
                self._looked_for_strays = True
            newest = await store.read(strays.newest_message)
            if newest and newest != after and (count := await store.write(strays.adopt, after)):
                news = (
                    "The store is behind the mailbox, as after restoring a backup. It adopted"
                    f" {plural(count, 'draft')} that it had no record of."
                )
                self._context.events.emit(Notice(news))
            self._matched_up_to = newest

    def _mailbox_sources(self) -> list[Source]:
        listed = () if self._context.demo else self._context.workspace.sources.values()
        return [source for source in listed if source.enabled and source.is_mail_inbox]

    async def _recent_sync(self, source: Source) -> float | None:
        """Sync a mailbox, and return when. Another process's sync will do while that is busy."""
        state = await self._state(source)
        last, is_stale = state.synced_at, not within(state.synced_at, FRESH_SECONDS)
        if not is_throttled(state):
            try:
                await self._syncs.run(source, wait=is_stale, wanted=lambda s: s.synced_at == last)
            except Busy:
                if is_stale:
                    raise
            state = await self._state(source)
        if not within(state.synced_at, FRESH_SECONDS):
            raise _cannot_check(source, state)
        return state.synced_at

    async def _state(self, source: Source) -> SourceState:
        await self._syncs.live_workspace()
        if state := await self._context.store.read(sources.find, source.slug):
            return state
        raise Unavailable(f"Cannot check {source.slug} for newer mail: {REMOVED}", 1)


def _cannot_check(source: Source, state: SourceState) -> Unavailable:
    wait = max(state.retry_at - time.time(), 1) if state.retry_at else POLL_SECONDS
    return Unavailable(f"Cannot check {source.slug} for newer mail: {state.error}", wait)
