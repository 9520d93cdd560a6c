"""The base of the service connectors. Each only says how to fetch and read one page.

Signing in, paging, resuming, skipping unchanged bodies and finding deletions happen here.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import httpx

from engine.domain.knowledge import Document
from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.errors import BadInput, VocionError
from engine.sources import credentials
from engine.sources.connector import Batch, SyncJob
from engine.sources.http import Api, Refused, Unreadable
from engine.text import Json, digest, one_line
from engine.workspace.models import Model

OVERLAP_SECONDS = 300  # For clocks that differ, and for search indexes that lag.
BODIES_AT_ONCE = 4
MAX_PAGES = 100_000
MAX_INNER_PAGES = 1000  # Of one record's parts, such as a thread's replies.

# What reading a reply of the wrong shape raises. The XML parser's errors are syntax errors.
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, SyntaxError, RecursionError)


class ServiceSettings(Model):
    base_url: str = ""  # Only chooses among the stored credentials. Without it, the newest.


S = TypeVar("S", bound=ServiceSettings)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Body:
    """A document that costs a request of its own, made only when `stamp` has changed."""

    id: str
    name: str
    stamp: str
    read: Callable[[], Awaitable[Document | Batch]]  # A batch can bring warnings along.


@dataclass(frozen=True, slots=True)
class Page:
    next: Any = None  # Where the next page starts, as any JSON value. Empty on the last.
    documents: Sequence[Document] = ()
    bodies: Sequence[Body] = ()
    messages: Sequence[Message] = ()  # Each with an `external_id`.
    closed: Mapping[str, str] = field(default_factory=dict)  # Why such an id needs no reply.
    deleted: Sequence[str] = ()
    partial: str = ""  # Why the listing leaves records out. Then nothing is deleted.


@dataclass(frozen=True, slots=True)
class Visit(Generic[S]):
    """One pass over a service. A pass that resumes sees the same times."""

    api: Api
    settings: S
    inbox: bool
    started: float
    since: float | None  # Only what changed after this is needed. None asks for everything.
    _known: dict[tuple[object, ...], Any] = field(default_factory=dict)

    def days_ago(self, days: float) -> float:
        return self.started - days * 86_400

    async def once(self, look_up: Callable[..., Awaitable[T]], *args: str) -> T:
        """`look_up(visit, *args)`, remembered for this visit."""
        if (key := (look_up, *args)) not in self._known:
            self._known[key] = await look_up(self, *args)
        value: T = self._known[key]
        return value


Pager = Callable[[Visit[S], Any], Awaitable[Page]]


def paged(
    page: Pager[S], *, incremental: bool = False, tickets: bool = False
) -> Callable[[SyncJob[S]], AsyncIterator[Batch]]:
    """A connector's `pull`. `page(visit, None)` gives the first page.

    An `incremental` one heeds `visit.since`, and one with `tickets` heeds `visit.inbox`.
    """

    async def pull(job: SyncJob[S]) -> AsyncIterator[Batch]:
        source, kind, cursor = job.source, job.source.kind, job.cursor
        if source.inbox and not tickets:
            raise BadInput(f"{source.file}: {kind} records have no requester. Remove `inbox`.")
        credential = credentials.find(job.context, kind, job.settings.base_url)
        async with connected(kind, credential) as api:
            since = cursor.get("since") if incremental else None
            started = cursor.get("started", time.time())
            visit = Visit(api, job.settings, bool(source.inbox), started, since)
            async for batch in _batches(job, visit, page):
                yield batch

    return pull


@asynccontextmanager
async def connected(kind: str, credential: credentials.Credential) -> AsyncIterator[Api]:
    """Within it, a reply of the wrong shape is an error that a user can read."""
    about = credentials.service(kind)
    cure = f"Check the credential and its rights, and run `vocion connect {kind}`."
    secrets = [v for name, v in credential.items() if name not in ("url", "profile") and len(v) > 5]
    try:
        async with await asyncio.to_thread(credentials.client_for, about, credential) as client:
            yield Api(client, about.name, cure=cure, secrets=secrets, pause=about.pause)
    except _MALFORMED as error:
        raise VocionError(
            f"{about.name}'s reply is not in its documented form ({type(error).__name__}:"
            f" {one_line(str(error), 80)}). Check the address {credential['url']}."
        ) from error
    except httpx.InvalidURL as error:
        raise BadInput(f"{about.name}: bad address ({error}).") from error


async def collect(
    key: str, fetch: Callable[[Any], Awaitable[Json]], following: Callable[[Json], Any]
) -> list[Any]:
    """What every page of a short list has under `key`. `following` finds the next page's token."""
    token, seen, found = None, set[str](), []
    while True:
        found += (reply := await fetch(token))[key]
        if not (token := following(reply)):
            return found
        _refuse_a_loop(token, seen, MAX_INNER_PAGES)


