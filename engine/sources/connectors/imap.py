"""Tickets or documents from the connected IMAP mailbox. It changes nothing there."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import aclosing
from dataclasses import dataclass, field

import msgspec
from pydantic import Field, field_validator

from engine.domain.message import Message
from engine.domain.place import Place, Where
from engine.errors import Unavailable, VocionError
from engine.mail import conversations, fields, imap_places, imap_watch, participants
from engine.mail.addresses import comparable, is_address, on_the_wire
from engine.mail.conversations import (
    DAY,
    OPENING_DAYS,
    PAST_DAYS,
    MailboxSourceSettings,
    PastThreads,
)
from engine.mail.imap import Imap
from engine.mail.imap_session import ADDRESSED, INBOX, SENT, ImapHead, ImapSession, Marks, tells_all
from engine.mail.keys import KEY_HEADER
from engine.mail.participants import ROLES, Envelope, Participants, stamp
from engine.mail.reading import FORWARD
from engine.sources.connector import Batch, SyncJob
from engine.store import places
from engine.store.messages import known_links
from engine.text import digest
from engine.tickets.links import of_keys, of_opening

BATCH_MESSAGES = 100
BATCH_BYTES = 20_000_000


class Settings(MailboxSourceSettings):
    folder: str = Field(INBOX, pattern=r"^[^\x00-\x1f]+$")  # In Gmail, a label.
    to: str | None = None  # Take only what was addressed to this.

    @field_validator("folder")
    @classmethod
    def _one_inbox(cls, folder: str) -> str:
        return INBOX if folder.upper() == INBOX else folder

    @field_validator("to")
    @classmethod
    def _an_address(cls, to: str | None) -> str | None:
        if to is not None and not is_address(to):
            raise ValueError("give one address, such as support@example.com")
        return to and on_the_wire(to).lower()


@dataclass(frozen=True, slots=True)
class _ImapCursor:
    account: str = ""
    at: float = 0
    marks: dict[str, Marks] = field(default_factory=dict)  # By folder. It is empty at first.


@dataclass
class _ImapThread:
    heads: list[ImapHead] = field(default_factory=list)
    links: set[str] = field(default_factory=set)


async def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
    sync = _ImapSync(job, await _connected(job))
    async for batch in sync.tickets() if job.source.inbox else sync.documents():
        yield batch


async def history(job: SyncJob[Settings], limit: int) -> AsyncIterator[PastThreads]:
    """The newest support threads that we answered."""
    async for some in _ImapSync(job, await _connected(job)).history(limit):
        yield some


async def changes(job: SyncJob[Settings]) -> AsyncGenerator[None, None]:
    """Yield whenever a sync may find something."""
    folders = list(dict.fromkeys((job.settings.folder, INBOX)))
    async with aclosing(imap_watch.changes((await _connected(job)).login, folders)) as changed:
        async for _ in changed:
            yield


async def _connected(job: SyncJob[Settings]) -> Imap:
    imap = await job.mailboxes.current()
    if not isinstance(imap, Imap):
        raise Unavailable("No IMAP mailbox is connected. Run `vocion connect imap` or `outlook`.")
    return imap


class _ImapSync:
    def __init__(self, job: SyncJob[Settings], imap: Imap) -> None:
        self.job, self.run, self.now = job, imap.session.run, time.time()
        self.folder, self.to = job.settings.folder, job.settings.to
        self.start = job.settings.start(self.now, inbox=bool(job.source.inbox))
        self.own = job.mailboxes.own_addresses() | ({self.to} if self.to else set())
        self.account = digest(imap.account.imap.host, imap.account.imap_user)[:16]
        stored = msgspec.convert(job.cursor, _ImapCursor)
        self.cursor = stored if stored.account == self.account else _ImapCursor(at=self.start)
        self.sent: str | None = None
        self.filed: list[Place] = []  # Just read under a Gmail label, and perhaps in the inbox too.

    async def tickets(self) -> AsyncIterator[Batch]:
        """The cursor moves only at the end. A sync that was cut short skips stamped messages."""
        self.sent = await self.run(ImapSession.special, SENT)
        # A follow-up lands in the inbox, wherever its thread was filed.
        folders = list(dict.fromkeys(filter(None, (self.folder, INBOX, self.sent))))
        before = {} if self.job.thorough else self.cursor.marks
        marks = await self.run(ImapSession.marks, folders, before)
        if marks != self.cursor.marks:
            async for batch in self._news(marks):
                yield batch
        if found := await self._whereabouts(marks):
            yield Batch(whereabouts={self.folder: found})
        yield Batch(cursor=msgspec.to_builtins(_ImapCursor(self.account, self.now, marks)))

    async def documents(self) -> AsyncIterator[Batch]:
        await self.run(ImapSession.marks, [self.folder], {})  # Its error lists the real folders.
        heads = await self.run(ImapSession.heads, self.folder, since=self.start)
        stamps = {self._origin(head): "read" for head in heads if self._is_support(head)}
        kept = await self.job.unchanged(stamps)
        unread = stamps.keys() - kept
        for some in _batches(_ImapThread([head]) for head in heads if self._origin(head) in unread):
            read = {self._origin(head): m for head, m in (await self._read(some)).items()}
            documents = [conversations.document_of(id, message) for id, message in read.items()]
            yield Batch(documents=documents, stamps=dict.fromkeys(read, "read"))
        yield Batch(kept=list(kept), complete=True)

    async def history(self, limit: int) -> AsyncIterator[PastThreads]:
        """Of any other thread, only headers are fetched."""
        self.sent = await self.run(ImapSession.special, SENT)
        if not self.sent:
            raise VocionError("The mailbox has no Sent folder, so no past reply can be read.")
        await self.run(ImapSession.marks, [self.folder], {})  # Its error lists the real folders.
        since, heads = self.now - PAST_DAYS * DAY, list[ImapHead]()
        for folder in dict.fromkeys((self.folder, INBOX, self.sent)):
            earlier = OPENING_DAYS * DAY if folder == self.sent else 0
            heads += await self.run(ImapSession.heads, folder, since=since - earlier)
        threads = list(filter(self._may_be_history, await asyncio.to_thread(self._threads, heads)))
        threads = sorted(threads, key=lambda each: -each.heads[-1].at)[:limit]
        for some in _batches(threads):
            read = await self._read(some)
            admitted = [(await self._admitted(each, read, set()))[0] for each in some]
            yield PastThreads(list(map(conversations.answered_part, admitted)), len(threads))

    async def _whereabouts(self, marks: dict[str, Marks]) -> dict[str, Where]:
        """Where the mail that awaits an answer lies now. It is not listed while nothing changes."""
        watched = await self.job.context.store.read(places.watched, self.folder)
        wanted = [*self.filed, *(place for some in watched.values() for place in some)]
        folders, before = list(dict.fromkeys((INBOX, self.folder))), self.cursor.marks
        is_unchanged = all(marks[f] == before.get(f) and tells_all(marks[f]) for f in folders)
        if not wanted or (is_unchanged and all(each.where is not Where.UNSURE for each in wanted)):
            return {}
        found: dict[str, Where] = {}
        missing = Where.GONE
        for folder in folders:
            validity, there = await self.run(imap_places.present, folder, wanted)
            found = dict.fromkeys(there, await self._where(folder)) | found
            if (validity,) != before.get(folder, ())[:1]:
                missing = Where.LOST
        left = [each for each in wanted if each.id not in found and each.where is Where.INBOX]
        if left and missing is Where.GONE:
            found |= dict.fromkeys(await self.run(imap_places.filtered, left), Where.LOST)
        return {each.id: found.get(each.id, missing) for each in wanted}

    async def _where(self, folder: str) -> Where:
        is_label = folder != INBOX and await self.run(ImapSession.is_gmail)
        return Where.FILED if is_label else Where.INBOX

    def _may_be_history(self, thread: _ImapThread) -> bool:
        first = thread.heads[0]
        is_ours = first.folder == self.sent and not _ids(first, "References", "In-Reply-To")
        is_answered = any(head.folder == self.sent for head in thread.heads)
        return is_answered and not is_ours and any(map(self._is_support, thread.heads))

    async def _news(self, marks: dict[str, Marks]) -> AsyncIterator[Batch]:
        threads = await asyncio.to_thread(self._threads, await self._heads(marks))
        links = [link for thread in threads for link in thread.links]
        ticketed = await self.job.context.store.read(known_links, links)
        stamped = await self.job.unchanged(dict.fromkeys(links, "support"))
        support = ticketed | stamped
        threads = [t for t in threads if t.links & support or any(map(self._is_support, t.heads))]
        done = await self.job.unchanged({self._origin(h): "read" for t in threads for h in t.heads})
        threads = [t for t in threads if any(self._origin(head) not in done for head in t.heads)]
        for some in _batches(threads):
            read, messages = await self._read(some), list[Message]()
            stamps: dict[str, str] = {}
            for thread in some:
                remembered = thread.links & stamped
                mail, people = await self._admitted(thread, read, remembered)
                stamps |= {self._origin(head): "read" for head in thread.heads}
                is_news = self.cursor.marks or thread.links & ticketed
                if is_news or not self._is_answered(thread, mail):
                    messages += mail
                else:  # No ticket will lead its next message here.
                    stamps |= dict.fromkeys(thread.links, "support")
                    stamps |= dict.fromkeys(map(_people_stamp, thread.links), "support")
                    remembered = thread.links
                stamps |= _role_stamps(remembered, people)
            where = {folder: await self._where(folder) for folder in {h.folder for h in read}}
            placed = [
                (message, Place(head.place, head.at, where[head.folder], self.folder))
                for head, message in read.items()
                if head.folder != self.sent
            ]
            self.filed += (place for _, place in placed if place.where is Where.FILED)
            yield Batch(messages=conversations.in_order(messages), placed=placed, stamps=stamps)

    async def _admitted(
        self, thread: _ImapThread, read: dict[ImapHead, Message], stamped: set[str]
    ) -> tuple[list[Message], Participants]:
        """`stamped` holds the thread's links if it was already answered at the first sync."""
        support = [read[h] for h in thread.heads if h in read and self._is_support(h)]
        others = [read[h] for h in thread.heads if h in read and not self._is_support(h)]
        ours = [each for each in others if each.outgoing]
        envelopes = list(map(Envelope.of, (*support, *ours)))
        if stamped or len(ours) < len(others):
            store = self.job.context.store
            envelopes += await store.read(participants.stored, thread.links, self.own)
        people = Participants()
        if stamped:
            people = await self._recall(stamped, [*envelopes, *map(Envelope.of, others)])
            if not await self.job.unchanged(dict.fromkeys(map(_people_stamp, stamped), "support")):
                envelopes += await self._look_up(stamped)
        people.meet(envelopes, self.own)
        return [*support, *filter(people.admits, others)], people

    async def _recall(self, links: set[str], envelopes: list[Envelope]) -> Participants:
        """Those people on these mails who were stamped with the thread, wherever it is now."""
        named = {who for each in envelopes for who in each.writers | each.recipients}
        stamps = (each for link in links for each in participants.stamps_of(named, link))
        found = await self.job.unchanged(dict.fromkeys(stamps, "support"))

        def having(role: str) -> set[str]:
            return {who for who in named if any(stamp(role, who, link) in found for link in links)}

        return Participants(*map(having, ROLES))

    async def _look_up(self, links: set[str]) -> list[Envelope]:
        """Version 0.1.0 stamped no people, so they are read from the thread's own mail."""
        ids = [link for link in links if fields.ids(link)]
        filed = await self.run(ImapSession.heads_naming, self.folder, "Message-ID", ids)
        heads = list(filter(self._is_support, filed))
        ours: list[ImapHead] = []
        if self.sent:
            for header in ("References", "In-Reply-To"):
                ours += await self.run(ImapSession.heads_naming, self.sent, header, ids)
        read = await self._read([_ImapThread([*heads, *ours])])
        envelopes = list(map(Envelope.of, read.values()))
        replies = [
            head
            for head, mail in read.items()
            if mail.outgoing and not mail.skip and not FORWARD.match(mail.subject)
        ]
        if replies and not heads:  # It was archived. Our first reply says who the customer is.
            first = min(replies, key=lambda head: head.at)
            customers = comparable(_addresses(first, ("To",)))
            envelopes.append(Envelope(customers, set(), outgoing=False, at=0, skip=None))
        return envelopes

    async def _heads(self, marks: dict[str, Marks]) -> list[ImapHead]:
        """What is new in each folder. Sent comes last, and goes back as far as the new mail."""
        heads: list[ImapHead] = []
        for folder, (validity, next_uid, *_) in marks.items():
            was_validity, was_next, *_ = self.cursor.marks.get(folder, (None, None))
            since: float | None = None
            if validity != was_validity:  # Never seen, or renumbered: its UIDs say nothing.
                since, was_next = self.cursor.at, None
            if folder == self.sent:
                times = [head.at for head in heads if self._is_support(head)]
                since = min(times if since is None else [since, *times], default=None)
            if since is not None or next_uid != was_next:
                heads += await self.run(ImapSession.heads, folder, since=since, from_uid=was_next)
        return heads

    def _threads(self, heads: list[ImapHead]) -> list[_ImapThread]:
        """Group by Message-ID and References, leaving out drafts and second copies."""
        kept: dict[object, ImapHead] = {}
        for head in sorted(heads, key=lambda h: (h.folder != self.sent, h.folder != self.folder)):
            if head.folder == self.sent:
                sender = "".join(_addresses(head, ("From",))[:1])
                wanted = conversations.to_others(sender, _addresses(head, ("To", "Cc")), self.own)
            else:
                wanted = KEY_HEADER not in head.headers  # Gmail shows our drafts under the label.
            if wanted and not head.flags & {b"\\Draft", b"\\Deleted"}:
                copy = _ids(head, "Message-ID"), _addresses(head, ("From",)), head.size
                kept.setdefault(copy if copy[0] else head, head)
        threads: list[_ImapThread] = []
        by_link: dict[str, _ImapThread] = {}
        for head in sorted(kept.values(), key=lambda h: (h.at, h.folder == self.sent)):
            links = _ids(head, "Message-ID", "References", "In-Reply-To")
            thread = next((by_link[link] for link in links if link in by_link), None)
            if thread is None:
                threads.append(thread := _ImapThread())
            thread.heads.append(head)
            thread.links.update(links, of_keys(links))
            if head.folder == self.sent and not _ids(head, "References", "In-Reply-To"):
                subject = fields.words(head.headers.get("Subject", ""))
                thread.links.update(of_opening(_addresses(head, ("To", "Cc")), subject))
            by_link |= dict.fromkeys(links, thread)
        return threads

    def _is_support(self, head: ImapHead) -> bool:
        addressed = not self.to or self.to in map(str.lower, _addresses(head, ADDRESSED))
        return head.folder == self.folder and addressed and b"\\Draft" not in head.flags

    def _is_answered(self, thread: _ImapThread, mail: list[Message]) -> bool:
        newest = [head for head in thread.heads if head.folder != self.sent][-1:]
        flagged = any(b"\\Answered" in head.flags and self._is_support(head) for head in newest)
        return flagged or conversations.is_answered(mail)

    def _origin(self, head: ImapHead) -> str:
        return f"{self.account}/{head.folder}/{head.validity}/{head.uid}"

    async def _read(self, threads: list[_ImapThread]) -> dict[ImapHead, Message]:
        texts = await self.run(ImapSession.texts, [head for t in threads for head in t.heads])
        return await asyncio.to_thread(
            lambda: {
                head: conversations.message_of(
                    raw, head.at, self.own, sent=head.folder == self.sent
                )
                for head, raw in texts.items()
            }
        )


def _role_stamps(links: set[str], people: Participants) -> dict[str, str]:
    roles = zip(ROLES, (people.customers, people.members, people.guests), strict=True)
    return {
        stamp(role, who, link): "support" for role, some in roles for who in some for link in links
    }


def _people_stamp(link: str) -> str:
    return f"people of {link}"


def _ids(head: ImapHead, *names: str) -> tuple[str, ...]:
    return tuple(id for name in names for id in fields.ids(str(head.headers.get(name, ""))))


def _addresses(head: ImapHead, names: Iterable[str]) -> tuple[str, ...]:
    values = (str(value) for name in names for value in head.headers.get_all(name, ()))
    return tuple(address for value in values for address in fields.addresses(value))


def _batches(threads: Iterable[_ImapThread]) -> Iterator[list[_ImapThread]]:
    """Whole threads, a few at a time, so that a large mailbox is never in memory at once."""
    some: list[_ImapThread] = []
    count = size = 0
    for thread in threads:
        some.append(thread)
        count += len(thread.heads)
        size += sum(head.size for head in thread.heads)
        if count >= BATCH_MESSAGES or size >= BATCH_BYTES:
            yield some
            some, count, size = [], 0, 0
    if some:
        yield some
