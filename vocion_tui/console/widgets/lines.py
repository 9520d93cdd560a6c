"""Widgets that paint lines of text. They have no children and no scrollbars, so are cheap."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from rich.style import Style
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from engine.text import one_line, plural
from vocion_tui.console.text import Page, wrap

WHEEL_LINES = 3
FAR = 10**9  # A move of this many lines reaches the first or the last.
_NOTHING = Text()


class Painted(Widget):
    """Paints whatever `row` returns."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._base, self._width = Style(), 0
        self._strips: dict[object, Strip] = {}  # Most lines are the same from one key to the next.

    def row(self, y: int) -> Text | None:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        look = self.rich_style, self.size.width
        if look != (self._base, self._width) or len(self._strips) > 2 * self.size.height:
            (self._base, self._width), self._strips = look, {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        text = self.row(y) or _NOTHING
        key = text.plain, text.style, *text.spans
        if key not in self._strips:
            self._strips[key] = self._paint(text)
        return self._strips[key]

    def _paint(self, text: Text) -> Strip:
        console = self.app.console
        style = self._base + console.get_style(text.style or "none")
        strip = Strip(text.render(console, end="")).apply_style(style)
        return strip.adjust_cell_length(self._width, style)

    def label(self, title: str) -> None:
        """Set the border's title, as text and never as markup."""
        self.border_title = Content(one_line(title))


class Lines(Painted, can_focus=True):
    """A scrolling view of a page. Only what has been in view, and a little more, is wrapped."""

    def __init__(
        self, page: Page = lambda _: (), *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self.footnote = ""  # It stands in the lower border, once the end is in view.
        self._page, self._more = page, ""
        self._wrapped_at: Size | None = None
        self._rows: list[Text] = []
        self._rest: Iterator[Text] | None = None

    def show(self, page: Page, *, keep_place: bool = False) -> None:
        self._page, self._wrapped_at = page, None
        self.top = self.top if keep_place else 0
        if self.size.width:  # Left to the paint, a change in the border would cost a second one.
            self._settle()
        self.refresh()

    def row(self, y: int) -> Text | None:
        return self._rows[self.top + y] if self.top + y < len(self._rows) else None

    def render_lines(self, crop: Region) -> list[Strip]:
        self._settle()
        return super().render_lines(crop)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        """For `height: auto`, which a dialog limits with `max-height`."""
        return sum(1 for _ in islice(self._wrap(width), self.app.size.height))

    def move(self, lines: int) -> None:
        self.top = max(0, self.top + lines)
        self._settle()
        self.refresh()

    async def to_end(self) -> None:
        while self._rest:
            self._pull(len(self._rows) + 100)
            await asyncio.sleep(0)
        self.move(len(self._rows))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.move(WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.move(-WHEEL_LINES)

    def _wrap(self, width: int) -> Iterator[Text]:
        return (row for text in self._page(width) for row in wrap(text, width))

    def _pull(self, count: int) -> None:
        if self._rest and len(self._rows) < count:
            self._rows += islice(self._rest, count - len(self._rows))
            self._rest = self._rest if len(self._rows) == count else None

    def _settle(self) -> None:
        """Wrap what is about to be seen, and say in the border how much lies beyond."""
        width, height = self.size
        if self.size != self._wrapped_at:
            self._wrapped_at, self._rows, self._rest = self.size, [], self._wrap(width)
        self._pull(self.top + height + 10)
        self.top = max(0, min(self.top, len(self._rows) - height))
        below = len(self._rows) - self.top - height
        more = "▼ more" if self._rest else f"▼ {plural(below, 'more line')}" if below > 0 else ""
        more = more or " · ".join(filter(None, ["▲ more above" if self.top else "", self.footnote]))
        if more != self._more:
            self.border_subtitle = self._more = more


class Bar(Painted):
    """A few lines that take just the height they need."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._rows: list[Text] = []

    def show(self, rows: list[Text]) -> None:
        if rows != self._rows:
            resized, self._rows = len(rows) != len(self._rows), rows
            self.refresh(layout=resized)

    def row(self, y: int) -> Text | None:
        return self._rows[y] if y < len(self._rows) else None

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._rows)
