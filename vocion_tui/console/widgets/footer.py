"""Textual's footer, for a screen whose keys change with the selected row."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer
from textual.widgets._footer import FooterKey

GAP = 2  # The columns that the stylesheet leaves after a key.


class KeyFooter(Footer):
    """It is in the first frame, shows only keys that fit whole, and keeps help at the far end."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self.set_reactive(Footer._bindings_ready, True)
        self._composed_for: object = None

    def compose(self) -> ComposeResult:
        self._composed_for, room = self._contents(), self.app.size.width
        keys = [key for key in super().compose() if isinstance(key, FooterKey)]
        declared = (each.action for each in Binding.make_bindings(self.screen.BINDINGS))
        order = ["help", "leave", *declared, *(key.action for key in keys)]
        for key in sorted(keys, key=lambda key: order.index(key.action)):
            if key.key == "f1":  # A text field has taken the `?` that stands before it.
                key.key_display = key.key
            if (width := len(f"{key.key_display} {key.description}") + GAP) <= room:
                room -= width
                yield key.set_class(key.action == "help", "-help", update=False)

    def bindings_changed(self, screen: Screen[object]) -> None:
        """Recomposing takes longer than painting a whole row, so it is done only for a change."""
        if self.is_attached and (contents := self._contents()) != self._composed_for:
            self._composed_for = contents
            self.call_after_refresh(self.recompose)

    def _contents(self) -> object:
        active = self.screen.active_bindings.values()
        return self.app.size.width, [each.binding for each in active if each.binding.show]
