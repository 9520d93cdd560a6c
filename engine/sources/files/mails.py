"""Mail files: one message in .eml, or many in an mbox."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

from engine.decoding import decode
from engine.domain.message import Message, Skip
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail import parts, reading
from engine.mail.parts import MAX_MAIL_BYTES
from engine.sources.files import text

_CURE = "Save its text as a .txt file."
# A postmark has a time or, from Thunderbird, nothing at all, and then a header under it.
_POSTMARK = re.compile(rb"From (?:[^\n]{0,300}\d:\d\d[^\n]{0,80}|[- \r]{0,3})\n[!-9;-~]{1,80}:")
_ESCAPED = re.compile(rb"\n>(>*From )")
_LABELS = re.compile(rb"^X-Gmail-Labels: ?(.*(?:\n[ \t].*)*)", re.M)
_SET_ASIDE = {b"Spam": Skip.SPAM, b"Trash": Skip.DELETED, b"Drafts": Skip.UNSENT_DRAFT}


def read_eml(path: Path, own: Collection[str]) -> Message:
    raw = text.head(path, min(path.stat().st_size, MAX_MAIL_BYTES) + 1)
    if raw.startswith((b"\xff\xfe", b"\xfe\xff")):  # As PowerShell redirects it.
        raw = decode(raw).encode()
    try:
        return _parse(raw, own)
    except BadInput as error:
        raise BadInput(f"the mail cannot be read: {error}. {_CURE}") from None


def read_mbox(path: Path, own: Collection[str]) -> Iterator[Message | Problem]:
    """Our own answers come last, so that they find their tickets in any order of export."""
    answers: set[int] = set()  # Their lines.
    for number, (line, raw) in enumerate(_split(path), 1):
        found = _LABELS.search(raw, 0, 4000)  # Google Takeout's.
        labels = [label.strip() for label in found[1].split(b",")] if found else []
        try:
            message = _parse(raw, own)
        except BadInput as error:
            yield Problem("error", str(path), line, f"mail {number}: {error}. {_CURE}")
            continue
        if b"Sent" in labels and not message.reply_to:
            answers.add(line)
            continue
        aside = next((_SET_ASIDE[label] for label in labels if label in _SET_ASIDE), None)
        yield replace(message, skip=aside, skip_detail="") if aside else message
    if answers:
        sent = (raw for line, raw in _split(path) if line in answers)
        yield from (replace(_parse(raw, ()), outgoing=True) for raw in sent)


def _parse(raw: bytes, own: Collection[str]) -> Message:
    message = reading.parse(raw, own=own)
    if not message.sender and not parts.headers(raw).keys():
        raise BadInput("it has no mail headers")
    return message


def _split(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each mail's line and bytes. One past the limit is cut soon after it."""
    mail, start = bytearray(), 1
    for number, (line, following) in enumerate(pairwise(chain(_lines(path), [b""])), 1):
        if line.startswith(b"From ") and _POSTMARK.match(line + following):
            if mail.strip():
                yield start, _ESCAPED.sub(rb"\n\1", mail.removesuffix(b"\n"))
            mail, start = bytearray(), number
        elif len(mail) <= 2 * MAX_MAIL_BYTES:  # Undoing the escapes makes it a little shorter.
            mail += line
    if mail.strip():
        yield start, _ESCAPED.sub(rb"\n\1", mail)


def _lines(path: Path) -> Iterator[bytes]:
    """A file's lines. Their endings are kept, but a lone CR, as old Macs write it, becomes LF."""
    start = text.head(path, 500)
    # Latin-1 gives every byte back as it was.
    with path.open(encoding="latin-1", newline="\n" if b"\n" in start else None) as file:
        file.read(len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0)
        while line := file.readline(MAX_MAIL_BYTES):
            yield line.encode("latin-1")
