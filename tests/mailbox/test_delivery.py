"""Mail out, when writes and their answers get lost."""

import time
from email.utils import formatdate

import pytest

from engine.actions.gmail_send import GmailSend
from engine.domain.call import Call
from engine.errors import Unavailable
from tests import support
from tests.servers.boxes import EMULATE, FAKE, HOUR, everywhere, on
from tests.servers.faults import Fault

CALL = Call("gmail.send", support.send()["input"] | {"draft": True}, "k" * 32, 1)


@pytest.fixture
def review(vocion, box):
    box.put("a", age=HOUR)
    box.connect(vocion)
    vocion("work", "--once")
    return vocion.json("reviews", "list")[0]["id"]


@pytest.fixture
def live(vocion):
    file = "workflows/support-reply/workflow.yaml"
    vocion.write(file, (vocion.root / file).read_text().replace("draft: true", "draft: false"))


def outcome(vocion, review):
    return vocion.json("reviews", "show", review)["calls"][0]["outcome"]


def writes(box):
    return [each for each in box.proxy.requests if each.startswith("POST") or "APPEND" in each]


def test_threading_headers_are_read_in_any_case(vocion, box):
    raw = (
        b"FROM: jo@example.com\r\nto: support@example.com\r\nsubject: Re: Invoice\r\n"
        b"Message-Id: <b@example.com>\r\nreferences: <a@example.com>\r\n\r\nWhere is it?\r\n"
    )
    box.store(raw, "b", (), time.time(), "INBOX")
    box.connect(vocion)
    vocion("work", "--once")
    assert box.threads["b"] in vocion("reviews", "approve", 1).stdout
    [draft] = box.read("DRAFT")
    assert (draft.thread, draft["Subject"]) == (box.threads["b"], "Re: Invoice")
    assert draft["In-Reply-To"] == "<b@example.com>"
    assert draft["References"].split() == ["<a@example.com>", "<b@example.com>"]


@everywhere
@pytest.mark.parametrize("status", [None, 503])
def test_a_draft_whose_answer_is_lost_is_found_not_repeated(vocion, box, review, status):
    box.proxy.faults.append(Fault(stored=True, status=status))
    vocion("reviews", "approve", review)
    assert (outcome(vocion, review), len(writes(box)), len(box.read("DRAFT"))) == ("done", 1, 1)


@everywhere
def test_a_draft_that_never_arrived_is_looked_for_and_then_made(vocion, box, review):
    box.put("earlier", age=HOUR, place="DRAFT")
    box.proxy.faults.append(Fault())
    assert "outcome unknown" in vocion("reviews", "approve", review, code=1).stderr
    vocion("work", "--once")
    assert (outcome(vocion, review), len(box.read("DRAFT"))) == ("done", 2)


@everywhere
def test_an_unmarked_new_draft_is_for_a_person_to_judge(vocion, box, review):
    box.proxy.faults.append(Fault(after=lambda: box.put("edited", after=["a"], place="DRAFT")))
    assert "may be this draft" in vocion("reviews", "approve", review, code=1).stderr
    vocion("work", "--once")
    assert (outcome(vocion, review), len(box.read("DRAFT"))) == ("unknown", 1)


@on(FAKE, EMULATE)
def test_a_lost_draft_with_no_thread_is_found_among_later_ones(vocion, box):
    def others():
        for name in "bcdefg":
            box.put(name, place="DRAFT", To="sam@example.com", age=-5)

    box.proxy.faults.append(Fault(stored=True, after=others))
    vocion("reviews", "approve", support.start(vocion))
    assert len(box.read("DRAFT")) == 7


def test_work_waits_while_it_cannot_look(vocion, box, review):
    tokens = set(box.fake.tokens)
    box.proxy.faults.append(Fault(stored=True, after=box.fake.tokens.clear))
    assert "outcome unknown" in vocion("reviews", "approve", review, code=1).stderr
    box.fake.tokens |= tokens
    vocion("work", "--once")
    assert (outcome(vocion, review), len(writes(box))) == ("done", 1)


