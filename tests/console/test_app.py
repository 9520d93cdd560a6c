import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from textual import actions

from engine.errors import BadInput
from tests.console.driver import console
from tests.support import COMMAND, bodies
from vocion_tui.cli.start import create
from vocion_tui.console.bindings import documented
from vocion_tui.console.main.screen import MainScreen

DOCS = Path(__file__).parents[2] / "docs" / "console.md"
SNAPSHOTS = Path(__file__).with_name("snapshots")
UPDATE = os.environ.get("UPDATE_SNAPSHOTS")  # Set it to rewrite the snapshots and the key table.


def matches(path, text):
    if UPDATE:
        path.write_text(text, "utf-8")
    assert path.read_text("utf-8") == text, "If this is intended, run with UPDATE_SNAPSHOTS=1."


def key_tables(groups):
    return "".join(
        f"\n| {title} | |\n|---|---|\n"
        + "".join(
            f"| {' '.join(f'`{name}`' for name in names)} | {does} |\n"
            for names, does in documented(group)
        )
        for title, group in groups.items()
    )


def test_the_docs_list_the_bindings():
    head, _, rest = DOCS.read_text("utf-8").partition("<!-- keys -->\n")
    tail = rest.partition("<!-- end -->")[2]
    matches(DOCS, f"{head}<!-- keys -->\n{key_tables(MainScreen.KEYS)}\n<!-- end -->{tail}")


def test_every_key_has_its_handler_and_can_say_why_not():
    for title, group in MainScreen.KEYS.items():
        by_key = {}
        for binding in group:
            handler = getattr(MainScreen, f"action_{actions.parse(binding.action)[1]}")
            by_key |= dict.fromkeys(binding.key.split(","), handler.availability)
        for key, usual in by_key.items():
            assert usual.otherwise or usual.only_if is bool or usual.while_typing, (title, key)


def test_the_first_frame_needs_no_heavy_import():
    code = "import sys, vocion_tui.cli.start, vocion_tui.console.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"pydantic", "yaml", "httpx", "litellm", "engine.context", "textual.widgets._text_area"}
    assert not heavy & set(loaded)


@pytest.mark.parametrize(("name", "size"), [("80x24", (80, 24)), ("140x36", (140, 36))])
async def test_the_layout(office, name, size):
    await office.tickets(
        "Ann", {"name": "Bob", "priority": "high"}, {"name": "Cy", "body": "Zebras?"}
    )
    async with office.open(size=size) as ui:
        await ui.press("j", "e", "delete", "delete", *"Dear", "escape")
        await ui.see("Edit kept")
        text = re.sub(r"\b[0-9a-f]{7}\b", "0000000", ui.text)
        text = re.sub(r"\d\d:\d\d:\d\d", "12:00:00", text)
        # Times vary in length, and so in what fits beside them.
        varying = r" +(\d+ \w+ · )?(\d+m?s|\d\.\ds)( · free)?(?= │)"
        text = re.sub(varying, lambda found: " " * len(found[0]), text)
        matches(SNAPSHOTS / f"{name}.txt", "".join(f"{row.rstrip()}\n" for row in text.split("\n")))


async def test_every_key_is_safe_with_nothing_selected(office):
    keys = {key for binding in MainScreen.BINDINGS for key in binding.key.split(",")}
    async with office.open(size=(40, 12)) as ui:
        for key in sorted(keys - {"q", "ctrl+c"}):
            await ui.press(key, "escape")
        await ui.see("No tickets")


async def test_help_stats_the_palette_and_the_remembered_theme(office):
    await office.tickets("Ann", "Bob")
    await office.cli("reviews", "approve", 1)
    async with office.open() as ui:
        await ui.press("?")
        await ui.see("Redraft, with a note")
        assert "Demo" not in ui.text
        await ui.press("escape", "s")
        await ui.see("1 decision", "100%")
        await ui.press("escape", ":", *"light or dark")
        await ui.see("Light or dark theme")
        await ui.press("enter")
        await ui.until(lambda: ui.app.theme == "vocion-light" and ui.app.keys_free.is_set())
    async with office.open() as ui:
        assert ui.app.theme == "vocion-light"


