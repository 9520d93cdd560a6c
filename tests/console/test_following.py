"""Notes, reminders, forwards and new mail, by their keys."""

import time

import time_machine

from tests.support import drafts, text_of


async def test_a_note_is_shown_found_and_undone(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.press("#", *"[vip]", "enter")
        await ui.see("Private note", "[vip]", pane="ticket")
        await ui.press("/", *"vip", "enter")
        await ui.until(lambda: "Bob" not in ui.pane("queue"))
        await ui.press("escape", "z")
        await ui.see("The note is removed")
        assert "[vip]" not in ui.text


async def test_snooze_shows_what_it_understood_and_asks_which_is_the_month(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("p", *"1/1/20", "enter")
        await ui.see("is in the past")
        year = time.localtime().tm_year + 1
        await ui.press(*["backspace"] * 6, *f"3/4/{year}", "enter")
        await ui.see(f"4 March {year}", f"3 April {year}", "Is the day first")
        await ui.press("down", "down", "enter")
        await ui.see("Snoozed Ann until", "03 Apr 09:00")


async def test_a_forward_and_a_new_mail_are_typed_and_approved(office, no_undo_time):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press(">", *"al@example.net")
        await ui.see("DRAFT to al@example.net")
        assert "Cannot run" not in ui.text
        await ui.press("escape")
        await ui.see("Fwd: Parcel for Ann", "Waiting 2")
        await ui.approve()
        await ui.see("Waiting 1")
        await ui.press("N", *"bo@example.net", "tab", "tab", *"Boxes", "tab", *"Hello", "escape")
        await ui.approve()
        await ui.until(lambda: len(drafts(office.root)) == 2)
        await ui.see("Waiting 1", "Done 2")
    made = {each["To"]: (each["Subject"], text_of(each)) for each in drafts(office.root)}
    assert made["bo@example.net"] == ("Boxes", "Hello\n\nAcme Support")
    assert "order #4821" in made["al@example.net"][1]


async def test_an_unsent_draft_its_promise_and_a_nudge_come_due(office):
    await office.tickets("Ann")
    with time_machine.travel(time.time()) as clock:
        async with office.open() as ui:
            await ui.press("H", *"9d", "enter")
            await ui.see("unless they reply", "Snoozed 1")
        await office.cli("reviews", "approve", 1, "--edit", '{"body": "I will call in 3 days."}')
        clock.shift(5 * 86_400)
        async with office.open() as ui:
            await ui.press("]")
            await ui.see("Attention 1", "Done   Skipped", "not sent")
            await ui.press("m", "down", "enter")
            await ui.see("Promised, and due", "I will call in 3 days.", "Done 1")
            await ui.press("m", "enter")
            await ui.see("Nothing is due")
            await ui.press("z")
            await ui.see("Attention 1")
        clock.shift(5 * 86_400)
        async with office.open() as ui:
            await ui.see("Nudge: Parcel for Ann", "I am following up")
