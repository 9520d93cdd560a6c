"""Questions. Show one with `await app.ask(...)`, which returns None if it is cancelled."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList

from engine.text import one_line
from vocion_tui.console.bindings import bind
from vocion_tui.console.rhythm import SEEN_SECONDS, Doubt, Rhythm, now
from vocion_tui.console.text import Page, clickable, hints, line, paragraphs, wrap
from vocion_tui.console.widgets.lines import Bar
from vocion_tui.console.widgets.watched import Watched

T = TypeVar("T")


class Dialog(ModalScreen[None], Generic[T]):
    BINDINGS = [
        bind("escape,ctrl+c", "cancel"),
        bind("pagedown", "scroll(10)"),
        bind("pageup", "scroll(-10)"),
    ]
    SCROLLS = "pgdn and pgup scroll"
    HINTS: Sequence[tuple[str, str, str]] = ()  # A key, what it does, and the action for a click.
    rhythm: Rhythm  # The app sets this when it asks.

    def __init__(self, title: str, body: Page | str = "", *, danger: bool = False) -> None:
        super().__init__()
        self.answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self._title, self._danger = title, danger
        page = (lambda _: paragraphs(body)) if isinstance(body, str) else body
        self.body = Watched(page) if body else None
        self._said = Bar()

    def fields(self) -> Iterator[Widget]:
        yield from ()

    def compose(self) -> ComposeResult:
        keys = Bar()
        each = (
            clickable(hints((key, does)), f"screen.click({action!r})")
            for key, does, action in (*self.HINTS, ("esc", "cancel", "cancel"))
        )
        keys.show([Text("   ").join(each)])
        box = Vertical(
            *filter(None, [self.body]), *self.fields(), self._said, keys, classes="dialog"
        )
        box.border_title = Content(one_line(self._title))
        yield box.set_class(self._danger, "-danger")

    def on_mount(self) -> None:
        self.set_focus(next(iter(self.query(Input)), None))
        self.call_after_refresh(self._offer_scrolling)

    def _offer_scrolling(self) -> None:
        if self.body and self.body.border_subtitle:
            self.query_one(".dialog").border_subtitle = f"▼ {self.SCROLLS}"

    def action_scroll(self, lines: int) -> None:
        if self.body:
            self.body.move(lines)

    async def finish(self, answer: T | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)
            await asyncio.sleep(0)  # The asker takes the keys back before the next one is read.

    def doubt(self) -> Doubt | None:
        """Why the key that was just pressed may not be meant as the answer."""
        if self.rhythm.held:
            return Doubt.HELD
        written_here = self.rhythm.saw_question and self.query(Input)
        return Doubt.TYPING if self.rhythm.amid_words and not written_here else None

    async def submit(self, answer: T) -> None:
        if doubt := self.doubt():
            self.say(doubt.value, "Wait a second, then answer.")
        else:
            self.rhythm.decided()
            await self.finish(answer)

    def say(self, *sentences: str) -> None:
        said = line((" ".join(sentences), "warn"))
        self._said.show(list(wrap(said, self._said.size.width or self.size.width)))

    async def action_click(self, action: str) -> None:
        self.rhythm.record("click", now())
        await self.run_action(action)

    async def action_cancel(self) -> None:
        await self.finish(None)


class Confirm(Dialog[bool]):
    """Only `y` says yes, so that the key which opened it, held down, cannot."""

    BINDINGS = [
        bind("y", "yes"),
        bind("n,q", "cancel"),
        bind("j,down", "scroll(1)"),
        bind("k,up", "scroll(-1)"),
        bind("ctrl+d,space", "scroll(10)"),
        bind("ctrl+u", "scroll(-10)"),
    ]
    SCROLLS = "j and k scroll"

    def __init__(self, title: str, body: Page | str, yes: str, *, danger: bool = False) -> None:
        super().__init__(title, body, danger=danger)
        self.HINTS = [("y", yes, "yes")]

    def on_mount(self) -> None:
        self._shown_at = self.rhythm.at  # Of the key that brought up what is now in view.

    def doubt(self) -> Doubt | None:
        hurried = self.rhythm.at - self._shown_at < SEEN_SECONDS
        return super().doubt() or (Doubt.HURRIED if hurried else None)

    async def action_yes(self) -> None:
        if self.body and self.body.whole_at is None and not self.rhythm.amid_words:
            self.body.read_on()
            self._shown_at = self.rhythm.at
            self.say("There is more to read. Go on to the end, then answer.")
        else:
            await self.submit(True)


class Prompt(Dialog[str]):
    """One line of text."""

    BINDINGS = [bind("enter", "submit")]

    def __init__(self, title: str, placeholder: str, yes: str, body: Page | str = "") -> None:
        super().__init__(title, body)
        self.HINTS = [("enter", yes, "submit")]
        self._input = text_line(placeholder)

    def fields(self) -> Iterator[Widget]:
        yield self._input

    async def action_submit(self) -> None:
        await self.submit(self._input.value.strip())


class Choose(Dialog[tuple[int, str]]):
    """One of a few options, each a name and its meaning. With `placeholder`, some text too."""

    BINDINGS = [
        bind("enter", "submit"),
        bind("down,tab,j", "move(1)"),
        bind("up,shift+tab,k", "move(-1)"),  # A text field keeps its letters.
    ]
    HINTS = [("↑↓", "choose", "move(1)"), ("enter", "confirm", "submit")]

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[str, str]],
        body: Page | str = "",
        *,
        placeholder: str = "",
    ) -> None:
        super().__init__(title, body)
        room = max(len(name) for name, _ in options) + 2
        rows = (line((name.ljust(room), "strong"), (means, "muted")) for name, means in options)
        self._input = text_line(placeholder) if placeholder else None
        self._list = OptionList(*rows, compact=True)
        self._list.can_focus, self._list.highlighted = False, 0

    def fields(self) -> Iterator[Widget]:
        if self._input:
            yield self._input
        yield self._list

    def action_move(self, step: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + step) % self._list.option_count

    @on(OptionList.OptionSelected)
    async def _clicked(self) -> None:
        await self.action_click("submit")

    async def action_submit(self) -> None:
        text = self._input.value.strip() if self._input else ""
        await self.submit((self._list.highlighted or 0, text))


class Menu(Choose):
    """Options that each have a key, a name and a meaning."""

    def __init__(self, title: str, options: Sequence[tuple[str, str, str]]) -> None:
        super().__init__(title, [(name, means) for _, name, means in options])
        for index, (key, _, _) in enumerate(options):
            self._bindings.bind(key, f"pick({index})", priority=True)
            prompt = self._list.get_option_at_index(index).prompt
            assert isinstance(prompt, Text)
            self._list.replace_option_prompt_at_index(index, line((f"{key}  ", "key"), prompt))

    async def action_pick(self, index: int) -> None:
        await self.submit((index, ""))


def text_line(placeholder: str) -> Input:
    field = Input(placeholder=placeholder)
    field.cursor_blink = False
    return field