async def test_no_color_paints_no_colour(office, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    await office.tickets("Ann")
    async with office.open() as ui:
        styles = [s.style for strip in ui.main._compositor.render_strips() for s in strip]
    colours = {each for style in styles if style for each in (style.color, style.bgcolor)}
    assert all(each is None or each.is_default for each in colours)
    assert any(style and style.reverse for style in styles)


async def test_a_workspace_that_never_loaded_ends_with_its_errors(tmp_path):
    (tmp_path / "workspace.yaml").write_text("name: [")
    with pytest.raises(BadInput, match=r"workspace\.yaml:1"):
        async with console(tmp_path):
            pass


async def test_the_demo_tells_its_story_with_no_network(tmp_path, monkeypatch):
    attempts = []
    for owner, name in (
        (socket.socket, "connect"),
        (socket.socket, "connect_ex"),
        (socket, "getaddrinfo"),
    ):
        monkeypatch.setattr(owner, name, lambda *given, **_: attempts.append(given))
    await create(root := tmp_path / "demo", samples=True)
    async with console(root, size=(80, 24), model="builtin", demo=True) as ui:
        await ui.until(
            lambda: ui.main.state.counts.views["skipped"] == 2 and "…  " not in ui.pane("queue")
        )
        await ui.see("1/5", "⚑", "Creates a DRAFT")
        assert "waits for you" not in ui.text
        await ui.approve()
        before = set(ui.main.queue.keys)
        await ui.press("n")
        await ui.see("new ticket has arrived", "Creates a DRAFT")
        assert ui.main.item.key not in before
        await ui.press("f", *"Oh. ", "escape")
        await ui.see("{+Oh. +}Hi")
        await ui.press("h")
        await ui.quit()
    assert (len(bodies(root)), attempts) == (1, [])
    async with console(root, model="builtin", demo=True) as ui:
        assert "1/5" not in ui.text


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
@pytest.mark.parametrize(
    "writes",
    [
        {"eOh. ": "{+Oh. +}", "\x1ba": "Approved"},
        {"e. ": "{+. +}", "\x1bb": "", "Oh": "{+Oh. +}", "\x1b": "", "a": "Approved"},
    ],
)
def test_in_a_real_terminal_a_key_right_after_esc_is_no_alt_chord(vocion, writes):
    from tests.support import take
    from tests.terminal import Terminal

    take(vocion)
    with Terminal([*COMMAND, "-w", vocion.root]) as terminal:
        terminal.wait_for("Creates a DRAFT")
        for typed, shown in writes.items():
            terminal.type(typed)
            if typed == "\x1bb":  # The chord counts only by itself, so let it move the cursor.
                terminal.read(30)
            terminal.idle(0.05)
            terminal.wait_for(shown)
        terminal.type("q")
        terminal.idle(30)
        assert terminal.process.poll() == 0
    assert bodies(vocion.root)[0].startswith("Oh. Hi Jo,")


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_in_a_real_terminal_typing_survives_a_kill_and_goes_out(vocion):
    from tests.support import take
    from tests.terminal import Terminal

    take(vocion)
    with Terminal([*COMMAND, "-w", vocion.root]) as terminal:
        terminal.wait_for("Creates a DRAFT")
        terminal.type("eQuite right. ")
        terminal.wait_for("{+Quite right. +}")
        with closing(sqlite3.connect(vocion.root / ".vocion/store.db")) as db:
            while not db.execute("SELECT 1 FROM typing WHERE fields LIKE '%right. %'").fetchone():
                terminal.idle(0.05)
                assert terminal.process.poll() is None
    with Terminal([*COMMAND, "-w", vocion.root]) as terminal:
        terminal.wait_for("{+Quite right. +}")
        terminal.idle(0.4)
        terminal.type("aq")
        terminal.idle(30)
        assert terminal.process.poll() == 0
    assert bodies(vocion.root)[0].startswith("Quite right. Hi Jo,")


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_a_crash_points_to_the_log_and_shows_no_mail(vocion):
    from tests.support import take
    from tests.terminal import Terminal

    code = (
        "from vocion_tui.console.pages import help; from vocion_tui.cli import vocion;"
        " help.keys = lambda *_: {}['a late parcel']; vocion()"
    )
    take(vocion)
    with Terminal([sys.executable, "-c", code, "-w", vocion.root], size=(300, 40)) as terminal:
        terminal.wait_for("Creates a DRAFT")
        terminal.type("?")
        assert (terminal.wait_for_exit(), terminal.restored) == (1, True)
        assert f"The details are in {vocion.root / '.vocion/vocion.log'}" in terminal.text
    logged = (vocion.root / ".vocion/vocion.log").read_text()
    assert "KeyError" in logged and "late parcel" not in logged + terminal.text
