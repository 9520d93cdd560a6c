"""The table `firings`: when each schedule, event or recurring check last happened."""

from engine.store.rows import Db, column


def last(db: Db, key: str) -> float | None:
    return next(iter(column(db.execute("SELECT at FROM firings WHERE key = ?", (key,)))), None)


def record(db: Db, key: str, at: float) -> None:
    db.execute("REPLACE INTO firings VALUES (?, ?)", (key, at))
