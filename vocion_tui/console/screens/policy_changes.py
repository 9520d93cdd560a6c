"""Changes to the policy, to trust or to outside access, which wait for a person."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from engine.policy.acceptance import PolicyChange
from engine.text import plural
from vocion_tui.console.app import Console
from vocion_tui.console.screens.browser import file_diff
from vocion_tui.console.screens.dialogs import Confirm
from vocion_tui.console.text import heading, line


async def review_changes(app: Console, only: str | None = None) -> None:
    """Ask about each waiting change, or only about the one with this title."""
    for change in await app.engine.acceptance.pending():
        question = f"Accept the change to {change.title}?", partial(_page, change), "accept"
        if only in (None, change.title) and await app.ask(Confirm(*question)):
            await app.engine.acceptance.accept([change])
            app.say(f"Accepted {change.title}.", "good")


def _page(change: PolicyChange, width: int) -> Iterator[Text]:
    yield from file_diff(change.before, change.after, width)
    if change.is_file:
        count = len(change.affected)
        said = f"It changes the verdict of {plural(count, 'recent call')}"
        yield from (Text(), heading(said if count else "It changes no recent verdict", width))
        yield from map(line, change.affected)
