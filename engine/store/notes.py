"""The table `notes`."""

import time

from engine.domain.reminder import Note, NoteKind
from engine.store.rows import Db, insert, row_id


def of_ticket(db: Db, ticket_id: str) -> list[Note]:
    """With its forwards or their answers, which are as private. The oldest comes first."""
    rows = db.execute(
        "SELECT id, author, at, text, 'note' FROM notes WHERE ticket_id = ?1 UNION ALL"
        " SELECT NULL, messages.sender, at, messages.body, 'answer' FROM tickets"
        " JOIN messages ON ticket_id = tickets.id WHERE forward_of = ?1 AND NOT outgoing"
        " UNION ALL SELECT NULL, requester, received_at, '',"
        " iif(drafted_at IS NULL, 'forwarded', 'drafted') FROM tickets"
        " WHERE forward_of = ?1 AND turn = 0 AND reason != 'draft_deleted' ORDER BY at",
        (ticket_id,),
    )
    return [Note(id, author, at, text, NoteKind(kind)) for id, author, at, text, kind in rows]


def add(db: Db, ticket_id: str, author: str, text: str) -> int:
    return insert(db, "notes", ticket_id=ticket_id, author=author, at=time.time(), text=text)


def remove(db: Db, ticket_id: str, note_id: int) -> bool:
    sql = "DELETE FROM notes WHERE ticket_id = ? AND id = ?"
    return bool(db.execute(sql, (ticket_id, row_id(note_id))).rowcount)


def move_all(db: Db, ticket_id: str, to: str) -> None:
    db.execute("UPDATE notes SET ticket_id = ? WHERE ticket_id = ?", (to, ticket_id))
