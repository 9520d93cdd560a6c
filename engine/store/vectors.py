"""The table `passage_vectors`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.store.passages import ids_of_source
from engine.store.rows import LISTED, Db, encode


class Text(NamedTuple):
    """All of a passage that its vectors depend on."""

    title: str
    text: str


class Encoded(NamedTuple):
    model: str
    vectors: bytes


class IndexProgress(NamedTuple):
    """How far one source is. It differs whenever the source's vectors do."""

    passages: int
    encoded: int
    newest: int | None


def progress(db: Db, source: str, model: str) -> IndexProgress:
    span = ids_of_source(db, source)
    [(passages,)] = db.execute("SELECT count(*) FROM passages WHERE id BETWEEN ? AND ?", span)
    sql = (
        "SELECT count(*), max(id) FROM passage_vectors WHERE passage BETWEEN ? AND ? AND model = ?"
    )
    return IndexProgress(passages, *db.execute(sql, (*span, model)).fetchone())


def missing(db: Db, source: str, model: str, after: int, limit: int) -> dict[int, Text]:
    """Passages that this model has not encoded, by id."""
    first, last = ids_of_source(db, source)
    rows = db.execute(
        "SELECT id, title, text FROM passages WHERE id BETWEEN ? AND ? AND NOT EXISTS"
        " (SELECT 1 FROM passage_vectors WHERE model = ? AND passage = passages.id)"
        " ORDER BY id LIMIT ?",
        (max(first, after + 1), last, model, limit),
    )
    return {id: Text(title, text) for id, title, text in rows}


def put(db: Db, found: Iterable[tuple[int, Text, Encoded]]) -> None:
    """A passage whose text has changed meanwhile is left out."""
    db.executemany(
        "REPLACE INTO passage_vectors (passage, model, vectors)"
        " SELECT id, ?, ? FROM passages WHERE id = ? AND title = ? AND text = ?",
        ((*encoded, id, *text) for id, text, encoded in found),
    )


def of_source(db: Db, source: str, model: str) -> Iterator[tuple[int, bytes]]:
    sql = "SELECT passage, vectors FROM passage_vectors WHERE passage BETWEEN ? AND ? AND model = ?"
    yield from db.execute(sql, (*ids_of_source(db, source), model))


def of_documents(db: Db, documents: Sequence[int]) -> dict[Text, Encoded]:
    return _by_text(db, f"document IN {LISTED}", encode(documents))


def by_text(db: Db, source: str) -> dict[Text, Encoded]:
    return _by_text(db, "passage BETWEEN ? AND ?", *ids_of_source(db, source))


def _by_text(db: Db, where: str, *values: object) -> dict[Text, Encoded]:
    rows = db.execute(
        "SELECT title, text, model, vectors FROM passages"
        f" JOIN passage_vectors ON passage = passages.id WHERE {where}",
        values,
    )
    return {Text(title, text): Encoded(model, vectors) for title, text, model, vectors in rows}
