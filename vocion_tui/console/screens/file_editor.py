"""The editor for a workspace file."""

from collections.abc import Awaitable, Callable
from typing import Self

from textual import on, work
from textual.content import Content

from engine.authoring import files, replay
from engine.authoring.open_file import OpenFile, OutsideChange
from engine.domain.version import FileChange
from engine.errors import BadInput
from engine.service import lifecycle
from engine.text import one_line
from vocion_tui.console import diff, outside
from vocion_tui.console.app import Console
from vocion_tui.console.screens.dialogs import Choose, Confirm
from vocion_tui.console.screens.throttle import KEEP_SECONDS, once_after
from vocion_tui.console.widgets.editor import EditorPane

GO_ON = "Go on editing", "Nothing is written"
SAVE_MINE = "Save mine", "It replaces what is on disk"
TAKE_THEIRS = "Take theirs", "ctrl+z brings your text back"


async def edit_outside(app: Console, file: str) -> None:
    await outside.edit_file(app, files.own_path(app.engine, file))
    _reload(app)


@work
async def _reload(app: Console) -> None:
    await lifecycle.reload(app.engine)


class FileEditor(EditorPane):
    app: Console

    def __init__(self, opened: OpenFile) -> None:
        super().__init__(one_line(opened.file), {"text": opened.text})
        self.area.show_line_numbers = True
        self.file, self._opened = opened.file, opened

    @classmethod
    async def open(cls, app: Console, file: str) -> Self:
        return cls(await OpenFile.open(app.engine, file))

    def on_mount(self) -> None:
        """The cursor goes to the first fault, or else into the template."""
        lines = self.area.document.lines
        rows = [each.line - 1 for each in self.app.engine.problems if each.file == self.file]
        rows += [at + 1 for at, text in enumerate(lines) if text.startswith("```template")]
        self.area.move_cursor((min(rows[0], len(lines) - 1) if rows else 0, 0))
        self.call_after_refresh(self.area.scroll_cursor_visible, center=True)
        if self._typed().is_unsaved:
            self.app.say("This is what you typed last time. It is not saved yet.", "warn")

    def follow_disk(self) -> None:
        if not self._typed().follow_disk():
            said = "Another program has changed this file. Saving will ask what to keep."
            self.app.say(said, "warn")
        self._refill()

    async def save(self) -> bool:
        """It returns False if the author chose to go on editing."""
        was_unsaved = self._typed().is_unsaved
        while theirs := self._opened.save():
            if not await self._may_overwrite(theirs):
                return False
        self._changed()
        if was_unsaved:
            self.app.say("Saved.")
            _reload(self.app)
        return True

    @property
    def change(self) -> FileChange:
        return self._typed().change()

    async def tried(self) -> replay.ReplayPlan:
        """The live files against the same with this typing, which stays unsaved."""
        if (change := self.change).is_empty:
            raise BadInput("There is nothing to try yet. Type a change first.")
        return await replay.trying(self.app.engine, change)

    async def discard(self, close: Callable[[], Awaitable[None]]) -> None:
        question = Confirm("Discard your typing?", "The file stays as it is on disk.", "discard")
        if not self._typed().is_unsaved or await self.app.ask(question):
            await self._opened.discard()
            await close()

    async def _may_overwrite(self, theirs: OutsideChange) -> bool:
        title = f"Another program has {'deleted' if theirs.after is None else 'changed'} this file"
        before, after = map(files.text_of, theirs)
        choices = [GO_ON, SAVE_MINE, TAKE_THEIRS]
        answer = await self.app.ask(Choose(title, choices, lambda _: diff.of_files(before, after)))
        choice = choices[answer[0]] if answer else GO_ON
        if choice is SAVE_MINE:
            self._opened.overwrite(theirs)
        elif choice is TAKE_THEIRS:
            self._opened.take(theirs)
            self._refill()
        return choice is SAVE_MINE

    def _typed(self) -> OpenFile:
        """The open file, with all that has been typed so far."""
        self._opened.text = self.area.text
        self.border_title = Content(one_line("● " * self._opened.is_unsaved + self.file))
        return self._opened

    def _refill(self) -> None:
        if self._opened.text != self.area.text:
            place = self.area.cursor_location
            self.area.history.checkpoint()
            self.fill({"text": self._opened.text})
            self.area.move_cursor(place)

    @on(EditorPane.Changed)
    def _changed(self) -> None:
        self._typed()
        once_after(KEEP_SECONDS, self, self._opened.keep)

    async def on_unmount(self) -> None:
        await self._typed().keep()
