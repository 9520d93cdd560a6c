"""Text files, read a bounded piece at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from engine import decoding
from engine.decoding import Encoding
from engine.errors import BadInput
from engine.mail.parts import MAX_TEXT
from engine.text import valid

TOO_LONG = f"is longer than {MAX_TEXT:,} characters. Shorten it."
UNDECODED = "holds bytes that are not valid text. Save the file with the encoding UTF-8."

_PIECE = 1 << 18


def fault(text: str) -> str:
    """Why a line, row or file cannot be read, if so."""
    if len(text) > MAX_TEXT:
        return TOO_LONG
    return UNDECODED if valid(text) != text else ""


def head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def sample(path: Path) -> bytes:
    """Enough of a file to tell its encoding, however far in its first non-ASCII byte lies."""
    found = b""
    # Reading it as text keeps a piece from ending in the middle of a UTF-8 character.
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        while len(found) < decoding.SAMPLE_BYTES and (piece := file.read(_PIECE)):
            if not (found and piece.isascii()):
                found += decoding.sample(piece.encode("utf-8", "surrogateescape"))
    return found


def check_name(encoding: str | None) -> None:
    if encoding is not None and not decoding.web_name(encoding):
        raise BadInput(f"there is no encoding {encoding!r}. Use one such as windows-1252.")


def open_text(path: Path, encoding: Encoding) -> TextIO:
    """Any line ending reads as LF. A byte that does not decode reads as a lone surrogate."""
    codec = "utf-8-sig" if encoding.name == decoding.UTF8 else encoding.codec
    if head(path, 2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        codec = "utf-16"  # This codec drops the mark.
    return path.open(encoding=codec, errors=encoding.errors("surrogateescape"))


def read_text(path: Path, encoding: Encoding) -> str:
    with open_text(path, encoding) as file:
        text = file.read(MAX_TEXT + 1)
    if why := fault(text):
        raise BadInput(f"the file {why}")
    if "\0\0\0" in text:
        raise BadInput("the file is not text. Save it as UTF-8 text.")
    return text


def lines(file: TextIO) -> Iterator[str]:
    """Each line. One that is too long comes cut to just over the limit."""
    while line := file.readline(MAX_TEXT + 1):
        rest = line
        while len(rest) > MAX_TEXT and not rest.endswith("\n"):
            rest = file.readline(MAX_TEXT + 1)
        yield line