def _refuse_a_loop(token: object, seen: set[str], limit: int) -> None:
    """Note a page's token among those `seen`."""
    if (mark := digest(token)[:16]) in seen or len(seen) >= limit:
        raise VocionError("The service's pages go round in a loop. Try again later.")
    seen.add(mark)


async def _batches(job: SyncJob[S], visit: Visit[S], page: Pager[S]) -> AsyncIterator[Batch]:
    at, partial = job.cursor.get("at"), job.cursor.get("partial", False)
    seen, resuming = set[str](), bool(at)
    while True:
        try:
            found = await page(visit, at)
        except Refused as error:
            if not resuming or error.status in (401, 403):
                raise
            found = await page(visit, None)  # Page tokens expire.
        at, resuming, partial = found.next, False, partial or bool(found.partial)
        async for batch in _bodies(job, found.bodies):
            yield batch
        # A record becomes a ticket once, so that a colleague's edit does not open it again.
        stamps = {message.external_id: message.sender for message in found.messages}
        taken = await job.unchanged(stamps) if stamps else set()
        halfway = {"since": visit.since, "started": visit.started, "at": at, "partial": partial}
        if at:
            _refuse_a_loop(at, seen, MAX_PAGES)
        yield Batch(
            documents=found.documents,
            messages=[each for each in found.messages if each.external_id not in taken],
            statuses={**dict.fromkeys(stamps, ""), **found.closed},
            deleted=found.deleted,
            problems=[Problem("error", job.source.file, 1, found.partial)] if found.partial else [],
            stamps=stamps,
            cursor=halfway if at else {"since": visit.started - OVERLAP_SECONDS},
            complete=not at and not partial and visit.since is None,
        )
        if not at:
            return


async def _bodies(job: SyncJob[S], bodies: Sequence[Body]) -> AsyncIterator[Batch]:
    if not bodies:
        return
    same = await job.unchanged({body.id: body.stamp for body in bodies})
    yield Batch(kept=list(same))
    wanted = [body for body in bodies if body.id not in same]
    for start in range(0, len(wanted), BODIES_AT_ONCE):
        reads = map(_read, wanted[start : start + BODIES_AT_ONCE])
        for result in await asyncio.gather(*reads, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            yield result


async def _read(body: Body) -> Batch:
    """One file that cannot be had keeps its old text, and stops no other."""
    try:
        found = await body.read()
        batch = found if isinstance(found, Batch) else Batch(documents=[found])
        return replace(batch, origin=body.id, stamps={body.id: body.stamp})
    except Unreadable as error:
        problem = Problem("error", body.name, 1, str(error))
        return Batch(problems=[problem], origin=body.id, stamps={body.id: body.stamp})
    except Refused as error:
        if error.status == 401:
            raise
        if error.status in (404, 410):
            return Batch(deleted=[body.id])
        return Batch(kept=[body.id], problems=[Problem("error", body.name, 1, str(error))])
