"""Tickets or documents from the connected IMAP mailbox. It changes nothing there."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field

from pydantic import Field, field_validator

from engine.errors import Unavailable
from engine.mail import conversations, fields, mailboxes, participants
from engine.mail.addresses import comparable, is_address, on_the_wire
from engine.mail.conversations import Window
from engine.mail.imap import Imap
from engine.mail.imap_session import ADDRESSED, SENT, Head, Session
from engine.mail.keys import KEY_HEADER
from engine.mail.participants import Envelope, Participants
from engine.records import Message
from engine.sources.connector import Batch, Job
from engine.text import Json, digest
from engine.tickets.intake import openings

INBOX = "INBOX"
BATCH_MESSAGES = 100
BATCH_BYTES = 20_000_000
_FORWARD = re.compile(r"(fwd?|wg|tr|rv|enc|doorst|转发|転送) ?[:：]", re.I)


class Settings(Window):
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


@dataclass
class _Thread:
    heads: list[Head] = field(default_factory=list)
    links: set[str] = field(default_factory=set)


async def pull(job: Job[Settings]) -> AsyncIterator[Batch]:
    imap = await mailboxes.current(job.engine)
    if not isinstance(imap, Imap):
        raise Unavailable("No IMAP mailbox is connected. Run `vocion connect imap`.")
    sync = _Sync(job, imap)
    async for batch in sync.tickets() if job.source.inbox else sync.documents():
        yield batch


class _Sync:
    def __init__(self, job: Job[Settings], imap: Imap) -> None:
        self.job, self.run, self.now = job, imap.session.run, time.time()
        self.folder, self.to = job.settings.folder, job.settings.to
        self.start = job.settings.start(self.now, inbox=bool(job.source.inbox))
        self.own = mailboxes.own_addresses(job.engine) | ({self.to} if self.to else set())
        self.account = digest(imap.session.server.host, imap.account["user"])[:16]
        self.cursor = job.cursor if job.cursor.get("account") == self.account else {}
        self.sent: str | None = None

    async def tickets(self) -> AsyncIterator[Batch]:
        """The cursor moves only at the end. A sync that was cut short skips stamped messages."""
        self.sent = await self.run(Session.special, SENT)
        # A follow-up lands in the inbox, wherever its thread was filed.
        folders = list(dict.fromkeys(filter(None, (self.folder, INBOX, self.sent))))
        before = {} if self.job.thorough else self.cursor.get("marks", {})
        marks = await self.run(Session.marks, folders, before)
        if marks != self.cursor.get("marks"):
            async for batch in self._news(marks):
                yield batch
        yield Batch(cursor={"account": self.account, "at": self.now, "marks": marks})

    async def documents(self) -> AsyncIterator[Batch]:
        await self.run(Session.marks, [self.folder], {})  # Names the folders if there is none such.
        heads = await self.run(Session.heads, self.folder, since=self.start)
        stamps = {self._origin(head): "read" for head in heads if self._is_support(head)}
        kept = await self.job.unchanged(stamps)
        unread = stamps.keys() - kept
        for some in _batches(_Thread([head]) for head in heads if self._origin(head) in unread):
            read = {self._origin(head): m for head, m in (await self._read(some)).items()}
            documents = [conversations.document_of(id, message) for id, message in read.items()]
            yield Batch(documents=documents, stamps=dict.fromkeys(read, "read"))
        yield Batch(kept=list(kept), complete=True)

    async def _news(self, marks: Json) -> AsyncIterator[Batch]:
        threads = await asyncio.to_thread(self._threads, await self._heads(marks))
        links = [link for thread in threads for link in thread.links]
        ticketed = await self.job.engine.store.read(conversations.known, links)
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
                if self.cursor or thread.links & ticketed or not self._is_answered(thread, mail):
                    messages += mail
                else:  # No ticket will lead its next message here.
                    stamps |= dict.fromkeys(thread.links, "support")
                    stamps |= dict.fromkeys(map(_has_people, thread.links), "support")
                    remembered = thread.links
                stamps |= _people_stamps(remembered, people)
            yield Batch(messages=conversations.in_order(messages), stamps=stamps)

    async def _admitted(
        self, thread: _Thread, read: dict[Head, Message], stamped: set[str]
    ) -> tuple[list[Message], Participants]:
        """`stamped` holds the thread's links if it was already answered at the first sync."""
        support = [read[h] for h in thread.heads if h in read and self._is_support(h)]
        others = [read[h] for h in thread.heads if h in read and not self._is_support(h)]
        ours = [each for each in others if each.outgoing]
        envelopes = list(map(Envelope.of, (*support, *ours)))
        if stamped or len(ours) < len(others):
            store = self.job.engine.store
            envelopes += await store.read(participants.stored, thread.links, self.own)
        people = Participants()
        if stamped:
            people = await self._recall(stamped, [*envelopes, *map(Envelope.of, others)])
            if not await self.job.unchanged(dict.fromkeys(map(_has_people, stamped), "support")):
                envelopes += await self._look_up(stamped)
        people.meet(envelopes, self.own)
        return [*support, *filter(people.admits, others)], people

    async def _recall(self, links: set[str], envelopes: list[Envelope]) -> Participants:
        """Those people on these mails who were stamped with the thread, wherever it is now."""
        named = {who for each in envelopes for who in each.writers | each.recipients}
        found = await self.job.unchanged(_people_stamps(links, Participants(named, named, named)))

        def having(role: str) -> set[str]:
            return {who for who in named if any(_role(each, role, who) in found for each in links)}

        return Participants(having("customer"), having("member"), having("guest"))

    async def _look_up(self, links: set[str]) -> list[Envelope]:
        """Version 0.1.0 stamped no people, so they are read from the thread's own mail."""
        ids = [link for link in links if fields.ids(link)]
        filed = await self.run(Session.heads_naming, self.folder, "Message-ID", ids)
        heads = list(filter(self._is_support, filed))
        ours: list[Head] = []
        if self.sent:
            for header in ("References", "In-Reply-To"):
                ours += await self.run(Session.heads_naming, self.sent, header, ids)
        read = await self._read([_Thread([*heads, *ours])])
        envelopes = list(map(Envelope.of, read.values()))
        replies = [
            head
            for head, mail in read.items()
            if mail.outgoing and not mail.skip and not _FORWARD.match(mail.subject)
        ]
        if replies and not heads:  # It was archived. Our first reply says who the customer is.
            first = min(replies, key=lambda head: head.at)
            customers = comparable(_addresses(first, ("To",)))
            envelopes.append(Envelope(customers, set(), outgoing=False, at=0, skip=""))
        return envelopes

    async def _heads(self, marks: Json) -> list[Head]:
        """What is new in each folder. Sent comes last, and goes back as far as the new mail."""
        heads: list[Head] = []
        for folder, (validity, next_uid) in marks.items():
            was_validity, was_next = self.cursor.get("marks", {}).get(folder, (None, None))
            since: float | None = None
            if validity != was_validity:  # Never seen, or renumbered: its UIDs say nothing.
                since, was_next = self.cursor.get("at", self.start), None
            if folder == self.sent:
                times = [head.at for head in heads if self._is_support(head)]
                since = min(times if since is None else [since, *times], default=None)
            if since is not None or next_uid != was_next:
                heads += await self.run(Session.heads, folder, since=since, from_uid=was_next)
        return heads

    def _threads(self, heads: list[Head]) -> list[_Thread]:
        """Group by Message-ID and References, leaving out drafts and second copies."""
        kept: dict[object, Head] = {}
        for head in sorted(heads, key=lambda h: (h.folder != self.sent, h.folder != self.folder)):
            if head.folder == self.sent:
                sender = "".join(_addresses(head, ("From",))[:1])
                wanted = conversations.to_others(sender, _addresses(head, ("To", "Cc")), self.own)
            else:
                wanted = KEY_HEADER not in head.headers  # Gmail shows our drafts under the label.
            if wanted and not head.flags & {b"\\Draft", b"\\Deleted"}:
                copy = _ids(head, "Message-ID"), _addresses(head, ("From",)), head.size
                kept.setdefault(copy if copy[0] else head, head)
        threads: list[_Thread] = []
        by_link: dict[str, _Thread] = {}
        for head in sorted(kept.values(), key=lambda h: (h.at, h.folder == self.sent)):
            links = _ids(head, "Message-ID", "References", "In-Reply-To")
            thread = next((by_link[link] for link in links if link in by_link), None)
            if thread is None:
                threads.append(thread := _Thread())
            thread.heads.append(head)
            thread.links.update(links)
            if head.folder == self.sent and not _ids(head, "References", "In-Reply-To"):
                subject = fields.words(head.headers.get("Subject", ""))
                thread.links.update(openings(_addresses(head, ("To", "Cc")), subject))
            by_link |= dict.fromkeys(links, thread)
        return threads

    def _is_support(self, head: Head) -> bool:
        addressed = not self.to or self.to in map(str.lower, _addresses(head, ADDRESSED))
        return head.folder == self.folder and addressed and b"\\Draft" not in head.flags

    def _is_answered(self, thread: _Thread, mail: list[Message]) -> bool:
        newest = [head for head in thread.heads if head.folder != self.sent][-1:]
        flagged = any(b"\\Answered" in head.flags and self._is_support(head) for head in newest)
        return flagged or conversations.is_answered(mail)

    def _origin(self, head: Head) -> str:
        return f"{self.account}/{head.folder}/{head.validity}/{head.uid}"

    async def _read(self, threads: list[_Thread]) -> dict[Head, Message]:
        texts = await self.run(Session.texts, [head for t in threads for head in t.heads])
        return await asyncio.to_thread(
            lambda: {
                head: conversations.message_of(
                    raw, head.at, self.own, sent=head.folder == self.sent
                )
                for head, raw in texts.items()
            }
        )


def _people_stamps(links: set[str], people: Participants) -> dict[str, str]:
    roles = {"customer": people.customers, "member": people.members, "guest": people.guests}
    origins = (_role(link, role, who) for link in links for role in roles for who in roles[role])
    return dict.fromkeys(origins, "support")


def _role(link: str, role: str, address: str) -> str:
    """A hash, so that the store holds no address of someone who has no ticket."""
    return f"{role} {digest(link, address)[:24]}"


def _has_people(link: str) -> str:
    return f"people of {link}"


def _ids(head: Head, *names: str) -> tuple[str, ...]:
    return tuple(id for name in names for id in fields.ids(str(head.headers.get(name, ""))))


def _addresses(head: Head, names: Iterable[str]) -> tuple[str, ...]:
    values = (str(value) for name in names for value in head.headers.get_all(name, ()))
    return tuple(address for value in values for address in fields.addresses(value))


def _batches(threads: Iterable[_Thread]) -> Iterator[list[_Thread]]:
    """Whole threads, a few at a time, so that a large mailbox is never in memory at once."""
    some: list[_Thread] = []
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
