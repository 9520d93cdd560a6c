"""The table `typing`: what stands in an editor, until it becomes a revision."""

from engine.domain.review import Fields
from engine.store.rows import Db, column, decode, encode


def find(db: Db, review_id: int) -> Fields | None:
    row = db.execute("SELECT fields FROM typing WHERE review_id = ?", (review_id,)).fetchone()
    return decode(Fields, row[0]) if row else None


def review_ids(db: Db) -> list[int]:
    return column(db.execute("SELECT review_id FROM typing"))


def keep(db: Db, review_id: int, fields: Fields) -> None:
    db.execute("REPLACE INTO typing VALUES (?, ?)", (review_id, encode(fields)))


def drop(db: Db, review_id: int) -> None:
    db.execute("DELETE FROM typing WHERE review_id = ?", (review_id,))
