"""The chat screen."""

import asyncio
import shutil
import threading

import pytest
from textual import events

from engine.views import chat as views
from tests.agents.starter import add_agent, decision, wire
from tests.console.driver import console
from tests.fake_model import MODEL, PAID_MODEL, Reply
from tests.support import REPLY

ANSWER = decision(outcome="answer")


async def ask(ui, text, *seen):
    await ui.press(*text, "enter")
    await ui.until(lambda: not ui.app.screen.answering)
    await ui.see(*seen)


async def test_a_citation_opens_and_a_rated_answer_becomes_a_case(office):
    async with office.open(size=(80, 24)) as ui:
        await ui.press("c")
        await ui.see("vocion connect model")
        assert "ctrl+g" not in ui.text  # There is no other agent to choose.
        await ask(ui, "my order", "knowledge: knowledge/orders.md")
        await ui.press("tab", "1")
        await ui.see("Citation", "┃ Every order has a tracking page.")
        await ui.press("escape", "2")
        await ui.see("no citation [2]")
        await ui.press("-", *"q: too curt", "enter")
        await ui.see("▼ bad", "q: too curt")
        await ui.press("C")
        await ui.see("New eval case")
        await ui.press("y")
        await ui.see("Conversation")
        assert any("too curt" in f.read_text("utf-8") for f in (office.root / "evals").iterdir())
        await ui.press("-")
        assert (await views.turn(ui.app.session.reader, 1)).rating is None


async def test_a_long_answer_that_comes_whole_is_shown_from_its_start(office):
    office.write("knowledge/long.md", "# Parcels\n\n" + "Parcels are slow.\n" * 30)
    async with office.open(size=(80, 24)) as ui:
        await ui.press("c")
        await ask(ui, "slow parcels?", "slow parcels?", "Parcels [1]", "▼")


async def test_an_answer_streams_and_esc_stops_it_and_keeps_it(office, fake_model):
    fake_model.say(ANSWER, Reply("Alpha omega", hold=threading.Event()))
    async with office.open(model=PAID_MODEL) as ui:
        await ui.press("c", *"Hi", "enter")
        await ui.see("Alpha", "esc stop", "✓ decide", "● answer")
        await ui.press(*"next", "enter")
        await ui.see("still coming")
        await ui.press("escape")
        await ui.see("Alpha", "Stopped.")
        assert await asyncio.to_thread(fake_model.requests[-1].hung_up.wait, 10)
        fake_model.say(ANSWER, "Whole at last.")
        await ui.press("ctrl+r")
        await ui.see("Whole at last.", "esc back")
        await ui.press("escape", "c")
        await ui.see("Whole at last.", "│ next")
    assert [each["turns"] for each in await office.json("chat", "--list")] == [2]


async def test_an_earlier_conversation_goes_on_and_a_long_one_can_be_walked(office):
    await office.cli("chat", input="".join(f"order number {n}\n" for n in range(6)))
    for number in range(20):
        await office.cli("chat", "-m", f"topic {number}")
    async with office.open(size=(80, 24)) as ui:
        await ui.press("c", "ctrl+o", "up")
        await ui.see("order number 0", "6 turns")
        await ui.press("enter")
        await ui.see("order number 5")
        await ui.press("up", "g", "j")
        await ui.see("▌  order number 1")
        await ui.press("tab")
        await ask(ui, "the last", "the last")
    assert (await office.json("chat", "--list"))[0]["turns"] == 7


