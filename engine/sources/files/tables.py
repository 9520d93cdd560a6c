"""Rows of CSV and TSV files, and the header finding that spreadsheets share."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from engine.decoding import Encoding
from engine.errors import BadInput
from engine.mail.parts import MAX_TEXT
from engine.sources.files import text
from engine.sources.files.columns import Columns, ExportRow

HEADER_WITHIN = 30  # Rows that may stand above the header.
MAX_COLUMNS = 2000
SEPARATORS = ",;\t|"

Cells = tuple[int, Sequence[str] | str]  # A line number, and its cells or why there are none.


def read_csv(
    path: Path, columns: Columns, separator: str | None, header: bool, encoding: Encoding
) -> Iterator[ExportRow]:
    csv.field_size_limit(MAX_TEXT * 2)
    with text.open_text(path, encoding) as file:
        separator = separator or _best_separator(file.read(20_000), columns)
        file.seek(0)
        yield from under_header(_split(text.lines(file), separator), columns, header)


def _best_separator(start: str, columns: Columns) -> str:
    """The one that gives the best header. Counting would be misled by commas in the text."""
    if declared := re.match(r'"?sep=(.)"?\n', start):
        return declared[1]

    def merit(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(start.split("\n"), delimiter=separator), HEADER_WITHIN)
        return max((_merit(cells, columns) for cells in rows), default=(0, 0))

    return max(SEPARATORS, key=merit)


def _merit(cells: Sequence[str], columns: Columns) -> tuple[int, int]:
    known = len(columns.find(tuple(cell[:200] for cell in cells[:MAX_COLUMNS])))
    return known, 0 if known else sum(map(bool, cells))


def _split(lines: Iterator[str], separator: str) -> Iterator[Cells]:
    """After a stray quote, the lines that it swallowed are read again as rows of their own."""
    again: deque[str] = deque()
    taken: list[str] = []
    size = reread = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            size += len(line)
            if size > MAX_TEXT:
                raise csv.Error
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                yield number, text.fault("".join(taken)) or cells
                number, size = number + len(taken), 0
                taken.clear()
            return
        except csv.Error:
            stray = 'has a stray or unclosed quote. Write a " inside a quoted cell as "".'
            yield number, text.TOO_LONG if size > MAX_TEXT else stray
            reread += size - len(taken[0])
            if reread > MAX_TEXT * 4:
                raise BadInput(f"its quotes are too broken to read past line {number}.") from None
            again.extendleft(reversed(taken[1:]))
            number, size = number + 1, 0
            taken.clear()


def under_header(table: Iterable[Cells], columns: Columns, header: bool) -> Iterator[ExportRow]:
    """The rows below the likeliest header. With none, columns are named 1, 2, 3 and so on."""
    rows = ((at, line, cells) for at, (line, cells) in enumerate(table, 1) if any(cells))
    top = list(islice(rows, HEADER_WITHIN))
    whole = [(at, cells) for at, _, cells in top if not isinstance(cells, str)]
    if not whole:
        yield from (ExportRow(line, f"row {at}", {}, str(fault)) for at, line, fault in top)
        return
    start, titles = max(whole, key=lambda row: _merit(row[1], columns))
    if not header:
        start, titles = 0, [str(n + 1) for n in range(max(len(cells) for _, cells in whole))]
    if len(titles) > MAX_COLUMNS:
        raise BadInput(f"it has more than {MAX_COLUMNS:,} columns. Remove those not needed.")
    names: dict[str, None] = {}
    for n, title in enumerate(titles, 1):
        names[f"{title.strip()} {n}" if title.strip() in names else title.strip()] = None
    if "body" not in columns.find(tuple(names)):
        for at, _, cells in top:
            if at < start and isinstance(cells, str):  # That may have been the header.
                raise BadInput(f"row {at} {cells}")
    columns.require(names)
    for at, line, cells in chain(top, rows):
        if at <= start or cells == titles or not any(map(str.strip, cells)):
            continue
        place = f"row {at}"
        if isinstance(cells, str):
            yield ExportRow(line, place, {}, cells)
        elif any(map(str.strip, cells[len(names) :])):
            counts = f"has {len(cells)} cells under {len(names)} columns."
            yield ExportRow(line, place, {}, f"{counts} Quote any cell that holds the separator.")
        else:
            padded = zip_longest(names, cells[: len(names)], fillvalue="")
            yield ExportRow(line, place, dict(padded))
