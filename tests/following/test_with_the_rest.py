"""Forwards, new mail and reminders, together with sending, tidying, merging and importing."""

import time

import pytest

from tests.fake_model import MODEL
from tests.following.test_own_mail import DEPOT, PHOTO, with_photo
from tests.mailbox.sender import Sender
from tests.servers.boxes import DOVECOT, EMULATE, FAKE, HOUR, on
from tests.servers.smtp import QUIET
from tests.support import drafts, mail, take, text_of

pytestmark = QUIET
NOW = "--yes", "--now"


def reasons(vocion):
    vocion("work", "--once")
    return [each["reason"] for each in vocion.json("tickets", "list")]


def reminders(vocion):
    return [(each["kind"], each["ticketId"], each["text"]) for each in vocion.json("reminders")]


def answer(box, name, ours, **headers):
    """Somebody replies to a mail that was sent from here."""
    if box.kind == "gmail":
        [box.threads[name]] = [m.thread for m in box.read("SENT") if m["To"] == ours["To"]][:1]
    given = {"References": ours["Message-ID"], "Subject": f"Re: {ours['Subject']}"}
    box.put(name, after=[name], From=ours["To"], **given | headers)


@on(EMULATE, DOVECOT)
@pytest.mark.parametrize("as_draft", [False, True])
def test_a_sent_forward_leaves_the_ticket_in_the_inbox_and_its_answer_reaches_no_model(
    vocion, box, smtp, fake_model, as_draft
):
    sender = Sender(vocion, box, smtp)
    raw = with_photo().replace("came broken.", "came broken. I will sue you on Friday.")
    box.store(raw.replace("\n", "\r\n").encode(), "a", (), time.time() - HOUR, "INBOX")
    box.connect(vocion, "--all", "--tidy", *sender._flags)
    vocion("work", "--once")
    [review] = vocion.json("reviews", "list")
    said = "I will post the mug to you tomorrow."
    vocion("forward", review["ticketId"], "--to", DEPOT, "--body", said)
    if as_draft:
        vocion("reviews", "approve", 2)
    vocion("reviews", "send", 2, *NOW)
    [sent] = sender.left
    assert sender.counts() == (1, 1, 0)
    assert [each.get_content() for each in sent.iter_attachments()] == [PHOTO]

    answer(box, "d", sent, body="We dropped it.")
    vocion("--model", MODEL, "work", "--once")
    assert fake_model.requests == []
    assert reasons(vocion) == ["", "an answer to your forward"]
    assert vocion.json("reviews", "list") == [review]
    assert box.names() == ["a", "d"]
    forward = vocion.json("tickets", "list")[1]["id"]
    vocion("tickets", "skip", forward)
    vocion("tickets", "retry", forward, code=1)
    assert reasons(vocion)[1] == "an answer to your forward"
    assert vocion("tickets", "show", forward).stdout.count(said) == 1
    assert reminders(vocion) == [("promise", forward, said)]


@on(EMULATE, DOVECOT)
@pytest.mark.parametrize("as_draft", [False, True])
def test_a_new_mail_and_its_nudge_are_sent_and_the_answer_joins(vocion, box, smtp, later, as_draft):
    sender = Sender(vocion, box, smtp)
    sender.connect()
    vocion("work", "--once")
    said = "We will pay your invoice in 9 days."
    vocion("write", "--to", DEPOT, "--subject", "Boxes", "--body", f"{said} Is that fine?")
    for review in (1, 2):
        if as_draft:
            vocion("reviews", "approve", review)
        vocion("reviews", "send", review, *NOW)
        assert reasons(vocion) == ["sent"]
        [ticket] = vocion.json("tickets", "list")
        vocion("reminders", "add", ticket["id"], "2d")
        later(3 if review == 1 else 0)
        vocion("work", "--once")
    first, nudge = sorted(sender.left, key=lambda each: each["Subject"])
    assert sender.counts() == (2, 2, 0)
    assert (nudge["To"], nudge["Subject"]) == (DEPOT, "Re: Boxes")
    assert nudge["In-Reply-To"] == first["Message-ID"]
    answer(box, "d", nudge, body="Which invoice is that?")
    vocion("work", "--once")
    assert [each["ticketId"] for each in vocion.json("reviews", "list")] == [ticket["id"]]
    assert reminders(vocion) == [("promise", ticket["id"], said)]


