"""Keeping requests within Gmail's 6,000 units a minute, in all of this user's processes."""

import asyncio
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum, auto

from engine.config import home
from engine.errors import Unavailable
from engine.text import digest

MINUTE = 62  # Gmail counts a request when it arrives, a little later than we do.
BULK_UNITS = 4_800  # For reading mail. The rest of the minute is kept for deliveries and polls.
ALL_UNITS = 5_800  # Short of the quota, because two processes may take the last units together.
POLL_UNITS = 5  # A request that costs no more than this is a listing, as in an idle poll.
LOOK_AGAIN_SECONDS = 0.2
_UNITS = {
    "POST .*/send": 100,
    "(POST|DELETE) .*": 10,
    "GET threads/.*": 40,
    "GET (messages|drafts)/.*": 20,
    "GET (messages|drafts)": 5,
    "GET history": 2,
}


class Throttled(Unavailable):
    """Gmail takes no more requests for now."""


class Purpose(Enum):
    SYNC = auto()  # Waits for room, and leaves some for deliveries.
    PREVIEW = auto()  # Raises `Throttled` where a sync would wait.
    DELIVERY = auto()  # May use the room that the others leave.


_purpose = ContextVar("purpose", default=Purpose.SYNC)


@contextmanager
def reading_for(purpose: Purpose) -> Iterator[None]:
    """Say what the reads of this task, and of the tasks that it starts, are for."""
    token = _purpose.set(purpose)
    try:
        yield
    finally:
        _purpose.reset(token)


class Quota:
    """The last minute's requests to one server.

    Each is an empty file named `MILLISECONDS-UNITS-RANDOM`. That needs no lock, which a suspended
    process could keep. Mailboxes share the count, because a token does not tell whose it is.
    """

    def __init__(self, url: str) -> None:
        self._folder = home() / "gmail-quota" / digest(url)[:16]

    async def spend(self, method: str, path: str) -> None:
        """Count a request, and first wait until a read fits. A write never waits."""
        request, purpose = f"{method} {path}", _purpose.get()
        units = next((n for kind, n in _UNITS.items() if re.fullmatch(kind, request)), 1)
        limit = ALL_UNITS if purpose is Purpose.DELIVERY or units <= POLL_UNITS else BULK_UNITS
        while self._spent() + units > limit and method == "GET":
            if purpose is Purpose.PREVIEW:
                raise Throttled("This minute's share of Gmail's quota is spent.", MINUTE)
            await asyncio.sleep(LOOK_AGAIN_SECONDS)
        with suppress(OSError):  # A full or read-only config folder must not stop the mail.
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / f"{int(time.time() * 1000)}-{units}-{secrets.token_hex(4)}").touch()

    def _spent(self) -> int:
        """The units of the last minute. Older requests are forgotten on the way."""
        now, spent = time.time(), 0
        for file in self._folder.glob("*-*-*"):
            with suppress(OSError, ValueError):
                milliseconds, units, _ = file.name.split("-")
                if abs(now - int(milliseconds) / 1000) < MINUTE:  # The clock may have gone back.
                    spent += int(units)
                else:
                    file.unlink()
        return spent
