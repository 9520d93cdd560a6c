"""The fenced `template` block of a SKILL.md: placeholders, and sections that depend on them."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from engine.text import one_line

NAMES = ("name", "subject", "request", "orders", "amounts", "input", "result", "passage", "heading")

_LEGEND = (
    "In a template, text between {{#x}} and {{/x}} applies only if there is an x, and text between"
    " {{^x}} and {{/x}} only if there is none. {{passage}} is the answer that the passages give, in"
    " your own words. Never copy the braces."
)
# The possessive quantifiers keep these linear on a huge skill.
_BLOCK = re.compile(
    r"^(`{3,}+|~{3,}+) *template *\n((?:(?!\1 *template *$).*+\n)*?)\1 *$", re.M | re.I
)
_LONE_SECTION_TAG = re.compile(r"^[ \t]*(\{\{ *[#^/][^{}\n]*\}\})[ \t]*\n", re.M)
_TAG = re.compile(r"\{\{ *+([#^/]?) *+([^{}\n]*+)\}\}")
_HALF_TAG = re.compile(
    rf"\{{\{{[^\s{{]*|(?<![^\s}}])[^\s}}]*\}}\}}|\{{[#^/]?(?:{'|'.join(NAMES)})\}}"
)


class TemplateError(Exception):
    """`quote` is the text at fault, if there is one to point at."""

    def __init__(self, message: str, quote: str = "") -> None:
        super().__init__(message)
        self.quote = quote


class Piece(NamedTuple):
    """Some fixed text, and the tag that follows it."""

    text: str
    mark: str = ""  # `#` and `^` open a section, `/` closes one, and a placeholder has none.
    name: str = ""


def blocks(body: str) -> list[str]:
    return [found[2] for found in _BLOCK.finditer(body)]


def legend(body: str) -> str:
    """What a language model needs to know to follow the block as its format."""
    return _LEGEND if any("{{#" in block or "{{^" in block for block in blocks(body)) else ""


@lru_cache(64)
def parse(body: str) -> list[Piece]:
    found = blocks(body)
    if len(found) != 1:
        raise TemplateError(
            f"builtin needs one fenced `template` block, and this skill has {len(found) or 'none'}."
            " Write one, or use a language model (--model)."
        )
    text, at = _LONE_SECTION_TAG.sub(r"\1", found[0]), 0
    pieces, sections = list[Piece](), list[Piece]()
    for tag in _TAG.finditer(text):
        piece = Piece(_without_half_tags(text[at : tag.start()]), tag[1], tag[2].rstrip())
        pieces.append(piece)
        at, name = tag.end(), piece.name
        if name not in NAMES:
            close = get_close_matches(name.lower(), NAMES, 1)
            cure = f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(NAMES)}."
            raise TemplateError(f"{one_line(tag[0])} names no placeholder. {cure}", tag[0])
        if piece.mark != "/":
            sections += [piece] if piece.mark else []
        elif not sections:
            raise TemplateError(f"{tag[0]} closes nothing. Open it with {{{{#{name}}}}}.", tag[0])
        elif sections[-1].name != name:
            break
        else:
            sections.pop()
    if sections:
        start = f"{{{{{sections[-1].mark}{sections[-1].name}}}}}"
        raise TemplateError(f"{start} is not closed. Add {{{{/{sections[-1].name}}}}}.", start)
    return [*pieces, Piece(_without_half_tags(text[at:]))]


def line_of(body: str, name: str) -> int:
    """How many lines stand before the block's first tag of this name."""
    start = block.start() if (block := _BLOCK.search(body)) else 0
    tags = (tag.start() for tag in _TAG.finditer(body, start) if tag[2].rstrip() == name)
    return body.count("\n", 0, next(tags, start))


def fill(pieces: list[Piece], values: dict[str, str]) -> str:
    """It takes one pass, so text that a value brings along is never expanded."""
    filled, is_shown = [], [True]
    for text, mark, name in pieces:
        if is_shown[-1]:
            filled += [text, "" if mark else values.get(name, "")]
        if mark == "/":
            is_shown.pop()
        elif mark:
            is_shown.append(is_shown[-1] and bool(values[name]) == (mark == "#"))
    return re.sub(r"\n{3,}", "\n\n", "".join(filled)).strip()


def _without_half_tags(text: str) -> str:
    if half := _HALF_TAG.search(text):
        cure = "Write it with two braces on each side, as in {{name}}."
        raise TemplateError(f"{one_line(half[0])} is half a placeholder. {cure}", half[0])
    return text
