"""Sending a reply from here, and sending a draft that already lies in the mailbox."""

import asyncio
import json
import re
import signal
import subprocess
import time
from email.utils import formatdate

import pytest

from engine.reviews import decisions
from engine.service.lifecycle import reload
from engine.store import exchanges, items, runs
from tests import support
from tests.api.test_api import MAIL, in_process
from tests.attachments.files import files_of
from tests.mailbox.sender import WORKFLOW, Sender
from tests.servers.boxes import DOVECOT, FAKE, HOUR, everywhere, on
from tests.servers.emulate import ADDRESS
from tests.servers.faults import Fault
from tests.servers.smtp import QUIET

pytestmark = QUIET
AT_ONCE = ("--yes", "--now")
SAVED_AT = formatdate(time.time() + HOUR)
# As Thunderbird saves a draft that was edited: without our marks, and with some of its own.
SAVED_AGAIN = f"""\
From: Shop <support@example.com>
To: "Doe, Jo" <jo@example.com>
Bcc: books@example.net
Subject: Re: a
In-Reply-To: <a@example.com>
Message-ID: <again@thunderbird.example>
Date: {SAVED_AT}
X-Mozilla-Draft-Info: internal/draft;
 vcard=0
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: 8bit

Voilà, it costs $77.

On 02/11/2026 10:00, Jo <jo@example.com> wrote:
> Where is my order?
""".replace("\n", "\r\n").encode()


@pytest.fixture
def sender(vocion, box, smtp):
    return Sender(vocion, box, smtp)


def reasons(vocion):
    return [ticket["reason"] for ticket in vocion.json("tickets", "list")]


def block_live_sends(vocion, **condition):
    conditions = [condition or {"arg": "draft", "match": "false"}]
    rule = {"match": "gmail.send", "action": "block", "conditions": conditions}
    vocion.write("policy.yaml", json.dumps({"policies": [rule]}))


@everywhere
@pytest.mark.parametrize("drafted_first", [False, True])
def test_a_reply_leaves_once_from_its_alias_to_all(vocion, box, sender, drafted_first):
    manifest = (vocion.root / "workspace.yaml").read_text()
    vocion.write("workspace.yaml", f"{manifest}  aliases: [billing@example.com]\n")
    sender.take(To="billing@example.com", Cc="al@example.net")
    review = vocion.json("reviews", "show", 1)
    if drafted_first:
        vocion("reviews", "approve", 1)
        assert sender.counts() == (0, 0, 1)
    assert "Sent for jo@example.com" in vocion("reviews", "send", 1, *AT_ONCE).stdout
    assert sender.counts() == (1, 1, 0) and reasons(vocion) == ["sent"]

    [mail] = sender.left
    assert (mail["From"].addresses[0].addr_spec, mail["Cc"]) == (
        "billing@example.com",
        "al@example.net",
    )
    assert mail["In-Reply-To"] == "<a@example.com>" and support.text_of(mail) == review["body"]
    assert "(a)</blockquote>" in mail.get_body(["html"]).get_content()
    assert box.kind == "imap" or mail.thread == box.threads["a"]
    assert not sender.postbox or sender.postbox.taken[0].mail_from == "billing@example.com"

    vocion("work", "--once")
    vocion("reviews", "send", 1, *AT_ONCE, code=1)
    assert sender.counts() == (1, 1, 0) and reasons(vocion) == ["sent"]
    [ticket] = vocion.json("tickets", "list")
    assert vocion("tickets", "show", ticket["id"]).stdout.count("Where is my order? (a)") == 1
    events = [row["event"] for row in support.audit(vocion)]
    assert events.count("call.done") == 1 + drafted_first == 1 + events.count("send.approved")


def test_only_the_workflows_yaml_allows_it_and_the_policy_still_judges(vocion, sender):
    sender.take()
    allowed = (vocion.root / WORKFLOW).read_text()
    vocion.write(WORKFLOW, allowed.replace("allowSend: true", ""))
    assert "`allowSend: true`" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    vocion.write(WORKFLOW, allowed.replace("allowSend: true", "allowSend: 'yes'"))
    assert "allowSend" in vocion("check", code=2).output

    vocion.write(WORKFLOW, allowed)
    for edit in ({"draft": False}, {"allowSend": True}, {"sends": "send"}):
        vocion("reviews", "approve", 1, "--edit", json.dumps(edit), code=2)
    assert "--yes" in vocion("reviews", "send", 1, code=2).output
    block_live_sends(vocion)
    assert "blocked" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    vocion("reviews", "approve", 1)
    assert "blocked" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    assert sender.counts() == (0, 0, 1)


