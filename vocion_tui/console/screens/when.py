"""Asking for a time: one of a few usual ones, or any date that is typed."""

import time
from collections.abc import Iterator, Sequence

from textual import on
from textual.widget import Widget
from textual.widgets import OptionList

from engine.errors import BadInput
from engine.language import dates, typed_dates
from vocion_tui.console.bindings import bind
from vocion_tui.console.screens.dialogs import Choose, Dialog, text_line
from vocion_tui.console.text import line


class When(Dialog[float]):
    """The list shows how the typed date was understood, and both readings of one such as 3/4."""

    BINDINGS = [
        bind("enter", "submit"),
        bind("down,tab", "move(1)"),
        bind("up,shift+tab", "move(-1)"),
    ]
    HINTS = Choose.HINTS

    def __init__(self, title: str, usual: Sequence[str], body: str = "") -> None:
        super().__init__(title, body)
        self._usual, self._typed, self._times = usual, "", list[float]()
        self._input = text_line(f"Or type a date: {typed_dates.EXAMPLES}")
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def fields(self) -> Iterator[Widget]:
        yield from (self._input, self._list)

    def on_mount(self) -> None:
        self._offer()

    def on_input_changed(self) -> None:
        if self._input.value.strip() != self._typed:
            self._offer()

    def _offer(self) -> None:
        self._typed, now, said = self._input.value.strip(), time.time(), ""
        try:
            names = [self._typed] if self._typed else self._usual
            offered = [(name, at) for name in names for at in typed_dates.readings(name, now)]
        except BadInput as error:
            offered, said = [], str(error)
        self._times = [at for _, at in offered]
        room = max((len(name) for name, _ in offered), default=0) + 2
        self._list.set_options(
            line((name.ljust(room), "strong"), (dates.written(at), "muted")) for name, at in offered
        )
        is_ambiguous = self._typed and len(offered) > 1
        self._list.highlighted = None if is_ambiguous or not offered else 0
        self.say("Is the day first, or the month? Choose with ↑↓." if is_ambiguous else said)

    def action_move(self, step: int) -> None:
        self.on_input_changed()  # Keys that are typed ahead come before the field's message.
        if self._times:
            at = self._list.highlighted
            self._list.highlighted = 0 if at is None else (at + step) % len(self._times)

    @on(OptionList.OptionSelected)
    async def _clicked(self) -> None:
        await self.action_click("submit")

    async def action_submit(self) -> None:
        self.on_input_changed()
        if self._list.highlighted is not None:
            await self.submit(self._times[self._list.highlighted])
