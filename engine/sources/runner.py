"""One sync of one source: pulling its connector's batches, and storing them."""

import time
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, cast

from engine import log
from engine.domain.message import Message
from engine.domain.source import SyncPass
from engine.errors import VocionError
from engine.events import SyncProgress
from engine.sources import index
from engine.sources.connector import Batch, SyncJob, load, settings_hash
from engine.store import documents, last_messages, origins, sources
from engine.store.rows import Db
from engine.text import plural, valid
from engine.tickets import leaving
from engine.tickets.intake import Fate, take
from engine.tickets.triage import follow_records

FLUSH_RECORDS = 500
FLUSH_SECONDS = 0.25
MAX_PROBLEMS = 200  # So many of one sync are kept. The others are only counted.
REMOVED = "The source was removed during its sync."


@dataclass
class SyncReport:
    """What one sync did."""

    error: str = ""
    changed: int = 0  # Documents added or updated.
    deleted: int = 0
    fates: Counter[Fate] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    problem_count: int = 0
    left_out: int = 0  # The problems that cost a file, row or page.

    def __str__(self) -> str:
        parts = [f"{plural(self.changed, 'document')} indexed"] if self.changed else []
        parts += [f"{self.deleted:,} deleted"] if self.deleted else []
        parts += [f"{n:,} {fate}" for fate, n in self.fates.items() if fate is not Fate.DUPLICATE]
        parts += [plural(self.problem_count, "problem")] if self.problem_count else []
        parts += [f"failed: {self.error}"] if self.error else []
        return ", ".join(parts) or "nothing new"


async def pull(job: SyncJob[Any], report: SyncReport, fingerprint: str, *, reread: bool) -> None:
    """If this fails, `report` still tells what was stored before."""
    source, write, began = job.source, job.context.store.write, time.monotonic()
    now = await write(sources.begin, source.slug, settings_hash(source), job.cursor, reread=reread)
    if now is None:
        raise VocionError(REMOVED)
    pending: list[Batch] = []
    seen, stored, stored_at, complete = 0, 0, time.monotonic(), False

    async def flush() -> None:
        nonlocal pending, stored, stored_at
        batches, pending = pending, []
        if batches:
            await write(_store, now, source.inbox, batches, report)
            job.context.events.emit(SyncProgress(source.slug, seen))
        stored, stored_at = seen, time.monotonic()

    try:
        async with aclosing(cast(AsyncGenerator[Batch], load(source.kind).pull(job))) as pulled:
            async for batch in pulled:
                pending.append(batch)
                complete |= batch.complete
                seen += len(batch.documents) + len(batch.messages) + len(batch.kept)
                late = time.monotonic() - stored_at >= FLUSH_SECONDS
                if late or batch.deleted or seen - stored >= FLUSH_RECORDS:
                    await flush()
    finally:
        await flush()
    report.deleted += await write(_finish, now, complete, fingerprint)
    log.synced(source.slug, time.monotonic() - began, records=seen, problems=report.problem_count)


def _store(
    db: Db, now: SyncPass, inbox: str | None, batches: list[Batch], report: SyncReport
) -> None:
    """Write batches, and with them the cursor that lies past them."""
    if not sources.exists(db, now.source_id):
        raise VocionError(REMOVED)
    newest = {d.id: (b.origin or d.id, d) for b in batches for d in b.documents}
    changed, deleted, fates = index.put(db, now, newest.values()), 0, Counter[Fate]()
    problems = [(valid(b.origin), valid(str(each))) for b in batches for each in b.problems]
    problems_kept = problems[: MAX_PROBLEMS - len(report.problems)]
    origins.add_problems(db, now, problems_kept)
    for batch in batches:
        if inbox:
            fates += take(db, now.source, inbox, map(_valid, batch.messages))
            fates += Counter({Fate.SKIPPED: follow_records(db, now.source, batch.statuses)})
            leaving.note(db, ((_valid(message), place) for message, place in batch.placed))
            for folder, found in batch.whereabouts.items():
                fates += Counter({Fate.SKIPPED: leaving.follow(db, folder, found)})
        if batch.cursor is not None:
            sources.set_cursor(db, now.source_id, batch.cursor)
    origins.keep(db, now, (valid(origin) for batch in batches for origin in batch.kept))
    if stamps := {valid(origin): stamp for b in batches for origin, stamp in b.stamps.items()}:
        origins.stamp(db, now, stamps)
        deleted += documents.remove_outdated(db, now, list(stamps))
    if last := {b.origin: b.last_message for b in batches if b.last_message}:
        last_messages.remember(db, now.source, last)
    if gone := [id for batch in batches for id in batch.deleted]:
        origins.remove(db, now.source, gone)
        deleted += documents.remove(db, now.source, gone)
    report.changed += changed
    report.deleted += deleted
    report.fates += fates
    report.problems += [text for _, text in problems_kept]
    report.problem_count += len(problems)
    report.left_out += sum(each.severity == "error" for b in batches for each in b.problems)


def _finish(db: Db, now: SyncPass, complete: bool, fingerprint: str) -> int:
    """End a pass. If it listed everything, delete what it did not see, and return how many."""
    origins.remove_unseen_problems(db, now)
    sources.finish(db, now.source_id, fingerprint)
    if not complete:
        return 0
    origins.remove_unseen(db, now)
    return documents.remove_unseen(db, now)


def _valid(message: Message) -> Message:
    name, subject, body = map(valid, (message.sender_name, message.subject, message.body))
    return replace(message, sender_name=name, subject=subject, body=body)
