"""The tables `pins` and `replayed`: which replies a replay takes, and how it scored them."""

from collections.abc import Iterable

from engine.store.rows import LISTED, Db, column, encode

Distances = dict[int, tuple[int, int]]  # In words and in meaning, by review.


def pinned(db: Db) -> set[int]:
    return set(column(db.execute("SELECT review_id FROM pins WHERE pinned")))


def pin(db: Db, review_ids: Iterable[int], on: bool = True) -> None:
    db.executemany("INSERT OR REPLACE INTO pins VALUES (?, ?)", ((id, on) for id in review_ids))


def clear_pins(db: Db) -> None:
    db.execute("DELETE FROM pins")


def last_distances(db: Db, models: str, version: str, review_ids: list[int]) -> Distances:
    """Each review's distances at its last replay on these models, with any other version."""
    sql = (
        "SELECT review_id, distance, meaning FROM replayed WHERE models = ? AND version != ?"
        f" AND review_id IN {LISTED} ORDER BY rowid"
    )
    rows = db.execute(sql, (models, version, encode(review_ids)))
    return {id: (words, meaning) for id, words, meaning in rows}


def keep_distances(db: Db, models: str, version: str, distances: Distances) -> None:
    rows = [(review_id, models, version, *each) for review_id, each in distances.items()]
    db.executemany("INSERT OR REPLACE INTO replayed VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany(  # Only the newest and the one before it are ever read.
        "DELETE FROM replayed WHERE rowid IN (SELECT rowid FROM replayed"
        " WHERE review_id = ? AND models = ? ORDER BY rowid DESC LIMIT -1 OFFSET 2)",
        (row[:2] for row in rows),
    )
