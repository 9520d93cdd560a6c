"""Real processes, killed or cut off around a delivery. CAMPAIGN_ROUNDS sets how many times."""

import os
import random
import subprocess
import time
from collections import Counter
from dataclasses import replace

import pytest
import time_machine

from tests import support
from tests.mailbox.sender import Sender
from tests.servers.boxes import DOVECOT, EMULATE, HOUR, on
from tests.servers.faults import Fault
from tests.servers.smtp import QUIET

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

# Over SMTP, the write above is the copy in Sent. These come before it and after it.
SMTP_MISHAPS = (
    "killed as SMTP takes it",
    "SMTP's answer lost",
    "killed at STORE",
    "killed at EXPUNGE",
)
# Whether the mail has left cannot be told after these, so a person is asked.
UNCLEAR = {
    "gmail": ("killed before the write", "write lost", "killed at any time"),
    "imap": (*SMTP_MISHAPS[:2], "killed at any time"),
}


class Process:
    def __init__(self, vocion, *args):
        command = [*support.COMMAND, "-w", vocion.root, *map(str, args)]
        self.popen = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def kill(self, linger=0):
        self.popen.kill()
        time.sleep(linger)

    def wait(self):
        assert b"Traceback" not in self.popen.communicate()[1]


def suffer(mishap, vocion, box, words, luck, usual, postbox=None, write=""):
    """Run a command in a process that meets the mishap, at the request that holds `write`."""
    faults = {
        "killed after the write": Fault(stored=True, after=lambda: process.kill()),
        "killed before the write": Fault(before=lambda: process.kill()),
        "killed as the write travels": Fault(stored=True, before=lambda: process.kill(1.5)),
        "answer lost": Fault(stored=True),
        "write lost": Fault(),
        "503 after the write": Fault(stored=True, status=503),
        "killed at STORE": Fault(path=" STORE ", before=lambda: process.kill()),
        "killed at EXPUNGE": Fault(path=" EXPUNGE ", before=lambda: process.kill()),
    }
    fault = faults.get(mishap)
    box.proxy.faults[:] = [replace(fault, path=write or fault.path)] if fault else []
    if "SMTP" in mishap:
        postbox.answers.append("drop")
        postbox.on_drop = lambda: "killed" in mishap and process.kill()
    process = Process(vocion, *words)
    if mishap == "killed at any time":
        time.sleep(luck.uniform(0.5, 1) * usual)
        process.kill()
    process.wait()
    assert box.proxy.faults == []
    rivals = [Process(vocion, "work", "--once") for _ in range(2)]
    time.sleep(luck.uniform(0, 2) * usual)
    rivals[0].kill()
    for rival in rivals:
        rival.wait()


def usual_seconds(vocion):
    vocion("work", "--once")
    started = time.monotonic()
    Process(vocion, "work", "--once").wait()
    return time.monotonic() - started


@on(EMULATE, DOVECOT)
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("first", range(0, ROUNDS, PER_SERVER))
def test_each_approval_leaves_one_draft(vocion, box, first):
    luck, numbers = random.Random(first), range(first, min(first + PER_SERVER, ROUNDS))
    for number in numbers:
        box.put(f"n{number}", age=HOUR, From=f"c{number}@example.com")
    box.connect(vocion)
    usual = usual_seconds(vocion)

    for number, review in zip(numbers, vocion.json("reviews", "list"), strict=True):
        approve = "reviews", "approve", review["id"]
        suffer(MISHAPS[number % len(MISHAPS)], vocion, box, approve, luck, usual)
        if vocion.json("reviews", "show", review["id"])["state"] == "pending":
            vocion("reviews", "approve", review["id"])  # It died before the decision.
        vocion("work", "--once")
        assert vocion.json("reviews", "show", review["id"])["calls"][0]["outcome"] == "done"

    made = Counter(draft["In-Reply-To"] for draft in box.read("DRAFT"))
    assert made == {f"<n{number}@example.com>": 1 for number in numbers}
    vocion("audit", "verify")


