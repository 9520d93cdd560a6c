"""Requests to the Gmail API, with each failure sorted by what it says about the effect."""

import asyncio
import random
import re
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

import httpx
import msgspec

from engine.config import Config
from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.accounts import GmailAccount
from engine.mail.gmail_quota import Quota, Throttled
from engine.mail.gmail_replies import GmailDraft, GmailMessage, GmailPage
from engine.mail.google import GOOGLE
from engine.mail.oauth import OAuthBearer
from engine.mail.transport import TIMEOUT, secure_url, tls
from engine.retry_after import retry_after
from engine.text import Json, dumps, one_line, span

T = TypeVar("T")

PAGE = 500  # Gmail's largest.
READ_PAUSES = (0.25, 1.0)  # Seconds before each repeat of a failed read.
MAX_INLINE_BYTES = 3_500_000  # In base64 a larger mail nears 5 MB, so it is uploaded.
PIECE_BYTES = 65_536
PAUSE = "gmail-pause"
SHORT_PAUSE = 5  # Seconds. One no longer than this is sat out.
LONGEST_PAUSE = 6 * 3600
_THROTTLED = ("rateLimitExceeded", "userRateLimitExceeded", "dailyLimitExceeded")


class Missing(VocionError):
    """Gmail knows no such message, thread or history id."""


class _Transient(Unavailable):
    """A fault of the network or the server, which the next request may not meet."""


class _BrieflyThrottled(_Transient, Throttled):
    """Gmail turned a read away. Many of its limits pass within a second."""


