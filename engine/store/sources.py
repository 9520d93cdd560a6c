"""The table `sources`."""

import json
import time

from engine.domain.source import SourceState, SourceStatus, SyncPass
from engine.store import documents, origins
from engine.store.rows import Db, encode, load, update
from engine.text import Json


def find(db: Db, slug: str) -> SourceState | None:
    sql = "SELECT *, pass AS pass_number FROM sources WHERE slug = ?"
    row = db.execute(sql, (slug,)).fetchone()
    return load(SourceState, row, "cursor") if row else None


def exists(db: Db, source_id: int) -> bool:
    return bool(db.execute("SELECT 1 FROM sources WHERE id = ?", (source_id,)).fetchone())


def descriptions(db: Db) -> dict[str, str]:
    """What each source was registered with, by its slug."""
    return dict(db.execute("SELECT slug, about FROM sources"))


def listing(db: Db) -> list[SourceStatus]:
    """Every source but those that stand for records and reference files."""
    rows = db.execute(
        "SELECT about, slug, synced_at, error, iif(about ->> 'inbox' != '',"
        " (SELECT count(*) FROM tickets WHERE source = slug),"
        " (SELECT count(*) FROM documents WHERE source = slug)),"
        " (SELECT json_group_array(text) FROM source_problems WHERE source = slug)"
        " FROM sources WHERE slug NOT LIKE '%:%' ORDER BY slug"
    )
    return [
        SourceStatus(slug, count, synced_at, error, json.loads(problems), **json.loads(about))
        for about, slug, synced_at, error, count, problems in rows
    ]


def register(db: Db, slug: str, about: str) -> int:
    """Add a source, or change its description. Returns its id."""
    [(source_id,)] = db.execute(
        "INSERT INTO sources (slug, about) VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET about = excluded.about RETURNING id",
        (slug, about),
    )
    return int(source_id)


def remove(db: Db, slug: str) -> None:
    """Its documents, origins and problems go with it. Its tickets stay."""
    documents.remove_all(db, slug)
    db.execute("DELETE FROM sources WHERE slug = ?", (slug,))


def begin(db: Db, slug: str, settings: str, cursor: Json, *, reread: bool) -> SyncPass | None:
    """Begin a pass at a cursor, or take up an unfinished one. It is None for a removed source."""
    if (state := find(db, slug)) is None:
        return None
    if reread or state.settings != settings:
        origins.clear_stamps(db, slug)
    number = state.pass_number + (0 if cursor and state.unfinished else 1)
    restarted_at = state.restarted_at if cursor else time.time()
    columns = {"pass": number, "settings": settings, "restarted_at": restarted_at}
    update(db, "sources", state.id, cursor=encode(cursor), unfinished=True, **columns)
    return SyncPass(state.id, slug, number)


def set_cursor(db: Db, source_id: int, cursor: Json) -> None:
    update(db, "sources", source_id, cursor=encode(cursor))


def finish(db: Db, source_id: int, fingerprint: str) -> None:
    at = time.time()
    columns = {"synced_at": at, "tried_at": at, "retry_at": None, "fingerprint": fingerprint}
    update(db, "sources", source_id, unfinished=False, error="", **columns)


def fail(db: Db, slug: str, error: str, retry_after: float | None, fingerprint: str) -> None:
    at = time.time()
    db.execute(
        "UPDATE sources SET error = ?, tried_at = ?, retry_at = ?, fingerprint = ? WHERE slug = ?",
        (error, at, None if retry_after is None else at + retry_after, fingerprint, slug),
    )
