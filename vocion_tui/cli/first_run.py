"""The guide that a first `vocion` runs: folder, business name, model and mailbox."""

import asyncio
from pathlib import Path

import click

from engine.config import Config
from engine.errors import VocionError
from engine.service.folders import create, is_workspace
from vocion_tui.cli.common import options
from vocion_tui.cli.connect import language_model, mailbox
from vocion_tui.cli.output import tell

WELCOME = """\
Welcome to Vocion. An agent drafts your support replies, and nothing leaves until you approve it.
Four questions set it up. To look around first, press ctrl+c and run `vocion demo`.
"""
MODELS = {
    "Built-in rules: no key, and nothing leaves this machine": None,
    "A language model, hosted or on this machine": language_model.model,
}
MAILBOXES = {
    "Gmail with an app password, or any IMAP mailbox": mailbox.imap,
    "Gmail by signing in (needs your own Google Cloud project)": mailbox.gmail,
    "None for now: tickets come from files, and drafts are saved as files": None,
}


def first_run() -> None:
    tell(WELCOME)
    options()["workspace"] = folder = _workspace()
    Config().write("settings", Config().read("settings") | {"workspace": str(folder)})
    _offer("What should write the drafts?", MODELS)
    _offer("Where is your support mail?", MAILBOXES)
    tell(f"\nReady. Put your own answers in {folder / 'knowledge'}: replies quote them.")
    click.pause("Press any key to open the console. Next time, just run `vocion`.", err=True)


def _workspace() -> Path:
    """A new workspace, or one that is already there."""
    while True:
        typed = click.prompt("Folder for your workspace", str(Path("~", "vocion")), err=True)
        try:
            folder = Path(typed.strip().strip("'\"")).expanduser().resolve()
            if is_workspace(folder):
                tell(f"Using the workspace in {folder}.")
            else:
                name = click.prompt("Business name, as replies will sign it", err=True)
                asyncio.run(create(folder, name))
            return folder
        except click.Abort:
            raise
        except (VocionError, OSError, RuntimeError) as error:  # The last is for `~nobody`.
            tell(str(error))


def _offer(question: str, choices: dict[str, click.Command | None]) -> None:
    """Ask until a choice works, so that a mistyped password loses nothing."""
    while True:
        tell(f"\n{question}")
        for number, words in enumerate(choices, 1):
            tell(f"  {number}  {words}")
        number = click.prompt("Choose", 1, type=click.IntRange(1, len(choices)), err=True)
        try:
            if command := list(choices.values())[number - 1]:
                with command.make_context(command.name, [], click.get_current_context()) as ctx:
                    command.invoke(ctx)
            return
        except (VocionError, OSError) as error:
            tell(str(error))
