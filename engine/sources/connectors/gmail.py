"""Tickets or documents from the connected Gmail mailbox. It changes nothing there."""

import asyncio
import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import Field

from engine.errors import BadInput, Unavailable
from engine.mail import conversations, mailboxes, participants
from engine.mail.conversations import DAY, MAX_HISTORY, Window
from engine.mail.gmail import Gmail
from engine.mail.gmail_api import PAGE, Missing, time_of
from engine.mail.participants import Envelope, Participants
from engine.records import Message
from engine.sources.connector import Batch, Job
from engine.text import Json, digest

S = TypeVar("S")
T = TypeVar("T")

AT_ONCE = 4  # Threads in flight. Gmail limits each user's concurrent requests.
SEARCH_LAG = 600  # Seconds for which new mail that the query has not found is asked about again.
_MARKS = ("UNREAD", "STARRED", "IMPORTANT", "TRASH", "SPAM", "CATEGORY_")

Threads = dict[str, dict[str, list[str]]]  # Thread id → message id → its labels, where known.


class Settings(Window):
    query: str = Field("in:inbox", min_length=1)  # As in Gmail's search box.
    base_url: str | None = None  # As Vocion writes it. It can only confirm the connected address.


@dataclass(frozen=True, slots=True)
class _Work:
    """One thread's part of a sync."""

    thread: str
    ids: tuple[str, ...]
    matches: Collection[str] = ()  # The thread's messages that the query finds.
    whole: bool = False  # It is new to us, so its earlier messages are read too.
    if_unanswered: bool = False
    only_answers: bool = False  # It is not support, but may answer an imported ticket.

    def stamp(self, history: str | None) -> str:
        return digest(history, sorted(self.ids), sorted(self.matches), self.whole)[:16]


async def pull(job: Job[Settings]) -> AsyncIterator[Batch]:
    gmail = await mailboxes.current(job.engine)
    if not isinstance(gmail, Gmail):
        raise Unavailable("No Gmail mailbox is connected. Run `vocion connect gmail`.")
    connected = gmail.account["url"].rstrip("/")
    if (job.settings.base_url or connected).rstrip("/").removesuffix("/gmail/v1") != connected:
        raise BadInput(
            f"{job.source.file}: `baseUrl` is not the connected mailbox's, {connected}. Remove it,"
            " or name that server in VOCION_GMAIL_URL or `vocion connect gmail --url`."
        )
    sync = _Sync(job, gmail)
    async for batch in sync.tickets() if job.source.inbox else sync.documents():
        yield batch


