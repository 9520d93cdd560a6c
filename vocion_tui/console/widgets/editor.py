"""The editor: a text area, under a line for each mail header."""

from collections.abc import Mapping

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static, TextArea


class EditorPane(Vertical):
    """The last of `values` goes in the text area."""

    class Changed(Message):
        """The text of some field has changed."""

    def __init__(self, title: str, values: Mapping[str, str]) -> None:
        super().__init__(id="editor", classes="pane")
        self.border_title = Content(title)
        *headers, self._text_key = values
        self._inputs = {key: Input(values[key], select_on_focus=False) for key in headers}
        self.area = TextArea(values[self._text_key], highlight_cursor_line=False)
        self.area.cursor_blink = False

    @property
    def values(self) -> dict[str, str]:
        headers = {key: field.value for key, field in self._inputs.items()}
        return headers | {self._text_key: self.area.text}

    def fill(self, values: Mapping[str, str]) -> None:
        """Replace everything, as one step that the text area can undo."""
        for key, field in self._inputs.items():
            field.value = values[key]
        self.area.replace(values[self._text_key], (0, 0), self.area.document.end)

    def insert(self, text: str) -> None:
        """Put it in place of the selection or at the cursor, as one step that can be undone."""
        self.area.history.checkpoint()
        self.area.replace(text, *self.area.selection, maintain_selection_offset=False)
        self.area.history.checkpoint()
        self.area.screen.set_focus(self.area)

    def next_field(self, step: int) -> None:
        fields = [*self._inputs.values(), self.area]
        at = next((i for i, field in enumerate(fields) if field is self.screen.focused), -1)
        self.screen.set_focus(fields[(at + step) % len(fields)])

    def compose(self) -> ComposeResult:
        for key, field in self._inputs.items():
            yield Horizontal(Static(key.capitalize()), field, classes="field")
        self.area.set_class(bool(self._inputs), "-under-headers")
        yield self.area

    def on_input_submitted(self) -> None:
        self.next_field(1)

    @on(Input.Changed)
    @on(TextArea.Changed)
    def _announce_change(self) -> None:
        self.post_message(self.Changed())
