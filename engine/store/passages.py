"""The tables `passages` and `answer_documents`, and the full-text index `passage_terms`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.domain.knowledge import Passage
from engine.store.rows import LISTED, Db, column, encode

SOURCE_SHIFT = 40  # The bits of a passage's id above these are its source's id.

# Ties go by name, never by the order of indexing.
_SEARCH = f"""
WITH hits AS MATERIALIZED (
    SELECT rowid AS id, bm25(passage_terms, 2, 1, 1) AS cost FROM passage_terms
    WHERE passage_terms MATCH :match AND rowid >> {SOURCE_SHIFT} IN
        (SELECT id FROM sources WHERE slug IN (SELECT value FROM json_each(:sources)))
)
SELECT hits.id, -cost FROM hits
CROSS JOIN passages USING (id) CROSS JOIN documents ON documents.id = document
WHERE cost <= (SELECT max(cost) FROM (SELECT cost FROM hits ORDER BY cost LIMIT :limit))
ORDER BY cost, source, name, hits.id LIMIT :limit
"""
_BY_ID = f"""
SELECT passages.id, source, name, passages.title, passages.text, link, 0, ifnull(answer, '')
FROM passages CROSS JOIN documents ON documents.id = passages.document
CROSS JOIN document_texts ON document_texts.id = documents.id
LEFT JOIN answer_documents USING (document) WHERE passages.id IN {LISTED}
"""


class NewPassage(NamedTuple):
    document: int  # Its row in `documents`.
    title: str
    text: str
    terms: tuple[str, ...]  # Its heading, its context and its body, as the index should see them.


def search(db: Db, match: str, sources: list[str], limit: int) -> dict[int, float]:
    """The BM25 scores of these sources' best passages for an FTS5 query, by id."""
    if not (sources and match):
        return {}
    return dict(db.execute(_SEARCH, {"match": match, "sources": encode(sources), "limit": limit}))


def by_id(db: Db, ids: Iterable[int]) -> dict[int, Passage]:
    return {id: Passage(*row) for id, *row in db.execute(_BY_ID, (encode(list(ids)),))}


def answers(db: Db) -> list[Passage]:
    """Each answer's passage, in the order of their files' names."""
    sql = "SELECT id FROM answer_documents CROSS JOIN passages USING (document)"
    found = by_id(db, column(db.execute(sql))).values()
    return sorted(found, key=lambda each: (each.source, each.document))


def ids_of_source(db: Db, slug: str) -> tuple[int, int]:
    """The lowest and the highest id that a passage of this source can have."""
    row = db.execute("SELECT id FROM sources WHERE slug = ?", (slug,)).fetchone()
    return _span(row[0]) if row else (0, -1)


def add(db: Db, source_id: int, passages: Sequence[NewPassage]) -> dict[int, NewPassage]:
    """FTS5 writes a segment whenever another statement comes between its own, so they go last."""
    span = _span(source_id)
    [(last,)] = db.execute("SELECT max(id) FROM passages WHERE id BETWEEN ? AND ?", span)
    numbered = dict(enumerate(passages, (last or span[0]) + 1))
    rows = ((id, each.document, each.title, each.text) for id, each in numbered.items())
    db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)
    sql = "INSERT INTO passage_terms (rowid, heading, context, body) VALUES (?, ?, ?, ?)"
    db.executemany(sql, ((id, *each.terms) for id, each in numbered.items()))
    return numbered


def mark_answers(db: Db, ids_by_document: Mapping[int, str]) -> None:
    db.executemany("INSERT INTO answer_documents VALUES (?, ?)", ids_by_document.items())


def remove(db: Db, documents: Sequence[int]) -> None:
    db.execute(f"DELETE FROM answer_documents WHERE document IN {LISTED}", (encode(documents),))
    sql = f"DELETE FROM passages WHERE document IN {LISTED} RETURNING id"
    gone: list[int] = column(db.execute(sql, (encode(documents),)))
    db.executemany("DELETE FROM passage_terms WHERE rowid = ?", ((id,) for id in sorted(gone)))


def _span(source_id: int) -> tuple[int, int]:
    return source_id << SOURCE_SHIFT, (source_id + 1 << SOURCE_SHIFT) - 1
