"""Getting a credential from the user: typed, piped in, or through a browser."""

import sys
import threading
import webbrowser
from pathlib import Path

import click

from vocion_tui.cli.output import tell

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def piped_line() -> str:
    """The next line, without the byte order mark that PowerShell and Notepad may put first."""
    return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")


def ask(label: str, *, secret: bool) -> str:
    if not sys.stdin.isatty():
        return piped_line()
    words = f"{label} (not shown)" if secret else label
    return str(click.prompt(words, "", hide_input=secret, show_default=False, err=True))


def visit(page: str, *, browser: bool = True) -> None:
    tell(f"Sign in on this page, in a browser on this machine:\n{page}")
    if browser:  # In a thread, because a text browser returns only when it is closed.
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
