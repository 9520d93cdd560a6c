"""A stored mail as a person can read it: as it came, but with no part in base64."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message as Mime
from typing import cast

from engine.decoding import decode
from engine.errors import BadInput
from engine.mail import parts, reading

_DATA_LINK = re.compile(r"(?<=;base64,)[\w+/=\s]{100,}")


def readable(raw: bytes) -> str:
    with suppress(BadInput):
        mail, attached = reading.tree(raw), list[Mime]()
        parts.content(mail, attached, [])
        if attached or b"base64" in raw.lower():
            return "\n".join(_lines(mail, attached))
    return decode(raw)


def _lines(part: Mime, attached: list[Mime]) -> Iterator[str]:
    yield from (f"{name}: {value}" for name, value in part.items())
    yield ""
    is_text = part not in attached and part.get_content_maintype() in ("text", "multipart")
    if not part.is_multipart() and is_text:
        yield _DATA_LINK.sub("…", parts.decoded(part))
    elif not part.is_multipart() or (parts.is_base64(part) and not is_text):
        yield f"[The file {parts.label(part)}]\n"
    else:
        for child in cast(list[Mime], part.get_payload()):
            yield "─" * 40
            yield from _lines(child, attached)
