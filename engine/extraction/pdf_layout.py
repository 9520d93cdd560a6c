"""Finding a PDF's headings, paragraphs, lists and tables. The file itself has only lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from typing import NamedTuple, TypeVar

from engine.extraction import blocks
from engine.extraction.blocks import Block

T = TypeVar("T")

EDGE_LINES = 2  # A page's header or footer has at most so many.
MAX_CELL_LINES = 12  # Longer texts that stand side by side are the page's columns.

_BULLET = re.compile(r"\s*(?:[•◦▪■●○‣·\ue000-\uf8ff]|[-–*](?=\s|$))\s*")
_ITEM = re.compile(r"(?:-|\d{1,2}[.)]|\(?[a-z]\))(?: |$)")
_PAGE_NUMBER = re.compile(
    r"[-– ]*(?:page )?(?:(\d{1,4})|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-– ]*", re.I
)
_LEADER = re.compile(r" ?(?:\. ?){5,}")  # The dots that lead to a page number or a price.
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)]?$")
_WORD = re.compile(r"[^\W\d]+")


class Line(NamedTuple):
    text: str
    x: float
    y: float  # It grows down the page.
    size: float
    is_bold: bool


Stack = list[Line]  # Lines that stand closely under each other, in one style.


def with_plain_bullet(text: str) -> str:
    return f"- {text[found.end() :]}" if (found := _BULLET.match(text)) else text


def is_list_mark(text: str) -> bool:
    return bool(_ITEM.fullmatch(with_plain_bullet(text.strip())))


def prose(pages: list[list[Line]]) -> Iterator[Block]:
    if not any(pages):
        return
    size = _commonest((line.size, len(line.text)) for page in pages for line in page)
    pages = [_without_contents(page) for page in _without_edges(pages, size)]
    layout = _Layout(pages, size)
    rows = [row for page in pages for row in _side_by_side(layout.stacks(page))]
    for is_table, group in groupby(rows, key=lambda row: len(row) > 1):
        if is_table:
            yield from layout.table(list(group))
        else:
            yield from layout.text(stack for [stack] in group)


def _commonest(weighted: Iterable[tuple[T, int]]) -> T:
    counts = Counter[T]()
    for value, weight in weighted:
        counts[value] += weight
    return counts.most_common(1)[0][0]


def _without_edges(pages: list[list[Line]], size: float) -> list[list[Line]]:
    """Leave out page numbers, and the headers and footers that pages repeat."""

    edges = [{line for line in _edges(page, size) if line.size < size * 1.15} for page in pages]
    forms = [{line: _forms(line, at) for line in edge} for at, edge in enumerate(edges)]
    counts = Counter(form for page in forms for form in set().union(*page.values()))
    enough = 2 if len(pages) < 6 else 3
    kept = []
    for page, edge in zip(pages, forms, strict=True):
        dropped = {line for line in edge if any(counts[form] >= enough for form in edge[line])}
        heights = Counter(round(line.y) for line in edge)
        for line in (line for line in edge if heights[round(line.y)] == 1):
            if (number := _PAGE_NUMBER.fullmatch(line.text)) and int(number[1] or 0) <= len(pages):
                dropped.add(line)
        kept.append([line for line in page if line not in dropped])
    return kept if any(kept) else pages


def _forms(line: Line, page: int) -> set[tuple[int, str]]:
    """What a header has in common with the others: its height, and all but its page's number."""
    numbers = islice(re.finditer(r"\d{1,4}", line.text), 10)
    counted = (
        f"{line.text[: n.start()]}\0{int(n[0]) - page}{line.text[n.end() :]}" for n in numbers
    )
    return {(round(line.y), text) for text in (line.text, *counted)}


def _edges(page: list[Line], size: float) -> Iterator[Line]:
    """The highest and the lowest lines, if a gap sets them apart from the rest."""
    heights = sorted({round(line.y) for line in page})
    for inward in (heights, heights[::-1]):
        gaps = [abs(one - other) for one, other in pairwise(inward[: EDGE_LINES + 1])]
        count = next((at for at, gap in enumerate(gaps, 1) if gap > size * 1.9), 0)
        yield from (line for line in page if round(line.y) in inward[:count])


def _without_contents(page: list[Line]) -> list[Line]:
    """A table of contents has dots that lead to rising numbers. A price list keeps its lines."""
    ends = {line: _LEADER.split(line.text)[-1] for line in page if _LEADER.search(line.text)}
    numbers = [int(end) for end in ends.values() if end.isdecimal() and len(end) < 5]
    if len(numbers) > 2 and numbers == sorted(numbers):
        return [line for line in page if line not in ends]
    return [line._replace(text=_LEADER.sub(": ", line.text)) for line in page]


def _side_by_side(stacks: list[Stack]) -> list[list[Stack]]:
    """The cells of a table's row, or else each stack alone."""
    rows: list[list[Stack]] = []
    for stack in stacks:
        left, first = rows[-1][-1] if rows else stack, stack[0]
        is_level = first.y < left[-1].y + first.size and left[0].y < stack[-1].y + first.size
        if first.x > left[0].x and is_level and max(len(left), len(stack)) <= MAX_CELL_LINES:
            rows[-1].append(stack)
        else:
            rows.append([stack])
    return rows


