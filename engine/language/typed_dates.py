"""A date that the operator types: its shorthand, and why one is refused."""

import calendar
import re
from collections.abc import Callable
from difflib import get_close_matches

from engine.errors import BadInput
from engine.language.dates import MONTH, WEEKDAY, mentions, written
from engine.text import fold, one_line

EXAMPLES = "fri, next tuesday 9am, in 3 days or 15 Jan"
FURTHEST_SECONDS = 5 * 365 * 86_400

_FILLER = re.compile(r"\b(?:on|by|at|in|for|until|till?|the|this|within|after|from now)\b|[ ,.]")
_DAY_NAME = rf"\b(?:{WEEKDAY}|today|tomorrow)"
_NAMES = [name.lower() for name in (*calendar.day_name, *calendar.month_name[1:], "tomorrow")]
# In a mail these would too often mean something else. Each is rewritten in turn.
_SHORTHAND: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^\+ ?", ""),
    (r"\b(?:tom|next day)\b", "tomorrow"),
    (r"^later(?: today)?$", "3h"),
    (r"\bhalf an hour\b", "30m"),
    (r"\b(\d{1,3}\.\d\d?) ?(?:h|hrs?|hours?)\b", lambda m: f"{round(float(m[1]) * 60)}m"),
    (r"\b(\d\d?) ?h ?(\d\d?) ?m(?:ins?)?\b", lambda m: f"{int(m[1]) * 60 + int(m[2])}m"),
    (r"\beom\b", "end of month"),
    (r"\blast day of\b", "end of"),
    (r"\b(?:eoy|end of (?:the |this )?year)\b", "end of december"),
    (rf"^(?:in |next |early |(?:start|beginning) of )?{MONTH}$", r"1 \g<month>"),
    (rf"^(?:mid[ -]|middle of ){MONTH}$", r"15 \g<month>"),
    (r"(?<=[a-z]{3})-?(?=\d)", " "),
    (rf"({WEEKDAY}) week$", r"a week on \1"),
    (r"\bmidnight\b", "23:59"),
    (r"(?<= )(\d\d?:\d\d):\d\d$", r"\1"),
    (r"(?<![\d.])(\d\d?)\.(00|15|30|45)$", r"\1:\2"),
    (r"\b(?:at )?(\d\d?) o'?clock\b", r"at \1"),
    (rf"({_DAY_NAME}) (?:at )?(\d\d?)(?:h(\d\d)?|(\d\d))$", lambda m: f"{m[1]} {_clock(m)}"),
    (rf"({_DAY_NAME}) (1[0-2]|\d)$", r"\1 at \2"),
)


def read(typed: str, now: float) -> float:
    """The one time to come that a person means."""
    first, *others = readings(typed, now)
    if others:
        both = " or ".join(written(at).partition(",")[0] for at in (first, *others))
        raise BadInput(f"“{one_line(typed, 40)}” could be {both}. Write the month's name.")
    return first


def readings(typed: str, now: float) -> list[float]:
    """Every time to come that a person may mean. Raises `BadInput` if there is none."""
    text, shown = " ".join(fold(typed[:200]).split()), f"“{one_line(typed, 40)}”"
    for pattern, meaning in _SHORTHAND:
        text = re.sub(pattern, meaning, text)
    found = next(mentions(text, now), None)
    if not found or _FILLER.sub("", f"{text[: found.start]} {text[found.end :]}"):
        raise BadInput(_why_unread(text, shown, now))
    if not found.readings:
        raise BadInput(f"There is no such date as {shown}. Check the day and the time.")
    last, weekday = written(found.readings[-1]), re.search(rf"\b{WEEKDAY}", text)
    if weekday and not last.lower().startswith(weekday[0][:3]):
        raise BadInput(f"The weekday in {shown} does not fit its date, which is {last}.")
    if not (ahead := [at for at in found.readings if at > now]):
        raise BadInput(f"{shown} is in the past: {last}.")
    if ahead[0] > now + FURTHEST_SECONDS:
        raise BadInput(f"{shown} is more than five years away.")
    return ahead


def _clock(found: re.Match[str]) -> str:
    return f"{found[2]}:{found[3] or found[4] or '00'}"


def _why_unread(text: str, shown: str, now: float) -> str:
    if re.search(r"^last \w+$|\bago$|^-\d", text):
        return f"{shown} is in the past."
    if re.fullmatch(r"\d\d?", text):
        return f"{shown} could be a count, an hour or a day. Write 3d, 3pm or the 3rd, for example."
    if re.search(r"\b(?:utc|gmt|bst|[ecmp][sd]?t|cest)\b", text):
        return f"{shown} names a time zone. Give your own local time."
    if len(list(mentions(text, now))) > 1 and re.search(r" (?:or|and|to) ", text):
        return f"{shown} names more than one date. Give one."
    for word in re.findall(r"[a-z]{5,}", text):
        if word not in _NAMES and (near := get_close_matches(word, _NAMES, 1, 0.8)):
            return f"Cannot read {shown} as a date. Did you mean “{near[0]}”?"
    return f"Cannot read {shown} as a date. Try {EXAMPLES}."
