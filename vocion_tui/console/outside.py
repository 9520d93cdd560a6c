"""Handing a file to the user's own editor. The engine works on meanwhile."""

import asyncio
from contextlib import nullcontext
from pathlib import Path

import click
from textual.app import App

from engine.errors import VocionError


async def edit_file(app: App[None], path: Path) -> None:
    with app.batch_update(), nullcontext() if app.is_headless else app.suspend():
        try:  # An error must not pass through `suspend`, which would never resume.
            return await asyncio.to_thread(click.edit, filename=str(path))
        except click.ClickException as error:
            said = f"{error.message}. Nothing was changed, beyond what it had saved."
    raise VocionError(f"{said} Set $EDITOR to an editor that works.")
