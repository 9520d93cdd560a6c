"""The engine's background work: reload, sync, schedules, drafting, expiry and delivery."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from engine.agents.drafting import Drafter, count_new
from engine.agents.staleness import mark_stale
from engine.context import Engine, Notice
from engine.errors import Unavailable, VocionError
from engine.gate import reviews
from engine.locks import Busy
from engine.service import triggers
from engine.service.lifecycle import Reloaded, reload
from engine.sources.freshness import adopt_strays_if_reachable
from engine.sources.sync import sync_due
from engine.store.db import Db, update
from engine.waiting import at_most
from engine.workflows import delivery, runs
from engine.workspace.watcher import watch

TICK_SECONDS = 5.0
STOP_SECONDS = 5.0  # The longest that stopping waits for a delivery.
MARK_DELAY_SECONDS = 0.1  # The draft on screen is redone first.


async def work_once(engine: Engine) -> list[str]:
    """Do all that is due now. Returns what failed, or is left waiting."""
    reports = await sync_due(engine, poll=True)
    trouble = [f"{slug}: {report.error}" for slug, report in reports.items() if report.error]
    await adopt_strays_if_reachable(engine)
    await triggers.fire_due(engine)
    await mark_stale(engine)
    try:
        await engine.part(Drafter).draft_all()
    except Unavailable as error:
        trouble.append(str(error))
    await engine.store.write(reviews.expire)
    driven = await delivery.deliver_due(engine, hurry=True)
    return trouble + [
        f"run {r.id}: {r.error}" for r in driven if r.error and r.state != "cancelled"
    ]


async def work_forever(engine: Engine) -> None:
    """Until cancelled. One job's failure is a `Notice`, and stops no other job."""
    async with asyncio.TaskGroup() as jobs:
        for job in (_watch, _mark, _sync, _schedule, _draft, _deliver):
            jobs.create_task(_keep_going(engine, job))


async def work_until(engine: Engine, stopped: Awaitable[object]) -> None:
    """Work until then, and finish the deliveries that are due or under way."""
    async with asyncio.TaskGroup() as tasks:
        working = tasks.create_task(work_forever(engine))
        await stopped
        with suppress(Unavailable):
            await at_most(STOP_SECONDS, delivery.deliver_due(engine))
        working.cancel()
    if await engine.store.read(delivery.next_due) is not None:
        engine.emit(Notice("Something approved is not delivered yet. The next start goes on."))


async def deliver_held(engine: Engine, run_ids: list[int]) -> None:
    """End the undo time of these runs and deliver them, as a console does when it quits.

    After one that takes too long, the rest are left to the next start.
    """

    def release(db: Db) -> list[runs.Run]:
        held = [run for each in run_ids if (run := runs.get(db, each)).state == "running"]
        for run in held:
            update(db, "runs", run.id, due_at=0)
        return held

    with suppress(TimeoutError):
        async with asyncio.timeout(STOP_SECONDS) as patience:
            for run in await engine.store.write(release):
                await delivery.drive(engine, run)
                patience.reschedule(asyncio.get_running_loop().time() + STOP_SECONDS)


def undelivered(db: Db, run_ids: list[int]) -> list[str]:
    """Of these runs, the title and the reason of each that has failed or is still on its way."""
    found = (runs.get(db, each) for each in dict.fromkeys(run_ids))
    return [
        f"{run.plan.title}: {run.error or 'it did not finish in time.'}"
        for run in found
        if run.state in ("running", "failed")
    ]


async def _keep_going(engine: Engine, job: Callable[[Engine], Awaitable[None]]) -> None:
    told = ""
    while True:
        try:
            await job(engine)
        except (VocionError, OSError) as error:
            if str(error) != told and not isinstance(error, Busy):
                told = str(error)
                engine.emit(Notice(told, error=True))
            wait = error.retry_after if isinstance(error, Unavailable) else TICK_SECONDS
            await at_most(wait, engine.part(nudge).wait())
            engine.part(nudge).clear()


def nudge(_: Engine) -> asyncio.Event:
    """Set this to have waiting work tried again now, as after a save or a new key."""
    return asyncio.Event()


@contextmanager
def _reloads(engine: Engine) -> Iterator[asyncio.Event]:
    """An event that each reload sets, whoever asked for it."""
    reloaded = asyncio.Event()

    def hear(event: object) -> None:
        if isinstance(event, Reloaded):
            reloaded.set()

    engine.listeners.append(hear)
    try:
        yield reloaded
    finally:
        engine.listeners.remove(hear)


async def _watch(engine: Engine) -> None:
    async for _ in watch(engine.root):
        await reload(engine)


async def _mark(engine: Engine) -> None:
    marked = None
    with _reloads(engine) as reloaded:
        while True:
            if marked is not engine.workspace:
                marked = engine.workspace
                await asyncio.sleep(MARK_DELAY_SECONDS)
                await mark_stale(engine)
            await reloaded.wait()
            reloaded.clear()
            engine.part(nudge).set()


async def _sync(engine: Engine) -> None:
    with _reloads(engine) as reloaded:
        while True:
            await sync_due(engine)
            await adopt_strays_if_reachable(engine)
            await at_most(TICK_SECONDS, reloaded.wait())
            reloaded.clear()


async def _schedule(engine: Engine) -> None:
    while True:
        await triggers.fire_due(engine)
        if await engine.store.read(_any_overdue):
            await engine.store.write(reviews.expire)
        await asyncio.sleep(TICK_SECONDS)


async def _draft(engine: Engine) -> None:
    seen = None
    while True:
        seen = await engine.store.changed(seen)
        if await engine.store.read(count_new):
            await engine.part(Drafter).draft_all()


async def _deliver(engine: Engine) -> None:
    await delivery.deliver_due(engine, hurry=True)
    while True:
        seen = await engine.store.changed()
        due = await engine.store.read(delivery.next_due)
        if due is not None:
            for run in await delivery.deliver_due(engine):
                if run.state == "failed":
                    engine.emit(Notice(run.error, error=True))
        wait = TICK_SECONDS if due is None else min(max(due - time.time(), 0.01), TICK_SECONDS)
        await at_most(wait, engine.store.changed(seen))


def _any_overdue(db: Db) -> bool:
    sql = "SELECT 1 FROM reviews WHERE state = 'pending' AND expires_at <= ?"
    return bool(db.execute(sql, (time.time(),)).fetchone())
