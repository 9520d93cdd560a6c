import asyncio
import sys
import threading

import pytest

from tests.agents.starter import DRAFTER, edit
from tests.authoring.decided import NEW, OLD, approve, decide, fill
from tests.console.driver import console
from tests.fake_model import MODEL, Reply


@pytest.fixture
def decided(vocion):
    decide(vocion)
    return vocion


@pytest.fixture
def one(vocion):
    fill(vocion, 1)
    return vocion


def skill(vocion):
    return (vocion.root / DRAFTER).read_text("utf-8")


async def test_a_save_redrafts_and_replay_and_versions_show_it(decided):
    async with console(decided.root) as ui:
        await ui.press("w", "e", "down", "down", *["delete"] * len(OLD), *NEW, "escape")
        await ui.see("{+Thank you+}", "Request: Would you sponsor")
        await ui.press("T")
        await ui.see(
            "4 closer", "1 further", "within the noise", "Old draft", "New draft", "Rejected"
        )
        edit(decided, DRAFTER, "Best regards", "You get $500.\n\nBest regards")
        await ui.see("new flags", "$500")
        await ui.press("b")
        await ui.see("previous version", "4 further")
        await ui.press("escape", "V", "j")
        await ui.see(f"+ {NEW}", "14%")
        await ui.press("T")
        await ui.see("4 closer")
        await ui.press("escape", "escape", "escape", "]", "]", "v")
        await ui.see("Prompts at version", OLD)


async def test_a_decided_ticket_is_only_rehearsed(decided):
    async with console(decided.root) as ui:
        await ui.press("]", "]", "w")
        edit(decided, DRAFTER, "Best regards", "Cheers")
        await ui.see("Would draft", "{+Cheers+}")
        edit(decided, DRAFTER, "Cheers", "Cheers {{nam")
        await ui.see("1 warning")
        assert "{+Cheers+}" in ui.text and "Cheers" not in ui.main.item.revisions[-1].draft


async def test_a_half_typed_file_keeps_the_draft_and_costs_no_call(vocion, fake_model):
    await asyncio.to_thread(fill, vocion, 1, "--model", MODEL)
    async with console(vocion.root, size=(80, 24), model=MODEL) as ui:
        await ui.press("w", "e")
        area = ui.app.focused
        area.move_cursor((1, 0))  # The first line of the front matter.
        await ui.press("[", "ctrl+s")
        await ui.see("1 error", "Line ", "last good version", "Thank you for writing.")
        assert len(fake_model.requests) == 3
        fake_model.say(Reply("Streaming along", hold=(hold := threading.Event())))
        await ui.press("backspace")
        area.move_cursor(area.document.end)
        await ui.press(*"Be brief.", "ctrl+s")
        await ui.see("Streaming", "▌", "Writing")
        hold.set()
        await ui.see("Streaming along", "Draft ·")
        assert len(fake_model.requests) == 4


async def test_a_change_on_disk_is_never_overwritten_unseen(one):
    async with console(one.root) as ui:
        await ui.press("w", "e")
        edit(one, DRAFTER, "Be warm", "Be kind")
        await ui.see("Be kind")
        await ui.press(*"Mine ")
        edit(one, DRAFTER, "Be kind", "Be theirs")
        await ui.press("escape")
        await ui.see("Another program has changed", "+ - Be theirs")
        await ui.press("enter")
        assert "Be theirs" in skill(one) and "Mine Hi" in ui.text
        await ui.press("ctrl+s", "up", "enter")
        assert "Be theirs" in ui.text and "Mine Hi" not in ui.text
        await ui.press("ctrl+z")
        await ui.see("Mine Hi")
        edit(one, DRAFTER, "Be theirs", "Be last")
        await ui.press("escape", "down", "enter")
        assert "Mine Hi" in skill(one) and "Be kind" in skill(one)


async def test_typing_outlives_the_console_and_keeps_the_files_form(one):
    original = b"\xef\xbb\xbf" + skill(one).replace("\n", "\r\n").encode()
    file = one.write(DRAFTER, original)
    mode = file.stat().st_mode
    async with console(one.root) as ui:
        await ui.press("w", "e", *"quit? ", "enter")
        await ui.see("esc save and close")
        assert "? help" not in ui.text  # That key types here.
    assert file.read_bytes() == original
    async with console(one.root) as ui:
        await ui.press("w", "e")
        await ui.see("typed last time")
        await ui.press("escape", "e", *"junk", "ctrl+r", "y", "e")
        assert "junk" not in ui.text
    assert file.read_bytes() == original.replace(b"Hi {", b"quit? \r\nHi {")
    assert file.stat().st_mode == mode


