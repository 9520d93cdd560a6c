"""What the console says about a draft and its ticket: evidence, flags, urgency and the search."""

import pytest

from engine.events import Indexing
from tests.fake_model import MODEL
from tests.support import mail, take

DRAFT = (
    "Hi Ann,\n\nEvery order has a tracking page.\n\nAll our lamps have a lifetime warranty."
    " Our couriers plant a tree for each parcel.\n\nBest regards,"
)


def row_with(ui, words):
    """The line of the reply pane that holds these words, with its frame."""
    region = ui.main.reply.region
    rows = (row[region.x : region.right] for row in ui.lines[region.y : region.bottom])
    return [row for row in rows if words in row][-1]


@pytest.fixture
async def drafted(office, fake_model):
    fake_model.script = lambda asked: None if asked.schema else DRAFT
    await office.tickets("Ann", model=MODEL)


async def test_a_sign_tells_each_sentences_basis_with_no_colour(office, drafted, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with office.open() as ui:
        signs = [row_with(ui, words)[0] for words in ("Hi Ann", "Every order", "All our lamps")]
        assert signs == ["│", "✓", "⚑"]
        assert ui.pane("reply").count("Nothing in the knowledge") == 1  # For two sentences.
        await ui.press("e", "down", "enter", *"We are shut on Mondays.", "enter", "escape")
        await ui.see("Edit kept")
        assert [row_with(ui, words)[0] for words in ("Mondays", "Every order")] == ["✎", "✓"]


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_one_key_steps_through_the_sentences_and_their_sources(office, drafted, size):
    async with office.open(size=size) as ui:
        await ui.press("=")
        await ui.see("Sentence 1 of", "Courtesy")
        await ui.press("=")
        await ui.see("✓ Borne out by", "Every order has a tracking page.", pane="ticket")
        await ui.press("right")
        await ui.see("⚑ Rests on nothing", pane="ticket")
        await ui.press("left")
        await ui.see("Sentence 2 of")
        await ui.press("escape")
        await ui.see("Where is my order #4821?", pane="ticket")
        await ui.press("left", "=")  # The last, and then past it.
        await ui.see("Where is my order #4821?", pane="ticket")


async def test_an_urgent_ticket_comes_first_with_its_reason(office):
    await office.tickets("Ann", {"name": "Bob", "body": "I will dispute the charge with my bank."})
    async with office.open(size=(80, 24)) as ui:
        await ui.see("‼Bob", "Urgent: chargeback threat")


async def test_a_dispute_notice_can_be_skipped_but_is_never_drafted(office):
    sender = {"From": "Payments <no-reply@payments.example>"}
    await office.do(take, mail("A customer has disputed a payment of $40.00.", **sender))
    async with office.open() as ui:
        await ui.press("]")
        await ui.see("Answer it at the payment service. Then r skips it.", pane="reply")
        await ui.see("r skip")
        assert not any(word in ui.text for word in ("bring", "failed", "e write"))
        for key in "be":
            await ui.press(key)
            await ui.see("No reply is drafted to a dispute notice.")
        await ui.press("r", "enter")
        await ui.see("Skipped 1")
        await ui.press("z")
        await ui.see("Attention 1", "A dispute notice")
    assert await office.states() == []


async def test_the_top_line_names_the_search_and_shows_only_a_long_indexing(office):
    async with office.open(size=(80, 24)) as ui:
        assert "search: keywords" in ui.lines[0]
        for left, shown in ((9, ""), (0, ""), (1000, "0%"), (250, "75%"), (0, "")):
            ui.app.engine.events.emit(Indexing("knowledge", left))
            top = (await ui.read()).split("\n")[0]
            assert f"indexing {shown}" in top if shown else "indexing" not in top


@pytest.mark.servers
async def test_the_top_line_follows_the_real_search_model(office, search_model):
    pages = (f"# Shelf {n}\n\nShelf {n} holds lamps of size {n}.\n" for n in range(900))
    office.write("knowledge/shelves.md", "\n".join(pages))
    async with office.open() as ui:
        await ui.see("search: meaning, indexing")
        await ui.until(lambda: "indexing" not in ui.lines[0])
        await office.cli("connect", "search", "keywords")
        await ui.see("search: keywords")
