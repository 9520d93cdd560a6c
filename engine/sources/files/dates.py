"""Dates as exports write them. One with no time zone is taken as UTC."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from engine.errors import BadInput
from engine.text import one_line

_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d./])")
_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS |= {"CET": 1, "CEST": 2, "BST": 1, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_EXCEL_1970 = 25569  # The day number that spreadsheets give 1 January 1970.


class Ambiguous(BadInput):
    def __init__(self, date: str) -> None:
        super().__init__(
            f"has the date {one_line(date, 40)}, which could be day first or month first. Say"
            " which with `--dates dmy` or `--dates mdy`, or with `dates` in a source."
        )


class Dates:
    """Reads one column. `column` gives all of it, and is called only to settle a doubt."""

    def __init__(self, order: str | None, column: Callable[[], Iterable[str]]) -> None:
        self._given, self._column = order, column

    @cached_property
    def _order(self) -> str | None:
        if self._given:
            return self._given
        found = (_NUMERIC.search(value[:80]) for value in self._column())
        orders = {_only_order(int(date[1]), int(date[3])) for date in found if date} - {None}
        return orders.pop() if len(orders) == 1 else None

    def read(self, value: str) -> float | None:
        """Seconds since 1970, or None if this is no date. Raises Ambiguous."""
        with suppress(ValueError, ArithmeticError, OSError):
            date = self._parse(value[:80])
            if 1970 <= date.year < 2200:
                return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
        return None

    def _parse(self, value: str) -> datetime:
        if re.fullmatch(r"\d{5}([.,]\d+)?", value):
            days = float(value.replace(",", ".")) - _EXCEL_1970
            return datetime.fromtimestamp(round(days * 86400), UTC)
        if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}", value):
            return datetime.fromtimestamp(float(value) / (1000 if float(value) > 1e11 else 1), UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(value)
        return _parse_words(_NUMERIC.sub(self._year_first, value, 1))

    def _year_first(self, date: re.Match[str]) -> str:
        first, second, year = int(date[1]), int(date[3]), int(date[4])
        order = _only_order(first, second)
        if not order and first != second and 1 <= min(first, second) <= max(first, second) <= 12:
            order = self._order
            if not order:
                raise Ambiguous(date.string)
        day, month = (first, second) if order == "dmy" else (second, first)
        if not 1 <= month <= 12:
            raise ValueError(date[0])
        return f"{year if year > 99 else year + (2000 if year < 70 else 1900)}-{month:02}-{day:02}"


def _only_order(first: int, second: int) -> str | None:
    if first > 12 >= second:
        return "dmy"
    return "mdy" if second > 12 >= first else None


def _parse_words(value: str) -> datetime:
    from dateutil import parser

    if not re.search(r"\d{4}|[^\W\d]{3}", value):
        raise ValueError(value)
    value = re.sub(r"(GMT|UTC)(?=[+-]\d)|\(.*\)", "", value)  # dateutil reads GMT+2 as UTC-2.
    value = re.sub(r"(\d{4})年(\d+)月(\d+)日", r"\1-\2-\3 ", value)
    # The parser fills what is missing from a default, so a whole date is the same under two.
    first, second = (
        parser.parse(value, default=datetime(1904 + 4 * n, n, n, tzinfo=UTC), tzinfos=_offset)
        for n in (1, 3)
    )
    if first != second:
        raise ValueError(value)
    return first


def _offset(name: str | None, seconds: int | None) -> int:
    if name and seconds is None and name not in _HOURS:
        raise ValueError(f"unknown time zone {name}")
    return _HOURS.get(name or "", 0) * 3600 if seconds is None else seconds
