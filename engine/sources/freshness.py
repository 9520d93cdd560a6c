"""Learning what has happened in the mailbox, before a reply is drafted or delivered."""

import asyncio
import time

from engine.context import Engine, Notice
from engine.errors import Unavailable
from engine.locks import Busy
from engine.mail import mailboxes
from engine.mail.gmail_quota import Purpose, reading_for
from engine.sources import runner, state
from engine.sources.catalog import Catalog
from engine.sources.sync import LOCK_SECONDS, POLL_SECONDS, is_polled, is_throttled, refresh, within
from engine.text import plural
from engine.tickets import strays
from engine.workspace.models import Source

FRESH_SECONDS = 120.0


class _Checks:
    """What this process has checked. A store is only ever restored between two processes."""

    def __init__(self, _: Engine) -> None:
        self.synced_at: dict[str, float] = {}
        self.tried_strays = self.looked_for_strays = False
        # The id of the last message that was compared with the strays. None while none waits.
        self.matched_up_to: int | None = 0
        self.one_at_a_time = asyncio.Lock()


async def catch_up(engine: Engine) -> None:
    """Make sure that no mailbox holds news older than two minutes, or raise `Unavailable`."""
    synced_at = engine.part(_Checks).synced_at
    for source in _mailbox_sources(engine):
        if not within(synced_at.get(source.slug), FRESH_SECONDS):
            synced_at[source.slug] = await _recent_sync(engine, source)
    await adopt_strays_if_reachable(engine)


def is_caught_up(engine: Engine) -> bool:
    """Whether a reply can be delivered without a look at any mailbox."""
    return engine.part(_Checks).matched_up_to is None and not _mailbox_sources(engine)


async def check_now(engine: Engine) -> None:
    """Read every mailbox and inbox folder at this moment, as a live send needs."""
    await engine.part(Catalog).follow(engine.workspace)
    for source in engine.workspace.sources.values():
        if source.enabled and source.inbox and runner.is_local(source):
            await refresh(engine, source)
    for source in _mailbox_sources(engine):
        with reading_for(Purpose.DELIVERY):
            report = await runner.run(engine, source, wait=LOCK_SECONDS, thorough=True)
        if report is None or report.error:
            raise await _cannot_check(engine, source)


async def adopt_strays_if_reachable(engine: Engine) -> None:
    """Drafting can do without the mailbox, because a delivery looks again before it writes."""
    checks = engine.part(_Checks)
    if checks.looked_for_strays or not checks.tried_strays:
        try:
            await adopt_strays(engine)
        except Unavailable:
            checks.tried_strays = True


async def adopt_strays(engine: Engine) -> None:
    """If the store is behind the mailbox, give tickets the drafts that were written for them."""
    checks, store = engine.part(_Checks), engine.store
    async with checks.one_at_a_time:
        if (after := checks.matched_up_to) is None:
            return
        if not checks.looked_for_strays:
            since, now = await store.read(strays.look_since), time.time()
            if drafts := await (await mailboxes.current(engine)).drafts(since):
                await store.write(strays.note, drafts, now)
            checks.looked_for_strays = True
        newest = await store.read(strays.newest_message)
        if newest and newest != after and (count := await store.write(strays.adopt, after)):
            engine.emit(
                Notice(
                    "The store is behind the mailbox, as after restoring a backup. It adopted"
                    f" {plural(count, 'draft')} that it had no record of."
                )
            )
        checks.matched_up_to = newest


def _mailbox_sources(engine: Engine) -> list[Source]:
    return [] if engine.demo else list(filter(is_polled, engine.workspace.sources.values()))


async def _recent_sync(engine: Engine, source: Source) -> float:
    """Sync a mailbox, and return when. Another process's sync will do while that one is busy."""
    await engine.part(Catalog).follow(engine.workspace)
    row = (await engine.store.read(state.rows))[source.slug]
    last, is_fresh = row["synced_at"], within(row["synced_at"], FRESH_SECONDS)
    if not is_throttled(row):
        try:
            wait = 0 if is_fresh else LOCK_SECONDS
            await runner.run(engine, source, wait=wait, wanted=lambda now: now["synced_at"] == last)
        except Busy:
            if not is_fresh:
                raise
        row = (await engine.store.read(state.rows))[source.slug]
    if not within(row["synced_at"], FRESH_SECONDS):
        raise await _cannot_check(engine, source)
    return float(row["synced_at"])


async def _cannot_check(engine: Engine, source: Source) -> Unavailable:
    row = (await engine.store.read(state.rows))[source.slug]
    wait = max(row["retry_at"] - time.time(), 1) if row["retry_at"] else POLL_SECONDS
    return Unavailable(f"Cannot check {source.slug} for newer mail: {row['error']}", wait)
