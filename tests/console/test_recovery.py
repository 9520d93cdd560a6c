"""Crashes, second consoles and undoing leave a review as every interface expects to find it."""

import os
import shlex
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import COMMAND, audit, bodies, mail, take

SKILL = "skills/draft-reply/SKILL.md"
needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="needs a pty and signals")
SAVES_AND_STAYS_OPEN = """
import pathlib, sys, time
file = pathlib.Path(sys.argv[1])
file.write_text(file.read_text().replace("Hi Jo", "Dearest Jo"))
print(f"<{file}> is saved", flush=True)
time.sleep(60)
"""


def run(vocion):
    from tests.terminal import Terminal

    return Terminal([*COMMAND, "-w", vocion.root], size=(200, 40))


def is_stored(root, words):
    with closing(sqlite3.connect(root / ".vocion/store.db")) as db:
        return db.execute("SELECT 1 FROM typing WHERE instr(fields, ?)", [words]).fetchone()


@needs_a_terminal
def test_after_a_crash_the_command_line_shows_and_delivers_the_typing(vocion):
    take(vocion)
    with run(vocion) as terminal:
        terminal.wait_for("Creates a DRAFT")
        terminal.type("eQuite right. ")
        terminal.wait_for("{+Quite right. +}")
        while not is_stored(vocion.root, "Quite right. "):
            terminal.idle(0.02)
            assert terminal.process.poll() is None
    vocion("reviews", "approve", 1, code=1)  # Nobody has read the reply with that typing yet.
    shown = vocion.json("reviews", "show", 1)
    assert shown["body"].startswith("Quite right. Hi Jo,")
    vocion("reviews", "approve", 1, "--hash", shown["hash"])
    assert bodies(vocion.root)[0].startswith("Quite right. Hi Jo,")


async def test_a_second_console_leaves_live_typing_alone(office):
    await office.tickets("Ann")
    async with office.open() as first:
        await first.press("e", *"We will no")
        await first.until(lambda: is_stored(office.root, "We will no"))
        async with office.open() as second:
            assert (await office.json("reviews", "show", 1))["revision"] == 1
            await second.approve()
            await second.see("not yet part of it")
            await second.press("e")
            await second.see("being edited in another console")
            await second.quit()
        assert bodies(office.root) == []
        await first.press(*"t charge you. ", "escape")
        await first.approve()
        await first.quit()
    assert bodies(office.root)[0].startswith("We will not charge you. Hi Ann")


@needs_a_terminal
@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_what_the_users_editor_saved_outlives_the_terminal(vocion, monkeypatch, ending):
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", SAVES_AND_STAYS_OPEN]))
    take(vocion)
    with run(vocion) as terminal:
        terminal.wait_for("Creates a DRAFT")
        terminal.type("E")
        terminal.wait_for("> is saved")
        file = Path(terminal.text.partition("> is saved")[0].rpartition("<")[2])
        if ending == "closed":
            terminal.hang_up()
            os.killpg(terminal.process.pid, signal.SIGHUP)  # The editor goes with its window.
            code = terminal.process.wait(30)
    assert vocion.json("reviews", "show", 1)["body"].startswith("Dearest Jo,")
    assert file.is_relative_to(vocion.root) and not file.exists()
    assert ending == "killed" or code == 0


async def test_undoing_a_redraft_brings_back_the_agents_own_draft(office):
    await office.tickets("Ann")
    before = await office.json("reviews", "show", 1)
    office.replace(SKILL, "Best regards", "Kind regards")
    async with office.open() as ui:
        await ui.press("R", "enter")
        await ui.see("Redrafted.", "Kind")
        await ui.press("z")
        await ui.see("Undone")
        undone = await office.json("reviews", "show", 1)
        assert (undone["body"], undone["edit"]) == (before["body"], {})
        office.replace(SKILL, "Kind regards", "Warm regards")
        await ui.see("{+Warm+}", pane="reply")
        await ui.approve()
        await ui.quit()
    assert "Warm regards" in bodies(office.root)[0]
    assert "review.edited" not in [row["event"] for row in await office.do(audit)]


async def test_undoing_a_mute_brings_back_the_same_review_and_is_audited(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", *"Mine. ", "escape")
        await ui.type("x", 2)
        await ui.see("Skipped 1")
        await ui.press("z")
        await ui.see("Waiting 1", "Creates a DRAFT")
    [review] = await office.json("reviews", "list", "--state", "all")
    assert (review["id"], review["state"]) == (1, "pending")
    assert (await office.json("reviews", "show", 1))["body"].startswith("Mine. Hi Ann")
    assert "sender.unmuted" in [row["event"] for row in await office.do(audit)]


def follow_up(vocion):
    thread = {"Message_ID": "<b@example.com>", "References": "<a@example.com>"}
    return take(vocion, mail("Please cancel my order.", **thread))


async def test_an_edit_that_a_follow_up_overtakes_is_offered_and_not_promised(office):
    await office.do(take)
    async with office.open() as ui:
        await ui.press("e", *"Mine. ")
        await office.do(follow_up)
        await ui.press("escape")
        await ui.see("moved on while you typed", "Your edit of the withdrawn draft")


async def test_typing_does_not_bring_a_forgotten_customer_back(office):
    await office.do(take)
    async with office.open() as ui:
        await ui.press("e", *"Mine. ")
        await ui.until(lambda: is_stored(office.root, "Mine. "))
        await office.cli("tickets", "forget", "jo@example.com")
        await ui.press("!", "escape")
        await ui.quit()
    assert not is_stored(office.root, "Mine")
    assert "Hi Jo" not in (await office.cli("reviews", "show", 1)).output


async def test_an_open_console_takes_up_the_typing_of_one_that_died(office, monkeypatch):
    monkeypatch.setattr("engine.service.worker.TICK_SECONDS", 0.05)
    await office.do(take)
    async with office.open() as ui:
        (office.root / ".vocion/editing").mkdir()
        (office.root / ".vocion/editing/1.eml").write_text("Saved late.")
        await ui.see("Saved late", pane="reply")


def test_what_an_editor_saves_after_its_console_died_is_not_passed_over(vocion):
    take(vocion)
    file = vocion.write(".vocion/editing/1.eml", "To: jo@example.com\n\nSaved late.\n")
    vocion("reviews", "approve", 1, code=1)
    assert vocion.json("reviews", "show", 1)["body"] == "Saved late."
    assert not file.exists()
