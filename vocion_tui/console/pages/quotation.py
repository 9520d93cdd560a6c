"""The customer's message below a reply. It is folded, and no diff or flag looks into it."""

from collections.abc import Iterator

from rich.text import Text

from engine.domain.item import Item
from engine.domain.mail import Mail
from engine.text import plural
from vocion_tui.console.text import hang, keyed, paragraphs

LEFT_OUT = "Their message is not quoted, as this goes to someone who was not on it."


def below(item: Item, mail: Mail, width: int, *, unfolded: bool) -> Iterator[Text]:
    if mail.quote and unfolded:
        yield from whole(mail)
    elif not mail.quote and _would_quote(item):
        yield from hang(("▸ ", "muted"), keyed(LEFT_OUT, "muted"), width)


def folded(quote: str) -> str:
    """It stands in the pane's border, so that it takes no room from the reply."""
    lines = plural(quote.count("\n"), "line")
    return f'▸ {lines} quoted: " unfolds' if quote else ""


def whole(mail: Mail) -> Iterator[Text]:
    if mail.quote:
        yield from (Text(), *paragraphs(mail.quote, "muted"))


def _would_quote(item: Item) -> bool:
    """Whether it is the reviewer's edit that has taken the quotation away."""
    first = item.revisions[0].mail
    return bool(item.is_open and first and first.quote)
