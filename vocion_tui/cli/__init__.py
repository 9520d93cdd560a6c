"""The `vocion` command. A command's module is imported only when that command runs."""

import io
import sys
from importlib import import_module
from pathlib import Path

import click
from click.exceptions import Abort, ClickException, Exit

from engine.errors import BadInput, VocionError
from engine.text import one_line, visible

COMMANDS = {
    "demo": "start",
    "init": "start",
    "check": "check",
    "apply": "policy",
    "import": "work",
    "run": "work",
    "work": "work",
    "tickets": "tickets",
    "reviews": "reviews",
    "reminders": "reminders",
    "write": "writing",
    "forward": "writing",
    "runs": "runs",
    "policy": "policy",
    "audit": "audit",
    "stats": "stats",
    "add": "sources",
    "search": "sources",
    "sync": "sources",
    "connect": "connect",
    "doctor": "doctor",
    "chat": "chat",
    "mission": "chat",
    "eval": "evaluate",
    "try": "trying",
    "replay": "replay",
    "tune": "tune",
    "learn": "learn",
    "versions": "versions",
    "new": "check",
    "schema": "check",
    "serve": "work",
    "completion": "start",
}


class Crashed(Exception):
    """An unexpected error, which is now in the log. `main` prints this message in its place."""


class LazyGroup(click.Group):
    modules: dict[str, str]  # Command → the module that defines it, in the group's own package.

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return None
        defined = vars(import_module(f".{self.modules[cmd_name]}", self.__module__)).values()
        commands = (each for each in defined if isinstance(each, click.Command))
        return next(each for each in commands if each.name == cmd_name)


class Vocion(LazyGroup):
    modules = COMMANDS

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (ClickException, Abort, Exit, EOFError, BrokenPipeError):
            raise  # click handles these, and the last one quietly, as `audit | head` needs.
        except (VocionError, OSError) as error:
            click.echo(f"vocion: {visible(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, BadInput) else 1)
        except UnicodeEncodeError as error:  # Python keeps undecodable bytes as lone surrogates.
            text = one_line(error.object, 60)
            click.echo(f"vocion: {text} is not valid text. Give it as UTF-8.", err=True)
            ctx.exit(2)
        except Exception as error:
            from engine import log
            from vocion_tui.cli.common import root

            try:
                folder = root()
            except Exception:
                folder = None
            raise Crashed(log.crashed(folder, error)) from error


@click.group(
    cls=Vocion,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-w",
    "--workspace",
    envvar="VOCION_WORKSPACE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The workspace folder. Default: this folder, else the one you set up.",
)
@click.option("--model", envvar="VOCION_MODEL", help="Use this model, whatever the files say.")
@click.version_option(package_name="vocion-tui")
@click.pass_context
def vocion(ctx: click.Context, workspace: Path | None, model: str | None) -> None:
    """Review what an AI agent wants to send. With no command, open the console."""
    if ctx.invoked_subcommand is None:
        from vocion_tui.cli.start import open_console

        open_console()


def _set_up_streams() -> None:
    """Pipes and files carry UTF-8, also on Windows. A terminal escapes what it cannot show."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            errors = "replace" if stream is sys.stdin else "backslashreplace"
            stream.reconfigure(encoding=encoding, errors=errors)


def main() -> None:
    _set_up_streams()
    try:
        vocion(prog_name="vocion")
    except Crashed as crash:
        sys.exit(str(crash))
