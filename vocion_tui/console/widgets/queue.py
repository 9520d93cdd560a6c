"""The list of items. It holds every key, but rows only for those near the screen."""

from rich.text import Text
from textual import events
from textual.message import Message

from engine.domain.queue import QueueRow
from vocion_tui.console.pages.rows import draw, time_left
from vocion_tui.console.text import keyed, wrap
from vocion_tui.console.widgets.lines import WHEEL_LINES, Painted

ROOMY_HEIGHT = 20  # From here on a row has two lines.


class QueuePane(Painted, can_focus=True):
    class Picked(Message):
        """The mouse chose a row."""

        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self, marks: set[str]) -> None:
        super().__init__(id="queue", classes="pane")
        self.keys: list[str] = []
        self.rows: dict[str, QueueRow] = {}
        self.marks = marks
        self.index = self.top = 0
        self.empty = ""  # What to say when there are no rows.
        self._drawn: dict[object, list[Text]] = {}

    def fill(self, keys: list[str], rows: dict[str, QueueRow]) -> None:
        self.keys, self.rows, self._drawn = keys, rows, {}

    @property
    def row_height(self) -> int:
        return 2 if self.size.height >= ROOMY_HEIGHT else 1

    @property
    def page(self) -> int:
        return max(1, self.size.height // self.row_height)

    def place(self, index: int) -> None:
        """Put the cursor on a row, and scroll to keep it and its neighbours in view."""
        self.index, margin = index, min(2, (self.page - 1) // 2)
        top = max(min(self.top, index - margin), index + margin - self.page + 1)
        self.top = max(0, min(top, len(self.keys) - self.page))
        self.border_subtitle = self._position() if self.keys else ""
        self.refresh()

    def _position(self) -> str:
        row = self.rows.get(self.keys[self.index])
        said = row and time_left(row), f"{self.index + 1:,} of {len(self.keys):,}"
        return " · ".join(filter(None, said))

    def row(self, y: int) -> Text | None:
        if not self.keys:
            said = [Text(), *wrap(keyed(self.empty, "muted"), self._width - 2)]
            return Text(" ") + said[y] if y < len(said) else None
        height = self.row_height
        index = self.top + y // height
        if index >= len(self.keys) or (row := self.rows.get(self.keys[index])) is None:
            return None
        look = row, self._width, height, index == self.index, self.keys[index] in self.marks
        if look not in self._drawn:
            self._drawn[look] = draw(*look)
        return self._drawn[look][y % height]

    def on_resize(self) -> None:
        self.place(self.index)

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.post_message(self.Picked(self.top + offset.y // self.row_height))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Picked(self.index + WHEEL_LINES // self.row_height))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Picked(self.index - WHEEL_LINES // self.row_height))
