"""The table `examples`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.domain.answer import Example
from engine.store.rows import LISTED, Db, encode, load


class StoredExample(NamedTuple):
    id: int
    example: Example
    vector: bytes | None  # None until the present search model has encoded it.


def add(db: Db, examples: Iterable[Example], review_id: int | None = None) -> None:
    """One whose ticket has been forgotten meanwhile is left out."""
    db.executemany(
        "REPLACE INTO examples (answer, ticket_id, question, fits, review_id)"
        " SELECT ?, id, ?, ?, ? FROM tickets WHERE id = ?",
        ((e.answer, e.question, e.fits, review_id, e.ticket_id) for e in examples),
    )


def remove_taught_by(db: Db, review_id: int) -> None:
    db.execute("DELETE FROM examples WHERE review_id = ?", (review_id,))


def listing(db: Db) -> list[Example]:
    """The oldest comes first."""
    rows = db.execute("SELECT answer, ticket_id, question, fits FROM examples ORDER BY id")
    return [load(Example, row) for row in rows]


def newest(db: Db, answers: Sequence[str], model: str, limit: int) -> list[StoredExample]:
    """The answers take turns, so that a popular one crowds out no other."""
    rows = db.execute(
        "SELECT id, iif(model = ?, vector, NULL), answer, ticket_id, question, fits FROM"
        " (SELECT id, row_number() OVER (PARTITION BY answer ORDER BY id DESC) AS turn"
        f"  FROM examples WHERE answer IN {LISTED} ORDER BY turn, id DESC LIMIT ?)"
        " CROSS JOIN examples USING (id)",
        (model, encode(answers), limit),
    )
    return [StoredExample(row[0], load(Example, row), row[1]) for row in rows]


def set_vectors(db: Db, model: str, by_id: Mapping[int, bytes]) -> None:
    sql = "UPDATE examples SET model = ?, vector = ? WHERE id = ?"
    db.executemany(sql, ((model, vector, id) for id, vector in by_id.items()))


def state(db: Db) -> tuple[int, int | None]:
    """It differs once an example has been added or removed."""
    [(count, last)] = db.execute("SELECT count(*), max(id) FROM examples")
    return count, last
