"""Gmail's quota of units a minute, which the fake Gmail enforces."""

import asyncio
import time
from types import SimpleNamespace
from unittest.mock import patch

import time_machine

from tests import support
from tests.servers.boxes import HOUR
from tests.servers.faults import Fault


def fill(box, answered, unanswered=()):
    """An answered thread costs 80 units to read, and an unanswered one 60."""
    for number in range(answered):
        box.put(f"old{number}", age=3 * HOUR)
        box.put(f"answer{number}", after=[f"old{number}"], age=2 * HOUR, place="SENT")
    for name in unanswered:
        box.put(name, age=HOUR)


def in_fast_time(command, while_waiting=lambda: None):
    """Run a command, and move the clock on by a minute whenever it waits for the quota."""
    one_at_a_time = asyncio.Lock()

    async def sleep(_):
        began = time.time()
        async with one_at_a_time:
            if time.time() < began + 65:  # Otherwise another read has moved the clock.
                await asyncio.to_thread(while_waiting)
                clock.shift(65)

    with (
        time_machine.travel(time.time()) as clock,
        patch("engine.mail.gmail_quota.asyncio", SimpleNamespace(sleep=sleep)),
    ):
        return command()


def subjects(vocion):
    return sorted(ticket["subject"] for ticket in vocion.json("tickets", "list"))


def test_a_large_mailbox_is_connected_and_then_synced_within_the_quota(vocion, box):
    fill(box, 80, ["Parcel"])
    said = box.connect(vocion).stdout
    assert "Parcel" in said and "The preview stopped early" in said
    in_fast_time(lambda: vocion("sync", "support-mail"))
    assert subjects(vocion) == ["Parcel"]
    assert box.fake.over_quota == 0


def test_a_sync_leaves_room_for_a_delivery(vocion, box):
    box.connect(vocion)
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False))
    waiting = [support.start(vocion, "flow", body="Hello") for _ in range(3)]
    fill(box, 80)

    def approve():
        while waiting and len(box.proxy.requests) > 150:
            vocion("reviews", "approve", waiting.pop())

    in_fast_time(lambda: vocion("sync", "support-mail"), approve)
    assert (waiting, box.fake.over_quota) == ([], 0)


def test_a_large_first_sync_that_is_cut_short_goes_on_where_it_stopped(vocion, box):
    box.connect(vocion)
    fill(box, 160, ["Parcel"])
    box.proxy.faults.append(Fault(path=f"threads/{box.threads['old80']}?", status=403))
    in_fast_time(lambda: vocion("sync", "support-mail", code=1))
    with time_machine.travel(time.time() + HOUR):
        in_fast_time(lambda: vocion("sync", "support-mail"))
    assert subjects(vocion) == ["Parcel"]
    threads_read = [request for request in box.proxy.requests if "/threads/" in request]
    assert len(threads_read) < 161 + 10
    assert box.fake.over_quota == 0


def test_a_preview_stops_when_another_machine_has_spent_the_quota(vocion, box):
    fill(box, 10)
    box.fake.spent.append((time.time(), 5_700))
    assert "The preview stopped early" in box.connect(vocion).stdout
    assert (vocion.root / "sources/support-mail.yaml").exists()


def test_a_small_mailbox_is_previewed_whole(vocion, box):
    fill(box, 19, ["Parcel"])
    said = box.connect(vocion).stdout
    assert "1 unanswered thread would be drafted" in said and "stopped early" not in said
