import shlex
import sys

import pytest

from engine.agents.drafting import Drafter
from tests.support import APPROVE, add_workflow, bodies, drafts, mail, send, start, take

SKILL = "skills/draft-reply/SKILL.md"
WIDE_TEXT = "請求書 〽️ 👩‍👩‍👧 é"


async def test_an_edit_shows_as_a_live_diff_and_is_one_revision(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", "delete", "delete", *"Dear quark")
        await ui.see("[-Hi-]{+Dear quark+} Ann", pane="reply")
        await ui.press(*["backspace"] * 6, "shift+tab", "shift+tab", *"boss@example.com", "escape")
        await ui.see("Cc {+boss@example.com+}", pane="reply")
        assert (await office.json("reviews", "show", 1))["revision"] == 2
        await ui.approve()
        await ui.quit()
    assert drafts(office.root)[0]["Cc"] == "boss@example.com"
    assert bodies(office.root)[0].startswith("Dear Ann,\n")


async def test_an_edit_survives_a_save_and_a_restart(office, monkeypatch):
    redraft = Drafter.redraft

    async def slow_to_return(*given, **options):
        """So the list, which follows the store, paints the new draft first."""
        await redraft(*given, **options)
        await ui.until(lambda: len(ui.main.item.revisions) == 3)

    monkeypatch.setattr(Drafter, "redraft", slow_to_return)
    office.replace(SKILL, "Best regards,", "We refund $500.\n\nBest regards,")
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e")
        ui.main.editor_pane.area.text = ui.main.editor_pane.area.text.replace("$500", "$50")
        await ui.press("escape")
        office.replace(SKILL, "Best regards", "Kind regards")
        await ui.see("The agent's new draft", "{+Kind+}", pane="reply")
    async with office.open() as ui:
        await ui.see("[-500-]{+50+}", "Waiting 1")
        await ui.approve()
        await ui.quit()
    [body] = bodies(office.root)
    assert "We refund $50.\n\nBest regards" in body


async def test_typing_survives_a_crash(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", *"Unsaved. ")
        await ui.until(lambda: "Unsaved. " in (ui.main.item.typing or {}).get("body", ""))
        assert (await office.json("reviews", "show", 1))["revision"] == 1
    async with office.open() as ui:
        await ui.see("{+Unsaved. +}Hi Ann", pane="reply")
        await ui.press("e", *"More. ", "ctrl+q")
        await ui.until(lambda: ui.app._exit)
    assert (await office.json("reviews", "show", 1))["body"].startswith("More. Unsaved. Hi")


async def test_typing_is_kept_when_someone_else_decides(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.press("e", *"Mine. ")
        await office.cli("reviews", "reject", 1)
        await ui.see("Waiting 1")
        await ui.press("escape")
        await ui.see("already decided", "Your typing is kept")
        await ui.press("]", "]", "y")
        assert ui.app.clipboard.startswith("Mine. Hi Ann")
    assert not (await office.json("reviews", "show", 2))["edit"]


async def test_an_edit_over_another_revision_says_so(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", *"Two. ")
        await ui.app.engine.editors.set_text(1, "One.")
        await ui.press("escape")
        await ui.see("changed while you typed")
        await ui.press(",")
        await ui.see("One.", pane="reply")


async def test_a_withdrawn_edit_is_offered_on_the_follow_up(office):
    await office.do(take)
    async with office.open() as ui:
        await ui.press("e", *"My words. ", "escape")
        later = {"Date": "Tue, 03 Nov 2026 10:00:00 +0000", "References": "<a@example.com>"}
        await office.do(
            take, mail("It has still not arrived.", Message_ID="<b@example.com>", **later)
        )
        await ui.see("Your edit of the withdrawn draft", pane="reply")
        await ui.see("still not arrived", "It is a week late", pane="ticket")
        await ui.press("u")
    assert (await office.json("reviews", "show", 2))["body"].startswith("My words. ")


async def test_revisions_can_be_stepped_through_copied_and_used(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", *"One ", "escape", "e", *"Two ", "escape", ",", "y")
        await ui.see("2/3", "{+One +}Hi")
        assert ui.app.clipboard.startswith("One Hi")
        await ui.press("u", "d")
        await ui.see("4/4", "│ {+One +}Hi Ann")
        await ui.press("e", "ctrl+r", "escape")
    assert (await office.json("reviews", "show", 1))["edit"] == {}


async def test_wide_and_hidden_characters_come_through_an_edit_exactly(office):
    body = f"{WIDE_TEXT} word\x1b[2J\u202e end"
    await office.do(start, body=body, ticket_subject=WIDE_TEXT * 9)
    async with office.open(size=(80, 24)) as ui:
        await ui.press("e", "end", *"ed")
        assert "\x1b" not in ui.text
        await ui.press("escape", "3", "G")
        await ui.see(f"{WIDE_TEXT} word<U+001B>[2J<U+202E>", "[-end-]{+ended+}", pane="reply")
        assert {strip.cell_length for strip in ui.main._compositor.render_strips()} == {80}
    assert (await office.json("reviews", "show", 1))["body"] == body + "ed"


@pytest.fixture
def editor(tmp_path, monkeypatch):
    def use(code):
        script = tmp_path / "editor.py"
        script.write_text(f"import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n{code}\n")
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, str(script)]))

    return use


async def test_the_users_own_editor(office, editor):
    await office.tickets("Ann")
    async with office.open() as ui:
        editor("sys.exit(1)")
        await ui.press("E")
        await ui.see("Nothing was changed")
        editor("file.write_bytes(b'\\xef\\xbb\\xbfSUBJECT: News\\r\\n\\r\\nTo: be brief.\\r\\n')")
        await ui.press("E")
        await ui.see("Edit kept")
    edit = (await office.json("reviews", "show", 1))["edit"]
    assert edit == {"subject": "News", "body": "To: be brief."}


async def test_a_question_is_answered_in_the_editor(office, no_undo_time):
    ask = {"name": "reply", "type": "ask", "prompt": "What shall we say?"}
    add_workflow(office, ask, APPROVE | {"reviews": "reply"}, send(body="{{steps.reply.output}}!"))
    await office.do(start, "flow")
    async with office.open() as ui:
        await ui.see("What shall we say?", "e answer")
        assert "a approve" not in ui.text
        await ui.approve()
        await ui.see("no answer yet")
        await ui.press("e", *"Hello", "escape", "a")
        await ui.see("Creates a DRAFT", "Hello!", pane="reply")
        await ui.press("e", *"Oh. ")
        await ui.see("{+Oh. +}Hello!", pane="reply")
        await ui.press("escape")
        await ui.approve()
        await ui.quit()
    assert bodies(office.root) == ["Oh. Hello!"]


async def test_an_actions_arguments_are_edited_as_json(office):
    arguments = {"objectType": "deals", "objectId": "7", "properties": {"amount": 100}}
    step = {"name": "crm", "type": "action", "action": "hubspot.update", "input": arguments}
    add_workflow(office, step)
    await office.do(start, "flow")
    async with office.open() as ui:
        await ui.see("Runs hubspot.update", pane="reply")
        await ui.press("e", "x", "escape")
        await ui.see("not JSON")
        await ui.approve()
        await ui.see("typing that is not yet part of it")
        await ui.press("e", "delete")
        ui.main.editor_pane.area.text = ui.main.editor_pane.area.text.replace("100", "50")
        await ui.see("[-100-]{+50+}", pane="reply")
        await ui.press("escape")
    [call] = (await office.json("reviews", "show", 1))["calls"]
    assert call["input"]["properties"] == {"amount": 50}
