"""Dates as people write them in English, for snoozes, reminders and promises alike.

All times are the operator's local ones. A day without a time means its morning.
"""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

MORNING, EVENING = time(9), time(17)
LATELY = timedelta(60)  # A date without a year that passed this lately is not next year's.

_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_COUNTS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS = {word: number for number, word in enumerate(_COUNTS.split(), 1)}
_NUMBERS |= {"a couple of": 2, "a couple": 2, "couple of": 2, "an": 1, "a": 1}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30}
_TIMES_OF_DAY = {"morning": 9, "noon": 12, "midday": 12, "lunchtime": 12, "afternoon": 14}
_TIMES_OF_DAY |= {"evening": 18, "night": 20, "eod": 17, "cob": 17, "close of business": 17}
_TIMES_OF_DAY |= {"end of day": 17, "end of the day": 17, "end of business": 17, "first thing": 9}

WEEKDAY = (
    r"(?:mon|tue|tues|wed|weds|thu|thur|thurs|fri|sat|sun"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?"
_NAMED = rf"(?:(?P<weekday>{WEEKDAY}),? )?(?:the )?"
_NUMBER = rf"(?:\d{{1,4}}|(?:{'|'.join(_NUMBERS)})\b)"
_TIME = (
    r"(?:(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?"
    r"|(?P<hour24>\d\d?):(?P<minute24>\d\d)\b|(?<=at )(?P<bare>\d\d?)(?![\w/.:-])"
    rf"|(?P<part>{'|'.join(_TIMES_OF_DAY)})\b)"
)
_TIME_AFTER = re.compile(rf",? (?:at |by |before |around |in the |@ ?)?{_TIME}")
_TIME_BEFORE = re.compile(rf"\b{_TIME},? (?:on )?$")
_TIME_ALONE = re.compile(rf"\b{_TIME}")

Moment = date | datetime
Rule = Callable[[re.Match[str], datetime], list[Moment]]


class Mention(NamedTuple):
    start: int
    end: int
    readings: list[float]  # The earliest first. There are two for 3/4, and none for 31 February.
    is_period: bool = False  # Such as "3 days", which names no day.


def written(at: float) -> str:
    """As in "Friday 8 January 2027, 09:00"."""
    return f"{_local(at):%A} {_local(at).day} {_local(at):%B %Y, %H:%M}"


def mentions(text: str, now: float) -> Iterator[Mention]:
    """The dates in a text that is in lower case, in order, as someone meant them at `now`."""
    then, done = _local(now), 0
    found = [(match, rule) for pattern, rule in _RULES for match in re.finditer(pattern, text)]
    for match, rule in sorted(found, key=lambda each: (each[0].start(), -each[0].end())):
        start, end = match.span()
        if start < done:
            continue
        clock = _TIME_AFTER.match(text, end) or _TIME_BEFORE.search(text, done, start)
        if clock:
            start, end = min(start, clock.start()), max(end, clock.end())
        done, times = end, []
        with suppress(ValueError, OverflowError, OSError):
            times = sorted({_at(each, clock, then).timestamp() for each in rule(match, then)})
        yield Mention(start, end, times, rule is _period)
    if not found and (clock := _TIME_ALONE.search(text)):
        times = []
        with suppress(ValueError):
            today = datetime.combine(then, _time(clock))
            times = [(today + timedelta(today <= then)).timestamp()]
        yield Mention(*clock.span(), times)


def _local(at: float) -> datetime:
    """It has no zone, so that adding days to it keeps the time of day when the clocks change."""
    return datetime.fromtimestamp(at, UTC).astimezone().replace(tzinfo=None)


def _at(moment: Moment, clock: re.Match[str] | None, now: datetime) -> datetime:
    if clock:
        return datetime.combine(moment, _time(clock))
    if isinstance(moment, datetime):
        return moment
    return datetime.combine(moment, EVENING if moment == now.date() else MORNING)


def _time(clock: re.Match[str]) -> time:
    if clock["part"]:
        return time(_TIMES_OF_DAY[clock["part"]])
    if clock["hour24"]:
        return time(int(clock["hour24"]), int(clock["minute24"]))
    hour = int(clock["hour"] or clock["bare"])
    if clock["bare"]:  # Nobody means three in the night.
        return time(hour + 12 if 0 < hour < 7 else hour)
    if not 0 < hour <= 12:
        raise ValueError(clock[0])
    return time(hour % 12 + 12 * (clock["half"] == "p"), int(clock["minute"] or 0))


def _near(found: re.Match[str], now: datetime) -> list[Moment]:
    if part := found["part"]:
        return [datetime.combine(now, time(_TIMES_OF_DAY[part]))]
    days = 2 if "after" in found[0] else {"today": 0, "yesterday": -1}.get(found[0], 1)
    return [now.date() + timedelta(days)]


def _weekday(found: re.Match[str], now: datetime) -> list[Moment]:
    """With "next" it is the one in next week. Today's own name, alone, means a week from now."""
    days = _WEEKDAYS.index(found["weekday"][:3]) - now.weekday()
    if "next" in found[0]:
        return [now.date() + timedelta(days + 7)]
    return [now.date() + timedelta(days % 7 or (0 if "this" in found[0] else 7))]


def _weeks_after(found: re.Match[str], now: datetime) -> list[Moment]:
    """As in "a week on Friday"."""
    weeks = _NUMBERS.get(found["count"]) or int(found["count"])
    days = (_WEEKDAYS.index(found["weekday"][:3]) - now.weekday()) % 7
    return [now.date() + timedelta(days + 7 * weeks)]


def _week(found: re.Match[str], now: datetime) -> list[Moment]:
    if "weekend" in found[0]:
        day = 5
    else:
        day = 4 if re.search("end|this|eow", found[0]) else 2 if "mid" in found[0] else 0
    days = day - now.weekday()
    weeks = ("next" in found[0]) + ("after" in found[0])
    return [now.date() + timedelta(days + 7 * weeks if weeks else days % 7)]


def _month(found: re.Match[str], now: datetime) -> list[Moment]:
    if name := found["month"]:
        ahead = (_MONTHS.index(name[:3]) + 1 - now.month) % 12
    else:
        ahead = "next" in found[0]
    return [_months_on(now.date(), ahead, 31 if re.search("end|this", found[0]) else 1)]


def _period(found: re.Match[str], now: datetime) -> list[Moment]:
    """Of a range such as "3 to 5 days", the end counts."""
    count, unit = _NUMBERS.get(found["count"]) or int(found["count"] or 1), found["unit"]
    if unit.startswith("mo"):
        return [_months_on(now.date(), count, now.day)]
    if unit[0] in "mh":
        return [_local(now.timestamp() + count * (60 if unit[0] == "m" else 3600))]
    days = count * {"d": 1, "w": 7, "f": 14, "y": 365}[unit[0]]
    if found["working"] and unit[0] == "d" and count:
        following = (now.date() + timedelta(ahead) for ahead in range(1, 2 * count + 3))
        return [[day for day in following if day.weekday() < 5][count - 1]]
    return [now.date() + timedelta(days)]


def _calendar(found: re.Match[str], now: datetime) -> list[Moment]:
    month, day = _MONTHS.index(found["month"][:3]) + 1, int(found["day"])
    return _on_weekday(found, [_in_year(found["year"], month, day, now)])


def _numeric(found: re.Match[str], now: datetime) -> list[Moment]:
    first, second, days = int(found["first"]), int(found["second"]), []
    for month, day in ((first, second), (second, first)):
        with suppress(ValueError):
            days.append(_in_year(found["year"], month, day, now))
    return _on_weekday(found, days)


def _ordinal(found: re.Match[str], now: datetime) -> list[Moment]:
    day = int(found["day"])
    days = (_months_on(now.date(), ahead, day) for ahead in range(3))
    return _on_weekday(found, [each for each in days if each.day == day and each >= now.date()][:1])


def _iso(found: re.Match[str], now: datetime) -> list[Moment]:
    text = found[0].upper().replace("/", "-")
    if "T" not in text:
        return [date(*map(int, text.split("-")))]
    return [_local(datetime.fromisoformat(text).timestamp())]


def _on_weekday(found: re.Match[str], days: list[date]) -> list[Moment]:
    """A weekday that is written beside a date settles which date it is."""
    fitting = [day for day in days if _WEEKDAYS[day.weekday()] == (found["weekday"] or "")[:3]]
    return [*(fitting or days)]


def _in_year(year: str | None, month: int, day: int, now: datetime) -> date:
    if year:
        return date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    for candidate in range(now.year - 1, now.year + 2):
        with suppress(ValueError):
            if (found := date(candidate, month, day)) >= now.date() - LATELY:
                return found
    raise ValueError(day)


def _months_on(start: date, months: int, day: int) -> date:
    """That day of a later month or, if the month is shorter, its last."""
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(day, monthrange(year, month + 1)[1]))


