"""The engine's background work: reloads, syncs, indexing, schedules, drafting and delivery."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from engine import log
from engine.domain.run import Run, RunState
from engine.domain.ticket import TicketState
from engine.errors import Unavailable, VocionError
from engine.events import Event, Notice, Reloaded, SettingsChanged, TicketsReopened
from engine.locks import Busy
from engine.mail.accounts import Account
from engine.policy.grants import granted
from engine.runs import tidying
from engine.service import reminders, triggers
from engine.service.engine import Engine
from engine.service.lifecycle import reload
from engine.sources import watching
from engine.store import tickets
from engine.waiting import at_most
from engine.workspace.models import Source
from engine.workspace.watcher import watch

TICK_SECONDS = 5.0
STOP_SECONDS = 5.0  # The longest that stopping waits for a delivery.
SETTINGS_SECONDS = 0.5  # Between looks at the config folder.
TIDY_SECONDS = 0.5  # Between looks for answered mail, while the store keeps changing.
DRAFTS_SECONDS = 300.0  # Between looks at whether overdue drafts are still in the mailbox.
INDEX_DELAY_SECONDS = 0.5  # Loading the search model must not slow the first keys.
MARK_DELAY_SECONDS = 0.1  # This lets the draft on screen be redone first.


async def work_once(engine: Engine) -> list[str]:
    """Do all that is due now. Returns what failed, or is left waiting."""
    reports = await engine.syncs.sync_due(poll=True)
    trouble = [f"{slug}: {report.error}" for slug, report in reports.items() if report.error]
    await engine.mail_checks.adopt_strays_if_reachable()
    await triggers.fire_due(engine)
    await engine.staleness.mark()
    try:
        await engine.drafter.draft_all()
        await reminders.check_drafts(engine)
        await reminders.nudge_due(engine)
    except Unavailable as error:
        log.failed("draft", error)
        trouble.append(str(error))
    await engine.reviews.expire_overdue()
    delivered = await engine.delivery.deliver_due(hurry=True)
    for run in (*delivered, *await tidy_now(engine)):
        if run.error and run.state is not RunState.CANCELLED:
            log.failed("deliver", run=run.id)
            trouble.append(f"run {run.id}: {run.error}")
    return trouble


async def tidy_now(engine: Engine) -> list[Run]:
    """Archive the answered mail, if the operator has opted in."""
    return [await engine.delivery.drive(r) for r in await tidying.begin_due(engine, engine.gate)]


async def work_forever(engine: Engine) -> None:
    """Work until cancelled. One job's failure becomes a `Notice`, and stops no other job."""
    async with asyncio.TaskGroup() as jobs:
        watchers = _watch_files, _watch_settings, _watch_mail, _watch_drafts, _nudge
        for job in (*watchers, _tidy, _mark_stale, _sync, _index, _schedule, _draft, _deliver):
            jobs.create_task(_keep_going(engine, job))


async def work_until(engine: Engine, stopped: Awaitable[object]) -> None:
    """Work until then, and finish the deliveries that are due or under way."""
    async with asyncio.TaskGroup() as tasks:
        working = tasks.create_task(work_forever(engine))
        await stopped
        with suppress(Unavailable):
            await at_most(STOP_SECONDS, engine.delivery.deliver_due())
        working.cancel()
    if await engine.delivery.next_due() is not None:
        left = "Something approved is not delivered yet. The next start goes on."
        engine.events.emit(Notice(left))


async def _keep_going(engine: Engine, job: Callable[[Engine], Awaitable[None]]) -> None:
    """Start a job again after each failure: in a while, or as soon as the cause may be gone."""
    told = ""
    with _set_by(engine, Reloaded, SettingsChanged, TicketsReopened) as woken:
        while True:
            try:
                await job(engine)
            except (VocionError, OSError) as error:
                if str(error) != told and not isinstance(error, Busy):
                    told = str(error)
                    log.failed(job.__name__.lstrip("_"), error)
                    engine.events.emit(Notice(told, error=True))
                wait = error.retry_after if isinstance(error, Unavailable) else TICK_SECONDS
                await at_most(wait, woken.wait())
                woken.clear()


