"""Rewriting and translating the reply on screen."""

import threading

import pytest

from tests.fake_model import MODEL, Reply
from tests.support import bodies

SHORT = "Hi Ann,\n\nEvery order has a tracking page. Our couriers plant a tree for each parcel."
ASKED = {"subject": "Paket", "body": "Wo ist meine Bestellung? Sie ist noch nicht angekommen."}
GERMAN = "Hallo Ann,\n\nIhr Paket ist auf dem Weg zu Ihnen."


async def body(office):
    return (await office.json("reviews", "show", 1))["body"]


async def test_a_rewrite_takes_the_edit_shows_as_a_diff_and_is_undone(office, fake_model):
    await office.tickets("Ann")
    async with office.open(model=MODEL) as ui:
        await ui.press("e", *"Oh dear. ", "escape")
        edited = await body(office)
        fake_model.say(SHORT)
        await ui.press("W", "s")
        await ui.see("Rewrote the reply to Ann", "before → rewritten")
        await ui.see("[-Oh dear.", "Nothing in the knowledge", pane="reply")
        [asked] = fake_model.requests
        assert "Oh dear. Hi Ann" in asked.prompt
        await ui.press("z")
        await ui.see("Undone", "agent → your edit")
        assert await body(office) == edited
        assert "Nothing in the knowledge" not in ui.pane("reply")


@pytest.mark.parametrize("key", ["n", "x"])
async def test_a_note_or_a_few_words_make_the_reply_that_is_sent(office, fake_model, key):
    await office.tickets("Ann")
    async with office.open(model=MODEL) as ui:
        fake_model.say(SHORT)
        await ui.press("W", key, *"yes, a tree", "enter")
        await ui.see("Rewrote")
        assert "yes, a tree" in fake_model.requests[0].prompt
        await ui.approve()
        await ui.quit()
    assert bodies(office.root)[0].startswith(SHORT)


@pytest.mark.parametrize("key", ["W", "l"])
async def test_with_no_language_model_the_key_says_so(office, key):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press(key)
        await ui.see("need a language model")
        assert ui.app.screen is ui.main
        assert len(ui.main.item.revisions) == 1


@pytest.mark.parametrize("reply", [Reply("no", status=401), Reply("Hi Ann, half", finish="length")])
async def test_a_failed_or_cut_off_rewrite_leaves_the_text(office, fake_model, reply):
    await office.tickets("Ann")
    before = await body(office)
    async with office.open(model=MODEL) as ui:
        fake_model.script = lambda asked: reply
        await ui.press("W", "w")
        await ui.until(
            lambda: fake_model.requests and ui.main.message and not ui.main.state.writing
        )
        await ui.see("Every order has a tracking page.", pane="reply")
        assert "Rewrote" not in ui.text
    assert await body(office) == before


async def test_a_rewrite_under_way_cannot_be_approved_and_can_be_stopped(office, fake_model):
    await office.tickets("Ann", "Bob")
    async with office.open(model=MODEL) as ui:
        fake_model.say(SHORT, Reply("Greetings Ann", hold=threading.Event()))
        await ui.press("W", "g")  # A model's first answer is not streamed.
        await ui.see("Rewrote")
        await ui.press("W", "f")
        await ui.see("Greetings", pane="reply")
        await ui.press("a")
        await ui.see("Not approved: it is being rewritten")
        await ui.press("j")
        await ui.see("Hi Bob", pane="reply")
        await ui.press("k", "escape")
        await ui.see("plant a tree", pane="reply")
        await ui.until(fake_model.requests[1].hung_up.is_set)
    assert await office.states() == ["pending", "pending"]


@pytest.fixture
async def foreign(office, fake_model):
    await office.tickets(ASKED)
    await office.cli("reviews", "language", "English")
    fake_model.say("Parcel\n\nWhere is my parcel?", "Hi Ann, [b]this[/b] is the reply.")


async def test_a_translation_is_for_reading_and_is_never_approved(office, foreign):
    async with office.open(model=MODEL) as ui:
        await ui.press("l")
        await ui.see("Where is my parcel?", "[b]this[/b] is the reply", "not what is sent")
        await ui.press("a")
        await ui.see("that was a translation", "Wo ist meine Bestellung?")
        await ui.press("l")
        await ui.see("Where is my parcel?")
        await ui.press("e", "escape")  # Nothing was typed.
        await ui.see("Wo ist meine Bestellung?")
        assert len(ui.main.item.revisions) == 1
    assert await office.states() == ["pending"]


async def test_typing_in_ones_own_language_goes_out_in_the_customers(office, foreign, fake_model):
    async with office.open(model=MODEL) as ui:
        await ui.press("l")
        await ui.see("Where is my parcel?")
        fake_model.say(GERMAN)
        await ui.press("e", *"It is on its way. ", "escape")
        await ui.see("Translated for Ann", "Reply, translated", "Ihr Paket ist auf dem Weg")
        assert "It is on its way. Hi Ann" in fake_model.requests[-1].prompt
        await ui.approve()
        await ui.quit()
    assert bodies(office.root)[0].startswith(GERMAN)


async def test_typing_outlives_a_translation_that_fails(office, foreign, fake_model):
    async with office.open(model=MODEL) as ui:
        await ui.press("l")
        await ui.see("Where is my parcel?")
        fake_model.say(Reply("no", status=401))
        await ui.press("e", *"It is on its way. ", "escape")
        await ui.see("Your text is kept, untranslated")
        assert (await body(office)).startswith("It is on its way. ")
        fake_model.say(GERMAN)
        await ui.press("W", "c")
        await ui.see("Ihr Paket ist auf dem Weg", pane="reply")


async def test_a_translation_under_way_is_not_offered_for_approval(office, foreign, fake_model):
    async with office.open(model=MODEL) as ui:
        await ui.press("l")
        await ui.see("Where is my parcel?")
        fake_model.say(Reply(GERMAN, hold=threading.Event()))
        await ui.press("e", *"It is on its way. ", "escape")
        await ui.see("Translating…")
        assert "approves it" not in ui.text
        await ui.quit()
    assert (await body(office)).startswith("It is on its way. ")
