"""An edit is tried on the open draft, on replay and on the evals before the queue uses it."""

import asyncio

import pytest

from engine.authoring.open_file import OpenFile
from tests.agents.starter import DRAFTER
from tests.authoring.decided import NEW, OLD, decide, fill
from tests.console.driver import console
from tests.fake_model import MODEL


@pytest.fixture
def decided(vocion):
    decide(vocion)
    return vocion


def skill(vocion):
    return (vocion.root / DRAFTER).read_text("utf-8")


def test_a_copy_is_tried_and_only_then_kept(decided):
    def live():
        return skill(decided), decided.json("versions"), decided.json("reviews", "show", 8)

    def tried(new, *options, **keys):
        copy = decided.write("../copy.md", skill(decided).replace(OLD, new))
        return decided("try", "draft-reply", copy, *options, **keys)

    before = live()
    said = tried("We will refund you in full").stdout
    assert all(each in said for each in ("Review 8", f"-{OLD}", "+We will", "New flag: promise"))
    assert "temporary hold" in tried(NEW, "--review", 1).stdout
    assert "4 closer" in tried(NEW, "--all").stdout
    assert "Did you mean `name`" in tried("{{nam}}", "--keep", "-y", code=1).stderr
    assert "SKILL.md:" in tried("\n<<<<<<< HEAD\n", "--keep", "-y", code=2).stderr
    assert "the same as" in tried(OLD, code=2).stderr
    assert "no unsaved typing" in decided("try", "draft_reply", code=2).stderr
    tried(NEW, "--review", 99, code=2)
    tried(NEW, "--keep", input="n\n", code=1)
    assert live() == before
    assert "is live" in tried(NEW, "--replay", "--keep", "-y").stderr and NEW in skill(decided)


async def test_unsaved_typing_is_tried_from_the_command_line(decided, engine):
    opened = await OpenFile.open(engine, DRAFTER)
    opened.text = opened.text.replace(OLD, NEW)
    await opened.keep()
    report = await asyncio.to_thread(decided.json, "try", DRAFTER)
    assert NEW in report["results"][0]["new"]["body"] and OLD in skill(decided)
    await asyncio.to_thread(decided, "try", DRAFTER, "--keep", "-y")
    assert NEW in skill(decided) and not (await OpenFile.open(engine, DRAFTER)).is_unsaved


async def test_the_editor_tries_its_typing_and_keeps_it(decided):
    async with console(decided.root) as ui:
        await ui.press("w", "e", "ctrl+t")
        await ui.see("nothing to try yet")
        version, shown = ui.app.engine.workspace.version, ui.main.item.revisions
        await ui.press("down", "down", *["delete"] * len(OLD), *NEW, "ctrl+t")
        await ui.see("Tried, not saved", "{+Thank you+}")
        await ui.press("ctrl+g")
        await ui.see("live → your unsaved edit", "4 closer")
        await ui.press("escape", "ctrl+n")
        await ui.see("5 passed", "your unsaved edit")
        await ui.press("escape", "!")
        assert OLD in skill(decided) and f"{NEW}!" in ui.app.focused.text
        assert (ui.app.engine.workspace.version, ui.main.item.revisions) == (version, shown)
        await ui.press("ctrl+s")
        await ui.until(lambda: f"{NEW}!" in ui.main.item.revisions[-1].draft)
        assert "Tried, not saved" not in ui.text


async def test_trying_and_then_keeping_costs_one_model_call(vocion, fake_model):
    await asyncio.to_thread(fill, vocion, 1, "--model", MODEL)
    async with console(vocion.root, size=(80, 24), model=MODEL) as ui:
        await ui.press("w", "e")
        area = ui.app.focused
        area.move_cursor((1, 0))
        await ui.press("[", "ctrl+t")
        await ui.see("SKILL.md:")
        await ui.press("backspace")
        area.move_cursor(area.document.end)
        fake_model.say("A brief reply.")
        await ui.press(*"Be brief.", "ctrl+t")
        await ui.see("Tried, not saved", "brief reply")
        await ui.press("ctrl+s")
        await ui.until(lambda: "A brief reply." in ui.main.item.revisions[-1].draft)
        assert len(fake_model.requests) == 4
