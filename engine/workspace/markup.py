"""What can be wrong in a file's text, whatever it defines: merge markers and open fences."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.decoding import decode
from engine.domain.problem import Problem
from engine.extraction import media_type

MAX_NAMED = 5  # Of the open fences in one file.
_RESOLVE = "Keep one side, and delete the lines that start with <<<<<<<, ======= and >>>>>>>."
# The markers of a renamed file are longer than seven signs.
_MARKER = re.compile(r"<{7}(?: .*)?|\|{7} \w.*|>{7}(?: .*)?|<{8,} \w.*[^<]")
_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?!.*`)|~{3,}+(?!.*~))\s*(.*?)\s*")
_SIGNS = (b"<<<<<<<", b">>>>>>>", b"|||||||", b"```", b"~~~")


class Fence(NamedTuple):
    mark: str
    language: str
    first: int  # The number of the line that opens it.
    last: int | None  # It is None if the fence is never closed.


def check(file: str, data: bytes) -> list[Problem]:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_packed = media_type(file) and not file.lower().endswith((".html", ".htm"))
    if is_packed or not (is_wide or any(sign in data for sign in _SIGNS)):
        return []
    lines = re.split(r"\r\n?|\n", decode(data))
    found = list(fences(lines)) if file.lower().endswith(".md") else []
    unclosed = [
        Problem("warning", file, each.first, never_closed(each))
        for each in found
        if each.last is None
    ]
    return _conflict(file, lines, found) or unclosed[:MAX_NAMED] or _dividers(file, lines, found)


def never_closed(fence: Fence) -> str:
    return f"this fence is never closed. Add a line with only {fence.mark} where its block ends."


def fences(lines: list[str]) -> Iterator[Fence]:
    """A block that meets the start of another one has lost its end."""
    open_: Fence | None = None
    for number, line in enumerate(lines, 1):
        found = _FENCE.fullmatch(line) if len(line) < 200 else None
        if not found or (open_ and not found[1].startswith(open_.mark)):
            continue
        if open_:
            yield open_ if found[2] else open_._replace(last=number)
        open_ = Fence(found[1], found[2].lower(), number, None) if found[2] or not open_ else None
    if open_:
        yield open_


def _conflict(file: str, lines: list[str], blocks: list[Fence]) -> list[Problem]:
    """One problem to a file. In a code block, a marker may be an example in a text about git."""
    examples = [each for each in blocks if each.last and each.language != "template"]
    marked = [at for at, line in enumerate(lines, 1) if _is_marker(lines, at - 1)]
    for number in marked:
        if not any(each.first < number < (each.last or 0) for each in examples):
            return [Problem("error", file, number, f"git left this conflict marker. {_RESOLVE}")]
    doubt = f"this may be a conflict marker of git's. {_RESOLVE} If it is an example, indent it."
    return [Problem("warning", file, number, doubt) for number in marked[:1]]


def _dividers(file: str, lines: list[str], blocks: list[Fence]) -> list[Problem]:
    """A merge's middle line is easily left behind. Outside a template it may underline a title."""
    why = "this looks like a line that git left, and it would be mailed. Keep one side of it."
    return [
        Problem("warning", file, at + 1, why)
        for block in blocks
        if block.language == "template"
        for at in range(block.first, block.last or 0)
        if lines[at].rstrip() == "======="
    ][:1]


def _is_marker(lines: list[str], at: int) -> bool:
    """A mail that is quoted seven deep starts like a marker, but so do the lines around it."""
    line, around = lines[at].rstrip(), (*lines[at - 1 : at], *lines[at + 1 : at + 2])
    is_quote = line.startswith(">") and any(each.startswith(">>") for each in around)
    return bool(_MARKER.fullmatch(line)) and not is_quote
