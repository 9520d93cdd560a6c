"""A search box for an answer or a passage to insert into a reply."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from rich.text import Text
from textual import on
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.worker import Worker, WorkerError

from engine.domain.knowledge import Passage
from engine.errors import VocionError
from engine.service import inserting
from engine.text import one_line
from vocion_tui.console.bindings import bind
from vocion_tui.console.screens.dialogs import Dialog, text_line
from vocion_tui.console.text import line, paragraphs
from vocion_tui.console.widgets.lines import Lines

MAX_ROWS = 100
SEARCH_AFTER_SECONDS = 0.1  # The next letter may come first.


class AnswerPicker(Dialog[Passage]):
    """What is `known` is filtered at once. What `search` finds is added below, so no row moves."""

    BINDINGS = [
        bind("enter", "submit"),
        bind("down,tab,ctrl+n", "move(1)"),
        bind("up,shift+tab,ctrl+p", "move(-1)"),
    ]
    HINTS = [("↑↓", "choose", "move(1)"), ("enter", "insert", "submit")]

    def __init__(
        self, known: list[Passage], search: Callable[[str], Awaitable[list[Passage]]]
    ) -> None:
        super().__init__("Insert an answer")
        self._known, self._search = inserting.distinct(known), search
        self._input = text_line("The likeliest are below. Type to search")
        self._list, self._preview = OptionList(compact=True), Lines()
        self._list.can_focus = self._preview.can_focus = False
        self._rows: list[Passage] = []
        self._words: str | None = None  # That the rows are for.
        self._searching: Worker[None] | None = None

    def fields(self) -> Iterator[Widget]:
        yield from (self._input, self._list, self._preview)

    def on_mount(self) -> None:
        self._filter()

    @on(Input.Changed)
    def _filter(self) -> None:
        if (words := self._input.value.strip()) == self._words:
            return
        self._words, self._rows = words, []
        self._list.clear_options()
        self._searching = self.run_worker(self._add_found, exclusive=True)
        self._add(inserting.holding(self._known, words))

    async def _add_found(self) -> None:
        await asyncio.sleep(SEARCH_AFTER_SECONDS)
        found = []
        try:
            found = await self._search(self._words or "")
        except VocionError as error:
            self.say(str(error))
        self._searching, self._known = None, inserting.distinct([*self._known, *found])
        self._add([*inserting.holding(found, self._words or ""), *found])

    def _add(self, passages: list[Passage]) -> None:
        new = inserting.distinct([*self._rows, *passages[:MAX_ROWS]])[len(self._rows) :]
        self._rows += new
        self._list.add_options(map(_row, new))
        if self._rows and self._list.highlighted is None:
            self._list.highlighted = 0
        self._show_chosen()

    @property
    def _chosen(self) -> Passage | None:
        return self._rows[self._list.highlighted or 0] if self._rows else None

    @on(OptionList.OptionHighlighted)
    def _show_chosen(self) -> None:
        chosen, missing = self._chosen, "Searching…" if self._searching else "Nothing matches."
        text, style = (chosen.text.strip(), "") if chosen else (missing, "muted")
        self._preview.show(lambda _: paragraphs(text, style), keep_place=False)

    def action_move(self, step: int) -> None:
        self._filter()
        if self._rows:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._rows)

    def action_scroll(self, lines: int) -> None:
        self._preview.move(self._preview.size.height * (1 if lines > 0 else -1))

    @on(OptionList.OptionSelected)
    async def action_submit(self) -> None:
        self._filter()  # The key may have been typed ahead of the last letters' effect.
        if self._searching and not self._rows:
            with suppress(WorkerError):
                await self._searching.wait()
        if self._chosen:
            await self.finish(self._chosen)


def _row(passage: Passage) -> Text:
    where = ("answer", "good") if passage.answer else (one_line(passage.document, 60), "muted")
    return line((one_line(passage.title or passage.text, 80), "strong"), "  ", where)
