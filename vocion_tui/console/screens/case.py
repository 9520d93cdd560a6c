"""An eval case, shown before a customer's words enter the workspace."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from engine.authoring import cases, files
from engine.domain.version import FileChange
from vocion_tui.console.app import Console
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.base import ToolScreen
from vocion_tui.console.screens.dialogs import Confirm
from vocion_tui.console.text import hang, keyed, line, paragraphs
from vocion_tui.console.widgets.editor import EditorPane

WARNING = (
    "This text, a customer's words included, would enter the workspace, and git if you commit it."
    " Check it for private details: `e` edits it."
)


async def open_case(app: Console, review_id: int) -> None:
    await app.push_screen(CaseScreen(await cases.from_review(app.engine, review_id)))


class CaseScreen(ToolScreen):
    NAME = "New eval case"
    KEYS = {
        NAME: [
            bind("y", "write", "Write the file", "write the file"),
            bind("e", "edit", "Edit it first", "edit"),
            bind("j,down", "move(1)", "Scroll down"),
            bind("k,up", "move(-1)", "Scroll up"),
        ],
        "While typing": [bind("escape,ctrl+s", "keep", "Keep the edit", "keep the edit")],
        **ToolScreen.KEYS,
    }

    def __init__(self, change: FileChange) -> None:
        super().__init__()
        self._proposed = self._change = change

    def notices(self, width: int) -> Iterator[Text]:
        return hang(("! ", "warn"), keyed(WARNING, "warn"), width)

    async def begin(self) -> None:
        self.page.label(self._change.file)
        self.page.show(self._page)

    def _page(self, width: int) -> Iterator[Text]:
        for row in paragraphs(files.text_of(self._change.after)):
            margin = len(row.plain) - len(row.plain.lstrip())
            row.highlight_regex(r"^(?: {0,4}|  - )\w+:", "info")
            yield from hang(" " * margin, line(row[margin:]), width) if row.plain else [row]

    @in_turn()
    async def action_move(self, lines: int) -> None:
        self.page.move(lines)

    @in_turn()
    async def action_edit(self) -> None:
        editor = EditorPane(self._change.file, {"text": files.text_of(self._change.after)})
        self.page.display = False
        await self.body.mount(editor)
        self.set_focus(editor.area)

    @in_turn(while_typing=True)
    async def action_keep(self) -> None:
        editor = self.query_one(EditorPane)
        self._change = replace(self._change, after=editor.area.text.encode())
        await editor.remove()
        self.page.display = True
        await self.begin()
        await files.check(self.engine, self._change)

    @in_turn()
    async def action_write(self) -> None:
        await files.save(self.engine, self._change)
        await super().leave()
        self.app.say(f"Wrote {self._change.file}.", "good", "`vocion eval` runs it.")

    async def leave(self) -> None:
        question = Confirm("Discard this case?", "Your edit of it is not kept.", "discard")
        if self._change == self._proposed or await self.app.ask(question):
            await super().leave()
