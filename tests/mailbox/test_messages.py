"""What `gmail.send` accepts, and the message that it builds."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.actions.gmail_send import GmailSend
from engine.domain.call import Call
from engine.domain.mail import Thread
from engine.errors import BadInput, Uncertain
from engine.mail.building import build
from tests import support
from tests.servers.boxes import parsed

MAIL = {"to": "jo@example.com", "subject": "Hello", "body": "Hi"}
ONE_LINE = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\n"))


def prepare(reply=False, **arguments):
    return GmailSend(None).prepare(MAIL | arguments, reply=reply)


def call_of(arguments, thread=None):
    return Call("gmail.send", arguments, "k" * 32, 1, thread or Thread())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"baseUrl": "http://127.0.0.1:1"}, "baseUrl"),
        ({"bcc": "sam@example.com"}, "bcc"),
        ({"subject": "Hi\r\nBcc: sam@example.com"}, "line break"),
        ({"to": "jo@example.com\nBcc: sam@example.com"}, "line break"),
        ({"cc": ["sam@example.com\rX: y"]}, "line break"),
        ({"to": ""}, "nobody"),
        ({"to": " , "}, "nobody"),
        ({"to": None}, "nobody"),
        ({"to": "Jo"}, "not an address"),
        ({"to": "Doe, Jo <jo@example.com>"}, "'Doe'"),
        ({"to": "jo@example"}, "not an address"),
        ({"to": "jo@example.com sam@example.com"}, "not an address"),
        ({"to": "=?utf-8?q?sam?=@example.com"}, "not an address"),
        ({"to": "jo\u200b@example.com"}, "not an address"),
        ({"to": "Jo <jo@example.com>, Sam <>"}, "not an address"),
        ({"to": "<" + "(" * 5000}, "not an address"),
        ({"to": {"jo": 1}}, "must be text"),
        ({"to": [f"a{n}@example.com" for n in range(101)]}, "more than 100"),
        ({"body": " \n"}, "empty"),
        ({"body": ["Hi"]}, "must be text"),
        ({"body": "\ud83d"}, "half a character"),
        ({"body": "x" * 1_000_001}, "longer"),
        ({"subject": "x" * 4001}, "longer"),
        ({"draft": "false"}, "true or false"),
        ({"draft": None}, "true or false"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        prepare(**arguments)


@pytest.mark.parametrize(
    "typed",
    [
        "jo@example.com;sam@example.com;",
        '"Doe, Jo" <jo@example.com>, sam@example.com, JO@example.com',
        "Jo <jo@example.com>; Sam <sam@example.com>;",
        "jo@example.com <jo@example.com>, <sam@example.com>",
        '"boss@example.com" <jo@example.com>, sam@example.com',
        ["jo@example.com", " sam@example.com "],
    ],
)
def test_recipients_are_shown_as_bare_addresses(typed):
    assert prepare(to=typed)["to"] == "jo@example.com, sam@example.com"


def test_a_domain_is_shown_as_it_will_travel():
    assert prepare(to="jo@straße.example")["to"] == "jo@xn--strae-oqa.example"


@pytest.mark.parametrize(
    "subject", ["Refund", "Re: Refund", "RE:re: Re[2]: Refund ", "re : Refund"]
)
def test_a_reply_has_one_re_and_is_a_draft(subject):
    assert prepare(True, subject=subject) == MAIL | {"subject": "Re: Refund", "draft": True}


@settings(max_examples=60)
@given(ONE_LINE, st.lists(st.text()).map("\n".join).filter(str.strip), ONE_LINE, st.integers(1, 12))
def test_the_message_decodes_to_exactly_what_was_prepared(subject, body, name, times):
    prepared = prepare(True, subject=subject * times, body=body * times, cc="sam@example.com")
    assert prepare(True, **prepared) == prepared
    raw = build(call_of(prepared), "help@example.com", name)
    message = parsed(raw)
    assert message.get_body(["plain"]).get_content() == (body * times).replace("\n", "\r\n")
    assert message["Subject"] == prepared["subject"]
    assert [each.addr_spec for each in message["From"].addresses] == ["help@example.com"]
    assert len(message.keys()) == 9 and not message.defects
    head, _, text = raw.partition(b"\r\n\r\n")
    assert raw.isascii() and raw.count(b"\n") == raw.count(b"\r") == raw.count(b"\r\n")
    assert max(map(len, text.splitlines())) <= 76 and max(map(len, head.splitlines())) <= 998


def test_long_ids_and_many_recipients_travel_unchanged():
    long_id, people = f"<{'x' * 200}@example.com>", [f"customer{n}@example.com" for n in range(100)]
    raw = build(call_of(prepare(to=people), Thread(long_id)), "help@example.com")
    assert raw.count(long_id.encode()) == 2 and max(map(len, raw.splitlines())) <= 998
    assert [each.addr_spec for each in parsed(raw)["To"].addresses] == people


@pytest.mark.parametrize("text", ["=?utf-8?q?a=0D=0ABcc:_sam@example.com?=", "a\x85Bcc: b\u2028c"])
def test_a_subject_or_a_name_cannot_add_a_header(text):
    message = parsed(build(call_of(prepare(subject=text)), "help@example.com", text))
    assert (message["Subject"], message["Bcc"]) == (text, None)


def test_a_ticket_cannot_add_a_header_through_its_ids():
    references = tuple(f"<{n}@example.com>" for n in range(50))
    thread = Thread("<a@example.com>\r\nBcc: sam@example.com", references)
    message = parsed(build(call_of(prepare(), thread), "help@example.com"))
    assert "Bcc" not in message and "In-Reply-To" not in message
    assert message["References"].split() == [references[0], *references[-19:]]


async def test_a_local_draft_is_found_again_by_its_key(engine):
    action, call = GmailSend(engine.mailboxes), call_of(prepare())
    assert await action.recover(call) is None
    result = await action.perform(call)
    assert await action.recover(call) == result
    assert [draft["From"].addresses[0].display_name for draft in support.drafts(engine.root)] == [
        "Acme Support"
    ]
    with pytest.raises(Uncertain):
        await action.recover(call_of(prepare(draft=False)))


async def test_the_demo_ignores_the_environments_mailbox(engine, box):
    assert engine.mailboxes.label() == "Gmail (VOCION_GMAIL_TOKEN)"
    engine.demo = True
    await GmailSend(engine.mailboxes).perform(call_of(prepare()))
    assert engine.mailboxes.label() == "local drafts"
    assert (len(support.drafts(engine.root)), box.proxy.requests) == (1, [])


def test_a_live_send_with_no_mailbox_fails_with_the_cure(vocion):
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False))
    review = support.start(vocion, "flow", body="Hi")
    assert "vocion connect" in vocion("reviews", "approve", review, code=1).stderr
    assert support.drafts(vocion.root) == []


def test_a_ticket_whose_subject_has_a_line_break_can_be_answered(vocion, tmp_path):
    ticket = {"email": "jo@example.com", "subject": "Late\nBcc: sam@example.com", "body": "Where?"}
    (file := tmp_path / "ticket.json").write_text(json.dumps(ticket))
    vocion("import", file)
    vocion("reviews", "approve", 1)
    [draft] = support.drafts(vocion.root)
    assert (draft["Subject"], draft["Bcc"]) == ("Re: Late Bcc: sam@example.com", None)


def test_local_drafts_load_no_network_library():
    code = "import sys, engine.actions.gmail_send; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "imapclient", "smtplib", "email.parser"} & set(loaded)
