"""Archiving answered mail, and following what the operator archives or deletes."""

import asyncio

import pytest
import yaml

from tests.console.driver import console
from tests.mailbox.test_connect import sign_in
from tests.servers.boxes import DOVECOT, FAKE, HOUR, everywhere, on
from tests.servers.faults import Fault

__all__ = ["sign_in"]

pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")
LEFT = "archived or deleted in your mail client"


def states(vocion):
    """After a round of work, each ticket's state by its first subject."""
    vocion("work", "--once")
    tickets = vocion.json("tickets", "list")
    return {each["subject"].removeprefix("Re: "): each["state"] for each in tickets}


def ticket(vocion, subject):
    return next(each for each in vocion.json("tickets", "list") if subject in each["subject"])


def flags(box, place):
    return [set(each[b"FLAGS"]) - {b"\\Recent"} for each in box.fetch(place, "FLAGS")]


@everywhere
def test_only_mail_whose_reply_has_left_is_archived(vocion, box):
    box.put("a", age=2 * HOUR)
    box.put("other", age=HOUR, From="sam@example.com")
    box.connect(vocion, "--all", "--tidy")
    vocion("work", "--once")
    vocion("reviews", "approve", 1)
    assert vocion.json("tickets", "tidy") == [] and box.names() == ["a", "other"]

    box.put("again", after=["a"], age=60)
    box.put("reply", after=["a"], place="SENT")
    [tidied] = vocion.json("tickets", "tidy")
    assert (tidied["ticket"], tidied["archived"]) == (ticket(vocion, "Re: a")["id"], 1)
    assert box.names() == ["again", "other"]
    assert states(vocion) == {"a": "in_review", "other": "in_review"}

    box.put("second", after=["a", "again"], place="SENT")
    assert states(vocion)["a"] == "done" and box.names() == ["other"]
    if box.kind == "imap":
        assert flags(box, "Archive") == [{b"\\Seen", b"\\Answered"}] * 2
        assert flags(box, "INBOX") == [set()]
    said = vocion("audit").stdout
    assert said.count("ticket.archiving") == 2 and "ticket.skipped" not in said

    box.unarchive("a")  # The operator wants it in the inbox, and there it stays.
    box.put("later", after=["a", "again", "second"])
    assert states(vocion) == {"a": "in_review", "other": "in_review"}
    assert box.names() == ["a", "later", "other"]
    vocion("tickets", "forget", "jo@example.com")
    vocion("audit", "verify")


@everywhere
def test_mail_that_gets_no_reply_is_archived_when_a_person_says_so(vocion, box):
    box.put("a", age=HOUR)
    box.put("b", age=HOUR, From="sam@example.com")
    box.put("news", From="news@example.net", Precedence="bulk", List_Id="<news.example.net>")
    box.connect(vocion)
    vocion("work", "--once")
    a = ticket(vocion, "a")["id"]
    assert "--tidy" in vocion("tickets", "archive", "--skipped", code=1).stderr
    box.connect(vocion, "--all", "--tidy")
    vocion("tickets", "archive", code=2)
    assert "no skipped or rejected mail" in vocion("tickets", "archive", a, code=1).stderr

    [review] = [each for each in vocion.json("reviews", "list") if each["ticketId"] == a]
    vocion("reviews", "reject", review["id"])
    assert states(vocion)["a"] == "done" and box.names() == ["a", "b", "news"]
    vocion("tickets", "archive", "--skipped")
    assert box.names() == ["a", "b"]
    assert [each["archived"] for each in vocion.json("tickets", "archive", a)] == [1]
    if box.kind == "imap":
        assert flags(box, "Archive") == [{b"\\Seen"}] * 2
    vocion("tickets", "retry", a)
    assert states(vocion) == {"a": "in_review", "b": "in_review", "news": "skipped"}
    assert box.names() == ["b"]