def test_what_an_outside_agent_proposed_stays_a_draft(vocion, sender):
    sender.connect("--no-source")
    with in_process(vocion.root) as api:
        api.post("/reviews/propose", json={"actionId": "gmail.send", "input": MAIL})
    assert "can only be a draft" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    vocion("reviews", "approve", 1)
    assert "can only be a draft" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output


def test_a_send_that_is_refused_comes_back_as_a_draft(vocion, box, sender):
    sender.take()
    box.proxy.faults.append(Fault(status=400))
    vocion("reviews", "send", 1, *AT_ONCE, code=1)
    vocion("runs", "review", 1)
    vocion("reviews", "approve", 2)
    assert sender.counts() == (0, 0, 1)


@pytest.mark.parametrize("drafted_first", [False, True])
def test_ctrl_c_in_the_undo_window_sends_nothing(vocion, sender, drafted_first, monkeypatch):
    sender.take()
    if drafted_first:
        vocion("reviews", "approve", 1)
    command = [*support.COMMAND, "-w", vocion.root, "reviews", "send", "1", "--yes"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "ctrl+c undoes it" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Nothing was sent" in process.stderr.read()
    if not drafted_first:
        vocion("reviews", "approve", 1)
    vocion("work", "--once")
    assert sender.counts() == (0, 0, 1) and reasons(vocion) == ["drafted, not sent"]

    monkeypatch.setattr(decisions, "UNDO_SECONDS", 0.05)
    vocion("reviews", "send", 1, "--yes")
    assert sender.counts() == (1, 1, 0)


@pytest.mark.parametrize("drafted_first", [False, True])
def test_another_shell_can_undo_it(vocion, sender, drafted_first, monkeypatch):
    end_undo_window = decisions.Reviews.end_undo_window

    async def undo_first(reviews, run_id):
        undo = [*support.COMMAND, "-w", vocion.root, "reviews", "undo", "1"]
        said = await asyncio.to_thread(subprocess.check_output, undo, text=True)
        assert ("stays in the mailbox" if drafted_first else "pending again") in said
        return await end_undo_window(reviews, run_id)

    sender.take()
    if drafted_first:
        vocion("reviews", "approve", 1)
    monkeypatch.setattr(decisions, "UNDO_SECONDS", 0.05)
    monkeypatch.setattr(decisions.Reviews, "end_undo_window", undo_first)
    vocion("reviews", "send", 1, "--yes", code=1)
    assert sender.counts() == (0, 0, drafted_first)


@everywhere
async def test_a_draft_is_sent_as_it_now_stands(vocion, box, sender, engine):
    def scenario():
        sender.take()
        vocion("reviews", "approve", 1)
        box.replace_draft(SAVED_AGAIN)
        [ticket] = vocion.json("tickets", "list")
        send = ("tickets", "send", ticket["id"])
        assert "it has changed" in vocion(*send, *AT_ONCE, code=1).output
        shown = vocion.json(*send, "--dry-run")
        assert shown["changed"] and shown["calls"][0]["input"]["body"] == "Voilà, it costs $77."
        assert {"books@example.net", "$77"} <= {flag["text"] for flag in shown["flags"]}
        block_live_sends(vocion, arg="to", match="books@*")
        assert "blocked" in vocion(*send, *AT_ONCE, "--hash", shown["hash"], code=1).output
        (vocion.root / "policy.yaml").unlink()
        vocion(*send, *AT_ONCE, "--hash", shown["hash"])
        return ticket["id"]

    ticket_id = await asyncio.to_thread(scenario)
    assert sender.counts() == (1, 1, 0)
    [mail] = sender.left
    assert mail.get_content().startswith("Voilà, it costs $77.\r\n\r\nOn 02/11")
    if sender.postbox:
        assert sender.postbox.taken[0].rcpt_tos == ["jo@example.com", "books@example.net"]
        assert not (mail["Bcc"] or mail["X-Mozilla-Draft-Info"])
        assert abs(mail["Date"].datetime.timestamp() - time.time()) < 600
        assert box.read("SENT")[0]["Bcc"] == "books@example.net"
    [exchange] = await engine.store.read(exchanges.of_ticket, ticket_id)
    assert exchange.reply == "Voilà, it costs $77."


def send_and_leave_behind(box):
    """As some mail programs do with a draft."""
    [draft] = box.read("DRAFT")
    del draft["From"]
    draft["From"] = ADDRESS
    if box.kind == "gmail":
        box.threads["draft"] = draft.thread
    box.store(draft.as_bytes(), "sent", ["draft"], time.time(), "SENT")


def saved_as(box, change):
    """A mail program changes the one draft."""
    [draft] = box.read("DRAFT")
    change(draft)
    box.replace_draft(draft.as_bytes())


@everywhere
def test_a_file_that_was_added_in_the_mail_client_is_shown_and_sent(vocion, box, sender):
    sender.take()
    vocion("reviews", "attach", 1, vocion.write("../ours.txt", "ours"))
    vocion("reviews", "approve", 1, "--hash", vocion.json("reviews", "show", 1)["hash"])
    assert not vocion.json("reviews", "send", 1, "--dry-run")["changed"]
    saved_as(box, lambda draft: draft.add_attachment(b"%PDF", "application", "pdf", filename="b"))
    assert '["ours.txt (4 B)", "b.pdf (4 B)"]' in vocion("reviews", "send", 1, "--dry-run").stdout
    shown = vocion.json("reviews", "send", 1, "--dry-run")
    vocion("reviews", "send", 1, *AT_ONCE, "--hash", shown["hash"])
    assert sender.counts() == (1, 1, 0)
    assert files_of(sender.left[0]) == {"ours.txt": b"ours", "b": b"%PDF"}


def test_every_change_that_its_reader_would_meet_is_shown(vocion, box, sender):
    sender.take()
    edit = {"body": "See https://shop.example/a.", "cc": "al@example.net"}
    vocion("reviews", "approve", 1, "--edit", json.dumps(edit))
    [approved] = box.read("DRAFT")
    raw = approved.as_bytes()
    for old, new, said in (
        (b"To:", b"Reply-To: boss@example.net\nTo:", 'replyTo: "boss@example.net"'),
        (b"To:", b"From: boss@example.net\nTo:", 'from: "boss@example.net"'),
        (b"Cc:", b"Bcc:", 'bcc: "al@example.net"'),
        (b'"https://shop.example/a"', b'"https://other.example/a"', "other.example"),
    ):
        box.replace_draft(re.sub(rb"(?<!-)" + old, new, raw, count=1))
        shown = vocion("reviews", "send", 1, "--dry-run").stdout
        assert "is not the one that was approved" in shown and said in shown
    box.replace_draft(raw)
    assert "is as it was approved" in vocion("reviews", "send", 1, "--dry-run").stdout


def test_a_script_sends_no_other_reviews_draft_and_no_outdated_one_unread(vocion, box, sender):
    sender.take()
    vocion("reviews", "reject", 1)
    vocion("tickets", "retry", vocion.json("tickets", "list")[0]["id"])
    vocion("work", "--once")
    vocion("reviews", "approve", 2)
    assert "Review 1 made no draft" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    box.put("b", after=["a"])
    vocion("work", "--once")
    assert "new reply first" in vocion("reviews", "send", 2, *AT_ONCE, code=1).output
    vocion("reviews", "send", 3, *AT_ONCE)
    assert "name its hash" in vocion("reviews", "send", 2, *AT_ONCE, code=1).output
    assert "has written again" in vocion("reviews", "send", 2, "--dry-run").stdout
    assert sender.counts() == (1, 1, 1)


@everywhere
def test_a_draft_of_a_new_mail_is_sent_unless_the_mail_client_was_first(vocion, box, sender):
    sender.connect()
    for to in ("al@example.net", "bo@example.net"):
        vocion("write", "--to", to, "--subject", "News", "--body", "Hello.")
    vocion("reviews", "approve", 1)
    vocion("reviews", "send", 1, *AT_ONCE)
    assert sender.counts() == (1, 1, 0) and reasons(vocion) == ["sent"]
    vocion("reviews", "approve", 2)
    send_and_leave_behind(box)
    vocion("work", "--once")
    assert "no unsent draft" in vocion("reviews", "send", 2, *AT_ONCE, code=1).output


@on(DOVECOT)
def test_a_draft_that_is_in_sent_already_is_only_removed(vocion, box, sender):
    """No source reads this mailbox, so nothing else would notice."""
    sender.connect("--no-source")
    support.take(vocion, support.mail(From="jo@example.net"))
    vocion("reviews", "approve", 1)
    send_and_leave_behind(box)
    assert "not sent again" in vocion("reviews", "send", 1, *AT_ONCE).output
    assert sender.counts() == (0, 1, 0) and reasons(vocion) == ["sent"]


@everywhere
@pytest.mark.parametrize("meanwhile", ["edited", "deleted", "answered"])
async def test_nothing_is_sent_once_the_shown_draft_is_out_of_date(
    vocion, box, sender, engine, meanwhile
):
    await asyncio.to_thread(sender.take)
    await asyncio.to_thread(vocion, "reviews", "approve", 1)
    await reload(engine)
    shown = await engine.mailbox_drafts.show(await engine.reviews.item(1))
    if meanwhile == "answered":
        box.put("b", after=["a"])
    else:
        box.replace_draft(SAVED_AGAIN if meanwhile == "edited" else None)
    run = await engine.mailbox_drafts.send(shown)
    assert {"edited": "changed", "deleted": "no longer", "answered": "wrote again"}[
        meanwhile
    ] in run.error
    assert sender.left == []
    if meanwhile == "edited":  # It can be shown again, and then sent.
        item = await engine.store.read(items.get, f"u{run.id}")
        await engine.mailbox_drafts.send(await engine.mailbox_drafts.show(item))
        assert sender.counts() == (1, 1, 0) and not await engine.store.read(runs.stuck)


@on(FAKE, DOVECOT)
def test_a_local_draft_leaves_through_the_mailbox_that_is_connected_later(
    vocion, box, sender, monkeypatch
):
    with monkeypatch.context() as unconnected:
        unconnected.delenv("VOCION_GMAIL_TOKEN", raising=False)
        support.take(vocion)
        assert "none is connected" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
        vocion("reviews", "approve", 1, "--edit", '{"body": "It ships today."}')
        assert "none is connected" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    sender.connect("--no-source")
    [file] = vocion.root.glob(".vocion/mail/drafts/*.eml")
    approved = file.read_bytes()
    file.write_bytes(approved.replace(b"today", b"tomorrow", 1))
    said = vocion("reviews", "send", 1, "--dry-run").stdout
    assert "tomorrow" in said and "today" in said.partition("Its HTML part")[2]

    file.write_bytes(approved.replace(b"\r\n", b"\n"))
    vocion("reviews", "send", 1, *AT_ONCE)
    assert sender.counts() == (1, 1, 0) and not file.exists()
    [mail] = sender.left
    assert support.text_of(mail) == "It ships today." and not mail["X-Unsent"]
    assert "vocion.invalid" not in str(mail["From"])


@on(FAKE, DOVECOT)
def test_a_draft_that_a_lost_store_had_made_can_be_sent(vocion, sender):
    sender.take()
    vocion("reviews", "approve", 1)
    for file in vocion.root.glob(".vocion/store.db*"):
        file.unlink()
    vocion("work", "--once")
    [ticket] = vocion.json("tickets", "list")
    shown = vocion.json("tickets", "send", ticket["id"], "--dry-run")
    vocion("tickets", "send", ticket["id"], *AT_ONCE, "--hash", shown["hash"])
    assert sender.counts() == (1, 1, 0) and reasons(vocion) == ["sent"]


@on(DOVECOT)
def test_a_lost_smtp_answer_asks_a_person_and_then_the_mailbox_is_tidied(vocion, sender):
    sender.take()
    vocion("reviews", "approve", 1)
    sender.postbox.answers.append("drop")
    assert "never repeated" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    assert "may already have left" in vocion("reviews", "send", 1, *AT_ONCE, code=1).output
    assert sender.counts() == (1, 0, 1)
    vocion("runs", "done", 2)
    assert sender.counts() == (1, 1, 0) and reasons(vocion) == ["sent"]