class _Pieces:
    """A body that can be sent again. Each piece has its own timeout, so a slow line will do."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self._data), PIECE_BYTES):
            yield self._data[start : start + PIECE_BYTES]


class GmailApi:
    def __init__(self, account: GmailAccount, config: Config) -> None:
        url, is_stored = secure_url(account.url), bool(account.refresh_token)
        self._cure = "Run `vocion connect gmail`." if is_stored else "Set a new VOCION_GMAIL_TOKEN."
        self._http = httpx.AsyncClient(
            base_url=f"{url}/gmail/v1/users/me/",
            auth=OAuthBearer(GOOGLE, account, self._cure),
            timeout=TIMEOUT,
            verify=tls(),
        )
        self._uploads = f"{url}/upload/gmail/v1/users/me/"
        self._config, self._quota = config, Quota(url)
        self._who = f"{account.url} {account.user}"

    async def close(self) -> None:
        await self._http.aclose()

    async def get(self, reply: type[T], path: str, **params: object) -> T:
        for pause in READ_PAUSES:
            with suppress(_Transient):
                return await self._request(reply, "GET", path, params=params)
            await asyncio.sleep(pause * random.uniform(0.5, 1))
        return await self._request(reply, "GET", path, params=params)

    async def post(self, reply: type[T], path: str, body: object) -> T:
        """It is made once, and raises `Uncertain` unless Gmail's answer shows what became of it."""
        return await self._request(reply, "POST", path, json=body)

    async def delete(self, path: str) -> None:
        await self._request(dict, "DELETE", path)

    async def post_mail(
        self, reply: type[T], path: str, raw: bytes, message: Json, **draft: str
    ) -> T:
        """`post` a mail with the other fields of its message, and of its draft if it is one."""
        is_large, kind, form = len(raw) > MAX_INLINE_BYTES, "message/rfc822", "media"
        fields = message if is_large else message | {"raw": urlsafe_b64encode(raw).decode()}
        body = draft | {"message": fields} if path.startswith("drafts") else fields
        if not is_large:
            return await self.post(reply, path, body)
        if message or draft:
            boundary = secrets.token_hex(16)
            head = f"--{boundary}\r\nContent-Type: application/json\r\n\r\n{dumps(body)}\r\n"
            head += f"--{boundary}\r\nContent-Type: {kind}\r\n\r\n"
            raw = head.encode() + raw + f"\r\n--{boundary}--".encode()
            kind, form = f"multipart/related; boundary={boundary}", "multipart"
        headers = {"Content-Type": kind, "Content-Length": str(len(raw))}
        options = {"content": _Pieces(raw), "headers": headers, "params": {"uploadType": form}}
        return await self._request(reply, "POST", self._uploads + path, **options)

    async def pages(self, path: str, **params: object) -> AsyncIterator[GmailPage]:
        while True:
            yield (page := await self.get(GmailPage, path, maxResults=PAGE, **params))
            if not page.next_page_token:
                return
            params["pageToken"] = page.next_page_token

    def messages(self, **params: object) -> AsyncIterator[GmailMessage]:
        """Their ids alone, newest first."""
        return (each async for page in self.pages("messages", **params) for each in page.messages)

    def drafts(self) -> AsyncIterator[GmailDraft]:
        return (each async for page in self.pages("drafts") for each in page.drafts)

    async def message(self, message_id: str, format: str = "raw") -> GmailMessage | None:
        """It is None if it has been deleted since it was listed."""
        with suppress(Missing):
            return await self.get(GmailMessage, f"messages/{message_id}", format=format)
        return None

    async def thread(self, thread_id: str) -> tuple[GmailMessage, ...]:
        """A thread's messages without their text, oldest first."""
        with suppress(Missing):
            return (await self.get(GmailPage, f"threads/{thread_id}", format="minimal")).messages
        return ()

    async def _request(self, reply: type[T], method: str, path: str, **options: Any) -> T:
        await self._keep_pause()
        await self._quota.spend(method, path)
        unclear = _Transient if method == "GET" else Uncertain
        try:
            response = await self._http.request(method, path, **options)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout) as error:
            why = one_line(str(error)) or "timed out"
            raise Unavailable(f"Cannot reach Gmail at {self._http.base_url.host}: {why}") from error
        except httpx.HTTPError as error:
            raise unclear(f"Gmail's answer was lost ({type(error).__name__}).") from error
        if response.is_success:
            with suppress(ValueError, msgspec.ValidationError):
                answer = {} if method == "DELETE" else response.json()
                return msgspec.convert(answer, reply, strict=False)
            raise unclear("Gmail's answer could not be read.")
        status, why = response.status_code, _reason(response)
        if wait := _retry_after(response):
            self._config.write(PAUSE, {self._who: time.time() + wait})
        if status == 429 or (status == 403 and any(r in response.text for r in _THROTTLED)):
            throttled = _BrieflyThrottled if method == "GET" else Throttled
            raise throttled(f"Gmail asked for a pause: {why}", wait or 60)
        if status >= 500 or status == 408:
            raise unclear(f"Gmail answered {status}: {why}")
        if status == 404 or (status == 400 and re.search("invalid (id|thread)", why, re.I)):
            raise Missing(f"Gmail answered {status}: {why}")
        cure = f" {self._cure}" if status == 403 else ""
        refusal = Unavailable if method == "GET" else VocionError
        raise refusal(f"Gmail refused the request ({status}): {why}{cure}")

    async def _keep_pause(self) -> None:
        """A time that Gmail named binds every process, and the next one too."""
        ends = self._config.read_as(dict[str, float], PAUSE) or {}
        wait = min(ends.get(self._who, 0) - time.time(), LONGEST_PAUSE)
        if wait > SHORT_PAUSE:
            raise Throttled(f"Gmail asked for a pause. {span(wait)} of it is left.", wait)
        await asyncio.sleep(max(wait, 0))


def _reason(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return one_line(str(response.json()["error"]["message"]), 400).rstrip(".") + "."
    return f"{response.reason_phrase}."


def _retry_after(response: httpx.Response) -> float:
    """The seconds that the header or Gmail's message asks us to wait, or 0."""
    wait = retry_after(response.headers) or 0
    with suppress(ValueError, OverflowError):
        if not wait and (named := re.search(r"Retry after (\S+Z)", response.text)):
            wait = datetime.fromisoformat(named[1]).timestamp() - time.time()
    return min(max(wait, 0), LONGEST_PAUSE)
