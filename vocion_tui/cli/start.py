"""Ways in: the console, `demo` and `init`."""

import asyncio
import shutil
import sys
from pathlib import Path

import click
import platformdirs
from click.core import ParameterSource

from engine.errors import BadInput
from vocion_tui.cli.common import find_root, is_workspace, options, root, show

DEMO_MARK = Path(".vocion", "demo")


def open_console() -> None:
    _need_terminal()
    if find_root() is None:
        from vocion_tui.cli.first_run import first_run

        options()["workspace"] = first_run()
    _run_console(root(), options()["model"], demo=False)


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, required=False)
@click.option("--reset", is_flag=True, help="Start again from fresh files and tickets.")
@click.pass_context
def demo(ctx: click.Context, folder: Path | None, reset: bool) -> None:
    """Open the console on sample tickets. Needs no key, account or network."""
    _need_terminal()
    folder = (folder or platformdirs.user_data_path("vocion") / "demo").expanduser().resolve()
    taken = folder.is_file() or (folder.exists() and any(folder.iterdir()))
    if taken and not (folder / DEMO_MARK).exists():
        raise BadInput(f"{folder} is not empty and not a demo. Name a new folder.")
    if reset and folder.exists():
        for entry in folder.iterdir():  # The folder itself may be the current one.
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    if not is_workspace(folder):
        asyncio.run(create(folder, samples=True))
        (folder / DEMO_MARK).touch()
    given = ctx.find_root().get_parameter_source("model") is ParameterSource.COMMANDLINE
    _run_console(folder, options()["model"] if given else "builtin", demo=True)


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--name", help="Your business's name, as replies will sign it.")
def init(folder: Path, name: str | None) -> None:
    """Write a starter workspace."""
    asyncio.run(create(folder.expanduser().resolve(), name))
    show(f"Wrote a workspace to {folder}. Replace knowledge/ with your own, then run:")
    show(f'  vocion -w "{folder}"' if " " in str(folder) else f"  vocion -w {folder}")


async def create(folder: Path, name: str | None = None, *, samples: bool = False) -> None:
    """Write the starter, and apply it."""
    from engine.gate.acceptance import accept
    from engine.service.lifecycle import open_engine
    from engine.store.db import Store
    from engine.workspace.starter import write_starter

    write_starter(folder, name=name, samples=samples)
    async with Store(folder) as store, open_engine(folder, store) as engine:
        await accept(engine)


def _need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("The console needs a terminal. For scripts, see `vocion --help`.")


def _run_console(folder: Path, model: str | None, *, demo: bool) -> None:
    from vocion_tui.console.app import run_console

    run_console(folder, model=model, demo=demo)
