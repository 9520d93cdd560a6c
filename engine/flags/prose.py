"""Where a text's sentences are, and which of their clauses state something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.language import letters

_BREAK = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"'”’)*]))(?<!\b[A-Z]\.)(?<!\.[a-z]\.)(?<!\b[MD][rs]\.)(?<!\bMrs\.)"
    r"(?<!\bvs\.)(?<!\bSt\.)(?<!^\d\.)(?<!^\d\d\.)[ \t]+|(?<=[。！？])|\n",
    re.M,
)
_MARKER = re.compile(r"\s*(?:(?:[-*•>]|#+|\d{1,2}[.)])\s+)?")
WRAPPED = 55  # A line this long that stops in mid-sentence goes on in the next.
_NAME_AFTER = re.compile(r"(?<=,) [A-ZÀ-Þ]\w+[.!,]")
MAX_GREETING = 5  # Words.
MAX_NAME_LINE = 8  # Words. A longer line below the sign-off is read as a sentence.

_CLAUSE = re.compile(
    r"[;:(—–]|\)| - |,(?!\d)|\b(?:but|because|due to|caused by|however|although|whereas"
    r"|so(?= (?:I|we|you|it|the\w*)\b)"
    r"|and(?= (?:I|we|you|your|it|they|there|that|this|do|don|please)\b)"
    r"|(?:confirm|know|say|tell you|inform you|note|aware|assured|report|share) that)\b"
    r"|(?<=sorry) (?=(?:that )?our )"
    r"|(?=\b(?:if|unless|once|as long as|as soon as|rather than|instead of|which|when)\b)",
    re.I,
)


class Span(NamedTuple):
    start: int
    end: int

    def on_one_line(self, text: str) -> str:
        return " ".join(text[self.start : self.end].split())


def spans(text: str) -> Iterator[Span]:
    """Each sentence, list item or short line, without its bullet."""
    start = line = 0
    for found in _BREAK.finditer(f"{text}\n"):
        at = found.start()
        if found[0] == "\n":
            is_wrapped, line = _goes_on(text[line:at].rstrip(), text[at + 1 : at + 5]), at + 1
            if is_wrapped:
                continue
        piece = text[start:at].rstrip()
        if any(map(str.isalnum, piece)) and (marker := _MARKER.match(piece)):
            yield Span(start + marker.end(), start + len(piece))
        start = found.end()


def sentences(text: str) -> list[str]:
    return [span.on_one_line(text) for span in spans(text)]


def clauses(sentence: str) -> list[str]:
    return [part for each in _CLAUSE.split(sentence) if (part := each.strip())]


def greeting_of(text: str) -> str:
    """With the name that may follow its comma, as in "Hello, Dana."."""
    greeting = letters.parts(text).greeting
    at = text.find(greeting)
    if not greeting or at < 0 or len(greeting.split()) > MAX_GREETING:
        return ""
    name = _NAME_AFTER.match(text, at + len(greeting)) if " " not in greeting else None
    return greeting + name[0] if name else greeting


def reply_spans(text: str) -> Iterator[tuple[Span, bool]]:
    """Each sentence of a reply, and whether it is part of the greeting or the sign-off."""
    letter, greeting = letters.parts(text), greeting_of(text)
    opened = text.find(greeting) + len(greeting)
    closed = text.rfind(letter.closing.split("\n")[0]) if letter.closing else -1
    if opened:
        yield Span(opened - len(greeting), opened), True
    for start, end in spans(text[opened:]):
        span, words = (
            Span(opened + start, opened + end),
            text[opened + start : opened + end].split(),
        )
        is_name = len(words) <= (3 if words[-1].endswith(".") else MAX_NAME_LINE)
        yield span, 0 <= closed <= span.start and is_name


def _goes_on(line: str, following: str) -> bool:
    if not line or line[-1] in ".!?:" or not following[:1].isalnum():
        return False
    is_item = re.match(r"\d{1,2}[.)] ", following)
    return not is_item and (len(line) >= WRAPPED or (following[0].islower() and line[-1] != ","))
