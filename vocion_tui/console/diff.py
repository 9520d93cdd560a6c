"""Word-level differences, inline or side by side. Markers make them readable without colour."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from rich.text import Span, Text

from engine.text import visible
from vocion_tui.console.text import line, stretches, to_width, wrap

Kind: TypeAlias = Literal["same", "removed", "added"]
Piece: TypeAlias = tuple[Kind, str]

MARKERS = {"same": ("", ""), "removed": ("[-", "-]"), "added": ("{+", "+}")}
MAX_TOKENS = 1500  # Matching is quadratic. Longer stretches go by lines, then as a whole.
MIN_SHARED = 0.3  # With less in common, single words that happen to match are only noise.
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces, so go by the character.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"


class Marks(NamedTuple):
    """What to pick out in the newer text."""

    flagged: Sequence[str] = ()  # Wherever they occur.
    spans: Sequence[Span] = ()

    def moved(self, by: int) -> "Marks":
        return self._replace(spans=[span.move(by) for span in self.spans])


UNMARKED = Marks()


def _words(text: str) -> list[str]:
    """Each word or other grapheme, with the spaces after it. `regex` has \\X, but takes 6 MiB."""
    marks = "".join(sorted(c for c in set(text) if unicodedata.category(c)[0] == "M"))
    grapheme = f"(?:[🇦-🇿]{{2}}|.)(?:[{marks}🏻-🏿\u200c]|\u200d.?)*"
    word = rf"(?:(?![{_UNSPACED}])(?:(?=\w){grapheme}|['’.,](?=\w)))+"
    return re.findall(rf"\n|(?:{word}|{grapheme}) *", text)


@lru_cache(maxsize=16)
def changes(before: str, after: str) -> list[Piece]:
    """Without the removed parts they spell `after`, and without the added ones `before`."""
    if before == after:
        return [("same", after)]
    found: list[Piece] = []
    old_lines, new_lines = before.splitlines(keepends=True), after.splitlines(keepends=True)
    short = len(before) + len(after) < MAX_TOKENS * 4
    for same, old, new in [(False, before, after)] if short else _match(old_lines, new_lines):
        words = [(same, old, new)]
        if not same and len(old) + len(new) < MAX_TOKENS * 20:
            matched = list(_match(_words(old), _words(new)))
            shared = sum(len(text) for same, text, _ in matched if same)
            words = matched if shared >= MIN_SHARED * min(len(old), len(new)) else words
        for same, old, new in words:
            found += [("same", new)] if same else _replaced(old, new)
    return [change for change in found if change[1]]


def _match(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    from difflib import SequenceMatcher

    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    yield True, start, start
    if max(len(old), len(new)) > MAX_TOKENS:
        yield False, "".join(old), "".join(new)
    else:
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            yield tag == "equal", "".join(old[a:b]), "".join(new[c:d])
    yield True, end, end


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _replaced(old: str, new: str) -> list[Piece]:
    """Words carry their spaces, so a word or a space that both sides share is taken back out."""
    word = "".join(_words(old[:80])[:1]).rstrip(" ")
    if word != "".join(_words(new[:80])[:1]).rstrip(" ") or len(word) > 40:
        word = ""
    old, new = old[len(word) :], new[len(word) :]
    end = len(old) - int(space := old.endswith(" ") and new.endswith(" ")), len(new) - space
    return [
        ("same", word),
        ("removed", old[: end[0]]),
        ("added", new[: end[1]]),
        ("same", " " * space),
    ]


def inline(before: str, after: str, marks: Marks = UNMARKED) -> Iterator[Text]:
    """`Hi Dana, we [-will-]{+have+} …`"""
    return _lines(changes(before, after), marks)


def side_by_side(before: str, after: str, width: int, marks: Marks = UNMARKED) -> Iterator[Text]:
    half = (width - 3) // 2
    for block in _blocks(changes(before, after)):
        kept = [change for change in block if change[0] != "removed"]
        old = _lines([change for change in block if change[0] != "added"], UNMARKED)
        new, marks = _lines(kept, marks), marks.moved(-sum(len(text) for _, text in kept))
        columns = ((row for each in side for row in wrap(each, half)) for side in (old, new))
        for left, right in zip_longest(*columns, fillvalue=Text()):
            yield line(_cell(left, half), (" │ ", "line"), _cell(right, half))


def of_files(before: str, after: str, context: int = 2) -> Iterator[Text]:
    """The changed lines of a file, each with `+` or `-`, and a few around them."""
    from difflib import unified_diff

    rows = list(unified_diff(before.splitlines(), after.splitlines(), n=context, lineterm=""))
    for row in rows[3:]:
        style = {"+": "good", "-": "bad"}.get(row[0], "muted")
        yield line(("  …" if row[0] == "@" else f"{row[0]} {row[1:]}", style))


def _cell(text: Text, width: int) -> Text:
    text = text.copy()
    text.rstrip()
    return to_width(text, width)


def _blocks(found: list[Piece]) -> Iterator[list[Piece]]:
    """Cut at the line ends that both sides share, so that the columns stay level."""
    block: list[Piece] = []
    for kind, text in found:
        if kind == "same" and "\n" in text:
            first, _, text = text.partition("\n")
            middle, newline, text = text.rpartition("\n")
            yield [*block, ("same", f"{first}\n")]
            yield [("same", middle + newline)]
            block = []
        block.append((kind, text))
    yield block


def _shown(kind: Kind, text: str) -> str:
    """A line break at the edge of a change would be easy to miss, so it gets a sign."""
    return visible(text) if kind == "same" else re.sub(r"\A\n|\n\Z", "↵\n", visible(text))


def _lines(found: list[Piece], marks: Marks) -> Iterator[Text]:
    whole, spans = [], []
    at = read = 0  # In what is shown, and in the newer text.
    for kind, text in found:
        opening, closing = MARKERS[kind]
        whole.append(f"{opening}{_shown(kind, text)}{closing}")
        if kind != "same":
            spans.append(Span(at, at + len(whole[-1]), kind))
        if kind != "removed":
            for start, end, style in marks.spans:
                if start < read + len(text) and end > read:
                    edges = (text[: max(0, edge - read)] for edge in (start, end))
                    a, b = (at + len(opening) + len(_shown(kind, each)) for each in edges)
                    spans.append(Span(a, b, style))
            read += len(text)
        at += len(whole[-1])
    plain, flagged = "".join(whole), [visible(text) for text in marks.flagged if text.strip()]
    for start, end in stretches(plain):
        inside = [
            Span(max(a, start) - start, min(b, end) - start, kind)
            for a, b, kind in spans
            if a < end and b > start
        ]
        row = Text(plain[start:end], spans=inside, end="")
        if flagged:
            row.highlight_words(flagged, "flag", case_sensitive=False)
        row.highlight_regex(r"<U\+[0-9A-F]{4,5}>", "alarm")
        yield row
