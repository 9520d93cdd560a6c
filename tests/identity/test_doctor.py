"""What `doctor` and the other commands say of a damaged store, and of undelivered work."""

import sqlite3
import sys
import time
from contextlib import closing

import pytest
import time_machine

from engine.store import damage
from tests.fake_model import MODEL
from tests.support import COMMAND, drafts, mail, take

CURE = "Restore a backup, or move it away."


def findings(vocion, code=0):
    return {each["check"]: each["message"] for each in vocion.json("doctor", code=code)["checks"]}


def store_of(vocion):
    return vocion.root / ".vocion/store.db"


def spoil(vocion, table, column, text):
    """Stands in for a bad disk, which no trigger stops."""
    with closing(sqlite3.connect(store_of(vocion), isolation_level=None)) as db:
        db.execute("DROP TRIGGER IF EXISTS audit_keeps_values")
        db.execute(f"UPDATE {table} SET {column} = ?", (text,))


@pytest.fixture(scope="module")
def used_stores():
    """The first test makes the store, and the others get a copy of it."""
    return []


@pytest.fixture
def used(vocion, fake_model, monkeypatch, used_stores):
    """A workspace with one delivered reply, one waiting reply and a chat."""
    monkeypatch.setenv("VOCION_MODEL", MODEL)  # Only a language model's answers are cached.
    if used_stores:
        store_of(vocion).write_bytes(used_stores[0])
        return vocion
    vocion("reviews", "approve", take(vocion)[0]["id"])
    take(vocion, mail("Can I have a refund?", Message_ID="<b@example.com>", From="al@example.com"))
    vocion("chat", "support", "-m", "How long do refunds take?")
    used_stores.append(store_of(vocion).read_bytes())
    return vocion


def json_columns(vocion):
    """Found from what is stored, so that a new column cannot be forgotten."""
    with closing(sqlite3.connect(store_of(vocion))) as db:
        columns = db.execute(
            "SELECT tables.name, columns.name FROM sqlite_schema AS tables,"
            " pragma_table_info(tables.name) AS columns"
            " WHERE tables.type = 'table' AND columns.type = 'TEXT'"
        ).fetchall()
        holds_json = "SELECT min({1} GLOB '[[{{]*' AND json_valid({1})) FROM {0}"
        return [each for each in columns if db.execute(holds_json.format(*each)).fetchone()[0]]


@pytest.mark.parametrize("text", ['{"cut', "7"])
def test_doctor_finds_damaged_json_in_any_column(used, text):
    sound, columns = store_of(used).read_bytes(), json_columns(used)
    assert "sound" in findings(used)["store"] and len(columns) > 15
    for table, column in columns:
        spoil(used, table, column, text)
        said = findings(used, code=1)["store"]
        assert f"{table}.{column}" in said and CURE in said
        store_of(used).write_bytes(sound)


def test_an_object_type_and_a_forgotten_customer_are_not_damage(used):
    used.write("objects/order/type.yaml", "slug: order\nlabel: Order")
    used("sync")
    used("tickets", "forget", "jo@example.com")
    assert "sound" in findings(used)["store"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_doctor_reports_an_approval_that_a_killed_console_left_undelivered(vocion):
    from tests.terminal import Terminal

    take(vocion)
    with Terminal([*COMMAND, "-w", vocion.root]) as terminal:
        terminal.wait_for("Creates a DRAFT", "local drafts")
        while vocion.json("reviews", "list"):  # A key that comes too soon is ignored.
            terminal.idle(1.2)
            terminal.type("a")
            terminal.idle(0.3)
    assert drafts(vocion.root) == []
    assert "1 run" in (said := findings(vocion)["delivery"]) and "vocion work --once" in said
    with time_machine.travel(time.time() + 6):  # Past the undo window.
        vocion("work", "--once")
    assert len(drafts(vocion.root)) == 1 and "delivery" not in findings(vocion)


@pytest.mark.parametrize("text", ['{"cut', "7", b"\xff\x00"])
def test_doctor_finds_damaged_json_in_a_row_that_it_does_not_decode(used, text, monkeypatch):
    monkeypatch.setattr(damage, "DECODED", 0)
    assert "sound" in findings(used)["store"]
    spoil(used, "traces", "spans", text)
    assert "traces.spans" in findings(used, code=1)["store"]
