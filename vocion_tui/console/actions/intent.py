"""Whether a key that decides was meant. A press that is ignored is told why."""

import math

from vocion_tui.console.desk import Desk
from vocion_tui.console.presses import SEEN_SECONDS, Doubt, Undo
from vocion_tui.console.screens.dialogs import Dialog


def is_meant(desk: Desk, shown_for: float = math.inf) -> bool:
    """`shown_for` is how long the thing to decide had been on screen at the press."""
    presses = desk.presses
    if presses.amid_words:
        desk.ignore_typing()
    elif presses.held:
        desk.say(Doubt.HELD.value, "warn", "Wait a second.")
    elif shown_for < SEEN_SECONDS:
        desk.say(Doubt.HURRIED.value, "warn", "Read it, then press the key again.")
    else:
        return True
    return False


def has_read(desk: Desk, shown: str) -> bool:
    """Whether that revision may be approved. If some has not been on screen, scroll on to it."""
    if not desk.reply.display or desk.reply.hash is None:
        desk.say("Not approved: the draft is not on screen.", "warn")
        return False
    whole_for = desk.reply.whole_for(shown, desk.presses.at)
    if whole_for is not None:
        return is_meant(desk, whole_for)
    if is_meant(desk):
        desk.reply.read_on()
        desk.say("Not approved yet: there was more to read.", advice="`a` goes on, then approves.")
    return False


async def take_back(desk: Desk, undo: Undo) -> None:
    """Undo a decision whose key was the start of some words, and close what the next key opened."""
    desk.state.undo.remove(undo)
    undone = await undo()
    if isinstance(dialog := desk.app.screen, Dialog):
        await dialog.action_cancel()
    elif desk.app.screen is not desk:
        await desk.app.pop_screen()
    desk.say(f"{Doubt.TYPING.value} {undone}", "warn", "Pause, then `e` edits.")
