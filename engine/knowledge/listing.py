"""Documents and records chosen by their date and fields, where a search goes by their text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from engine.domain.knowledge import Document
from engine.knowledge.correspondence import labelled
from engine.language.words import telling
from engine.sources.files.columns import plain
from engine.sources.files.dates import Ambiguous, Dates
from engine.sources.texts import day
from engine.text import fold
from engine.workspace.templates import as_text

TOP = 1_500  # The characters of a document in which lines such as `Date: …` are its fields.

# The fields that say when something took place, as `plain` spells them, the surest first.
_DATE_FIELDS = ("date", "occurredat", "heldat", "starts", "start", "starttime", "when")
_DATED_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(0\d|1[0-2])\2([0-3]\d)(?!\d)")


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    id: str
    title: str
    at: float | None  # When it took place or, failing that, when it was last changed.
    fields: dict[str, str]  # By their names as `plain` spells them.
    top: str

    @property
    def name(self) -> str:
        return f"{self.source}: {self.id}"

    @property
    def day(self) -> str:
        return "" if self.at is None else day(self.at)


@dataclass(frozen=True, slots=True)
class Wanted:
    """An empty part asks for nothing."""

    words: str = ""
    field: str = ""
    value: str = ""
    since: str = ""  # This day and the next are ISO dates, and are included.
    until: str = ""
    sort_by: str = ""  # A field, in place of the date.
    ascending: bool = False


def entry(source: str, document: Document) -> Entry:
    """`document` need hold only the top of its text."""
    top = document.text[:TOP]
    fields = {name: value.strip(" *") for name, value in labelled(top)}
    fields |= {plain(name): as_text(value) for name, value in document.metadata.items()}
    return Entry(source, document.id, document.title, _date(document, fields), fields, top)


def choose(entries: Iterable[Entry], wanted: Wanted) -> list[Entry]:
    """In order. Those that lack the date or the field to be sorted by come last."""
    words = set(telling(wanted.words))
    found = [each for each in entries if _fits(each, wanted) and _is_named(each, words)]
    keyed = [(key, each) for each in found if (key := _key(each, plain(wanted.sort_by)))]
    keyed.sort(key=lambda pair: pair[0], reverse=not wanted.ascending)
    in_order = {each.name: each for _, each in keyed}
    return [*in_order.values(), *(each for each in found if each.name not in in_order)]


def _fits(entry: Entry, wanted: Wanted) -> bool:
    if (wanted.since or wanted.until) and not (
        entry.day and wanted.since <= entry.day <= (wanted.until or entry.day)
    ):
        return False
    if not wanted.field:
        return True
    value = entry.fields.get(plain(wanted.field))
    return value is not None and fold(wanted.value) in fold(value)


def _is_named(entry: Entry, words: set[str]) -> bool:
    """One word at least must be in its name or its fields. The others may be near its top."""
    if not words:
        return True
    short = (value for value in entry.fields.values() if len(value) < 80)
    named = words.intersection(telling(" ".join([entry.name, entry.title, *short])))
    return named == words or bool(named and words <= named.union(telling(entry.top)))


def _key(entry: Entry, field: str) -> tuple[float, str] | None:
    if field in ("", "date"):
        return None if entry.at is None else (entry.at, "")
    if not (value := entry.fields.get(field)):
        return None
    if number := re.fullmatch(r"[^\w-]*(-?\d+(?:\.\d+)?)(?: ?[^\d]{0,8})", value.replace(",", "")):
        return float(number[1]), ""
    return read_date(value) or 0, fold(value)


def _date(document: Document, fields: dict[str, str]) -> float | None:
    in_name = _DATED_NAME.search(f"{document.title} {document.id}")
    written = [fields[name] for name in _DATE_FIELDS if name in fields]
    written += [f"{in_name[1]}-{in_name[3]}-{in_name[4]}"] if in_name else []
    written += (value for name, value in fields.items() if name.endswith(("date", "edat", "edon")))
    return next(filter(None, map(read_date, written)), document.updated_at)


def read_date(text: str) -> float | None:
    with suppress(Ambiguous):  # No date is better than a wrong one.
        return Dates(None, list).read(text)
    return None
