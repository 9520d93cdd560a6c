"""Reading the connected mailbox's answered support threads, as history."""

from collections import Counter
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from engine.context import Context
from engine.domain.message import Message
from engine.errors import BadInput
from engine.mail.mailboxes import Mailboxes
from engine.policy.grants import granted
from engine.service import support_source
from engine.sources import connector
from engine.sources.connector import SyncJob
from engine.store import exclusions
from engine.store.rows import Db
from engine.tickets import intake
from engine.workspace.models import Source

# How many threads are read by default. Gmail's quota allows about a hundred in a minute.
THREADS = {"imap": 1_000, "gmail": 100}


class HistoryProgress(NamedTuple):
    threads: int  # Those that were looked at so far, of `total`.
    total: int
    replies: int  # Those that the store did not have.


async def read(
    context: Context, mailboxes: Mailboxes, limit: int | None = None
) -> AsyncIterator[HistoryProgress]:
    """Each step is stored as it comes, so what was read stays if the rest fails."""
    from engine.sources.connectors import gmail, imap

    sources = [each for each in support_source.existing(context.workspace) if each.enabled]
    if not sources:
        raise BadInput("No mailbox brings support mail. Run `vocion connect imap` or `gmail`.")
    threads = replies = 0
    for source in sources:
        if not granted(context, source):
            raise BadInput(f"{source.file} is not accepted. Read it, then run `vocion apply`.")
        job: SyncJob[Any] = SyncJob(context, mailboxes, source, connector.settings(source))
        history, before = imap.history if source.kind == "imap" else gmail.history, threads
        async for some in history(job, limit or THREADS[source.kind]):
            fates = await context.store.write(_store, source, some.threads)
            threads, replies = threads + len(some.threads), replies + fates[intake.Fate.PAST_REPLY]
            yield HistoryProgress(threads, before + some.total, replies)


def _store(db: Db, source: Source, threads: list[list[Message]]) -> Counter[intake.Fate]:
    wanted = (t for t in threads if not any(exclusions.is_muted(db, m.requester) for m in t))
    return intake.take(db, source.slug, source.inbox or "", (m for t in wanted for m in t))
