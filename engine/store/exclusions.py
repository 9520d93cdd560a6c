"""The tables `muted` (senders who are not support) and `forgotten` (hashes never to take again)."""

from collections.abc import Iterable

from engine.store.rows import Db, column


def muted(db: Db) -> list[str]:
    return column(db.execute("SELECT sender FROM muted"))


def is_muted(db: Db, sender: str) -> bool:
    return bool(db.execute("SELECT 1 FROM muted WHERE sender = ?", (sender,)).fetchone())


def mute(db: Db, sender: str) -> None:
    db.execute("INSERT OR IGNORE INTO muted VALUES (?)", (sender,))


def unmute(db: Db, sender: str) -> None:
    db.execute("DELETE FROM muted WHERE sender = ?", (sender,))


def forgotten(db: Db) -> set[str]:
    return set(column(db.execute("SELECT key FROM forgotten")))


def is_forgotten(db: Db, key: str) -> bool:
    return bool(db.execute("SELECT 1 FROM forgotten WHERE key = ?", (key,)).fetchone())


def forget(db: Db, keys: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", ((key,) for key in keys))
