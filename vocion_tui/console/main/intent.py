"""Whether a key that decides was meant. A press that is ignored is told why."""

import math
from functools import partial

from textual import events

from vocion_tui.console.main.panes import Panes
from vocion_tui.console.rhythm import SEEN_SECONDS, Doubt, Undo, is_word_letter, key_name
from vocion_tui.console.screens.dialogs import Dialog


class Intent(Panes):
    def is_meant(self, shown_for: float = math.inf) -> bool:
        """`shown_for` is how long the thing to decide had been on screen at the press."""
        if self.app.rhythm.amid_words:
            self.ignore_typing()
        elif self.app.rhythm.held:
            self.say(Doubt.HELD.value, "warn", "Wait a second.")
        elif shown_for < SEEN_SECONDS:
            self.say(Doubt.HURRIED.value, "warn", "Read it, then press the key again.")
        else:
            return True
        return False

    def has_read(self, shown: str, key: str) -> bool:
        """Whether that revision may be approved. If some has not been on screen, scroll to it."""
        if self.state.translation:
            if self.is_meant():
                self.show_plainly()
                said = "Not approved yet: that was a translation. This is what would be sent."
                self.say(said, "warn", f"`{key}` approves it.")
            return False
        if self.state.writing:
            self.say("Not approved: it is being rewritten.", "warn", "`esc` stops that.")
            return False
        if not self.reply.display or self.reply.hash is None:
            self.say("Not approved: the draft is not on screen.", "warn")
            return False
        whole_for = self.reply.whole_for(shown, self.app.rhythm.at)
        if whole_for is not None:
            return self.is_meant(whole_for)
        if self.is_meant():
            self.reply.read_on()
            advice = f"`{key}` goes on, then approves."
            self.say("Not approved yet: there was more to read.", advice=advice)
        return False

    def key_not_taken(self, event: events.Key) -> None:
        is_bound = event.key in self._bindings.key_to_bindings
        if not (self.is_typing or is_bound) and is_word_letter(key_name(event)):
            self.ignore_typing()
        else:
            super().key_not_taken(event)

    def ignore_typing(self) -> None:
        """Words were typed where letters are commands. Ignore the rest of them."""
        rhythm = self.app.rhythm
        undo, rhythm.undo, rhythm.typing = rhythm.undo, None, True
        if undo and undo in self.state.undo:  # A `z` among the letters has used it already.
            self.app.run_in_turn(partial(self._undo_first_letter, undo))
        else:
            self.say(Doubt.TYPING.value, "warn", "Pause, then `e` edits.")

    async def _undo_first_letter(self, undo: Undo) -> None:
        """Undo a decision whose key began some words, and close what the next key opened."""
        self.state.undo.remove(undo)
        undone = await undo()
        if isinstance(dialog := self.app.screen, Dialog):
            await dialog.action_cancel()
        elif self.app.screen is not self:
            await self.app.pop_screen()
        self.say(f"{Doubt.TYPING.value} {undone}", "warn", "Pause, then `e` edits.")
