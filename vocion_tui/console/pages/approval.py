"""What the console shows and says around a decision."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from engine.domain.item import Item
from engine.text import one_line
from vocion_tui.console.main.state import DiffMode, State
from vocion_tui.console.pages import flags, quotation, reply
from vocion_tui.console.pages.status import NO_MAILBOX
from vocion_tui.console.text import heading, line, paragraphs

if TYPE_CHECKING:
    from engine.reviews.mailbox_drafts import ShownDraft


def name(item: Item) -> str:
    who = item.ticket and (item.ticket.sender_name or item.ticket.requester)
    return one_line(who or (item.review.title if item.review else ""), 40)


def summary(item: Item) -> str:
    """What approving did. It names the customer, unless the mail goes to someone else."""
    did = "Sending to" if item.is_live else "Approved the draft to" if item.mail else "Approved:"
    to = item.mail.to if item.mail else ""
    to_customer = item.ticket and to.lower() == item.ticket.sender.lower()
    return f"{did} {one_line(to, 60) if to and not to_customer else name(item)}"


def live_send(item: Item, cannot_send: bool, width: int) -> Iterator[Text]:
    yield _warning()
    if cannot_send:
        yield line((NO_MAILBOX, "bad"))
    for mail in (call.mail for call in item.calls if call.mail and not call.mail.draft):
        yield Text()
        yield from reply.headers(mail, None, width)
    yield from flags.lines(item.revisions[-1].flags, width)


def mailbox_draft(shown: "ShownDraft", width: int) -> Iterator[Text]:
    """All of it is shown, since a mail program may have changed any part."""
    mail = shown.mail
    yield _warning()
    if shown.is_changed:
        yield line(("It is not the draft that you approved. This is how it now stands.", "warn"))
    yield from flags.lines(shown.flags, width)
    yield from (Text(), *reply.headers(mail, None, width), Text())
    yield from (*paragraphs(mail.body), *quotation.whole(mail))
    if shown.other_text:
        yield from (Text(), heading("Its HTML part, which most people see, says this", width))
        yield from paragraphs(shown.other_text)


def _warning() -> Text:
    return line(("This is a live send, not a draft.", "bad"), " Once it has left, it is final.")


def several(ready: list[Item], left_out: str, width: int) -> Iterator[Text]:
    if left_out:
        yield from (line((f"Left out, to decide one by one: {left_out}.", "warn")), Text())
    for item in ready:
        title = one_line(item.review.title if item.review else "", 40)
        yield line("● ", (name(item), "strong"), " ", (title, "muted"))
    state = State(Path(), demo=False)
    state.diff_mode = DiffMode.FINAL
    for state.item in ready:
        yield from (Text(), heading(name(state.item), width))
        yield from reply.page(state, width, height=sys.maxsize)
