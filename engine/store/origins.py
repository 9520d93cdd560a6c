"""The tables `origins` and `source_problems`: a source's files and records, and their faults."""

from collections.abc import Iterable, Mapping, Sequence

from engine.domain.source import SyncPass
from engine.store.rows import LISTED, Db, column, encode

# Conditions on documents and problems alike. Each begins with a source and its pass's number.
READ_AGAIN = f"source = ? AND pass < ? AND origin IN {LISTED}"
UNSEEN = (
    "source = ?1 AND pass < ?2"
    " AND origin NOT IN (SELECT origin FROM origins WHERE source = ?1 AND pass = ?2)"
)


def unchanged(db: Db, source: str, stamps: Mapping[str, str]) -> set[str]:
    """The origins that were last read at these very versions."""
    rows = db.execute(
        "SELECT origin FROM json_each(?) AS now CROSS JOIN origins"
        " ON source = ? AND origin = now.key AND stamp = now.value",
        (encode(dict(stamps)), source),
    )
    return set(column(rows))


def keep(db: Db, now: SyncPass, origins: Iterable[str]) -> None:
    db.executemany(
        "INSERT INTO origins VALUES (?, ?, NULL, ?) ON CONFLICT DO UPDATE SET pass = excluded.pass",
        ((now.source, origin, now.number) for origin in origins),
    )


def stamp(db: Db, now: SyncPass, stamps: Mapping[str, str]) -> None:
    """These origins have been read whole, so their earlier problems no longer hold."""
    rows = ((now.source, origin, version, now.number) for origin, version in stamps.items())
    db.executemany("REPLACE INTO origins VALUES (?, ?, ?, ?)", rows)
    values = now.source, now.number, encode(list(stamps))
    db.execute(f"DELETE FROM source_problems WHERE {READ_AGAIN}", values)


def clear_stamps(db: Db, source: str) -> None:
    db.execute("UPDATE origins SET stamp = NULL WHERE source = ?", (source,))


def remove(db: Db, source: str, origins: Sequence[str]) -> None:
    sql = f"DELETE FROM origins WHERE source = ? AND origin IN {LISTED}"
    db.execute(sql, (source, encode(origins)))


def remove_unseen(db: Db, now: SyncPass) -> None:
    db.execute("DELETE FROM origins WHERE source = ? AND pass < ?", (now.source, now.number))


def add_problems(db: Db, now: SyncPass, problems: Iterable[tuple[str, str]]) -> None:
    """Each problem is an origin and a text."""
    rows = ((now.source, origin, text, now.number) for origin, text in problems)
    db.executemany("REPLACE INTO source_problems VALUES (?, ?, ?, ?)", rows)


def remove_unseen_problems(db: Db, now: SyncPass) -> None:
    db.execute(f"DELETE FROM source_problems WHERE {UNSEEN}", (now.source, now.number))
