"""A dialog in which a person words an answer."""

from collections.abc import Iterator

from textual.widget import Widget
from textual.widgets import Input, TextArea

from engine.authoring.answers import saved
from engine.errors import BadInput
from vocion_tui.console.bindings import bind
from vocion_tui.console.screens.dialogs import Dialog
from vocion_tui.console.text import Page

TEXT_LINES = 9


class AnswerEditor(Dialog[tuple[str, str]]):
    """It gives the title and the text."""

    BINDINGS = [bind("ctrl+s", "submit"), bind("tab,shift+tab", "switch")]

    def __init__(self, title: str, text: str, yes: str = "use", note: Page | str = "") -> None:
        super().__init__("Word the answer", note)
        self.HINTS = [("ctrl+s", yes, "submit"), ("tab", "title or text", "switch")]
        self._name_field = Input(title, "Title", select_on_focus=False)
        self._area = TextArea(text, highlight_cursor_line=False)
        self._name_field.cursor_blink = self._area.cursor_blink = False
        self._area.styles.height, self._area.styles.margin = TEXT_LINES, (1, 0, 0, 0)

    def fields(self) -> Iterator[Widget]:
        yield from (self._name_field, self._area)

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self.call_later(self.set_focus, self._area)  # The base class focuses the first line.

    def on_input_submitted(self) -> None:
        self.action_switch()

    def action_switch(self) -> None:
        self.set_focus(self._name_field if self.focused is self._area else self._area)

    async def action_submit(self) -> None:
        try:
            await self.finish(saved.checked(self._name_field.value, self._area.text))
        except BadInput as error:
            self.say(str(error))
