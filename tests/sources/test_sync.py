import asyncio
import threading
import time

import pytest
import time_machine
from filelock import FileLock

from engine.errors import Unavailable
from engine.events import Notice
from engine.service.lifecycle import reload
from engine.sources import http
from tests.sources.connectors.test_google_calendar import calendar
from tests.sources.vendor import TOKEN, Raw, Vendor, add_source, find, sync

DAY = 86_400


@pytest.fixture
def vendor(monkeypatch):
    monkeypatch.setattr(http, "PAUSES", ())
    with Vendor(calendar) as vendor:
        monkeypatch.setenv("VOCION_GOOGLE_CALENDAR_ACCESS_TOKEN", TOKEN)
        monkeypatch.setenv("VOCION_GOOGLE_CALENDAR_URL", vendor.url)
        yield vendor


async def add(engine, vocion, kind="google-calendar", config=None, **keys):
    add_source(vocion, kind, config, **keys)
    await reload(engine)


async def due(engine, later=0):
    with time_machine.travel(time.time() + later):
        return (await engine.syncs.sync_due(poll=True)).get("far")


def test_one_failing_source_stops_no_other(vocion, vendor):
    add_source(vocion, "google-calendar")
    add_source(vocion, "slack", slug="chat")
    output = vocion("sync", code=1).stdout
    assert "far: 3 documents indexed" in output
    assert "chat: failed: sources/chat.yaml: config.channel: Field required" in output
    assert "config.channel" in vocion("sync", "--status").stdout
    assert "There are: " in vocion("sync", "nope", code=2).stderr


def test_a_disabled_source_keeps_its_index_for_later(vocion, vendor):
    add_source(vocion, "google-calendar")
    sync(vocion)
    add_source(vocion, "google-calendar", enabled=False)
    assert vocion.json("search", "aardvark") == []
    assert "disabled" in vocion("search", "aardvark", "--source", "far", code=2).stderr
    add_source(vocion, "google-calendar")
    assert find(vocion, "aardvark")


def test_a_file_that_cannot_be_read_fails_the_command_and_stops_no_other(vocion):
    vocion.write("inbox/good.txt", "From: jo@example.com\nSubject: Late\n\nWhere is it?")
    vocion.write("inbox/bad.csv", "id,email\n1,jo@example.com\n")
    result = vocion("sync", code=1)
    assert "inbox: 1 new, 1 problem" in result.stdout and "bad.csv" in result.stderr


def test_a_kind_with_no_requester_is_no_inbox(vocion, vendor):
    add_source(vocion, "google-calendar", inbox="support")
    assert "Remove `inbox`" in sync(vocion, code=1)["error"]


async def test_a_service_syncs_on_its_schedule_and_finds_deletions_daily(engine, vocion, vendor):
    await add(engine, vocion)
    assert await due(engine) is None
    await add(engine, vocion, schedule="0 * * * *")
    assert (await due(engine)).changed == 3
    assert await due(engine) is None
    del vendor.records["1"]
    assert (await due(engine, DAY)).deleted == 1
    await add(engine, vocion, schedule="0 * * * *", reconcileSchedule=False)
    del vendor.records["2"]
    assert (await due(engine, 2 * DAY)).deleted == 0


async def test_a_long_retry_after_is_honoured_and_told_once(engine, vocion, vendor):
    events = []
    engine.exits.enter_context(engine.events.listening(events.append))
    await add(engine, vocion, schedule="* * * * *")
    vendor.fault = lambda _: Raw(429, headers={"Retry-After": "3600"})
    assert (await due(engine)).error
    assert await due(engine, 1800) is None
    assert (await due(engine, 3700)).error
    assert len([event for event in events if isinstance(event, Notice)]) == 1


async def test_a_slow_service_keeps_no_dropped_file_waiting(engine, vocion, vendor):
    release = threading.Event()
    vendor.fault = lambda _: release.wait(30) and None
    await add(engine, vocion, schedule="0 * * * *")
    await engine.syncs.sync_due()
    vocion.write("inbox/a.txt", "From: jo@example.com\nSubject: Late\n\nWhere is it?")
    assert (await engine.syncs.sync_due())["inbox"].fates == {"new": 1}
    release.set()
    while not await engine.knowledge.search("aardvark"):
        await asyncio.sleep(0.02)


async def test_a_source_removed_during_its_sync_leaves_nothing(engine, vocion, vendor):
    release = threading.Event()
    vendor.fault = lambda _: release.wait(30) and None
    await add(engine, vocion)
    running = asyncio.create_task(engine.syncs.sync(["far"]))
    while not vendor.requests:
        await asyncio.sleep(0.01)
    (vocion.root / "sources/far.yaml").unlink()
    await reload(engine)
    await engine.syncs.sync_due()
    release.set()
    assert "removed" in (await running)["far"].error
    await add(engine, vocion)
    await engine.syncs.sync_due()
    assert {each.slug: each.count for each in await engine.syncs.listing()}["far"] == 0


async def test_the_demo_contacts_nothing(engine, vocion, vendor):
    engine.demo = True
    await add(engine, vocion, schedule="* * * * *")
    assert await due(engine) is None
    assert "demo" in (await engine.syncs.sync(["far"]))["far"].error
    assert vendor.requests == []


async def test_another_process_at_work_holds_up_a_sync_but_no_search(engine, monkeypatch):
    monkeypatch.setattr("engine.sources.sync.LOCK_SECONDS", 0)
    with FileLock(engine.store.folder / "work.lock"):
        assert "Another vocion process" in (await engine.syncs.sync(["inbox"]))["inbox"].error
        assert await engine.knowledge.search("refund")


async def test_no_reply_goes_out_while_the_mailbox_cannot_be_checked(engine, vocion):
    await engine.mail_checks.catch_up()
    await add(engine, vocion, "gmail", inbox="support")
    with pytest.raises(Unavailable, match=r"Cannot check far.*connect"):
        await engine.mail_checks.catch_up()
