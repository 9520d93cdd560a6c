"""Real processes, killed or cut off around a delivery. CAMPAIGN_ROUNDS sets how many times."""

import os
import random
import subprocess
import time
from collections import Counter

import pytest

from tests import support
from tests.servers.boxes import DOVECOT, EMULATE, HOUR, on
from tests.servers.faults import Fault

ROUNDS = int(os.environ.get("CAMPAIGN_ROUNDS", 7))
PER_SERVER = 50  # Then a new one starts, which keeps within `emulate`'s hourly limit.
MISHAPS = (
    "killed after the write",
    "killed before the write",
    "answer lost",
    "killed as the write travels",
    "write lost",
    "killed at any time",
    "503 after the write",
)


class Process:
    def __init__(self, vocion, *args):
        command = [*support.COMMAND, "-w", vocion.root, *map(str, args)]
        self.popen = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def kill(self, linger=0):
        self.popen.kill()
        time.sleep(linger)

    def wait(self):
        assert b"Traceback" not in self.popen.communicate()[1]


def suffer(mishap, vocion, box, review, luck, usual):
    """Approve in a process that meets the mishap."""
    faults = {
        "killed after the write": Fault(stored=True, after=lambda: process.kill()),
        "killed before the write": Fault(before=lambda: process.kill()),
        "killed as the write travels": Fault(stored=True, before=lambda: process.kill(1.5)),
        "answer lost": Fault(stored=True),
        "write lost": Fault(),
        "503 after the write": Fault(stored=True, status=503),
    }
    box.proxy.faults[:] = [faults[mishap]] if mishap in faults else []
    process = Process(vocion, "reviews", "approve", review)
    if mishap not in faults:
        time.sleep(luck.uniform(0.5, 1) * usual)
        process.kill()
    process.wait()
    assert box.proxy.faults == []


@on(EMULATE, DOVECOT)
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("first", range(0, ROUNDS, PER_SERVER))
def test_each_approval_leaves_one_draft(vocion, box, first):
    luck, numbers = random.Random(first), range(first, min(first + PER_SERVER, ROUNDS))
    for number in numbers:
        box.put(f"n{number}", age=HOUR, From=f"c{number}@example.com")
    box.connect(vocion)
    vocion("work", "--once")
    started = time.monotonic()
    Process(vocion, "work", "--once").wait()
    usual = time.monotonic() - started

    for number, review in zip(numbers, vocion.json("reviews", "list"), strict=True):
        suffer(MISHAPS[number % len(MISHAPS)], vocion, box, review["id"], luck, usual)
        rivals = [Process(vocion, "work", "--once") for _ in range(2)]
        time.sleep(luck.uniform(0, 2) * usual)
        rivals[0].kill()
        for rival in rivals:
            rival.wait()
        if vocion.json("reviews", "show", review["id"])["state"] == "pending":
            vocion("reviews", "approve", review["id"])  # It died before the decision.
        vocion("work", "--once")
        assert vocion.json("reviews", "show", review["id"])["calls"][0]["outcome"] == "done"

    made = Counter(draft["In-Reply-To"] for draft in box.read("DRAFT"))
    assert made == {f"<n{number}@example.com>": 1 for number in numbers}
    vocion("audit", "verify")
