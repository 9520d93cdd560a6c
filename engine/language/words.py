"""The words that tell what a text is about."""

import re
import unicodedata
from functools import lru_cache

from engine.text import fold

# Scripts that put no space between words, or that join endings to them: Thai, Lao, Myanmar,
# Khmer, kana, Han and Hangul. They are read as overlapping pairs of characters.
UNSPACED = re.compile(
    "[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\U00020000-\U0003134f]+"
)
_COMMON = """
a about after again all already also am an and any anyone anything are aren as at be because been
before being both but by can cannot could couldn d dear did didn do does doesn doing don each for
from further had hadn has hasn have haven having he hello her here hers hey hi him his how i if in
into is isn it its just kind kindly let ll m me more most much my myself no nor not now of on once
only or other our ours own please re really regards s same she should shouldn sincerely so some
someone something still such t than thank thanks that the their theirs them then there these they
this those through to too until us ve very was wasn we were weren what when where which while who
whom why will with won would wouldn yet you your yours
"""
COMMON = frozenset(_COMMON.split())

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ing|ie[sd]|ed|es|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(\w)\1$")


def words(text: str) -> list[str]:
    """All of them, in lower case and in order."""
    text = UNSPACED.sub(lambda run: f" {' '.join(pairs(run[0]) or run[0])} ", fold(text))
    marks = {ord(each): " " for each in set(text) if unicodedata.category(each)[0] not in "LNM"}
    return [word for word in text.translate(marks).split() if any(map(str.isalnum, word))]


def telling(text: str) -> list[str]:
    """The stems of the words that are not common, in order."""
    return [stem(word) for word in words(text) if word not in COMMON]


@lru_cache(8192)
def stem(word: str) -> str:
    """A rough stem, which is only good for comparing with another."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


def pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
