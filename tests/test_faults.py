"""A seeded campaign of faults over real processes. FAULT_ROUNDS=1000 runs the long form.

Each round brings a ticket, then syncs and drafts it, edits it and decides it, each in a process of
its own, with one fault in one of them. Processes are forked with their imports already done.
Meanwhile life goes on: customers write again, the operator sends and forwards mail from a mail
client, a lawyer answers, and the workspace's folder is moved.
"""

import itertools
import json
import os
import random
import re
import shutil
import signal
import sqlite3
import sys
import threading
import time
from contextlib import ExitStack, closing
from email.utils import formatdate
from pathlib import Path

import pytest
import time_machine

from tests.api.test_api import decide, serving
from tests.fake_model import MODEL, Reply
from tests.forks import Fork, crashed
from tests.servers.boxes import FAKE, box  # noqa: F401
from tests.servers.faults import Fault
from tests.support import COMMAND, text_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="forks, signals and a pty")
ROUNDS, PER_WORKSPACE = int(os.environ.get("FAULT_ROUNDS", 16)), 25
FAULTS = ("kill", "kill", "full disk", "locked", "clock", "model", "mailbox", "crowd")
EVENTS = ("follow_up", "send_draft", "forward", "follow_up", "reply_by_hand", "move")
DAY = 86_400
ADVICE = "Privileged: admit nothing."


def child(words, fault):
    """One command, or with `edit` what the console does when its editor closes."""
    import resource

    from engine.mail import gmail_api, recovery
    from engine.store import db
    from vocion_tui.cli import common, reviews, vocion

    db.BUSY_SECONDS = 0.05 if "locked" in fault else db.BUSY_SECONDS
    time_machine.travel(time.time() + fault.get("clock", 0)).start()
    if "full disk" in fault:
        resource.setrlimit(resource.RLIMIT_FSIZE, (fault["full disk"],) * 2)
    write, moments = db.Store.write, itertools.count()

    def moment():
        if next(moments) == fault.get("kill"):
            os.kill(os.getpid(), signal.SIGKILL)

    async def mortal_write(store, work, *args, **keys):
        def whole(connection):
            result = work(connection, *args, **keys)
            moment()  # Before the commit.
            return result

        result = await write(store, whole)
        moment()
        return result

    db.Store.write = mortal_write
    recovery.SETTLE_SECONDS, gmail_api.READ_PAUSES = 0.05, (0.01, 0.01)
    if words[2] == "edit":

        @reviews.reviews.command("edit")
        @common.with_engine()
        async def edit(engine):
            editor = await engine.editors.open(int(words[3]))
            editor.type(editor.values | {"body": words[4]})
            await editor.close()

    try:
        vocion([*words[:2], "reviews", "edit"] if words[2] == "edit" else words)
    finally:
        os.write(2, b"moments=%d" % next(moments))


