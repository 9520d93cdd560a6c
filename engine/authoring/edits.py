"""How far apart two texts are, and what an edit did to a text, phrase by phrase."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from engine.text import plain

MAX_SENTENCES = 200  # Of a text, when its edits are listed.
ALIKE = 0.4  # The share of words from which one sentence counts as a rewording of another.

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts that are counted by character.
_WORD = re.compile(rf"\[\w+\]|[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:['’.,@/:-]+[^\W{_UNSPACED}]+)*")
_TOKEN = re.compile(rf"{_WORD.pattern}|\n|\S")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def distance(one: str, other: str) -> int:
    """The words, marks and line breaks to delete and to type, to make one text of the other."""
    old, new = _TOKEN.findall(one.strip()), _TOKEN.findall(other.strip())
    places: dict[str, int] = {}
    for at, token in enumerate(old):
        places[token] = places.get(token, 0) | 1 << at
    # The longest common subsequence, a row at a time: each zero bit is a token that is kept.
    row = ones = (1 << len(old)) - 1
    for token in new:
        matched = row & places.get(token, 0)
        row = ((row + matched) | (row - matched)) & ones
    return len(new) - len(old) + 2 * row.bit_count()


def sentences(text: str) -> list[str]:
    found = (" ".join(part.split()) for part in _SENTENCE_END.split(text))
    return [each for each in found if _WORD.search(each)][:MAX_SENTENCES]


def changes(before: str, after: str) -> Iterator[tuple[str, str]]:
    """Each sentence that was taken out, and the one put in its place. Either may be empty."""
    old, new = sentences(before), sentences(after)
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        removed = [each for each in old[a:b] if each not in new]  # The rest only moved.
        added = [each for each in new[c:d] if each not in old]
        for sentence in list(removed):
            nearest = max(added, key=lambda each: _likeness(sentence, each), default="")
            if is_rewording(sentence, nearest):
                removed.remove(sentence)
                added.remove(nearest)
                yield sentence, nearest
        if len(removed) == len(added) == 1:
            yield removed[0], added[0]
        else:
            yield from ((each, "") for each in removed)
            yield from (("", each) for each in added)


def is_rewording(old: str, new: str) -> bool:
    return _likeness(old, new) >= ALIKE


def _likeness(one: str, other: str) -> float:
    first, second = set(words(plain(one))), set(words(plain(other)))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def core(old: str, new: str) -> tuple[str, str]:
    """Two sentences without the words that they begin and end with alike."""
    first, second = words(old), words(new)
    if first == second or not (first and second):
        return old, new
    head = _shared(first, second)
    tail = _shared(first[head:][::-1], second[head:][::-1])

    def middle(text: str) -> str:
        found = list(_WORD.finditer(text))
        kept = found[head : len(found) - tail]
        return text[kept[0].start() : kept[-1].end()] if kept else ""

    return middle(old), middle(new)


def _shared(first: list[str], second: list[str]) -> int:
    """How many words the two begin with alike."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))
