"""`vocion connect search`, and the same fetch for a new workspace."""

import asyncio

import click

from engine.errors import VocionError
from engine.models.search import connecting, files, live
from engine.service.engine import Engine
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.output import show, tell


@click.command("search")
@click.argument("typed", metavar="[MODEL|FOLDER|keywords]", default=files.DEFAULT)
@with_engine(strict=False)
async def search(engine: Engine, typed: str) -> None:
    """Search by meaning with a local model, or by keywords alone.

    MODEL is a name on the Hugging Face hub, and is fetched once. Without one it is the default.
    """
    engine.config.require()
    name = connecting.name_of(typed)
    _fetch_if_missing(name)
    await asyncio.to_thread(connecting.choose, engine.config, name)
    await engine.knowledge.index()
    show("Search uses keywords." if name == live.KEYWORDS else f"Search goes by meaning: {name}.")


def fetch_default() -> None:
    """A failure is told, and stops nothing: search then uses keywords."""
    try:
        _fetch_if_missing(files.DEFAULT)
    except VocionError as error:
        tell(f"{error}\nSearch uses keywords for now. `vocion connect search` tries again.")
    if not live.can_run():
        tell(f"Search uses keywords, because {live.NO_RUNTIME}.")


def _fetch_if_missing(name: str) -> None:
    if connecting.needs_fetching(name):
        size = " (23 MB)" if name == files.DEFAULT else ""
        tell(f"Fetching the search model {name}{size} from Hugging Face. This happens once.")
        connecting.fetch(name)
