"""A damaged store gives an error with its cure, through every interface, and is left as it is."""

import sys

import pytest
from click.testing import CliRunner

from tests.api.test_api import in_process
from tests.forks import crashed
from tests.identity.test_doctor import (
    CURE,
    findings,
    json_columns,
    spoil,
    store_of,
    used,
    used_stores,
)
from tests.support import COMMAND, take
from vocion_tui.cli import vocion as command

__all__ = ["used", "used_stores"]

COMMANDS = [
    *("reviews show 1", "reviews show 2", "runs list", "stats", "audit", "versions"),
    *("sync", "search refund", "reviews redraft 2", "reviews approve 2", "work --once"),
]


@pytest.mark.parametrize("kept", [0, 1, 4096, -100])
def test_a_store_that_is_cut_short_is_never_started_afresh(vocion, kept):
    take(vocion)
    store_of(vocion).write_bytes(rest := store_of(vocion).read_bytes()[:kept])
    assert CURE in findings(vocion, code=1)["store"]
    assert CURE in vocion("work", "--once", code=1).stderr
    assert store_of(vocion).read_bytes() == rest
    store_of(vocion).rename(vocion.root.parent / "damaged.db")
    assert "sound" in findings(vocion)["store"]


def test_no_command_meets_damaged_json_with_a_traceback(used):
    sound = store_of(used).read_bytes()
    for table, column in json_columns(used):
        spoil(used, table, column, '{"cut')
        for words in COMMANDS:
            line = ["-w", str(used.root), *words.split()]
            result = CliRunner().invoke(command, line, catch_exceptions=False)
            assert "JSONDecodeError" not in result.output and not crashed(result.output), (
                table,
                column,
                words,
            )
        store_of(used).write_bytes(sound)


@pytest.mark.parametrize(
    ("table", "column", "words"),
    [
        ("runs", "plan", "reviews show 2"),
        ("sources", "cursor", "sync"),
        ("model_cache", "answer", "replay"),
    ],
)
def test_a_command_names_the_cure(used, table, column, words):
    used(*words.split())
    spoil(used, table, column, '{"cut')
    assert CURE in used(*words.split(), code=1).output


@pytest.mark.parametrize(
    ("table", "column", "text"),
    [
        ("revisions", "calls", '[{"step": "send", "actoin": "gmail.send", "input": {}}]'),
        ("revisions", "flags", "[1]"),
        ("runs", "progress", '{"input": {}, "at": "first"}'),
        ("tickets", "thread", '["", [], ""]'),
    ],
)
def test_valid_json_of_another_shape_is_damage_too(used, table, column, text):
    spoil(used, table, column, text)
    assert f"{table}.{column}" in findings(used, code=1)["store"]
    for words in ("reviews show 2", "reviews redraft 2", "reviews approve 2"):
        assert CURE in used(*words.split(), code=1).stderr


def test_the_api_names_the_cure(used):
    spoil(used, "revisions", "calls", '{"cut')
    with in_process(used.root) as api:
        decision = {"kind": "workflow", "id": 2, "action": "approve"}
        assert CURE in api.post("/reviews/decide", json=decision).json()["error"]["message"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("table", "column"), [("runs", "plan"), ("revisions", "calls")])
def test_the_console_names_the_cure(used, table, column):
    from tests.terminal import Terminal

    spoil(used, table, column, '{"cut')
    with Terminal([*COMMAND, "-w", used.root], size=(300, 40)) as terminal:
        terminal.wait_for(CURE)
        terminal.idle(0.5)
        assert "Traceback" not in terminal.text and "Damaged" not in terminal.text
