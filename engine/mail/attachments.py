"""Attachments as MIME parts: those of a mail that came in, and those of one that we build."""

import mimetypes
import re
from base64 import b64decode, encodebytes
from email.errors import MessageError
from email.generator import BytesGenerator
from email.message import EmailMessage
from email.message import Message as Mime
from email.policy import compat32
from email.utils import encode_rfc2231
from io import BytesIO
from typing import cast

from engine.domain.attachment import File, safe_name
from engine.extraction import media_type
from engine.mail import parts, reading

ANY_BYTES = "application/octet-stream"
_MEDIA_TYPE = re.compile(r"[a-z]{1,20}/[a-z0-9][a-z0-9.+_-]{0,99}")


def read(raw: bytes) -> list[File]:
    """The files in a mail, in the order of `Message.attachments`."""
    found: list[Mime] = []
    parts.content(reading.tree(raw), found, [])
    return [_file(part) for part in found]


def type_of(name: str) -> str:
    guess, packing = mimetypes.guess_type(name)
    return media_type(name) or (guess if guess and not packing else ANY_BYTES)


def add(message: EmailMessage, files: tuple[File, ...]) -> None:
    """Call this last. `add_attachment` would make lines as long as our policy allows headers."""
    if files:
        message.make_mixed()
    for file in files:
        part = EmailMessage(message.policy)
        part.set_raw("Content-Type", f"{_sent_as(file)};\n {_parameter('name', file.name)}")
        part.set_raw("Content-Disposition", f"attachment;\n {_parameter('filename', file.name)}")
        part.set_raw("Content-Transfer-Encoding", "base64")
        part.set_payload(encodebytes(file.content).decode())
        message.attach(part)


def _sent_as(file: File) -> str:
    """A mail or a multipart may not be in base64, and only base64 keeps every byte."""
    if not _MEDIA_TYPE.fullmatch(file.type) or file.type.startswith(("message/", "multipart/")):
        return ANY_BYTES
    is_utf8 = file.type.startswith("text/") and "\ufffd" not in file.content.decode(
        errors="replace"
    )
    return f"{file.type}; charset=utf-8" if is_utf8 else file.type


def _parameter(key: str, name: str) -> str:
    """A safe name holds no quote, backslash or control character."""
    if name.isascii():
        return f'{key}="{name}"'
    return f"{key}*={encode_rfc2231(name, 'utf-8')}"


def _file(part: Mime) -> File:
    kind, name = part.get_content_type(), safe_name(parts.file_name(part))
    if not _MEDIA_TYPE.fullmatch(kind) or kind == ANY_BYTES:
        kind = type_of(name)
    if part.is_multipart():  # It is an attached mail.
        content = _attached_mail(part)
        return File(name if name.lower().endswith(".eml") else f"{name}.eml", kind, content)
    if "." not in name and kind != ANY_BYTES:
        name += mimetypes.guess_extension(kind) or ""
    return File(name, kind, parts.payload(part))


def _attached_mail(part: Mime) -> bytes:
    mail, written = cast(Mime, part.get_payload(0)), BytesIO()
    try:
        BytesGenerator(written, mangle_from_=False, maxheaderlen=0, policy=compat32).flatten(mail)
        return b64decode(written.getvalue()) if parts.is_base64(part) else written.getvalue()
    except (ValueError, TypeError, MessageError):  # It is too broken to be written as it came.
        return parts.content(mail, [], []).encode(errors="replace")
