"""Syncing sources: on request, and when they are due."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, suppress
from dataclasses import replace
from typing import Any

from engine import log
from engine.context import Context
from engine.domain.source import SourceState, SourceStatus
from engine.errors import Unavailable, VocionError
from engine.events import Notice
from engine.locks import Busy, Locks
from engine.mail.mailboxes import Mailboxes
from engine.policy.grants import granted
from engine.sources import catalog, connector, runner, schedule
from engine.sources.connector import SyncJob, is_local, settings_hash
from engine.sources.runner import SyncReport
from engine.store import sources
from engine.text import digest, one_line, plural
from engine.workspace.models import Source
from engine.workspace.version import Workspace

LOCK_SECONDS = 5.0


class Syncs:
    def __init__(self, context: Context, locks: Locks, mailboxes: Mailboxes) -> None:
        self._context, self._locks, self._mailboxes = context, locks, mailboxes
        self._registered: Workspace | None = None
        self._running = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._background: dict[str, asyncio.Task[SyncReport | None]] = {}
        self._told: dict[str, str] = {}
        context.exits.push_async_callback(self._stop)

    async def live_workspace(self) -> Workspace:
        """The live workspace, once the store knows its sources and records."""
        if (workspace := self._context.workspace) is not self._registered:
            await catalog.follow(self._context.store, workspace)
            self._registered = workspace
        return workspace

    async def listing(self) -> list[SourceStatus]:
        """The live workspace's sources, even those that were added a moment ago."""
        await self.live_workspace()
        return await self._context.store.read(sources.listing)

    def is_running(self, slug: str) -> bool:
        """Whether a task of this process is syncing that source."""
        return self._running[slug].locked()

    async def sync(
        self, slugs: Sequence[str] | None = None, *, full: bool = False
    ) -> dict[str, SyncReport]:
        """Sync these sources, or all that are enabled. With `full`, read everything again."""
        known = (await self.live_workspace()).sources

        async def one(slug: str) -> SyncReport:
            if (source := known.get(slug)) is None:
                return SyncReport(f"No such source. There are: {', '.join(known) or 'none'}.")
            if not source.enabled:
                return SyncReport(f"It is disabled. Set `enabled: true` in {source.file}.")
            try:
                return await self.run(source, full=full) or SyncReport()
            except Busy as error:
                return SyncReport(f"{error} Try again when it is done.")

        enabled = (slug for slug, source in known.items() if source.enabled)
        names = list(dict.fromkeys(enabled if slugs is None else slugs))
        return dict(zip(names, await asyncio.gather(*map(one, names)), strict=True))

    async def sync_due(self, *, poll: bool = False) -> dict[str, SyncReport]:
        """Sync what has changed or is due, and return the reports of those that it waited for.

        `poll` also tries every mailbox and failed folder, and waits for all. Otherwise mailboxes
        and services go on in the background, so that a slow one keeps no dropped file waiting.
        """
        workspace = await self.live_workspace()
        enabled = [source for source in workspace.sources.values() if source.enabled]
        awaited = [source for source in enabled if poll or is_local(source)]
        for source in enabled:
            task = self._background.get(source.slug)
            if source not in awaited and (task is None or task.done()):
                self._background[source.slug] = asyncio.create_task(self.refresh(source))
        reports = await asyncio.gather(*(self.refresh(source, poll=poll) for source in awaited))
        return {s.slug: report for s, report in zip(awaited, reports, strict=True) if report}

    async def refresh(self, source: Source, *, poll: bool = False) -> SyncReport | None:
        """Sync one source if it is due, as a local one is when its files have changed."""
        is_timed = source.is_mail_inbox or source.schedule or source.reconcile_schedule
        if not is_local(source) and (self._context.demo or not is_timed):
            return None
        fingerprint = await asyncio.to_thread(self._fingerprint, source)

        def is_due(state: SourceState) -> bool:
            return fingerprint != state.fingerprint or schedule.is_due(source, state, poll)

        state, report = await self._context.store.read(sources.find, source.slug), None
        if state and is_due(state):
            with suppress(Busy):  # It stays due.
                report = await self.run(source, wait=poll, wanted=is_due)
        if report:
            self._tell(source.slug, report)
        return report

    def watching(self, source: Source) -> AbstractContextManager[None]:
        """One process watches for all, because a server allows a user only a few connections."""
        return self._locks.watch(source.slug)

    async def hurry(self, source: Source) -> SyncReport:
        """Sync a mailbox that has changed, as soon as no other process is in the way."""
        await self.live_workspace()
        while True:
            with suppress(Busy):
                report = await self.run(source, thorough=True) or SyncReport()
                self._tell(source.slug, report)
                return report

    async def run(
        self,
        source: Source,
        *,
        wait: bool = True,
        full: bool = False,
        thorough: bool = False,
        wanted: Callable[[SourceState], bool] = lambda _: True,
    ) -> SyncReport | None:
        """Sync, unless it is no longer `wanted` once the locks are ours. Raises only `Busy`."""
        store, report, fingerprint = self._context.store, SyncReport(), ""
        try:
            async with self._running[source.slug], self._lock(source, wait):
                state = await store.read(sources.find, source.slug)
                if state is None or not wanted(state):
                    return None
                fingerprint = await asyncio.to_thread(self._fingerprint, source)
                job = await asyncio.to_thread(self.permitted_job, source)
                same_settings = state.settings == settings_hash(source)
                if same_settings and not (full or schedule.starts_over(source, state)):
                    job = replace(job, cursor=state.cursor)
                await runner.pull(replace(job, thorough=thorough), report, fingerprint, reread=full)
        except Busy:
            raise
        except Exception as error:  # Whatever one connector meets, the other sources go on.
            log.failed(f"sync-{source.slug}", error)
            kind = "" if isinstance(error, VocionError | OSError) else f"{type(error).__name__}: "
            report.error = one_line(f"{kind}{error}", 600)
            retry_after = error.retry_after if isinstance(error, Unavailable) else None
            with suppress(Unavailable):  # The store itself may be the trouble.
                await store.write(sources.fail, source.slug, report.error, retry_after, fingerprint)
        return report

    def _lock(self, source: Source, wait: bool) -> AbstractAsyncContextManager[object]:
        if is_local(source) and not source.inbox:  # A search must not wait for another's drafting.
            return self._locks.index(source.slug)
        return self._locks.work(LOCK_SECONDS if wait else 0)

    def _job(self, source: Source) -> SyncJob[Any]:
        return SyncJob(self._context, self._mailboxes, source, connector.settings(source))

    def permitted_job(self, source: Source) -> SyncJob[Any]:
        job = self._job(source)
        if self._context.demo and not is_local(source):
            cure = "Open this workspace with `vocion` to sync it."
            raise VocionError(f"The demo contacts nothing. {cure}")
        if not granted(self._context, source):
            cure = "Read it, then run `vocion apply`."
            raise VocionError(f"{source.file} reaches outside this workspace. {cure}")
        return job

    def _fingerprint(self, source: Source) -> str:
        """It changes when a source is worth trying again. Call it in a thread: it reads files."""
        allowed, files = granted(self._context, source), ""
        if allowed and is_local(source):
            with suppress(VocionError, OSError):  # The sync meets the same error, and tells it.
                files = connector.load(source.kind).fingerprint(self._job(source))
        return digest(settings_hash(source), allowed, files)

    def _tell(self, slug: str, report: SyncReport) -> None:
        """Say each trouble once, until it changes."""
        trouble, more = report.error, report.problem_count - 1
        if not trouble and report.problems:
            others = f" (and {plural(more, 'more problem')})" if more else ""
            trouble = report.problems[0] + others
        if trouble and trouble != self._told.get(slug):
            self._context.events.emit(Notice(f"{slug}: {trouble}", error=True))
        self._told[slug] = trouble

    async def _stop(self) -> None:
        for task in self._background.values():
            task.cancel()
        await asyncio.gather(*self._background.values(), return_exceptions=True)
