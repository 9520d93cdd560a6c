"""Small text helpers that every layer shares."""

import hashlib
import json
import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]

# Controls, bidi overrides, zero-width characters, lone surrogates and Unicode tag characters.
# Joiners and variation selectors stay, because emoji and several scripts need them.
HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def valid(text: str) -> str:
    """The text without lone surrogates, which no store or terminal accepts."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def visible(text: str) -> str:
    """Spell out what a terminal would obey or hide, as in `<U+001B>`."""
    return HIDDEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    """The start of a text as one harmless line."""
    line = visible(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def fold(text: str) -> str:
    """A form for comparing text that ignores case and compatibility variants."""
    return unicodedata.normalize("NFKC", text).casefold()


def plain(text: str) -> str:
    """A form in which case, spacing and the kind of apostrophe make no difference."""
    return " ".join(fold(text).replace("’", "'").split())


def plain_ascii(text: str) -> str:
    """In lower case, with accents and all other characters outside ASCII dropped."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


dumps = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


def digest(*parts: object) -> str:
    """SHA-256 of JSON values, the same whatever their key order."""
    return hashlib.sha256(dumps(parts).encode()).hexdigest()


def iso(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def span(seconds: float) -> str:
    """A length of time at a glance: `40s`, `12m`, `5h`, `3d`."""
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return f"{max(0, int(seconds))}s"
