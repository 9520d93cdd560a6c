"""Recipients, as a workflow, a model or a reviewer may type them."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from engine.errors import BadInput
from engine.text import one_line

MAX_RECIPIENTS = 100  # Per field. Gmail refuses more over SMTP.
MAX_ADDRESS = 254
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+")
_PLUS_TAG = re.compile(r"\+[^@]*(?=@)")
_ENTRY = re.compile(r'(?:"[^"]*"|[^,;])+')
_NAMED = re.compile(r'(?:"[^"]*"|[^"<>])*<(\s*[^<>\s][^<>]*)>')


def is_address(text: str) -> bool:
    """Whether mail can go to it. Write it into a header only as `on_the_wire` gives it."""
    # A mail program would decode `=?…?=` into some other address than the one that was shown.
    if len(text) > MAX_ADDRESS or "=?" in text:
        return False
    return bool(_ADDRESS.fullmatch(on_the_wire(text)))


def on_the_wire(address: str) -> str:
    """The address with its domain in punycode, if that is in another script."""
    name, _, domain = address.rpartition("@")
    if name and not domain.isascii():
        import idna

        with suppress(idna.IDNAError):
            return f"{name}@{idna.encode(domain, uts46=True).decode()}"
    return address


def comparable(addresses: Iterable[str]) -> set[str]:
    """One spelling of each address, for telling whether two lists share a person."""
    return {on_the_wire(address).lower() for address in addresses if address}


def own_address(address: str, own: Collection[str]) -> str:
    """Which of our addresses this is, in lower case, or nothing. A `+tag` makes no other one."""
    ours, spelled = comparable(own), on_the_wire(address).lower()
    return next((each for each in (spelled, _PLUS_TAG.sub("", spelled)) if each in ours), "")


def recipients(field: str, value: object) -> str:
    """Text or a list of addresses as bare ones, each once, joined by commas."""
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise BadInput(f"`{field}` must be text, such as jo@example.com, sam@example.com.")
    text = ",".join(parts).strip()
    if "\n" in text or "\r" in text:
        raise BadInput(f"`{field}` holds a line break. Separate addresses with commas.")
    if len(text) > MAX_RECIPIENTS * MAX_ADDRESS or text.count("@") > MAX_RECIPIENTS:
        raise BadInput(f"`{field}` has more than {MAX_RECIPIENTS} addresses. Name fewer.")
    found: dict[str, str] = {}
    for address in map(on_the_wire, filter(None, _split(text))):
        if not is_address(address):
            raise BadInput(
                f"`{field}` holds {one_line(address, 80)!r}, which is not an address"
                " such as jo@example.com."
            )
        found.setdefault(address.lower(), address)
    return ", ".join(found.values())


def _split(text: str) -> list[str]:
    """Drop the display names. `email.utils` would also drop or alter a malformed address."""
    entries = (entry.strip() for entry in _ENTRY.findall(text))
    return [named[1].strip() if (named := _NAMED.fullmatch(e)) else e for e in entries]
