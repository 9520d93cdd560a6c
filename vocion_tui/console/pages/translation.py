"""A ticket and its reply in the operator's language. None of it is sent."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from vocion_tui.console.text import heading, line, paragraphs, to_width

if TYPE_CHECKING:
    from engine.agents.rewriting import Translation


def of_ticket(translation: "Translation", width: int) -> Iterator[Text]:
    subject, _, message = translation.message.partition("\n\n")
    yield from paragraphs(subject, "strong" if message else "")
    yield from paragraphs(message)
    if translation.earlier:
        yield from (Text(), heading("Earlier messages", width))
        yield from paragraphs(translation.earlier)


def of_reply(translation: "Translation", width: int) -> Iterator[Text]:
    yield to_width(line(" A translation: not what is sent", style="banner"), width)
    yield from paragraphs(translation.reply or "There is no reply yet.")
