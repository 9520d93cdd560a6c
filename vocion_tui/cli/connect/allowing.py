"""The first run's last question: whether a reply may be sent from the console."""

import click

from engine.errors import VocionError
from engine.service import allowing
from vocion_tui.cli.common import on_engine
from vocion_tui.cli.output import tell

EXPLAINED = """
In the console, `a` saves a reply as a draft in your mailbox. `Y` can send one instead.
It asks you first, and waits five seconds in which you can undo it."""
SMTP = "Your SMTP server, as HOST or HOST:PORT (enter keeps to drafts)"


def offer_sending() -> None:
    if not on_engine(allowing.can_be_offered):
        return
    tell(EXPLAINED)
    if not click.confirm("Allow sending from here?", False, err=True):
        return
    while on_engine(allowing.lacks_smtp):
        if not (host := click.prompt(SMTP, "", show_default=False, err=True).strip()):
            return
        try:
            on_engine(allowing.add_smtp, host)
        except VocionError as error:
            tell(str(error))
    try:
        tell(f"Allowed, by `allowSend: true` in {on_engine(allowing.allow_sending)}.")
    except (VocionError, OSError) as error:
        tell(f"{error} Set `allowSend: true` in the workflow yourself.")
