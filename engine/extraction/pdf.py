"""A PDF's lines of text, each with its place on the page. `pdf_layout` makes prose of them."""

import logging
import math
import re
from collections import Counter
from io import BytesIO
from typing import Any

import pypdf
from pypdf.errors import LimitReachedError

from engine.errors import BadInput
from engine.extraction import blocks, pdf_layout
from engine.extraction.blocks import MAX_UNPACKED_BYTES, Extracted
from engine.extraction.pdf_layout import Line

MAX_PAGES = 1000
MAX_STAMP_CHARS = 80  # A scanner may write its name, a date or a page number on its picture.
MAX_OPERATIONS = 3_000_000  # A small file can draw one large form over and over.
CURE = "Run text recognition (OCR) on it, or add the original document."

_BOLD = re.compile("bold|black|heavy|demi|-medi$|cmbx", re.I)
_WIDEST_LETTERS = 0.62  # Letters are seldom wider than this on average, in font sizes.
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

# Otherwise each small fault that pypdf mends would be printed over the console.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(data: bytes, whole: bool, limit: int) -> Extracted:
    limits: dict[str, Any] = {
        f"{packing}_maximum_output_length": limit
        for packing in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
    }
    try:
        with pypdf.apply_configuration(jbig2dec_binary=None, **limits):
            return _read(pypdf.PdfReader(BytesIO(data)), whole, limit)
    except LimitReachedError:
        raise blocks.too_much_unpacked(limit) from None


def _read(reader: pypdf.PdfReader, whole: bool, limit: int) -> Extracted:
    # A file that only restricts printing or editing opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise BadInput("the file is encrypted. Save a copy without the password.")
    if len(reader.pages) > MAX_PAGES:
        raise BadInput(f"the file has over {MAX_PAGES:,} pages. Split it.")
    room = limit
    for page in reader.pages:
        content = page.get_contents()
        if (room := room - (0 if content is None else len(content.get_data()))) < 0:
            raise blocks.too_much_unpacked(limit)
    collector = _Collector(MAX_OPERATIONS * limit // MAX_UNPACKED_BYTES)
    pages, unread = list[list[Line]](), []
    stamps = 0
    for number, page in enumerate(reader.pages, 1):
        lines = collector.lines(page)
        pages.append(lines)
        if not lines and collector.has_content:
            unread.append(number)
        elif lines and collector.is_picture and sum(len(x.text) for x in lines) <= MAX_STAMP_CHARS:
            stamps += 1
        if not whole and len(lines) > pdf_layout.EDGE_LINES * 2:
            break
    text = blocks.markdown(pdf_layout.prose(pages))
    if (not text and unread) or 0 < stamps == sum(map(bool, pages)):
        raise BadInput(f"the file is scanned, or its text cannot be copied. {CURE}")
    listed = ", ".join(map(str, unread[:10])) + (" and more" if unread[10:] else "")
    warning = f"no text could be read on page{'s' * bool(unread[1:])} {listed}. If it is scanned,"
    warning += " run text recognition (OCR) on it."
    return Extracted(blocks.title_of(text), text, warning if unread else "")


class _Collector:
    """Hears what pypdf finds on each page."""

    def __init__(self, max_operations: int) -> None:
        self._max_operations = max_operations
        self.has_content = False  # Whether the last page shows a picture or any letters.
        self.is_picture = False  # Whether one picture fills most of it.
        self._operations, self._area = 0, 0.0
        self._pieces: list[tuple[int, Line]] = []  # Each with the angle at which it is written.
        self._marks: list[bool] = []  # For each open mark, whether it is of a header or a footer.

    def lines(self, page: pypdf.PageObject) -> list[Line]:
        self._pieces, self._marks, self.has_content = [], [], False
        self.is_picture, self._area = False, abs(page.mediabox.width * page.mediabox.height)
        page.extract_text(visitor_operand_before=self._operation, visitor_text=self._text)
        text = "".join(piece.text for _, piece in self._pieces)
        if not text or len(_UNREADABLE.findall(text)) > len(text) / 3:
            return []
        angles = Counter[int]()
        for angle, piece in self._pieces:
            angles[angle] += len(piece.text)
        upright = max(angles, key=angles.__getitem__)  # Any other text is a watermark or a stamp.
        return _joined([piece for angle, piece in self._pieces if angle == upright])

    def _operation(self, operator: bytes, operands: list[Any], matrix: Any, _: object) -> None:
        self._operations += 1
        if self._operations > self._max_operations:
            raise BadInput("the file's drawings are too complex. Save its text alone.")
        if operator in (b"BDC", b"BMC"):
            is_edge = operands[:1] == ["/Artifact"] and "/Pagination" in str(operands[1:])
            self._marks.append(is_edge or any(self._marks[-1:]))
        elif operator == b"EMC":
            del self._marks[-1:]
        elif operator in (b"Do", b"INLINE IMAGE", b"Tj", b"TJ"):
            self.has_content = True
            area = abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
            self.is_picture |= operator not in (b"Tj", b"TJ") and area > self._area / 2

    def _text(self, text: str, page: Any, matrix: Any, font: Any, size: float) -> None:
        if not text or any(self._marks[-1:]):
            return
        placed = pypdf.Transformation(tuple(matrix)).transform(pypdf.Transformation(tuple(page)))
        a, b, c, d, x, y = placed.ctm
        angle = math.atan2(b, a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = round(abs(size) * math.hypot(c, d), 1) or 1
        is_bold = bool(font and _BOLD.search(str(font.get("/BaseFont"))))
        for at, part in enumerate(text.split("\n")):
            if part:
                down = x * sin - y * cos + at * size * 1.2
                line = Line(part, x * cos + y * sin, down, size, is_bold)
                self._pieces.append((round(math.degrees(angle) / 10), line))


def _joined(pieces: list[Line]) -> list[Line]:
    """Pieces that follow each other closely make one line. A table's cells stay apart."""
    lines: list[list[Line]] = []
    space = ""
    for piece in pieces:
        if not piece.text.strip():
            space = " "
            continue
        piece, space = piece._replace(text=space + piece.text), ""
        if lines and _follows(lines[-1], piece):
            last = lines[-1][-1]
            is_raised = piece.size < last.size * 0.85 and last.y - piece.y > last.size * 0.15
            text = blocks.raised(piece.text.lstrip()) if is_raised else piece.text
            lines[-1].append(piece._replace(text=text))
        else:
            lines.append([piece])
    found = []
    for line in lines:
        text = pdf_layout.with_plain_bullet("".join(piece.text for piece in line))
        longest = max(line, key=lambda piece: len(piece.text))
        is_bold = all(each.is_bold for each in line if any(map(str.isalpha, each.text)))
        if text := blocks.tidy(text):
            found.append(
                Line(text, line[0].x, longest.y, longest.size, is_bold and longest.is_bold)
            )
    return found


def _follows(line: list[Line], piece: Line) -> bool:
    last = line[-1]
    size = max(last.size, piece.size)
    if abs(piece.y - last.y) > size * 0.6:
        return False
    if len(line) == 1 and pdf_layout.is_list_mark(last.text):
        return True
    width = sum(1 if letter > "\u2e7f" else _WIDEST_LETTERS for letter in last.text) * last.size
    return not piece.text.startswith(" ") or piece.x - last.x < width + size
