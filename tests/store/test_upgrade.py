"""What 0.1.0 stored opens whole.

Version 0.1.0 itself wrote the archive, which must never be regenerated. It holds a workspace of
made-up tickets in every state of a ticket, a review, a run and a call; its settings, with a model's
key and an accepted policy; and `said.json`, which is what 0.1.0's commands printed about it.
"""

import gzip
import hashlib
import json
import sqlite3
import tarfile
import time
from contextlib import closing
from pathlib import Path

import pytest
import time_machine

from tests.conftest import Cli
from tests.support import audit, bodies, drafts, mail, start, take

HERE = Path(__file__).parent


class Upgraded(Cli):
    def ticket(self, name):
        return next(t for t in self.json("tickets", "list") if t["from"] == f"{name}@example.com")

    def review(self, name):
        ticket, listed = self.ticket(name), self.json("reviews", "list", "--state", "all")
        review = [each for each in listed if each["ticketId"] == ticket["id"]][-1]
        return self.json("reviews", "show", review["id"])

    def approve(self, name):
        review = self.review(name)
        self("reviews", "approve", review["id"], "--hash", review["hash"])


@pytest.fixture
def old(tmp_path, fake_model, monkeypatch):
    with tarfile.open(HERE / "every-state-0.1.0.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    models = tmp_path / "settings/models.json"
    [(name, connection)] = json.loads(models.read_text()).items()
    models.write_text(json.dumps({name: connection | {"url": fake_model.url}}))
    monkeypatch.delenv("OPENAI_API_KEY")
    upgraded = Upgraded(tmp_path / "workspace")
    folder = hashlib.sha256(json.dumps([str(upgraded.root)]).encode()).hexdigest()[:16]
    (tmp_path / "config/workspaces").mkdir(parents=True, exist_ok=True)
    (tmp_path / "settings").rename(tmp_path / "config/workspaces" / folder)
    upgraded.said = json.loads((tmp_path / "said.json").read_text())
    with time_machine.travel(upgraded.said["at"]):
        yield upgraded


def within(before, now):
    """`now` without the keys that are new since `before`."""
    if isinstance(before, dict) and isinstance(now, dict):
        return {key: within(before[key], value) for key, value in now.items() if key in before}
    if isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        return [within(*pair) for pair in zip(before, now, strict=True)]
    return now


def select(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def test_every_command_says_what_0_1_0_said(old):
    log = old.said["text"].pop("audit --format jsonl")
    assert old("audit", "--format", "jsonl").stdout == log
    typed = f"reviews show {old.review('typed')['id']}"  # Its typing has now become its edit.
    for command, before in old.said["json"].items():
        now = within(before, old.json(*command.split()))
        if command.startswith("reviews list"):
            [changed] = [new for new, was in zip(now, before, strict=True) if new != was]
            assert changed["title"] == "typed"
        elif command.startswith("search"):  # The scores have another scale.
            assert [hit["text"] for hit in now[:1]] == [hit["text"] for hit in before[:1]]
        elif command != typed:
            assert now == before, command
    for command, before in old.said["text"].items():
        lines = zip(old(*command.split()).stdout.splitlines(), before.splitlines(), strict=True)
        assert all(now == was or was.startswith("Unsent draft") for now, was in lines), command
    old("audit", "verify")


def test_the_upgraded_store_has_todays_schema_and_a_backup(old, vocion):
    old("tickets", "list")
    store, schema = old.root / ".vocion/store.db", "SELECT type, name FROM sqlite_schema ORDER BY 2"
    assert select(store, schema) == select(vocion.root / ".vocion/store.db", schema)
    assert select(store, "PRAGMA foreign_key_check") == []
    assert select(store, "SELECT count(*) FROM pragma_foreign_key_list('reviews')") == [(2,)]
    backup = store.with_name("store.format-1.db")
    assert select(backup, "PRAGMA user_version") == [(1,)]
    for (table,) in select(backup, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
        count = f"SELECT count(*) FROM {table}"
        assert select(store, count) == select(backup, count), table


def test_waiting_work_goes_on_with_the_stored_key_and_policy(old, fake_model):
    old("work", "--once")
    assert {request.headers["authorization"] for request in fake_model.requests} == {
        "Bearer made-up-key"
    }
    assert old.ticket("new")["state"] == "in_review"
    assert {draft["To"] for draft in drafts(old.root)} == {
        "waiting@example.com",
        "crashed@example.com",
    }
    blocked = start(old, requester_email="pat@rival.example")  # Only the accepted file says so.
    assert "blocked" in old("reviews", "approve", blocked, code=1).stderr


def test_every_state_can_still_be_moved_on(old):
    old.approve("edited")
    old.approve("typed")
    old("reviews", "requeue")
    old.approve("expired")
    old("reviews", "undo", old.review("rejected")["id"])
    old("runs", "retry", old.review("refused")["run"]["id"])
    assert {"My own words.", "Half a sent"} < set(bodies(old.root))
    assert len(drafts(old.root)) == 4
    unknown = next(run for run in old.json("runs", "list") if run["workflowSlug"] == "live")
    old("runs", "done", unknown["id"])
    for name in ("muted", "aside", "away"):
        old("tickets", "retry", old.ticket(name)["id"])
        assert old.ticket(name)["state"] == "in_review"
    assert "sender.unmuted" in [row["event"] for row in audit(old)]
    old("audit", "verify")


def test_old_messages_are_still_known(old):
    before = old.json("tickets", "list")
    for name, body in (("forgotten", "My secret zebra order is late."), ("pending", None)):
        headers = {"From": f"{name}@example.com", "Message_ID": f"<{name}@example.com>"}
        take(old, mail(*filter(None, [body]), Subject=name, **headers))
    assert len(old.json("tickets", "list")) == len(before)


def test_the_draft_for_an_earlier_message_is_recognised_when_it_is_sent(old):
    headers = {"From": "help@example.org", "To": "followed@example.com", "Message_ID": "<r@x.org>"}
    headers |= {"References": "<followed@example.com>", "Date": time.strftime("%d %b %Y %T %z")}
    sent = f"From -\nX-Gmail-Labels: Sent\n{mail('It ships today.', **headers)}"
    old("import", old.write("../sent.mbox", sent))
    ticket = old.ticket("followed")
    shown = old("tickets", "show", ticket["id"]).stdout
    assert shown.index("#4821") < shown.index("It ships today") < shown.index("Please cancel")
    assert ticket["state"] == "in_review" and "Unsent draft" not in shown


def test_a_store_of_format_1_opens_in_another_workspace(vocion, root):
    """This fixture holds five of the starter's made-up tickets. Never regenerate it."""
    (root / ".vocion/store.db").write_bytes(gzip.decompress((HERE / "format-1.db.gz").read_bytes()))
    states = sorted(ticket["state"] for ticket in vocion.json("tickets", "list"))
    assert states == ["done", "done", "in_review", "in_review", "skipped"]
    approved = vocion.json("reviews", "show", 1)
    assert (approved["body"], approved["calls"][0]["outcome"]) == ("An edited reply.", "done")
    assert [span["kind"] for span in approved["trace"]].count("model") == 3
    assert vocion.json("reviews", "show", 2)["reason"] == "too vague"
    assert "refund" in vocion("chat", "--list").stdout
    with time_machine.travel(time.time() + 31 * 86_400):  # Past any deadline.
        vocion("reviews", "requeue")
        vocion("reviews", "approve", 3)
    assert len(drafts(root)) == 1
    vocion("audit", "verify")