class Campaign:
    def __init__(self, vocion, box, model, seed):  # noqa: F811
        self.vocion, self.box, self.model, self.chance = vocion, box, model, random.Random(seed)
        self.threads = {}  # Each customer → the names of their messages, oldest first.
        self.edits, self.approved, self.asked = {}, set(), set()  # By review.
        self.names, self.events = itertools.count(), itertools.cycle(EVENTS)
        self.moments, self.kills = {}, 0  # How many moments each command last had.

    def process(self, *words, fault=None):
        """Returns whether the command reported success."""
        fault = fault or {}
        self.box.fake.spent.clear()  # Days of work pass in seconds, which no quota would allow.
        shutil.rmtree(Path(os.environ["VOCION_CONFIG_DIR"], "gmail-quota"), ignore_errors=True)
        words = ["-w", str(self.vocion.root), *map(str, words)]
        with ExitStack() as after:
            if "locked" in fault:
                other = after.enter_context(closing(self.store()))
                other.execute("BEGIN IMMEDIATE")
            fork = Fork(child, words, fault, VOCION_MODEL=MODEL)
            self.upset_services(fault, fork.process.kill, after)
            code, output = fork.start().finish()
        assert not crashed(output), (words, fault, output)
        self.kills += "kill" in fault and code == -signal.SIGKILL
        if not fault and (counted := re.search(r"moments=(\d+)", output)):
            self.moments[words[3 if words[2] == "reviews" else 2]] = int(counted[1])
        return code == 0

    def upset_services(self, fault, kill, after):
        """A service that hangs ends with the user killing the process."""
        now = {"Retry-After": "0"}
        if how := fault.get("model"):
            hang = threading.Event()
            answers = {"500": Reply(status=500, headers=now), "cut": Reply("Dear", finish=None)}
            self.model.script = lambda _: answers.get(how) or (kill(), Reply("a b", hold=hang))[1]
            after.callback(setattr, self.model, "script", lambda _: None)
        if how := fault.get("mailbox"):
            stored, path = self.chance.random() < 0.6, self.chance.choice(["", "", "/gmail/"])
            status, then = {"hang": (None, kill), "drop": (None, int)}.get(how, (how, int))
            self.box.proxy.faults.append(
                Fault(stored and how != 429, status, now, after=then, path=path)
            )
            after.callback(self.box.proxy.faults.clear)

    def store(self):
        return sqlite3.connect(self.vocion.root / ".vocion/store.db", isolation_level=None)

    def pick(self, kind, command):
        values = {
            "kill": range(self.moments.get(command) or 2),
            "full disk": range(0, 300_000, 4096),
            "clock": (-400 * DAY, -3600, 3600, 3 * DAY, 8 * DAY),
            "model": ("500", "cut", "hang"),
            "mailbox": (429, 503, "drop", "hang"),
        }
        return {kind: self.chance.choice(values.get(kind, [True]))}

    def reviews(self):
        tickets = {t["id"]: t["from"] for t in self.vocion.json("tickets", "list")}
        return {
            tickets[r["ticketId"]]: r for r in self.vocion.json("reviews", "list", "--state", "all")
        }

    def follow_up(self, customer):
        """Its date may be hours out, and it may have come through a list."""
        thread, name = self.threads[customer], f"f{next(self.names)}"
        headers = {"Date": formatdate(time.time() + self.chance.uniform(-DAY, DAY) / 2)}
        headers |= self.chance.choice([{}, {"List_Id": "<staff.example.com>"}])
        self.box.put(name, after=thread[: self.chance.randint(1, 2)], From=customer, **headers)
        thread.append(name)

    def send_draft(self, _):
        drafts = [id for id, each in self.box.fake.messages.items() if "DRAFT" in each["labelIds"]]
        if drafts:
            draft = self.box.fake.messages.pop(self.chance.choice(drafts))
            sent = {"raw": draft["raw"], "threadId": draft["threadId"], "labelIds": ["SENT"]}
            self.box.http.post("messages", json=sent).raise_for_status()

    def reply_by_hand(self, customer):
        thread = self.threads[customer]
        after = thread[: self.chance.randint(1, len(thread))]
        parent = {"In_Reply_To": f"<{after[-1]}@example.com>"}
        self.box.put(f"r{next(self.names)}", after=after, place="SENT", To=customer, **parent)

    def forward(self, customer):
        lawyer, thread, name = "counsel@law.example", self.threads[customer], f"w{next(self.names)}"
        self.box.put(name, after=thread, place="SENT", To=lawyer)
        self.box.put(f"{name}a", after=[*thread, name], From=lawyer, body=ADVICE)

    def move(self, _):
        root, asked = self.vocion.root, len(self.model.requests)
        self.vocion.root = root.rename(root.with_name(f"moved{next(self.names)}"))
        mailbox = self.box.state()
        self.process("work", "--once")
        assert (len(self.model.requests), self.box.state()) == (asked, mailbox)
        self.vocion("connect", "moved")

    def round(self, number):
        customer, kind = f"c{number}@example.com", FAULTS[number % len(FAULTS)]
        self.threads[customer] = [f"m{number}"]
        self.box.put(f"m{number}", From=customer, place="Support")
        target = {"model": "work", "mailbox": self.chance.choice(["work", "approve", "approve"])}
        command = target.get(kind) or self.chance.choice(["work", "work", "edit", "approve"])
        faults = {command: self.pick(kind, command)}
        self.process("work", "--once", fault=faults.get("work"))
        for _ in range(2):
            getattr(self, next(self.events))(self.chance.choice(list(self.threads)[-3:]))
        if not (review := self.reviews().get(customer)):
            return
        if self.process("edit", review["id"], text := f"Edit {number}", fault=faults.get("edit")):
            self.edits[review["id"]] = text
        review = self.reviews()[customer]
        if kind == "crowd":
            self.crowd(review)
        elif "approve" in faults or self.chance.random() < 0.7:
            self.asked.add(review["id"])
            words = "reviews", "approve", review["id"], "--hash", review["hash"]
            if self.process(*words, fault=faults.get("approve")):
                self.approved.add(review["id"])

    def crowd(self, review):
        """A console, a worker, the API and the CLI at once, then all killed."""
        from tests.terminal import Terminal

        command = [*COMMAND, "-w", self.vocion.root]
        with (
            Terminal(command) as console,
            Terminal([*command, "work"]),
            serving(self.vocion.root) as api,
        ):
            console.wait_for("Queue")
            console.idle(0.6)
            words = "reviews", "approve", review["id"], "--hash", review["hash"]
            racer = threading.Thread(target=self.process, args=words)
            racer.start()
            console.type("a")
            time.sleep(self.chance.random() / 5)
            assert decide(api, review["id"], hash=review["hash"]).status_code in (200, 409)
            racer.join()
            assert console.process.poll() is None, console.text
        # The console approves whichever review it has selected.
        self.asked |= {each["id"] for each in self.vocion.json("reviews", "list", "--state", "all")}

    def check(self):
        for hours in (1, 2):
            self.process("work", "--once", fault={"clock": 4 * DAY + hours * 3600})
        mails = self.box.read("DRAFT") + self.box.read("SENT")
        self.check_questions({mail["In-Reply-To"] for mail in mails})
        self.check_replies([mail for mail in mails if mail["X-Vocion-Key"]])
        assert not any("messages/send" in request for request in self.box.proxy.requests)
        assert self.model.requests and ADVICE not in str(self.model.requests)
        self.vocion("audit", "verify")
        with closing(self.store()) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    def check_questions(self, replied_to):
        """Each customer's last message has a reply of its own, or is in plain view."""
        tickets = self.vocion.json("tickets", "list")
        assert sorted(ticket["from"] for ticket in tickets) == sorted(self.threads)
        for ticket in tickets:
            last = self.threads[ticket["from"]][-1]
            assert f"({last})" in ticket["body"]
            if ticket["state"] == "done":
                assert f"<{last}@example.com>" in replied_to, ticket
            else:
                assert ticket["state"] == "in_review" or (
                    ticket["reason"] and ticket["state"] != "new"
                )

    def check_replies(self, ours):
        """Each approval made one mail, with the approved text, and nothing else made any."""
        assert len({mail["In-Reply-To"] for mail in ours}) == len(ours)
        listed = self.vocion.json("reviews", "list", "--state", "all")
        stuck = {run["id"] for run in self.vocion.json("runs", "list")}
        delivered, may_have_left = {}, set()
        for review in (self.vocion.json("reviews", "show", each["id"]) for each in listed):
            assert review["body"] == self.edits.get(review["id"], review["body"])
            [call] = review["calls"]
            mail = call["input"]["to"], review["body"].strip()
            if review["state"] != "approved":
                continue
            assert review["id"] in self.asked
            if call["outcome"] == "done":
                delivered[review["id"]] = mail
            elif review["run"]["id"] in stuck:
                may_have_left.add(mail)
            else:  # Its deadline passed first.
                assert review["run"]["reviewId"] != review["id"], json.dumps(review["run"])
        made = {(mail["To"], text_of(mail)) for mail in ours}
        assert self.approved <= delivered.keys()
        assert made - may_have_left == set(delivered.values())


@pytest.mark.parametrize("box", [FAKE], indirect=True)
@pytest.mark.parametrize("first", range(0, ROUNDS, PER_WORKSPACE))
def test_no_fault_loses_duplicates_or_leaks_a_reply(vocion, box, fake_model, first):  # noqa: F811
    box.connect(vocion, "--label", "Support")
    campaign = Campaign(vocion, box, fake_model, seed=first)
    for number in range(first, min(first + PER_WORKSPACE, ROUNDS)):
        campaign.round(number)
    campaign.check()
    assert campaign.approved and campaign.kills
