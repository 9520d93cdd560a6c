"""The bytes of a mailbox draft, which any mail program may have saved: as shown, and as sent."""

import re
from collections.abc import Iterator, Mapping
from email.message import Message as Mime
from email.utils import formatdate
from typing import cast

from engine.domain.attachment import ATTACHMENTS, as_json
from engine.domain.mail import FROM, QUOTE, REPLY_TO
from engine.errors import BadInput
from engine.mail import attachments, fields, parts, quotes, reading
from engine.mail.addresses import recipients
from engine.text import Json

# What mail programs note in a draft for themselves. A Resent header would name other recipients.
_PRIVATE = ("X-Unsent", "X-Mozilla-.*?", "X-Identity-Key", "X-Account-Key", "Fcc", "Resent-.*?")
_ADDRESSES = re.compile(r"[(<](?:https?|mailto|tel):\S*")
_LINK = re.compile(r"https?://[^\s<>()]*\w")


def as_arguments(raw: bytes) -> Json:
    """The draft as the arguments of a live send, which a person reads and the policy judges."""
    tree = reading.tree(raw)
    named = {key: parts.header(tree, key).split() for key in ("to", "cc", "bcc")}
    people = {key: recipients(key, " ".join(words)) for key, words in named.items()}
    if not people["to"]:
        raise BadInput("The draft has nobody in To. Add an address in your mail client.")
    body, quote = quotes.fold(parts.content(tree, [], []), reply=True)
    optional = {
        FROM: ", ".join(fields.addresses(parts.header(tree, "From"))),
        REPLY_TO: ", ".join(fields.addresses(parts.header(tree, "Reply-To"))),
        QUOTE: quote,
        ATTACHMENTS: as_json(each.attachment for each in attachments.read(raw)),
    }
    always = {"subject": fields.words(tree.get("Subject", "")), "body": body, "draft": False}
    return always | {key: value for key, value in (people | optional).items() if value}


def other_text(raw: bytes) -> str:
    """The HTML part's text, if it says something else, as after an edit of the plain part alone."""
    tree = reading.tree(raw)
    html = "\n\n".join(parts.content(each, [], []) for each in _html_parts(tree))
    plain = parts.content(tree, [], [])
    is_same = _words(html) == _words(plain) and _links(html) <= _links(plain)
    return "" if is_same else html


def to_send(raw: bytes, headers: Mapping[str, str]) -> bytes:
    """The draft with today's date and these headers. One that is empty is only taken out."""
    headers = {"Date": formatdate(localtime=True), **headers}
    raw = re.sub(rb"\r?\n", b"\r\n", raw.removeprefix(b"\xef\xbb\xbf").lstrip())
    head, _, body = raw.partition(b"\r\n\r\n")
    names = "|".join((*_PRIVATE, *headers)).encode()
    kept = re.sub(rb"(?im)^(?:%b)[ \t]*:.*\n(?:[ \t].*\n)*" % names, b"", head + b"\r\n")
    added = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    return kept + added.replace("\n", "\r\n").encode() + b"\r\n" + body


def _html_parts(part: Mime) -> Iterator[Mime]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in cast(list[Mime], part.get_payload()):
            yield from _html_parts(child)
    elif part.get_content_type() == "text/html":
        yield part


def _words(text: str) -> list[str]:
    """Each mail program has its own way to write a link's address beside its label."""
    return re.findall(r"\w+", _ADDRESSES.sub("", text))


def _links(text: str) -> set[str]:
    return set(_LINK.findall(text))
