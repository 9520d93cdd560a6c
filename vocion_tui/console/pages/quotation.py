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
    elif mail.quote:
        lines = plural(mail.quote.count("\n"), "line")
        yield from hang(("▸ ", "muted"), keyed(f'{lines} quoted. `"` unfolds.', "muted"), width)
    elif item.is_open and item.run and item.run.plan.addressing.quote and item.revisions[-1].edit:
        yield from hang(("▸ ", "muted"), keyed(LEFT_OUT, "muted"), width)


def whole(mail: Mail) -> Iterator[Text]:
    if mail.quote:
        yield from (Text(), *paragraphs(mail.quote, "muted"))
