"""Web pages: a list of them, or a breadth-first crawl of one site. It obeys robots.txt."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Self

import httpx
import msgspec
from protego import Protego
from pydantic import AfterValidator, Field, HttpUrl, model_validator
from selectolax.lexbor import LexborNode

from engine.decoding import decode
from engine.domain.knowledge import Document
from engine.domain.problem import Problem
from engine.errors import BadInput, Unavailable, VocionError
from engine.extraction import PDF, WORD, web_page
from engine.extraction.blocks import Extracted, warning_of
from engine.sources.connector import Batch, SyncJob
from engine.sources.http import AGENT, MAX_FILE_BYTES, MAX_REDIRECTS, Api, Refused, given, text_of
from engine.sources.sites import Guarded, same_site
from engine.store import documents
from engine.text import dumps
from engine.workspace.models import Model

MAX_LINKS = 1000  # Followed from one page.
LONGEST_DELAY = 30  # Seconds of a Crawl-delay.
PAGES = ("text/html", "application/xhtml+xml")
FILES = ("text/plain", "text/markdown", PDF, WORD)
DOCUMENTS = (".pdf", ".docx")
NOT_TEXT = (".zip", ".gz", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4", ".dmg")
# The parts of a help centre that hold forms, or what its customers wrote.
NOT_ARTICLES = re.compile(
    r"/(signin|log_?out|search|community|forums?|discussions|profiles|change_language"
    r"|(requests|tickets)/new)(/|$)"
)
FRONT_PAGE = re.compile(r"/(home|[^/]*\.[a-z]+)?$")


def _without_password(url: HttpUrl) -> HttpUrl:
    if url.username or url.password:
        raise ValueError("a workspace holds no credentials. Remove the name and password")
    return url


Address = Annotated[HttpUrl, AfterValidator(_without_password)]


class Crawl(Model):
    start_url: Address
    max_depth: int = Field(1, ge=0, le=3)
    max_pages: int = Field(50, ge=1, le=200)
    help_centre: bool = False  # Keep to the articles, and read the documents that they link to.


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
    failed_starts, is_complete, is_cut_short = 0, True, False
    async with httpx.AsyncClient(
        transport=transport, headers={"User-Agent": AGENT}, timeout=30
    ) as http:
        sites = _Sites(job, http)
        while queue:
            url, depth = queue.popleft()
            try:
                batch, links = await sites.read(url, is_start=depth == 0)
            except VocionError as error:
                gone = isinstance(error, Refused) and error.status in (404, 410)
                gone = gone or isinstance(error, _Disallowed)
                if crawl and crawl.help_centre and isinstance(error, Refused):
                    gone = gone or error.status == 401  # It is for signed-in customers.
                if depth == 0:
                    failed_starts += 1
                    if failed_starts == len(set(starts)):
                        raise
                elif gone:
                    continue
                problem = Problem("error", str(url), 1, str(error))
                batch = Batch(problems=[problem], kept=[] if gone else [str(url)])
                links = [] if gone else (await sites.known(url)).links
                if isinstance(error, Unavailable) and not links:
                    is_complete = False  # It may be a list of links, of which nothing is stored.
            yield batch
            if crawl and depth < crawl.max_depth:
                unseen = [link for link in map(httpx.URL, links) if link not in seen]
                is_cut_short |= len(seen) + len(unseen) > crawl.max_pages
                del unseen[crawl.max_pages - len(seen) :]
                seen.update(unseen)
                queue.extend((link, depth + 1) for link in unseen)
    if crawl and crawl.help_centre and is_cut_short:
        message = f"only the first {crawl.max_pages} pages were read. Add each section by itself."
        yield Batch(problems=[Problem("warning", job.source.file, 1, message)])
    yield Batch(complete=is_complete)


class _Sites:
    def __init__(self, job: SyncJob[Settings], client: httpx.AsyncClient) -> None:
        self._job, self._client = job, client
        self._apis: dict[str, Api] = {}
        self._robots: dict[httpx.URL, Protego] = {}
        self._reached: set[httpx.URL] = set()

    async def known(self, url: httpx.URL) -> _LastRead:
        before = await self._job.context.store.read(documents.find, self._job.source.slug, str(url))
        return msgspec.convert(before.metadata if before else {}, _LastRead)

    async def read(self, url: httpx.URL, is_start: bool) -> tuple[Batch, list[str]]:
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
        if kind not in (*PAGES, *FILES):
            raise _Disallowed(f"It is {kind or 'of no stated type'}, not a page of text.")
        if kind in PAGES:
            found, links = await asyncio.to_thread(self._parse, reply, final, is_start)
        else:
            found, links = await asyncio.to_thread(text_of, reply, kind), []
        if not found.text:  # Alone, its title would be found, and be written into a reply.
            return Batch(origin=id, stamps={id: ""}), links
        etag, modified = map(reply.headers.get, ("ETag", "Last-Modified"))
        conditions = given({"If-None-Match": etag, "If-Modified-Since": modified})
        metadata = msgspec.to_builtins(_LastRead(conditions, links))
        page = Document(id, found.title or id, found.text, str(final), metadata=metadata)
        problems, stamps = found.problems(id), {id: dumps(conditions)}
        return Batch(documents=[page], problems=problems, origin=id, stamps=stamps), links

    def _parse(
        self, reply: httpx.Response, url: httpx.URL, is_start: bool
    ) -> tuple[Extracted, list[str]]:
        """A page's main text, and the links to follow from it."""
        encoding = web_page.encoding_of(reply.content, reply.charset_encoding)
        page, base = web_page.parse(encoding.decode(reply.content)), url
        if tag := page.css_first("base[href]"):
            with suppress(httpx.InvalidURL, ValueError):
                base = url.join(tag.attributes["href"] or "")
        crawl, title = self._job.settings.crawl, web_page.title_of(page)
        if crawl and crawl.help_centre:
            everywhere = _links(page.css("a[href]:not([hreflang])"), base, url)
            main = web_page.main_part(page)
            in_text = _links(main.css("a[href]:not([hreflang])") if main else [], base, url)
            section = FRONT_PAGE.sub("", httpx.URL(str(crawl.start_url)).path) + "/"
            links = [link for link in in_text if is_start or _is_document(link)]
            links += [link for link in everywhere if link.path.startswith(section)]
            links = [
                link
                for link in links
                if not NOT_ARTICLES.search(link.path.removeprefix(section[:-1]))
            ]
        else:
            links = [
                link for link in _links(page.css("a[href]"), base, url) if not _is_document(link)
            ]
            main = web_page.main_part(page)
        found = Extracted(title, web_page.text_of(main, str(base)), warning_of(encoding))
        return found, list(dict.fromkeys(map(str, links)))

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


def _is_document(url: httpx.URL) -> bool:
    return url.path.lower().endswith(DOCUMENTS)


def _links(anchors: list[LexborNode], base: httpx.URL, page: httpx.URL) -> list[httpx.URL]:
    """Those that stay on the page's site."""
    links = []
    for anchor in anchors[:MAX_LINKS]:
        with suppress(httpx.InvalidURL, ValueError):
            link = _plain(base.join((anchor.attributes["href"] or "").strip()))
            if same_site(page, link) and not link.path.lower().endswith(NOT_TEXT):
                links.append(link)
    return links
