"""Mail files: one message in .eml, or many in an mbox."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from engine.decoding import decode
from engine.errors import BadInput
from engine.mail import parts, reading
from engine.mail.parts import MAX_MAIL_BYTES
from engine.records import Message, Problem
from engine.sources.files import text

_CURE = "Save its text as a .txt file."
_CHUNK = 1 << 20
# A postmark has a time or, from Thunderbird, nothing at all, and then a header under it.
_POSTMARK = re.compile(
    rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,80}|[- \r]{0,3})\n(?=[!-9;-~]{1,80}:)"
)
_LONGEST_POSTMARK = 500
_ESCAPED = re.compile(rb"\n>(>*From )")
_LABELS = re.compile(rb"^X-Gmail-Labels: ?(.*(?:\n[ \t].*)*)", re.M)
_SET_ASIDE = {b"Spam": "spam", b"Trash": "deleted mail", b"Drafts": "an unsent draft"}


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
    answers: list[tuple[int, int]] = []
    with path.open("rb") as file:
        mails = (mail for mail in _split(file) if mail[-1].strip())
        for number, (line, start, size, raw) in enumerate(mails, 1):
            found = _LABELS.search(raw, 0, 4000)  # Google Takeout's.
            labels = [label.strip() for label in found[1].split(b",")] if found else []
            try:
                message = _read(raw, own)
            except BadInput as error:
                yield Problem("error", str(path), line, f"mail {number}: {error}. {_CURE}")
                continue
            if b"Sent" in labels and not message.reply_to:
                answers.append((start, size))
                continue
            aside = next((_SET_ASIDE[label] for label in labels if label in _SET_ASIDE), "")
            yield replace(message, skip=aside) if aside else message
        for start, size in answers:
            file.seek(start)
            yield replace(_read(file.read(size), ()), outgoing=True)


def _read(raw: bytes, own: Collection[str]) -> Message:
    return _parse(_ESCAPED.sub(rb"\n\1", raw), own)


def _parse(raw: bytes, own: Collection[str]) -> Message:
    message = reading.parse(raw, own=own)
    if not message.sender and not parts.headers(raw).keys():
        raise BadInput("it has no mail headers")
    return message


def _split(file: BinaryIO) -> Iterator[tuple[int, int, int, bytes]]:
    """Each mail's line, offset, size and bytes. One past the limit is cut just after it."""
    mail = bytearray()
    line = lines = start = 0
    offset, rest = -1, b"\n"  # `offset` is where `rest` starts in the file.
    if file.read(3) == b"\xef\xbb\xbf":
        offset = start = 2
    ending = b"\n" if b"\n" in file.read(_LONGEST_POSTMARK) else b"\r"
    file.seek(offset + 1)
    while True:
        chunk = file.read(_CHUNK).replace(ending, b"\n")
        data, at = rest + chunk, 0
        for postmark in _POSTMARK.finditer(data):
            mail += data[at : postmark.start()]
            lines += data.count(b"\n", at, postmark.end())
            yield max(line, 1), start, offset + postmark.start() - start, bytes(mail)
            mail.clear()
            at = postmark.end()
            line, start = lines - 1, offset + at
        end = max(at, len(data) - _LONGEST_POSTMARK) if chunk else len(data)
        if len(mail) <= MAX_MAIL_BYTES + _CHUNK:
            mail += data[at:end]
        lines += data.count(b"\n", at, end)
        offset, rest = offset + end, data[end:]
        if not chunk:
            yield max(line, 1), start, offset - start, bytes(mail)
            return
