"""Making a new store from `schema/`, and upgrading an older one with a script from `upgrades/`."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from engine.disk import write_private
from engine.errors import VocionError
from engine.store import damage
from engine.store.rows import Db, column
from engine.text import dumps

FORMAT = 2
FOLDER = Path(__file__).parent
APPLICATION_ID = 0x564F4349  # "VOCI"


def prepare(path: Path) -> None:
    """Make the file if there is none. It appears whole, so an empty one is always damage."""
    if not path.exists():
        from filelock import FileLock  # It is slow to import, and needed only this once.

        with FileLock(path.with_name("create.lock")), closing(sqlite3.connect(":memory:")) as new:
            if not path.exists():
                for ending in ("-wal", "-shm"):  # They belong to a store that was moved away.
                    path.with_name(path.name + ending).unlink(missing_ok=True)
                new.execute(f"PRAGMA page_size = {damage.PAGE_BYTES}")
                new.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                write_private(path, new.serialize())
    damage.check_size(path)


def migrate(db: Db, path: Path) -> None:
    """Bring the store up to date. One that is newer, or not ours, is refused untouched."""
    if _format(db, path) == FORMAT:
        return
    _use_wal(db)
    db.execute("BEGIN IMMEDIATE")
    with damage.explained(db, path), db:
        found = _format(db, path)  # Another process may have come first.
        if found == 0:
            _create(db)
        elif found < FORMAT:
            _back_up(path, path.with_name(f"store.format-{found}.db"))
            db.create_function("header_ids", -1, _header_ids)
            _run(db, FOLDER / "upgrades" / f"from_{found}.sql")
            _rebuild(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _create(db: Db) -> None:
    for script in sorted(FOLDER.glob("schema/*.sql")):
        _run(db, script)


def _rebuild(db: Db) -> None:
    """Give every table today's definition. SQLite can add a constraint only by copying the rows."""
    with closing(sqlite3.connect(":memory:")) as model:
        _create(model)
        listing = "SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'"
        wanted = model.execute(listing).fetchall()
    old = {name: (kind, sql) for kind, name, sql in db.execute(listing)}
    for name, (kind, _) in old.items():
        if kind != "table":
            db.execute(f"DROP {kind} {name}")
    db.execute("PRAGMA legacy_alter_table = ON")  # Other tables' references then keep the name.
    for name, sql in ((name, sql) for kind, name, sql in wanted if kind == "table"):
        if name not in old:
            db.execute(sql)
        elif _bare(sql) != _bare(old[name][1]):
            db.execute(f"ALTER TABLE {name} RENAME TO old")
            db.execute(sql)
            shared = "SELECT name FROM pragma_table_info(?) INTERSECT SELECT name FROM"
            names = ", ".join(column(db.execute(f"{shared} pragma_table_info('old')", (name,))))
            db.execute(f"INSERT INTO {name} ({names}) SELECT {names} FROM old")
            db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            db.execute("UPDATE sqlite_sequence SET name = ? WHERE name = 'old'", (name,))
            db.execute("DROP TABLE old")
    db.execute("PRAGMA legacy_alter_table = OFF")
    for kind, _, sql in wanted:
        if kind != "table":
            db.execute(sql)


def _bare(sql: str) -> list[str]:
    return re.sub("--.*", "", sql).split()


def _header_ids(raw: bytes, *names: str) -> str:
    """The Message-IDs in some headers of a stored mail, as JSON."""
    from email.parser import BytesHeaderParser

    headers = BytesHeaderParser().parsebytes(raw[:200_000])
    values = "".join("".join(str(headers.get(name, "")).split()) for name in names)
    return dumps(re.findall("<[!-;=?-~]+>", values))


def _format(db: Db, path: Path) -> int:
    found, owner, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise VocionError(f"{path} is not a Vocion store. Move it away to start a new one.")
    if found > FORMAT:
        raise VocionError(
            f"{path} has format {found}, and this version reads up to {FORMAT}. Upgrade vocion-tui."
        )
    return int(found)


def _use_wal(db: Db) -> None:
    """SQLite does not wait for this lock, so processes that start together must retry."""
    for attempts_left in reversed(range(100)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not attempts_left or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.02)


def _back_up(path: Path, copy: Path) -> None:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def _run(db: Db, script: Path) -> None:
    """Like `executescript`, which cannot be used because it commits first."""
    statement = ""
    for line in script.read_text("utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
