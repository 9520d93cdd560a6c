"""The numbers, periods, prices and names in a sentence, and whether two sentences disagree."""

import re
from functools import lru_cache
from typing import NamedTuple

from engine.language.words import COMMON, stem, telling, words

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_ONES.split())}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_DAYS_IN = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14}
_DAYS_IN |= {"month": 30, "year": 360}  # Twelve months make a year.
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_WORD = "|".join(_NUMBERS)
_NUMBER = rf"(?:\d{{1,12}}(?:[.,:]\d{{1,3}}){{0,3}}(?!\d)|(?:{_WORD})(?:[ -](?:{_WORD}))?\b)"
_MONEY = r"[$€£¥₹]|(?:pound|dollar|euro|usd|eur|gbp|chf)s?\b"
_FIGURE = re.compile(
    rf"""(?<![\w.])(?:
      (?P<period>(?:{_NUMBER}(?:[ ]?(?:-|–|to|or)[ ]?{_NUMBER})?|an?(?=[ ]))[ -]?
        (?:(?:business|working|calendar)[ ])?(?P<unit>{"|".join(_DAYS_IN)})s?\b)
    | (?P<price>(?:{_MONEY})[ ]?{_NUMBER}|{_NUMBER}[ ]?(?:{_MONEY}))
    | (?P<share>{_NUMBER}[ ]?(?:%|per[ ]?cent\b))
    | (?P<time>\d\d?(?:[.:]\d\d)?[ ]?[ap]m\b)
    | (?P<weekday>{_WEEKDAY})
    | (?P<number>(?!one\b){_NUMBER}))""",
    re.I | re.X,
)
_TOKEN = re.compile(r"\w+(?:[-.@/+]\w+)*")
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|none|stopped|discontinued|unable|nicht|keine?)\b|n['’]t\b", re.I
)
_CLAUSE_END = re.compile(r"[,;:]| [-–—] | (?:but|so|as|because|and) ", re.I)
_CONDITION = re.compile(r"\b(?:if|unless|when|at no|no (?:problem|worries|need))\b", re.I)


class Figure(NamedTuple):
    kind: str
    value: str  # It is the same however the figure is written: two weeks are 14 days.


@lru_cache(4096)
def figures(text: str) -> dict[Figure, str]:
    """Each figure, with the words that give it."""
    found = {}
    for each in _FIGURE.finditer(text):
        kind, scale = each.lastgroup or "", _DAYS_IN.get((each["unit"] or "").lower(), 1)
        numbers = re.findall(_NUMBER, each[0].lower()) or ["1"]
        value = "-".join(f"{_value(number) * scale:.12g}" for number in numbers)
        found[Figure(kind, each[0].lower() if kind == "weekday" else value)] = each[0]
    return found


@lru_cache(4096)
def names(text: str) -> frozenset[str]:
    """Capitalised words within a sentence, codes, mail addresses and links, as stems."""
    found = set()
    for token in _TOKEN.finditer(text):
        word, before = token[0], text[max(0, token.start() - 3) : token.start()].rstrip(' "“(*-•')
        is_inside = bool(before) and before[-1] not in ".!?\n"
        is_code = bool(re.search(r"[^\W\d]-?\d|@|\w\w\.[^\W\d]{2}|\d{5}", word))
        is_name = word[0].isupper() and (is_inside or word[1:2].isupper())
        if is_code or (is_name and word.lower() not in COMMON and not figures(word)):
            found.add(word.lower() if is_code else stem(word.lower()))
    return frozenset(found)


def has_code(text: str) -> bool:
    """Whether it has a bare number, or a mix of letters and digits, which may be one person's."""
    is_bare = (each.kind == "number" for each in figures(text))
    return any(is_bare) or any(re.search(r"[\d@]", each) for each in names(text))


@lru_cache(256)
def tokens(text: str) -> frozenset[str]:
    """Every form in which `names` or `telling` could give a word of this text."""
    whole = {token.lower() for token in _TOKEN.findall(text)}
    return frozenset([*whole, *map(stem, [*whole, *words(text)])])


def other_figures(old: str, new: str) -> list[tuple[str, str]]:
    """Pairs of figures of one kind, where each text has one that the other lacks."""
    before, after = figures(old), figures(new)
    gone = [each for each in before if each not in after]
    come = [each for each in after if each not in before]
    return [(before[a], after[b]) for a in gone for b in come if a.kind == b.kind]


def other_names(one: str, other: str) -> bool:
    """Postage to France is another subject than postage to Ireland."""
    ours, theirs = names(one), names(other)
    return bool(ours and theirs) and not (ours & tokens(other) or theirs & tokens(one))


def reverses(one: str, other: str) -> bool:
    """Whether one denies what the other states."""
    for denying, stating in ((one, other), (other, one)):
        for denied in () if _is_negated(stating) else _denied(denying):
            stated = _stems(stating)
            shared = len(denied & stated)
            if shared >= min(2, len(stated)) and shared > min(len(denied), len(stated)) / 2:
                return True
    return False


def disagree(one: str, other: str) -> bool:
    return bool(other_figures(one, other)) or reverses(one, other)


@lru_cache(4096)
def _is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


@lru_cache(4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(telling(text))


@lru_cache(4096)
def _denied(text: str) -> list[set[str]]:
    clauses = (each for each in _CLAUSE_END.split(text) if not _CONDITION.search(each))
    return [set(telling(each)) for each in clauses if _NEGATION.search(each)]


def _value(number: str) -> float:
    if not number[0].isdigit():
        return sum(_NUMBERS[word] for word in re.split("[ -]", number) if word in _NUMBERS)
    whole, decimals, *_ = *re.split(r"[.,:](?=\d\d?$)", number), ""
    return float(f"{re.sub('[.,:]', '', whole)}.{decimals}0")