@on(FAKE, EMULATE)
@pytest.mark.parametrize(("stored", "result"), [(True, "done"), (False, "unknown")])
def test_a_send_is_never_repeated(vocion, box, live, review, stored, result):
    box.proxy.faults.append(Fault(stored=stored, status=500))
    vocion("reviews", "approve", review, code=0 if stored else 1)
    vocion("work", "--once")
    assert (outcome(vocion, review), len(writes(box))) == (result, 1)
    assert [sent.thread for sent in box.read("SENT")] == [box.threads["a"]] * stored


def test_a_draft_for_a_deleted_thread_is_still_made(vocion, box, review):
    del box.fake.messages[box.ids["a"]]
    vocion("reviews", "approve", review)
    assert [draft["In-Reply-To"] for draft in box.read("DRAFT")] == ["<a@example.com>"]


def test_a_refusal_fails_the_call_with_gmails_words(vocion, box, review):
    box.proxy.faults.append(Fault(status=400, reason="Invalid To header"))
    assert "Invalid To header" in vocion("reviews", "approve", review, code=1).stderr
    assert outcome(vocion, review) == "failed"


@pytest.mark.parametrize(
    ("status", "reason", "header", "seconds"),
    [
        (429, "rateLimitExceeded", lambda: "120", 120),
        (429, "rateLimitExceeded", lambda: formatdate(time.time() + 300, usegmt=True), 300),
        (429, "Retry after 2999-01-01T00:00:00.000Z", lambda: "", 6 * HOUR),
        (403, "userRateLimitExceeded", lambda: "60", 60),
    ],
)
async def test_a_pause_that_gmail_asks_for_is_kept(engine, box, status, reason, header, seconds):
    box.proxy.faults.append(Fault(status=status, reason=reason, headers={"Retry-After": header()}))
    for _ in range(2):
        with pytest.raises(Unavailable) as raised:
            await GmailSend(engine.mailboxes).perform(CALL)
        assert raised.value.retry_after == pytest.approx(seconds, abs=20)
    assert len(box.proxy.requests) == 1


def test_a_short_pause_is_sat_out_and_an_unnamed_one_keeps_the_work(vocion, box, review):
    box.proxy.faults.append(Fault(status=429, headers={"Retry-After": "soon"}))
    assert "waits" in vocion("reviews", "approve", review, code=1).stderr
    box.proxy.faults.append(Fault(path="history", status=429, headers={"Retry-After": "1"}))
    vocion("work", "--once")
    assert (len(box.read("DRAFT")), box.proxy.faults) == (1, [])


def test_a_pause_outlasts_the_process(vocion, box, review, time_machine):
    box.proxy.faults.append(Fault(status=429, headers={"Retry-After": "600"}))
    vocion("reviews", "approve", review, code=1)
    box.proxy.requests.clear()
    assert "pause" in vocion("work", "--once", code=1).stderr
    assert box.proxy.requests == []
    time_machine.move_to(time.time() + 601)
    vocion("work", "--once")
    assert len(box.read("DRAFT")) == 1


@pytest.mark.parametrize("token", ["two words", "line\nbreak", "clé"])
def test_a_malformed_token_is_never_quoted(vocion, box, monkeypatch, token):
    monkeypatch.setenv("VOCION_GMAIL_TOKEN", token)
    said = vocion("reviews", "approve", support.start(vocion), code=1).stderr
    assert "VOCION_GMAIL_TOKEN" in said and token[:3] not in said


def test_a_wrong_address_for_gmail_keeps_the_work(vocion, box, monkeypatch):
    monkeypatch.setenv("VOCION_GMAIL_URL", box.url.removeprefix("http://"))
    assert "https://" in vocion("reviews", "approve", support.start(vocion), code=1).stderr
    monkeypatch.setenv("VOCION_GMAIL_URL", f"{box.url}/")
    vocion("work", "--once")
    assert len(box.read("DRAFT")) == 1
