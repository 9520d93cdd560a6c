"""One file of any format, as a stream of messages or documents and their problems."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from engine.decoding import detect
from engine.domain.knowledge import Document
from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.sources.files import formats, jsons, notes, rows, tables, text, threads
from engine.sources.files.columns import DOCUMENTS, TICKETS, Choice, Columns, ExportRow
from engine.sources.files.dates import Dates
from engine.sources.files.rows import first
from engine.text import valid

if TYPE_CHECKING:
    from engine.sources.files.pile import Pile

MAX_PROBLEMS = 100  # Listed for one file. The rest are counted.
BATCH_RECORDS = 10_000  # Each commit rewrites the index pages that it touched, so few are best.
BATCH_SIZE = 4_000_000  # Characters and bytes.
NAME_IT = "name the encoding with `--encoding`, or with `encoding` in a source"

_SIZED = ("raw", "body", "quoted", "text", "resolution")

T = TypeVar("T")
Rows = Callable[[], Iterable[ExportRow]]
Converter = Callable[[ExportRow, Columns, Dates], Iterable[T | Problem]]


@dataclass(frozen=True, slots=True)
class Layout:
    """What a user may say of a file. Whatever is not said is found out."""

    mapping: Choice = field(default_factory=dict)
    dates: str | None = None  # `dmy` or `mdy`.
    encoding: str | None = None
    format: str | None = None
    separator: str | None = None
    header: bool = True


def read_messages(
    path: Path, layout: Layout, own: Collection[str], pile: "Pile | None" = None
) -> Iterator[Message | Problem]:
    """`own` holds our own addresses. A `pile` keeps back the mail of answered conversations."""
    return reported(path, _messages(path, Columns(TICKETS, layout.mapping), layout, own, pile))


def read_documents(path: Path, layout: Layout) -> Iterator[Document | Problem]:
    return reported(path, _documents(path, Columns(DOCUMENTS, layout.mapping), layout))


def reported(path: Path, items: Iterable[T | Problem]) -> Iterator[T | Problem]:
    """Turns a failure of the whole file into a problem, and bounds the number of problems."""
    name, count = valid(str(path)), 0
    unlisted: Problem | None = None  # It lends its line and severity to the count of the rest.
    try:
        for item in items:
            if not isinstance(item, Problem):
                yield item
            elif (count := count + 1) <= MAX_PROBLEMS:
                yield Problem(item.severity, name, item.line, item.message)
            elif not unlisted or item.severity == "error":
                unlisted = item
    except BadInput as error:
        yield Problem("error", name, 1, str(error))
    except UnicodeError:
        yield Problem("error", name, 1, f"the file {text.UNDECODED}")
    except OSError as error:
        yield Problem("error", name, 1, f"cannot read it: {error.strerror}. Check the file.")
    if unlisted:
        more = f"{count - MAX_PROBLEMS:,} more problems are not listed. Mend those above first."
        yield Problem(unlisted.severity, name, unlisted.line, more)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Groups that are small in number and in memory."""
    batch: list[T] = []
    size = 0
    for item in items:
        # A question that was stored before its reply might be drafted meanwhile.
        room = 4 if isinstance(item, Message) and (item.past or item.references) else 1
        if len(batch) >= BATCH_RECORDS * room or size >= BATCH_SIZE * room:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += sum(len(getattr(item, part, "")) for part in _SIZED)
    if batch:
        yield batch


def _messages(
    path: Path, columns: Columns, layout: Layout, own: Collection[str], pile: "Pile | None"
) -> Iterator[Message | Problem]:
    if not path.stat().st_size:
        yield Problem("warning", "", 1, "the file is empty.")
    elif (format := _format(path, columns, layout)) in ("eml", "mbox"):
        from engine.sources.files.pile import Pile

        if pile:
            yield from pile.unanswered(path)
        else:
            pile = Pile({path: format}, own)
            yield from chain(pile.unanswered(path), pile.conversations())
    else:
        held = defaultdict[str, list[Message]](list)
        convert = partial(rows.messages, own=own, held=held)
        yield from _records(path, format, columns, layout, convert)
        yield from chain.from_iterable(map(threads.in_order, held.values()))


def _documents(path: Path, columns: Columns, layout: Layout) -> Iterator[Document | Problem]:
    format, convert = _format(path, columns, layout), partial(rows.document, file=valid(path.name))
    yield from _records(path, format, columns, replace(layout, dates=None), convert)


def _format(path: Path, columns: Columns, layout: Layout) -> str:
    if format := layout.format or formats.format_of(path, columns):
        return format
    known = ".eml, .mbox, .json, .jsonl, .csv, .tsv, .xlsx, .txt or .md"
    raise BadInput(f"this kind of file cannot be read. Save it as {known}.")


def _records(
    path: Path, format: str, columns: Columns, layout: Layout, convert: Converter[T]
) -> Iterator[T | Problem]:
    read_rows, warnings = _rows(path, format, columns, layout)
    yield from warnings
    dates = Dates(layout.dates, lambda: (first(columns.values(row), "date") for row in read_rows()))
    for row in read_rows():
        try:
            if row.fault:
                raise BadInput(row.fault)
            yield from convert(row, columns, dates)
        except BadInput as error:
            yield Problem("error", "", row.line, f"{row.place} {error}")


def _rows(path: Path, format: str, columns: Columns, layout: Layout) -> tuple[Rows, list[Problem]]:
    """A function that reads the file's rows from its start, and any doubt about its encoding."""
    if format == "xlsx":
        from engine.sources.files.workbooks import read_xlsx

        return partial(read_xlsx, path, columns, layout.header), []
    text.check_name(layout.encoding)
    # A folder of exports may hold UTF-8 JSON beside the CSV files that the name was meant for.
    declared = layout.encoding if format == "csv" else None
    encoding = detect(text.sample(path), declared, fallback=layout.encoding)
    readers: dict[str, Rows] = {
        "csv": partial(tables.read_csv, path, columns, layout.separator, layout.header, encoding),
        "json": partial(jsons.read_json, path, columns, encoding),
        "jsonl": partial(jsons.read_jsonl, path, columns, encoding),
        "note": lambda: [notes.read_note(path, columns, encoding)],
    }
    if format not in readers:
        raise BadInput("mail cannot be read as documents. Give its source an `inbox`.")
    return readers[format], encoding.warnings("", NAME_IT)
