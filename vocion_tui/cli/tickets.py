"""`tickets`: listing tickets, and moving them without a review."""

import sys
import time
from typing import TYPE_CHECKING

import click

from engine.domain.labels import LabelFilter, described
from engine.domain.ticket import TicketState
from engine.errors import BadInput
from engine.text import iso, plural, span, visible
from engine.views import listings
from vocion_tui.cli import attachments, sending
from vocion_tui.cli.common import query, with_engine
from vocion_tui.cli.output import (
    json_option,
    label_option,
    quoted,
    show,
    show_json,
    show_labelled,
    show_table,
)

if TYPE_CHECKING:
    from engine.service.engine import Engine
    from engine.service.tidying import Tidied

ticket_id = click.argument("ticket_id", metavar="ID")


@click.group(commands=[attachments.listing])
def tickets() -> None:
    """List, skip, retry, merge, restore and forget tickets."""


tickets.add_command(sending.send_ticket)


@tickets.command("list")
@click.option("--state", type=click.Choice([*map(str, TicketState)]))
@label_option
@json_option
def list_(state: str | None, labels: tuple[LabelFilter, ...], as_json: bool) -> None:
    """List tickets."""
    found = query(listings.tickets, state, labels)
    if as_json:
        return show_json(found)
    rows = (
        ((t.id, t.state, t.sender, t.subject, t.explanation or t.urgency), t.labels) for t in found
    )
    header = ("id", "state", "from", "subject", "reason")
    empty = "No ticket has that label." if labels else "No tickets. Add some with `vocion import`."
    return show_labelled(header, rows, empty)


@tickets.command("show")
@ticket_id
def show_(ticket_id: str) -> None:
    """Show a ticket's whole conversation."""
    from engine.views import reminders
    from engine.views import tickets as views

    ticket = query(views.get, ticket_id)
    show(f"{ticket.id}: {ticket.subject}\nState: {ticket.state} {ticket.explanation}")
    if ticket.others:
        show(f"Also on the thread: {', '.join(ticket.others)}")
    if ticket.urgency:
        show(f"Urgent: {ticket.urgency}")
    if ticket.labels:
        show(f"Labels: {described(ticket.labels)}")
    if ticket.taken_by:
        show(f"Taken by: {ticket.taken_by}")
    if ticket.drafted_at:
        show(f"Unsent draft, {span(time.time() - ticket.drafted_at)} old: {ticket.draft_link}")
    for each in query(reminders.notes_of, ticket_id):
        what = f"Private note {each.id} by" if each.id else each.heading
        show(f"\n{what} {each.author}, {iso(each.at)}")
        if each.text:
            show(quoted(each.text))
    for message in ticket.messages:
        who = message.sender or ("You" if message.outgoing else "The customer")
        show(f"\n{who}, {iso(message.at)}\n{quoted(message.body)}")
        if message.attachments:
            show(f"Attached: {', '.join(message.attachments)}")


@tickets.command()
@ticket_id
@with_engine()
async def retry(engine: "Engine", ticket_id: str) -> None:
    """Draft a failed, skipped or finished ticket again, or bring back a skipped review."""
    await engine.triage.reopen(ticket_id)
    await engine.drafter.draft_all()
    await _report_state(engine, ticket_id)


@tickets.command()
@ticket_id
@click.option("--reason", default="", help='Why, such as "answered by phone".')
@with_engine(strict=False)
async def skip(engine: "Engine", ticket_id: str, reason: str) -> None:
    """Set a ticket aside, as one that needs no reply. `tickets retry` takes that back."""
    await engine.triage.skip(ticket_id, reason)
    await _report_state(engine, ticket_id)


@tickets.command()
@ticket_id
@click.argument("other_id", metavar="OTHER")
@with_engine()
async def merge(engine: "Engine", ticket_id: str, other_id: str) -> None:
    """Move OTHER's messages into ticket ID, and draft one reply to both. There is no undo."""
    await engine.triage.merge(ticket_id, other_id)
    show(f"Merged {other_id} into {ticket_id}.")
    await engine.drafter.draft_all()
    await _report_state(engine, ticket_id)


async def _report_state(engine: "Engine", ticket_id: str) -> None:
    from engine.views import tickets as views

    ticket = await views.get(engine.reader, ticket_id)
    show(f"Ticket {ticket.id}: {ticket.state} {ticket.explanation}".rstrip())
    if ticket.state is TicketState.FAILED:
        raise click.exceptions.Exit(1)


@tickets.command()
@ticket_id
@with_engine(strict=False)
async def answer(engine: "Engine", ticket_id: str) -> None:
    """Open a review with an empty draft, to answer by hand."""
    from vocion_tui.cli.runs import report

    report(await engine.drafter.write_by_hand(ticket_id))


@tickets.command()
@ticket_id
@with_engine(strict=False)
async def mute(engine: "Engine", ticket_id: str) -> None:
    """Mark a ticket's sender as not support. `tickets retry` takes that back."""
    count = len((await engine.triage.mute(ticket_id)).skipped)
    show(f"Skipped {plural(count, 'ticket')}. Later mail from this sender is skipped too.")


@tickets.command()
@json_option
@with_engine(strict=False)
async def tidy(engine: "Engine", as_json: bool) -> None:
    """Mark answered mail as read, and archive it. The console and `work` do this by themselves."""
    from engine.service.tidying import tidy_after_sync

    _report_tidied(await tidy_after_sync(engine), as_json, "No answered mail is left to archive.")


@tickets.command()
@click.argument("ticket_id", metavar="[ID]", required=False)
@click.option("--skipped", is_flag=True, help="Archive the mail of every skipped ticket.")
@json_option
@with_engine(strict=False)
async def archive(engine: "Engine", ticket_id: str | None, skipped: bool, as_json: bool) -> None:
    """Mark a skipped or rejected ticket's mail as read, and archive it."""
    from engine.service import tidying

    if skipped == (ticket_id is not None):
        raise BadInput("Give either a ticket's ID or --skipped.")
    tidied = await tidying.carry_out(engine, await tidying.put_away(engine, ticket_id))
    _report_tidied(tidied, as_json, "No skipped mail is left to archive.")


def _report_tidied(tidied: list["Tidied"], as_json: bool, if_none: str) -> None:
    if as_json:
        show_json([each._asdict() for each in tidied])
    else:
        rows = ((each.ticket, each.archived, each.error) for each in tidied)
        show_table(("ticket", "archived", "trouble"), rows, if_none)
    if any(each.error for each in tidied):
        raise click.exceptions.Exit(1)


@tickets.command()
@ticket_id
@click.argument("text", default="")
@click.option("--remove", type=int, metavar="NOTE", help="Remove the note with this number.")
@with_engine(strict=False)
async def note(engine: "Engine", ticket_id: str, text: str, remove: int | None) -> None:
    """Add a private note. It shows on the ticket, and no mail or model ever gets it."""
    from engine.service import notes

    if remove is not None:
        await notes.remove(engine, ticket_id, remove)
        show(f"Removed note {remove}.")
    if text or remove is None:
        show(f"Added note {await notes.add(engine, ticket_id, text)}.")


@tickets.command()
@click.argument("who", metavar="ADDRESS_OR_ID")
@with_engine(strict=False)
async def forget(engine: "Engine", who: str) -> None:
    """Erase one customer's text from the store, traces and cache. This cannot be undone."""
    from engine.service.forget import forget_customer

    if sys.stdin.isatty():
        click.confirm(f"Erase everything stored for {visible(who)}?", abort=True, err=True)
    show(f"Erased {plural(await forget_customer(engine, who), 'ticket')}.")
