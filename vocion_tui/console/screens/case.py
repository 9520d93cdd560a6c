"""An eval case, shown before a customer's words enter the workspace."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from engine.authoring import cases, changes
from engine.authoring.changes import Change
from engine.decoding import decode
from vocion_tui.console.desk import Desk
from vocion_tui.console.screens.dialogs import Confirm
from vocion_tui.console.screens.sheet import Key, Sheet
from vocion_tui.console.text import hang, keyed, line, paragraphs
from vocion_tui.console.widgets.editor import Editor

WARNING = (
    "This text, a customer's words included, would enter the workspace, and git if you commit it."
    " Check it for private details: `e` edits it."
)


async def from_selected(desk: Desk) -> None:
    if desk.item.review:
        return await from_review(desk, desk.item.review.id)
    return desk.say("This ticket has no reviewed reply to make a case of.")


async def from_review(desk: Desk, review_id: int) -> None:
    await desk.app.push_screen(Case(desk, await cases.from_review(desk.engine, review_id)))


async def from_turn(desk: Desk, turn_id: int) -> None:
    await desk.app.push_screen(Case(desk, await cases.from_turn(desk.engine, turn_id)))


class Case(Sheet):
    NAME = "New eval case"
    KEYS = (
        Key("y", "write", "Write the file", "write the file"),
        Key("e", "edit", "Edit it first", "edit"),
        Key("j down", "scroll_by", "Scroll down", arguments=(1,)),
        Key("k up", "scroll_by", "Scroll up", arguments=(-1,)),
        Key("escape ctrl+s", "keep", "Keep the edit", "keep the edit", typing=True),
    )

    def __init__(self, desk: Desk, change: Change) -> None:
        super().__init__(desk)
        self._proposed = self._change = change

    def notices(self, width: int) -> Iterator[Text]:
        return hang(("! ", "warn"), keyed(WARNING, "warn"), width)

    async def begin(self) -> None:
        self.page.label(self._change.file)
        self.page.show(self._page)

    def _page(self, width: int) -> Iterator[Text]:
        for row in paragraphs(changes.text_of(self._change.after)):
            margin = len(row.plain) - len(row.plain.lstrip())
            row.highlight_regex(r"^(?: {0,4}|  - )\w+:", "info")
            yield from hang(" " * margin, line(row[margin:]), width) if row.plain else [row]

    async def scroll_by(self, lines: int) -> None:
        self.page.move(lines)

    async def edit(self) -> None:
        editor = Editor(self._change.file, {"text": decode(self._change.after)}, lambda: None)
        self.page.display, self.typing = False, True
        await self.body.mount(editor)
        self.set_focus(editor.area)

    async def keep(self) -> None:
        editor = self.query_one(Editor)
        self._change = replace(self._change, after=editor.area.text.encode())
        await editor.remove()
        self.page.display, self.typing = True, False
        await self.begin()
        await asyncio.to_thread(changes.applied, self.engine.workspace, self._change)

    async def write(self) -> None:
        await asyncio.to_thread(changes.applied, self.engine.workspace, self._change)
        changes.write(self.engine.root, self._change)
        await super().leave()
        self.desk.say(f"Wrote {self._change.file}.", "good", "`vocion eval` runs it.")

    async def leave(self) -> None:
        question = Confirm("Discard this case?", "Your edit of it is not kept.", "discard")
        if self._change == self._proposed or await self.desk.ask(question):
            await super().leave()
