"""A screen with a list, a tree or a table, and a page about the row under its cursor."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widget import Widget
from textual.widgets import DataTable, OptionList, Tree
from textual.widgets.option_list import Option
from textual.worker import Worker

from vocion_tui.console import diff
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.base import BACK, HELP, PAGING, ToolScreen
from vocion_tui.console.text import Page, Part, hang, line, spread
from vocion_tui.console.widgets.lines import FAR

LABEL_WIDTH = 12
ROWS_AHEAD = 100  # A list is handed only this many rows beyond those that it has shown.
HIGHLIGHTED = (OptionList.OptionHighlighted, Tree.NodeHighlighted, DataTable.RowHighlighted)
MOVING = (
    bind("j,down", "move(1)", "Down the list"),
    bind("k,up", "move(-1)", "Up the list"),
    bind("g,home", f"move(-{FAR})", "First"),
    bind("G,end", f"move({FAR})", "Last"),
    *PAGING,
    BACK,
    HELP,
)


class Row(NamedTuple):
    key: str  # It is empty for a heading, which the cursor passes over.
    label: Text
    cells: Sequence[Text] = ()  # They stand to the right of the label.
    depth: int = 0  # In a tree.


def section(title: str, rows: list[Row]) -> list[Row]:
    """Rows under a heading, after a blank line. Without rows there is no heading either."""
    return [Row("", Text()), Row("", line((title, "muted"))), *rows] if rows else []


def fact(name: str, value: Part, width: int) -> Iterator[Text]:
    return hang((f"{name:<{LABEL_WIDTH}}", "muted"), line(value), width)


def file_diff(before: str, after: str, width: int) -> Iterator[Text]:
    """Long lines wrap beside their `+` or `-`, not under it."""
    for row in diff.of_files(before, after):
        yield from hang(row[:2], row[2:], width)


class KeyedRows(Widget):
    """Gives one of Textual's lists a cursor that passes over headings and survives a refill."""

    listed: Sequence[Row] = ()

    @property
    def index(self) -> int:
        raise NotImplementedError

    def go_to(self, index: int) -> None:
        raise NotImplementedError

    def rebuild(self) -> None:
        """Show the rows of `listed`."""
        raise NotImplementedError

    @property
    def key(self) -> str:
        return self.listed[self.index].key if self.listed else ""

    def fill(self, rows: list[Row], key: str) -> None:
        """The cursor goes to `key`. If that row is gone, it stays about where it was."""
        index = next((at for at, row in enumerate(rows) if key and row.key == key), self.index)
        if rows != self.listed:
            self.listed, top = rows, self.scroll_y
            self.rebuild()
            self.scroll_to(y=top, animate=False, immediate=True)
        self.place(index)

    def place(self, index: int, onward: bool = True) -> None:
        choices = [at for at, row in enumerate(self.listed) if row.key]
        ahead = [at for at in choices if at >= index][:1]
        behind = [at for at in choices if at <= index][-1:]
        self.border_subtitle = ""
        if nearest := ahead + behind if onward else behind + ahead:
            self.go_to(nearest[0])
            self.border_subtitle = f"{choices.index(nearest[0]) + 1:,} of {len(choices):,}"
            if nearest[0] == choices[0]:  # Its heading comes into view too.
                self.scroll_home(animate=False, immediate=True)


class Menu(OptionList, KeyedRows, inherit_bindings=False):
    @property
    def index(self) -> int:
        return self.highlighted or 0

    def go_to(self, index: int) -> None:
        self._add_rows_near(index)
        self.highlighted = index

    def rebuild(self) -> None:
        top = int(self.scroll_y)
        self.clear_options()
        self._add_rows_near(top)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value > old_value:
            self._add_rows_near(int(new_value))

    def _add_rows_near(self, index: int) -> None:
        rows = self.listed[self.option_count : index + self.size.height + ROWS_AHEAD]
        self.add_options(Option(_MenuLine(self, row), disabled=not row.key) for row in rows)


class _MenuLine(Visual):
    """A row takes one line, so that the list need not lay out those that are out of view."""

    def __init__(self, menu: Menu, row: Row) -> None:
        self._menu, self._row = menu, row

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        row = self._row
        mark = "▌" if row.key and row.key == self._menu.key else " "
        text = line((mark, "info"), spread(row.label.copy(), line(*row.cells), width - 2))
        return Content.from_rich_text(text).render_strips(width, 1, style, options)


class Browser(ToolScreen):
    CSS_PATH = Path(__file__).with_name("screens.tcss")
    MENU: ClassVar[type[KeyedRows]] = Menu

    def __init__(self, title: str) -> None:
        self.menu = self.MENU(id="menu", classes="pane")
        self.menu.border_title = title
        self._shown: str | None = None
        super().__init__()

    def panes(self) -> Iterator[Widget]:
        yield from (self.menu, self.page)

    async def describe(self, key: str) -> tuple[str, Page]:
        """A row's title and page. The key is empty when there are no rows."""
        raise NotImplementedError

    def background_work(self, group: str) -> dict[str, Worker[None]]:
        """The unfinished workers of a group that outlasts this screen, by their names."""
        workers = (each for each in self.app.workers if each.group == group)
        return {each.name: each for each in workers if not (each.is_finished or each.is_cancelled)}

    async def fill(self, rows: list[Row], key: str | None = None) -> None:
        with self.prevent(*HIGHLIGHTED):
            self.menu.fill(rows, self.menu.key if key is None else key)
        await self.draw_page()

    async def move(self, step: int) -> None:
        with self.prevent(*HIGHLIGHTED):
            self.menu.place(self.menu.index + step, onward=step >= 0)
        await self.draw_page()

    async def draw_page(self) -> None:
        key = self.menu.key
        title, page = await self.describe(key)
        if key == self.menu.key:
            self.page.label(title)
            self.page.show(page, keep_place=key == self._shown)
            self._shown = key
        self.draw_bars()

    @in_turn()
    async def action_move(self, step: int) -> None:
        await self.move(step)

    @on(OptionList.OptionHighlighted)
    @on(Tree.NodeHighlighted)
    @on(DataTable.RowHighlighted)
    def _row_clicked(self) -> None:
        """Only the mouse gets here, because `fill` and `move` prevent these messages."""
        self.action_move(0)

    def on_screen_resume(self) -> None:
        if self.focused is None:
            self.set_focus(self.menu)
