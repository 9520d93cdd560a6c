"""The table `examples`."""

from collections.abc import Iterable

from engine.domain.answer import Example
from engine.store.rows import Db


def add(db: Db, examples: Iterable[Example], review_id: int | None = None) -> None:
    """One whose ticket has been forgotten meanwhile is left out."""
    db.executemany(
        "REPLACE INTO examples (answer, ticket_id, question, fits, review_id)"
        " SELECT ?, id, ?, ?, ? FROM tickets WHERE id = ?",
        ((e.answer, e.question, e.fits, review_id, e.ticket_id) for e in examples),
    )


def listing(db: Db) -> list[Example]:
    """The oldest comes first."""
    rows = db.execute("SELECT answer, ticket_id, question, fits FROM examples ORDER BY id")
    return [
        Example(answer, ticket, question, bool(fits)) for answer, ticket, question, fits in rows
    ]
