"""`tickets`: listing tickets, and moving them without a review."""

import sys
import time
from typing import TYPE_CHECKING

import click

from engine.text import iso, plural, span, visible
from engine.tickets import ticket as stored
from engine.tickets import triage
from engine.views import tickets as views
from vocion_tui.cli.common import json_option, query, show, show_json, show_table, with_engine

if TYPE_CHECKING:
    from engine.context import Engine

ticket_id = click.argument("ticket_id", metavar="ID")


@click.group()
def tickets() -> None:
    """List, retry, restore and forget tickets."""


@tickets.command("list")
@click.option("--state", type=click.Choice(views.STATES))
@json_option
def list_(state: str | None, as_json: bool) -> None:
    """List tickets."""
    found = query(views.listing, state)
    if as_json:
        return show_json(found)
    keys = ("id", "state", "from", "subject", "reason")
    rows = ([ticket[key] for key in keys] for ticket in found)
    return show_table(keys, rows, "No tickets. Add some with `vocion import`.")


@tickets.command("show")
@ticket_id
def show_(ticket_id: str) -> None:
    """Show a ticket's whole conversation."""
    ticket = query(stored.get, ticket_id)
    show(f"{ticket.id}: {ticket.subject}\nState: {ticket.state} {ticket.reason}")
    if ticket.drafted_at:
        show(f"Unsent draft, {span(time.time() - ticket.drafted_at)} old: {ticket.draft_link}")
    for entry in ticket.messages:
        show(f"\n{entry.sender}, {iso(entry.at)}")
        show("\n".join(f"│ {line}" for line in entry.body.split("\n")))
        if entry.attachments:
            show(f"Attached: {', '.join(entry.attachments)}")


@tickets.command()
@ticket_id
@with_engine()
async def retry(engine: "Engine", ticket_id: str) -> None:
    """Draft a failed, skipped or finished ticket again."""
    from engine.agents.drafting import Drafter

    await engine.store.write(triage.draft_again, engine.config, ticket_id, engine.actor)
    await engine.part(Drafter).draft_all()
    ticket = await engine.store.read(stored.get, ticket_id)
    show(f"Ticket {ticket_id}: {ticket.state} {ticket.reason}".rstrip())
    if ticket.state == "failed":
        raise click.exceptions.Exit(1)


@tickets.command()
@ticket_id
@with_engine(strict=False)
async def answer(engine: "Engine", ticket_id: str) -> None:
    """Open a review with an empty draft, to answer by hand."""
    from engine.agents.drafting import write_by_hand
    from vocion_tui.cli.runs import report

    report(await write_by_hand(engine, ticket_id))


@tickets.command()
@ticket_id
@with_engine(strict=False)
async def mute(engine: "Engine", ticket_id: str) -> None:
    """Mark a ticket's sender as not support. `tickets retry` takes that back."""
    count = await engine.store.write(triage.mute, engine.config, ticket_id, engine.actor)
    show(f"Skipped {plural(count, 'ticket')}. Later mail from this sender is skipped too.")


@tickets.command()
@click.argument("who", metavar="ADDRESS_OR_ID")
@with_engine(strict=False)
async def forget(engine: "Engine", who: str) -> None:
    """Erase one customer's text from the store, traces and cache. This cannot be undone."""
    from engine.service.forget import forget_customer

    if sys.stdin.isatty():
        click.confirm(f"Erase everything stored for {visible(who)}?", abort=True, err=True)
    show(f"Erased {plural(await forget_customer(engine, who), 'ticket')}.")
