"""One file of any format, as a stream of messages or documents and their problems."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from engine.decoding import UTF8, Encoding, detect
from engine.errors import BadInput
from engine.records import Document, Message, Problem
from engine.sources.files import formats, jsons, notes, rows, tables, text
from engine.sources.files.columns import DOCUMENTS, TICKETS, Choice, Columns, Row
from engine.sources.files.dates import Ambiguous, Dates
from engine.text import one_line, valid

MAX_PROBLEMS = 100  # Listed for one file. The rest are counted.
BATCH_RECORDS = 10_000  # Each commit rewrites the index pages that it touched, so few are best.
BATCH_SIZE = 4_000_000  # Characters and bytes.
NAME_IT = "name the encoding with `--encoding`, or with `encoding` in a source"

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Layout:
    """What a user may say of a file. By default its format, separator and header are found."""

    format: str | None = None
    separator: str | None = None
    header: bool = True
    encoding: str | None = None  # In place of a guess.


def read_messages(
    path: Path,
    *,
    mapping: Choice | None = None,
    dates: str | None = None,
    own: Collection[str] = (),
    layout: Layout | None = None,
) -> Iterator[Message | Problem]:
    columns = Columns(TICKETS, mapping or {})
    return reported(path, _messages(path, columns, dates, own, layout or Layout()))


def read_documents(
    path: Path, *, mapping: Choice | None = None, layout: Layout | None = None
) -> Iterator[Document | Problem]:
    return reported(path, _documents(path, Columns(DOCUMENTS, mapping or {}), layout or Layout()))


def reported(path: Path, items: Iterable[T | Problem]) -> Iterator[T | Problem]:
    """Turns a failure of the whole file into a problem, and bounds the number of problems."""
    name, count = valid(str(path)), 0
    unlisted: list[Problem] = []  # The one that the count is reported as.
    try:
        for item in items:
            if not isinstance(item, Problem):
                yield item
            elif (count := count + 1) <= MAX_PROBLEMS:
                yield Problem(item.severity, name, item.line, item.message)
            elif not unlisted or item.severity == "error":
                unlisted = [item]
    except BadInput as error:
        yield Problem("error", name, 1, str(error))
    except UnicodeError:
        yield Problem("error", name, 1, f"the file {text.UNDECODED}")
    except OSError as error:
        yield Problem("error", name, 1, f"cannot read it: {error.strerror}. Check the file.")
    for last in unlisted:
        more = f"{count - MAX_PROBLEMS:,} more problems are not listed. Mend those above first."
        yield Problem(last.severity, name, last.line, more)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Groups that are small in number and in memory."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += sum(len(getattr(item, part, "")) for part in ("raw", "body", "quoted", "text"))
        if len(batch) >= BATCH_RECORDS or size >= BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _format(path: Path, columns: Columns, layout: Layout) -> str:
    if format := layout.format or formats.format_of(path, columns):
        return format
    known = ".eml, .mbox, .json, .jsonl, .csv, .tsv, .xlsx, .txt or .md"
    raise BadInput(f"this kind of file cannot be read. Save it as {known}.")


def _encoding(path: Path, format: str, layout: Layout) -> Encoding:
    if format == "xlsx":
        return Encoding(UTF8)
    text.check_name(layout.encoding)
    # A folder of exports may hold UTF-8 JSON beside the CSV files that the name was meant for.
    declared = layout.encoding if format == "csv" else None
    return detect(text.sample(path), declared, fallback=layout.encoding)


def _rows(
    path: Path, format: str, columns: Columns, layout: Layout, encoding: Encoding
) -> Iterator[Row]:
    if format == "xlsx":
        from engine.sources.files.workbooks import read_xlsx

        return read_xlsx(path, columns, layout.header)
    if format == "csv":
        return tables.read_csv(path, columns, layout.separator, layout.header, encoding)
    if format == "note":
        return iter([notes.read_note(path, columns, encoding)])
    if format in ("json", "jsonl"):
        return (jsons.read_json if format == "json" else jsons.read_jsonl)(path, columns, encoding)
    raise BadInput("mail cannot be read as documents. Give its source an `inbox`.")


def _dates(read_rows: Callable[[], Iterator[Row]], columns: Columns, order: str | None) -> Dates:
    return Dates(order, lambda: (rows.first(columns.values(row), "date") for row in read_rows()))


def _messages(
    path: Path, columns: Columns, order: str | None, own: Collection[str], layout: Layout
) -> Iterator[Message | Problem]:
    if not path.stat().st_size:
        yield Problem("warning", "", 1, "the file is empty.")
        return
    format = _format(path, columns, layout)
    if format in ("eml", "mbox"):
        from engine.sources.files import mails

        yield from [mails.read_eml(path, own)] if format == "eml" else mails.read_mbox(path, own)
        return
    encoding = _encoding(path, format, layout)
    yield from encoding.warnings("", NAME_IT)
    read_rows = partial(_rows, path, format, columns, layout, encoding)
    dates = _dates(read_rows, columns, order)
    for row in read_rows():
        try:
            yield from _message(row, columns.values(row), dates, own)
        except BadInput as error:
            yield Problem("error", "", row.line, f"{row.place} {error}")


def _message(
    row: Row, values: rows.Values, dates: Dates, own: Collection[str]
) -> Iterator[Message | Problem]:
    if row.fault:
        raise BadInput(row.fault)
    if "body" not in values:
        if values.keys() & {"email", "subject"}:
            raise BadInput(
                "has no body, and a subject alone is not enough to answer. Add its text."
            )
        yield Problem("warning", "", row.line, f"{row.place} holds no ticket and was passed over.")
        return
    date = rows.first(values, "date")
    try:
        at = dates.read(date) if date else None
    except Ambiguous:
        raise BadInput(
            f"has the date {one_line(date, 40)}, which could be day first or month first. Say"
            " which with `--dates dmy` or `--dates mdy`, or with `dates` in a source."
        ) from None
    yield rows.message(values, at, own)
    if date and at is None and not rows.is_nothing(date):
        unread = f"was taken without its date, `{one_line(date, 40)}`. Write dates as 2026-01-31."
        yield Problem("warning", "", row.line, f"{row.place} {unread}")


def _documents(path: Path, columns: Columns, layout: Layout) -> Iterator[Document | Problem]:
    format = _format(path, columns, layout)
    encoding = _encoding(path, format, layout)
    yield from encoding.warnings("", NAME_IT)
    read_rows = partial(_rows, path, format, columns, layout, encoding)
    dates = _dates(read_rows, columns, None)
    for row in read_rows():
        values = columns.values(row)
        used = {names[0] for names in columns.find(tuple(row.cells)).values()}
        # A column called `subject` is kept, because it tells a table of mails from one of shops.
        used = {name for name in used if name.strip().lower() != "subject"}
        others = {name: cell for name, cell in row.cells.items() if name not in used}
        try:
            at = dates.read(values["date"][0]) if "date" in values else None
        except Ambiguous:
            at = None  # A document is as good without one.
        try:
            if row.fault:
                raise BadInput(row.fault)
            if "body" in values:
                yield rows.document(values, at, f"{valid(path.name)} {row.place}", others)
        except BadInput as error:
            yield Problem("error", "", row.line, f"{row.place} {error}")
