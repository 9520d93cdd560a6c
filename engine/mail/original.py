"""A stored mail as a person can read it: as it came, but with no part in base64."""

import re
from collections.abc import Iterator
from email.message import Message as Mime

from engine.decoding import decode
from engine.domain.attachment import size_in_words
from engine.errors import BadInput
from engine.mail import parts, reading

_DATA_LINK = re.compile(r"(?<=;base64,)[\w+/=\s]{100,}")


def readable(raw: bytes) -> str:
    try:
        mail, attached = reading.tree(raw), list[Mime]()
        parts.content(mail, attached, [])
    except BadInput:
        return decode(raw)
    is_plain = not attached and b"base64" not in raw.lower()
    return decode(raw) if is_plain else "\n".join(_lines(mail, attached))


def _lines(mail: Mime, attached: list[Mime]) -> Iterator[str]:
    for part in mail.walk():
        if part is not mail:
            yield "─" * 40
        yield from (f"{name}: {value}" for name, value in part.items())
        yield ""
        if part.is_multipart():
            continue
        if part in attached or part.get_content_maintype() not in ("text", "multipart"):
            yield f"[{parts.label(part)}, {size_in_words(len(parts.payload(part)))}]\n"
        else:
            yield _DATA_LINK.sub("…", decode(parts.payload(part), part.get_content_charset()))
