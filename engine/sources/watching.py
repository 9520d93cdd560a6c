"""Syncing a mailbox as soon as its mail changes. Its sync once a minute is the safety net."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from engine import log
from engine.errors import Unavailable
from engine.locks import Busy
from engine.sources.connector import SyncJob
from engine.sources.schedule import POLL_SECONDS
from engine.sources.sync import Syncs
from engine.workspace.models import Source

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 10.0  # Seconds before a lost connection is tried again.
NAMED_PAUSE = 30  # A server that asks for a longer one than this gets it.
SYNC_PAUSES = (1, 4)  # Before each repeat of a sync that failed.


async def watch(syncs: Syncs, source: Source) -> None:
    """Go on until cancelled. It is for the syncs to tell the user of any trouble."""
    pause = FIRST_PAUSE
    while True:
        began = time.time()
        try:
            with syncs.watching(source):
                await _follow(syncs, source)
        except Busy as error:
            await asyncio.sleep(error.retry_after)
        except Exception as error:  # Whatever a server does, the other work goes on.
            if time.time() - began > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            if pause == FIRST_PAUSE:
                log.failed(f"watch-{source.slug}", error)
            await asyncio.sleep(_seconds_after(error, pause))
            pause = min(2 * pause, POLL_SECONDS)


def _seconds_after(error: Exception, pause: float) -> float:
    """A network may be back at any moment. A missing folder or a wrong password needs a person."""
    if not isinstance(error, Unavailable):
        return pause
    return error.retry_after if error.retry_after > NAMED_PAUSE else min(pause, LONGEST_PAUSE)


async def _follow(syncs: Syncs, source: Source) -> None:
    job = await asyncio.to_thread(syncs.permitted_job, source)
    async with aclosing(_changes(job)) as changes:
        async for _ in changes:
            for pause in (0, *SYNC_PAUSES):
                await asyncio.sleep(pause)
                if not (await syncs.hurry(source)).error:
                    break


def _changes(job: SyncJob[Any]) -> AsyncGenerator[None, None]:
    """It yields once when it has connected, for whatever came while nobody was watching."""
    if job.source.kind == "gmail":
        from engine.sources.connectors import gmail

        return gmail.changes(job)
    from engine.sources.connectors import imap

    return imap.changes(job)
