"""Approving, rejecting and undoing, one review at a time."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text

from engine.errors import Conflict, Stale
from engine.gate import reviews
from engine.text import one_line
from engine.views.item import Item, is_mail
from engine.workflows import decisions, delivery
from vocion_tui.console import when
from vocion_tui.console.actions import editing, intent, redrafting
from vocion_tui.console.desk import Desk
from vocion_tui.console.pages import reply
from vocion_tui.console.pages.standing import NO_MAILBOX
from vocion_tui.console.presses import Undo
from vocion_tui.console.screens.dialogs import Choose, Confirm
from vocion_tui.console.text import line

REJECTIONS = [
    ("No reply", "close it, and send nothing"),
    ("Redraft", "try again, with your reason as the note"),
    ("Write by hand", "start from an empty page"),
]


class Decided(NamedTuple):
    """As much of an item as undoing needs."""

    review_id: int
    key: str
    name: str

    @classmethod
    def of(cls, item: Item) -> "Decided":
        assert item.review
        return cls(item.review.id, item.key, name(item))


def name(item: Item) -> str:
    who = item.ticket and (item.ticket.sender_name or item.ticket.requester)
    return one_line(who or (item.review.title if item.review else ""), 40)


async def approve(desk: Desk) -> None:
    item = desk.item
    if not (item.review and intent.has_read(desk, item.review.hash)):
        return
    if item.typing:
        desk.say("Your last typing is not in this reply yet.", "warn", "`e` goes on with it.")
        return
    if item.live:
        page = partial(_live, item, desk.state.cannot_send)
        if not await desk.ask(Confirm("Send this mail now?", page, "send it", danger=True)):
            return
    desk.presses.decided()
    try:
        await approve_held(desk, item)
    except Stale:
        desk.say("Not approved: the draft has just changed. Read it again.", "warn")
    else:
        did = "Sending to" if item.live else "Approved the draft to" if item.mail else "Approved:"
        desk.say(f"✓ {did} {_recipient(item)}.", "good", "`z` undoes it for five seconds.")
        desk.presses.decided(offer_undo(desk, [item]))
    finally:
        await desk.listing.refresh()


async def want_answer(desk: Desk) -> None:
    desk.say("This question has no answer yet.", advice="`e` types it, then `a` gives it.")


async def approve_held(desk: Desk, item: Item) -> None:
    """Approve exactly this revision. Its calls wait out the undo time."""
    assert item.review and item.run
    await delivery.ready(desk.engine, item.run.plan)
    run = await decisions.approve(
        desk.engine, item.review.id, hash=item.review.hash, hold=decisions.UNDO_SECONDS
    )
    desk.session.held.append(run.id)


async def reject(desk: Desk) -> None:
    item = desk.item
    assert item.review
    options = REJECTIONS if when.redraftable(desk.state) else [("Reject", "nothing more will run")]
    question = Choose(f"Reject: {item.review.title}", options, placeholder="Why? (optional)")
    if (answer := await desk.ask(question)) is None:
        return
    choice, reason = answer
    if choice == 1:
        await redrafting.on_request(desk, item, reason)
        return
    await decisions.reject(desk.engine, item.review.id, reason=reason, hash=item.review.hash)
    if choice == 2:
        await editing.by_hand(desk, instead_of=item)
        return
    desk.say(f"✗ Rejected: {name(item)}.", advice="`z` undoes it.")
    offer_undo(desk, [item])
    await desk.listing.refresh()


def offer_undo(desk: Desk, items: list[Item]) -> Undo:
    """Call this once the decision has been announced."""
    decided = [Decided.of(item) for item in items]
    desk.state.undo.append(take_back := partial(_take_back, desk, decided))
    desk.spawn(_unsay_if_undone(desk, desk.message, decided[0].review_id))
    return take_back


async def _unsay_if_undone(desk: Desk, said: Text, review_id: int) -> None:
    """Another process can undo it too."""
    store = desk.session.store
    seen = await store.changed()
    while desk.message is said:
        if (await store.read(reviews.get, review_id))["state"] == "pending":
            desk.unsay(said)
        seen = await store.changed(seen)


async def undo(desk: Desk) -> None:
    """The selected decision if it can still be undone, else the last thing done here."""
    if when.taken_back(desk.state):
        desk.say(await _take_back(desk, [Decided.of(desk.item)]))
    else:
        desk.say(await desk.state.undo.pop()())


async def _take_back(desk: Desk, decided: list[Decided]) -> str:
    undone, refusal = [], None
    for each in decided:
        try:
            await decisions.undo(desk.engine, each.review_id)
            undone.append(each)
        except Conflict as error:
            refusal = error
    if refusal and not undone:
        raise refusal
    if desk.state.view != "waiting":
        desk.state.view, desk.state.search = "waiting", ""
    await desk.listing.refresh(undone[0].key)
    if len(decided) == 1:
        return f"Undone: {undone[0].name} is waiting again."
    return f"Undone: {len(undone):,} of {len(decided):,}. {refusal or ''}"


def _recipient(item: Item) -> str:
    """The customer's name, unless the mail goes to someone else."""
    to = str((item.mail or {}).get("to") or "")
    to_customer = item.ticket and to.lower() == item.ticket.sender.lower()
    return one_line(to, 60) if to and not to_customer else name(item)


def _live(item: Item, cannot_send: bool, width: int) -> Iterator[Text]:
    yield line(("This is a live send, not a draft.", "bad"), " Once it has left, it is final.")
    if cannot_send:
        yield line((NO_MAILBOX, "bad"))
    for call in filter(is_mail, item.calls):
        yield Text()
        yield from reply.headers(call["input"], None, width)
    yield from reply.flagged(item.revisions[-1].flags, width)
