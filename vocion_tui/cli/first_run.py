"""The guide that a first `vocion` runs: folder, business name, documents, model and mailbox."""

import asyncio
from pathlib import Path

import click

from engine.config import Config
from engine.errors import VocionError
from engine.service.folders import create, is_workspace
from vocion_tui.cli import sources
from vocion_tui.cli.common import options
from vocion_tui.cli.connect import allowing, language_model, mailbox, search
from vocion_tui.cli.output import tell

WELCOME = """\
Welcome to Vocion. An agent drafts your support replies, and nothing leaves until you approve it.
A few questions set it up. To look around first, press ctrl+c and run `vocion demo`.
"""
DOCUMENTS = """\
Where are the documents that replies may quote, such as your FAQ or your returns policy?
Give a folder of PDF, Word, HTML or text files, or your help centre's address.
If you have none, press enter."""
MODELS = {
    "Built-in rules: no key, and nothing leaves this machine": None,
    "A language model, hosted or on this machine": language_model.model,
}
MAILBOXES = {
    "Gmail with an app password, or any IMAP mailbox": mailbox.imap,
    "Gmail by signing in (needs your own Google Cloud project)": mailbox.gmail,
    "Outlook or Microsoft 365 (needs an app registration of your own)": mailbox.outlook,
    "None for now: tickets come from files, and drafts are saved as files": None,
}


def first_run() -> None:
    tell(WELCOME)
    options()["workspace"] = folder = _workspace()
    Config().write("settings", Config().read("settings") | {"workspace": str(folder)})
    search.fetch_default()
    _ask_for_documents()
    _offer("What should write the drafts?", MODELS)
    _offer("Where is your support mail?", MAILBOXES)
    allowing.offer_sending()
    tell(f"\nReady. Replies also quote any document that you put in {folder / 'knowledge'}.")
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
                asyncio.run(create(folder, name, sample_knowledge=False))
            return folder
        except click.Abort:
            raise
        except (VocionError, OSError, RuntimeError) as error:  # The last is for `~nobody`.
            tell(str(error))


def _ask_for_documents() -> None:
    tell(f"\n{DOCUMENTS}")
    while place := click.prompt("Folder or address", "", show_default=False, err=True).strip():
        try:
            return _invoke(sources.add, "--", place)
        except (VocionError, OSError) as error:
            tell(str(error))
    return None


def _invoke(command: click.Command, *words: str) -> None:
    with command.make_context(command.name, list(words), click.get_current_context()) as ctx:
        command.invoke(ctx)


def _offer(question: str, choices: dict[str, click.Command | None]) -> None:
    """Ask until a choice works, so that a mistyped password loses nothing."""
    while True:
        tell(f"\n{question}")
        for number, words in enumerate(choices, 1):
            tell(f"  {number}  {words}")
        number = click.prompt("Choose", 1, type=click.IntRange(1, len(choices)), err=True)
        try:
            if command := list(choices.values())[number - 1]:
                _invoke(command)
            return
        except (VocionError, OSError) as error:
            tell(str(error))
