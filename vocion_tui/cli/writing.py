"""`write` and `forward`: mail that you begin. Each waits as a review."""

from typing import TYPE_CHECKING

import click

from vocion_tui.cli.common import with_engine
from vocion_tui.cli.output import json_option, show_json

if TYPE_CHECKING:
    from engine.domain.run import Run
    from engine.service.engine import Engine

to_option = click.option("--to", required=True, help="Addresses, separated by commas.")
cc_option = click.option("--cc", default="", help="Addresses, separated by commas.")


@click.command()
@to_option
@cc_option
@click.option("--subject", required=True)
@click.option("--body", required=True)
@json_option
@with_engine(strict=False)
async def write(engine: "Engine", to: str, cc: str, subject: str, body: str, as_json: bool) -> None:
    """Start a new mail. It waits for your approval."""
    from engine.service import own_mail

    _report(await own_mail.write(engine, to=to, cc=cc, subject=subject, body=body), as_json)


@click.command()
@click.argument("ticket_id", metavar="TICKET")
@to_option
@cc_option
@click.option("--body", default="", help="Your own words, above the conversation.")
@json_option
@with_engine(strict=False)
async def forward(
    engine: "Engine", ticket_id: str, to: str, cc: str, body: str, as_json: bool
) -> None:
    """Forward a ticket with its attachments. It waits for your approval."""
    from engine.service import own_mail

    _report(await own_mail.forward(engine, ticket_id, to=to, cc=cc, body=body), as_json)


def _report(run: "Run", as_json: bool) -> None:
    from vocion_tui import json_shapes
    from vocion_tui.cli.runs import report

    return show_json(json_shapes.run(run)) if as_json else report(run)
