"""`vocion connect KIND`: try a credential, and store it with its address."""

import click

from engine.errors import BadInput
from engine.sources.connector import KINDS
from vocion_tui.cli import LazyGroup
from vocion_tui.cli.connect.service import command_for

SERVICES = [kind for kind, runs in KINDS.items() if runs == "service" and kind != "web"]


class Connect(LazyGroup):
    modules = {
        "gmail": "mailbox",
        "imap": "mailbox",
        "model": "language_model",
        "moved": "moved",
        "outlook": "mailbox",
        "search": "search",
    }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.modules, *SERVICES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.modules:
            return super().get_command(ctx, cmd_name)
        if cmd_name in KINDS and cmd_name not in SERVICES:
            raise BadInput(f"A {cmd_name} source needs no credential. `vocion apply` allows it.")
        return command_for(cmd_name) if cmd_name in SERVICES else None


@click.group(cls=Connect)
def connect() -> None:
    """Connect a mailbox, a model, search or a source. Credentials stay outside the workspace."""
