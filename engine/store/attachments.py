"""The table `attachments`, which holds each outgoing file once, under the hash of its bytes."""

from collections.abc import Iterable

from engine.domain.attachment import Attachment, File
from engine.errors import VocionError
from engine.store.rows import Db


def keep(db: Db, files: Iterable[File]) -> list[Attachment]:
    kept = []
    for file in files:
        kept.append(file.attachment)
        sql = "INSERT OR IGNORE INTO attachments VALUES (?, ?)"
        db.execute(sql, (kept[-1].sha256, file.content))
    return kept


def files(db: Db, attachments: Iterable[Attachment]) -> tuple[File, ...]:
    """Exactly the bytes that were shown, or an error."""
    found = []
    for each in attachments:
        sql = "SELECT content FROM attachments WHERE sha256 = ?"
        row = db.execute(sql, (each.sha256,)).fetchone()
        if not row or (file := File(each.name, each.type, row[0])).attachment != each:
            raise VocionError(f"The store no longer holds {each.name}. Attach it again.")
        found.append(file)
    return tuple(found)
