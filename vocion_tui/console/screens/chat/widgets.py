"""The transcript, and the box to type in."""

from collections.abc import Iterator
from copy import copy

from rich.text import Text
from textual import events
from textual.widgets import TextArea

from engine.text import visible
from vocion_tui.console.app import Console
from vocion_tui.console.screens.chat import pages
from vocion_tui.console.screens.chat.conversation import OpenConversation
from vocion_tui.console.screens.throttle import KEEP_SECONDS, once_after
from vocion_tui.console.text import line
from vocion_tui.console.widgets.lines import FAR, Lines


class Transcript(Lines):
    """The turns, one of them chosen. It follows their end unless it was scrolled away from it."""

    app: Console

    def __init__(self, conversation: OpenConversation) -> None:
        super().__init__(id="answers", classes="pane")
        self.conversation, self.index, self._is_marked = conversation, 0, False
        self._drawn: dict[int, tuple[object, list[Text]]] = {}

    def draw(self, *, is_marked: bool) -> None:
        at_end, turns = not str(self.border_subtitle or "").startswith("▼"), self.conversation.turns
        self.index, self._is_marked = max(0, min(self.index, len(turns) - 1)), is_marked
        self.show(self._lines, keep_place=bool(turns))
        if at_end and turns and self.size.width:
            self.move(FAR)

    def choose(self, index: int) -> None:
        """Choose a turn, and bring it into view from its start."""
        self.index = max(0, min(index, len(self.conversation.turns) - 1))
        self.show(self._lines, keep_place=True)
        self.move(self._start(self.index) - self.top)

    def step(self, lines: int) -> None:
        """Scroll while more of the chosen turn lies that way, and then choose its neighbour."""
        start, end = self._start(self.index), self._start(self.index + 1) - 1
        if lines > 0 and end <= self.top + self.size.height:
            if self.index + 1 < len(self.conversation.turns):
                self.choose(self.index + 1)
        elif lines < 0 and start >= self.top:
            self.choose(self.index - 1)
        else:
            self.move(lines)

    def _start(self, index: int) -> int:
        return sum(len(self._turn(at, self.size.width)) + 1 for at in range(index))

    def _turn(self, at: int, width: int) -> list[Text]:
        turn, reviews = self.conversation.turns[at], self.conversation.reviews
        mark = "▌" if self._is_marked and at == self.index else " "
        doing = "" if turn.id else pages.doing(self.conversation.trace)
        look = copy(turn), reviews, width, mark, doing
        if self._drawn.get(at, (None,))[0] != look:
            name = pages.name_of(self.app.engine.workspace, turn.agent)
            rows = pages.turn(turn, name, doing, reviews, min(width - 2, pages.MEASURE))
            self._drawn[at] = look, [line((mark, "info"), row) for row in rows]
        return self._drawn[at][1]

    def _lines(self, width: int) -> Iterator[Text]:
        if not self.conversation.turns:
            yield from pages.introduction(self.app.engine, self.conversation, width)
        for at in range(len(self.conversation.turns)):
            yield from [Text()] if at else []
            yield from self._turn(at, width)


class Question(TextArea):
    """What is typed here is stored with its ticket until it is asked."""

    app: Console

    def __init__(self, ticket_id: str | None) -> None:
        super().__init__(id="question", highlight_cursor_line=False)
        self.cursor_blink, self._ticket_id = False, ticket_id

    async def on_mount(self) -> None:
        self.insert(await self.app.engine.chat.unsent(self._ticket_id))

    async def switch(self, ticket_id: str | None) -> None:
        if ticket_id != self._ticket_id:
            await self._keep()
            typed, self._ticket_id = await self.app.engine.chat.unsent(ticket_id), ticket_id
            self.clear()
            self.insert(typed)

    def on_paste(self, event: events.Paste) -> None:
        """What is pasted is often a customer's text."""
        event.text = visible(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def on_text_area_changed(self) -> None:
        once_after(KEEP_SECONDS, self, self._keep)

    async def _keep(self) -> None:
        await self.app.engine.chat.keep_unsent(self._ticket_id, self.text)

    async def on_unmount(self) -> None:
        await self._keep()
