"""Records of JSON and JSON Lines files. Nested keys become columns such as `requester.email`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from engine.decoding import Encoding
from engine.errors import BadInput
from engine.mail.parts import MAX_TEXT
from engine.sources.files import text, threads
from engine.sources.files.columns import Columns, ExportRow, plain
from engine.text import one_line

MAX_NESTING = 64
SAMPLE_RECORDS = 30  # The records whose keys stand for a header.

_PIECE = 1 << 16
_WRAPPERS = {"tickets", "ticket", "conversations", "messages", "emails", "documents", "records"}
_WRAPPERS |= {"data", "results", "items", "rows", "value", "embedded"}
_TOO_DEEP = f"is nested more than {MAX_NESTING} deep. Flatten it."
_decode = json.JSONDecoder(strict=False).decode

Tokens = Iterator[tuple[str, Any]]


def read_jsonl(path: Path, columns: Columns, encoding: Encoding) -> Iterator[ExportRow]:
    with text.open_text(path, encoding) as file:
        numbered = enumerate(text.lines(file), 1)
        yield from _checked((_line(n, line) for n, line in numbered if line.strip()), columns)


def read_json(path: Path, columns: Columns, encoding: Encoding) -> Iterator[ExportRow]:
    """A list, a list under a key such as `tickets`, one record, or several in a row."""
    with text.open_text(path, encoding) as file:
        yield from _checked(_Stream(file, columns).rows(), columns)


def _checked(found: Iterable[ExportRow], columns: Columns) -> Iterator[ExportRow]:
    # A record that has only `_meta` keys describes the export.
    rows = (r for r in found if r.fault or not all(name.startswith("_meta") for name in r.cells))
    top = list(islice(rows, SAMPLE_RECORDS))
    if header := {name: None for row in top for name in row.cells}:
        columns.require(header)
    return chain(top, rows)


def _line(number: int, line: str) -> ExportRow:
    place = f"line {number}"
    if fault := text.fault(line):
        return ExportRow(number, place, {}, fault)
    try:
        return _row(number, place, _decode(line.strip("\ufeff\x1e \t\n").removesuffix(",")))
    except RecursionError:
        fault = _TOO_DEEP
    except ValueError as error:
        why = getattr(error, "msg", "a number is too long").removesuffix(" at")
        fault = f"is not valid JSON ({why}). Put one whole object on a line."
    return ExportRow(number, place, {}, fault)


def _row(number: int, place: str, record: object) -> ExportRow:
    if not isinstance(record, dict):
        return ExportRow(number, place, {}, 'is not an object. Write it as {"body": ...}.')
    entries = threads.entries(record, [flatten(each) for each in threads.nested(record)])
    return ExportRow(number, place, flatten(record), entries=list(entries))


def flatten(record: dict[Any, Any], prefix: str = "", depth: int = 4) -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        name = f"{prefix}{key}"[:200]
        if isinstance(value, list) and value and isinstance(value[0], dict):
            # Of a conversation's entries, the customer's.
            theirs = (v for v in value if isinstance(v, dict) and v.get("type") == "customer")
            value = next(theirs, value[0])
        if isinstance(value, str):
            cells[name] = value
        elif isinstance(value, dict):
            cells |= flatten(value, f"{name}.", depth - 1) if depth else {}
        elif isinstance(value, list):
            cells[name] = "\n".join(item for item in value if isinstance(item, str))
        else:
            cells[name] = "" if value is None else str(value).removesuffix(".0")
    return cells


class _Stream:
    """Builds one record at a time from the parser's events."""

    def __init__(self, file: TextIO, columns: Columns) -> None:
        self.file, self.columns = file, columns
        self.size = 0  # Characters read since the last record.

    def _events(self) -> Tokens:
        import ijson  # type: ignore[import-untyped]

        invalid = (ijson.JSONError, json.JSONDecodeError, ArithmeticError)
        found = ijson.sendable_list()
        # The C back end crashes the process on a number that is too long for int().
        parser = ijson.get_backend("python").basic_parse_coro(found, multiple_values=True)
        try:
            while piece := self.file.read(_PIECE):
                self.size += len(piece)
                if self.size > MAX_TEXT + 2 * _PIECE:
                    raise BadInput(text.TOO_LONG)
                parser.send(piece.encode())
                yield from found
                found.clear()
            parser.close()
            yield from found
        except invalid as error:
            yield from found
            why = one_line(str(error), 80)
            raise BadInput(f"is not valid JSON ({why}). Mend it, or export it again.") from None
        finally:
            with suppress(*invalid):  # It objects to stopping halfway.
                parser.close()

    def rows(self) -> Iterator[ExportRow]:
        events = self._events()
        number = 1
        try:
            for event, value in events:
                for record in self._records(event, value, events, 0):
                    yield _row(number, f"record {number}", record)
                    number, self.size = number + 1, 0
            return
        except BadInput as error:
            fault = str(error)
        except UnicodeError:
            fault = text.UNDECODED
        yield ExportRow(number, f"record {number}", {}, f"{fault} Reading stopped there.")

    def _records(self, event: str, value: Any, events: Tokens, depth: int) -> Iterator[object]:
        if event == "start_array":
            for inner, item in events:
                if inner == "end_array":
                    return
                yield _build(inner, item, events, depth + 1)
        elif event == "start_map":
            yield from self._unwrapped(events, depth)
        else:
            yield value

    def _unwrapped(self, events: Tokens, depth: int) -> Iterator[object]:
        record: dict[str, Any] = {}
        wrapper = False
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            wraps = event.startswith("start") and depth < 3 and plain(key[:200]) in _WRAPPERS
            if wraps and not self._is_record(record):
                wrapper = True
                yield from self._records(event, value, events, depth + 1)
            else:
                record[key] = _build(event, value, events, depth + 1)
        if wrapper:
            return
        # Under any other key, or keyed by their ids, records are found by their body.
        inner = [v for held in record.values() for v in (held if type(held) is list else [held])]
        listed = [v for v in inner if isinstance(v, dict) and self._is_record(v)]
        yield from listed if listed and not self._is_record(record) else [record]

    def _is_record(self, record: dict[str, Any]) -> bool:
        return bool(self.columns.find(tuple(record)).keys() & {"body", "email", "subject"})


def _build(event: str, value: Any, events: Tokens, depth: int) -> Any:
    if depth > MAX_NESTING:
        raise BadInput(_TOO_DEEP)
    if not event.startswith("start"):
        return value
    items = []
    for inner, item in events:
        if inner.startswith("end"):
            break
        items.append(_build(inner, item, events, depth + 1))
    return items if event == "start_array" else dict(zip(items[::2], items[1::2], strict=True))
