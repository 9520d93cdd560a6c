"""What every format is read into: headings, paragraphs and list items, and then Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import unquote

from engine.decoding import Encoding
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.text import HIDDEN

MAX_UNPACKED_BYTES = 30_000_000  # Of a document's text and layout. Pictures are never unpacked.
MAX_LABEL_CHARS = 120  # Longer text is no heading, and no name of a column.
LOWEST_LEVEL = 6

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ICONS = re.compile("[\ue000-\uf8ff]")  # These mean something only in one font.


@dataclass(frozen=True, slots=True)
class Extracted:
    title: str  # Empty if the document gives none.
    text: str
    warning: str = ""  # What was left out or guessed, with the cure.

    def problems(self, file: str) -> list[Problem]:
        return [Problem("warning", file, 1, self.warning)] if self.warning else []


class Block(NamedTuple):
    # A label looks like a heading, by being bold or large, but is not marked as one.
    kind: Literal["heading", "label", "paragraph", "item", "code"]
    text: str
    level: int = LOWEST_LEVEL  # Of a heading or a label.


def warning_of(encoding: Encoding) -> str:
    return "".join(each.message for each in encoding.warnings(""))


def too_much_unpacked(limit: int) -> BadInput:
    return BadInput(f"the file unpacks to over {limit // 10**6} MB. Split it.")


def tidy(text: str) -> str:
    """One line, with plain spaces and nothing invisible."""
    return " ".join(_ICONS.sub("", HIDDEN.sub("", " ".join(text.split()))).split()).translate(
        _LIGATURES
    )


def paragraphs(text: str, *, bold: bool = False) -> Iterator[Block]:
    """Text whose line breaks are the author's own, as in an address."""
    for part in "\n".join(map(tidy, text.split("\n"))).split("\n\n"):
        if part := part.strip():
            yield Block("label" if bold else "paragraph", part)


def raised(text: str) -> str:
    """Superscript keeps its form, so that 30 with the mark of footnote 1 does not become 301."""
    return text.translate(_RAISED)


def linked(words: str, address: str) -> str:
    """A link as a plain-text reply can give it."""
    if address.startswith(("mailto:", "tel:")):
        address = unquote(address.partition(":")[2].partition("?")[0])
        is_needed = bool(address) and not re.search(r"[@\d]", words)
    else:
        is_spelt_out = address.partition("//")[2].rstrip("/").removeprefix("www.") in words
        is_needed = address.startswith(("http://", "https://")) and not is_spelt_out
    if not (is_needed and words.strip()):
        return words
    return f"{words.rstrip()} ({address}){words[len(words.rstrip()) :]}"


def table(rows: Sequence[Sequence[str]], *, has_header: bool) -> Iterator[Block]:
    """Each row as a list item that makes sense alone, as in `Region: Europe; Price: £14`."""
    rows = [row for row in rows if any(row)]
    if rows[1:] and rows[0][1:] and not any(rows[0][1:]):  # A title stands across the top.
        yield Block("paragraph", _named(rows.pop(0)[0], "").strip())
        has_header = False
    names = rows[0] if rows[1:] else []
    looks_like_names = len(names) > 2 and (
        not any(map(str.isdigit, "".join(names))) or _stand_over_figures(names[1:], rows[1][1:])
    )
    if not (has_header or looks_like_names) or any(len(n) > MAX_LABEL_CHARS for n in names):
        names = []
    for row in rows[1:] if names else rows:
        if len(row) == len(names):
            named = zip(names, row, strict=True)
            text = "; ".join(_named(name, cell) for name, cell in named if cell)
        else:
            first, *rest = filter(None, row)
            text = _named(first, "; ".join(rest)) if rest else first
        yield Block("item", f"- {text}")


def _stand_over_figures(names: Sequence[str], below: Sequence[str]) -> bool:
    """As "Up to 2 kg" does over "£9"."""
    are_words = all(name[:1].isalpha() for name in names)
    return are_words and any(below) and not any(cell[:1].isalpha() for cell in below)


def _named(name: str, value: str) -> str:
    return f"{name}{'' if name.endswith((':', '?', '.')) else ':'} {value}" if name else value


def markdown(blocks: Iterable[Block]) -> str:
    """It is empty if there is nothing but headings."""
    parts, has_prose = list[str](), False
    for block, following in pairwise([*blocks, Block("heading", "", 0)]):
        if block.kind == "label" and block.level == 1 and not parts and following.text:
            following = following._replace(level=LOWEST_LEVEL)  # A title heads all the rest.
        if block.kind == "heading" or (block.kind == "label" and _heads(block, following)):
            parts.append(f"{'#' * min(block.level, LOWEST_LEVEL)} {tidy(block.text)}\n\n")
            continue
        has_prose = True
        text = f"```\n{block.text}\n```" if block.kind == "code" else block.text
        parts.append(text + ("\n" if block.kind == following.kind == "item" else "\n\n"))
    return "".join(parts).strip() if has_prose else ""


def title_of(text: str) -> str:
    """The heading with which Markdown begins, if any."""
    found = re.match(r"#{1,5} (.*)", text)
    return found[1] if found else ""


def _heads(label: Block, following: Block) -> bool:
    """A bold sentence, or a bold line with nothing under it, is part of the text."""
    is_short = len(label.text) <= MAX_LABEL_CHARS and "\n" not in label.text
    has_text = following.kind not in ("heading", "label") or following.level > label.level
    return is_short and has_text and not label.text.endswith((".", "!", "。"))
