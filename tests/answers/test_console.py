import asyncio

from engine.service import answering
from engine.service.lifecycle import open_engine
from tests.answers.mailbox import threads
from tests.console.driver import console


async def test_one_key_dismisses_merges_edits_or_accepts(shop):
    await asyncio.to_thread(shop.history, threads("ireland", "wholesale", "hours", "classes"))
    async with console(shop.root, size=(100, 30)) as ui:
        await ui.press("L")
        await ui.see("Told to 3 customers", "Asked")
        await ui.until(lambda: "Reading" not in ui.text)
        await ui.press("x")
        await ui.see("Dismissed")
        assert ui.text.count("×3") == 3
        await ui.press("z")
        await ui.until(lambda: ui.text.count("×3") == 4)
        await ui.press("M", "enter")
        await ui.see("Merged into", "×6")
        await ui.press("g", "e", "enter", *"Ask [/b]", "ctrl+s")
        await ui.see("Ask [/b]", "not saved yet")
        assert shop.files() == {}
        await ui.press("a")
        await ui.see("Saved knowledge/answers/", "of the last")
        assert [text[-10:] for text in shop.files().values()] == ["\nAsk [/b]\n"]
        await ui.press("A", "y")
        await ui.see("Saved 2 answers")
        assert len(shop.files()) == 3


async def test_an_accepted_answer_replaces_a_non_answer_with_no_diff(shop):
    await asyncio.to_thread(shop.history, threads("ireland"))
    await asyncio.to_thread(shop.ask, "Al Reed", "How much is postage to Dublin?")
    async with console(shop.root) as ui:
        await ui.see("I need to look into this", "proposes answers from 3 past threads")
        await ui.press("L")
        await ui.see("Told to 3 customers")
        await ui.press("A", "y")
        await ui.see("Redrafted 1 waiting ticket")
        await ui.press("escape")
        await ui.see("£9", pane="reply")
        assert "[-" not in ui.pane("reply")


async def test_stray_typing_accepts_nothing(shop):
    await asyncio.to_thread(shop.history, threads("ireland"))
    async with console(shop.root) as ui:
        await ui.press("L")
        await ui.see("Told to 3 customers")
        await ui.type("thanks", 0.1)
        assert shop.files() == {}


async def test_only_a_typed_fact_that_no_answer_has_is_new(shop):
    await asyncio.to_thread(shop.history, threads("ireland", "wholesale"))
    review = await asyncio.to_thread(shop.ask, "Al Reed", "Is there parking?")
    async with open_engine(shop.root) as engine:
        proposed = await answering.refresh(engine)
        await answering.write(engine, [each for each in proposed if "£9" in each.text])
        assert len(await answering.refresh(engine)) == 1
        item = await engine.reviews.item(review)
        for typed, is_new in (
            (None, False),
            ("Hi Al,\n\nThanks so much for writing. I have refunded your order.\n\nRo", False),
            ("Hi Al,\n\nDelivery to Ireland is £9.\n\nRo", False),
            ("Hi Al,\n\nVisitors can park in the yard behind the studio.\n\nRo", True),
        ):
            assert answering.holds_something_new(engine, item, typed) is is_new
