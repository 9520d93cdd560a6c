"""Writing documents and their passages."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from engine.records import Document
from engine.sources import passages
from engine.sources.terms import indexed
from engine.store.db import Db, insert
from engine.text import digest, valid

SOURCE_SHIFT = 40  # See the table `passages`.


@dataclass(frozen=True, slots=True)
class Pass:
    """One sync of one source, with any syncs that resume it."""

    source_id: int
    source: str
    number: int


def put(db: Db, now: Pass, documents: Iterable[tuple[str, Document]]) -> int:
    """Add or replace (origin, document) pairs. Returns how many differ from what was stored."""
    changed: dict[int, Document] = {}
    for origin, document in documents:
        metadata = json.dumps(document.metadata, default=str)
        hash = digest(document.title, document.text, document.link, document.updated_at, metadata)
        if db.execute("SELECT 1 FROM forgotten WHERE key = ?", (hash[:32],)).fetchone():
            continue
        [(id, before)] = db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, '') ON CONFLICT DO UPDATE"
            " SET origin = excluded.origin, pass = excluded.pass RETURNING id, hash",
            (now.source, valid(document.id), valid(origin), now.number),
        )
        if before == hash[:32]:
            continue
        db.execute("UPDATE documents SET hash = ? WHERE id = ?", (hash[:32], id))
        title, link, text = map(valid, (document.title, document.link, document.text))
        db.execute(
            "REPLACE INTO document_texts VALUES (?, ?, ?, ?, ?, ?)",
            (id, title, link, document.updated_at, metadata, text),
        )
        changed[id] = document
    # FTS5 writes a segment whenever another statement comes between its own, so they go last.
    _drop_passages(db, list(changed))
    _add_passages(db, now.source_id, changed)
    return len(changed)


def remove(db: Db, where: str, *values: object) -> int:
    """Delete the documents that meet a condition, and return how many they were."""
    ids = [id for (id,) in db.execute(f"DELETE FROM documents WHERE {where} RETURNING id", values)]
    db.executemany("DELETE FROM document_texts WHERE id = ?", ((id,) for id in ids))
    _drop_passages(db, ids)
    return len(ids)


def _drop_passages(db: Db, documents: list[int]) -> None:
    if documents:
        gone = db.execute(
            "DELETE FROM passages WHERE document IN (SELECT value FROM json_each(?)) RETURNING id",
            (json.dumps(documents),),
        )
        db.executemany("DELETE FROM passage_terms WHERE rowid = ?", sorted(map(tuple, gone)))


def _add_passages(db: Db, source_id: int, documents: dict[int, Document]) -> None:
    first, end = source_id << SOURCE_SHIFT, source_id + 1 << SOURCE_SHIFT
    [(last,)] = db.execute("SELECT max(id) FROM passages WHERE id >= ? AND id < ?", (first, end))
    id, terms = last or first, []
    for row, document in documents.items():
        title = valid(document.title)[: passages.MAX_HEADING_CHARS]
        for headings, text in list(passages.split(valid(document.text))) or [((), title)]:
            heading = headings[-1] if headings else title
            context = " ".join(
                each for each in dict.fromkeys((title, *headings)) if each != heading
            )
            id += 1
            insert(db, "passages", id=id, document=row, title=heading, text=text)
            terms.append((id, indexed(heading), indexed(context), indexed(text)))
    db.executemany(
        "INSERT INTO passage_terms (rowid, heading, context, body) VALUES (?, ?, ?, ?)", terms
    )
