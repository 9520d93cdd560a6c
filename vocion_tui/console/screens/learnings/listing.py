"""What the answers and the rules on the learnings screen share."""

from engine.text import one_line
from vocion_tui.console.screens.browser import Browser, Row
from vocion_tui.console.text import line


class Listing(Browser):
    def __init__(self) -> None:
        super().__init__("Answers and rules")

    async def relist(self) -> None:
        """Show the answers and the rules as they now stand."""
        raise NotImplementedError


def proposed_row(key: str, label: str, count: int) -> Row:
    return Row(key, line(one_line(label)), [line((f"×{count:,}", "accent"))])