def test_nothing_is_archived_without_opting_in_or_against_the_policy(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    vocion("work", "--once")
    box.put("reply", after=["a"], place="SENT")
    assert states(vocion) == {"a": "done"} and box.names() == ["a"]
    assert "--tidy" in vocion("tickets", "tidy", code=1).stderr

    vocion.write("policy.yaml", "policies:\n  - {match: mailbox.archive, action: block}\n")
    assert "archived" in vocion("connect", "gmail", "--tidy").stdout
    [blocked] = vocion.json("tickets", "tidy", code=1)
    assert "blocked" in blocked["error"] and box.names() == ["a"]


def test_gmail_asks_for_the_scope_that_archives_only_after_opting_in(vocion, box, sign_in):
    assert sign_in("--all", "--tidy")[1]["scope"].endswith("auth/gmail.modify")
    assert sign_in()[1]["scope"].endswith("auth/gmail.modify")
    assert "modify" not in sign_in("--no-tidy")[1]["scope"]
    assert "--drafts-only" in sign_in("--tidy", "--drafts-only", code=2)[0].stderr


@on(DOVECOT)
@pytest.mark.parametrize("lacks", [b"", b" MOVE"])
def test_a_live_send_archives_its_question_and_expunges_nothing_else(vocion, box, smtp, lacks):
    postbox, server = smtp("none")
    box.proxy.hidden = lacks
    box.client.create_folder("Ablage")
    box.put("a", age=HOUR, place="Support")
    box.put("flagged", age=HOUR, place="Support")
    box.client.delete_messages(box._select("Support", "flagged"))
    workflow = next(vocion.root.glob("workflows/support-reply/*.yaml"))
    workflow.write_text(workflow.read_text().replace("draft: true", "draft: false"))
    sending = ["--smtp-host", f"127.0.0.1:{server['port']}", "--smtp-security", "none"]
    box.connect(vocion, "--folder", "Support", "--tidy", "--archive-folder", "ablage", *sending)
    vocion("work", "--once")
    box.proxy.faults.append(Fault())  # No copy reaches Sent.
    vocion("reviews", "approve", 1)
    box.put("a", place="Support", body="Some programs use a Message-ID twice.")
    vocion("work", "--once")
    assert len(postbox.taken) == 1 and box.names("Ablage") == ["a"]
    assert flags(box, "Support") == [{b"\\Deleted"}, set()]


@on(DOVECOT)
def test_over_imap_gmail_keeps_its_label_and_archiving_means_leaving_the_inbox(vocion, box):
    """Two copies with one date stand for a message under two labels."""
    box.proxy.hidden, box.proxy.shown = b" IDLE", b" X-GM-EXT-1"
    box.client.create_folder("Archive")
    for name in ("a", "b"):
        box.put(name, age=HOUR, From=f"{name}@example.com")
        box.client.copy(box._select("INBOX", name), "Support")
    box.put("filed", age=HOUR, place="Support")
    box.connect(vocion, "--folder", "Support", "--tidy")
    vocion("work", "--once")
    box.archive("a")
    box.put("reply", after=["b"], place="SENT", To="b@example.com")
    assert states(vocion) == {"a": "skipped", "b": "done", "filed": "in_review"}
    assert (box.names(), box.names("Support")) == ([], ["a", "b", "filed"])


@everywhere
def test_mail_that_the_operator_puts_away_leaves_the_queue_and_can_come_back(vocion, box):
    for name in ("archived", "deleted", "kept", "twice"):
        box.put(name, age=HOUR, From=f"{name}@example.com")
    box.put("more", after=["twice"], age=60, From="twice@example.com")
    box.connect(vocion)
    assert set(states(vocion).values()) == {"in_review"}
    box.archive("archived")
    box.archive("more")  # The first question of that ticket is still in the inbox.
    assert [name for name, state in states(vocion).items() if state == "skipped"] == ["archived"]
    box.delete("deleted")
    vocion("sync")
    assert {ticket(vocion, name)["reason"] for name in ("archived", "deleted")} == {LEFT}

    box.undelete("deleted")
    assert states(vocion)["deleted"] == "in_review"
    box.delete("deleted")
    assert states(vocion)["deleted"] == "skipped"

    reviews = len(vocion.json("reviews", "list", "--state", "all"))
    vocion("tickets", "retry", ticket(vocion, "deleted")["id"])
    box.unarchive("archived")
    box.archive("twice")
    waiting = dict.fromkeys(("archived", "deleted", "kept"), "in_review")
    assert states(vocion) == waiting | {"twice": "skipped"}
    assert len(vocion.json("reviews", "list", "--state", "all")) == reviews

    vocion("tickets", "skip", kept := ticket(vocion, "kept")["id"])
    vocion("sync")
    box.archive("kept")
    vocion("tickets", "retry", kept)
    assert states(vocion)["kept"] == "in_review"


@on(DOVECOT)
def test_filing_renumbering_and_a_failed_listing_are_not_archiving(vocion, box):
    box.put("a", age=5 * 24 * HOUR, place="Support")
    box.put("lost", age=HOUR, place="Support", From="sam@example.com")
    box.connect(vocion, "--folder", "Support", "--tidy")
    vocion("work", "--once")
    box.put("again", after=["a"], age=60)
    waiting = {"a": "in_review", "lost": "in_review"}
    assert states(vocion) == waiting
    box.file_as_support("again")
    box.proxy.faults += [Fault(path="UNDELETED"), Fault(path="UNDELETED")]
    vocion("sync", code=1)
    assert states(vocion) == waiting

    box.client.rename_folder("Support", "Old")
    vocion("sync", code=1)
    box.client.create_folder("Support")
    for name in ("again", "a"):
        box.client.copy(box._select("Old", name), "Support")
    assert states(vocion) == waiting
    box.put("reply", after=["a", "again"], place="SENT")
    assert states(vocion) == waiting | {"a": "done"} and box.names("Archive") == ["a", "again"]


@on(DOVECOT)
def test_mail_that_a_filter_moves_unread_stays_in_the_queue(vocion, box):
    moves = {"filtered": "Customers", "read": "Customers", "old": "Archives/2026", "bin": "Trash"}
    for name in (*moves, "expunged"):
        box.put(name, age=HOUR, From=f"{name}@example.com")
    box.connect(vocion)
    vocion("work", "--once")
    box.client.add_flags(box._select("INBOX", "read"), ["\\Seen"])
    for name, folder in moves.items():
        if not box.client.folder_exists(folder):
            box.client.create_folder(folder)
        box.client.move(box._select("INBOX", name), folder)
    box.delete("expunged")
    box.client.expunge()
    for _ in range(2):
        assert [name for name, state in states(vocion).items() if state != "skipped"] == [
            "filtered"
        ]


@on(DOVECOT)
def test_archiving_goes_on_after_the_support_folder_is_renamed(vocion, box):
    box.put("a", age=HOUR, place="Support")
    box.put("old", age=10 * 24 * HOUR, place="Support", From="sam@example.com")
    box.connect(vocion, "--folder", "Support", "--tidy")
    vocion("work", "--once")
    box.client.rename_folder("Support", "Help")
    source = yaml.safe_load((vocion.root / "sources/support-mail.yaml").read_text())
    source["config"] = {"folder": "Help", "days": 2}
    vocion.write("sources/support-mail.yaml", yaml.safe_dump(source))
    vocion("apply")
    assert states(vocion) == {"a": "in_review", "old": "in_review"}
    box.put("reply", after=["a"], place="SENT")
    box.put("late", after=["old"], place="SENT", To="sam@example.com")
    assert states(vocion) == {"a": "done", "old": "done"}
    assert box.names("Archive") == ["a"] and vocion.json("runs", "list") == []


@everywhere
def test_merged_and_shared_tickets_wait_for_all_their_mail(vocion, box):
    box.put("parcel", age=2 * HOUR)
    box.put("refund", age=HOUR)
    box.put("shared", age=HOUR, From="ann@example.com", Cc="bob@example.com")
    box.put("too", after=["shared"], age=60, From="bob@example.com", Cc="ann@example.com")
    box.connect(vocion, "--all", "--tidy")
    vocion("work", "--once")
    box.archive("refund")
    box.archive("too")
    assert states(vocion) == {"parcel": "in_review", "refund": "skipped", "shared": "in_review"}

    merged = ticket(vocion, "parcel")["id"]
    vocion("tickets", "merge", merged, ticket(vocion, "refund")["id"])
    vocion("tickets", "note", merged, "Ask the depot.")
    box.put("forward", after=["parcel"], place="SENT", To="depot@example.com", Subject="Fwd: it")
    box.put("away", after=["parcel"], place="SENT", Auto_Submitted="auto-replied")
    box.put("ann", after=["shared"], place="SENT", To="ann@example.com")
    vocion("work", "--once")
    assert {t["id"]: t["state"] for t in vocion.json("tickets", "list")}[merged] == "in_review"
    assert box.names() == ["parcel"]

    box.unarchive("refund")
    box.put("reply", after=["refund"], place="SENT")
    vocion("work", "--once")
    assert box.names() == []


@everywhere
def test_a_follow_up_that_comes_during_the_archiving_stays(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion, "--all", "--tidy")
    vocion("work", "--once")
    box.put("reply", after=["a"], age=60, place="SENT")
    write = "MOVE" if box.kind == "imap" else "/modify"
    box.proxy.faults.append(Fault(path=write, before=lambda: box.put("again", after=["a"])))
    vocion("work", "--once", code=0 if box.kind == "imap" else 1)  # The write is lost, too.
    assert states(vocion) == {"a": "in_review"} and box.names() == ["again"]


def test_a_policy_rule_can_hold_the_archiving_for_review(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion, "--all", "--tidy")
    rule = "{match: mailbox.archive, action: require_approval}"
    vocion.write("policy.yaml", f"policies:\n  - {rule}\n")
    vocion("work", "--once")
    box.put("reply", after=["a"], place="SENT")
    assert "holds it" in vocion("tickets", "tidy", code=1).stdout and box.names() == ["a"]
    vocion("reviews", "approve", 2)
    assert box.names() == []


def test_gmail_notices_after_a_gap_in_its_history_but_not_on_a_failed_look(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    vocion("work", "--once")
    del box.fake.messages[box.ids["a"]]
    box.fake.oldest_history = 10**6
    box.proxy.faults += [Fault(path="format=minimal", status=500) for _ in range(3)]
    vocion("sync", code=1)
    assert ticket(vocion, "a")["state"] == "in_review"
    assert states(vocion) == {"a": "skipped"}


@on(FAKE)
async def test_typing_outlasts_the_archiving_of_its_mail(vocion, box, monkeypatch):
    monkeypatch.setattr("engine.sources.connectors.gmail.WATCH_SECONDS", 0.05)
    box.put("Parcel", age=HOUR)
    await asyncio.to_thread(box.connect, vocion)
    async with console(vocion.root) as ui:
        await ui.see("DRAFT")
        await ui.press("e", *"Zebra")
        box.archive("Parcel")
        while (await asyncio.to_thread(ticket, vocion, "Parcel"))["state"] != "skipped":
            await ui.read()
        await ui.press(*"fish", "escape")
        box.unarchive("Parcel")
        while (await asyncio.to_thread(ticket, vocion, "Parcel"))["state"] != "in_review":
            await ui.read()
        await ui.see("Zebrafish")
    assert "Zebrafish" in (await asyncio.to_thread(vocion, "reviews", "show", 1)).stdout
