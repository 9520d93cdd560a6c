"""No customer's question is closed unseen, and no outsider's mail becomes a ticket."""

import time
from email.utils import formatdate

import pytest
import time_machine

from tests import support
from tests.fake_model import MODEL
from tests.mailbox.test_sources import states, tickets
from tests.servers.boxes import DOVECOT, FAKE, HOUR, everywhere, on
from tests.servers.emulate import ADDRESS

DAY = 24 * HOUR
CANCEL = "Please cancel my order."
LAWYER = "counsel@law.example"


@pytest.fixture
def too_long(monkeypatch):
    """A body past the limit, which is lowered to keep the mail small."""
    monkeypatch.setattr("engine.mail.parts.MAX_TEXT", 1000)
    return "Cancel it.\n" * 100


def waiting(vocion):
    """What each waiting review answers."""
    bodies = {t["id"]: t["body"].strip() for t in tickets(vocion).values()}
    return [bodies[review["ticketId"]] for review in vocion.json("reviews", "list")]


def flags(vocion):
    [review] = vocion.json("reviews", "list")
    return [flag["kind"] for flag in vocion.json("reviews", "show", review["id"])["flags"]]


def send_live(vocion):
    file = vocion.root / "workflows/support-reply/workflow.yaml"
    file.write_text(file.read_text().replace("draft: true", "draft: false"))
    vocion("apply")


@everywhere
@pytest.mark.parametrize("synced_between", [True, False])
def test_a_sent_draft_does_not_answer_a_later_message(vocion, box, synced_between):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    vocion("reviews", "approve", 1)
    box.put("b", after=["a"], age=60, body=CANCEL)
    if synced_between:
        states(vocion)
    box.put("r", after=["a"], place="SENT")
    assert waiting(vocion) == [CANCEL]
    assert synced_between or "outdated-draft" not in flags(vocion)
    box.put("r2", after=["a", "b"], place="SENT")
    assert tickets(vocion)["a"]["reason"] == "sent"


@everywhere
def test_the_first_sync_takes_a_question_that_a_later_reply_passed_over(vocion, box):
    box.put("a", age=3 * HOUR)
    box.put("b", after=["a"], age=2 * HOUR, body=CANCEL)
    box.put("r", after=["a"], age=HOUR, place="SENT")
    box.connect(vocion)
    assert waiting(vocion) == [CANCEL]


def test_a_sent_reply_with_no_threading_answers_only_what_its_draft_did(vocion, box):
    box.connect(vocion, "--label", "Support")
    for day, body in ((1, "Where is my order?"), (2, CANCEL)):
        rows = f"id,email,subject,body,date\n7,jo@example.com,Tea,{body},2026-03-0{day}\n"
        vocion("import", vocion.write("../rows.csv", rows))
        if day == 1:
            vocion("reviews", "approve", 1)
    box.put("r", place="SENT", Subject="Re: Tea")
    assert waiting(vocion) == [CANCEL]


@pytest.mark.parametrize("first_is_off", [5 * HOUR, 20 * HOUR, 0])
@pytest.mark.parametrize("second_is_off", [0, -3 * DAY])
def test_a_follow_up_is_newer_whatever_the_senders_clock_says(vocion, first_is_off, second_is_off):
    support.take(vocion, support.mail(Date=formatdate(time.time() + first_is_off)))
    for name in "bc":  # Both reply to the first mail, so threading does not order them.
        headers = {"Message_ID": f"<{name}@example.com>", "In_Reply_To": "<a@example.com>"}
        date = formatdate(time.time() + second_is_off - (name == "c") * HOUR)
        support.take(vocion, support.mail(f"Please cancel order {name}.", Date=date, **headers))
        assert waiting(vocion) == [f"Please cancel order {name}."]


def test_an_earlier_message_that_comes_late_is_history(vocion):
    later = support.mail("Any news?", Message_ID="<b@example.com>", In_Reply_To="<a@example.com>")
    [review] = support.take(vocion, later)
    assert support.take(vocion, support.mail(Date=formatdate(time.time() + HOUR))) == [review]
    shown = vocion("tickets", "show", review["ticketId"]).stdout
    assert shown.index("#4821") < shown.index("Any news?")


