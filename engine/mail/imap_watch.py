"""Waiting for a change in some IMAP folders, with IDLE where the server has it."""

import asyncio
from collections.abc import AsyncGenerator, Sequence

from engine.mail.imap_session import SENT, ImapSession, Marks
from engine.mail.login import Login

IDLE_SECONDS = 10.0  # Each IDLE ends after this, and the server's answer shows that it is there.
POLL_SECONDS = 2.0  # Without IDLE.


async def changes(login: Login, folders: Sequence[str]) -> AsyncGenerator[None, None]:
    """IDLE covers one folder, so each has a connection. The first also looks at Sent."""
    changed = asyncio.Event()
    watches = [
        asyncio.create_task(_watch(login, folder, changed, with_sent=folder == folders[0]))
        for folder in folders
    ]
    for watch in watches:
        watch.add_done_callback(lambda _: changed.set())
    try:
        while await changed.wait():
            changed.clear()
            for watch in filter(asyncio.Task.done, watches):
                watch.result()
            yield
    finally:
        for watch in watches:
            watch.cancel()
        await asyncio.gather(*watches, return_exceptions=True)


async def _watch(login: Login, folder: str, changed: asyncio.Event, *, with_sent: bool) -> None:
    session, seen = ImapSession(login), dict[str, Marks]()
    try:
        sent = await session.run(ImapSession.special, SENT) if with_sent else None
        while True:
            marks = await session.run(ImapSession.marks, [folder, sent] if sent else [folder], {})
            if seen != (seen := marks):
                changed.set()
            if not await session.run(ImapSession.idle, folder, marks[folder], IDLE_SECONDS):
                await asyncio.sleep(POLL_SECONDS)
    finally:
        session.close()
