"""The tables `muted` (senders who are not support) and `forgotten` (hashes never to take again)."""

from collections.abc import Iterable

from engine.store.rows import Db, column
from engine.text import digest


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


def forget_customer(db: Db, address: str, at: float) -> None:
    """The key holds the time, so that the config folder's copy of the keys has it too."""
    forget(db, [f"{_customer_key(address)} {at}"])


def forgotten_at(db: Db, address: str) -> float | None:
    """When this customer was last forgotten."""
    sql = "SELECT key FROM forgotten WHERE key GLOB ?"
    keys: list[str] = column(db.execute(sql, (f"{_customer_key(address)} *",)))
    return max((float(key.split()[1]) for key in keys), default=None)


def _customer_key(address: str) -> str:
    return digest("customer", address)
