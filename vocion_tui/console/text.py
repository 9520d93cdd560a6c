"""Building lines for the screen. Nothing here reads markup, and nothing lets a control through."""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from rich.console import Console
from rich.style import Style
from rich.text import Text

from engine.text import one_line, span, visible

# Given a width, the lines to show. They are wrapped as they scroll into view, so it can be long.
Page: TypeAlias = Callable[[int], Iterable[Text]]
Part: TypeAlias = str | Text | tuple[str, str]

# A line, or for a very long one as much as can be wrapped at once, cut at a space if it has one.
_PARAGRAPH = re.compile(r"(.{0,2000})(?:\n|\Z)|(.{1000,2000} |.{2000})")
YEAR, NOW = 365 * 86_400, "now"
LATEST = 1000 * YEAR  # Windows can show no time much later, and none before 1970.
COPIED = "Copied, if this terminal lets programs copy."
_RULER = Console()


def line(*parts: Part, style: str = "") -> Text:
    """One line from plain strings, `(string, style)` pairs and other lines."""
    text = Text(style=style, end="")
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            words, named = (part, None) if isinstance(part, str) else part
            text.append(visible(words).replace("\n", " ").replace("\t", " "), named or None)
    return text


def stretches(text: str) -> Iterator[tuple[int, int]]:
    """Where each of a text's lines starts and ends."""
    for found in _PARAGRAPH.finditer(text):
        if found[0]:
            yield found.span(found.lastindex or 0)


def paragraphs(text: str, style: str = "") -> Iterator[Text]:
    """Any text, line by line."""
    text = text.replace("\r\n", "\n")
    return (Text(visible(text[start:end]), style, end="") for start, end in stretches(text))


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def wrap(text: Text, width: int) -> Iterable[Text]:
    if text.cell_len <= width and "\t" not in text.plain:
        return (text,)
    return text.wrap(_RULER, max(width, 2), overflow="fold", tab_size=4)


def hang(mark: Part, text: Text, width: int) -> Iterator[Text]:
    """A wrapped line with a mark or a label in its margin."""
    margin = line(mark)
    for row in wrap(text, width - margin.cell_len):
        row.rstrip()
        yield line(margin, row)
        margin = Text(" " * margin.cell_len)


def to_width(text: Text, width: int) -> Text:
    """Cut or pad to a number of cells."""
    if width < 1:
        return Text()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """One text at each edge. The left one gives way."""
    gap = " " if right else ""
    return line(to_width(left, width - right.cell_len - len(gap)), gap, right)


def heading(title: str, width: int) -> Text:
    title = one_line(title)
    return line((f"{title} ", "muted"), ("─" * (width - Text(title).cell_len - 1), "line"))


def hints(*pairs: tuple[str, str]) -> Text:
    """Keys and what they do: `a approve   e edit`."""
    return Text("   ", end="").join(line((key, "key"), " ", (does, "muted")) for key, does in pairs)


def keyed(sentence: str, style: str = "") -> Text:
    """One of our own sentences, with its `keys` picked out."""
    parts = sentence.split("`")
    return line(*((part, "key" if index % 2 else style) for index, part in enumerate(parts)))


def message(text: str, style: str, advice: str) -> Text:
    """Anyone's text, then our own advice with its `keys`."""
    return line((one_line(text, 600), style), " " * bool(text), keyed(advice, "muted"))


def clickable(text: Text, action: str) -> Text:
    text.stylize(Style.from_meta({"@click": action}))
    return text


def age(then: float) -> str:
    """No seconds, which would be out of date as soon as they were drawn."""
    seconds = time.time() - then
    if seconds >= YEAR:
        return f"{seconds // YEAR:.0f}y"
    return span(seconds) if seconds >= 60 else NOW


def ago(then: float) -> str:
    return "just now" if (old := age(then)) == NOW else f"{old} ago"


def left(until: float) -> str:
    return span(until - time.time())


def clock(at: float, shape: str = "%a %d %b %H:%M") -> str:
    return time.strftime(shape, time.localtime(min(max(at, 0), LATEST)))


def dollars(cost: float | None) -> str:
    if cost is None:
        return "cost unknown"
    return "free" if not cost else f"${cost:.4f}" if cost < 0.1 else f"${cost:,.2f}"
