"""Facts that need no digit: periods, named days and months, and sums written in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.domain.flag import FlagKind


class Fact(NamedTuple):
    kind: FlagKind | None  # It is None for what is never flagged, such as a bare number.
    text: str
    needs: tuple[str, ...]  # Any one of these keys, found elsewhere, bears it out.
    gives: tuple[str, ...] = ()  # The keys that it bears out, where they differ from `needs`.


def _table(rows: str) -> list[list[str]]:
    return [row.split() for row in rows.split(",")]


# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_ROWS = _table(
    "january jan januar janvier enero gennaio janeiro januari,"
    "february feb februar février febrero febbraio fevereiro februari,"
    "march mar märz mars marzo março maart, april apr avril abril aprile,"
    "may mai mayo maggio maio mei, june jun juni juin junio giugno junho,"
    "july jul juli juillet julio luglio julho, august aug août agosto augustus,"
    "september sep sept septembre septiembre settembre setembro,"
    "october oct oktober octobre octubre ottobre outubro,"
    "november nov novembre noviembre novembro,"
    "december dec dezember décembre diciembre dicembre dezembro"
)
MONTHS = {name: number for number, row in enumerate(_MONTH_ROWS, 1) for name in row}
_UNIT_ROWS = _table(
    "1 minute minuten minuto minuti, 60 hour stunde stunden heure hora 時間 小时,"
    "1440 day tage tagen werktage werktagen jour día dia giorni dagen werkdagen 営業日 日間 天,"
    "10080 week woche wochen semaine semana settimane weken 週間,"
    "43800 month monate monaten mois meses mesi maanden, 525600 year jahre jahren años"
)
_MINUTES = {name: int(size) for size, *names in _UNIT_ROWS for name in names}
[_ONES, _TENS] = _table(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen, twenty thirty forty fifty sixty seventy eighty ninety"
)
_NUMBERS = {word: n for n, word in enumerate(_ONES)} | {"a": 1, "an": 1}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SIGNS = {"dollar": "$", "buck": "$", "euro": "€", "pound": "£", "quid": "£", "percent": "%"}

_WORD = rf"(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(_ONES + _TENS)})"
_COUNT = rf"(?:\d{{1,3}}|{_WORD})"
_PERIOD = re.compile(
    r"(?<![a-z0-9.,])(?:(within|in|takes?|allow|up to|next) (?:about |around |another )?)?"
    rf"({_COUNT}|an?(?= ))(?: ?(?:-|–|to|or|bis|à|a) ?({_COUNT}))?(?: \(\d+\))?[ -]?"
    r"(?:business |working |calendar |more |extra )?\Z"
)
_SUM = re.compile(rf"\b(?:(?:{_WORD}|a) hundred (?:and )?(?:{_WORD} )?|{_WORD} )\Z")
_NO_COMMITMENT = re.compile(r" (?:ago|a day|a week|a year|late|old)\b")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# These commit to a time only after a word such as `by`. The phrases below always do.
_NAMES = (*_DAYS, *(row[0] for row in _MONTH_ROWS), "q1", "q2", "q3", "q4")
_LEAD = re.compile(r"\b(?:by|on|in|for|until|before|this|next|early|mid|late|end of)[ -]\Z")
_PHRASES = (
    *("tomorrow", "tonight", "later today", "by today", "end of the day", "next quarter"),
    *("next week", "later this week", "end of the week", "end of this week", "next year"),
    *("next month", "later this month", "end of the month", "later this year"),
    *("couple of hours", "couple of days", "couple of weeks", "this afternoon", "this evening"),
    "yesterday",
)
_WORDS = {word: re.compile(f"{word}s?(?![a-z])") for word in (*_MINUTES, *_SIGNS)}
_WORDS |= {word: re.compile(rf"{word}\b") for word in (*_NAMES, *_PHRASES)}


def scan(text: str) -> Iterator[Fact]:
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    for word in filter(lower.__contains__, _WORDS):  # Far quicker than one expression for all.
        read = _counted if word in _MINUTES or word in _SIGNS else _named
        for found in _WORDS[word].finditer(lower):
            before = lower[found.start() - 1 : found.start()]
            if not (before.isascii() and before.isalpha()):
                yield read(text, lower, word, *found.span())


def _named(text: str, lower: str, name: str, at: int, end: int) -> Fact:
    # A month with its day is a date of its own, and `may` is mostly a verb.
    other = name in MONTHS and (lower[end : end + 2].strip().isdigit() or text[at:end] == "may")
    binding = name in _PHRASES or (not other and _LEAD.search(lower, max(at - 8, 0), at))
    key = f"month {MONTHS[name]}" if name in MONTHS else name
    return Fact(FlagKind.DATE if binding else None, text[at:end], (key,))


def _counted(text: str, lower: str, name: str, at: int, end: int) -> Fact:
    """The period or the sum that ends in this unit. Two weeks bear out 14 days."""
    found = (_SUM if name in _SIGNS else _PERIOD).search(lower, max(at - 48, 0), at)
    if not found:
        return Fact(None, text[at:end], ())
    if name in _SIGNS:
        value = f"{_number(found[0]):.2f}"
        key = _SIGNS[name] + value
        idiom = key == "%100.00"
        return Fact(
            None if idiom else FlagKind.AMOUNT, text[found.start() : end], (key, value), (key,)
        )
    lead, *counts = found.groups()
    lengths = [f"{_number(count) * _MINUTES[name]} minutes" for count in counts if count]
    vague = counts[0] in ("a", "an", "one") or _MINUTES[name] == 1
    binding = (lead or not vague) and not _NO_COMMITMENT.match(lower, end)
    binding = binding and not lower.endswith(("last ", "past "), 0, found.start())
    quoted = text[found.start(2) : end]
    return Fact(FlagKind.DATE if binding else None, quoted, (lengths[-1],), tuple(lengths))


def _number(words: str) -> int:
    total = 0
    for word in re.findall(r"\w+", words):
        plain = int(word) if word.isdecimal() else _NUMBERS.get(word, 0)
        total = total * 100 if word == "hundred" else total + plain
    return total