def test_a_new_message_under_an_answered_id_is_a_new_question(vocion, box):
    box.put("a", age=2 * HOUR)
    box.connect(vocion)
    states(vocion)
    box.put("r", after=["a"], age=HOUR, place="SENT")
    states(vocion)
    box.put("again", after=["a"], Message_ID="<a@example.com>", body=CANCEL)
    assert waiting(vocion) == [CANCEL]


@pytest.mark.parametrize(
    "headers",
    [
        {"List_Id": "<staff.example.com>"},
        {"List_Unsubscribe": "<mailto:leave@example.com>"},
        {"List_Id": "<staff.example.com>", "Reply_To": "staff@lists.example"},
    ],
)
def test_a_customers_follow_up_through_a_list_is_a_follow_up(vocion, headers):
    support.take(vocion)
    thread = {"Message_ID": "<b@example.com>", "In_Reply_To": "<a@example.com>"}
    [review] = support.take(vocion, support.mail(CANCEL, **thread, **headers))
    assert waiting(vocion) == [CANCEL]
    [call] = vocion.json("reviews", "show", review["id"])["calls"]
    assert call["input"]["to"] == "jo@example.com"


def test_talk_on_a_mailing_list_stays_skipped(vocion):
    support.take(vocion, support.mail(List_Id="<talk.example.com>"))
    thread = {"Message_ID": "<b@example.com>", "In_Reply_To": "<a@example.com>"}
    assert support.take(vocion, support.mail("And?", List_Id="<talk.example.com>", **thread)) == []


def test_an_unreadable_follow_up_withdraws_the_review_and_needs_attention(vocion, box, too_long):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    box.put("b", after=["a"], body=too_long)
    assert waiting(vocion) == []
    [ticket] = vocion.json("tickets", "list")
    assert ticket["state"] == "failed" and "unreadable" in ticket["reason"]


def test_a_mail_to_a_colleague_leaves_the_customer_waiting(vocion):
    [review] = support.take(vocion)
    vocion("reviews", "approve", review["id"], "--edit", '{"to": "sam@example.org"}')
    [ticket] = vocion.json("tickets", "list")
    assert ticket["state"] == "failed" and "sam@example.org" in ticket["reason"]
    assert "Unsent draft" not in vocion("tickets", "show", ticket["id"]).stdout

    vocion("tickets", "retry", ticket["id"])
    edit = '{"to": "sam@example.org", "cc": "JO@example.com"}'
    vocion("reviews", "approve", 2, "--edit", edit)
    assert vocion.json("tickets", "list")[0]["state"] == "done"


def test_a_workflow_that_only_tells_a_colleague_says_so(vocion):
    support.add_workflow(
        vocion, support.APPROVE, support.send(to="sam@example.org"), slug="support-reply"
    )
    vocion("reviews", "approve", support.take(vocion)[0]["id"])
    [ticket] = vocion.json("tickets", "list")
    assert ticket["state"] == "skipped" and "sam@example.org" in ticket["reason"]


@everywhere
@pytest.mark.parametrize("when", ["before connecting", "on a ticket", "on an answered thread"])
def test_the_answer_to_a_forward_is_no_ticket(vocion, box, fake_model, monkeypatch, when):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    box.put("a", age=5 * HOUR, place="Support", Cc="partner@example.com")
    if when == "on an answered thread":
        box.put("r", after=["a"], age=4 * HOUR, place="SENT")
    if when != "before connecting":
        box.connect(vocion, "--label", "Support")
        states(vocion)
    box.put("fwd", after=["a"], age=3 * HOUR, place="SENT", To=LAWYER)
    box.put("advice", after=["a", "fwd"], age=2 * HOUR, From=LAWYER, body="Admit nothing.")
    if when == "before connecting":
        assert LAWYER not in box.connect(vocion, "--label", "Support").output
    states(vocion)
    box.put("b", after=["a"], age=HOUR, From="partner@example.com", body="Where is it?")
    states(vocion)
    senders = {ticket["from"] for ticket in vocion.json("tickets", "list")}
    assert senders - {"jo@example.com"} == {"partner@example.com"}
    assert fake_model.requests and "Admit nothing" not in str(fake_model.requests)

    box.file_as_support("advice")
    states(vocion)
    assert LAWYER in {ticket["from"] for ticket in vocion.json("tickets", "list")}


