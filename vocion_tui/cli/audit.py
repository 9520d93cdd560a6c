"""`vocion audit`: reading, exporting, following and checking the log."""

import asyncio
import csv
import io
import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import click

from engine.domain.audit import AuditFilter, AuditRow
from engine.text import dumps, iso, one_line, plural, visible
from engine.views import audit as views
from engine.views.reader import open_reader
from vocion_tui.cli.common import query, root
from vocion_tui.cli.output import json_option, show, show_json, tell

# The fields of an `AuditRow`, as JSON and CSV name them.
COLUMNS = ("seq", "at", "event", "actor", "via", "reviewId", "ticketId", "data", "note", "hash")
# A spreadsheet runs a cell that starts with one of these, and some split cells at `;` or a tab.
FORMULA = re.compile(r'(?:^|(?<=[;\t\n]))(?=[\s"]{0,99}[=+\-@＝＋－＠]|[\s"]{100})')


class Moment(click.ParamType):  # type: ignore[type-arg]
    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ago := re.fullmatch(r"([0-9]{1,9})([mhd])", value):
            return time.time() - int(ago[1]) * {"m": 60, "h": 3600, "d": 86_400}[ago[2]]
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            self.fail("give a time such as 7d, 2027-01-31 or 2027-01-31T09:00+01:00", param, ctx)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


@click.group(invoke_without_command=True)
@click.option("--format", "form", type=click.Choice(["text", "jsonl", "csv"]), default="text")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new rows, until Ctrl+C.")
@click.option("--event", help="One event, such as review.approved, or a family, such as review.")
@click.option("--actor", help="Who did it.")
@click.option("--via", type=click.Choice(["console", "cli", "api", "engine"]))
@click.option("--review", type=click.IntRange(1, 2**62), metavar="ID")
@click.option("--ticket", metavar="ID")
@click.option("--since", type=Moment(), help="A time ago (30m, 4h, 7d), or an ISO date in UTC.")
@click.option("--until", type=Moment(), help="Only rows before this time.")
@click.pass_context
def audit(ctx: click.Context, /, form: str, follow: bool, **wanted: Any) -> None:
    """Read, export, follow or verify the audit log."""
    if ctx.invoked_subcommand is None:
        with suppress(*[KeyboardInterrupt] if follow else []):
            asyncio.run(_print(AuditFilter(**wanted), form, follow))


@audit.command()
@click.option("--head", metavar="HASH", help="A head that you noted earlier. It must still exist.")
@json_option
def verify(head: str | None, as_json: bool) -> None:
    """Look for altered or removed rows. Exit 1 if there are any."""
    check = query(views.verify, head and head.strip().lower())
    if as_json:
        show_json({"ok": not check.faults} | check._asdict())
    elif check.faults:
        show("\n".join([*check.faults, "The audit log is not intact. Compare it with a backup."]))
    else:
        show(f"The audit log is intact: {plural(check.rows, 'row')}, head {check.head or 'none'}")
    if check.faults:
        raise click.exceptions.Exit(1)


async def _print(wanted: AuditFilter, form: str, follow: bool) -> None:
    async with open_reader(root()) as reader:
        if form == "csv":
            _write_csv([COLUMNS])
        after, mark = 0, await reader.changed()
        while (rows := await views.page(reader, wanted, after)) or follow:
            if not rows:
                mark = await reader.changed(mark)
                continue
            after = rows[-1].seq
            if form == "csv":
                _write_csv(map(_values, rows))
            else:
                click.echo("\n".join(map(_json_line if form == "jsonl" else _text_line, rows)))
    if form == "text" and not after:
        tell("No audit row matches.")


def _values(row: AuditRow) -> tuple[object, ...]:
    return (row.seq, iso(row.at), *row[2:])


def _json_line(row: AuditRow) -> str:
    return json.dumps(dict(zip(COLUMNS, _values(row), strict=True)))


def _text_line(row: AuditRow) -> str:
    ids = {"review": row.review_id, "ticket": row.ticket_id}
    about = [f"{name} {id}" for name, id in ids.items() if id]
    facts = [
        f"{key}={value[:7] if re.fullmatch('[0-9a-f]{40,}', str(value)) else value}"
        for key, value in row.data.items()
        if value not in (None, "", [])
    ]
    note = "(note erased)" if row.note is None else row.note
    details = one_line(" ".join([*about, *facts, note]), 300)
    who = one_line(f"{row.actor} ({row.via})")
    return f"{row.seq:>5}  {iso(row.at)}  {one_line(row.event):<18}  {who}  {details}"


def _write_csv(rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    click.echo(text.getvalue().encode(), nl=False)


def _cell(value: object) -> object:
    if isinstance(value, dict):
        value = dumps(value)
    return FORMULA.sub("'", visible(value)) if isinstance(value, str) else value
