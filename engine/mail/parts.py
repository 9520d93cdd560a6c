"""The MIME tree of a mail: its readable text, and which parts are attachments."""

import re
from email.message import Message as Mime
from email.parser import BytesParser
from email.policy import Compat32
from typing import Any, cast

from engine.decoding import decode, detect
from engine.errors import BadInput
from engine.mail import alternatives, fields, html

MAX_MAIL_BYTES = 50_000_000  # The most that Gmail receives.
MAX_TEXT = 5_000_000  # Characters of one body, row or document.
MAX_LINES = 1_000_000
MAX_DEPTH = 20
MAX_PARTS = 500
MAX_HEADER = 16_000  # Characters read of one header.

_CHARSET = re.compile(rb"""charset=["']?([\w-]{1,40})""", re.I)


class _LenientPolicy(Compat32):
    """The lenient parser, with 8-bit headers read as text."""

    charset: str | None = None  # Of the headers that are not UTF-8.

    def header_fetch_parse(self, name: str, value: str) -> str:
        # Reading parameters takes quadratic time, and every part has some.
        value = value[: MAX_HEADER // 4 if name.lower().startswith("content-") else MAX_HEADER]
        return decode(value.encode("utf-8", "surrogateescape"), fallback=self.charset)


def _policy(raw: bytes, **options: Any) -> _LenientPolicy:
    """A header is too short for a good guess, so the rest of the mail tells its charset."""
    start = raw[: MAX_HEADER * 8]
    if not start.isascii():
        declared = _CHARSET.search(start)
        fallback = declared[1].decode() if declared else None
        options["charset"] = detect(start, fallback=fallback, in_mail=True).name
    return _LenientPolicy(**options)


class _LimitedPart(Mime):
    """Stops the parser as soon as the tree passes a limit."""

    depth = 0

    def __init__(self, policy: Any) -> None:
        super().__init__(policy)
        self.tree = [self]

    def attach(self, payload: Any) -> None:
        payload.depth, payload.tree = self.depth + 1, self.tree
        self.tree.append(payload)
        if payload.depth > MAX_DEPTH:
            raise BadInput(f"its parts are nested more than {MAX_DEPTH} deep")
        if len(self.tree) > MAX_PARTS:
            raise BadInput(f"it has more than {MAX_PARTS} parts")
        super().attach(payload)


def parse(raw: bytes) -> Mime:
    if len(raw) > MAX_MAIL_BYTES:
        raise BadInput(f"it is larger than {MAX_MAIL_BYTES // 10**6} MB")
    if max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise BadInput(f"it has more than {MAX_LINES:,} lines")
    return BytesParser(policy=_policy(raw, message_factory=_LimitedPart)).parsebytes(raw)


def headers(raw: bytes) -> Mime:
    return BytesParser(policy=_policy(raw)).parsebytes(raw[: MAX_HEADER * 8], headersonly=True)


def header(mail: Mime, name: str) -> str:
    return ", ".join(mail.get_all(name, [])[:20])[:MAX_HEADER]


def content(part: Mime, attachments: list[Mime], forwards: list[str]) -> str:
    """The text to read. Adds to the attachments and to the text of attached mail."""
    kind, name = part.get_content_type(), file_name(part)
    if not part.is_multipart():
        attached = part.get_content_disposition() == "attachment" or name
        readable = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        if readable and (not attached or cast(_LimitedPart, part).depth == 0):
            return _text(part)
        if not kind.endswith("-signature"):
            attachments.append(part)
        return ""
    children = cast(list[Mime], part.get_payload())
    if kind == "message/rfc822":
        attachments.append(part)
        forwards += [_forwarded(child, attachments, forwards) for child in children]
        return ""
    if kind.startswith("message/"):
        return ""
    texts = [text for child in children if (text := content(child, attachments, forwards).strip())]
    if kind != "multipart/alternative" or not texts:
        return "\n\n".join(texts)
    return alternatives.choose(texts[0], texts[-1])


def _forwarded(mail: Mime, attachments: list[Mime], forwards: list[str]) -> str:
    top = [
        f"{n}: {fields.words(mail[n])}"
        for n in ("From", "Reply-To", "Date", "Subject")
        if n in mail
    ]
    text = content(mail, attachments, forwards).strip()
    return "\n".join(["---------- Forwarded message ----------", *top, "", text])


def _parameter(part: Mime, name: str, header: str = "content-type") -> str:
    try:
        value = part.get_param(name, "", header)
    except (TypeError, ValueError):  # Broken RFC 2231 continuations.
        return ""
    if isinstance(value, tuple):
        return decode(value[2].encode("latin-1", "replace"), value[0])
    return value


def file_name(part: Mime) -> str:
    name = _parameter(part, "filename", "content-disposition") or _parameter(part, "name")
    return fields.words(name)


def label(part: Mime) -> str:
    """An attachment's name as its sender gave it, or else what it is."""
    return file_name(part) or ("attached mail" if part.is_multipart() else part.get_content_type())


def is_base64(part: Mime) -> bool:
    return "base64" in part.get("Content-Transfer-Encoding", "").lower()


def decoded(part: Mime) -> str:
    data = payload(part)
    if len(data) > MAX_TEXT * 4:
        raise BadInput(f"its text is longer than {MAX_TEXT:,} characters")
    return decode(data, _parameter(part, "charset"), in_mail=True)


def payload(part: Mime) -> bytes:
    if encoding := part.get("Content-Transfer-Encoding"):
        part.replace_header("Content-Transfer-Encoding", encoding.strip(' \t\r\n;"'))
    return cast(bytes, part.get_payload(decode=True))


def _text(part: Mime) -> str:
    text = decoded(part)
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    if part.get_content_type() == "text/html":
        return html.to_text(text)
    if _parameter(part, "format").lower() == "flowed":
        return _unflow(text, _parameter(part, "delsp").lower() == "yes")
    return text


def _unflow(text: str, delete_space: bool) -> str:
    """Join the lines that the sender's client wrapped (RFC 3676)."""
    pieces: list[str] = []
    flowing = None  # The quote marks of a line that goes on.
    for line in text.split("\n"):
        rest = line.lstrip(">")
        marks, rest = line[: len(line) - len(rest)], rest.removeprefix(" ")
        if marks != flowing or not rest:
            pieces.append(f"\n{marks} " if marks else "\n")
        flowing = marks if rest.endswith(" ") and rest != "-- " else None
        pieces.append(rest[:-1] if delete_space and flowing is not None else rest)
    return "".join(pieces)
