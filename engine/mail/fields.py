"""Header values, made safe to store and to write into a reply."""

import email.utils
import re
from contextlib import suppress
from datetime import UTC
from email.errors import HeaderParseError
from email.header import decode_header

from engine.decoding import decode
from engine.mail.addresses import is_address

MAX_LINE = 2000  # Characters kept of a subject, a name or a file name.
MAX_REFERENCES = 50

MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_ENCODED = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s+(?==\?))?)+", re.I)
_ADDRESS_AS_NAME = re.compile(r'(^|,)\s*([^,"<>@]*@[^,"<>]*)(?=<)')
_UNBRACKETED = re.compile(r"(?:^|(?<=[ ,;:]))([^ ,;:@]+@[^ ,;]+)")
# Newer Pythons give up on a whole list for one untidy name, unless told not to.
_LENIENT = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}


def line(text: str) -> str:
    return " ".join(text[:MAX_LINE].split())


def words(value: str) -> str:
    """A header's text on one line, with its RFC 2047 words decoded."""
    return line(_ENCODED.sub(_decode_words, value[: MAX_LINE * 4]))


def _decode_words(found: re.Match[str]) -> str:
    try:
        return "".join(
            part if isinstance(part, str) else decode(part, (label or "").partition("*")[0])
            for part, label in decode_header(found[0])
        )
    except (HeaderParseError, ValueError):
        return found[0]


def people(value: str) -> list[tuple[str, str]]:
    """The names and addresses in an address list. What is no safe address is left out."""
    if is_address(value):
        return [("", value)]
    value = _ADDRESS_AS_NAME.sub(r'\1"\2"', " ".join(value.split()))
    if not re.search(r'[<("]', value):  # Such as `Jo Doe jo@example.com`, with no brackets.
        value = _UNBRACKETED.sub(r" <\1>,", value)
    try:
        pairs = email.utils.getaddresses([value], **_LENIENT)
    except RecursionError:
        return []
    if '"' not in value:  # The parser appends comments to the name.
        pairs = [(name.partition(" (")[0], address) for name, address in pairs]
    return [(words(name), address) for name, address in pairs if is_address(address)]


def addresses(value: str) -> tuple[str, ...]:
    return addresses_of(people(value))


def addresses_of(named: list[tuple[str, str]]) -> tuple[str, ...]:
    """Each address once, whatever its letter case."""
    return tuple({address.lower(): address for _, address in named}.values())


def ids(value: str) -> tuple[str, ...]:
    """Message ids with their brackets. Of very many, the thread's first and its latest."""
    value = value.strip()
    whole = "".join(value.split()) if "<" in value else f"<{value}>"
    found = list(dict.fromkeys(MESSAGE_ID.findall(whole)))
    del found[1 : 1 - MAX_REFERENCES]
    return tuple(found)


def moment(value: str) -> float | None:
    """An RFC 5322 date, if it is a believable one."""
    with suppress(ValueError, OverflowError, IndexError):
        date = email.utils.parsedate_to_datetime(re.sub(r"\([^()]*\)", " ", value[:200]))
        if 1970 <= date.year < 2200:
            return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None
