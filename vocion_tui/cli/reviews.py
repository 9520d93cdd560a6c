"""`reviews`: listing, reading and deciding. Imports wait until needed, so a listing is quick."""

from typing import TYPE_CHECKING

import click

from engine.domain.labels import LabelFilter
from engine.errors import BadInput
from engine.text import Json
from engine.views import listings
from vocion_tui.cli import attachments, sending
from vocion_tui.cli.common import JsonObject, query, with_engine
from vocion_tui.cli.output import (
    json_option,
    label_option,
    quoted,
    show,
    show_json,
    show_labelled,
)

if TYPE_CHECKING:
    from engine.service.engine import Engine

STATES = ("pending", "approved", "rejected", "expired", "withdrawn")  # Those of `ReviewState`.

review_id = click.argument("review_id", metavar="ID", type=int)
hash_option = click.option(
    "--hash", help="The hash that you read. Needed once a review has changed."
)


@click.group(commands=[attachments.attach, attachments.detach])
def reviews() -> None:
    """List, read and decide reviews."""


reviews.add_command(sending.send_review)
reviews.add_command(sending.reply_to)


@reviews.command("list")
@click.option("--state", type=click.Choice([*STATES, "all"]), default="pending")
@label_option
@json_option
def list_(state: str, labels: tuple[LabelFilter, ...], as_json: bool) -> None:
    """List reviews, by default the pending ones."""
    found = query(listings.reviews, None if state == "all" else state, labels)
    if as_json:
        return show_json(found)
    rows = (((r.id, r.kind, r.state, r.ticket_id, r.expires_at, r.title), r.labels) for r in found)
    empty = "No reviews. Add tickets with `vocion import`." if state == "all" else f"None {state}."
    header = ("id", "kind", "state", "ticket", "expires", "title")
    return show_labelled(header, rows, "No review has that label." if labels else empty)


@reviews.command("show")
@review_id
@json_option
@with_engine(strict=False)
async def show_(engine: "Engine", review_id: int, as_json: bool) -> None:
    """Show a review: exactly what an approval would run."""
    await show_review(engine, review_id, as_json)


async def show_review(engine: "Engine", review_id: int, as_json: bool) -> None:
    from vocion_tui import json_shapes
    from vocion_tui.cli.review_text import describe

    item = await engine.reviews.item(review_id)
    if as_json:
        show_json(json_shapes.review(item))
    else:
        show(describe(item))


@reviews.command()
@review_id
@click.option(
    "--edit",
    type=JsonObject(),
    help='Changes, such as {"body": "Hello", "attachments": ["a.pdf"]}.',
)
@hash_option
@with_engine(strict=False)
async def approve(engine: "Engine", review_id: int, edit: Json | None, hash: str | None) -> None:
    """Approve a review, and deliver at once."""
    from engine.domain.review import Edit
    from vocion_tui.cli.runs import report

    changes = await engine.attaching.with_files(review_id, Edit(edit)) if edit else None
    report(await engine.reviews.approve(review_id, hash=hash, edit=changes))


@reviews.command()
@review_id
@click.argument("text")
@hash_option
@click.pass_context
def answer(ctx: click.Context, review_id: int, text: str, hash: str | None) -> None:
    """Answer an `ask` step."""
    ctx.invoke(approve, review_id=review_id, edit={"body": text}, hash=hash)


@reviews.command()
@review_id
@click.option("--reason", default="", help="Why. Repeated reasons can become a learning.")
@hash_option
@with_engine(strict=False)
async def reject(engine: "Engine", review_id: int, reason: str, hash: str | None) -> None:
    """Reject a review. Nothing runs."""
    await engine.reviews.reject(review_id, reason=reason, hash=hash)
    show(f"Review {review_id} rejected.")


@reviews.command()
@review_id
@with_engine(strict=False)
async def undo(engine: "Engine", review_id: int) -> None:
    """Take back a rejection, or an approval whose delivery has not begun."""
    await engine.reviews.undo(review_id)
    if (await engine.reviews.item(review_id)).is_open:
        return show(f"Review {review_id} is pending again.")
    return show(f"The draft of review {review_id} stays in the mailbox, unsent.")


