"""`reviews send`, `tickets send` and `reviews reply-to`. Imports wait until they are needed.

A question is asked between calls of `on_engine`, because a running event loop swallows ctrl+c.
"""

import asyncio
import sys
import time
from typing import TYPE_CHECKING

import click

from engine.errors import BadInput, Conflict, Stale
from vocion_tui.cli.common import on_engine, with_engine, yes_option
from vocion_tui.cli.output import json_option, show, show_json, tell

if TYPE_CHECKING:
    from collections.abc import Callable

    from engine.domain.item import Item
    from engine.domain.run import Run
    from engine.reviews.mailbox_drafts import ShownDraft
    from engine.service.engine import Engine

LIVE = "This is a live send, not a draft. Once it has left, it is final."
UNDONE = "Undone. Nothing was sent."


def send_options(command: "Callable[..., None]") -> "Callable[..., None]":
    for option in (
        json_option,
        click.option("--dry-run", is_flag=True, help="Only show what would be sent, and its hash."),
        click.option("--now", is_flag=True, help="Do without the five seconds for undoing."),
        click.option("--hash", help="The hash that you read. Needed with --yes after a change."),
        yes_option,
    ):
        command = option(command)
    return command


@click.command("send")
@click.argument("review_id", metavar="ID", type=int)
@send_options
def send_review(review_id: int, **flags: "str | bool | None") -> None:
    """Send a waiting reply, or the draft that it made. The workflow must allow that."""
    _send(on_engine(_of_review, review_id), **flags)  # type: ignore[arg-type]


@click.command("send")
@click.argument("ticket_id", metavar="ID")
@send_options
def send_ticket(ticket_id: str, **flags: "str | bool | None") -> None:
    """Send a ticket's unsent mailbox draft, as it now stands. The workflow must allow that."""
    _send(on_engine(_of_ticket, ticket_id), **flags)  # type: ignore[arg-type]


@click.command("reply-to")
@click.argument("review_id", metavar="ID", type=int)
@click.argument("whom", type=click.Choice(["all", "sender"], case_sensitive=False))
@json_option
@with_engine(strict=False)
async def reply_to(engine: "Engine", review_id: int, whom: str, as_json: bool) -> None:
    """Keep the others on the customer's mail in Cc, or leave them out."""
    from vocion_tui.cli.reviews import show_review

    await engine.editors.reply_to(review_id, everyone=whom == "all")
    await show_review(engine, review_id, as_json)


async def _of_review(engine: "Engine", review_id: int) -> "Item | ShownDraft":
    item = await engine.reviews.item(review_id)
    if item.is_open:
        return engine.reviews.as_sent(item)
    return await engine.mailbox_drafts.of_review(item)


async def _of_ticket(engine: "Engine", ticket_id: str) -> "ShownDraft":
    return await engine.mailbox_drafts.of_ticket(ticket_id)


def _send(
    shown: "Item | ShownDraft", yes: bool, hash: str | None, now: bool, dry_run: bool, as_json: bool
) -> None:
    from engine.domain.item import Item
    from vocion_tui import json_shapes
    from vocion_tui.cli import review_text
    from vocion_tui.cli.runs import report

    if isinstance(shown, Item):
        text, current = review_text.describe(shown), shown.revisions[-1].hash
        fields, is_changed = json_shapes.review(shown), shown.revisions[-1].number > 1
    else:
        text, current = review_text.describe_draft(shown), shown.hash
        fields, is_changed = json_shapes.mailbox_draft(shown), shown.is_changed or shown.is_outdated
    if dry_run:
        return show_json(fields) if as_json else show(text)
    if hash != current and (hash is not None or (yes and is_changed)):
        raise Stale(
            "Nothing was sent: it has changed, or its ticket has. Read it with --dry-run, and name"
            " its hash."
        )
    if not yes:
        if not sys.stdin.isatty():
            raise BadInput(f"{LIVE} Give --yes, or read it first with --dry-run.")
        tell(f"{text}\n\n{LIVE}")
        click.confirm("Send this mail now?", abort=True, err=True)
    run = on_engine(_deliver, shown, now=now)
    if as_json:
        show_json(json_shapes.run(run))
    return report(run, tell if as_json else show)


async def _deliver(engine: "Engine", shown: "Item | ShownDraft", *, now: bool) -> "Run":
    from engine.domain.item import Item
    from engine.domain.run import RunState

    if isinstance(shown, Item):
        assert shown.review
        review = shown.review
        run = await engine.reviews.approve(review.id, hash=review.hash, undoable=not now, send=True)
    else:
        run = await engine.mailbox_drafts.send(shown, undoable=not now)
    if now:
        return run
    tell("Sending in five seconds. ctrl+c undoes it.")
    try:
        await asyncio.sleep(run.due_at - time.time())
    except asyncio.CancelledError:
        if isinstance(shown, Item):
            await engine.reviews.undo(review.id)
        else:
            await engine.mailbox_drafts.undo(run.id)
        raise Conflict(UNDONE) from None
    run = await engine.reviews.end_undo_window(run.id)
    if (
        isinstance(shown, Item)
        and run.state is RunState.PAUSED
        and run.progress.review_id == review.id
    ):
        raise Conflict(UNDONE)  # Another process has taken the approval back.
    return run
