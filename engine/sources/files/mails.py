"""Mail files: one message in .eml, or many in an mbox."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from engine.decoding import decode
from engine.domain.message import Message, Skip
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail import parts, reading
from engine.mail.parts import MAX_MAIL_BYTES
from engine.sources.files import text
from engine.text import valid

_CURE = "Save its text as a .txt file."
# A postmark has a time or, from Thunderbird, nothing at all, and then a header under it.
_POSTMARK = re.compile(rb"From (?:[^\n]{0,300}\d:\d\d[^\n]{0,80}|[- \r]{0,3})\n[!-9;-~]{1,80}:")
_ESCAPED = re.compile(rb"\n>(>*From )")
_LABELS = re.compile(rb"^X-Gmail-Labels: ?(.*(?:\n[ \t].*)*)", re.M)
_SET_ASIDE = {b"Spam": Skip.SPAM, b"Trash": Skip.DELETED, b"Drafts": Skip.UNSENT_DRAFT}


class Place(NamedTuple):
    """Where a mail stands in its file."""

    path: Path
    number: int = 0  # In an mbox. It is 0 for a file of one mail.
    line: int = 1
    offset: int = 0


def in_file(path: Path, format: str) -> Iterator[tuple[Place, bytes]]:
    if format == "eml":
        yield Place(path), _whole(path)
    else:
        for number, (line, offset, raw) in enumerate(_split(path), 1):
            yield Place(path, number, line, offset), raw


def at(place: Place) -> bytes:
    if not place.number:
        return _whole(place.path)
    return next((raw for _, _, raw in _split(place.path, place.offset)), b"")


def labels(raw: bytes) -> list[bytes]:
    """Those that Google Takeout writes."""
    found = _LABELS.search(raw, 0, 4000)
    return [label.strip() for label in found[1].split(b",")] if found else []


def read(place: Place, raw: bytes, own: Collection[str]) -> Message | Problem:
    try:
        message = _parse(raw, own)
    except BadInput as error:
        which = f"mail {place.number}" if place.number else "the mail cannot be read"
        return Problem("error", valid(str(place.path)), place.line, f"{which}: {error}. {_CURE}")
    aside = next((_SET_ASIDE[label] for label in labels(raw) if label in _SET_ASIDE), None)
    return replace(message, skip=aside, skip_detail="") if aside else message


def _whole(path: Path) -> bytes:
    raw = text.head(path, min(path.stat().st_size, MAX_MAIL_BYTES) + 1)
    is_utf16 = raw.startswith((b"\xff\xfe", b"\xfe\xff"))  # As PowerShell redirects it.
    return decode(raw).encode() if is_utf16 else raw


def _parse(raw: bytes, own: Collection[str]) -> Message:
    message = reading.parse(raw, own=own)
    if not message.sender and not parts.headers(raw).keys():
        raise BadInput("it has no mail headers")
    return message


def _split(path: Path, offset: int = 0) -> Iterator[tuple[int, int, bytes]]:
    """Each mail's line, offset and bytes. One past the limit is cut soon after it."""
    mail, start = bytearray(), (1, offset)
    lines = chain(_lines(path, offset), [(0, b"")])
    for number, ((here, line), (_, following)) in enumerate(pairwise(lines), 1):
        if line.startswith(b"From ") and _POSTMARK.match(line + following):
            if mail.strip():
                yield *start, _ESCAPED.sub(rb"\n\1", mail.removesuffix(b"\n"))
            mail, start = bytearray(), (number, here)
        elif len(mail) <= 2 * MAX_MAIL_BYTES:  # Undoing the escapes makes it a little shorter.
            mail += line
    if mail.strip():
        yield *start, _ESCAPED.sub(rb"\n\1", mail)


def _lines(path: Path, offset: int) -> Iterator[tuple[int, bytes]]:
    """Lines and their offsets. In a file from an old Mac, each closing CR becomes LF."""
    start = text.head(path, 500)
    ending = "\r" if b"\r" in start[:-1] and b"\n" not in start else "\n"
    # Latin-1 gives every byte back as it was.
    with path.open(encoding="latin-1", newline=ending) as file:
        offset = file.seek(offset or (len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0))
        while line := file.readline(MAX_MAIL_BYTES):
            yield offset, line.replace(ending, "\n").encode("latin-1")
            offset += len(line)
