"""Reading from a service: bounded in size and time, patient with throttling, clear in failure."""

import asyncio
import random
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import aclosing, suppress
from typing import Any, TypeVar

import httpx

from engine import extraction
from engine.decoding import detect
from engine.errors import BadInput, Unavailable, VocionError
from engine.extraction import PDF, WORD
from engine.extraction.blocks import Extracted, warning_of
from engine.retry_after import retry_after
from engine.text import Json, one_line, span

AGENT = "vocion-tui"
MAX_REPLY_BYTES = 32_000_000
MAX_FILE_BYTES = 10_000_000
MAX_REDIRECTS = 5
REQUEST_SECONDS = 120
PAUSES = (0.5, 2.0, 8.0)  # Before each repeat of a failed request, unless the service names one.
LONGEST_PAUSE = 60  # A longer Retry-After ends the sync, and the next one goes on from there.

T = TypeVar("T")


_THROTTLED = re.compile("rateLimitExceeded", re.I)  # Google says so with a 403.
_MESSAGE = re.compile(
    r'<Message>(.*?)</Message>|"(?:message|errorMessages|reason)":[ \[]*"(.+?)"[,}\]\s]'
)


class Refused(VocionError):
    """The service answered, and asking again would not help."""

    def __init__(self, message: str, status: int = 0, body: str = "") -> None:
        super().__init__(message)
        self.status, self.body = status, body


class Unreadable(Refused):
    """A file came whole, but has no text to give. Fetching it again is no use until it changes."""


class Api:
    """For reads only, since a request that fails is made again."""

    def __init__(
        self,
        client: httpx.AsyncClient,
        name: str,
        *,
        cure: str = "",  # For a refused credential.
        secrets: Iterable[str] = (),  # Kept out of errors, should the service repeat them.
        pause: float = 0,
    ) -> None:
        self.name, self.pause, self.cure = name, pause, cure
        self.url = str(client.base_url).rstrip("/")
        self._client, self._secrets = client, list(secrets)
        self._next_at = 0.0

    async def get(self, path: str, **params: Any) -> Json:
        return await self.json("GET", path, params=given(params))

    async def post(self, path: str, **body: Any) -> Json:
        return await self.json("POST", path, json=given(body))

    async def probe(self, path: str, forbidden: str) -> None:
        """A read that may be out of bounds: a 403 with that word still proves the credential."""
        try:
            await self.fetch("GET", path)
        except Refused as error:
            if error.status != 403 or forbidden not in error.body:
                raise

    async def json(self, method: str, path: str, **options: Any) -> Json:
        reply = await self.fetch(method, path, **options)
        with suppress(ValueError, RecursionError):
            if isinstance(value := reply.json(), dict):
                return value
        raise VocionError(
            f"{self.name}'s reply is not a JSON object. Check the address {self.url}."
        )

    async def download(
        self, url: str, size: int = 0, *, kind: str = "", **options: Any
    ) -> Extracted:
        """The text of a file. `size` and the media type `kind` are what the listing said."""
        limit = extraction.MAX_DOCUMENT_BYTES if kind in (PDF, WORD) else MAX_FILE_BYTES
        if size > limit:
            raise Refused(f"It is over {limit // 10**6} MB, the limit. Split it.")
        reply = await self.fetch("GET", url, limit=limit, **options)
        return await asyncio.to_thread(text_of, reply, kind)

    async def fetch(
        self, method: str, url: str, *, limit: int = MAX_REPLY_BYTES, **options: Any
    ) -> httpx.Response:
        """Follows redirects, as far as the client allows."""
        request = self._client.build_request(method, url, **options)
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self.send(request, limit)
            if reply.next_request is None:
                return reply
            request = reply.next_request
        raise Refused(f"{self.name} redirected more than {MAX_REDIRECTS} times.")

    async def send(self, request: httpx.Request, limit: int) -> httpx.Response:
        """A success, a 304 or a redirect. Anything else raises."""
        pauses = iter(PAUSES)
        while True:
            asked = None
            try:
                reply = await self._once(request, limit)
            except (httpx.HTTPError, TimeoutError) as error:
                why = self._safe(str(error)) or "it timed out"
                trouble = f"Cannot read from {request.url.netloc.decode()}: {why.rstrip('.')}."
            else:
                if reply.status_code < 300 or reply.status_code == 304 or reply.next_request:
                    return reply
                trouble, asked = self._trouble(reply), retry_after(reply.headers)
            pause = next(pauses, None)
            if pause is None or (asked or 0) > LONGEST_PAUSE:
                wait = asked or LONGEST_PAUSE
                raise Unavailable(f"{trouble} Try again in {span(wait)}.", wait)
            wait = pause * random.uniform(0.75, 1) if asked is None else asked
            self._next_at = max(self._next_at, time.monotonic() + wait)

    async def _once(self, request: httpx.Request, limit: int) -> httpx.Response:
        start = max(self._next_at, time.monotonic())
        self._next_at = start + self.pause
        await asyncio.sleep(start - time.monotonic())
        data = bytearray()
        async with (
            asyncio.timeout(REQUEST_SECONDS),
            aclosing(await self._client.send(request, stream=True)) as response,
        ):
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > limit:
                    raise Refused(f"{self.name}'s reply is over {limit // 10**6} MB, the limit.")
        response.headers.pop("Content-Encoding", None)  # The content is unpacked already.
        whole = httpx.Response(response.status_code, headers=response.headers, content=bytes(data))
        whole.next_request = response.next_request
        return whole

    def _trouble(self, reply: httpx.Response) -> str:
        """Describe a failure that may pass, and raise any other."""
        status = reply.status_code
        body = self._safe(reply.content[:4000].decode(errors="replace"), 4000)
        found = _MESSAGE.search(body)
        detail = f": {one_line(found[1] or found[2] or '').rstrip('.')}" if found else ""
        answer = f"{self.name} answered {status}{detail}."
        if status == 429 or (status == 403 and _THROTTLED.search(body)):
            return f"{self.name} is limiting requests ({status})."
        if status >= 500 or status == 408:
            return answer
        cure = self.cure if status in (401, 403) else "Check the source's config."
        raise Refused(f"{answer} {cure}".strip(), status, body)

    def _safe(self, text: str, limit: int = 200) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return one_line(text, limit)


def text_of(reply: httpx.Response, kind: str) -> Extracted:
    """A document is read as one, and any other kind of file as plain text."""
    if kind not in extraction.MEDIA_TYPES.values():
        encoding = detect(reply.content, reply.charset_encoding)
        return Extracted("", encoding.decode(reply.content), warning_of(encoding))
    try:
        return extraction.extract(reply.content, kind, encoding=reply.charset_encoding)
    except BadInput as error:
        raise Unreadable(str(error)) from None


def given(values: Mapping[str, T | None]) -> dict[str, T]:
    return {name: value for name, value in values.items() if value is not None}
