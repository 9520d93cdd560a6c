"""The table `passages`, and its full-text index `passage_terms`."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.domain.knowledge import Passage
from engine.store.rows import LISTED, Db, column, encode

SOURCE_SHIFT = 40  # The bits of a passage's id above these are its source's id.

# Only the best scores are joined to their text. Ties go by name, never by the order of indexing.
_SEARCH = f"""
WITH hits AS MATERIALIZED (
    SELECT rowid AS id, bm25(passage_terms, 2, 1, 1) AS cost FROM passage_terms
    WHERE passage_terms MATCH :match AND rowid >> {SOURCE_SHIFT} IN
        (SELECT id FROM sources WHERE slug IN (SELECT value FROM json_each(:sources)))
), best AS (
    SELECT hits.id, source, name, cost FROM hits
    CROSS JOIN passages USING (id) CROSS JOIN documents ON documents.id = document
    WHERE cost <= (SELECT max(cost) FROM (SELECT cost FROM hits ORDER BY cost LIMIT :limit))
    ORDER BY cost, source, name, hits.id LIMIT :limit
)
SELECT source, name, passages.title, passages.text, link, -cost FROM best
CROSS JOIN passages USING (id) CROSS JOIN document_texts ON document_texts.id = document
ORDER BY cost, source, name, best.id
"""


class NewPassage(NamedTuple):
    document: int  # Its row in `documents`.
    title: str
    text: str
    terms: tuple[str, ...]  # Its heading, its context and its body, as the index should see them.


def search(db: Db, match: str, sources: list[str], limit: int) -> list[Passage]:
    """The best passages of these sources for an FTS5 query, ranked by BM25."""
    if not (sources and match):
        return []
    rows = db.execute(_SEARCH, {"match": match, "sources": encode(sources), "limit": limit})
    return [Passage(*row) for row in rows]


def add(db: Db, source_id: int, passages: Sequence[NewPassage]) -> None:
    """FTS5 writes a segment whenever another statement comes between its own, so they go last."""
    first, end = source_id << SOURCE_SHIFT, source_id + 1 << SOURCE_SHIFT
    [(last,)] = db.execute("SELECT max(id) FROM passages WHERE id >= ? AND id < ?", (first, end))
    numbered = list(enumerate(passages, (last or first) + 1))
    rows = ((id, each.document, each.title, each.text) for id, each in numbered)
    db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)
    sql = "INSERT INTO passage_terms (rowid, heading, context, body) VALUES (?, ?, ?, ?)"
    db.executemany(sql, ((id, *each.terms) for id, each in numbered))


def remove(db: Db, documents: Sequence[int]) -> None:
    sql = f"DELETE FROM passages WHERE document IN {LISTED} RETURNING id"
    gone: list[int] = column(db.execute(sql, (encode(documents),)))
    db.executemany("DELETE FROM passage_terms WHERE rowid = ?", ((id,) for id in sorted(gone)))
