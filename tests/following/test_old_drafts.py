"""A mailbox draft that a later reply has replaced, and deleting a draft from here."""

import pytest

from tests import support
from tests.mailbox.sender import Sender
from tests.servers.boxes import DOVECOT, FAKE, everywhere, on
from tests.servers.faults import Fault
from tests.servers.smtp import QUIET

pytestmark = QUIET


@pytest.fixture
def drafted(vocion, box, smtp, later):
    """The reply to Jo's mail lies in the mailbox as a draft."""
    (sender := Sender(vocion, box, smtp)).take()
    vocion("reviews", "approve", 1)
    return sender


def due(vocion):
    vocion("work", "--once")
    return {each["kind"]: each["id"] for each in vocion.json("reminders")}


def follow_up(vocion, box):
    box.put("b", after=["a"], body="Also, can I change my address?")
    vocion("work", "--once")


@everywhere
@pytest.mark.parametrize("is_sent", [False, True])
def test_a_replaced_draft_comes_back_and_only_it_is_deleted(vocion, box, drafted, later, is_sent):
    follow_up(vocion, box)
    vocion("reviews", *(("send", 2, "--yes", "--now") if is_sent else ("approve", 2)))
    assert due(vocion) == {}
    later(2)
    vocion("reminders", "discard", due(vocion)["leftover"])
    left = [each["In-Reply-To"] for each in box.read("DRAFT")]
    assert (left, [*due(vocion)]) == (([], []) if is_sent else (["<b@example.com>"], ["unsent"]))
    assert [each["state"] for each in vocion.json("tickets", "list")] == ["done"]


@on(FAKE, DOVECOT)
def test_a_draft_comes_back_though_its_ticket_was_skipped(vocion, box, drafted, later):
    follow_up(vocion, box)
    vocion("tickets", "skip", vocion.json("tickets", "list")[0]["id"])
    later(2)
    vocion("reminders", "discard", due(vocion)["leftover"])
    assert (box.read("DRAFT"), due(vocion)) == ([], {})
    assert [each["state"] for each in vocion.json("tickets", "list")] == ["skipped"]


@on(FAKE, DOVECOT)
def test_the_draft_of_a_merged_ticket_comes_back(vocion, box, drafted, later):
    box.put("b", body="Also, can I change my address?")
    vocion("work", "--once")
    by_state = {each["state"]: each["id"] for each in vocion.json("tickets", "list")}
    vocion("tickets", "merge", by_state["in_review"], by_state["done"])
    vocion("reviews", "send", vocion.json("reviews", "list")[0]["id"], "--yes", "--now")
    later(2)
    vocion("reminders", "discard", due(vocion)["leftover"])
    assert (box.read("DRAFT"), due(vocion)) == ([], {})


@on(FAKE, DOVECOT)
def test_a_replaced_draft_can_still_be_sent(vocion, box, drafted, later):
    follow_up(vocion, box)
    vocion("reviews", "send", 2, "--yes", "--now")
    later(2)
    assert [*due(vocion)] == ["leftover"]
    shown = vocion.json("reviews", "send", 1, "--dry-run")
    vocion("reviews", "send", 1, "--yes", "--now", "--hash", shown["hash"])
    assert (vocion.json("reminders"), drafted.counts()) == ([], (2, 2, 0))


@on(FAKE, DOVECOT)
def test_a_replaced_draft_that_is_gone_is_not_asked_about(vocion, box, drafted, later):
    follow_up(vocion, box)
    vocion("reviews", "send", 2, "--yes", "--now")
    box.replace_draft(None)
    later(2)
    assert due(vocion) == {}


@on(FAKE, DOVECOT)
def test_a_draft_that_was_edited_in_a_mail_client_is_not_deleted(vocion, box, drafted, later):
    edited = support.mail("It is here.", To="jo@example.com", Subject="Re: a")
    box.replace_draft(edited.encode())
    later(2)
    assert "changed" in vocion("reminders", "discard", due(vocion)["unsent"], code=1).stderr
    assert len(box.read("DRAFT")) == 1


@on(FAKE, DOVECOT)
@pytest.mark.parametrize("stored", [False, True])
def test_a_deletion_outlives_a_lost_answer(vocion, box, drafted, later, stored):
    later(2)
    reminder = due(vocion)["unsent"]
    box.proxy.faults.append(Fault(stored, path="STORE" if box.kind == "imap" else "drafts/"))
    vocion("reminders", "discard", reminder, code=0 if box.kind == "imap" else 1)
    vocion("work", "--once")
    assert (box.proxy.faults, box.read("DRAFT"), due(vocion)) == ([], [], {})
    assert [each["state"] for each in vocion.json("tickets", "list")] == ["skipped"]


def test_the_policy_can_block_a_deletion(vocion, box, drafted, later):
    vocion.write("policy.yaml", "policies:\n  - {match: mailbox.discard, action: block}\n")
    vocion("apply")
    later(2)
    assert "blocked" in vocion("reminders", "discard", due(vocion)["unsent"], code=1).stderr
    assert len(box.read("DRAFT")) == 1
