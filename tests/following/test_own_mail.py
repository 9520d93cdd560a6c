"""Forwards, new mail and private notes, through the command line."""

from email.message import EmailMessage

import pytest

from tests import support
from tests.servers.boxes import DOVECOT, FAKE, HOUR, on
from tests.servers.emulate import ADDRESS
from tests.support import drafts, mail, take, text_of

DEPOT = "depot@example.net"
PHOTO = b"\xff\xd8\xff\xe0 a photo"


def with_photo():
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Jo <jo@example.com>", ADDRESS, "Re: Mug"
    message["Message-ID"] = "<a@example.com>"
    message.set_content("My mug came broken. I paid $18.50 with 4242 4242 4242 4242.")
    message.add_attachment(PHOTO, maintype="image", subtype="jpeg", filename="mug.jpg")
    return message.as_string()


def test_a_forward_carries_the_files_and_no_note_and_leaves_the_ticket_alone(vocion):
    [review] = take(vocion, with_photo())
    ticket = review["ticketId"]
    vocion("tickets", "note", ticket, "Third claim this year")
    assert "Third claim this year" in vocion("tickets", "show", ticket).stdout
    stats = vocion.json("stats")
    run = vocion.json("forward", ticket, "--to", DEPOT, "--body", "Was it packed well?")
    assert drafts(vocion.root) == []
    assert vocion.json("reviews", "show", run["reviewId"])["flags"] == []
    vocion("reviews", "approve", run["reviewId"], "--hash", "stale", code=1)
    vocion("reviews", "approve", run["reviewId"])
    [sent] = drafts(vocion.root)
    assert (sent["To"], sent["Subject"], sent["In-Reply-To"]) == (DEPOT, "Fwd: Mug", None)
    assert text_of(sent).startswith("Was it packed well?")
    assert "My mug came broken" in text_of(sent)
    assert "4242 4242" not in text_of(sent)
    assert [(f.get_filename(), f.get_content()) for f in sent.iter_attachments()] == [
        ("mug.jpg", PHOTO)
    ]
    assert vocion.json("reviews", "list") == [review]
    assert vocion.json("stats") == stats
    assert "call.done" in {each["event"] for each in support.audit(vocion)}

    said = "We dropped it, but do not admit that."
    take(vocion, mail(said, From=DEPOT, Message_ID="<d@x.net>", In_Reply_To=sent["Message-ID"]))
    assert vocion.json("reviews", "list") == [review], "no model drafts to it"
    assert said in vocion("tickets", "show", ticket).stdout
    assert vocion.json("tickets", "list")[1]["reason"] == "an answer to your forward"
    vocion("reviews", "redraft", 1)
    vocion("reviews", "approve", 1, "--hash", vocion.json("reviews", "show", 1)["hash"])
    [reply] = [each for each in drafts(vocion.root) if each["To"] == "jo@example.com"]
    assert not any(word in reply.as_string() for word in (DEPOT, "admit", "Third claim"))

    vocion("forward", ticket, "--to", "other@example.net")
    vocion("tickets", "forget", "jo@example.com")
    assert vocion.json("tickets", "list") == vocion.json("reviews", "list") == []
    kept = b"".join(f.read_bytes() for f in (vocion.root / ".vocion").rglob("*") if f.is_file())
    assert not any(each in kept for each in (b"Third claim", b"admit", b"came broken", PHOTO))


def test_a_waiting_forward_outlives_the_customers_next_message(vocion):
    [review] = take(vocion)
    forward = vocion.json("forward", review["ticketId"], "--to", DEPOT)["reviewId"]
    take(vocion, mail("Any news?", Message_ID="<b@example.com>", References="<a@example.com>"))
    vocion("reviews", "approve", forward)
    assert vocion.json("tickets", "list")[0]["state"] == "in_review"


@on(FAKE, DOVECOT)
@pytest.mark.parametrize("filter", [["--all"], ["--label", "Support"]])
def test_the_answer_to_a_new_mail_joins_it(vocion, box, filter):
    box.put("other", age=HOUR, Auto_Submitted="auto-replied")
    box.connect(vocion, *filter)
    vocion("work", "--once")
    vocion("write", "--to", DEPOT, "--subject", "Boxes", "--body", "Do you stock small boxes?")
    vocion("reviews", "approve", 1)
    [draft] = box.read("DRAFT")
    if box.kind == "gmail":
        box.threads["n"] = draft.thread
    sent = {"To": DEPOT, "Subject": "Boxes", "References": ""}
    box.put("ours", after=["n"], place="SENT", body="Do you stock big boxes?", **sent)
    vocion("work", "--once")
    assert vocion.json("tickets", "list")[-1]["reason"] == "sent"
    box.put("theirs", after=["n", "ours"], From=DEPOT, body="How many do you need?")
    vocion("work", "--once")
    [review] = vocion.json("reviews", "list")
    shown = vocion("tickets", "show", review["ticketId"]).stdout
    assert shown.index("big boxes") < shown.index("How many")
    assert "small boxes" not in shown
    assert vocion.json("reviews", "show", review["id"])["calls"][0]["input"]["to"] == DEPOT


def test_a_colleague_answers_a_local_draft_and_the_agent_sees_our_mail(vocion, later):
    vocion("write", "--to", DEPOT, "--subject", "Boxes", "--body", "Do you stock small boxes?")
    vocion("reviews", "approve", 1)
    vocion("reminders", "add", vocion.json("tickets", "list")[0]["id"], "1d")
    later(2)
    vocion("work", "--once")
    vocion("reviews", "approve", 2)
    [ours] = [each["Message-ID"] for each in drafts(vocion.root) if each["Subject"] == "Re: Boxes"]
    [review] = take(vocion, mail("How many do you need?", From="al@example.net", References=ours))
    assert "small boxes" in str(vocion.json("reviews", "show", review["id"])["trace"])
    assert len(vocion.json("tickets", "list")) == 1


def test_the_policy_blocks_our_own_mail_too_and_bad_input_is_named(vocion):
    assert "not an address" in vocion("write", "--to=x", "--subject=a", "--body=b", code=2).stderr
    assert "`to` is empty" in vocion("write", "--to=", "--subject=a", "--body=b", code=2).stderr
    two_lines = "--subject=a\nBcc: x@example.net"
    assert "line break" in vocion("write", "--to", DEPOT, two_lines, "--body=b", code=2).stderr
    assert "no ticket" in vocion("forward", "T-9", "--to", DEPOT, code=2).stderr
    assert "empty" in vocion("tickets", "note", "T-9", " ", code=2).stderr
    rule = "{match: gmail.send, action: block, conditions: [{arg: to, match: '*@example.net'}]}"
    vocion.write("policy.yaml", f"policies: [{rule}]")
    vocion("apply")
    vocion("write", "--to", DEPOT, "--subject", "Boxes", "--body", "Hello")
    assert "blocked" in vocion("reviews", "approve", 1, code=1).stderr
    assert drafts(vocion.root) == []