class _Layout:
    """What is usual in one document tells where its paragraphs end."""

    def __init__(self, pages: list[list[Line]], size: float) -> None:
        lines = [line for page in pages for line in page]
        body = [line for line in lines if line.size == size]
        lengths = sorted(len(line.text) for line in body) or [0]
        self._size, self._full_length = size, lengths[len(lengths) * 9 // 10]
        # A line that begins in lower case is most likely in the middle of a paragraph.
        steps = [(b.y - a.y) / size for a, b in pairwise(body) if b.text[0].islower()]
        steps = [round(step, 2) for step in steps if 0.9 < step < 2.6]
        self._spacing = _commonest((step, 1) for step in steps) if steps else 1.35
        self._large = sorted({line.size for line in lines if line.size > size * 1.12}, reverse=True)
        self._is_bold = sum(line.is_bold for line in body) > len(body) * 0.8
        self._words = {word for line in lines for word in _WORD.findall(line.text.lower())}
        broken = (_halves(a.text, b.text) for a, b in pairwise(lines))
        self._breaks_words = any("".join(halves) in self._words for halves in broken if halves)

    def stacks(self, page: list[Line]) -> list[Stack]:
        stacks: list[Stack] = []
        for line in page:
            if stacks and self._is_under(stacks[-1][-1], line):
                stacks[-1].append(line)
            else:
                stacks.append([line])
        return stacks

    def table(self, rows: list[list[Stack]]) -> Iterator[Block]:
        cells = [[self._unwrapped(stack) for stack in row] for row in rows]
        cells = [row for at, row in enumerate(cells) if not at or row != cells[0]]
        return blocks.table(cells, has_header=all(stack[0].is_bold for stack in rows[0]))

    def text(self, stacks: Iterable[Stack]) -> Iterator[Block]:
        paragraphs: list[Stack] = []
        for stack in stacks:
            if paragraphs and self._runs_on(paragraphs[-1][-1], stack[0]):
                paragraphs[-1] += stack
            else:
                paragraphs.append(list(stack))
        for lines in paragraphs:
            first = lines[0]
            if first.size in self._large:
                level = min(self._large.index(first.size) + 1, blocks.LOWEST_LEVEL - 1)
                yield Block("label", self._unwrapped(lines), level)
            elif first.is_bold and not self._is_bold and not first.text.startswith("- "):
                yield Block("label", self._unwrapped(lines))
            else:
                yield from self._paragraphs(lines)

    def _is_under(self, above: Line, line: Line) -> bool:
        step, is_large = (line.y - above.y) / line.size, line.size in self._large
        is_close = 0.6 < step < max(self._spacing * 1.12, 1.5 * is_large)
        is_aligned = is_large or abs(line.x - above.x) < line.size * 4
        goes_on = line.text[0].islower() and not _SENTENCE_END.search(above.text)
        same_style = abs(line.size - above.size) < line.size * 0.12 and (
            line.is_bold == above.is_bold or goes_on
        )
        return is_close and is_aligned and same_style and not self._begins_item(above, line)

    def _begins_item(self, above: Line, line: Line) -> bool:
        """A sentence may happen to wrap just before a dash, or before its last word, `30.`."""
        is_amid_sentence = self._is_full(above, line) and not _SENTENCE_END.search(above.text)
        is_wrapped = is_amid_sentence and abs(line.x - above.x) < 1 and not _ITEM.match(above.text)
        return bool(_ITEM.match(line.text)) and not is_wrapped

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the next word had no room on the line."""
        needed = len(line.text) + len(following.text.partition(" ")[0])
        share = 0.6 if line.text.endswith(",") else 0.8  # Counting letters is only a guess.
        return needed * line.size > self._full_length * self._size * share

    def _runs_on(self, last: Line, first: Line) -> bool:
        """Whether a sentence goes on in the next column or on the next page."""
        if _SENTENCE_END.search(last.text) or _ITEM.match(first.text):
            return False
        same_style = (last.size, last.is_bold) == (first.size, first.is_bold)
        return (
            same_style
            and self._is_full(last, first)
            and (first.y < last.y or first.text[0].islower())
        )

    def _paragraphs(self, lines: Stack) -> Iterator[Block]:
        """A short line ends its paragraph, or else is one of several, as in an address."""
        parts = [[lines[0]]]
        for above, line in pairwise(lines):
            if self._is_full(above, line) or line.text[0].islower():
                parts[-1].append(line)
            else:
                parts.append([line])
        texts = [self._unwrapped(part) for part in parts]
        if _ITEM.match(texts[0]):
            yield Block("item", texts.pop(0))
        ended = (text + ("\n\n" if _SENTENCE_END.search(text) else "\n") for text in texts)
        yield from blocks.paragraphs("".join(ended))

    def _unwrapped(self, lines: Stack) -> str:
        parts = [lines[0].text]
        for line in lines[1:]:
            if halves := _halves(parts[-1], line.text):
                if "".join(halves) in self._words or self._breaks_words:
                    parts[-1] = parts[-1][:-1]
            elif not re.search(r"\w[-/]$|[\u2e80-\u9fff\uff00-\uffef]$", parts[-1][-2:]):
                parts.append(" ")
            parts.append(line.text)
        return "".join(parts)


def _halves(above: str, below: str) -> tuple[str, str] | None:
    """The parts of a word that a hyphen at the end of a line divides."""
    if not (above.endswith("-") and above[-2:-1].isalpha() and below[0].islower()):
        return None
    return _WORD.findall(above)[-1].lower(), _WORD.findall(below)[0].lower()
