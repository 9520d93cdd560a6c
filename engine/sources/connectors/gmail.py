"""Tickets or documents from the connected Gmail mailbox. It changes nothing there."""

import asyncio
import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import msgspec
from pydantic import Field

from engine.domain.message import Message
from engine.domain.place import Place, Where
from engine.errors import BadInput, Unavailable
from engine.mail import conversations, participants
from engine.mail.conversations import (
    DAY,
    MAX_HISTORY,
    OPENING_DAYS,
    PAST_DAYS,
    MailboxSourceSettings,
    PastThreads,
)
from engine.mail.gmail import Gmail
from engine.mail.gmail_api import PAGE, GmailApi, Missing
from engine.mail.gmail_replies import GmailPage, GmailProfile, HistoryRecord
from engine.mail.participants import Envelope, Participants
from engine.sources.connector import Batch, SyncJob
from engine.store import places
from engine.store.messages import known_links
from engine.text import digest
from engine.tickets import links

S = TypeVar("S")
T = TypeVar("T")

AT_ONCE = 4  # Threads in flight. Gmail limits each user's concurrent requests.
SEARCH_LAG = 600  # Seconds for which new mail that the query has not found is asked about again.
WATCH_SECONDS = 2.0  # Between looks at the history, each of which costs 2 units of the quota.
ASK_AGAIN = (0, 1, 2, 4, 8, 16)  # The looks after a change that sync, because the search trails.
HISTORY_TYPES = ("messageAdded", "messageDeleted", "labelAdded", "labelRemoved")
_MARKS = ("UNREAD", "STARRED", "IMPORTANT", "TRASH", "SPAM", "CATEGORY_")

Threads = dict[str, dict[str, Collection[str]]]  # Thread id → message id → its labels, if known.


class Settings(MailboxSourceSettings):
    query: str = Field("in:inbox", min_length=1)  # As in Gmail's search box.
    base_url: str | None = None  # As Vocion writes it. It can only confirm the connected address.


@dataclass(slots=True)
class _GmailCursor:
    account: str = ""
    at: float = 0
    history: str = ""
    # The search trails new mail, so these are asked about again. Each is kept with its first time.
    unsure: dict[str, float] = field(default_factory=dict)  # Threads that may be support.
    unmatched: dict[str, float] = field(default_factory=dict)  # Messages of support threads.


@dataclass(frozen=True, slots=True)
class _ThreadJob:
    """One thread's part of a sync."""

    thread: str
    ids: tuple[str, ...]
    matches: Collection[str] = ()  # The thread's messages that the query finds.
    whole: bool = False  # It is new to us, so its earlier messages are read too.
    if_unanswered: bool = False
    only_answers: bool = False  # It is not support, but may answer an imported ticket.

    def stamp(self, history: str | None) -> str:
        return digest(history, sorted(self.ids), sorted(self.matches), self.whole)[:16]


async def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
    sync = _GmailSync(job, await _connected(job))
    async for batch in sync.tickets() if job.source.inbox else sync.documents():
        yield batch


async def history(job: SyncJob[Settings], limit: int) -> AsyncIterator[PastThreads]:
    """The newest support threads that we answered, of those that have no ticket yet."""
    async for some in _GmailSync(job, await _connected(job)).history(limit):
        yield some


async def changes(job: SyncJob[Settings]) -> AsyncGenerator[None, None]:
    """Yield whenever a sync may find something."""
    api = (await _connected(job)).api
    history, looks = await _history_id(api), ASK_AGAIN[-1]
    while True:
        if looks in ASK_AGAIN:
            yield
        await asyncio.sleep(WATCH_SECONDS)
        page = await api.get(
            GmailPage, "history", startHistoryId=history, historyTypes=HISTORY_TYPES, maxResults=1
        )
        history, looks = str(page.history_id), 0 if page.history else looks + 1


async def _history_id(api: GmailApi) -> str:
    try:
        return str((await api.get(GmailProfile, "profile")).history_id)
    except Missing:  # Emulators have no profile.
        return str((await api.get(GmailPage, "history", startHistoryId=1, maxResults=1)).history_id)


