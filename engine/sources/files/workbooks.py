"""Rows of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from engine.errors import BadInput
from engine.sources.files.columns import Columns, ExportRow
from engine.sources.files.tables import Cells, under_header

MAX_UNPACKED_BYTES = 500_000_000
MAX_PACKING = 100  # Times its own size, for a workbook that unpacks to more than 20 MB.
MAX_ROWS = 1_048_576  # Excel's own limit.

warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions that it drops.


def read_xlsx(path: Path, columns: Columns, header: bool) -> Iterator[ExportRow]:
    """Every visible sheet that has a body column."""
    with path.open("rb") as file:
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            if unpacked > min(MAX_UNPACKED_BYTES, max(2e7, path.stat().st_size * MAX_PACKING)):
                raise BadInput(f"it would unpack to {unpacked // 10**6:,} MB. Save it as CSV.")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                visible = [each for each in book.worksheets if each.sheet_state == "visible"]
                yield from _rows(visible, columns, header)
        except BadInput:
            raise
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
            raise BadInput("it is no whole xlsx workbook. Save it again, or as CSV.") from error


def _rows(worksheets: list[Any], columns: Columns, header: bool) -> Iterator[ExportRow]:
    refusals, found = [], False
    for worksheet in worksheets:
        try:
            for row in under_header(_cells(worksheet), columns, header):
                found = True
                place = f"{row.place} of {worksheet.title}"
                yield replace(row, place=place) if worksheets[1:] else row
        except BadInput as refusal:
            refusals.append(refusal)
    if refusals and not found:
        raise refusals[0]


def _cells(worksheet: Any) -> Iterator[Cells]:
    worksheet.reset_dimensions()  # Many writers state them wrongly.
    for number, row in enumerate(islice(worksheet.iter_rows(values_only=True), MAX_ROWS), 1):
        yield number, [_text(value) for value in row]


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value).removesuffix(".0")
