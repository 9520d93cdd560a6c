"""`Y`, `~` and `"`."""

import asyncio

import pytest

from tests import support
from tests.console.driver import UNHURRIED
from tests.mailbox.sender import allow_sending
from tests.servers.boxes import HOUR, box

__all__ = ["box"]


@pytest.fixture
async def desk(office, box):
    """Jo has written to a Gmail mailbox, with Al in Cc."""
    box.put("Parcel", age=HOUR, Cc="al@example.net", body="Where is my order? It has not arrived")
    await office.do(box.connect)
    await office.cli("work", "--once")
    return office


async def answer_yes(ui):
    await ui.type("y", UNHURRIED)
    while "more to read" in ui.text:
        await ui.type("y", UNHURRIED)


async def test_the_quotation_unfolds_and_a_key_switches_between_all_and_sender(desk, box):
    async with desk.open() as ui:
        await ui.see("Cc al@example.net", "replies to all", pane="reply")
        await ui.see("1 line quoted")
        assert "> Where" not in ui.pane("reply")
        await ui.press('"')
        await ui.see("Jo <jo@example.com> wrote: > Where is my order?", pane="reply")
        await ui.press('"', "~")
        await ui.see("the sender only", "Cc [-al@example.net-]", "1 line quoted")
        await ui.press("~")
        await ui.see("everyone on the mail", "3/3")
        await ui.press("~", "Y")
        await ui.see("Sending from here is off")
        await ui.approve()
        await ui.quit()
    assert [draft["Cc"] for draft in box.read("DRAFT")] == [None] and not box.read("SENT")


async def test_y_asks_first_and_after_an_undo_a_still_makes_a_draft(desk, box, long_undo_time):
    await desk.do(allow_sending)
    async with desk.open() as ui:
        await ui.see("Y send", "Creates a DRAFT")
        await ui.type("Y", UNHURRIED)
        await ui.see("Send this mail now?", "al@example.net")
        await ui.press("escape")
        assert await desk.states() == ["pending"]
        await ui.type("Y", UNHURRIED)
        await answer_yes(ui)
        await ui.see("Sending to Jo")
        await ui.press("z")
        await ui.see("Creates a DRAFT")
        await ui.approve()
        await ui.quit()
    assert (len(box.read("DRAFT")), box.read("SENT")) == (1, [])


async def test_y_sends_a_waiting_reply(desk, box):
    await desk.do(allow_sending)
    async with desk.open() as ui:
        await ui.see("Y send")
        await ui.type("Y", UNHURRIED)
        await answer_yes(ui)
        await ui.quit()
    assert (box.read("DRAFT"), len(box.read("SENT"))) == ([], 1)
    assert (await desk.json("reviews", "show", 1))["calls"][0]["input"]["draft"] is False


async def test_y_shows_a_mailbox_draft_as_it_stands_and_then_sends_it(desk, box, long_undo_time):
    await desk.do(allow_sending)
    await desk.cli("reviews", "approve", 1)
    edited = support.mail("It is [b]here\x1b[2J.", To="jo@example.com", Subject="Re: Parcel")
    await asyncio.to_thread(box.replace_draft, edited.encode())
    async with desk.open(size=(100, 30)) as ui:
        await ui.press("]", "]")
        await ui.see("Y sends it")
        for undo in (True, False):
            await ui.type("Y", UNHURRIED)
            await ui.see("not the draft that you approved", "It is [b]here<U+001B>[2J.")
            await answer_yes(ui)
            await ui.see("Sending the draft to jo@example.com")
            if undo:
                await ui.press("z")
                await ui.see("stays in the mailbox", "not sent")
        assert not box.read("SENT")
        await ui.quit()
    assert (box.read("DRAFT"), len(box.read("SENT"))) == ([], 1)


async def test_a_draft_that_changes_behind_the_question_is_not_sent(desk, box, monkeypatch):
    monkeypatch.setattr("engine.reviews.decisions.UNDO_SECONDS", 0.05)
    await desk.do(allow_sending)
    await desk.cli("reviews", "approve", 1)
    edited = support.mail("It is here.", To="jo@example.com", Subject="Re: Parcel")
    async with desk.open() as ui:
        await ui.press("]", "]")
        await ui.see("Y sends it")
        await ui.type("Y", UNHURRIED)
        await ui.see("Send this draft now?")
        await asyncio.to_thread(box.replace_draft, edited.encode())
        await answer_yes(ui)
        await ui.see("changed after it was shown")
        await ui.press("[")
        await ui.see("Failed", "To jo@example.com", pane="reply")
        await ui.type("Y", UNHURRIED)
        await ui.see("not the draft that you approved", "It is here.")
    assert not box.read("SENT")
