"""Unsent drafts, nudges, promises and snoozes, through the command line."""

import time
from datetime import UTC, datetime
from email.utils import formatdate

from tests import support
from tests.fake_model import MODEL
from tests.servers.boxes import DOVECOT, FAKE, HOUR, on
from tests.support import drafts, mail, take, text_of


def listed(vocion):
    vocion("work", "--once")
    return [(each["kind"], each["due"]) for each in vocion.json("reminders")]


def ticket(vocion):
    return vocion.json("tickets", "list")[0]


def delete_drafts(box):
    if box.kind == "gmail":
        box.fake.messages = {
            k: m for k, m in box.fake.messages.items() if "DRAFT" not in m["labelIds"]
        }
    else:
        box.client.select_folder(box.FOLDERS["DRAFT"])
        box.client.delete_messages(box.client.search())
        box.client.close_folder()


def answered(vocion, box):
    """A ticket whose reply lies in the mailbox as a draft."""
    box.put("a", age=HOUR)
    box.connect(vocion)
    vocion("work", "--once")
    vocion("reviews", "approve", 1)
    return ticket(vocion)["id"]


@on(FAKE, DOVECOT)
def test_an_unsent_draft_is_due_after_a_day_until_it_is_sent(vocion, box, later):
    answered(vocion, box)
    later(0.9)
    assert listed(vocion) == []
    later(0.2)
    assert listed(vocion) == [("unsent", True)]
    box.put("r", after=["a"], place="SENT", body="Thank you.")
    assert listed(vocion) == []


@on(FAKE, DOVECOT)
def test_a_deleted_draft_leaves_its_ticket_in_skipped(vocion, box, later):
    answered(vocion, box)
    delete_drafts(box)
    later(1.1)
    assert listed(vocion) == []
    assert (ticket(vocion)["state"], "deleted" in ticket(vocion)["reason"]) == ("skipped", True)


def test_local_drafts_are_sent_removed_or_dismissed_by_hand(vocion, later):
    for name in "abc":
        take(vocion, mail(From=f"{name}@example.com", Message_ID=f"<{name}@example.com>"))
    for review in (1, 2, 3):
        vocion("reviews", "approve", review, "--edit", '{"body": "We will refund you in 5 days."}')
    later(2)
    assert listed(vocion) == [("unsent", True)] * 3
    vocion("reminders", "sent", ticket(vocion)["id"])
    files = (vocion.root / ".vocion/mail/drafts").iterdir()
    next(file for file in files if "To: b@example.com" in file.read_text()).unlink()
    assert listed(vocion) == [("unsent", True), ("promise", False)]
    vocion("reminders", "done", "--drafts")
    assert listed(vocion) == [("promise", False)]
    assert {each["state"] for each in vocion.json("tickets", "list")} == {"done"}


@on(FAKE, DOVECOT)
def test_silence_brings_a_nudge_in_the_thread_which_teaches_nothing(vocion, box, later):
    vocion("reminders", "add", answered(vocion, box), "in", "3", "days")
    later(4)
    assert ("no_reply", True) in listed(vocion)
    assert vocion.json("reviews", "list") == [], "our own mail has not left"
    box.put("r", after=["a"], place="SENT", body="Which order is it?")
    box.put("away", after=["a", "r"], Auto_Submitted="auto-replied")
    assert listed(vocion) == [("no_reply", False)]
    later(4)
    assert listed(vocion) == []
    [review] = vocion.json("reviews", "list")
    assert ticket(vocion)["state"] == "in_review"
    stats = vocion.json("stats")
    vocion("reviews", "approve", review["id"])
    [nudge] = [each for each in box.read("DRAFT") if "following up" in text_of(each)]
    assert (nudge["To"], nudge["In-Reply-To"]) == ("jo@example.com", "<r@example.com>")
    assert nudge["References"].split() == ["<a@example.com>", "<r@example.com>"]
    assert vocion.json("stats") == stats
    assert ticket(vocion)["reason"] == "drafted, not sent"


