"""A ticket's messages in an export: nested in its record, or each in a row of its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.domain.message import Message, Skip
from engine.language.letters import substance
from engine.sources.files.columns import Entry, plain

OUR_SIDE = {"outbound", "outgoing", "out", "sent", "agent", "staff", "admin", "operator"}

_LISTS = ("comments", "threads", "conversations", "conversationparts", "messages", "replies")
_TEXTS = ("bodytext", "body", "plainbody", "text", "content", "message", "htmlbody", "bodyhtml")
_DATES = ("createdat", "createddatetime", "createdtime", "created", "date", "timestamp")
_ROLES = ("direction", "authortype", "authorrole", "sendertype", "senderrole", "createdbytype")
_AUTHORS = ("authorid", "userid", "authoremail", "senderemail", "fromemail")
_CUSTOMER = re.compile("(requester|customer|primarycustomer|contact)(id|email)?")
_COPIED = re.compile("(collaborator|emailcc|ccemail)(s|ids)?")
_NOTES = {"note", "internal", "internalnote", "private", "privatenote"}
_MACHINES = {"bot", "system", "lineitem"}
_YES, _NO = {"true", "yes", "1"}, {"false", "no", "0"}
# A column, and what it holds where no person wrote the text for the customer to read.
_UNSENT = {
    **dict.fromkeys(("public", "ispublic"), _NO),
    **dict.fromkeys(("private", "isprivate", "internal", "isinternal"), _YES),
    **dict.fromkeys(("type", "messagetype", "parttype", "visibility", *_ROLES), _NOTES | _MACHINES),
    "state": {"draft"},
}


def is_unsent(cells: Mapping[str, str]) -> bool:
    """Whether a message is an internal note, a draft or a machine's."""
    return any(plain(cell[:40]) in _UNSENT.get(plain(name), ()) for name, cell in cells.items())


def nested(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A record's list of messages, which may stand under a key such as `_embedded`."""
    for holder in (record, *(each for each in record.values() if isinstance(each, dict))):
        for key, value in holder.items():
            if isinstance(value, list) and plain(key[:200]) in _LISTS:
                return [each for each in value if isinstance(each, dict)]
    return []


def entries(record: dict[str, Any], found: Sequence[Mapping[str, str]]) -> Iterator[Entry]:
    """Those of a record's nested messages that were sent, and whose side can be told."""
    customer, copied = _named(record, _CUSTOMER), _named(record, _COPIED)
    for given in found:
        cells = {plain(name): cell.strip() for name, cell in given.items() if cell.strip()}
        texts = [cells[name] for name in _TEXTS if name in cells]
        is_ours = _is_ours(cells, customer, copied)
        if texts and is_ours is not None and not is_unsent(cells):
            yield Entry(texts, next((cells[n] for n in _DATES if n in cells), ""), is_ours)


def in_order(messages: list[Message]) -> Iterator[Message]:
    """One ticket's messages as they were written. What needs no draft is marked as past."""
    if all(each.received_at for each in messages):
        messages = sorted(messages, key=lambda each: each.received_at or 0)
    opening = next((each for each in messages if not each.outgoing), None)
    if opening is None:
        yield from messages  # Their question may have come with an earlier export.
        return
    messages = [opening, *(each for each in messages if each is not opening)]
    since = opening.received_at or 0
    replies = [
        n for n, m in enumerate(messages) if m.outgoing and (m.received_at or since) >= since
    ]
    for at, message in enumerate(messages):
        if message.outgoing and at not in replies:
            continue  # We wrote it before they had asked anything.
        said, is_closed = replace(message, subject=opening.subject), message.skip is Skip.CLOSED
        if not (said.sender or said.outgoing):  # Only the first row may name the customer.
            said = replace(said, sender=opening.sender, sender_name=opening.sender_name)
        if replies and (at < replies[-1] or is_closed or only_thanks(said, messages[at - 1])):
            yield replace(said, past=True, skip=None if is_closed else said.skip)
        elif message is opening or not is_closed:  # Each closed one would be a ticket of its own.
            yield said


def only_thanks(message: Message, before: Message | None) -> bool:
    """Whether a customer only thanks us for the reply before."""
    if message.outgoing or message.skip or message.attachments:
        return False
    is_thanks = "thank" in message.body.lower() and "?" not in message.body
    is_answered = before is not None and before.outgoing and not before.skip
    return is_thanks and is_answered and not substance(message.body)


def _named(record: dict[str, Any], key: re.Pattern[str]) -> set[str]:
    """The ids and addresses in those fields, each of which names one person or a list of them."""
    values = (value for name, value in record.items() if key.fullmatch(plain(name[:200])))
    people = (each for value in values for each in (value if type(value) is list else [value]))
    named = ([p.get("id"), p.get("email")] if isinstance(p, dict) else [p] for p in people)
    return {str(each).lower().removesuffix(".0") for names in named for each in names if each}


def _is_ours(cells: Mapping[str, str], customer: set[str], copied: set[str]) -> bool | None:
    if "incoming" in cells:
        return cells["incoming"].lower() in _NO
    if "fromagent" in cells:
        return cells["fromagent"].lower() in _YES
    if "createdbytype" in cells:  # Help Scout's staff are its users.
        return cells["createdbytype"] == "user"
    if role := next((cells[name] for name in _ROLES if name in cells), ""):
        return role.lower() in OUR_SIDE
    # An id cannot be compared with an address.
    kinds = {"@" in each for each in customer if "@" in each or each.isdigit()}
    authors = {cells[n].lower() for n in _AUTHORS if n in cells and ("@" in cells[n]) in kinds}
    return authors.isdisjoint(customer | copied) if authors else None