@contextmanager
def _set_by(engine: Engine, *kinds: type[Event]) -> Iterator[asyncio.Event]:
    """A signal that is set whenever the engine emits an event of these kinds."""
    signal = asyncio.Event()
    with engine.events.listening(lambda event: signal.set() if isinstance(event, kinds) else None):
        yield signal


async def _watch_files(engine: Engine) -> None:
    async for _ in watch(engine.root):
        await reload(engine)


async def _watch_settings(engine: Engine) -> None:
    """`vocion apply` and `vocion connect` replace a file whole, which touches its folder."""

    def changed_at() -> int:
        folder = engine.config.folder
        return folder.stat().st_mtime_ns if folder.exists() else 0

    seen = changed_at()
    while True:
        await asyncio.sleep(SETTINGS_SECONDS)
        if seen != (seen := changed_at()):
            engine.events.emit(SettingsChanged())


async def _watch_mail(engine: Engine) -> None:
    """Watch each mailbox source, and start anew when it, its acceptance or the account changes."""

    def wanted() -> tuple[Account | None, list[Source]]:
        sources = (s for s in engine.workspace.sources.values() if s.enabled and s.is_mail_inbox)
        return engine.mailboxes.account(), [s for s in sources if granted(engine, s)]

    with _set_by(engine, Reloaded, SettingsChanged) as changed:
        while True:
            account, sources = before = await asyncio.to_thread(wanted)
            watches = [watching.watch(engine.syncs, each) for each in sources if account]
            running = asyncio.gather(*watches)
            try:
                while await changed.wait():
                    changed.clear()
                    if await asyncio.to_thread(wanted) != before:
                        break
            finally:
                running.cancel()
                await asyncio.gather(running, return_exceptions=True)


async def _tidy(engine: Engine) -> None:
    while True:
        seen = await engine.store.changed()
        await tidying.begin_due(engine, engine.gate)
        await at_most(TICK_SECONDS, engine.store.changed(seen))
        await asyncio.sleep(TIDY_SECONDS)


async def _mark_stale(engine: Engine) -> None:
    marked = None
    with _set_by(engine, Reloaded) as reloaded:
        while True:
            if marked is not engine.workspace:
                marked = engine.workspace
                await asyncio.sleep(MARK_DELAY_SECONDS)
                await engine.staleness.mark()
            await reloaded.wait()
            reloaded.clear()


async def _sync(engine: Engine) -> None:
    with _set_by(engine, Reloaded, SettingsChanged) as changed:
        while True:
            await engine.syncs.sync_due()
            await engine.mail_checks.adopt_strays_if_reachable()
            await at_most(TICK_SECONDS, changed.wait())
            changed.clear()


async def _index(engine: Engine) -> None:
    await asyncio.sleep(INDEX_DELAY_SECONDS)
    with _set_by(engine, Reloaded, SettingsChanged) as changed:
        while True:
            await engine.knowledge.index()
            await at_most(TICK_SECONDS, changed.wait())
            changed.clear()


async def _schedule(engine: Engine) -> None:
    while True:
        await triggers.fire_due(engine)
        await engine.reviews.expire_overdue()
        await engine.editors.recover()  # Another console may have died meanwhile.
        await asyncio.sleep(TICK_SECONDS)


async def _watch_drafts(engine: Engine) -> None:
    with _set_by(engine, Reloaded) as reloaded:
        while True:
            await reminders.check_drafts(engine)
            await at_most(DRAFTS_SECONDS, reloaded.wait())
            reloaded.clear()


async def _nudge(engine: Engine) -> None:
    while True:
        await reminders.nudge_due(engine)
        await asyncio.sleep(TICK_SECONDS)


async def _draft(engine: Engine) -> None:
    seen = None
    while True:
        seen = await engine.store.changed(seen)
        if await engine.store.read(tickets.count, TicketState.NEW):
            await engine.drafter.draft_all()


async def _deliver(engine: Engine) -> None:
    await engine.delivery.deliver_due(hurry=True)
    while True:
        seen = await engine.store.changed()
        due = await engine.delivery.next_due()
        if due is not None:
            for run in await engine.delivery.deliver_due():
                if run.state is RunState.FAILED:
                    log.failed("deliver", run=run.id)
                    engine.events.emit(Notice(run.error, error=True))
        wait = TICK_SECONDS if due is None else min(max(due - time.time(), 0.01), TICK_SECONDS)
        await at_most(wait, engine.store.changed(seen))
