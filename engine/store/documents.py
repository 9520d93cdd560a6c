"""The tables `documents` and `document_texts`."""

import json
from collections.abc import Iterator, Sequence

from engine.domain.knowledge import Document
from engine.domain.source import SyncPass
from engine.store import exclusions, origins, passages
from engine.store.rows import LISTED, Db, column, encode, load
from engine.text import digest, valid

_WHOLE = (
    "SELECT name AS id, title, text, link, updated_at, metadata"
    " FROM documents JOIN document_texts USING (id) WHERE source = ?"
)


def find(db: Db, source: str, document_id: str) -> Document | None:
    row = db.execute(f"{_WHOLE} AND name = ?", (source, document_id)).fetchone()
    return load(Document, row, "metadata") if row else None


def first(db: Db, source: str, limit: int) -> list[Document]:
    rows = db.execute(f"{_WHOLE} ORDER BY origin, pass, documents.id LIMIT ?", (source, limit))
    return [load(Document, row, "metadata") for row in rows]


def tops(db: Db, source: str, length: int) -> Iterator[Document]:
    """All of a source's documents, each with only the start of its text."""
    sql = _WHOLE.replace("text, link", "substr(text, 1, ?) AS text, link")
    return (load(Document, row, "metadata") for row in db.execute(sql, (length, source)))


def put(db: Db, now: SyncPass, origin: str, document: Document) -> int | None:
    """Add or replace a document. Returns its row if it has changed, and so needs new passages."""
    metadata = json.dumps(document.metadata, default=str)
    hash = digest(document.title, document.text, document.link, document.updated_at, metadata)[:32]
    if exclusions.is_forgotten(db, hash):
        return None
    [(row, before)] = db.execute(
        "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, '') ON CONFLICT DO UPDATE"
        " SET origin = excluded.origin, pass = excluded.pass RETURNING id, hash",
        (now.source, valid(document.id), valid(origin), now.number),
    )
    if before == hash:
        return None
    db.execute("UPDATE documents SET hash = ? WHERE id = ?", (hash, row))
    title, link, text = map(valid, (document.title, document.link, document.text))
    values = row, title, link, document.updated_at, metadata, text
    db.execute("REPLACE INTO document_texts VALUES (?, ?, ?, ?, ?, ?)", values)
    return int(row)


def remove(db: Db, source: str, document_ids: Sequence[str]) -> int:
    """Like the functions below, it returns how many documents it removed."""
    return _remove(db, f"source = ? AND name IN {LISTED}", source, encode(document_ids))


def remove_outdated(db: Db, now: SyncPass, read_again: Sequence[str]) -> int:
    """Those that these origins no longer yield."""
    return _remove(db, origins.READ_AGAIN, now.source, now.number, encode(read_again))


def remove_unseen(db: Db, now: SyncPass) -> int:
    return _remove(db, origins.UNSEEN, now.source, now.number)


def remove_all(db: Db, source: str) -> int:
    return _remove(db, "source = ?", source)


def _remove(db: Db, where: str, *values: object) -> int:
    if rows := column(db.execute(f"SELECT id FROM documents WHERE {where}", values)):
        passages.remove(db, rows)
        db.execute(f"DELETE FROM documents WHERE id IN {LISTED}", (encode(rows),))
    return len(rows)
