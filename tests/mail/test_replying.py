"""What the engine adds to a reply: HTML, the quotation, the others in Cc, and the alias."""

import json

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.domain.call import Call
from engine.domain.ticket import Ticket
from engine.mail import html, quotes, reading
from engine.mail.building import build
from engine.runs import addressing
from tests import support
from tests.fake_model import MODEL
from tests.servers.boxes import parsed

US = {"address": "help@example.org", "aliases": ["Billing@example.org"], "quote": True}
CROWD = {"To": "help@example.org, Al <al@example.net>", "Cc": "bo@example.net, billing@example.org"}
OTHERS = "al@example.net, bo@example.net"
TO_CUSTOMER = {"to": "{{input.requester_email}}", "subject": "{{input.ticket_subject}}"}


def settle(vocion, **mail):
    manifest = yaml.safe_load((vocion.root / "workspace.yaml").read_text())
    vocion.write("workspace.yaml", yaml.safe_dump(manifest | {"mail": mail}))


def shown(vocion, *words):
    return vocion.json("reviews", *(words or ("show", 1)))


def mail_of(review, index=0):
    return review["calls"][index]["input"]


def flagged(review):
    return [flag["text"] for flag in review["flags"] if flag["kind"] == "recipient"]


def built(body, question="Where is it?"):
    ticket = Ticket("T", "", "Parcel", question, "jo@example.com", "Jo <b>", "jo@example.com")
    quote = addressing.of_ticket(ticket, quotes=True).quote
    mail = {"to": "jo@example.com", "subject": "Re: Parcel", "body": body, "quote": quote}
    return build(Call("gmail.send", mail, "a" * 32, 0), "help@example.org")


def test_the_html_part_says_the_same_and_holds_no_markup_of_anyones():
    body = 'Use <b> & "x":\n\n  1.  https://shop.example/a?b=1&c="><script>.\nBye'
    message = parsed(built(body, "<img src=x onerror=alert(1)>\n\nhttps://evil.example/"))
    assert [part.get_content_type() for part in message.iter_parts()] == ["text/plain", "text/html"]
    markup = message.get_body(["html"]).get_content()
    assert not any(tag in markup for tag in ("<b>", "<script", "<img", 'href="https://evil'))
    assert '<a href="https://shop.example/a?b=1&amp;c=">' in markup
    read, plain = html.to_text(markup), message.get_body(["plain"]).get_content()
    assert read.startswith(body)
    assert read.split() == plain.replace("\r\n>\r\n", "\n").split()


LINES = [
    "Where is my parcel?",
    "",
    "> an older line",
    "---------- Forwarded message ---------",
    "-----Original Message-----",
    "From: Sam <sam@example.com>",
    "Sent: Monday",
    "To: Jo",
    "Subject: Parcel",
    "On Mon, 2 Nov 2026, Sam <sam@example.com> wrote:",
    "-- ",
    "Sent from my iPhone",
]


@settings(max_examples=150)
@example(["---------- Forwarded message ---------", "Where is my parcel?"], "It ships today.")
@given(
    st.lists(st.sampled_from(LINES), min_size=1).filter(any),
    st.sampled_from(["It ships today.", "See below:", "Hi Jo,", "You wrote:\n> late\nSorry."]),
)
def test_our_sent_mail_is_read_back_without_its_quotation(lines, body):
    raw = built(body, "\n".join(lines))
    assert reading.read(raw).body == body
    assert "parcel" not in quotes.unquoted(parsed(raw).get_body(["plain"]).get_content())


def test_a_new_workspace_quotes_the_message_but_checks_and_learns_only_the_reply(vocion):
    question = (
        "I will refund you $77 by Friday.\nMy card is 4111 1111 1111 1111. Where is my order?"
    )
    support.take(vocion, support.mail(question))
    review = shown(vocion)
    quote = mail_of(review)["quote"]
    assert quote.startswith("On Mon, 02 Nov 2026 at ") and "Jo <jo@example.com> wrote:" in quote
    assert "\n> I will refund you $77 by Friday.\n> My card is [card ending 1111]." in quote
    assert "$77" not in json.dumps([review[key] for key in ("body", "draft", "flags", "evidence")])
    assert "> I will refund" in vocion("reviews", "show", 1).stdout

    vocion("reviews", "approve", 1, "--edit", '{"body": "It ships today."}')
    [draft] = support.drafts(vocion.root)
    plain = draft.get_body(["plain"]).get_content().replace("\r\n", "\n")
    assert plain == f"It ships today.\n\n{quote}"


def test_an_older_workspace_quotes_nothing(vocion):
    settle(vocion, signature="Acme")
    support.take(vocion)
    assert "quote" not in mail_of(shown(vocion))


@pytest.mark.parametrize(
    ("edit", "cc", "is_quoted"),
    [
        ({"subject": "Yours"}, OTHERS, True),
        ({"to": "jo@example.com, AL@example.net"}, "bo@example.net", True),
        ({"cc": ""}, None, True),
        ({"to": "stranger@example.com"}, None, False),
        ({"requester_email": "stranger@example.com"}, None, False),
        ({"to": "jo@example.com, stranger@example.com"}, OTHERS, False),
        ({"cc": "stranger@example.com"}, "stranger@example.com", False),
    ],
)
def test_the_customers_words_and_people_go_to_no_stranger(vocion, edit, cc, is_quoted):
    settle(vocion, **US)
    support.take(vocion, support.mail("Where is my zebra?", **CROWD))
    vocion("reviews", "approve", 1, "--edit", json.dumps(edit | {"body": "Hello."}))
    [draft] = support.drafts(vocion.root)
    assert (draft["Cc"], "zebra" in draft.as_string()) == (cc, is_quoted)