def test_a_reply_that_came_while_nothing_ran_prevents_the_nudge(vocion, box, later):
    vocion("reminders", "add", answered(vocion, box), "tomorrow")
    box.put("r", after=["a"], place="SENT")
    assert listed(vocion) == [("no_reply", False)]
    box.put("b", after=["a", "r"], body="It is order 4821.")
    later(3)
    assert listed(vocion) == []
    assert [each["title"] for each in vocion.json("reviews", "list")] == ["Re: a"]


def test_a_language_model_writes_the_nudge_from_our_mail(vocion, fake_model, later):
    [review] = take(vocion)
    vocion("reviews", "approve", 1, "--edit", '{"body": "Could you send a photo of the box?"}')
    vocion("tickets", "note", review["ticketId"], "Seems dishonest")
    vocion("reminders", "add", review["ticketId"], "2d")
    later(1)
    other = mail("Thanks!", Subject="Hello", Message_ID="<b@x>", Date=formatdate())
    take(vocion, other)
    later(2)
    fake_model.say("Did you get to take that photo?")
    vocion("--model", MODEL, "work", "--once")
    assert vocion.json("reviews", "show", 2)["body"].startswith("Did you get to take that photo?")
    assert "written since" in vocion.json("reviews", "show", 2)["summary"]
    assert "photo of the box" in str(fake_model.requests)
    assert "dishonest" not in str(fake_model.requests)
    vocion("reviews", "approve", 2)
    assert drafts(vocion.root)[-1]["In-Reply-To"] == "<a@example.com>"


@on(FAKE, DOVECOT)
def test_a_promise_is_read_from_what_was_sent_and_dated_from_then(vocion, box, later):
    box.put("old", age=3 * HOUR)
    box.put("ours", after=["old"], age=2 * HOUR, place="SENT", body="I will call you tomorrow.")
    box.put("a", after=["old", "ours"], age=HOUR)
    box.connect(vocion)
    assert listed(vocion) == []
    vocion("reviews", "approve", 1, "--edit", '{"body": "We will refund you in 2 days."}')
    assert listed(vocion) == []
    later(3)
    said = "We will refund you within 48 hours."
    body = f"{said} Please return it by Friday.\n\nJo wrote:\n> I will sue you tomorrow."
    box.put("r", after=["old", "ours", "a"], place="SENT", body=body)
    sent_at = time.time()
    later(1)
    assert listed(vocion) == [("promise", False)]
    [promise] = vocion.json("reminders")
    assert promise["text"] == said
    assert abs(datetime.fromisoformat(promise["dueAt"]).timestamp() - sent_at - 48 * HOUR) < 30
    later(1.1)
    assert listed(vocion) == [("promise", True)]
    vocion("reminders", "snooze", promise["id"], "next week")
    assert listed(vocion) == [("promise", False)]
    vocion("reminders", "done", promise["id"])
    assert listed(vocion) == []
    assert "done already" in vocion("reminders", "done", promise["id"], code=1).stderr
    assert {"promise.found", "reminder.done"} <= {each["event"] for each in support.audit(vocion)}


def test_a_live_send_and_its_copy_in_sent_make_one_promise(vocion, box):
    file = vocion.root / "workflows/support-reply/workflow.yaml"
    file.write_text(file.read_text().replace("draft: true", "draft: false"))
    vocion("apply")
    box.put("a", age=HOUR, body="I will cancel on Friday.")
    box.connect(vocion)
    vocion("work", "--once")
    vocion("reviews", "approve", 1, "--edit", '{"body": "We will refund you\\nby next Friday."}')
    assert len(vocion.json("reminders")) == 1
    assert listed(vocion) == [("promise", False)]


def test_a_snooze_may_outlast_the_deadline_and_waking_takes_that_back(vocion, later):
    def days_left():
        until = datetime.fromisoformat(vocion.json("reviews", "show", 1)["expiresAt"])
        return round((until - datetime.now(UTC)).total_seconds() / 86_400)

    take(vocion)
    assert "in the past" in vocion("reviews", "snooze", 1, "yesterday", code=2).stderr
    assert "snoozed until" in vocion("reviews", "snooze", 1, "in 720 hours").stdout
    later(20)
    assert (days_left(), vocion.json("reviews", "show", 1)["state"]) == (17, "pending")
    vocion("reviews", "snooze", 1, "now")
    assert days_left() == 7
