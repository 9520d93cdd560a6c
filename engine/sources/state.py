"""The transactions of a sync: begin, store batches, finish or fail."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field, replace

from engine.errors import VocionError
from engine.records import Message
from engine.sources import closing, index
from engine.sources.connector import Batch
from engine.sources.index import Pass
from engine.store.db import Db, Row, update
from engine.text import Json, digest, dumps, plural, valid
from engine.tickets.intake import Fate, take
from engine.workspace.models import Source

MAX_PROBLEMS = 200  # Kept of one sync. The others are only counted.


@dataclass
class Report:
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
        parts += [f"{n:,} {fate}" for fate, n in self.fates.items() if fate != "duplicate"]
        parts += [plural(self.problem_count, "problem")] if self.problem_count else []
        parts += [f"failed: {self.error}"] if self.error else []
        return ", ".join(parts) or "nothing new"


def settings_of(source: Source) -> str:
    return digest(source.kind, repr(source.config), source.inbox)


def rows(db: Db) -> dict[str, Row]:
    sql = "SELECT *, json(cursor) FROM sources"  # So a damaged cursor is reported as such.
    return {row["slug"]: row for row in db.execute(sql)}


def register(db: Db, slug: str, about: str) -> None:
    db.execute(
        "INSERT INTO sources (slug, about) VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET about = excluded.about",
        (slug, about),
    )


def forget(db: Db, slug: str) -> None:
    index.remove(db, "source = ?", slug)
    db.execute("DELETE FROM origins WHERE source = ?", (slug,))
    db.execute("DELETE FROM source_problems WHERE source = ?", (slug,))
    db.execute("DELETE FROM sources WHERE slug = ?", (slug,))


def cursor(row: Row, source: Source) -> Json:
    """A cursor means nothing under other settings."""
    return dict(json.loads(row["cursor"])) if row["settings"] == settings_of(source) else {}


def begin(db: Db, source: Source, start: Json, reread: bool) -> Pass:
    """Begin a pass at the cursor `start`, or take up an unfinished one."""
    row = db.execute("SELECT * FROM sources WHERE slug = ?", (source.slug,)).fetchone()
    settings = settings_of(source)
    if reread or row["settings"] != settings:
        db.execute("UPDATE origins SET stamp = NULL WHERE source = ?", (source.slug,))
    number = row["pass"] + (0 if start and row["unfinished"] else 1)
    restarted_at = row["restarted_at"] if start else time.time()
    columns = {"pass": number, "settings": settings, "restarted_at": restarted_at}
    update(db, "sources", row["id"], cursor=dumps(start), unfinished=True, **columns)
    return Pass(row["id"], source.slug, number)


def store(db: Db, now: Pass, inbox: str | None, batches: list[Batch], report: Report) -> None:
    """Write batches, and with them the cursor that lies past them."""
    slug, number = now.source, now.number
    if not db.execute("SELECT 1 FROM sources WHERE id = ?", (now.source_id,)).fetchone():
        raise VocionError("The source was removed during its sync.")
    documents = {d.id: (b.origin or d.id, d) for b in batches for d in b.documents}
    changed, deleted, fates = index.put(db, now, documents.values()), 0, Counter[Fate]()
    problems = [(b.origin, valid(str(each))) for b in batches for each in b.problems]
    problems_kept = problems[: MAX_PROBLEMS - len(report.problems)]
    db.executemany(
        "REPLACE INTO source_problems VALUES (?, ?, ?, ?)",
        ((slug, valid(origin), text, number) for origin, text in problems_kept),
    )
    for batch in batches:
        if inbox:
            fates += take(db, slug, inbox, map(_valid, batch.messages))
            fates += Counter[Fate]({"skipped": closing.follow(db, slug, batch.statuses)})
        if batch.cursor is not None:
            update(db, "sources", now.source_id, cursor=dumps(batch.cursor))
    db.executemany(
        "INSERT INTO origins VALUES (?, ?, NULL, ?) ON CONFLICT DO UPDATE SET pass = excluded.pass",
        ((slug, valid(origin), number) for batch in batches for origin in batch.kept),
    )
    if stamps := {valid(o): stamp for b in batches for o, stamp in b.stamps.items()}:
        marks = ((slug, origin, stamp, number) for origin, stamp in stamps.items())
        db.executemany("REPLACE INTO origins VALUES (?, ?, ?, ?)", marks)
        replaced = "source = ? AND origin IN (SELECT value FROM json_each(?)) AND pass < ?"
        deleted += index.remove(db, replaced, slug, dumps(list(stamps)), number)
        db.execute(
            f"DELETE FROM source_problems WHERE {replaced}", (slug, dumps(list(stamps)), number)
        )
    if gone := [id for batch in batches for id in batch.deleted]:
        listed = "IN (SELECT value FROM json_each(?))"
        deleted += index.remove(db, f"source = ? AND name {listed}", slug, dumps(gone))
        db.execute(f"DELETE FROM origins WHERE source = ? AND origin {listed}", (slug, dumps(gone)))
    report.changed += changed
    report.deleted += deleted
    report.fates += fates
    report.problems += [text for _, text in problems_kept]
    report.problem_count += len(problems)
    report.left_out += sum(each.severity == "error" for b in batches for each in b.problems)


def finish(db: Db, now: Pass, complete: bool, fingerprint: str) -> int:
    """End a pass. If it listed everything, delete what it did not see, and return how many."""
    unseen = (
        "source = ?1 AND pass < ?2"
        " AND origin NOT IN (SELECT origin FROM origins WHERE source = ?1 AND pass = ?2)"
    )
    values, deleted, at = (now.source, now.number), 0, time.time()
    db.execute(f"DELETE FROM source_problems WHERE {unseen}", values)
    if complete:
        deleted = index.remove(db, unseen, *values)
        db.execute("DELETE FROM origins WHERE source = ? AND pass < ?", values)
    columns = {"synced_at": at, "tried_at": at, "retry_at": None, "fingerprint": fingerprint}
    update(db, "sources", now.source_id, unfinished=False, error="", **columns)
    return deleted


def fail(db: Db, slug: str, error: str, retry_after: float | None, fingerprint: str) -> None:
    at = time.time()
    db.execute(
        "UPDATE sources SET error = ?, tried_at = ?, retry_at = ?, fingerprint = ? WHERE slug = ?",
        (error, at, None if retry_after is None else at + retry_after, fingerprint, slug),
    )


def _valid(message: Message) -> Message:
    name, subject, body = map(valid, (message.sender_name, message.subject, message.body))
    return replace(message, sender_name=name, subject=subject, body=body)
