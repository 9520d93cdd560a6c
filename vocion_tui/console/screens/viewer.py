"""A full screen of text to read: a prompt, a file, a thread, help or stats."""

from collections.abc import Sequence
from itertools import islice

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from vocion_tui.console.bindings import bind
from vocion_tui.console.text import (
    COPIED,
    Page,
    clickable,
    hang,
    hints,
    line,
    message,
    paragraphs,
    to_width,
)
from vocion_tui.console.widgets.lines import Bar, Lines


class Viewer(Screen[None]):
    """One or more tabs, each a plain text or a page. `y` copies a plain one."""

    BINDINGS = [
        bind("escape,q,enter,question_mark", "close"),
        bind("j,down", "scroll(1)"),
        bind("k,up", "scroll(-1)"),
        bind("pagedown,ctrl+d,space", "page(1)"),
        bind("pageup,ctrl+u", "page(-1)"),
        bind("g,home", "first"),
        bind("G,end", "last"),
        bind("right_square_bracket,tab,right", "step(1)"),
        bind("left_square_bracket,shift+tab,left", "step(-1)"),
        bind("y", "copy"),
    ]

    def __init__(self, title: str, tabs: Sequence[tuple[str, Page | str]], first: int = 0) -> None:
        super().__init__()
        self._tabs, self._index = tabs, first
        self._top, self._bottom, self._said = Bar(), Bar(), Text()
        self._lines = Lines(classes="pane body")
        self._lines.label(title)

    def compose(self) -> ComposeResult:
        yield from (self._top, self._lines, self._bottom)

    def on_mount(self) -> None:
        self.action_tab(self._index)

    def on_resize(self) -> None:
        self._draw_bars()

    def say(self, text: str, style: str = "", advice: str = "") -> None:
        self._said = message(text, style, advice)
        self._draw_bars()

    def action_tab(self, index: int) -> None:
        self._index, self._said = index % len(self._tabs), Text()
        shown = self._tabs[self._index][1]
        self._lines.show((lambda _: paragraphs(shown)) if isinstance(shown, str) else shown)
        self._draw_bars()

    def _draw_bars(self) -> None:
        tabs = (
            clickable(
                line((f" {name} ", "tab" if i == self._index else "muted")), f"screen.tab({i})"
            )
            for i, (name, _) in enumerate(self._tabs)
        )
        several = len(self._tabs) > 1
        self._top.show([line(" ", Text(" ").join(tabs))] if several else [])
        keys = [("j k", "scroll"), *[("[ ]", "tabs")] * several]
        keys += [("y", "copy")] * isinstance(self._tabs[self._index][1], str)
        back = clickable(hints(("esc", "back")), "screen.close")
        footer = to_width(line(" ", back, "   ", hints(*keys)), self.app.size.width)
        footer.style = "bar"
        said = islice(hang(" ", self._said, self.app.size.width), 3 if self._said else 0)
        self._bottom.show([*said, footer])

    async def action_close(self) -> None:
        await self.app.pop_screen()

    def action_scroll(self, lines: int) -> None:
        self._lines.move(lines)

    def action_page(self, pages: int) -> None:
        self._lines.move(pages * max(1, self._lines.size.height - 1))

    def action_first(self) -> None:
        self._lines.move(-self._lines.top)

    def action_last(self) -> None:
        self.run_worker(self._lines.to_end(), exclusive=True)

    def action_step(self, step: int) -> None:
        self.action_tab(self._index + step)

    def action_copy(self) -> None:
        if isinstance(shown := self._tabs[self._index][1], str):
            self.app.copy_to_clipboard(shown)
            self.say(COPIED)
