"""The table `unsaved_files`: what was typed in a workspace file's editor, and not yet saved."""

from engine.domain.version import FileChange
from engine.store.rows import Db, column


def names(db: Db) -> list[str]:
    return column(db.execute("SELECT file FROM unsaved_files ORDER BY rowid"))


def find(db: Db, file: str) -> FileChange | None:
    row = db.execute("SELECT * FROM unsaved_files WHERE file = ?", (file,)).fetchone()
    return FileChange(*row) if row else None


def keep(db: Db, change: FileChange) -> None:
    row = change.file, change.before, change.after
    db.execute("INSERT OR REPLACE INTO unsaved_files VALUES (?, ?, ?)", row)


def drop(db: Db, file: str) -> None:
    db.execute("DELETE FROM unsaved_files WHERE file = ?", (file,))
