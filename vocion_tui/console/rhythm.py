"""The rhythm of the keys, which tells a decision from a held key and from typed words.

A terminal reports no key going up, so the times between presses are all that there is to go by.
"""

from collections.abc import Awaitable, Callable
from enum import Enum

from textual import events
from textual.message import Message

PAUSE_SECONDS = 1.2  # Longer than a keyboard waits before it repeats, or a typist between letters.
REPEAT_SECONDS = 0.75  # Longer than the slowest keyboard takes between repeats.
SEEN_SECONDS = 0.3  # How long a draft must have been on screen before it is decided.
QUESTION_SECONDS = 0.5  # A key that comes sooner was not pressed with the question in mind.
WORD_SECONDS = 0.45  # A key that follows a decision sooner is the next letter of a word.
COMMAND_LETTERS = "jkGz"  # These move and undo, and come quickly before or after a decision.
TEXT_KEYS = ("space", "enter", "backspace")  # Sentences hold these, besides single characters.

Undo = Callable[[], Awaitable[str]]  # It takes something back, and says what.


class Doubt(Enum):
    """Why a press may not be meant as a decision. Each value is what the reviewer is told."""

    TYPING = "That looks like typing, so it decides nothing."
    HELD = "That key was held down, or pressed again too soon."
    HURRIED = "This has only just appeared."


def now() -> float:
    """The time on the clock that key presses are stamped with."""
    return Message().time


def key_name(event: events.Key) -> str:
    """The character that the key types, or else its name."""
    return (event.is_printable and event.key != "space" and event.character) or event.key


def is_word_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha() and key not in COMMAND_LETTERS


class Rhythm:
    """A burst is the text keys since the last pause, or since a key that types nothing."""

    def __init__(self) -> None:
        self.key, self.at = "", 0.0  # The press that is being handled.
        self.typing = False  # The burst is known to be words, so the rest of it is ignored.
        self.undo: Undo | None = None  # Takes back a decision that this burst has made.
        self._letters = 0  # In the burst and before this press.
        self._decided_at, self._letters_after_decision = 0.0, 0
        self._repeats = 0  # How often this key has come again at a keyboard's own pace.
        self.has_decided = False  # This press, or the one that it repeats, has made a decision.
        self._has_asked = False  # This press has opened a dialog.
        self.saw_question = False  # The first key in the dialog came late enough to answer it.

    def record(self, key: str, at: float) -> None:
        gap = at - self.at
        repeated = key == self.key and gap < (REPEAT_SECONDS if self._repeats else PAUSE_SECONDS)
        if gap >= PAUSE_SECONDS or not (len(key) == 1 or key in TEXT_KEYS):
            self.end_burst()
        elif key != self.key:
            is_command = self.has_decided or self._has_asked
            self._letters += is_word_letter(self.key) and not is_command
            self._letters_after_decision += is_word_letter(key)
        if self._has_asked:
            self._has_asked, self.saw_question = (
                False,
                gap >= QUESTION_SECONDS and not self._letters,
            )
        self._repeats = self._repeats + 1 if repeated else 0
        self.has_decided &= repeated
        self.key, self.at = key, at

    def end_burst(self) -> None:
        self.typing, self.undo, self._letters = False, None, 0

    def asked(self) -> None:
        """This press has opened a dialog."""
        self._has_asked = True

    def decided(self, undo: Undo | None = None) -> None:
        """This press has made a decision, so its repeats make no other."""
        self.has_decided, self._repeats = True, 0
        if undo:
            self.undo, self._decided_at, self._letters_after_decision = undo, self.at, 0

    @property
    def began_a_word(self) -> bool:
        """Whether the last decision has turned out to be a letter, like the a of "apologies"."""
        if self.undo is None or self.has_decided:
            return False
        # A `q` is left to quitting, which waits to see whether more letters follow.
        at_once = (
            self.at - self._decided_at < WORD_SECONDS and self.key not in f"{COMMAND_LETTERS}q"
        )
        return at_once or self._letters_after_decision >= 2

    @property
    def held(self) -> bool:
        """One repeat may be a second press, which is allowed if the first decided nothing."""
        return self._repeats > (0 if self.has_decided else 1)

    @property
    def amid_words(self) -> bool:
        return self._letters > 0