async def test_the_outside_editor_and_a_broken_new_file(one, monkeypatch, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'w').write('slug: [')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    async with console(one.root) as ui:
        await ui.press("w", "g", "E")
        await ui.see("1 error", "Line 1: ", OLD)
        one.write("skills/new/SKILL.md", b"\x1b[2J")
        await ui.see("2 errors")
        await ui.press("!", "e")
        await ui.see("not plain UTF-8")


async def test_a_rule_and_a_case_are_written_only_on_yes(decided):
    rules, case = (decided.root / each for each in ("learnings", "evals/support-case-1.yaml"))
    async with console(decided.root) as ui:
        await ui.press("L")
        await ui.see("Only a language model", "Evidence: 4 tickets", "4 unchanged", "+ rules:")
        await ui.press("a", "escape")
        assert not rules.exists()
        await ui.press("e", *"Say thanks [/b]", "enter", "a", "y")
        await ui.see("Accepted")
        assert "Say thanks [/b]" in (rules / "support-reviews.yaml").read_text("utf-8")
        await ui.press("g", "x", "y")
        await ui.see("none")

        await ui.press("escape", "]", "]", "G", "C")
        await ui.see("would enter the workspace", "charged twice for order 4800")
        await ui.press("e", "[", "escape", "y")
        assert not case.exists()
        await ui.press("e", "delete", *"# Mine", "enter", "escape", "y")
        assert case.read_text("utf-8").startswith("# Mine\nslug:")


async def test_every_screen_opens_on_an_empty_queue(root):
    async with console(root, size=(80, 24)) as ui:
        for key, text in (
            ("w", "Files"),
            ("T", "nothing to replay"),
            ("L", "No rule"),
            ("V", "first"),
        ):
            await ui.press(key)
            await ui.see(text)
            await ui.press(*"jkGdpCAbxa]", "space", "escape")
            assert ui.app.screen is ui.main


async def test_a_language_model_waits_for_enter_and_stops_on_leaving(decided, fake_model):
    async with console(decided.root, size=(80, 24), model=MODEL) as ui:
        await ui.press("L")
        await ui.see("up to 64 model calls (16 to judge)")
        await ui.press("escape", "T")
        await ui.see("8 tickets: up to 40 model calls (16 to judge)")
        await ui.press("J")
        await ui.see("no judge", "8 tickets: up to 24 model calls")
        assert not fake_model.requests
        fake_model.say(None, None, None, Reply("Slow answer", hold=threading.Event()))
        await ui.press("enter")
        await ui.see("1 of 8 tickets")
        await ui.until(lambda: len(fake_model.requests) == 4)
        await ui.press("escape")
        await ui.until(fake_model.requests[-1].hung_up.is_set)
        assert len(fake_model.requests) == 4


async def test_a_stopped_replay_says_how_far_it_came(decided, fake_model):
    fake_model.say(*[None] * 5, Reply("Slow answer", hold=threading.Event()))
    async with console(decided.root, model=MODEL) as ui:
        await ui.press("T", "enter")
        await ui.until(lambda: len(fake_model.requests) == 6)
        await ui.press("x")
        await ui.see("Stopped after 1 of 8 tickets", "enter run", "judge prefers neither on 1")
        await ui.see("time a ticket", "builtin", MODEL)


async def test_a_replay_opens_on_what_changed(vocion):
    await asyncio.to_thread(fill, vocion, 2)
    await asyncio.to_thread(approve, vocion, 1)
    await asyncio.to_thread(approve, vocion, 2, "warehouse", "depot")
    edit(vocion, "knowledge/orders.md", "warehouse", "depot")
    async with console(vocion.root, size=(80, 24)) as ui:
        await ui.press("T")
        await ui.see("1 closer", "1 unchanged", "▌▲")
        await ui.press("k")
        await ui.see("Same draft")
        assert "Old draft" not in ui.text