_RULES: tuple[tuple[str, Rule], ...] = (
    (
        r"\b(?:today|yesterday|(?:day after )?(?:tomm?orr?ow|tmrw?)"
        r"|(?:this |to)(?P<part>morning|afternoon|evening|night))\b",
        _near,
    ),
    (
        rf"\b(?:next week,? (?:on )?|next |this |coming )*(?P<weekday>{WEEKDAY})"
        r"(?: (?:of )?(?:next|this) week)?",
        _weekday,
    ),
    (
        r"\b(?:(?:(?:end|start|beginning|middle) of |early |mid[ -])?(?:next|this) week(?:end)?"
        r"|end of (?:the )?week|eow|weekend|week after next)\b",
        _week,
    ),
    (rf"\b(?P<count>{_NUMBER}) weeks? (?:on|from) (?P<weekday>{WEEKDAY})", _weeks_after),
    (rf"\b(?:(?:end of )?(?:next|this) month|end of (?:the )?month|end of {MONTH})\b", _month),
    (
        rf"(?<![\w.,/:-])(?:{_NUMBER} ?(?:-|–|to|or) ?)?(?P<count>{_NUMBER}) ?"
        r"(?P<working>(?:business|working|work) ?)?(?:calendar )?(?P<unit>m|mins?|minutes?|h|hrs?"
        r"|hours?|d|days?|w|wks?|weeks?|fortnights?|mo|months?|years?)\b(?:'s?)?(?: time)?",
        _period,
    ),
    (r"\bnext (?P<count>)(?P<working>business|working) (?P<unit>day)\b", _period),
    (rf"\b{_NAMED}{_DAY}(?: of |[ -]|\. )?{MONTH}{_YEAR}", _calendar),
    (rf"\b{_NAMED}{MONTH}\.? ?(?:the )?{_DAY}\b(?!:\d){_YEAR}", _calendar),
    (
        rf"(?<![\w/.:#$€£-]){_NAMED}(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)"
        r"(?:(?P=mark)(?P<year>\d{4}|\d\d))?(?![\w/-]| ?[ap]\.?m\b)",
        _numeric,
    ),
    (rf"\b{_NAMED}(?P<day>\d\d?)(?:st|nd|rd|th)\b", _ordinal),
    (r"\b\d{4}[-/]\d\d?[-/]\d\d?(?:t\d\d:\d\d(?::\d\d)?(?:z|[+-]\d\d:\d\d)?)?\b", _iso),
)
