"""Showing the file that a proposal would write."""

from engine.authoring import files
from engine.domain.version import FileChange
from engine.text import Json
from vocion_tui.cli.versions import show_diff

EXAMPLES = 5  # Of a proposal's evidence.


def show_change(change: FileChange) -> None:
    before = None if change.before is None else files.text_of(change.before)
    show_diff(change.file, before, files.text_of(change.after))


def file_json(change: FileChange) -> Json:
    return {"file": change.file, "after": files.text_of(change.after)}
