"""The tables `tuned_edits` and `tuning_tickets`: what tuning proposes, and what it has used up."""

from collections.abc import Iterable

from engine.domain.tuning import TunedEdit
from engine.store.rows import Db, column, decode, encode


def used_tickets(db: Db) -> set[str]:
    return set(column(db.execute("SELECT ticket_id FROM tuning_tickets")))


def use_tickets(db: Db, ticket_ids: Iterable[str]) -> None:
    sql = "INSERT OR IGNORE INTO tuning_tickets SELECT id FROM tickets WHERE id = ?"
    db.executemany(sql, ((each,) for each in ticket_ids))


def find(db: Db, file: str) -> TunedEdit | None:
    row = db.execute("SELECT edit FROM tuned_edits WHERE file = ?", (file,)).fetchone()
    return decode(TunedEdit, row[0]) if row else None


def keep(db: Db, edit: TunedEdit) -> None:
    db.execute("INSERT OR REPLACE INTO tuned_edits VALUES (?, ?)", (edit.file, encode(edit)))


def remove(db: Db, file: str) -> None:
    db.execute("DELETE FROM tuned_edits WHERE file = ?", (file,))