async def test_delegation_a_false_citation_and_a_proposal_all_show(office, fake_model):
    await office.do(add_agent, "clerk", parent="support")
    both = decision("agent:clerk", "workflow:support-reply", outcome="answer")
    fake_model.say(both, "Noted.", REPLY, "**Proposed** 2**3**4 [7].")
    async with office.open(size=(80, 24), model=MODEL) as ui:
        await ui.press("c")
        await ask(ui, "Write to Jo", "⚑ [7]", "support-reply waits for you as review 1")
        assert "Proposed 2**3**4 [7]" in ui.text
        await ui.press("ctrl+t")
        await ui.see("→ clerk", "1 call ·", "held")
        await ui.press("G", "enter")
        await ui.see("Prompt", "Answer")
        await ui.press("escape", "r")
        assert ui.app.screen is ui.main and ui.main.item.review.id == 1
        await ui.approve()
        await ui.press("c")
        await ui.see("review 1 is approved")
        await ui.press("ctrl+g", "down", "enter")
        await ui.see("Ask clerk")


async def test_one_key_asks_about_the_selected_ticket(office, fake_model):
    await office.tickets("Ann")
    fake_model.say(ANSWER, "It looks right.")
    async with office.open(model=MODEL) as ui:
        await ui.press("t")
        await ask(ui, "Right?", "about ticket T-Ann", "It looks right.")
        assert "#4821" in fake_model.requests[-1].prompt
    async with office.open() as ui:
        await ui.press("t")
        await ui.see("It looks right.", "✓ answer")
        await ui.press("ctrl+t")
        await ui.see("It looks right.", "space fold")


async def test_an_unsent_question_outlives_the_console_but_not_its_customer(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("t", *"about her", "escape", "c", *"in general")
        async with asyncio.timeout(30):  # It is stored while the console is still open.
            while await ui.app.engine.chat.unsent(None) != "in general":
                await asyncio.sleep(0.02)
    async with office.open() as ui:
        await ui.press("t", "!")
        await ui.see("│ about her!")
        await ui.press("escape", "c")
        await ask(ui, "?", "  in general?")
        await ui.press("escape", "c")
        assert not ui.app.screen.question.text
        await ui.press(*"Who is Ann@example.com?")
    await office.cli("tickets", "forget", "T-Ann")
    stored = b"".join(file.read_bytes() for file in office.root.glob(".vocion/store.db*"))
    assert b"about her" not in stored and b"Who is Ann" not in stored


async def test_a_failure_says_what_to_do_and_loses_no_text(office, fake_model):
    fake_model.say(Reply("no [/b] key", status=401))
    async with office.open(model=MODEL) as ui:
        await ui.press("c")
        await ask(ui, "Hi", "✗", "ctrl+r")
        await office.do(wire, active=False)
        await ui.until(lambda: not ui.main.engine.workspace.agents["support"].active)
        await ask(ui, "Keep me", "active: true", "│ Keep me")


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_anyones_text_stays_text(office, fake_model, size):
    nasty = "see [/ [URGENT] \x1b[2J\x9b 請求書 👩‍👩‍👧"
    await office.do(wire, name="[/b] Bot")
    fake_model.say(ANSWER, nasty)
    async with office.open(size=size, model=MODEL) as ui:
        await ui.press("c")
        ui.app.post_message(events.Paste(f"{nasty}\rsecond line"))
        await ui.see("second line")
        assert "\x1b" not in ui.text
        await ask(ui, "", "Ask [/b] Bot")
        assert ui.text.count("see [/ [URGENT] <U+001B>[2J<U+009B> 請求書 👩‍👩‍👧") == 2
        await ui.press("ctrl+o")
        await ui.see("see [/ [URGENT] <U+001B>[2J<U+009…", "[/b] Bot, 1 turn")


async def test_larkfields_lead_answers_with_a_citation_that_a_click_opens(shared, tmp_path):
    root = shutil.copytree(shared / "workspaces/larkfield-support", tmp_path / "larkfield")
    async with console(root, model="builtin") as ui:
        await ui.press("c")
        await ask(ui, "goodwill credit cap", "Support Director", "handbook: ")
        y, row = next((y, row) for y, row in enumerate(ui.lines) if "[1]" in row)
        await ui.pilot.click(offset=(row.index("[1]") + 1, y))
        await ui.see("The whole document", "10%")
