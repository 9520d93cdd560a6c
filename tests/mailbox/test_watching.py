"""New mail is drafted without waiting for the sync that runs once a minute."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import pytest

from engine.domain.ticket import TicketState
from engine.service import worker
from engine.store import tickets
from tests import support
from tests.servers.boxes import DOVECOT, everywhere, on
from tests.servers.faults import Fault


@pytest.fixture(autouse=True)
def only_watching(monkeypatch):
    monkeypatch.setattr("engine.sources.schedule.POLL_SECONDS", 10**6)
    monkeypatch.setattr("engine.sources.connectors.gmail.WATCH_SECONDS", 0.05)
    monkeypatch.setattr("engine.mail.imap_watch.POLL_SECONDS", 0.05)
    monkeypatch.setattr("engine.mail.imap_watch.IDLE_SECONDS", 10**3)


@asynccontextmanager
async def working(engine):
    task = asyncio.create_task(worker.work_forever(engine))
    try:
        async with asyncio.timeout(50):
            yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


async def count(engine, number, state=TicketState.IN_REVIEW):
    while await engine.store.read(tickets.count, state) != number:
        await asyncio.sleep(0.02)


def asked(box, word):
    return sum(word in request for request in box.proxy.requests)


@everywhere
async def test_mail_is_drafted_as_it_comes_and_archived_once_answered(box, connected):
    engine = await connected("--all", "--tidy")
    async with working(engine):
        for number, name in enumerate("ab", 1):
            box.put(name, From=f"{name}@example.com")
            await count(engine, number)
        box.put("reply", after=["a"], place="SENT", To="a@example.com")
        box.archive("b")
        await count(engine, 1, TicketState.SKIPPED)
        await until(lambda: box.names() == [])


@on(DOVECOT)
@pytest.mark.parametrize("lacks", [b"", b" IDLE", b" LIST-STATUS"])
async def test_a_follow_up_in_the_inbox_is_seen_when_support_has_a_folder(box, connected, lacks):
    box.proxy.hidden = lacks
    engine = await connected("--folder", "Support")
    async with working(engine):
        box.put("a", place="Support")
        await count(engine, 1)
        [ticket_id] = await engine.store.read(
            lambda db: [t.id for t in tickets.open_of_customer(db, "jo@example.com")]
        )
        box.put("again", after=["a"])
        while (await engine.store.read(tickets.get, ticket_id)).turn == 1:
            await asyncio.sleep(0.02)
        box.put("more", after=["a", "again"])
        while (await engine.store.read(tickets.get, ticket_id)).turn == 2:
            await asyncio.sleep(0.02)
    assert bool(asked(box, " IDLE")) == (lacks != b" IDLE")


@on(DOVECOT)
async def test_one_process_watches_and_another_takes_over(vocion, box, connected):
    engine = await connected()
    command = [*support.COMMAND, "-w", vocion.root, "work"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        try:
            await until(lambda: asked(box, " IDLE"))
            async with working(engine):
                box.put("a", From="a@example.com")
                await count(engine, 1)
                first.kill()
                box.proxy.faults += [Fault(path="BODY.PEEK[]") for _ in range(2)]  # A sync fails.
                box.put("b", From="b@example.com")
                await count(engine, 2)
        finally:
            first.kill()


@on(DOVECOT)
async def test_dropped_and_silent_connections_are_replaced(box, connected, monkeypatch):
    """After a sleep, the connections seem open, but nothing passes through them."""
    monkeypatch.setattr("engine.mail.imap_watch.IDLE_SECONDS", 0.2)
    monkeypatch.setattr("engine.mail.imap_session._ANSWER_SECONDS", 1)
    monkeypatch.setattr("engine.mail.imap_session._QUIET_SECONDS", 0.5)
    monkeypatch.setattr("engine.mail.imap_session.TIMEOUT", 3)
    engine = await connected()
    async with working(engine):
        await until(lambda: asked(box, " IDLE"))
        box.proxy.faults += [Fault(path="DONE"), Fault(path="AUTHENTICATE")]
        await until(lambda: len(box.proxy.faults) < 2)
        box.put("a", From="a@example.com")
        await count(engine, 1)
        box.proxy.era += 1
        box.put("b", From="b@example.com")
        await count(engine, 2)


async def test_gmail_is_asked_again_when_its_search_trails_or_it_fails(box, connected):
    engine = await connected()
    async with working(engine):
        await until(lambda: asked(box, "maxResults=1") > 3)
        box.proxy.faults += [Fault(path="maxResults=1", status=503) for _ in range(4)]
        await until(lambda: not box.proxy.faults)
        box.put("a", From="a@example.com")
        await count(engine, 1)

        box.fake.unsearchable, searches = {f"m{n}" for n in range(1000)}, asked(box, "q=")
        box.put("b", From="b@example.com")
        await until(lambda: asked(box, "q=") > searches)
        box.fake.unsearchable = set()
        await count(engine, 2)
