"""Answers on the main screen: near misses, inserting, saving, and those that are proposed."""

import asyncio

import pytest

from engine.service import inserting
from tests.answers.mailbox import Shop, threads
from tests.support import bodies, mail

RESET = "Choose Forgot password on the sign-in page."
WRAP = "We wrap gifts in [b]red[/b] paper for free."
PARKING = "Visitors can park in the yard behind the studio."
NEAR = {"subject": "Help", "body": "I tried to reset my password, and the page is blank."}
ASKS = {"subject": "Parking", "body": "Where can visitors park at the studio?"}


@pytest.fixture(autouse=True)
def knowledge(office):
    office.write("knowledge/reset.md", f"# Reset a password\n\n{RESET} The page is open all day.\n")
    office.write("knowledge/answers/wrap.md", f"---\nanswer: a1\n---\n# Presents\n\n{WRAP}\n")
    office.write("knowledge/lids.md", "# Spare lids\n\nA spare lid costs £4.\n")


def saved(office):
    files = (office.root / "knowledge/answers").glob("*.md")
    return [file.read_text("utf-8") for file in files if file.name != "wrap.md"]


async def reply_by_hand(ui, text):
    await ui.press("e")
    ui.main.editor_pane.area.text = f"Hi Ann,\n\n{text}\n\nBest regards,"
    await ui.press("escape")
    await ui.see("Edit kept")


async def test_a_near_miss_takes_the_place_of_the_non_answer(office):
    await office.tickets(NEAR)
    async with office.open() as ui:
        await ui.see("A near miss, not in the reply", RESET, pane="reply")
        await ui.press("u")
        await ui.see("“Reset a password” is in the reply")
        assert "near miss" not in ui.text
        await ui.press("z")
        await ui.see("A near miss, not in the reply")
        await ui.press("u")
        await ui.approve()
        await ui.quit()
    [body] = bodies(office.root)
    assert f"in touch.\n\n{RESET} The page is open all day.\n\nBest regards," in body


async def test_a_near_miss_replaces_nothing_that_was_typed(office):
    await office.tickets(NEAR)
    async with office.open() as ui:
        await ui.press("e")
        area = ui.main.editor_pane.area
        area.text = area.text.replace("in a reply.", "in a reply. Sam is on it.")
        await ui.press("escape")
        await ui.see("Edit kept")
        body = inserting.with_passage(ui.main.item, ui.main.item.run.plan.suggestions[0])
        assert f"Sam is on it.\n\n{RESET} The page is open all day.\n\nBest regards," in body


async def test_a_near_miss_for_a_second_question_follows_the_first_answer(office):
    await office.tickets(
        {"body": "Where is my order? It has not arrived. And is a lid in blue glass a thing?"}
    )
    async with office.open() as ui:
        await ui.see("A near miss, not in the reply", "Spare lids")
        await ui.press("u")
        assert "tracking page.\n\nA spare lid costs £4.\n\nIf" in ui.main.item.revisions[-1].body


async def test_stray_typing_uses_no_near_miss_and_saves_no_answer(office):
    await office.tickets(NEAR)
    async with office.open() as ui:
        await ui.type("but A", 0.1)
        assert ui.app.screen is ui.main
        assert len(ui.main.item.revisions) == 1


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_the_search_box_shows_the_likeliest_filters_and_inserts(office, size):
    await office.tickets(NEAR)
    async with office.open(size=size) as ui:
        await ui.press("e", "end", "space", "ctrl+n")
        await ui.see("Reset a password  knowledge/reset.md", "Presents  answer", "esc cancel")
        assert ui.text.index("reset.md") < ui.text.index("Presents")
        await ui.press(*"pres")
        await ui.see(WRAP)
        assert "reset.md" not in ui.text
        await ui.press("enter", "!")
        area = ui.main.editor_pane.area
        assert area.text.startswith(f"Hi Ann, {WRAP}!\n")
        await ui.press("ctrl+n", *"zebras")
        await ui.see("Nothing matches.")
        await ui.press("enter", "escape")
        await ui.press("ctrl+n", *"spa", "enter", "escape", gap=0.05)  # All typed ahead.
        await ui.see("Edit kept")
        assert f"{WRAP}!A spare lid costs £4.\n" in ui.main.item.revisions[-1].body


async def test_the_search_box_offers_nobodys_mail(office):
    office.write("knowledge/old.md", mail("My spare lid went to 4 Elm Road.", Subject="Lid"))
    await office.tickets(NEAR)
    assert any("Elm Road" in each["text"] for each in await office.json("search", "spare lid"))
    async with office.open() as ui:
        await ui.press("e", "ctrl+n", *"spare lid")
        await ui.see("Spare lids")
        assert "old.md" not in ui.text


async def test_a_new_fact_is_offered_as_an_answer_and_redrafts_what_waits(office, long_undo_time):
    await office.tickets(ASKS, ASKS | {"name": "Bob"})
    async with office.open(size=(80, 24)) as ui:
        await reply_by_hand(ui, f"{PARKING} I have refunded your order #4821.")
        await ui.approve()
        await ui.see("A saves it as an answer", "Hi Bob")
        await ui.press("A")
        await ui.see(PARKING, "Left out or cut: I have refunded", "ctrl+s save")
        assert saved(office) == []
        await ui.press(*" It is free.", "ctrl+s")
        await ui.see("Saved knowledge/answers/")
        await ui.until(lambda: PARKING in ui.main.item.revisions[-1].body)
    [text] = saved(office)
    assert text.endswith(f"{PARKING} It is free.\n")


async def test_the_offer_holds_up_no_key_and_is_only_for_something_new(office, long_undo_time):
    await office.tickets(ASKS, "Bob", "Cy")
    async with office.open() as ui:
        await reply_by_hand(ui, PARKING)
        await ui.approve()
        await ui.see("A saves it as an answer")
        await reply_by_hand(ui, "Sorry about that. Every order has a tracking page.")
        await ui.approve()
        await ui.see("Waiting 1", "for five seconds")
        await ui.press("A")
        await ui.see("Word the answer")
        assert PARKING not in ui.text
        await ui.press("escape")
    assert saved(office) == []


async def test_a_reply_from_past_mail_can_be_saved_but_only_once(office, vocion):
    await asyncio.to_thread(Shop(vocion).told, "Al Reed", "Is there parking?", PARKING)
    async with office.open() as ui:
        await ui.press("]", "]", "A", "ctrl+s")
        await ui.see("Saved knowledge/answers/")
        await ui.press("A", *" Mine.", "ctrl+s")
        await ui.see("Not saved: That is already an answer", f"{PARKING} Mine.")
    assert len(saved(office)) == 1


async def test_the_main_screen_says_what_waits_to_be_learned(office, vocion):
    async with office.open(size=(80, 24)) as ui:
        assert "propose" not in ui.text
        await asyncio.to_thread(Shop(vocion).history, threads("ireland", "wholesale"))
        await ui.see("L proposes answers from 6 past threads")
        await ui.press("L")
        await ui.see("Told to 3 customers")
        await ui.press("escape")
        await ui.see("L 2 answers proposed")
        assert "past threads" not in ui.text
