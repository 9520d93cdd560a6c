"""`tickets attachments`, `reviews attach` and `reviews detach`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.errors import NotFound, VocionError
from engine.text import iso
from vocion_tui.cli.common import query, with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell

if TYPE_CHECKING:
    from engine.domain.attachment import File, Received
    from engine.domain.review import Revision
    from engine.service.engine import Engine
    from engine.views.reader import Reader


@click.command("attachments")
@click.argument("ticket_id", metavar="ID")
@click.option(
    "--save",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save them in this folder. No file is overwritten.",
)
@click.option("--open", "name", metavar="NAME", help="Open this one in the system's program.")
@json_option
def listing(ticket_id: str, folder: Path | None, name: str | None, as_json: bool) -> None:
    """List, save or open what the customer attached."""
    from engine.domain.attachment import size_in_words
    from engine.tickets import attachments

    received = query(attachments.of_ticket, ticket_id)
    if name is not None:
        path = query(_copy_to_open, _named(received, name))
        if click.launch(str(path)):
            raise VocionError("No program here could open it. Use --save.")
    saved = {
        each.name: str(attachments.save(each.file, folder.expanduser()))
        for each in received
        if folder and each.file
    }
    for each in received:
        if not each.file:
            tell(f"{each.name}: the ticket's source gave only its name.")
    if as_json:
        return show_json([_as_json(each, saved.get(each.name)) for each in received])
    if saved:
        return show("\n".join(f"Saved {path}" for path in saved.values()))
    rows = (
        (x.name, x.file and size_in_words(len(x.file.content)), iso(x.at), x.file and x.file.type)
        for x in received
    )
    return show_table(("name", "size", "received", "type"), rows, "The customer attached nothing.")


def _named(received: list["Received"], name: str) -> "File":
    if file := next((each.file for each in received if each.name == name), None):
        return file
    raise NotFound(f"The ticket holds no file named {name!r}. Leave out --open to list them.")


async def _copy_to_open(reader: "Reader", file: "File") -> Path:
    from engine.tickets import attachments

    return attachments.copy_to_open(reader, file)


def _as_json(each: "Received", path: str | None) -> dict[str, object]:
    known = each.file and each.file.attachment
    facts = {key: known and getattr(known, key) for key in ("type", "size", "sha256")}
    return {"name": each.name, **facts, "receivedAt": iso(each.at), "path": path}


@click.command()
@click.argument("review_id", metavar="ID", type=int)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@with_engine(strict=False)
async def attach(engine: "Engine", review_id: int, paths: tuple[str, ...]) -> None:
    """Attach files to a waiting mail. One with the same name is replaced."""
    _report(review_id, await engine.attaching.attach(review_id, paths))


@click.command()
@click.argument("review_id", metavar="ID", type=int)
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@with_engine(strict=False)
async def detach(engine: "Engine", review_id: int, names: tuple[str, ...]) -> None:
    """Take files off a waiting mail."""
    _report(review_id, await engine.attaching.detach(review_id, names))


def _report(review_id: int, shown: "Revision") -> None:
    files = ", ".join(map(str, shown.mail.attachments if shown.mail else ())) or "no file"
    show(f"Review {review_id} now carries {files}.\nHash: {shown.hash}")