@on(FAKE, DOVECOT)
@pytest.mark.parametrize("tidy", [["--tidy"], []])
def test_a_nudge_outlives_the_archiving_of_its_ticket(vocion, box, smtp, later, tidy):
    sender = Sender(vocion, box, smtp)
    box.put("a", age=HOUR, Cc="al@example.com", body="I will go to court on Friday.")
    box.connect(vocion, "--all", *tidy, *sender._flags)
    vocion("work", "--once")
    [ticket] = vocion.json("tickets", "list")
    vocion("reminders", "add", ticket["id"], "2d")
    vocion("reviews", "send", 1, *NOW)
    vocion("work", "--once")
    if not tidy:
        box.archive("a")
    assert box.names() == []
    later(3)
    vocion("work", "--once")
    vocion("work", "--once")
    vocion("reviews", "send", 2, *NOW)
    assert reasons(vocion) == ["sent"]
    [nudge] = [each for each in sender.left if "following up" in text_of(each)]
    assert (nudge["To"], nudge["Cc"]) == ("jo@example.com", "al@example.com")
    assert reminders(vocion) == []


def test_notes_reminders_and_forwards_follow_a_merge_and_go_with_the_customer(vocion):
    [old] = [each["ticketId"] for each in take(vocion)]
    said = "We will refund you in 5 days."
    vocion("reviews", "approve", 1, "--edit", f'{{"body": "{said}"}}')
    vocion("reminders", "sent", old)
    vocion("reminders", "add", old, "9d")
    vocion("tickets", "note", old, "Third claim")
    vocion("forward", old, "--to", DEPOT)
    vocion("reviews", "approve", 2)
    vocion("forward", old, "--to", "late@example.net")
    take(vocion, mail("And my mug?", Subject="Mug", Message_ID="<b@x>"))
    [new] = [t["id"] for t in vocion.json("tickets", "list") if t["subject"] == "Mug"]
    vocion("tickets", "merge", new, old)
    vocion("reviews", "approve", 3)
    for sent in drafts(vocion.root):
        if (who := sent["To"]).endswith(".net"):
            take(
                vocion,
                mail(f"From {who}", From=who, Message_ID=f"<{who}>", References=sent["Message-ID"]),
            )

    shown = vocion("tickets", "show", new).stdout
    assert all(each in shown for each in ("Third claim", f"From {DEPOT}", "From late@"))
    assert reminders(vocion) == [("promise", new, said), ("no_reply", new, "")]
    for words in (
        ["tickets", "note", old, "x"],
        ["reminders", "add", old, "2d"],
        ["forward", old, "--to", DEPOT],
    ):
        assert f"merged into {new}" in vocion(*words, code=1).stderr

    take(vocion, mail("Pay us.", From=DEPOT, Subject="Invoice", Message_ID="<i@x>"))
    theirs = [each["id"] for each in vocion.json("tickets", "list") if DEPOT in each["from"]]
    assert "forward" in vocion("tickets", "merge", *theirs, code=1).stderr

    vocion("tickets", "forget", "jo@example.com")
    assert [each["subject"] for each in vocion.json("tickets", "list")] == ["Invoice"]
    assert reminders(vocion) == []
    kept = b"".join(f.read_bytes() for f in (vocion.root / ".vocion").rglob("*") if f.is_file())
    assert not any(each.encode() in kept for each in ("Third claim", said, "From late@"))


