"""`vocion connect moved`."""

from pathlib import Path

import click

from engine.config import identity_of
from engine.errors import BadInput
from vocion_tui.cli.common import root
from vocion_tui.cli.output import show, tell


@click.command()
@click.option(
    "--from",
    "old_root",
    metavar="OLD_FOLDER",
    type=click.Path(path_type=Path),
    help="Where the workspace was, if Vocion cannot tell. The folder need not exist any more.",
)
@click.option("--fresh", is_flag=True, help="Start without the connections and accepted policy.")
def moved(old_root: Path | None, fresh: bool) -> None:
    """Bring the connections and accepted policy along after a move or a copy."""
    if old_root and fresh:
        raise BadInput("Give --from or --fresh, not both.")
    identity = identity_of(root())
    if not (identity.displaced() or old_root):
        show("This workspace has not moved, so nothing changed.")
    elif fresh:
        identity.start_fresh()
        show("This workspace now has no connections and no accepted policy.")
        tell("Next: `vocion connect` for a model and a mailbox, then `vocion apply`.")
    else:
        identity.bring_along(old_root.expanduser() if old_root else None)
        show(f"The connections and accepted policy now belong to {root()}.")
        tell("Waiting work goes on in the console, or with `vocion work --once`.")
