"""Ways in: the console, `demo`, `init` and the shell's `completion`."""

import asyncio
import sys
from pathlib import Path

import click
import platformdirs
from click.core import ParameterSource

from engine.errors import BadInput
from engine.imports import large_import
from engine.service.folders import create, prepare_demo
from vocion_tui.cli.common import find_root, options, root
from vocion_tui.cli.output import show


def open_console() -> None:
    _need_terminal()
    if find_root() is None:
        from vocion_tui.cli.first_run import first_run

        first_run()
    _run_console(root(), options()["model"], demo=False)


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, required=False)
@click.option("--reset", is_flag=True, help="Start again from fresh files and tickets.")
@click.pass_context
def demo(ctx: click.Context, folder: Path | None, reset: bool) -> None:
    """Open the console on sample tickets. Needs no key, account or network."""
    _need_terminal()
    folder = (folder or platformdirs.user_data_path("vocion") / "demo").expanduser().resolve()
    options()["workspace"] = folder  # A crash is then written to its log.
    asyncio.run(prepare_demo(folder, reset=reset))
    given = ctx.find_root().get_parameter_source("model") is ParameterSource.COMMANDLINE
    _run_console(folder, options()["model"] if given else "builtin", demo=True)


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--name", help="Your business's name, as replies will sign it.")
@click.option("--offline", is_flag=True, help="Do not fetch the search model.")
def init(folder: Path, name: str | None, offline: bool) -> None:
    """Write a starter workspace, and fetch the search model unless it is on this machine."""
    options()["workspace"] = folder  # A crash is then written to its log.
    asyncio.run(create(folder.expanduser().resolve(), name))
    if not offline:
        from vocion_tui.cli.connect.search import fetch_default

        fetch_default()
    show(f"Wrote a workspace to {folder}. Replace knowledge/ with your own, then run:")
    show(f'  vocion -w "{folder}"' if " " in str(folder) else f"  vocion -w {folder}")


def _need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("The console needs a terminal. For scripts, see `vocion --help`.")


def _run_console(folder: Path, model: str | None, *, demo: bool) -> None:
    with large_import():
        from vocion_tui.console.app import run_console

    run_console(folder, model=model, demo=demo)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the shell completion script.

    In ~/.bashrc, for example: eval "$(vocion completion bash)"
    """
    from click.shell_completion import get_completion_class

    if script := get_completion_class(shell):
        click.echo(script(ctx.find_root().command, {}, "vocion", "_VOCION_COMPLETE").source())
