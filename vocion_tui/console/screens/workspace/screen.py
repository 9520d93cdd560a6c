"""The list of files, and editing one of them beside the selected ticket's draft."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from rich.text import Text
from textual.widget import Widget

from engine.authoring import trying
from engine.authoring.files import read
from engine.domain.problem import Problem
from engine.domain.trace import Trace
from engine.errors import BadInput
from engine.events import Event, Reloaded
from engine.extraction import as_shown
from engine.text import plural
from engine.views import versions
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser
from vocion_tui.console.screens.file_editor import FileEditor, edit_outside
from vocion_tui.console.screens.throttle import once_after
from vocion_tui.console.screens.workspace import files
from vocion_tui.console.screens.workspace.draft import DraftPane
from vocion_tui.console.text import Page, keyed, line

NOTICE_LINES = 3
UNSAVED = "your unsaved edit"
DRAFT_FIRST_SECONDS = 0.08  # After a save, nothing else is painted while `builtin` redrafts.


class WorkspaceScreen(Browser):
    NAME = "Workspace"
    KEYS = {
        NAME: [
            bind("e,enter", "edit", "Edit the file in place", "edit"),
            bind("E", "edit_outside", "Edit it in $EDITOR", "$EDITOR"),
            bind("!", "next_problem", "Go to the next file with a problem", "next problem"),
            bind("d", "toggle_draft", "Show the draft in the file's place, or the file", "draft"),
            bind("]", "step_ticket(1)", "Next ticket. A stale draft is redrafted", "next ticket"),
            bind("[", "step_ticket(-1)", "Previous ticket"),
            bind("J", "scroll_draft(3)", "Scroll the draft down"),
            bind("K", "scroll_draft(-3)", "Scroll the draft up"),
            bind("T", "replay", "Replay", "replay"),
            bind("X", "evals", "Evals"),
            bind("V", "versions", "Versions", "versions"),
            bind("L", "learnings", "Learnings", "learnings"),
        ],
        "While typing": [
            bind("ctrl+s", "save", "Save, and redraft", "save and redraft"),
            bind("escape", "close", "Save, and close", "save and close"),
            bind("ctrl+t", "try_on_draft", "Try it on this ticket's draft, without saving", "try"),
            bind("ctrl+g", "try_on_replay", "Try it on replay, without saving"),
            bind("ctrl+n", "try_on_evals", "Try it on the evals, without saving"),
            bind("ctrl+r", "discard", "Discard the typing", "discard"),
            bind("ctrl+o", "close(True)", "Go on in $EDITOR", "$EDITOR"),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        self.draft = DraftPane()
        super().__init__("Files")
        self._unsaved: list[str] = []

    @property
    def editor(self) -> FileEditor:
        return self.query_one(FileEditor)

    @property
    def errors(self) -> list[Problem]:
        return [each for each in self.engine.problems if each.severity == "error"]

    def panes(self) -> Iterator[Widget]:
        yield from (*super().panes(), self.draft)

    def headline(self) -> Text:
        warnings = len(self.engine.problems) - len(self.errors)
        return line(
            (f"{plural(len(self.errors), 'error')}  " if self.errors else "", "bad"),
            (plural(warnings, "warning") if warnings else "", "warn"),
        )

    def notices(self, width: int) -> Iterator[Text]:
        if self.is_typing:
            yield from islice(
                files.explained(self._problems(self.editor.file), width), NOTICE_LINES
            )
        if self.errors:
            yield keyed("  The last good version stays live until the errors are fixed.", "muted")

    async def begin(self) -> None:
        self._unsaved = await versions.unsaved_files(self.reader)
        broken = [each.file for each in self.errors]
        wanted = [*self._unsaved, *broken, *reversed(self.app.main.state.skill_files)]
        await self._list(wanted[0] if wanted else "")
        await self.draft.read()
        self.draft.follow_store()

    def hear(self, event: Event) -> None:
        super().hear(event)
        if isinstance(event, Trace):
            self.draft.stream(event)

    async def reloaded(self, event: Reloaded) -> None:
        if event.before is not self.engine.workspace:
            self.draft.end_trial()
            self.draft.rehearse()
        once_after(DRAFT_FIRST_SECONDS, self, self._list)
        if self.is_typing:
            self.editor.follow_disk()

    async def _list(self, key: str | None = None) -> None:
        await self.fill(files.rows(self.engine.workspace, self.engine.problems, self._unsaved), key)

    def _problems(self, file: str) -> list[Problem]:
        return [each for each in self.engine.problems if each.file == file]

    async def describe(self, key: str) -> tuple[str, Page]:
        try:
            data = read(self.engine.root, key)
        except (BadInput, OSError):  # Its problem says why.
            data = b""
        text = as_shown(key, self.engine.workspace.files.get(key, b"") if data is None else data)
        title = f"{key} · unsaved typing" if key in self._unsaved else key
        return title, partial(files.page, text, self._problems(key))

    @in_turn()
    async def action_edit(self) -> None:
        editor = await FileEditor.open(self.app, self.menu.key)
        # The class comes first, so that the text wraps at its real width from the start.
        await self.body.remove_class("-drafting").add_class("-typing").mount(editor)
        self.set_focus(editor.area)
        await editor.area.wait_for_refresh()

    @in_turn()
    async def action_edit_outside(self) -> None:
        await edit_outside(self.app, self.menu.key)

    @in_turn(while_typing=True)
    async def action_save(self) -> None:
        await self.editor.save()

    @in_turn(while_typing=True)
    async def action_try_on_draft(self) -> None:
        edit = await self.editor.tried()
        self.draft.try_out(edit.new)
        warnings = await trying.warnings(self.engine, self.editor.change)
        said = f"Line {warnings[0].line}: {warnings[0].message}" if warnings else ""
        self.say(
            said, "warn", "The queue does not use this yet. `ctrl+s` keeps it, `ctrl+g` replays it."
        )

    @in_turn(while_typing=True)
    async def action_try_on_replay(self) -> None:
        from vocion_tui.console.screens.replay import ReplayScreen

        await self.app.push_screen(ReplayScreen(await self.editor.tried(), f"live → {UNSAVED}"))

    @in_turn(while_typing=True)
    async def action_try_on_evals(self) -> None:
        from vocion_tui.console.screens.evals import EvalsScreen

        await self.app.push_screen(EvalsScreen((await self.editor.tried()).new.workspace, UNSAVED))

    @in_turn(while_typing=True)
    async def action_close(self, go_outside: bool = False) -> None:
        if await (editor := self.editor).save():
            await self._remove_editor()
            if go_outside:
                await edit_outside(self.app, editor.file)

    @in_turn(while_typing=True)
    async def action_discard(self) -> None:
        await self.editor.discard(self._remove_editor)

    async def _remove_editor(self) -> None:
        self._unsaved = [file for file in self._unsaved if file != self.editor.file]
        self.draft.end_trial()
        self.body.remove_class("-typing")
        self.set_focus(self.menu)
        await self.editor.remove()
        await self._list()

    @in_turn()
    async def action_toggle_draft(self) -> None:
        self.body.toggle_class("-drafting")

    @in_turn()
    async def action_scroll_draft(self, lines: int) -> None:
        self.draft.move(lines)

    @in_turn(lambda screen: screen.app.main.state.item)
    async def action_step_ticket(self, step: int) -> None:
        main = self.app.main
        self.workers.cancel_group(self.draft, "rehearse")
        await main.listing.select(by=step)
        await self.draft.read()
        if not self.draft.display:
            self.body.add_class("-drafting")
        if (item := main.state.item) and item.review and item.review.stale and item.is_pending:
            main.start_worker(partial(main.redraft_after_save, self.engine.workspace))

    @in_turn(lambda screen: screen.engine.problems)
    async def action_next_problem(self) -> None:
        faulty = {each.file for each in self.engine.problems}
        keys, at = [row.key for row in self.menu.listed], self.menu.index + 1
        await self._list(next((key for key in keys[at:] + keys[:at] if key in faulty), None))

    @in_turn()
    async def action_replay(self) -> None:
        from vocion_tui.console.screens.replay import ReplayScreen

        await self.app.push_screen(ReplayScreen())

    @in_turn()
    async def action_evals(self) -> None:
        from vocion_tui.console.screens.evals import EvalsScreen

        await self.app.push_screen(EvalsScreen())

    @in_turn()
    async def action_versions(self) -> None:
        from vocion_tui.console.screens.versions import VersionsScreen

        await self.app.push_screen(VersionsScreen())

    @in_turn()
    async def action_learnings(self) -> None:
        from vocion_tui.console.screens.learnings.screen import LearningsScreen

        await self.app.push_screen(LearningsScreen())
