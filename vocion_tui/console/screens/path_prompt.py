"""A question whose answer is a path, which tab completes."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from textual import on
from textual.widget import Widget
from textual.widgets import Input, OptionList

from engine.text import HIDDEN, fold
from vocion_tui.console.bindings import bind
from vocion_tui.console.screens.dialogs import Dialog, text_line
from vocion_tui.console.text import line

MAX_ENTRIES, MAX_ROWS = 20_000, 200  # Those that are read of one folder, and those that are shown.


class PathPrompt(Dialog[str]):
    """The list holds what the text could become. Enter takes a row only once one is chosen."""

    BINDINGS = [
        bind("enter", "submit"),
        bind("tab", "complete"),
        bind("down", "move(1)"),
        bind("up,shift+tab", "move(-1)"),
    ]

    def __init__(
        self, title: str, yes: str, value: str = "", note: str = "", *, folders: bool = False
    ) -> None:
        super().__init__(title, note)
        self.HINTS = [
            ("tab", "complete", "complete"),
            ("↑↓", "choose", "move(1)"),
            ("enter", yes, "submit"),
        ]
        self._input, self._list = text_line("A path, such as ~/"), OptionList(compact=True)
        self._input.value, self._list.can_focus, self._only_folders = value, False, folders
        self._input.select_on_focus = folders  # Typing replaces a default, and goes on in a path.
        self._typed: str | None = None  # What the rows are for.
        self._rows: list[str] = []

    def fields(self) -> Iterator[Widget]:
        yield from (self._input, self._list)

    def on_mount(self) -> None:
        self._refill()

    @on(Input.Changed)
    def _refill(self) -> None:
        if self._input.value != self._typed:
            self._typed = self._input.value
            self._rows = _completions(self._typed, self._only_folders)
            self._list.set_options(line(name) for name in self._rows[:MAX_ROWS])
            self._list.highlighted = None

    def action_move(self, step: int) -> None:
        self._refill()
        if count := self._list.option_count:
            at = self._list.highlighted
            self._list.highlighted = (min(step, 0) if at is None else at + step) % count

    def action_complete(self) -> None:
        """As a shell does: to the chosen row, or else as far as all the rows agree."""
        self._refill()
        typed, chosen = self._input.value, self._list.highlighted
        begun = os.path.split(typed)[1]
        agreed = os.path.commonprefix(self._rows)  # noqa: RUF071
        name = agreed if chosen is None else self._rows[chosen]
        if len(name) < len(begun) or (name == begun and chosen is None):
            return self.action_move(1)
        self._input.value = typed.removesuffix(begun) + name
        self._input.action_end()
        return self._refill()

    @on(OptionList.OptionSelected)
    async def action_submit(self) -> None:
        self._refill()
        if self._list.highlighted is not None:
            self.action_complete()
        if not (path := _meant(self._input.value)):
            return
        if os.path.isdir(path) and not self._only_folders:  # noqa: PTH112
            self._input.value = os.path.join(self._input.value, "")  # noqa: PTH118
            self._input.action_end()
        else:
            await self.submit(path)


def _completions(typed: str, only_folders: bool) -> list[str]:
    """The names that begin as typed, in any case. A folder's name ends in a slash."""
    (folder, begun), found = os.path.split(typed), []
    with (
        suppress(OSError, ValueError, RuntimeError),
        os.scandir(Path(folder).expanduser()) as entries,
    ):
        for entry in islice(entries, MAX_ENTRIES):
            is_hidden = entry.name.startswith(".") and not begun
            if (
                is_hidden
                or HIDDEN.search(entry.name)
                or not fold(entry.name).startswith(fold(begun))
            ):
                continue
            if entry.is_dir() or not only_folders:
                found.append(entry.name + os.sep * entry.is_dir())
    return sorted(found, key=fold)


def _meant(typed: str) -> str:
    """A file that is dropped on a terminal arrives in quotes, or with its spaces escaped."""
    forms = [typed, typed.strip().strip('"')]
    with suppress(ValueError):
        forms.append(" ".join(shlex.split(typed)))
    paths = [os.path.expanduser(each.replace("\0", "")) for each in forms]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[1])