@QUIET
@on(EMULATE, DOVECOT)
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("first", range(0, ROUNDS, len(MISHAPS)))
def test_each_send_leaves_once_is_in_sent_once_and_leaves_no_draft(vocion, box, smtp, first):
    """Each mishap meets a mailbox draft or a waiting reply, in turn."""
    sender, luck = Sender(vocion, box, smtp), random.Random(first)
    mishaps = (*MISHAPS, *(SMTP_MISHAPS if sender.postbox else ()))
    for number in range(len(mishaps)):
        box.put(f"n{number}", age=HOUR, From=f"c{number}@example.com")
    sender.connect()
    usual = usual_seconds(vocion)

    reviews = vocion.json("reviews", "list")
    for done, (mishap, review) in enumerate(zip(mishaps, reviews, strict=True)):
        if (first + done) % 2 == 0 or mishap in SMTP_MISHAPS[2:]:
            vocion("reviews", "approve", review["id"])
        send = ("reviews", "send", review["id"], "--yes", "--now")
        suffer(mishap, vocion, box, send, luck, usual * 2, sender.postbox)
        vocion("work", "--once")
        assert len(sender.left) <= done + 1
        if stuck := vocion.json("runs", "list"):
            assert mishap in UNCLEAR[box.kind] and "outcome unknown" in stuck[0]["error"], mishap
            choice = ["done"] if len(sender.left) > done else ["retry", "--anyway"]
            vocion("runs", *choice, stuck[0]["id"])
        elif mishap == "killed at any time" and len(sender.left) == done:
            vocion(*send)  # It died before the decision.
        assert sender.counts() == (done + 1, done + 1, 0), mishap

    assert {ticket["reason"] for ticket in vocion.json("tickets", "list")} == {"sent"}
    assert len({mail["In-Reply-To"] for mail in sender.left}) == len(mishaps)
    vocion("audit", "verify")


@on(EMULATE, DOVECOT)
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("first", range(0, ROUNDS, PER_SERVER))
def test_each_answered_mail_is_archived_once(vocion, box, first):
    luck, numbers = random.Random(first), range(first, min(first + PER_SERVER, ROUNDS))
    for name in ("waiting", *(f"n{number}" for number in numbers)):
        box.put(name, age=HOUR, From=f"{name}@example.com")
    box.connect(vocion, "--all", "--tidy")
    usual = usual_seconds(vocion)

    for number in numbers:
        box.put(f"r{number}", after=[f"n{number}"], place="SENT", To=f"n{number}@example.com")
        write = "/modify"
        if box.kind == "imap":  # Without MOVE, archiving takes several commands.
            write = ("MOVE", "COPY", "EXPUNGE", "STORE")[number % 4]
            box.proxy.hidden = b"" if write == "MOVE" else b" MOVE"
        mishap = MISHAPS[number % len(MISHAPS)]
        suffer(mishap, vocion, box, ("tickets", "tidy"), luck, usual, write=write)
        vocion("work", "--once")

    assert box.names() == ["waiting"]
    if box.kind == "imap":
        assert box.names("Archive") == sorted(f"n{number}" for number in numbers)
    states = Counter(ticket["state"] for ticket in vocion.json("tickets", "list"))
    assert states == {"done": len(numbers), "in_review": 1}
    vocion("audit", "verify")


@on(EMULATE, DOVECOT)
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("first", range(0, ROUNDS, PER_SERVER))
def test_each_deletion_takes_its_own_draft_and_no_other(vocion, box, first):
    luck, numbers = random.Random(first), range(first, min(first + PER_SERVER, ROUNDS))
    with time_machine.travel(time.time() - 48 * HOUR):
        for name in ("kept", *(f"n{number}" for number in numbers)):
            box.put(name, age=HOUR, From=f"{name}@example.com")
        box.connect(vocion)
        vocion("work", "--once")
        for review in vocion.json("reviews", "list"):
            vocion("reviews", "approve", review["id"])
    usual = usual_seconds(vocion)
    tickets = {each["from"]: each["id"] for each in vocion.json("tickets", "list")}

    def overdue():
        return {each["ticketId"]: each["id"] for each in vocion.json("reminders")}

    for number in numbers:
        ticket = tickets[f"n{number}@example.com"]
        discard = "reminders", "discard", overdue()[ticket]
        write = ("STORE", "EXPUNGE")[number % 2] if box.kind == "imap" else "drafts/"
        mishap = MISHAPS[number % len(MISHAPS)]
        suffer(mishap, vocion, box, discard, luck, usual, write=write)
        vocion("work", "--once")
        if mishap == "killed at any time" and ticket in overdue():
            vocion(*discard)  # It died before the decision.

    assert [draft["In-Reply-To"] for draft in box.read("DRAFT")] == ["<kept@example.com>"]
    assert ([*overdue()], vocion.json("runs", "list")) == ([tickets["kept@example.com"]], [])
    vocion("audit", "verify")