@on(FAKE, DOVECOT)
def test_someone_whom_we_copied_joins_only_while_the_customer_reads_along(vocion, box):
    box.put("a", age=3 * HOUR, To="help@example.com")
    box.connect(vocion, "--to", "help@example.com")
    states(vocion)
    box.put("r", after=["a"], age=2 * HOUR, place="SENT", Cc=LAWYER)
    box.put("private", after=["a", "r"], age=HOUR, From=LAWYER, body="Admit nothing.")
    assert waiting(vocion) == []
    box.put("open", after=["a", "r"], From=LAWYER, Cc="jo@example.com", body="Which order?")
    vocion("work", "--once")
    assert [t["body"] for t in vocion.json("tickets", "list")] == ["Which order?"]


def test_a_strangers_mail_joins_once_a_trailing_search_finds_it(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    states(vocion)
    box.put("b", after=["a"], From="sam@example.com")
    box.fake.unsearchable.add(box.ids["b"])
    states(vocion)
    assert len(vocion.json("tickets", "list")) == 1
    box.fake.unsearchable.clear()
    states(vocion)
    assert len(vocion.json("tickets", "list")) == 2


@pytest.mark.parametrize("place", ["INBOX", "SENT"])
def test_a_live_send_checks_its_thread_first(vocion, box, place):
    from tests.api.test_api import decide, in_process

    box.put("a", age=HOUR)
    box.put("z", age=HOUR, From="sam@example.com")
    box.connect(vocion)
    send_live(vocion)
    by_subject = {subject: ticket["id"] for subject, ticket in tickets(vocion).items()}
    reviews = {review["ticketId"]: review["id"] for review in vocion.json("reviews", "list")}
    with in_process(vocion.root) as api:  # One engine, whose last sync is seconds old.
        assert decide(api, reviews[by_subject["z"]]).status_code == 200
        box.put("b", after=["a"], place=place)
        decide(api, reviews[by_subject["a"]])
    ours = [mail["To"] for mail in box.read("SENT") if mail["X-Vocion-Key"]]
    assert ours == ["sam@example.com"]


@pytest.mark.parametrize("live", [True, False])
def test_an_approval_that_outlives_its_deadline_goes_back_to_review(vocion, box, live):
    box.put("a", age=HOUR)
    box.connect(vocion)
    if live:
        send_live(vocion)
    states(vocion)
    tokens, box.fake.tokens = box.fake.tokens, set()
    vocion("reviews", "approve", 1, "--edit", '{"body": "As approved."}', code=1)
    box.fake.tokens = tokens
    with time_machine.travel(time.time() + 40 * DAY):
        assert states(vocion) == {"a": "in_review"}
        assert box.read("SENT") == box.read("DRAFT") == []
        assert "approval-expired" in flags(vocion)
        vocion("reviews", "approve", 2)
    [mail] = box.read("SENT" if live else "DRAFT")
    assert (support.text_of(mail), mail["To"]) == ("As approved.", "jo@example.com")


@on(FAKE, DOVECOT)
@pytest.mark.parametrize("reply_to", [{}, {"Reply_To": "staff@lists.example"}])
def test_the_first_sync_takes_a_follow_up_that_came_through_a_list(vocion, box, reply_to):
    box.put("a", age=3 * HOUR)
    box.put("r", after=["a"], age=2 * HOUR, place="SENT")
    box.put("b", after=["a", "r"], body="Cancel it.", List_Id="<staff.example.com>", **reply_to)
    box.connect(vocion)
    assert waiting(vocion) == ["Cancel it."]


def test_the_first_sync_shows_an_unreadable_follow_up(vocion, box, too_long):
    box.put("a", age=3 * HOUR)
    box.put("r", after=["a"], age=2 * HOUR, place="SENT")
    box.put("b", after=["a", "r"], body=too_long)
    box.connect(vocion)
    assert list(states(vocion).values()) == ["failed"]


@on(DOVECOT)
def test_an_answered_thread_keeps_its_people_after_it_was_archived(vocion, box):
    box.put("a", age=5 * HOUR, place="Support", Cc="partner@example.com")
    box.put("r", after=["a"], age=4 * HOUR, place="SENT", Cc=LAWYER)
    box.connect(vocion, "--label", "Support")
    states(vocion)
    box.client.create_folder("Done")
    box.client.select_folder("Support")
    box.client.move(box.client.search(), "Done")
    thread = {"after": ["a", "r"]}
    box.put("open", age=3 * HOUR, From=LAWYER, Cc="jo@example.com", body="Which?", **thread)
    states(vocion)
    box.put("private", age=2 * HOUR, From=LAWYER, body="Admit nothing.", **thread)
    box.put("b", age=HOUR, body="Cancel it.", **thread)
    box.put("c", From="partner@example.com", body="Yes, do.", **thread)
    states(vocion)
    bodies = {ticket["body"].strip() for ticket in vocion.json("tickets", "list")}
    assert bodies == {"Which?", "Cancel it.", "Yes, do."}


@on(FAKE, DOVECOT)
@pytest.mark.parametrize(
    "how", ["contact form", "wrote openly once", "empty return path", "reply to all"]
)
def test_a_lawyers_private_answer_reaches_no_model(vocion, box, fake_model, monkeypatch, how):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    form = {"From": ADDRESS, "Reply_To": "jo@example.com"} if how == "contact form" else {}
    box.put("a", age=4 * HOUR, place="Support", **form)
    box.connect(vocion, "--label", "Support")
    states(vocion)
    people = {"To": LAWYER} if how == "empty return path" else {"Cc": LAWYER}
    box.put("r", after=["a"], age=3 * HOUR, place="SENT", **people)
    lawyer = {"after": ["a", "r"], "From": LAWYER}
    if how == "wrote openly once":
        box.put("open", age=2 * HOUR, Cc="jo@example.com", body="Which order?", **lawyer)
    if how == "reply to all":
        box.put("b", after=["a", "r"], age=2 * HOUR, Cc=LAWYER)
    if how == "empty return path":
        box.put("away", age=2 * HOUR, Return_Path="<>", body="Back on Monday.", **lawyer)
    states(vocion)
    box.put("private", body="Admit nothing.", **lawyer)
    states(vocion)
    assert fake_model.requests
    leaked = "Admit nothing" in str(fake_model.requests)
    assert not leaked


@on(DOVECOT)
def test_a_follow_up_is_taken_after_its_answered_thread_was_archived(vocion, box):
    box.put("a", age=3 * HOUR, place="Support")
    box.put("r", after=["a"], age=2 * HOUR, place="SENT")
    box.connect(vocion, "--label", "Support")
    states(vocion)
    box.client.create_folder("Done")
    box.client.select_folder("Support")
    box.client.move(box.client.search(), "Done")
    box.put("b", after=["a", "r"], body=CANCEL)
    assert waiting(vocion) == [CANCEL]


@pytest.mark.parametrize("header", [{"Auto_Submitted": "auto-replied"}, {"List_Id": "<s.example>"}])
def test_a_question_is_not_history_of_a_skipped_mail(vocion, header):
    thread = {"Message_ID": "<b@example.com>", "References": "<a@example.com> <r@example.com>"}
    support.take(vocion, support.mail("I am away.", **thread, **header))
    assert len(support.take(vocion, support.mail(CANCEL))) == 1, vocion.json("tickets", "list")


def test_a_reply_to_all_stops_a_live_send(vocion, box):
    box.put("a", age=2 * HOUR, Cc="partner@example.com")
    box.connect(vocion)
    send_live(vocion)
    states(vocion)
    box.put("b", after=["a"], age=HOUR, From="partner@example.com", Cc="jo@example.com")
    states(vocion)
    box.put("r", after=["a"], place="SENT", Cc="partner@example.com")
    states(vocion)
    for review in vocion.json("reviews", "list"):
        vocion("reviews", "approve", review["id"])
    assert [mail["To"] for mail in box.read("SENT")].count("jo@example.com") == 1


def test_an_older_export_does_not_replace_the_newest_question(vocion):
    for day, body in ((9, CANCEL), (1, "Where is my order?")):
        rows = f"id,email,subject,body,date\n7,jo@example.com,Tea,{body},2026-03-0{day}\n"
        vocion("import", vocion.write("../rows.csv", rows))
    assert waiting(vocion) == [CANCEL]


def test_the_lists_copy_of_an_answered_mail_is_no_new_question(vocion, box):
    box.put("a", age=2 * HOUR)
    box.put("b", after=["a"], age=HOUR, body=CANCEL)
    box.connect(vocion)
    states(vocion)
    vocion("reviews", "approve", 1)
    copy = {"Message_ID": "<b@example.com>", "Subject": "[staff] Re: a", "List_Id": "<s.example>"}
    box.put("copy", after=["a"], body=CANCEL, **copy)
    assert waiting(vocion) == []
