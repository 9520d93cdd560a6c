"""`reminders`: promises, replies that are awaited, and drafts that lie unsent."""

import time
from typing import TYPE_CHECKING

import click

from engine.domain.reminder import ReminderKind
from engine.errors import BadInput
from engine.language import dates, typed_dates
from engine.text import iso, plural
from engine.views import reminders as views
from vocion_tui.cli.common import list_by_default, query, with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table

if TYPE_CHECKING:
    from engine.service.engine import Engine

when_argument = click.argument("when", nargs=-1, required=True)


def read_when(words: tuple[str, ...]) -> float:
    return typed_dates.read(" ".join(words), time.time())


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def reminders(ctx: click.Context, as_json: bool) -> None:
    """List and end reminders: promises, awaited replies and unsent drafts."""
    list_by_default(ctx, list_, as_json)


@reminders.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the reminders, the soonest first. A draft is listed once it is a day old."""
    found, now = query(views.listed), time.time()
    if as_json:
        return show_json(
            [
                {"id": r.id, "ticketId": r.ticket_id, "kind": r.kind, "text": r.text}
                | {"madeAt": iso(r.made_at), "dueAt": iso(r.due_at), "due": r.due_at <= now}
                for r in found
            ]
        )
    rows = ((r.id, r.kind, r.ticket_id, dates.written(r.due_at), r.text) for r in found)
    return show_table(("id", "kind", "ticket", "due", "promise"), rows, "No reminders.")


@reminders.command()
@click.argument("ticket_id", metavar="TICKET")
@when_argument
@with_engine(strict=False)
async def add(engine: "Engine", ticket_id: str, when: tuple[str, ...]) -> None:
    """Draft a nudge at WHEN, such as `fri` or `in 3 days`, unless they reply first."""
    from engine.service.reminders import remind

    id = await remind(engine, ticket_id, at := read_when(when))
    show(f"Reminder {id}: a nudge is drafted on {dates.written(at)}, unless they reply.")


@reminders.command()
@click.argument("reminder_id", metavar="ID", type=int)
@when_argument
@with_engine(strict=False)
async def snooze(engine: "Engine", reminder_id: int, when: tuple[str, ...]) -> None:
    """Make a reminder due at another time."""
    from engine.service.reminders import move

    await move(engine, reminder_id, at := read_when(when))
    show(f"Reminder {reminder_id} is due on {dates.written(at)}.")


@reminders.command()
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@click.option("--drafts", is_flag=True, help="Dismiss every unsent draft that is overdue.")
@with_engine(strict=False)
async def done(engine: "Engine", ids: tuple[int, ...], drafts: bool) -> None:
    """Mark a promise done, stop waiting for a reply, or dismiss an unsent draft."""
    from engine.service.reminders import end

    if not (ids or drafts):
        raise BadInput("Give a reminder's ID, or --drafts. See `vocion reminders`.")
    overdue = await views.due(engine.reader, ReminderKind.UNSENT) if drafts else []
    await end(engine, *(ended := {*ids, *(each.id for each in overdue)}))
    show(f"Ended {plural(len(ended), 'reminder')}.")


@reminders.command()
@click.argument("reminder_id", metavar="ID", type=int)
@with_engine(strict=False)
async def discard(engine: "Engine", reminder_id: int) -> None:
    """Delete the unsent mailbox draft that a reminder is about. There is no undo."""
    from engine.service.discarding import discard_draft

    await discard_draft(engine, reminder_id)
    show("The draft is deleted.")


@reminders.command()
@click.argument("ticket_id", metavar="TICKET")
@with_engine(strict=False)
async def sent(engine: "Engine", ticket_id: str) -> None:
    """Record that you have sent a ticket's draft, where that cannot be seen."""
    from engine.service.reminders import mark_sent

    await mark_sent(engine, ticket_id)
    show(f"The draft of ticket {ticket_id} counts as sent.")
