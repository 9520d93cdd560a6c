"""Finding a mailbox draft of ours again, although a mail program may have saved it anew."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from email.message import Message as Headers
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from engine.domain.mail import Mail, MailboxDraft, Thread
from engine.errors import Unavailable
from engine.mail import fields, parts, reading
from engine.mail.addresses import comparable
from engine.mail.gmail import Gmail
from engine.mail.gmail_quota import Purpose, reading_for
from engine.mail.imap import Imap
from engine.mail.imap_session import DRAFTS, ImapSession
from engine.mail.keys import KEY_HEADER
from engine.mail.recovery import CLOCK_SLACK

T = TypeVar("T")
MAX_GMAIL_LOOKS = 20  # Of the drafts that are read when Gmail no longer knows the draft's id.


@dataclass(frozen=True, slots=True)
class WantedDraft:
    made: MailboxDraft
    mail: Mail  # As it was last seen.
    thread: Thread
    has_left: bool = False  # Then one that is only marked as deleted is still to be removed.


@dataclass(frozen=True, slots=True)
class FoundDraft:
    raw: bytes
    remove: Callable[[], Awaitable[None]] | None = None  # Gmail removes a draft by sending it.
    gmail_id: str = ""
    thread_id: str = ""
    is_file: bool = False

    @property
    def hash(self) -> str:
        return sha256(self.raw).hexdigest()


async def among_files(folder: Path, wanted: WantedDraft) -> FoundDraft | None:
    """A local draft's name ends with its key, whatever was done to its headers."""

    def read() -> FoundDraft | None:
        for path in sorted(folder.glob("*.eml"), reverse=True) if wanted.made.key else ():
            if path.stem.endswith(wanted.made.key) and not path.is_symlink():
                remove = partial(asyncio.to_thread, path.unlink, missing_ok=True)
                return FoundDraft(path.read_bytes(), remove, is_file=True)
        return None

    try:
        return await asyncio.to_thread(read)
    except OSError as error:
        raise Unavailable(f"Cannot read the draft in {folder}: {error.strerror}.") from error


async def over_imap(mailbox: Imap, wanted: WantedDraft) -> FoundDraft | None:
    def read(session: ImapSession) -> FoundDraft | None:
        folder = session.special(DRAFTS)
        heads = session.heads(folder, since=wanted.made.at) if folder else []
        listed = [(each, each.headers, each.at) for each in reversed(heads)]
        head = _likeliest(wanted, (each for each in listed if b"\\Deleted" not in each[0].flags))
        head = head or (_likeliest(wanted, listed) if wanted.has_left else None)
        if not (head and (raw := session.texts([head]).get(head))):
            return None
        return FoundDraft(raw, partial(session.run, ImapSession.delete, head))

    return await mailbox.session.run(read)


async def in_gmail(mailbox: Gmail, wanted: WantedDraft) -> FoundDraft | None:
    """A draft keeps its id through Gmail's own edits, but not through another mail program's."""
    listed = [each async for each in mailbox.api.drafts()]
    listed.sort(key=lambda each: each.message.thread_id != wanted.thread.thread_id)
    known = [each for each in listed if each.id == wanted.made.gmail_id]
    seen = []
    for draft in known or listed[:MAX_GMAIL_LOOKS]:
        with reading_for(Purpose.DELIVERY):
            if message := await mailbox.api.message(draft.message.id):
                found = FoundDraft(message.text, gmail_id=draft.id, thread_id=message.thread_id)
                if known:
                    return found
                seen.append((found, parts.headers(found.raw), message.at))
    return _likeliest(wanted, seen)


def _likeliest(wanted: WantedDraft, drafts: Iterable[tuple[T, Headers, float]]) -> T | None:
    """Of drafts with the newest first, one with our key, or else one that may have lost it."""
    unmarked = None
    for draft, headers, at in drafts:
        marks = f"{headers.get(KEY_HEADER, '')} {headers.get('Message-ID', '')}"
        if wanted.made.key and wanted.made.key in marks:
            return draft
        is_recent = at >= wanted.made.at - CLOCK_SLACK
        if not unmarked and is_recent and KEY_HEADER not in headers and _is_like(wanted, headers):
            unmarked = draft
    return unmarked


def _is_like(wanted: WantedDraft, headers: Headers) -> bool:
    """It is to the same person, and answers the same message or has the same subject."""
    to = comparable(fields.addresses(parts.header(headers, "To")))
    parents = fields.ids(headers.get("In-Reply-To", ""))
    subject = reading.topic(fields.words(headers.get("Subject", "")))
    is_same = wanted.thread.message_id in parents or subject == reading.topic(wanted.mail.subject)
    return is_same and bool(to & comparable(wanted.mail.to.split(", ")))
