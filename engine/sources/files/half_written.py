"""Repairing the ticket of a file that was read while its writer had only paused.

No wait is long enough for every writer. So each file's last message is remembered, and when the
file has grown from those very bytes, the whole message takes the cut one's place in its ticket.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from engine.domain.message import Message
from engine.domain.ticket import Ticket
from engine.store import tickets
from engine.store.last_messages import LastMessage
from engine.store.rows import Db
from engine.text import digest
from engine.tickets import intake

_ENDING_BYTES = 1 << 16
_HASHED = (
    "sender", "subject", "body", "sender_name", "reply_to", "recipients", "quoted", "received_at",
    "priority", "external_id", "message_id", "references", "thread_id", "attachments", "link",
    "raw", "skip", "outgoing",
)  # fmt: skip


def describe(path: Path, size: int, position: int, message: Message) -> LastMessage:
    hashes = _message_hash(message), _ticket_hash(message)
    return LastMessage(size, _ending_hash(path, size), position, *hashes)


def was_cut(last: LastMessage, path: Path, size: int, message: Message) -> bool:
    """Whether `message`, which now stands where `last` did, was read before only in part."""
    has_grown = size > last.size and _ending_hash(path, last.size) == last.ending
    return has_grown and _message_hash(message) != last.message


def repair(db: Db, source: str, last: LastMessage, whole: Message) -> None:
    """Put `whole` in the cut ticket, unless that was answered or has a history."""
    candidates = tickets.unanswered_singles(db, source, whole.sender)
    if cut := next((each for each in candidates if _ticket_hash(each) == last.ticket), None):
        intake.replace_cut(db, cut, whole)


def _ticket_hash(said: Message | Ticket) -> str:
    return digest(said.sender, said.subject, said.body)


def _message_hash(message: Message) -> str:
    """These hashes are stored, so the text keeps the form that store format 1 gave it."""
    values = {name: getattr(message, name) for name in _HASHED}
    values |= {"raw": b"", "quoted": "", "skip": str(message.why_skipped)}
    return digest(f"Message({', '.join(f'{name}={value!r}' for name, value in values.items())})")


def _ending_hash(path: Path, size: int) -> str:
    with suppress(OSError), path.open("rb") as file:
        start = file.seek(max(0, size - _ENDING_BYTES))
        return hashlib.sha256(file.read(size - start)).hexdigest()
    return ""