@on(FAKE, DOVECOT)
def test_history_makes_no_reminder_and_a_reply_from_the_mail_client_does(vocion, box):
    for name, age in (("old", 90 * 24 * HOUR), ("new", 2 * HOUR)):
        box.put(name, age=age)
        box.put(f"r{name}", after=[name], age=age - 60, place="SENT", body="I'll call in 2 days.")
    box.connect(vocion, history=True)
    vocion("work", "--once")
    vocion("import", "--mailbox")
    vocion("sync", "--full")
    assert reminders(vocion) == []
    box.put("b", body="I will cancel tomorrow.")
    quoted = "-----Original Message-----\nFrom: Jo\nSent: today\n\nI will cancel tomorrow."
    box.put("r", after=["b"], place="SENT", body=f"I'll call in 3 days.\n\n{quoted}")
    vocion("work", "--once")
    assert [text for _, _, text in reminders(vocion)] == ["I'll call in 3 days."]


@on(FAKE, DOVECOT)
@pytest.mark.parametrize("filter", [["--all"], ["--label", "Support"]])
def test_like_forwards_that_a_mail_client_sent_anew_each_get_their_answer(vocion, box, filter):
    """The client drops our headers, and each answer is read together with its forward."""
    for name in "ab":
        place = "INBOX" if "--all" in filter else "Support"
        box.put(name, age=HOUR, place=place, From=f"{name}@example.com", Subject="Mug")
    box.connect(vocion, *filter)
    vocion("work", "--once")
    waiting = vocion.json("reviews", "list")
    for review in waiting:
        run = vocion.json("forward", review["ticketId"], "--to", DEPOT)
        vocion("reviews", "approve", run["reviewId"])
    opened = vocion.json("tickets", "list")[-1]["id"]
    assert "Nobody has written" in vocion("tickets", "retry", opened, code=1).stderr
    for draft in box.read("DRAFT"):
        name = "a" if "a@example.com" in text_of(draft) else "b"
        if box.kind == "gmail":
            box.threads[f"f{name}"] = draft.thread
        ours = {"To": DEPOT, "Subject": "Fwd: Mug", "References": "", "body": text_of(draft)}
        box.put(f"f{name}", after=[f"f{name}"], place="SENT", **ours)
        box.put(f"d{name}", after=[f"f{name}"], From=DEPOT, body=f"We dropped {name}.")
    assert reasons(vocion) == ["", "", *["an answer to your forward"] * 2]
    for name, review in zip("ab", waiting, strict=True):
        assert f"We dropped {name}." in vocion("tickets", "show", review["ticketId"]).stdout


def test_forgetting_one_address_erases_what_was_merged_in_from_the_other(vocion):
    take(vocion, mail("My mug broke.", From="Jo Quill <jo.quill@example.org>", Message_ID="<b@x>"))
    take(vocion, mail(From="Jo Quill <jo.quill@example.net>"))
    other, kept = (each["id"] for each in vocion.json("tickets", "list"))
    vocion("tickets", "merge", kept, other)
    vocion("tickets", "forget", "jo.quill@example.net")
    assert vocion.json("tickets", "list") == []


def test_an_answer_that_names_no_mail_is_known_by_its_sender_and_subject(vocion, fake_model):
    [review] = take(vocion)
    vocion("forward", review["ticketId"], "--to", DEPOT)
    vocion("reviews", "approve", 2)
    said = mail("We lost it.", From=DEPOT, Subject="RE: Fwd: Late parcel", Message_ID="<d@x>")
    assert take(vocion, said) == [review]
    assert "We lost it." in vocion("tickets", "show", review["ticketId"]).stdout
    told = vocion.json("chat", "-m", "What is in the queue?")["answer"]
    assert "Late parcel" in told and "Fwd" not in told and DEPOT not in told

    vocion("tickets", "answer", vocion.json("tickets", "list")[1]["id"])
    vocion("reviews", "approve", 3, "--edit", '{"body": "Please send another one to Jo."}')
    for command in ("learn", "replay"):
        vocion("--model", MODEL, command)
    assert not any(said in str(fake_model.requests) for said in ("We lost", "another one"))
