import asyncio
import time

import time_machine

from tests.support import APPROVE, add_workflow, audit, bodies, drafts, send, start

WORKFLOW = "workflows/support-reply/workflow.yaml"


async def test_one_key_approves_and_quitting_delivers(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.see("Creates a DRAFT to ann@example.com", "builtin (rule-based)", "local drafts")
        await ui.approve()
        await ui.see("Waiting 1", "DRAFT to bob@example.com")
        await ui.quit()
    assert [draft["To"] for draft in drafts(office.root)] == ["ann@example.com"]


async def test_undo_brings_the_draft_back_and_nothing_leaves(office, long_undo_time):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        await ui.approve()
        await ui.press("z")
        await ui.see("Waiting 2", "DRAFT to ann@example.com", "Undone")
        await ui.press("r", *"an angry quip", "enter")
        assert (await office.json("reviews", "show", 1))["reason"] == "an angry quip"
        await ui.press("z")
        await ui.quit()
    assert (await office.states(), drafts(office.root)) == (["pending", "pending"], [])


async def test_a_delivered_draft_can_be_opened_but_not_undone(office, no_undo_time, monkeypatch):
    monkeypatch.setattr("click.launch", (opened := []).append)
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.approve()
        await ui.press("]", "]")
        await ui.see("not sent", ".eml", pane="reply")
        await ui.press("z")
        await ui.see("Too late to undo")
        await ui.press("O")
        await ui.until(lambda: opened)
    assert opened == [str(file) for file in (office.root / ".vocion/mail/drafts").iterdir()]


async def test_redrafts_a_restart_and_a_double_press_make_one_draft(office):
    await office.tickets("Ann", "Bob")
    async with office.open() as ui:
        for revision in ("2/2", "3/3"):
            await ui.press("R", "enter")
            await ui.see(revision)
    async with office.open() as ui:
        await ui.read()
        await ui.press("a", "a")
        await ui.see("only just appeared")
        await ui.quit()
    assert (await office.states(), len(drafts(office.root))) == (["approved", "pending"], 1)
    events = [row["event"] for row in await office.do(audit)]
    assert (events.count("review.approved"), events.count("review.redrafted")) == (1, 2)


async def test_two_consoles_make_one_decision(office):
    await office.tickets("Ann")
    async with office.open() as first, office.open() as second:
        await first.read()
        await asyncio.gather(first.press("a"), second.press("a"))
        await first.until(lambda: "already decided" in first.text + second.text)
        await asyncio.gather(first.quit(), second.quit())
    assert len(drafts(office.root)) == 1


async def test_what_goes_out_is_what_was_on_screen(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("e", *"{{input.requester_email}} ", "escape")
        office.replace(WORKFLOW, "'{{input.requester_email}}'", "other@example.org")
        await ui.see("other@example.org", pane="reply")  # The save has redrafted it.
        await ui.approve()
        await ui.quit()
    [draft] = drafts(office.root)
    assert draft["To"] == "other@example.org"
    assert bodies(office.root)[0].startswith("{{input.requester_email}} Hi Ann")


async def test_a_draft_that_changes_under_the_cursor_is_not_approved_unseen(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.read()
        await ui.press("?")
        await ui.app.engine.editors.set_text(1, "Changed elsewhere.")
        await ui.until(lambda: len(ui.main.item.revisions) == 2)
        await ui.read()
        await ui.press("escape", "a")
        await ui.see("only just appeared", "Changed elsewhere.")
        await ui.press("+")
        await ui.approve()
        await ui.see("not on screen")
        await ui.press("+", ",")
        await ui.approve()
    assert await office.states() == ["pending"]


async def test_an_overdue_draft_never_runs_and_can_be_queued_again(office):
    office.replace("policy.yaml", "7d", "5m")
    await office.cli("apply")
    await office.tickets("Ann", "Bob", "Cy")
    async with office.open() as ui:
        await ui.see("4m left")
        await ui.read()
        with time_machine.travel(time.time() + 360):
            await ui.press("a")
            await ui.see("expired", "Attention 3")
            await ui.press("]", "R", "enter")
            await ui.see("Attention 2")
            await ui.see("Expired", pane="reply")
            await ui.press("b")
            await ui.see("Attention 1")
            await ui.press("B")
            await ui.see("Waiting 3")
    assert drafts(office.root) == []


async def test_the_cursor_follows_its_item_when_a_row_arrives_above(office):
    await office.tickets("Ann", "Bob", "Cy")
    async with office.open() as ui:
        await ui.press("j")
        await office.tickets({"name": "Di", "priority": "urgent"})
        await ui.see("Waiting 4", "3 of 4")
        await ui.approve()
        await ui.press("r", "enter")
        await ui.quit()
    assert [draft["To"] for draft in drafts(office.root)] == ["bob@example.com"]
    assert await office.states() == ["pending", "approved", "rejected", "pending"]


async def test_a_live_send_looks_different_and_asks_again(office):
    add_workflow(office, APPROVE, send(draft=False))
    await office.do(start, "flow", body="Hello")
    async with office.open() as ui:
        await ui.see("LIVE SEND", "a SEND", "┏", "No mailbox is connected")
        assert "DRAFT" not in ui.text
        await ui.approve()
        await ui.see("Send this mail now?")
        await ui.press("a", "enter", "escape")
        assert await office.states() == ["pending"]
        await ui.approve()
        await ui.press("y")
        await ui.quit()
    assert "needs a mailbox" in (await office.json("runs", "list"))[0]["error"]


async def test_the_message_names_the_recipient_and_goes_when_undone_elsewhere(
    office, long_undo_time, monkeypatch
):
    monkeypatch.setattr("vocion_tui.console.main.panes.MESSAGE_SECONDS", 600)
    add_workflow(office, APPROVE, send())
    await office.do(start, "flow", body="Hello")
    async with office.open() as ui:
        to = ui.main.item.mail.to
        await ui.approve()
        await ui.see(f"Approved the draft to {to}.")
        await office.cli("reviews", "undo", 1)
        await ui.until(lambda: "Approved the draft" not in ui.text)


async def test_marked_drafts_are_approved_together_but_for_flagged_ones(office, long_undo_time):
    await office.tickets("Ann", {"name": "Bob", "body": "Do you sell zebras?"}, "Cy", "Di")
    async with office.open() as ui:
        await ui.press("space", "space", "space", "a")
        await ui.see("Approve 2 drafts?", "1 flagged", "DRAFT to ann@example.com")
        await ui.type("  ", 2)
        await ui.type("y", 2)
        assert await office.states() == ["approved", "pending", "approved", "pending"]
        await ui.press("z", "*", "r", *"spam", "enter")
        assert await office.states() == ["rejected"] * 4


async def test_rejecting_offers_a_redraft_or_writing_by_hand(office):
    await office.tickets("Ann")
    async with office.open() as ui:
        await ui.press("r", *"shorter", "down", "enter")
        await ui.see("2/2", "shorter")
        await ui.press("r", "up", "enter", *"A quick answer.", "escape")
        await ui.approve()
        await ui.quit()
    assert await office.states() == ["rejected", "approved"]
    assert bodies(office.root) == ["A quick answer."]


async def test_keys_pressed_before_the_engine_has_loaded_are_kept(office):
    await office.tickets("Ann", "Bob")
    async with office.open(ready=False) as ui:
        await ui.press("j", "e", *"Dear ", "escape")
        await ui.see("{+Dear +}Hi Bob")
