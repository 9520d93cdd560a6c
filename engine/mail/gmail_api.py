"""Requests to the Gmail API, with each failure sorted by what it says about the effect."""

import asyncio
import random
import re
import time
from base64 import urlsafe_b64decode
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import httpx

from engine.config import Config
from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.gmail_quota import Quota, Throttled
from engine.mail.google import GoogleAuth
from engine.mail.transport import TIMEOUT, secure_url
from engine.retry_after import retry_after
from engine.text import Json, one_line, span

PAGE = 500  # Gmail's largest.
READ_PAUSES = (0.25, 1.0)  # Seconds before each repeat of a failed read.
PAUSE = "gmail-pause"
SHORT_PAUSE = 5  # Seconds. One no longer than this is sat out.
LONGEST_PAUSE = 6 * 3600
_THROTTLED = ("rateLimitExceeded", "userRateLimitExceeded", "dailyLimitExceeded")


class Missing(VocionError):
    """Gmail knows no such message, thread or history id."""


class _Passing(Unavailable):
    """A fault of the network or the server, which the next request may not meet."""


class _BrieflyThrottled(_Passing, Throttled):
    """Gmail turned a read away. Many of its limits pass within a second."""


class Api:
    def __init__(self, account: Json, config: Config) -> None:
        stored = "refreshToken" in account
        self._cure = "Run `vocion connect gmail`." if stored else "Set a new VOCION_GMAIL_TOKEN."
        self._http = httpx.AsyncClient(
            base_url=f"{secure_url(account['url'])}/gmail/v1/users/me/",
            auth=GoogleAuth(account, self._cure),
            timeout=TIMEOUT,
        )
        self._config = config
        self._quota = Quota(secure_url(account["url"]))
        self._who = f"{account['url']} {account.get('user', '')}"

    async def close(self) -> None:
        await self._http.aclose()

    async def get(self, path: str, **params: Any) -> Json:
        for pause in READ_PAUSES:
            with suppress(_Passing):
                return await self._request("GET", path, params=params)
            await asyncio.sleep(pause * random.uniform(0.5, 1))
        return await self._request("GET", path, params=params)

    async def post(self, path: str, body: Json) -> Json:
        """Made once. Raises `Uncertain` unless Gmail's answer shows what became of it."""
        return await self._request("POST", path, json=body)

    async def pages(self, path: str, **params: Any) -> AsyncIterator[Json]:
        params["maxResults"] = PAGE
        while True:
            yield (page := await self.get(path, **params))
            if not page.get("nextPageToken"):
                return
            params["pageToken"] = page["nextPageToken"]

    async def each(self, path: str, **params: Any) -> AsyncIterator[Json]:
        """Every item of `messages` or `drafts`, newest first."""
        async for page in self.pages(path, **params):
            for item in page.get(path, ()):
                yield item

    async def message(self, message_id: str) -> tuple[Json, bytes] | None:
        """A message and its text. None if it has been deleted since it was listed."""
        try:
            found = await self.get(f"messages/{message_id}", format="raw")
        except Missing:
            return None
        return found, urlsafe_b64decode(found.pop("raw", "") + "==")

    async def thread(self, thread_id: str) -> list[Json]:
        """A thread's messages without their text, oldest first."""
        try:
            found = await self.get(f"threads/{thread_id}", format="minimal")
        except Missing:
            return []
        return list(found.get("messages", ()))

    async def _request(self, method: str, path: str, **options: Any) -> Json:
        await self._keep_pause()
        await self._quota.spend(method, path)
        unclear = _Passing if method == "GET" else Uncertain
        try:
            response = await self._http.request(method, path, **options)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout) as error:
            why = one_line(str(error)) or "timed out"
            raise Unavailable(f"Cannot reach Gmail at {self._http.base_url.host}: {why}") from error
        except httpx.HTTPError as error:
            raise unclear(f"Gmail's answer was lost ({type(error).__name__}).") from error
        if response.is_success:
            with suppress(ValueError, TypeError):
                return dict(response.json())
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
        wait = min(self._config.read(PAUSE).get(self._who, 0) - time.time(), LONGEST_PAUSE)
        if wait > SHORT_PAUSE:
            raise Throttled(f"Gmail asked for a pause. {span(wait)} of it is left.", wait)
        await asyncio.sleep(max(wait, 0))


def time_of(message: Json) -> float:
    return int(message.get("internalDate", 0)) / 1000


def _reason(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return one_line(str(response.json()["error"]["message"]), 400).rstrip(".") + "."
    return f"{response.reason_phrase}."


def _retry_after(response: httpx.Response) -> float:
    """From the header, in seconds or as a date, or from Gmail's message. Else 0."""
    wait = retry_after(response.headers) or 0
    with suppress(ValueError, OverflowError):
        if not wait and (named := re.search(r"Retry after (\S+Z)", response.text)):
            wait = datetime.fromisoformat(named[1]).timestamp() - time.time()
    return min(max(wait, 0), LONGEST_PAUSE)
