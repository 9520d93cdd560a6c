"""Web pages: a list of them, or a breadth-first crawl of one site. It obeys robots.txt."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Self

import httpx
import msgspec
from protego import Protego
from pydantic import AfterValidator, Field, HttpUrl, model_validator
from selectolax.lexbor import LexborHTMLParser

from engine.decoding import decode
from engine.domain.knowledge import Document
from engine.domain.problem import Problem
from engine.errors import BadInput, VocionError
from engine.mail import html
from engine.sources.connector import Batch, SyncJob
from engine.sources.http import AGENT, MAX_FILE_BYTES, MAX_REDIRECTS, Api, Refused, decoded, given
from engine.sources.sites import Guarded, same_site
from engine.store import documents
from engine.text import dumps
from engine.workspace.models import Model

MAX_LINKS = 1000  # Followed from one page.
LONGEST_DELAY = 30  # Seconds of a Crawl-delay.
PAGES = ("text/html", "application/xhtml+xml")
TEXTS = ("text/plain", "text/markdown")
NOT_TEXT = (".pdf", ".zip", ".gz", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4", ".dmg")


def _without_password(url: HttpUrl) -> HttpUrl:
    if url.username or url.password:
        raise ValueError("a workspace holds no credentials. Remove the name and password")
    return url


Address = Annotated[HttpUrl, AfterValidator(_without_password)]


class Crawl(Model):
    start_url: Address
    max_depth: int = Field(1, ge=0, le=3)
    max_pages: int = Field(50, ge=1, le=200)


class Settings(Model):
    urls: list[Address] = []
    crawl: Crawl | None = None
    allow_private: bool = False

    @model_validator(mode="after")
    def _names_a_page(self) -> Self:
        if not self.urls and not self.crawl:
            raise ValueError("give `urls`, or `crawl` with a `startUrl`")
        return self


class _Disallowed(Refused):
    """By robots.txt, or because it lies on another site or is not text."""


class _Reached(Exception):
    """The page was read already, by another of its addresses."""


class _LastRead(msgspec.Struct):
    """What the next sync needs to know of a page that it does not read again."""

    conditions: dict[str, str] = {}  # The headers that ask for it only if it has changed.
    links: list[str] = []


async def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
    settings = job.settings
    if job.source.inbox:
        raise BadInput(f"{job.source.file}: web pages have no requester. Remove `inbox`.")
    crawl = None if settings.urls else settings.crawl
    named = [crawl.start_url] if crawl else settings.urls
    starts = [_plain(httpx.URL(str(url))) for url in named]
    queue, seen = deque((url, 0) for url in dict.fromkeys(starts)), set(starts)
    transport = await asyncio.to_thread(Guarded, settings.allow_private)
    failed_starts = 0
    async with httpx.AsyncClient(
        transport=transport, headers={"User-Agent": AGENT}, timeout=30
    ) as http:
        sites = _Sites(job, http)
        while queue:
            url, depth = queue.popleft()
            try:
                batch, links = await sites.read(url)
            except VocionError as error:
                gone = isinstance(error, Refused) and error.status in (404, 410)
                gone = gone or isinstance(error, _Disallowed)
                if depth == 0:
                    failed_starts += 1
                    if failed_starts == len(set(starts)):
                        raise
                elif gone:
                    continue
                problem = Problem("error", str(url), 1, str(error))
                batch = Batch(problems=[problem], kept=[] if gone else [str(url)])
                links = [] if gone else (await sites.known(url)).links
            yield batch
            if crawl and depth < crawl.max_depth:
                unseen = [link for link in map(httpx.URL, links) if link not in seen]
                del unseen[crawl.max_pages - len(seen) :]
                seen.update(unseen)
                queue.extend((link, depth + 1) for link in unseen)
    yield Batch(complete=True)


class _Sites:
    def __init__(self, job: SyncJob[Settings], client: httpx.AsyncClient) -> None:
        self._job, self._client = job, client
        self._apis: dict[str, Api] = {}
        self._robots: dict[httpx.URL, Protego] = {}
        self._reached: set[httpx.URL] = set()

    async def known(self, url: httpx.URL) -> _LastRead:
        before = await self._job.context.store.read(documents.find, self._job.source.slug, str(url))
        return msgspec.convert(before.metadata if before else {}, _LastRead)

    async def read(self, url: httpx.URL) -> tuple[Batch, list[str]]:
        id, known = str(url), await self.known(url)
        conditions = known.conditions
        if not await self._job.unchanged({id: dumps(conditions)}):
            conditions = {}
        try:
            reply, final = await self._get(url, conditions, obey=True)
        except _Reached:
            return Batch(), []
        self._reached.add(final)
        if reply.status_code == 304:
            return Batch(kept=[id]), known.links
        kind = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if kind not in (*PAGES, *TEXTS):
            raise _Disallowed(f"It is {kind or 'of no stated type'}, not a page of text.")
        text, encoding = await asyncio.to_thread(decoded, reply)
        title, links = "", list[str]()
        if kind in PAGES:
            title, text, links = await asyncio.to_thread(_parse, text, final)
        etag, modified = map(reply.headers.get, ("ETag", "Last-Modified"))
        conditions = given({"If-None-Match": etag, "If-Modified-Since": modified})
        metadata = msgspec.to_builtins(_LastRead(conditions, links))
        page = Document(id, title or id, text, str(final), metadata=metadata)
        problems, stamps = encoding.warnings(id), {id: dumps(conditions)}
        return Batch(documents=[page], problems=problems, origin=id, stamps=stamps), links

    async def _get(
        self, start: httpx.URL, headers: dict[str, str], obey: bool
    ) -> tuple[httpx.Response, httpx.URL]:
        """Every step of a redirect stays on the site, and is put to robots.txt."""
        url = start
        api = self._apis.setdefault(start.host, Api(self._client, start.host))
        for _ in range(MAX_REDIRECTS + 1):
            if obey and url in self._reached:
                raise _Reached
            if obey and not (await self._rules(url, api)).can_fetch(str(url), AGENT):
                raise _Disallowed(f"The site's robots.txt does not allow {url}.")
            request = self._client.build_request("GET", url, headers=headers)
            reply = await api.send(request, MAX_FILE_BYTES)
            if reply.next_request is None:
                return reply, url
            url = _plain(reply.next_request.url)
            if not same_site(start, url):
                raise _Disallowed(f"{start} redirects to another site, {url}. Name that one.")
        raise Refused(f"{start} redirects more than {MAX_REDIRECTS} times.")

    async def _rules(self, page: httpx.URL, api: Api) -> Protego:
        """As in RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        if (url := page.join("/robots.txt")) not in self._robots:
            text = ""
            try:
                text = decode((await self._get(url, {}, obey=False))[0].content)
            except Refused as error:
                if not 400 <= error.status < 500:
                    raise Refused(f"Cannot read robots.txt. {error}") from error
            rules = self._robots[url] = await asyncio.to_thread(Protego.parse, text)
            api.pause = min(rules.crawl_delay(AGENT) or 0, LONGEST_DELAY)
        return self._robots[url]


def _plain(url: httpx.URL) -> httpx.URL:
    return url.copy_with(fragment=None, userinfo=b"", raw_path=url.raw_path)


def _parse(source: str, url: httpx.URL) -> tuple[str, str, list[str]]:
    """A page's title, its main text, and its links within the site."""
    page, links = LexborHTMLParser(source), dict[str, None]()
    base = page.css_first("base[href]")
    for anchor in page.css("a[href]")[:MAX_LINKS]:
        with suppress(httpx.InvalidURL, ValueError):
            root = url.join(base.attributes["href"] or "") if base else url
            link = _plain(root.join((anchor.attributes["href"] or "").strip()))
            if same_site(url, link) and not link.path.lower().endswith(NOT_TEXT):
                links[str(link)] = None
    heading = page.css_first("title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else ""
    page.strip_tags(["nav", "footer"])
    main = page.css_first("main, [role=main]") or page.body
    return title, html.to_text(main.html or "") if main else "", list(links)