@reviews.command()
@review_id
@click.option("--note", default="", help='What to change, such as "shorter".')
@click.option("--undo", is_flag=True, help="Go back to the draft from before the last redraft.")
@with_engine()
async def redraft(engine: "Engine", review_id: int, note: str, undo: bool) -> None:
    """Draft a waiting reply again from the current files. Any edit stays."""
    if undo and note:
        raise BadInput("Give --note or --undo, not both.")
    if undo:
        await engine.drafter.undo_redraft(review_id)
    else:
        await engine.drafter.redraft(review_id, note=note)
    show(f"Review {review_id} has {'its earlier draft again' if undo else 'a new draft'}.")


@reviews.command()
@review_id
@click.option(
    "--note",
    help='What to change: "shorter", "warmer", "more formal", "fix the grammar" or your own words.',
)
@click.option(
    "--expand",
    metavar="WORDS",
    help='Write the reply from a few words, such as "yes, refund, 5 days".',
)
@click.option("--undo", is_flag=True, help="Take back the last rewrite or translation.")
@json_option
@with_engine()
async def rewrite(
    engine: "Engine",
    review_id: int,
    note: str | None,
    expand: str | None,
    undo: bool,
    as_json: bool,
) -> None:
    """Rewrite a waiting reply, with your edits, in one call of a language model."""
    if (note is not None) + (expand is not None) + undo != 1:
        raise BadInput("Give one of --note, --expand and --undo.")
    rewriter = engine.drafter.rewriter
    if undo:
        await rewriter.undo(review_id)
    elif note is not None:
        await rewriter.rewrite(review_id, note)
    else:
        await rewriter.expand(review_id, expand)
    await show_review(engine, review_id, as_json)


@reviews.command()
@review_id
@click.option("--reply", metavar="TEXT", help="Make this the reply, in the customer's language.")
@click.option("--for-customer", is_flag=True, help="Do that with the text that the reply has now.")
@click.option("--into", metavar="LANGUAGE", default="", help="Use this language instead.")
@json_option
@with_engine()
async def translate(
    engine: "Engine",
    review_id: int,
    reply: str | None,
    for_customer: bool,
    into: str,
    as_json: bool,
) -> None:
    """Read a ticket and its reply in your language, or put a reply into the customer's."""
    rewriter = engine.drafter.rewriter
    if for_customer or reply is not None:
        await rewriter.translate_reply(review_id, reply, into=into)
        return await show_review(engine, review_id, as_json)
    read = await rewriter.translation(await engine.reviews.item(review_id), into)
    if as_json:
        return show_json(read)
    parts = {"Earlier": read.earlier, "The customer": read.message, "The reply": read.reply}
    head = f"In {read.language}, for you to read. None of this is sent."
    return show(
        "\n\n".join([head, *(f"{k}:\n{quoted(text)}" for k, text in parts.items() if text)])
    )


@reviews.command("language")
@click.argument("name", required=False)
def language_(name: str | None) -> None:
    """Show or set the language that you read in. `system` goes back to the system's."""
    from engine.config import language

    if name is not None:
        language.choose(name)
    show(f"Tickets and replies are translated into {language.chosen()} for you.")


@reviews.command()
@review_id
@click.argument("when", nargs=-1, required=True)
@with_engine(strict=False)
async def snooze(engine: "Engine", review_id: int, when: tuple[str, ...]) -> None:
    """Put a review aside until WHEN, such as `fri 9am` or `15 Jan`. `now` brings it back."""
    from engine.language import dates
    from vocion_tui.cli.reminders import read_when

    until = None if when == ("now",) else read_when(when)
    await engine.reviews.snooze(review_id, until, extend=True)
    state = f"snoozed until {dates.written(until)}" if until else "waiting again"
    show(f"Review {review_id} is {state}.")


@reviews.command()
@click.argument("review_id", metavar="[ID]", type=int, required=False)
@with_engine(strict=False)
async def requeue(engine: "Engine", review_id: int | None) -> None:
    """Queue an expired review again, or all of them."""
    show(f"{await engine.reviews.requeue(review_id)} queued again.")
