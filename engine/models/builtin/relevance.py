"""Whether a passage really answers a message. Search only says which come closest."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.domain.knowledge import Passage
from engine.language.sentences import sentences
from engine.language.words import stem
from engine.text import fold

REACH = 3  # How many other meaningful words may stand among a phrase's own.
SHARED_WORDS = 3  # With no phrase to go by, a question must share this many words with a passage,
SHARED_PART = 0.75  # and this part of its own.

_NEGATION = re.compile(r"n['’]t\b|\b(?:never|cannot|cant|unable|no longer|(?:do|does|did|has)nt)\b")
_ADJECTIVE = re.compile(r"(?<=\w)-\w+ing\b")  # A self-tracking mount asks for no tracking.
_TRIED = {"tri", "alread"}  # As stems.
_FILLER = frozenset(
    """
    a about also am an and any are as at be been but by ca can could did do does for from get had
    has have hello hi how i if in is it its just ll m me my of on or our please s should so some
    still than thank thanks that the their them then there these they this to us ve was we were
    what which will with wo would yet you your
    """.split()  # noqa: SIM905
)


def best(message: str, passages: Sequence[Passage]) -> Passage | None:
    """The passage that fits best, if any fits."""
    lines = [_words(line) for line in sentences(message)]
    scored = [(_score(lines, passage), passage) for passage in passages]
    score, passage = max(scored, key=lambda each: each[0], default=(0, None))
    return passage if score else None


def _score(lines: list[list[str]], passage: Passage) -> float:
    phrases, text = _read(passage.title, passage.text)
    named = {word for phrase in phrases for word in phrase}
    score = 0.0
    for line in lines:
        said = set(line)
        matched = sum(len(each) for each in phrases if each <= said and _says(line, each))
        if matched and said & _TRIED:  # The usual answer is what has failed them.
            return 0
        score += matched
        shared = len(said & (text | named))
        if said & named and shared >= max(SHARED_WORDS, SHARED_PART * len(said)):
            score += 1
    return score


def _says(line: list[str], phrase: frozenset[str]) -> bool:
    """Whether a phrase's words stand close together, and are not denied."""
    if len(phrase) == 1:  # One word proves little, unless little else was said.
        return len(line) <= 2
    width = len(phrase) + REACH
    return any(
        phrase <= set(line[at : at + width]) and ("not" in phrase or line[at - 1 : at] != ["not"])
        for at, word in enumerate(line)
        if word in phrase
    )


@lru_cache(1024)
def _read(title: str, text: str) -> tuple[list[frozenset[str]], frozenset[str]]:
    phrases = (frozenset(_words(phrase)) for phrase in re.split(r"[,;?/]| or ", title))
    return [phrase for phrase in phrases if phrase], frozenset(_words(text))


def _words(text: str) -> list[str]:
    plain = _NEGATION.sub(" not", _ADJECTIVE.sub("", fold(text)))
    return [stem(word) for word in re.findall(r"[^\W\d_]+", plain) if word not in _FILLER]