class _Sync:
    def __init__(self, job: Job[Settings], gmail: Gmail) -> None:
        self.job, self.gmail, self.api = job, gmail, gmail.api
        self.now, self.query = time.time(), job.settings.query
        self.start = job.settings.start(self.now, inbox=bool(job.source.inbox))
        self.filed: dict[str, str] = {}  # Thread → a message of it that was just given a label.
        self.own = mailboxes.own_addresses(job.engine)

    async def tickets(self) -> AsyncIterator[Batch]:
        """The cursor moves only at the end. A sync that was cut short skips stamped threads."""
        account = digest(self.gmail.account["url"], self.gmail.account.get("user"))[:16]
        cursor = self.job.cursor if self.job.cursor.get("account") == account else {}
        changes = await self._changes(cursor["history"]) if cursor else None
        work, ahead = await (self._follow(*changes, cursor) if changes else self._list(cursor))
        since = cursor.get("history")  # A message can change again, as when it leaves Spam.
        stamps = {each.thread: each.stamp(since) for each in work}
        # Search trails new mail. A stranger's message that it finds later may then join its thread.
        unmatched = {id for w in work if not w.only_answers for id in w.ids if id not in w.matches}
        ahead["unmatched"] = dict.fromkeys(unmatched, self.now) | ahead.get("unmatched", {})
        if work:
            done = await self.job.unchanged(stamps)
            work = [each for each in work if each.thread not in done]
            self.own |= {each.lower() for each in (await self.gmail.identity())["aliases"]}
        async for each, messages in _together(self._read, work):
            yield Batch(messages=messages, stamps={each.thread: stamps[each.thread]})
        yield Batch(cursor={"account": account, "at": self.now, **ahead})

    async def documents(self) -> AsyncIterator[Batch]:
        found = await self._search(f"{self.query} after:{int(self.start)}")
        stamps = {message_id: "read" for ids in found.values() for message_id in ids}
        kept = await self.job.unchanged(stamps)
        async for id, message in _together(self._message, [i for i in stamps if i not in kept]):
            documents = [conversations.document_of(id, message)] if message else []
            yield Batch(documents=documents, stamps={id: "read"})
        yield Batch(kept=list(kept), complete=True)

    async def _changes(self, history: str) -> tuple[Threads, str] | None:
        """What arrived or was filed since then. None if Gmail no longer remembers that far."""
        changed: Threads = defaultdict(dict)
        kinds = ["messageAdded", "labelAdded"]
        marks = re.search("star|important|unread|category", self.query, re.IGNORECASE)
        try:
            async for page in self.api.pages("history", startHistoryId=history, historyTypes=kinds):
                for record in page.get("history", ()):
                    labelled = record.get("labelsAdded", ())
                    filed = [e for e in labelled if marks or not _only_marks(e.get("labelIds", ()))]
                    self.filed |= {e["message"]["threadId"]: e["message"]["id"] for e in filed}
                    for message in (
                        e["message"] for e in (*record.get("messagesAdded", ()), *filed)
                    ):
                        if "DRAFT" not in (labels := message.get("labelIds", [])):
                            changed[message["threadId"]][message["id"]] = labels
        except Missing:
            return None
        return changed, page["historyId"]

    async def _follow(
        self, changed: Threads, history: str, cursor: Json
    ) -> tuple[list[_Work], Json]:
        unsure: dict[str, float] = cursor["unsure"] | dict.fromkeys(changed, self.now)
        unmatched: dict[str, float] = cursor.get("unmatched", {})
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
                work.append(_Work(thread, ids, matches.get(thread, ())))
        unmatched = {
            id: since
            for id, since in unmatched.items()
            if abs(self.now - since) <= SEARCH_LAG and not any(id in w.matches for w in work)
        }
        for thread in list(unsure):
            if thread in matches:
                ids = tuple({**matches[thread], **changed[thread]})
                work.append(_Work(thread, ids, matches[thread], whole=True))
            elif sent := tuple(id for id, labels in changed[thread].items() if _maybe_sent(labels)):
                work.append(_Work(thread, sent, only_answers=True))
            if thread in matches or abs(self.now - unsure[thread]) > SEARCH_LAG:
                del unsure[thread]
        return work, {"history": history, "unsure": unsure, "unmatched": unmatched}

    async def _list(self, cursor: Json) -> tuple[list[_Work], Json]:
        """The first sync, or one after a gap that the history does not cover."""
        history = await self._history_id()  # First, so that nothing falls between the two.
        gap = max(0, cursor["at"] - DAY) if cursor else self.start
        matches = await self._search(f"{self.query} after:{int(min(gap, self.start))}")
        recent = await self._search(f"after:{int(gap)}")
        unsure = await self._unsearchable(recent)
        known = await self._known({*matches, *recent})
        work = [_Work(t, tuple(recent[t]), matches.get(t, ())) for t in recent if t in known]
        for thread in matches if self.job.newest_first else reversed(matches):
            if thread not in known:
                ids = tuple({**matches[thread], **recent.get(thread, {})})
                work.append(_Work(thread, ids, matches[thread], whole=True, if_unanswered=True))
        sent = await self._search(f"in:sent after:{int(gap)}") if cursor else {}
        others = (thread for thread in sent if thread not in known and thread not in matches)
        work += [_Work(thread, tuple(sent[thread]), only_answers=True) for thread in others]
        return work, {"history": history, "unsure": unsure}

    async def _unsearchable(self, recent: Threads) -> dict[str, float]:
        """Threads of mail so new that it is behind the cursor, yet missing from the search."""
        found = {}
        for listed in (await self.api.get("messages", maxResults=20)).get("messages", ()):
            if listed["id"] in recent.get(listed["threadId"], ()):
                break
            try:
                message = await self.api.get(f"messages/{listed['id']}", format="minimal")
            except Missing:  # Deleted since it was listed.
                continue
            if time_of(message) < self.now - SEARCH_LAG:
                break
            recent.setdefault(listed["threadId"], {})[listed["id"]] = []
            found[listed["threadId"]] = self.now
        return found

    async def _history_id(self) -> str:
        try:
            return str((await self.api.get("profile"))["historyId"])
        except Missing:  # Emulators have no profile.
            return str((await self.api.get("history", startHistoryId=1, maxResults=1))["historyId"])

    async def _search(self, query: str, limit: float = math.inf) -> Threads:
        found: Threads = {}
        async for message in self.api.each("messages", q=query):
            found.setdefault(message["threadId"], {})[message["id"]] = []
            if (limit := limit - 1) <= 0:
                break
        return found

    async def _matches_around(self, message_id: str) -> Threads:
        """The query's matches from that message's minute, however far down the results they lie."""
        try:
            at = int(time_of(await self.api.get(f"messages/{message_id}", format="minimal")))
        except Missing:
            return {}
        return await self._search(f"{self.query} after:{at - 60} before:{at + 60}")

    async def _known(self, threads: Iterable[str]) -> set[str]:
        links = [f"thread {thread}" for thread in threads]
        found = await self.job.engine.store.read(conversations.known, links)
        return {link.removeprefix("thread ") for link in found}

    async def _read(self, work: _Work) -> list[Message]:
        ids = list(work.ids)
        if work.whole:
            listed = await self.api.thread(work.thread)
            ids = [m["id"] for m in listed if "DRAFT" not in m.get("labelIds", ())]
            matched = [id for id in ids[:-MAX_HISTORY] if id in work.matches]
            ids = matched[-1:] + ids[-MAX_HISTORY:]  # One match says whose thread it is.
        read = {id: message for id in ids if (message := await self._message(id))}
        support = [message for id, message in read.items() if id in work.matches]
        others = [message for id, message in read.items() if id not in work.matches]
        earlier = []
        if not all(each.outgoing for each in others):
            links = [f"thread {work.thread}"]
            earlier = await self.job.engine.store.read(participants.stored, links, self.own)
        ours = [each for each in others if each.outgoing]
        people = Participants()
        people.meet([*earlier, *map(Envelope.of, (*support, *ours))], self.own)
        messages = [*support, *filter(people.admits, others)]
        if work.if_unanswered and conversations.is_answered(messages):
            return []
        return conversations.in_order(m for m in messages if m.outgoing or not work.only_answers)

    async def _message(self, id: str) -> Message | None:
        if not (found := await self.api.message(id)):
            return None
        about, raw = found
        labels = set(about.get("labelIds", ()))
        if "DRAFT" in labels or (labels & {"SPAM", "TRASH"} and "SENT" not in labels):
            return None
        message = await asyncio.to_thread(
            conversations.message_of, raw, time_of(about), self.own, sent="SENT" in labels
        )
        thread = about["threadId"]
        return replace(message, thread_id=thread, link=self.gmail.link(thread))


def _maybe_sent(labels: list[str]) -> bool:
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
