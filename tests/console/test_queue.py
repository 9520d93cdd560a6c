import pytest

from engine.errors import Uncertain, VocionError
from engine.mail.local import LocalDrafts
from tests.support import add_workflow, bodies, drafts, mail, send, start, take
from vocion_tui.console.screens.dialogs import Choose


async def test_search_as_you_type_covers_history(office):
    await office.tickets("Ann", {"name": "Bob", "body": "My ÉCLAIR is 100% late"}, "Cy")
    await office.cli("reviews", "reject", 2)
    async with office.open() as ui:
        await ui.press("/", *"éclair 100%")
        await ui.see("1 of 1", "Rejected by")
        await ui.press(*"_")
        await ui.see("Nothing matches")
        await ui.press("escape", "/", *"hi cy", "enter")
        await ui.see("1 of 1", "DRAFT to cy@example.com")
        await ui.press("escape")
        await ui.see("2 of 2", "DRAFT to cy@example.com")


async def test_a_done_row_says_that_its_draft_is_not_sent_yet(office):
    await office.tickets("Ann")
    await office.cli("reviews", "approve", 1)
    async with office.open() as ui:
        await ui.press("]", "]")
        await ui.see("drafted, not sent", pane="queue")


async def test_a_snoozed_draft_has_its_own_view(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        assert "Snoozed" not in ui.text
        await ui.press("p", "down", "enter", "]", "]")
        await ui.see("Waiting 1", "Snoozed 1", "in 3h")
        await ui.press("b")
        await ui.see("Waiting 2")


async def test_skipped_mail_is_counted_explained_and_restored(office):
    await office.do(take, mail(Auto_Submitted="auto-replied"))
    async with office.open() as ui:
        await ui.see("Skipped 1")
        await ui.press("[")
        await ui.see("Skipped: auto", pane="reply")
        await ui.press("o")
        await ui.see("Auto-Submitted: auto-replied")
        await ui.press("escape", "b", "escape")
        await ui.see("Creates a DRAFT")


async def test_one_key_marks_a_sender_as_not_support(office):
    await office.tickets("Ann", {"id": "T-2", "subject": "Another"}, "Bob")
    async with office.open() as ui:
        await ui.press("i")
        await ui.see("other tickets", "Another", "Summary", "Every order has a tracking page")
        await ui.press("escape")
        await ui.read()
        await ui.press("x", "x")
        await ui.see("Waiting 1", "Skipped 2")
        await ui.press("z")
        await ui.see("Waiting 3")
    await office.tickets({"id": "T-3", "subject": "Third"})
    assert {each["state"] for each in await office.json("tickets", "list")} == {"in_review"}


async def test_attachments_are_listed_and_quotes_folded(office):
    text = "Where is my order?\n\nOn Mon, 2 Nov 2026, Help <help@example.org> wrote:\n> Old words."
    parts = f"--b\n\n{text}\n--b\nContent-Disposition: attachment; filename=bill.pdf\n\nx\n--b--"
    await office.do(take, mail(parts, Content_Type="multipart/mixed; boundary=b"))
    async with office.open() as ui:
        await ui.see("Attached bill.pdf", "quoted lines", pane="ticket")
        assert "Old words" not in ui.text
        await ui.press("enter")
        await ui.see("Old words")


async def test_calls_that_ran_unreviewed_have_their_own_list(office):
    office.write("policy.yaml", "policies:\n  - {match: gmail.send, action: always_run}\n")
    await office.cli("apply")
    add_workflow(office, send())
    async with office.open() as ui:
        await ui.see("No tickets yet")
        await office.do(start, "flow", body="Unreviewed")
        await ui.see("Auto-executed 1")
        await ui.press("[")
        await ui.see("released by the policy", "Unreviewed", pane="reply")


@pytest.fixture
def fail_once(monkeypatch):
    def fail(error):
        async def broken(self, call):
            monkeypatch.setattr(LocalDrafts, "deliver", deliver)
            raise error

        deliver = LocalDrafts.deliver
        monkeypatch.setattr(LocalDrafts, "deliver", broken)
        monkeypatch.setattr(LocalDrafts, "find", broken)

    return fail


@pytest.mark.parametrize(
    ("error", "keys", "after", "count"),
    [
        (VocionError("Refused."), [], "Done 1", 1),
        (VocionError("Refused."), ["j"], "Waiting 1", 0),
        (VocionError("Refused."), ["k"], "Skipped 1", 0),
        (Uncertain("No answer."), [], "Done 1", 0),
        (Uncertain("No answer."), ["j"], "Done 1", 1),
    ],
)
async def test_a_stuck_delivery_is_recovered(office, fail_once, error, keys, after, count):
    await office.tickets("Ann")
    fail_once(error)
    await office.cli("reviews", "approve", 1, code=1)
    async with office.open() as ui:
        await ui.see("Attention 1")
        await ui.press("]")
        await ui.see(str(error), pane="reply")
        await ui.press("m", *keys, "enter")
        await ui.until(lambda: after in ui.text and "Attention 1" not in ui.text)
        await ui.until(lambda: len(drafts(office.root)) == count)


async def test_a_long_queue_holds_few_rows_and_keeps_its_place(office):
    long = "\n".join(["Where is my order? It has not arrived."] * 100)
    await office.tickets(
        *({"name": f"P{n}", "body": long if n % 50 == 1 else "Hi?"} for n in range(300))
    )
    async with office.open(size=(80, 24)) as ui:
        assert len(ui.main.queue.rows) < 100
        await ui.press("G", *"k" * 48, "tab", "G", "tab", "tab", "tab")
        await ui.see("252 of 300", "p251@example.com")
        await ui.approve()
        await ui.see("252 of 299", "p252@example.com")
        await ui.quit()
    assert bodies(office.root)[0].startswith("Hi ")


@pytest.mark.parametrize(("ttl", "times"), [("7d", 1), ("5h", 3)])
async def test_rows_show_time_left_only_when_it_is_short(office, ttl, times):
    office.replace("policy.yaml", "7d", ttl)
    await office.cli("apply")
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.see(" left · 1 of 2")
        assert sum(" left" in row[:40] for row in ui.lines) == times


async def test_a_long_choice_scrolls_with_its_cursor(office):
    options = [(f"Option {number}.", "") for number in range(30)]
    async with office.open(size=(80, 24)) as ui:
        ui.app.run_worker(ui.app.ask(Choose("Which?", options)))
        await ui.see("Option 0.")
        await ui.press("k")
        await ui.see("Option 29.")
        assert "Option 0." not in ui.text
        await ui.press("j")
        await ui.see("Option 0.")


async def test_the_mouse_picks_rows_views_and_keys(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:

        async def click(words):
            y = next(y for y, text in enumerate(ui.lines) if words in text)
            await ui.pilot.click(offset=(ui.lines[y].index(words), y))

        await click("Parcel for Bob")
        await ui.see("DRAFT to bob@example.com")
        await click("r reject")
        await ui.see("No reply")
        await click("No reply")
        await ui.see("Done 1")
        await click("Done 1")
        await ui.see("Rejected by")
