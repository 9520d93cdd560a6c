"""Nothing is decided by a held key or by stray typing, and nothing is approved unseen."""

import pytest
from textual import events

from tests.fake_model import MODEL
from tests.support import APPROVE, add_workflow, audit, send, start

pytestmark = pytest.mark.usefixtures("long_undo_time")

SMALL = (80, 24)
LONG = "\n".join(f"Line {number}." for number in range(1, 31))
SENTENCES = [
    "Dana, apologies",
    "apologies for the delay",
    "a quick note",
    "aquarium filters ship today",
    "are you there?\n",
    "Jane, thanks\n\n",
    "Gary and I agree",
    "refund is on its way\n",
    "please wait a day\n",
    "xmas orders are late",
    "2 a day, as you say",
    "Sorry about that, okay",
    "\nand one more",
    ": a\nyes",
]


async def approved(office):
    return (await office.states()).count("approved")


async def test_a_held_key_approves_one_draft_on_any_keyboard(office):
    keyboards = [(0.2, 0.03), (0.5, 0.09), (0.66, 0.18), (1, 0.03), (0.25, 0.5), (1, 0.5)]
    await office.tickets(*(f"Ann{number}" for number in range(len(keyboards) + 1)))
    async with office.open() as ui:
        for count, (delay, repeat) in enumerate(keyboards, 1):
            await ui.approve()
            await ui.type("a", delay)
            await ui.type("a" * 5, repeat)
            assert await approved(office) == count, (delay, repeat)
        await ui.see("held down")


async def test_a_quick_reader_is_not_hindered(office):
    await office.tickets("Ann", "Bob", "Cy", "Di", "Ed")
    async with office.open() as ui:
        await ui.type("aa", 1.3)
        await ui.type("jaza", 0.6)
        await ui.type("r", 2)
        await ui.type("s", 0.6)
        await ui.type("pam\n", 0.1)
    assert await office.states() == ["approved", "approved", "pending", "approved", "rejected"]


async def test_a_draft_must_have_been_on_screen_for_300_ms(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.press("down")
        await ui.type("a", 0.29)
        await ui.see("only just appeared")
        assert await approved(office) == 0
        await ui.press("up")
        await ui.type("a", 0.31)
        assert await office.states() == ["approved", "pending"]


@pytest.mark.parametrize("gap", [0.01, 0.4])
async def test_sentences_typed_outside_the_editor_decide_nothing(office, gap):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        for sentence in SENTENCES:
            await ui.type(sentence[0], 2)
            await ui.type(sentence[1:], gap)
            await ui.press("escape", "escape", "g")
            assert await office.states() == ["pending", "pending"], sentence
            await ui.see("Waiting 2")


async def test_a_short_word_takes_its_approval_back(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        for word in ("ask", "add 20", "a 10%", "ah", "a1", "aka", "azure"):
            await ui.approve()
            await ui.type(word[1:], 0.12)
            assert await approved(office) == 0, word
            await ui.see("Waiting 2", "looks like typing")
        await ui.approve()
        await ui.type("jk", 0.12)
        assert await approved(office) == 1


@pytest.mark.parametrize("opener", "e/r")
async def test_a_field_opened_after_an_approval_gets_the_typing(office, opener):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.approve()
        await ui.type(opener, 0.9)
        await ui.type("Sorry for the wait", 0.12)
        assert await approved(office) == 1
        await ui.see("Sorry for the wait")


async def test_stray_typing_and_pasting_are_explained_and_change_nothing(office):
    await office.tickets("Ann")
    before = await office.do(audit)
    async with office.open() as ui:
        await ui.type("Dana, apologies", 0.9)
        await ui.see("looks like typing")
        ui.app.post_message(events.Paste("a reply\n"))
        await ui.see("Nothing was pasted")
        assert await office.do(audit) == before
        await ui.approve()
        assert await approved(office) == 1


async def test_the_palette_approves_only_after_a_yes(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.type(":", 2)
        await ui.see("Thread, summary")
        await ui.press("enter")
        await ui.until(lambda: "Find a command" not in ui.text)
        assert await approved(office) == 0
        await ui.press("escape", ":", *"approve (a)")
        await ui.until(lambda: "Approve  (a)" in ui.text and "Snooze" not in ui.text)
        await ui.press("enter")
        await ui.see("Approve?")
        assert await approved(office) == 0
        await ui.type("y", 1)
        await ui.see("Approved the draft")


async def test_typing_confirms_neither_marked_drafts_nor_a_live_send(office):
    await office.tickets("Ann")
    add_workflow(office, APPROVE, send(draft=False))
    await office.do(start, "flow", body="Hello")
    async with office.open() as ui:
        for before, question in (("space", "Approve 1 draft?"), ("G", "Send this mail now?")):
            await ui.press("g", before)
            await ui.approve()
            await ui.see(question)
            await ui.type("y", 0.1)
            await ui.type("ms today", 0.4)
            assert await approved(office) == 0
            await ui.press("escape", "escape")


async def test_flags_leave_room_for_the_reply(office, fake_model):
    claims = " ".join(f"You get ${n}1.50 at https://example.org/refund/{n}." for n in range(1, 5))
    fake_model.script = lambda asked: None if asked.schema else claims
    await office.tickets("Ann", model=MODEL)
    async with office.open(size=SMALL, model=MODEL) as ui:
        await ui.see("⚑", pane="reply")
        assert "DRAFT to ann@example.com" in ui.pane("reply")
        assert "You get $11.50" in ui.pane("reply")


async def test_approving_scrolls_through_every_call_first(office):
    add_workflow(office, APPROVE, send(), send("copy", to="boss@example.com", subject="The end."))
    await office.do(start, "flow", body=LONG)
    async with office.open(size=SMALL) as ui:
        await ui.press("3", "G")  # The end alone is not the whole.
        seen = await ui.read()
        while not await approved(office):
            seen += await ui.read()
            await ui.type("a", 0.8)
    assert [t for t in (*LONG.split("\n"), "boss@example.com", "The end.") if t not in seen] == []


async def test_a_held_key_does_not_run_through_a_long_reply(office):
    add_workflow(office, APPROVE, send())
    await office.do(start, "flow", body=LONG)
    async with office.open(size=SMALL) as ui:
        await ui.type("a" * 8, 0.5)
    assert await approved(office) == 0


async def test_a_changed_or_edited_reply_is_still_to_be_read(office):
    add_workflow(office, APPROVE, send())
    await office.do(start, "flow", body=LONG)
    async with office.open(size=SMALL) as ui:
        await ui.press("e", *"Hi. ", "escape")
        await ui.type("a", 2)
        assert await approved(office) == 0
        await ui.type(["ctrl+d"] * 6, 2)
        await ui.see("Line 30.")
        async with office.open() as colleague:
            await colleague.press("e", *"Oh. ", "escape")
        await ui.see("3/3")
        await ui.type("a", 2)
        await ui.see("Oh.", pane="reply")
        assert await approved(office) == 0


async def test_marked_drafts_are_scrolled_through_before_yes_approves(office):
    await office.tickets("Ann", "Bob", "Cy")
    async with office.open(size=SMALL) as ui:
        await ui.press("*", "a")
        seen = ""
        while not await approved(office):
            seen += await ui.read()
            await ui.type("y", 0.8)
    assert all(f"DRAFT to {name}@example.com" in seen for name in ("ann", "bob", "cy"))
