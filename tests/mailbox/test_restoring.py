"""A store that was restored from a backup, or lost, repeats nothing and brings nobody back."""

import shutil
import time

import pytest
import time_machine

from tests import support
from tests.mailbox.test_questions import send_live
from tests.mailbox.test_sources import states, tickets
from tests.servers.boxes import DOVECOT, HOUR, everywhere, on
from tests.servers.faults import Fault

mishaps = pytest.mark.parametrize("mishap", ["restored", "lost"])


class Backup:
    def __init__(self, vocion):
        self.state, self.copy = vocion.root / ".vocion", vocion.root.parent / "backup"
        shutil.copytree(self.state, self.copy)

    def suffer(self, mishap):
        shutil.rmtree(self.state)
        if mishap == "restored":
            shutil.copytree(self.copy, self.state)


@everywhere
@mishaps
def test_a_draft_that_the_store_does_not_know_is_adopted(vocion, box, mishap):
    for name in "ab":
        box.put(name, age=HOUR, From=f"{name}@example.com")
    box.put("own", after=["b"], place="DRAFT", To="b@example.com")
    box.connect(vocion)
    [review] = [r for r in states(vocion) and vocion.json("reviews", "list") if r["title"] == "a"]
    backup = Backup(vocion)
    vocion("reviews", "approve", review["id"])
    backup.suffer(mishap)

    assert "adopted 1 draft" in vocion("work", "--once").stderr
    found = tickets(vocion)
    assert (found["a"]["reason"], found["b"]["state"]) == ("drafted, not sent", "in_review")
    assert [each["title"] for each in vocion.json("reviews", "list")] == ["b"]
    assert "draft.adopted" in [row["event"] for row in support.audit(vocion)]

    vocion("tickets", "retry", found["a"]["id"])  # A person may still ask for a second reply.
    assert states(vocion)["a"] == "in_review"


@everywhere
@pytest.mark.parametrize("since_sent", [False, True])
def test_approving_again_straight_after_a_restore_makes_no_second_draft(vocion, box, since_sent):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    backup = Backup(vocion)
    if since_sent:
        box.put("r", after=["a"], place="SENT")
    else:
        vocion("reviews", "approve", 1)
    backup.suffer("restored")
    assert "mailbox" in vocion("reviews", "approve", 1, code=1).stderr
    assert len(box.read("DRAFT")) == (0 if since_sent else 1)


@everywhere
def test_a_row_that_is_imported_again_finds_its_own_draft(vocion, box):
    box.connect(vocion, "--no-source")
    rows = "email,subject,body\njo@example.com,Hi,Where is my order?\njo@example.com,Hi,Cancel it\n"
    vocion("import", file := vocion.write("../rows.csv", rows))
    vocion("reviews", "approve", 2)
    before = [ticket["state"] for ticket in vocion.json("tickets", "list")]
    Backup(vocion).suffer("lost")
    vocion("work", "--once")
    vocion("import", file)
    assert [ticket["state"] for ticket in vocion.json("tickets", "list")] == before
    assert sorted(before) == ["done", "in_review"]


def test_a_local_draft_is_adopted_when_only_the_store_is_restored(vocion, root):
    support.take(vocion)
    before = (root / ".vocion/store.db").read_bytes()
    vocion("reviews", "approve", 1)
    (root / ".vocion/store.db").write_bytes(before)
    vocion("reviews", "approve", 1, code=1)
    assert len(support.drafts(root)) == 1


@mishaps
def test_muted_and_forgotten_customers_stay_so(vocion, box, mishap, tmp_path):
    for name in ("muted", "forgotten", "unmuted"):
        box.put(name, age=HOUR, From=f"{name}@example.com", body=f"Where is the {name} zebra?")
    box.connect(vocion)
    vocion.write("sources/notes.yaml", "slug: notes\nname: Notes\nkind: gmail\n")
    vocion("sync", "notes")
    ids = {name: ticket["id"] for name, ticket in tickets(vocion).items()}
    vocion("tickets", "mute", ids["unmuted"])
    backup = Backup(vocion)
    vocion("tickets", "retry", ids["unmuted"])
    vocion("tickets", "mute", ids["muted"])
    vocion("tickets", "mute", ids["forgotten"])
    vocion("tickets", "forget", "forgotten@example.com")
    backup.suffer(mishap)

    box.put("new", From="unmuted@example.com")
    vocion("sync", "notes")
    found = states(vocion)
    assert (found["muted"], found["new"], "forgotten" in found) == ("skipped", "in_review", False)
    files = [*backup.state.glob("store.db*"), *(tmp_path / "config").rglob("*.json")]
    assert not any(
        b"forgotten@" in f.read_bytes() or b"forgotten z" in f.read_bytes() for f in files
    )


def test_a_backup_from_while_a_call_waited_makes_no_second_draft(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    box.proxy.faults.append(Fault(status=429))
    vocion("reviews", "approve", 1, code=1)
    backup = Backup(vocion)
    with time_machine.travel(time.time() + HOUR):
        states(vocion)
        assert len(box.read("DRAFT")) == 1
        backup.suffer("restored")
        states(vocion)
    assert len(box.read("DRAFT")) == 1


@on(DOVECOT)
def test_another_workflows_call_does_not_hide_a_stray(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    support.add_workflow(vocion, support.APPROVE, support.send(to="sam@example.org"))
    states(vocion)
    backup = Backup(vocion)
    vocion("reviews", "approve", 1)
    backup.suffer("restored")
    with time_machine.travel(time.time() + 60 * HOUR):
        vocion("reviews", "approve", support.start(vocion, "flow", body="Hello"))
        states(vocion)
        for review in vocion.json("reviews", "list"):
            vocion("reviews", "approve", review["id"])
    assert [mail["To"] for mail in box.read("DRAFT")].count("jo@example.com") == 1


@mishaps
def test_a_sent_reply_to_a_row_is_not_sent_again(vocion, box, mishap):
    box.connect(vocion)
    send_live(vocion)
    rows = vocion.write("../rows.csv", "email,subject,body\njo@example.com,Tea,Where is it?\n")
    vocion("import", rows)
    backup = Backup(vocion)
    vocion("reviews", "approve", 1)
    backup.suffer(mishap)
    vocion("import", rows)
    states(vocion)
    for review in vocion.json("reviews", "list"):
        vocion("reviews", "approve", review["id"])
    assert len(box.read("SENT")) == 1


@pytest.mark.parametrize(("age", "read"), [(HOUR, 30), (100 * 24 * HOUR, 1)])
def test_looking_for_strays_reads_little_of_sent(vocion, box, age, read):
    box.connect(vocion, "--no-source")
    for number in range(35):
        box.put(f"n{number}", age=age, place="SENT")
    vocion("reviews", "approve", support.start(vocion))
    assert sum("format=raw" in request for request in box.proxy.requests) == read