async def _connected(job: SyncJob[Settings]) -> Gmail:
    gmail = await job.mailboxes.current()
    if not isinstance(gmail, Gmail):
        raise Unavailable("No Gmail mailbox is connected. Run `vocion connect gmail`.")
    connected = gmail.account.url.rstrip("/")
    if (job.settings.base_url or connected).rstrip("/").removesuffix("/gmail/v1") != connected:
        raise BadInput(
            f"{job.source.file}: `baseUrl` is not the connected mailbox's, {connected}. Remove it,"
            " or name that server in VOCION_GMAIL_URL or `vocion connect gmail --url`."
        )
    return gmail


class _GmailSync:
    def __init__(self, job: SyncJob[Settings], gmail: Gmail) -> None:
        self.job, self.gmail, self.api = job, gmail, gmail.api
        self.now, self.query = time.time(), job.settings.query
        self.start = job.settings.start(self.now, inbox=bool(job.source.inbox))
        self.filed: dict[str, str] = {}  # Thread → a message of it that was just given a label.
        self.moved: set[str] = set()  # Messages that may have left the inbox, or come back.
        self.places: dict[Message, Place] = {}  # Of the messages that were read.
        self.own = job.mailboxes.own_addresses()

    async def tickets(self) -> AsyncIterator[Batch]:
        """The cursor moves only at the end. A sync that was cut short skips stamped threads."""
        account = digest(self.gmail.account.url, self.gmail.account.user or None)[:16]
        stored = msgspec.convert(self.job.cursor, _GmailCursor)
        cursor = stored if stored.account == account else None
        changes = await self._changes(cursor.history) if cursor else None
        if cursor and changes:
            work, ahead = await self._follow(*changes, cursor)
        else:
            work, ahead = await self._list(cursor)
        since = cursor.history if cursor else None  # A message changes again if it leaves Spam.
        stamps = {each.thread: each.stamp(since) for each in work}
        # Search trails new mail. A stranger's message that it finds later may then join its thread.
        unmatched = {id for w in work if not w.only_answers for id in w.ids if id not in w.matches}
        ahead.unmatched = dict.fromkeys(unmatched, self.now) | ahead.unmatched
        if work:
            done = await self.job.unchanged(stamps)
            work = [each for each in work if each.thread not in done]
            self.own |= {each.lower() for each in (await self.gmail.identify()).aliases}
        async for each, messages in _together(self._read, work):
            placed = [(m, place) for m in messages if (place := self.places.pop(m, None))]
            yield Batch(messages=messages, placed=placed, stamps={each.thread: stamps[each.thread]})
        found = await self._whereabouts(is_new=not cursor, has_gap=not changes)
        yield Batch(whereabouts={"": found} if found else {})
        yield Batch(cursor=msgspec.to_builtins(replace(ahead, account=account, at=self.now)))

    async def documents(self) -> AsyncIterator[Batch]:
        found = await self._search(f"{self.query} after:{int(self.start)}")
        stamps = {message_id: "read" for ids in found.values() for message_id in ids}
        kept = await self.job.unchanged(stamps)
        async for id, message in _together(self._message, [i for i in stamps if i not in kept]):
            documents = [conversations.document_of(id, message)] if message else []
            yield Batch(documents=documents, stamps={id: "read"})
        yield Batch(kept=list(kept), complete=True)

    async def history(self, limit: int) -> AsyncIterator[PastThreads]:
        """Two searches name the messages, because listing a thread costs as much as reading two."""
        since = int(self.now - PAST_DAYS * DAY)
        matches = await self._search(f"{self.query} after:{since}")
        sent = await self._search(f"in:sent after:{since - OPENING_DAYS * DAY}")
        known = await self._known(matches)
        threads = [each for each in matches if each in sent and each not in known][:limit]
        self.own |= {each.lower() for each in (await self.gmail.identify()).aliases}

        async def read(thread: str) -> list[Message]:
            ours = list(sent[thread])  # Its last is our oldest, which may have begun the thread.
            ids = [*list(matches[thread])[:MAX_HISTORY], *ours[:MAX_HISTORY], ours[-1]]
            work = _ThreadJob(thread, tuple(dict.fromkeys(ids)), matches[thread])
            return conversations.answered_part(await self._read(work))

        async for _, messages in _together(read, threads):
            yield PastThreads([messages], len(threads))

    async def _whereabouts(self, *, is_new: bool, has_gap: bool) -> dict[str, Where]:
        """Where the watched mail lies now, of each ticket of which some may have moved."""
        doubtful = [
            place.id
            for some in (await self.job.context.store.read(places.watched)).values()
            if has_gap or any(each.id in self.moved or each.where is Where.UNSURE for each in some)
            for place in some
        ]
        found = {}
        async for id, message in _together(partial(self.api.message, format="minimal"), doubtful):
            # With no cursor, this may be another account than the one that the mail came to.
            found[id] = (
                _where(message.label_ids) if message else Where.LOST if is_new else Where.GONE
            )
        return found

    async def _changes(self, history: str) -> tuple[Threads, str] | None:
        """What arrived or was filed since then. None if Gmail no longer remembers that far."""
        changed: Threads = defaultdict(dict)
        kinds = HISTORY_TYPES
        marks = re.search("star|important|unread|category", self.query, re.IGNORECASE)
        try:
            async for page in self.api.pages("history", startHistoryId=history, historyTypes=kinds):
                for record in page.history:
                    self.moved.update(_moved(record))
                    filed = [
                        e for e in record.labels_added if marks or not _only_marks(e.label_ids)
                    ]
                    self.filed |= {each.message.thread_id: each.message.id for each in filed}
                    for message in (each.message for each in (*record.messages_added, *filed)):
                        if "DRAFT" not in message.label_ids:
                            changed[message.thread_id][message.id] = message.label_ids
        except Missing:
            return None
        return changed, str(page.history_id)

    async def _follow(
        self, changed: Threads, history: str, cursor: _GmailCursor
    ) -> tuple[list[_ThreadJob], _GmailCursor]:
        unsure, unmatched = cursor.unsure | dict.fromkeys(changed, self.now), cursor.unmatched
        known = await self._known(unsure)
        # New mail leads the results. The rest of the page covers older mail that was just filed.
        reach = PAGE * math.ceil((sum(map(len, changed.values())) + PAGE / 2) / PAGE)
        matches = await self._search(self.query, reach) if unsure or unmatched else {}
        if sum(map(len, matches.values())) >= reach:
            for thread in self.filed.keys() - matches.keys():
                matches |= await self._matches_around(self.filed[thread])
        unsure = {thread: since for thread, since in unsure.items() if thread not in known}
        work = []
        for thread in dict.fromkeys((*changed, *matches)):
            late = [id for id in matches.get(thread, ()) if id in unmatched]
            if thread not in unsure and (ids := (*changed.get(thread, ()), *late)):
                work.append(_ThreadJob(thread, ids, matches.get(thread, ())))
        unmatched = {
            id: since
            for id, since in unmatched.items()
            if abs(self.now - since) <= SEARCH_LAG and not any(id in w.matches for w in work)
        }
        for thread in list(unsure):
            if thread in matches:
                ids = tuple({**matches[thread], **changed[thread]})
                work.append(_ThreadJob(thread, ids, matches[thread], whole=True))
            elif sent := tuple(id for id, labels in changed[thread].items() if _maybe_sent(labels)):
                work.append(_ThreadJob(thread, sent, only_answers=True))
            if thread in matches or abs(self.now - unsure[thread]) > SEARCH_LAG:
                del unsure[thread]
        return work, _GmailCursor(history=history, unsure=unsure, unmatched=unmatched)

    async def _list(self, cursor: _GmailCursor | None) -> tuple[list[_ThreadJob], _GmailCursor]:
        """The first sync, or one after a gap that the history does not cover."""
        history = await _history_id(self.api)  # First, so that nothing falls between the two.
        gap = max(0, cursor.at - DAY) if cursor else self.start
        matches = await self._search(f"{self.query} after:{int(min(gap, self.start))}")
        recent = await self._search(f"after:{int(gap)}")
        unsure = await self._unsearchable(recent)
        known = await self._known({*matches, *recent})
        work = [_ThreadJob(t, tuple(recent[t]), matches.get(t, ())) for t in recent if t in known]
        for thread in matches if self.job.newest_first else reversed(matches):
            if thread not in known:
                ids = tuple({**matches[thread], **recent.get(thread, {})})
                work.append(
                    _ThreadJob(thread, ids, matches[thread], whole=True, if_unanswered=True)
                )
        sent = await self._search(f"in:sent after:{int(gap)}") if cursor else {}
        others = (thread for thread in sent if thread not in known and thread not in matches)
        work += [_ThreadJob(thread, tuple(sent[thread]), only_answers=True) for thread in others]
        return work, _GmailCursor(history=history, unsure=unsure)

    async def _unsearchable(self, recent: Threads) -> dict[str, float]:
        """Threads of mail so new that it is behind the cursor, yet missing from the search."""
        found = {}
        for listed in (await self.api.get(GmailPage, "messages", maxResults=20)).messages:
            if listed.id in recent.get(listed.thread_id, ()):
                break
            if message := await self.api.message(listed.id, "minimal"):
                if message.at < self.now - SEARCH_LAG:
                    break
                recent.setdefault(listed.thread_id, {})[listed.id] = ()
                found[listed.thread_id] = self.now
        return found

    async def _search(self, query: str, limit: float = math.inf) -> Threads:
        found: Threads = {}
        async for message in self.api.messages(q=query):
            found.setdefault(message.thread_id, {})[message.id] = ()
            if (limit := limit - 1) <= 0:
                break
        return found

    async def _matches_around(self, message_id: str) -> Threads:
        """The query's matches from that message's minute, however far down the results they lie."""
        if not (message := await self.api.message(message_id, "minimal")):
            return {}
        at = int(message.at)
        return await self._search(f"{self.query} after:{at - 60} before:{at + 60}")

    async def _known(self, threads: Iterable[str]) -> set[str]:
        by_link = {links.of_thread(thread): thread for thread in threads}
        return {by_link[link] for link in await self.job.context.store.read(known_links, by_link)}

    async def _read(self, work: _ThreadJob) -> list[Message]:
        ids = list(work.ids)
        if work.whole:
            ids = [m.id for m in await self.api.thread(work.thread) if "DRAFT" not in m.label_ids]
            matched = [id for id in ids[:-MAX_HISTORY] if id in work.matches]
            ids = matched[-1:] + ids[-MAX_HISTORY:]  # One match says whose thread it is.
        read = {id: message for id in ids if (message := await self._message(id, work.matches))}
        support = [message for id, message in read.items() if id in work.matches]
        others = [message for id, message in read.items() if id not in work.matches]
        earlier = []
        if not all(each.outgoing for each in others):
            link = links.of_thread(work.thread)
            earlier = await self.job.context.store.read(participants.stored, [link], self.own)
        ours = [each for each in others if each.outgoing]
        people = Participants()
        people.meet([*earlier, *map(Envelope.of, (*support, *ours))], self.own)
        messages = [*support, *filter(people.admits, others)]
        if work.if_unanswered and conversations.is_answered(messages):
            return []
        return conversations.in_order(m for m in messages if m.outgoing or not work.only_answers)

    async def _message(self, id: str, matches: Collection[str] = ()) -> Message | None:
        if not (found := await self.api.message(id)):
            return None
        labels = set(found.label_ids)
        if "DRAFT" in labels or (labels & {"SPAM", "TRASH"} and "SENT" not in labels):
            return None
        message = await asyncio.to_thread(
            conversations.message_of, found.text, found.at, self.own, sent="SENT" in labels
        )
        message = replace(message, thread_id=found.thread_id, link=self.gmail.link(found.thread_id))
        if self.job.source.inbox and ("INBOX" in labels or id in matches):
            self.places[message] = Place(id, found.at, _where(labels))
        return message


def _moved(record: HistoryRecord) -> Iterable[str]:
    yield from (each.message.id for each in record.messages_deleted)
    for change in (*record.labels_added, *record.labels_removed):
        if _where(change.label_ids) is not Where.FILED:
            yield change.message.id


def _where(labels: Collection[str]) -> Where:
    if "TRASH" in labels or "SPAM" in labels:
        return Where.GONE
    return Where.INBOX if "INBOX" in labels else Where.FILED


def _maybe_sent(labels: Collection[str]) -> bool:
    return not labels or "SENT" in labels  # The history does not promise a message's labels.


def _only_marks(labels: Iterable[str]) -> bool:
    return all(label.startswith(_MARKS) for label in labels)


async def _together(
    read: Callable[[S], Awaitable[T]], items: list[S]
) -> AsyncIterator[tuple[S, T]]:
    """Each item with its result, in order. What was read before a failure is still yielded."""
    for start in range(0, len(items), AT_ONCE):
        some = items[start : start + AT_ONCE]
        results = await asyncio.gather(*map(read, some), return_exceptions=True)
        for item, result in zip(some, results, strict=True):
            if isinstance(result, BaseException):
                raise result
            yield item, result
