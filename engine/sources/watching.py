"""Syncing a mailbox as soon as its mail changes. Its sync once a minute is the safety net."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from engine import log
from engine.errors import Unavailable, VocionError
from engine.sources.connector import SyncJob
from engine.sources.sync import Syncs
from engine.workspace.models import Source

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 10.0  # Seconds before a lost connection is tried again.
NAMED_PAUSE = 30  # A server that asks for a longer one than this gets it.


async def watch(syncs: Syncs, source: Source) -> None:
    """Go on until cancelled. It is for the syncs to tell the user of any trouble."""
    pause = FIRST_PAUSE
    while True:
        began, asked = time.time(), 0.0
        try:
            job = await asyncio.to_thread(syncs.permitted_job, source)
            async with aclosing(_changes(job)) as changes:
                async for _ in changes:
                    await syncs.hurry(source)
        except Exception as error:  # Whatever a server does, the other work goes on.
            if time.time() - began > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            if pause == FIRST_PAUSE or not isinstance(error, VocionError):
                log.failed(f"watch-{source.slug}", error)
            asked = error.retry_after if isinstance(error, Unavailable) else 0
        await asyncio.sleep(asked if asked > NAMED_PAUSE else pause)
        pause = min(2 * pause, LONGEST_PAUSE)


def _changes(job: SyncJob[Any]) -> AsyncGenerator[None, None]:
    """It yields once when it has connected, for whatever came while nobody was watching."""
    if job.source.kind == "gmail":
        from engine.sources.connectors import gmail

        return gmail.changes(job)
    from engine.sources.connectors import imap

    return imap.changes(job)