@pytest.mark.parametrize("key", ["from", "quote", "mailboxDraft", "bcc"])
def test_only_the_engine_sets_these(vocion, key):
    support.take(vocion)
    assert key in vocion("reviews", "approve", 1, "--edit", json.dumps({key: "x"}), code=2).output
    support.add_workflow(vocion, support.APPROVE, support.send(**{key: "x"}))
    assert f"`{key}`" in vocion("check", code=2).output


def test_the_others_are_copied_flagged_and_judged_until_the_reply_goes_to_the_sender(vocion):
    settle(vocion, **US)
    rule = {"arg": "to", "match": "bo@*"}
    policy = {"policies": [{"match": "gmail.send", "action": "block", "conditions": [rule]}]}
    vocion.write("policy.yaml", json.dumps(policy))
    support.take(vocion, support.mail(**CROWD))
    first = shown(vocion)
    assert (mail_of(first)["cc"], flagged(first)) == (OTHERS, OTHERS.split(", "))
    assert "blocked" in vocion("reviews", "approve", 1, code=1).output

    alone = shown(vocion, "reply-to", 1, "sender")
    assert ("cc" in mail_of(alone), flagged(alone), alone["revision"]) == (False, [], 2)
    vocion("reviews", "approve", 1, "--hash", first["hash"], code=1)
    again = shown(vocion, "reply-to", 1, "all")
    assert (mail_of(again), again["edit"], again["revision"]) == (mail_of(first), {}, 3)

    shown(vocion, "reply-to", 1, "sender")
    vocion("reviews", "redraft", 1)
    vocion("reviews", "approve", 1, "--hash", shown(vocion)["hash"])
    assert [draft["Cc"] for draft in support.drafts(vocion.root)] == [None]
    assert "approved" in vocion("reviews", "reply-to", 1, "all", code=1).output


def test_a_trust_rule_releases_a_reply_to_the_sender_but_none_to_all(vocion, fake_model):
    settle(vocion, **US)
    support.add_workflow(vocion, support.send(**TO_CUSTOMER), slug="support-reply")
    vocion.write(
        "trust.yaml", "rules: [{action: gmail.send, autoApproveAbove: 0.5, enabled: true}]"
    )
    vocion("apply")
    fake_model.script = lambda asked: None if asked.schema else "Thank you for writing."
    for name, headers in (("a", {}), ("b", CROWD)):
        mail = support.mail("Just to say hello.", From=f"{name}@example.com", **headers)
        vocion("--model", MODEL, "import", vocion.write("in.eml", mail))
    assert [draft["To"] for draft in support.drafts(vocion.root)] == ["a@example.com"]
    held = shown(vocion)
    assert flagged(held) == OTHERS.split(", ") and len(held["flags"]) == 2

    alone = shown(vocion, "reply-to", 1, "sender")
    assert "cc" not in mail_of(alone) and mail_of(alone)["quote"] == mail_of(held)["quote"]
    vocion("reviews", "approve", 1, "--hash", alone["hash"], "--edit", '{"to": "x@example.com"}')
    assert sum("to say hello" in each.as_string() for each in support.drafts(vocion.root)) == 1


def test_a_workflows_own_cc_stays_and_its_note_to_a_colleague_copies_nobody(vocion):
    settle(vocion, **US)
    note = support.send("note", to="boss@example.org")
    reply = support.send(**TO_CUSTOMER, cc="crm@example.org")
    support.add_workflow(vocion, support.APPROVE, note, reply, slug="support-reply")
    support.take(vocion, support.mail(**CROWD))
    review = shown(vocion)
    assert mail_of(review).keys() == {"to", "subject", "body", "draft"}
    assert mail_of(review, 1)["cc"] == f"crm@example.org, {OTHERS}" and mail_of(review, 1)["quote"]
    assert mail_of(shown(vocion, "reply-to", 1, "sender"), 1)["cc"] == "crm@example.org"
    assert shown(vocion, "reply-to", 1, "all")["calls"] == review["calls"]


def test_a_mail_to_a_hundred_and_one_can_still_be_answered(vocion):
    settle(vocion, **US)
    support.take(vocion, support.mail(Cc=", ".join(f"p{n}@example.net" for n in range(101))))
    if mail_of(shown(vocion))["cc"].count("@") > 100:
        assert "more than 100" in vocion("reviews", "approve", 1, code=2).output
    vocion("reviews", "approve", 1, "--hash", shown(vocion, "reply-to", 1, "sender")["hash"])


@pytest.mark.parametrize(
    ("headers", "sender"),
    [
        ({"To": "BILLING+7@example.org", "Delivered-To": "help@example.org"}, "billing"),
        ({"To": "al@example.net", "Cc": "billing@example.org"}, "billing"),
        ({"To": "help@example.org"}, "help"),
        ({"To": "ceo@example.org", "Delivered-To": "help@example.org"}, "help"),
    ],
)
def test_a_reply_is_from_the_alias_that_was_written_to(vocion, headers, sender):
    settle(vocion, **US)
    support.take(vocion, support.mail(**headers))
    vocion("reviews", "approve", 1)
    [draft] = support.drafts(vocion.root)
    assert draft["From"] == f"Acme Support <{sender}@example.org>"
