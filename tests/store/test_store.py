import sqlite3
import sys
from contextlib import closing

import pytest

from engine.store import db
from tests.support import start


def sql(root, statement):
    with closing(sqlite3.connect(root / ".vocion/store.db")) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes")
def test_state_is_private_and_ignored_by_git(vocion, root):
    (root / ".vocion").chmod(0o755)
    vocion("reviews", "list")
    assert (root / ".vocion").stat().st_mode & 0o777 == 0o700
    assert (root / ".vocion/.gitignore").read_text() == "*\n"


async def test_commits_are_durable(engine):
    pragmas = "SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_fullfsync"
    found = await engine.store.write(lambda db: tuple(db.execute(pragmas).fetchone()))
    assert found == ("wal", 2, 1)


def test_an_old_sqlite_is_refused_with_the_cure(vocion, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 37, 2))
    said = vocion("reviews", "list", code=1).stderr
    assert "3.38 or newer" in said and "--managed-python" in said


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda root: sql(root, "PRAGMA user_version = 99"), "Upgrade"),
        (lambda root: sql(root, "PRAGMA application_id = 1"), "not a Vocion store"),
        (lambda root: (root / ".vocion/store.db").write_bytes(b"junk" * 999), "damaged"),
        (
            lambda root: (f := root / ".vocion/store.db").write_bytes(f.read_bytes()[:9999]),
            "damaged",
        ),
    ],
)
def test_a_newer_or_damaged_store_is_refused_untouched(vocion, root, spoil, message):
    spoil(root)
    before = (root / ".vocion/store.db").read_bytes()
    assert message in vocion("work", "--once", code=1).stderr
    assert (root / ".vocion/store.db").read_bytes() == before


def test_a_locked_store_is_a_clear_error(vocion, root, monkeypatch):
    review = start(vocion)
    monkeypatch.setattr(db, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(root / ".vocion/store.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in vocion("reviews", "approve", review, code=1).stderr
    vocion("reviews", "approve", review)
