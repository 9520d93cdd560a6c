"""What a customer attached. It is read from the stored mail, so it is forgotten with that mail."""

import asyncio
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from engine import extraction
from engine.decoding import decode
from engine.domain.attachment import File, Received, free_name, safe_name
from engine.domain.message import StoredMessage
from engine.errors import BadInput, VocionError
from engine.mail import attachments
from engine.store import messages, tickets
from engine.store.db import Store
from engine.views.reader import Reader

OPENED = "opened"  # Under .vocion. It holds the copies that other programs were given.
KEEP_OPENED_SECONDS = 86_400
MAX_UNPACKED_BYTES = 3_000_000  # Of a document's text and layout. Other tickets wait meanwhile.
MAX_PLAIN_BYTES = 200_000  # So much of a plain file is read.

_PLAIN = (".txt", ".csv", ".tsv", ".log", ".md", ".json")
# No program runs code from these without asking. A web page, an SVG or an old Office file can.
_PASSIVE = (
    *(".pdf", ".txt", ".csv", ".log", ".docx", ".xlsx", ".pptx", ".eml"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".avif"),
    *(".mp4", ".mov", ".webm", ".mp3", ".m4a", ".wav", ".ogg"),
)
# Some desktops go by a file's content, whatever its name.
_PROGRAMS = (b"MZ", b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"[Desktop Entry]")


async def of_ticket(reader: Reader, ticket_id: str) -> list[Received]:
    ticket = await reader.store.read(tickets.get, ticket_id)
    return await received(reader.store, ticket.messages)


async def received(store: Store, of: Iterable[StoredMessage]) -> list[Received]:
    """The attachments of the customer's messages among these, each under a name of its own."""
    found: dict[str, Received] = {}
    for message in of:
        if message.attachments and not message.outgoing:
            files = await asyncio.to_thread(_files, await store.read(messages.raw, message.id))
            for file in files:
                name = free_name(file.name, found)
                found[name] = Received(name, message.at, replace(file, name=name))
            for given in () if files else message.attachments:
                name = free_name(safe_name(given), found)
                found[name] = Received(name, message.at, None)
    return list(found.values())


def text_of(file: File) -> str | None:
    """None for a kind of file that has no text, and `BadInput` if it cannot be read. It is slow."""
    kind = extraction.media_type(file.name) or file.type
    if kind in extraction.MEDIA_TYPES.values():
        content = file.content[:MAX_PLAIN_BYTES] if kind == extraction.HTML else file.content
        return extraction.extract(content, kind, limit=MAX_UNPACKED_BYTES).text
    if not (kind.startswith("text/") or _suffix(file) in _PLAIN):
        return None
    text = decode(file.content[:MAX_PLAIN_BYTES]).replace("\r\n", "\n")
    return None if "\0" in text else text


def save(file: File, folder: Path) -> Path:
    """Write a new file in that folder. What is there already, even a link, is left alone."""
    taken: list[str] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            taken.append(free_name(safe_name(file.name), taken))
            with suppress(FileExistsError):
                return _write_new(folder / taken[-1], file.content)
    except OSError as error:
        why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise VocionError(f"Cannot save {file.name} in {folder}: {why}.") from None


def can_be_opened(file: File) -> bool:
    return _suffix(file) in _PASSIVE and not file.content.startswith(_PROGRAMS)


def copy_to_open(reader: Reader, file: File) -> Path:
    """A private copy for the system's own viewer. It goes after a day, or with any customer."""
    if not can_be_opened(file):
        raise VocionError(
            f"{file.name} is not opened from here, because a file of its kind can run a program."
            " Save it, if you trust its sender."
        )
    folder = reader.store.folder / OPENED
    folder.mkdir(mode=0o700, exist_ok=True)
    for old in folder.iterdir():
        if old.stat().st_mtime < time.time() - KEEP_OPENED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    return save(file, Path(mkdtemp(dir=folder)))


def _write_new(path: Path, content: bytes) -> Path:
    new = path.open("xb")
    try:
        with new:
            new.write(content)
    except OSError:
        path.unlink()
        raise
    return path


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _files(raw: bytes) -> list[File]:
    try:
        return attachments.read(raw)
    except BadInput:  # An earlier version may have stored a mail that is past today's limits.
        return []
