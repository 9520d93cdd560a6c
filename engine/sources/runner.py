"""One sync of one source: its checks, its locks and its batches."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic import ValidationError

from engine import cron
from engine.context import Engine
from engine.errors import BadInput, Unavailable, VocionError
from engine.gate.grants import granted
from engine.locks import Busy, Locks
from engine.sources import state
from engine.sources.connector import KINDS, Batch, Connector, Job, LocalConnector, load
from engine.sources.state import Report
from engine.store.db import Row
from engine.text import digest, one_line
from engine.workspace.models import Model, Source

FLUSH_RECORDS = 500
FLUSH_SECONDS = 0.25
RECONCILE = "0 3 * * *"  # Most services tell of a deletion only by leaving it out of a full list.


@dataclass(frozen=True, slots=True)
class Progress:
    """An event: a sync has stored more."""

    source: str
    records: int


def turns(_: Engine) -> defaultdict[str, asyncio.Lock]:
    """By slug. Held while a task of this process syncs that source."""
    return defaultdict(asyncio.Lock)


def is_local(source: Source) -> bool:
    return KINDS.get(source.kind) == "local"


def reconcile_line(source: Source) -> str | None:
    """When a source starts over, to find what was deleted."""
    if source.reconcile_schedule is None and KINDS.get(source.kind) == "service":
        return None if source.inbox else RECONCILE
    return source.reconcile_schedule or None


def has_come(line: str | None, since: float | None) -> bool:
    """Whether a cron line has fired since then, or has never had the chance."""
    return line is not None and (since is None or cron.next_time(line, since) <= time.time())


def settings(connector: Connector, source: Source) -> Model:
    try:
        return connector.Settings.model_validate(source.config)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, ['config', *each['loc']]))}: "
            + each["msg"].removeprefix("Value error, ")
            for each in error.errors()
        )
        raise BadInput(f"{source.file}: {'; '.join(faults)}") from None


def fingerprint(engine: Engine, source: Source) -> str:
    """Changes when a source is worth trying again. It reads the disk, so call it in a thread."""
    allowed, files = granted(engine, source), ""
    if allowed and is_local(source):
        with suppress(VocionError, OSError):  # The sync itself meets the same error, and tells it.
            connector = cast(LocalConnector, load(source.kind))
            files = connector.fingerprint(Job(engine, source, settings(connector, source), {}))
    return digest(state.settings_of(source), allowed, files)


async def run(
    engine: Engine,
    source: Source,
    *,
    wait: float,
    full: bool = False,
    thorough: bool = False,
    wanted: Callable[[Row], bool] = lambda _: True,
) -> Report | None:
    """Sync, unless it is no longer `wanted` once the locks are ours. Raises only `Busy`."""
    report, mark = Report(), ""
    try:
        async with engine.part(turns)[source.slug], _lock(engine, source, wait):
            row = (await engine.store.read(state.rows)).get(source.slug)
            if row is None or not wanted(row):
                return None
            mark = await asyncio.to_thread(fingerprint, engine, source)
            job = await asyncio.to_thread(_job, engine, source, row, full)
            await _pull(replace(job, thorough=thorough), full, mark, report)
    except Busy:
        raise
    except Exception as error:  # Whatever one connector meets, the other sources go on.
        known = isinstance(error, VocionError | OSError)
        report.error = one_line(str(error) if known else f"{type(error).__name__}: {error}", 600)
        retry_after = error.retry_after if isinstance(error, Unavailable) else None
        with suppress(Unavailable):  # The store itself may be the trouble.
            await engine.store.write(state.fail, source.slug, report.error, retry_after, mark)
    return report


def _lock(engine: Engine, source: Source, wait: float) -> AbstractAsyncContextManager[object]:
    if is_local(source) and not source.inbox:  # A search must not wait for another's drafting.
        return engine.part(Locks).index(source.slug)
    return engine.part(Locks).work(wait)


def _job(engine: Engine, source: Source, row: Row, full: bool) -> Job[Any]:
    checked = settings(load(source.kind), source)
    if engine.demo and not is_local(source):
        raise VocionError(
            "The demo contacts nothing. Open this workspace with `vocion` to sync it."
        )
    if not granted(engine, source):
        raise VocionError(
            f"{source.file} reaches outside this workspace. Read it, then run `vocion apply`."
        )
    reconcile = not row["unfinished"] and has_come(reconcile_line(source), row["restarted_at"])
    return Job(engine, source, checked, {} if full or reconcile else state.cursor(row, source))


async def _pull(job: Job[Any], full: bool, mark: str, report: Report) -> None:
    source, write = job.source, job.engine.store.write
    now = await write(state.begin, source, job.cursor, full)
    pending: list[Batch] = []
    seen, stored, stored_at, complete = 0, 0, time.monotonic(), False

    async def flush() -> None:
        nonlocal pending, stored, stored_at
        batches, pending = pending, []
        if batches:
            await write(state.store, now, source.inbox, batches, report)
            job.engine.emit(Progress(source.slug, seen))
        stored, stored_at = seen, time.monotonic()

    try:
        pull = cast(AsyncGenerator[Batch], load(source.kind).pull(job))
        async with aclosing(pull):
            async for batch in pull:
                pending.append(batch)
                complete |= batch.complete
                seen += len(batch.documents) + len(batch.messages) + len(batch.kept)
                late = time.monotonic() - stored_at >= FLUSH_SECONDS
                if late or batch.deleted or seen - stored >= FLUSH_RECORDS:
                    await flush()
    finally:
        await flush()
    report.deleted += await write(state.finish, now, complete, mark)
