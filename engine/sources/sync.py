"""When sources sync: on request, and when they are due."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from engine.context import Engine, Notice
from engine.locks import Busy
from engine.sources import runner, state
from engine.sources.catalog import Catalog
from engine.sources.state import Report as Report
from engine.store.db import Row
from engine.text import plural
from engine.workspace.models import Source

LOCK_SECONDS = 5.0
POLL_SECONDS = 60.0


class _Syncs:
    """What this process remembers between calls."""

    def __init__(self, engine: Engine) -> None:
        self.told: dict[str, str] = {}
        self.background: dict[str, asyncio.Task[Report | None]] = {}
        engine.exits.push_async_callback(self._stop)

    async def _stop(self) -> None:
        for task in self.background.values():
            task.cancel()
        await asyncio.gather(*self.background.values(), return_exceptions=True)


async def sync(
    engine: Engine, slugs: Sequence[str] | None = None, *, full: bool = False
) -> dict[str, Report]:
    """Sync these sources, or all that are enabled. With `full`, read everything again."""
    workspace = engine.workspace
    await engine.part(Catalog).follow(workspace)

    async def one(slug: str) -> Report:
        source = workspace.sources.get(slug)
        if source is None:
            return Report(f"No such source. There are: {', '.join(workspace.sources) or 'none'}.")
        if not source.enabled:
            return Report(f"It is disabled. Set `enabled: true` in {source.file}.")
        try:
            return await runner.run(engine, source, wait=LOCK_SECONDS, full=full) or Report()
        except Busy as error:
            return Report(f"{error} Try again when it is done.")

    enabled = (slug for slug, source in workspace.sources.items() if source.enabled)
    names = list(dict.fromkeys(enabled if slugs is None else slugs))
    return dict(zip(names, await asyncio.gather(*map(one, names)), strict=True))


async def sync_due(engine: Engine, *, poll: bool = False) -> dict[str, Report]:
    """Sync what has changed or is due, and return the reports of those that it waited for.

    `poll` also tries every mailbox and failed folder, and waits for all. Otherwise mailboxes and
    services go on in the background, so that a slow one keeps no dropped file waiting.
    """
    workspace, background = engine.workspace, engine.part(_Syncs).background
    await engine.part(Catalog).follow(workspace)
    sources = [source for source in workspace.sources.values() if source.enabled]
    awaited = [source for source in sources if poll or runner.is_local(source)]
    for source in sources:
        running = source.slug in background and not background[source.slug].done()
        if source not in awaited and not running:
            background[source.slug] = asyncio.create_task(_if_due(engine, source, poll))
    reports = await asyncio.gather(*(_if_due(engine, source, poll) for source in awaited))
    return {s.slug: report for s, report in zip(awaited, reports, strict=True) if report}


async def refresh(engine: Engine, source: Source) -> None:
    """Bring one local source up to date with its files."""
    await _if_due(engine, source, poll=False)


async def _if_due(engine: Engine, source: Source, poll: bool) -> Report | None:
    local = runner.is_local(source)
    timed = is_polled(source) or source.schedule or source.reconcile_schedule
    if not local and (engine.demo or not timed):
        return None
    mark = await asyncio.to_thread(runner.fingerprint, engine, source)

    def due(row: Row) -> bool:
        return mark != row["fingerprint"] or _is_due(source, row, poll)

    row, report = (await engine.store.read(state.rows)).get(source.slug), None
    if row and due(row):
        with suppress(Busy):  # It stays due.
            report = await runner.run(engine, source, wait=LOCK_SECONDS if poll else 0, wanted=due)
    if report:
        _tell(engine, source.slug, report)
    return report


def _is_due(source: Source, row: Row, poll: bool) -> bool:
    rested = not within(row["tried_at"], POLL_SECONDS)
    if runner.is_local(source):
        return (poll or rested) if row["error"] else bool(row["unfinished"])
    if is_polled(source):
        return poll or (rested and not is_throttled(row))
    if is_throttled(row):
        return False
    cut_short = row["retry_at"] is not None if row["error"] else row["unfinished"]
    if cut_short and (poll or rested):
        return True
    lines = (source.schedule, source.reconcile_schedule or None)
    return any(runner.has_come(line, row["tried_at"]) for line in lines)


def is_polled(source: Source) -> bool:
    return source.enabled and source.is_mail_inbox


def within(at: float | None, seconds: float) -> bool:
    return at is not None and abs(time.time() - at) < seconds


def is_throttled(row: Row) -> bool:
    """Whether the service asked for a long wait. A short one is not worth keeping work back."""
    asked = (row["retry_at"] or 0) - (row["tried_at"] or 0)
    return asked > POLL_SECONDS and within(row["tried_at"], asked)


def _tell(engine: Engine, slug: str, report: Report) -> None:
    """Say each trouble once, until it changes."""
    told, trouble = engine.part(_Syncs).told, report.error
    if not trouble and report.problems:
        more = report.problem_count - 1
        trouble = report.problems[0] + (f" (and {plural(more, 'more problem')})" if more else "")
    if trouble and trouble != told.get(slug):
        engine.emit(Notice(f"{slug}: {trouble}", error=True))
    told[slug] = trouble
