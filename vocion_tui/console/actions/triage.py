"""Putting things aside and bringing them back: snooze, skip, not support, requeue, restore."""

import time
from functools import partial

from engine.service.worker import nudge
from engine.store.db import Db
from engine.text import one_line, plural
from engine.tickets import muting, triage
from engine.tickets.intake import NOT_SUPPORT
from engine.views import queue
from engine.workflows import decisions
from vocion_tui.console import when
from vocion_tui.console.actions import intent
from vocion_tui.console.actions.deciding import name
from vocion_tui.console.desk import Desk
from vocion_tui.console.screens.dialogs import Choose, Confirm, Prompt
from vocion_tui.console.text import clock

MORNING = 9


def _morning(days: int) -> float:
    today = time.localtime()
    return time.mktime((*today[:2], today.tm_mday + days, MORNING, 0, 0, 0, 0, -1))


async def snooze(desk: Desk) -> None:
    item, now = desk.item, time.time()
    assert item.review
    times = {
        "1 hour": now + 3600,
        "4 hours": now + 4 * 3600,
        "Tomorrow": _morning(1),
        "3 days": _morning(3),
        "Monday": _morning(7 - time.localtime().tm_wday),
    }
    times = {label: at for label, at in times.items() if at < item.review.expires_at}
    if not times:
        desk.say("It expires within the hour, so it cannot be snoozed.", "warn")
        return
    options = [(label, clock(at)) for label, at in times.items()]
    if answer := await desk.ask(Choose(f"Snooze: {item.review.title}", options)):
        until = list(times.values())[answer[0]]
        await decisions.snooze(desk.engine, item.review.id, until)
        desk.state.undo.append(partial(_wake, desk, item.review.id))
        desk.say(f"Snoozed {name(item)} until {clock(until)}.", advice="`z` undoes it.")
        await desk.listing.refresh()


async def _wake(desk: Desk, review_id: int) -> str:
    await decisions.snooze(desk.engine, review_id, None)
    await desk.listing.refresh(f"r{review_id}")
    return "It is waiting again."


async def bring_back(desk: Desk) -> None:
    item = desk.item
    if item.review and item.pending:
        desk.say(await _wake(desk, item.review.id))
    elif item.review and item.open:
        await decisions.requeue(desk.engine, item.review.id)
        desk.say("It is waiting again, with a new deadline.")
        await desk.listing.refresh()
    elif ticket := item.ticket:
        body = "This ticket has had its answer. The agent will draft a second one for review."
        answered = when.answered(desk.state)
        if not answered or await desk.ask(Confirm("Draft another reply?", body, "draft")):
            desk.say(await _draft_again(desk, ticket.id))


async def _draft_again(desk: Desk, ticket_id: str) -> str:
    await desk.session.store.write(
        triage.draft_again, desk.engine.config, ticket_id, desk.engine.actor
    )
    desk.engine.part(nudge).set()
    await desk.listing.refresh(f"t{ticket_id}")
    return "It is back in the queue, and the agent is drafting."


async def bring_all_back(desk: Desk) -> None:
    def retry(db: Db) -> int:
        for ticket_id in (failed := queue.failed(db)):
            triage.draft_again(db, desk.engine.config, ticket_id, desk.engine.actor)
        return len(failed)

    counts = {
        "expired review": await decisions.requeue(desk.engine),
        "failed ticket": await desk.session.store.write(retry),
    }
    desk.engine.part(nudge).set()
    back = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    desk.say(f"Brought back {back or 'nothing'}.", "good")
    await desk.listing.refresh()


async def skip(desk: Desk) -> None:
    item = desk.item
    assert item.ticket
    question = Prompt(f"Skip: {item.ticket.subject}", "Why? (optional)", "skip it")
    if (reason := await desk.ask(question)) is None:
        return
    why = [reason] if reason else []
    await desk.session.store.write(triage.skip, item.ticket.id, desk.engine.actor, *why)
    desk.state.undo.append(partial(_draft_again, desk, item.ticket.id))
    desk.say(f"Skipped {name(item)}.", advice="`z` undoes it.")
    await desk.listing.refresh()


async def not_support(desk: Desk) -> None:
    ticket, actor = desk.item.ticket, desk.engine.actor
    assert ticket
    if not intent.is_meant(desk, shown_for=desk.presses.at - desk.selected_at):
        return

    def mute(db: Db) -> list[str]:
        began = time.time()
        triage.mute(db, desk.engine.config, ticket.id, actor)
        sql = "SELECT id FROM tickets WHERE state = 'skipped' AND reason = ? AND changed_at >= ?"
        return [each for (each,) in db.execute(sql, (NOT_SUPPORT, began))]

    async def unmute() -> str:
        await desk.session.store.write(
            muting.set_muted, desk.engine.config, ticket.requester, False
        )
        for each in skipped:
            await _draft_again(desk, each)
        return f"Undone: {sender} is support again."

    sender, skipped = one_line(ticket.requester, 60), await desk.session.store.write(mute)
    desk.state.undo.append(unmute)
    desk.presses.decided(unmute)
    said = f"{sender} is not support: skipped {plural(len(skipped), 'ticket')}, and any to come."
    desk.say(said, advice="`z` undoes it.")
    await desk.listing.refresh()
