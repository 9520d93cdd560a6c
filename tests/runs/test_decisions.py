import json
import subprocess
import time

import pytest
import time_machine

from tests.fake_model import PAID_MODEL
from tests.support import (
    APPROVE,
    COMMAND,
    add_workflow,
    audit,
    bodies,
    drafts,
    mail,
    send,
    start,
    take,
)


def edit(**changes):
    return "--edit", json.dumps(changes)


def test_an_edited_reply_becomes_one_threaded_draft(vocion, root):
    [review] = take(vocion, mail(References="<first@example.com>", Subject="Re: Invoice"))
    assert drafts(root) == []
    vocion("reviews", "approve", review["id"], *edit(body="Hej Jo,\n\nPå vej. 📦"))
    [draft] = drafts(root)
    assert bodies(root) == ["Hej Jo,\n\nPå vej. 📦"]
    assert (draft["To"], draft["Subject"]) == ("jo@example.com", "Re: Invoice")
    assert draft["In-Reply-To"] == "<a@example.com>"
    assert draft["References"].split() == ["<first@example.com>", "<a@example.com>"]
    [ticket] = vocion.json("tickets", "list")
    assert (ticket["state"], ticket["reason"]) == ("done", "drafted, not sent")
    assert vocion.json("reviews", "show", review["id"])["calls"][0]["outcome"] == "done"


def test_a_second_decision_is_refused(vocion, root):
    review = start(vocion)
    vocion("reviews", "approve", review)
    assert "already decided" in vocion("reviews", "approve", review, code=1).stderr
    vocion("reviews", "reject", review, code=1)
    assert len(drafts(root)) == 1
    assert [row["event"] for row in audit(vocion)].count("review.approved") == 1


def test_eight_processes_deciding_one_review_make_one_draft(vocion, root):
    command = [*COMMAND, "-w", root, "reviews", "approve", str(start(vocion))]
    racers = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(8)]
    errors = [racer.communicate()[1] for racer in racers]
    assert sorted(racer.returncode for racer in racers) == [0] + [1] * 7
    assert sum("already decided" in error for error in errors) == 7
    assert len(drafts(root)) == 1


def test_what_was_shown_runs_after_the_workflow_changes(vocion, root):
    add_workflow(vocion, APPROVE, send())
    review = start(vocion, "flow", body="Write to {{input.secret}}", secret="hidden")
    add_workflow(vocion, APPROVE, send(to="other@example.com"))
    vocion("reviews", "approve", review)
    assert [draft["To"] for draft in drafts(root)] == ["jo@example.com"]
    assert bodies(root) == ["Write to {{input.secret}}"]


def test_a_redraft_keeps_the_id_and_deadline_and_outdates_the_hash(vocion, root):
    [before] = take(vocion)
    vocion("reviews", "redraft", before["id"])
    [after] = vocion.json("reviews", "list")
    assert after == before | {"hash": after["hash"]}
    assert "Stale" in vocion("reviews", "approve", 1, "--hash", before["hash"], code=1).stderr
    assert "hash" in vocion("reviews", "approve", 1, code=1).stderr
    vocion("reviews", "approve", 1, "--hash", after["hash"])
    assert len(drafts(root)) == 1


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"draft": False}, "draft"),
        ({"body": 5}, "body"),
        ({"text": "A mistyped key"}, "text"),
        ({"Body": "Hello"}, "Body"),
        ({"bcc": "boss@example.com"}, "bcc"),
        ({"body": ""}, "body"),
        ({"body": "\ud800"}, "body"),
        ({"to": "not an address"}, "to"),
        ({"subject": "Hi\r\nBcc: x@example.com"}, "subject"),
        ({"ticket_subject": 7}, "ticket_subject"),
    ],
)
def test_a_bad_edit_names_its_field_and_changes_nothing(vocion, root, changes, field):
    review = start(vocion)
    before = vocion.json("reviews", "show", review)
    assert field in vocion("reviews", "approve", review, *edit(**changes), code=2).stderr
    assert vocion.json("reviews", "show", review) == before
    assert drafts(root) == []


def test_header_edits_reach_only_the_first_mail(vocion, root):
    add_workflow(vocion, APPROVE, send(), send("copy", to="boss@example.com"))
    changes = edit(to="new@example.com", cc="cc@example.com", subject="Changed", body="Both")
    vocion("reviews", "approve", start(vocion, "flow", body="Old"), *changes)
    assert sorted((d["To"], d["Cc"], d["Subject"]) for d in drafts(root)) == [
        ("boss@example.com", None, "Hello"),
        ("new@example.com", "cc@example.com", "Changed"),
    ]
    assert bodies(root) == ["Both", "Both"]


def test_an_edit_reaches_a_message_that_the_review_has_no_text_for(vocion, root):
    add_workflow(vocion, APPROVE, send(body="Dear {{input.name}}"))
    review = start(vocion, "flow", name="Jo")
    assert vocion.json("reviews", "show", review)["body"] == "Dear Jo"
    vocion("reviews", "approve", review, *edit(body="Hello Jo"))
    assert bodies(root) == ["Hello Jo"]


def test_an_edit_of_the_input_behind_the_reviewed_text_reaches_the_call(vocion, root):
    ask = {"name": "text", "type": "ask", "prompt": "Write.", "default": "{{input.reply}}"}
    add_workflow(vocion, ask, APPROVE | {"reviews": "text"}, send(body="{{steps.text.output}}"))
    vocion("reviews", "approve", start(vocion, "flow", reply="Old"), *edit(reply="New"))
    assert bodies(root) == ["New"]


def test_a_rejection_runs_nothing_and_can_be_undone(vocion, root):
    [review] = take(vocion)
    vocion("reviews", "reject", review["id"], "--reason", "too cold")
    assert vocion.json("tickets", "list")[0]["reason"] == "rejected: too cold"
    vocion("work", "--once")
    assert drafts(root) == []
    vocion("reviews", "undo", review["id"])
    assert vocion.json("reviews", "list") == [review]
    vocion("reviews", "approve", review["id"])
    assert "Too late" in vocion("reviews", "undo", review["id"], code=1).stderr


def test_an_expired_review_never_runs_until_queued_again(vocion, root):
    review = start(vocion)
    with time_machine.travel(time.time() + 7 * 86_400 + 1):
        assert vocion.json("reviews", "list") == []
        assert [r["id"] for r in vocion.json("reviews", "list", "--state", "expired")] == [review]
        assert "expired" in vocion("reviews", "approve", review, code=1).stderr
    vocion("reviews", "approve", review, code=1)  # A clock set back does not revive it.
    assert drafts(root) == []
    vocion("reviews", "requeue")
    vocion("reviews", "approve", review)
    assert len(drafts(root)) == 1


BLOCK_REFUNDS = """
policies:
  - {match: gmail.send, action: block, conditions: [{arg: body, match: "*refund*"}]}
"""


def test_a_block_shows_first_and_an_edit_is_judged_again(vocion, root):
    blocked, clean = start(vocion, body="Hi,\nyour refund is coming."), start(vocion)
    vocion.write("policy.yaml", BLOCK_REFUNDS)
    assert vocion.json("reviews", "show", blocked)["calls"][0]["verdict"] == "block"
    vocion("reviews", "approve", blocked, code=1)
    vocion("reviews", "approve", clean, *edit(body="A refund, then."), code=1)
    assert len(vocion.json("reviews", "list")) == 2
    vocion("reviews", "approve", blocked, *edit(body="We are looking into it."))
    assert bodies(root) == ["We are looking into it."]


def test_a_broken_file_does_not_stop_decisions(vocion, root):
    review = start(vocion)
    vocion.write("skills/draft-reply/SKILL.md", "---\nslug: [\n---\n")
    vocion("run", "support-reply", code=2)
    vocion("reviews", "approve", review)
    assert len(drafts(root)) == 1


@pytest.mark.parametrize("review", [99, 0, 10**30])
def test_an_unknown_review_is_bad_input(vocion, review):
    assert "no review" in vocion("reviews", "approve", review, code=2).stderr


def test_control_characters_stay_text_in_listings(vocion):
    row = {
        "email": "jo@example.com",
        "subject": "a\x1b[2Jb\u202e",
        "body": "order \x1b]0;x\x07\x9b",
    }
    vocion("import", vocion.write("../rows.jsonl", json.dumps(row)))
    [ticket] = vocion.json("tickets", "list")
    assert ticket["body"] == row["body"]
    for command in (
        "tickets list",
        f"tickets show {ticket['id']}",
        "reviews list",
        "reviews show 1",
    ):
        output = vocion(*command.split()).output
        assert "<U+001B>" in output
        assert not {*output} & {*"\x1b\x07\x9b\u202e"}


def test_stats_count_each_kind_of_decision(vocion):
    first, second, third, _ = (start(vocion) for _ in range(4))
    vocion("reviews", "approve", first)
    vocion("reviews", "approve", second, *edit(body="Changed"))
    vocion("reviews", "reject", third)
    figures = vocion.json("stats")
    assert figures["outcomes"] == {"unedited": 1, "edited": 1, "rejected": 1}
    assert figures["timeToDecision"]["histogram"]["under 1m"] == 3
    assert "33%" in vocion("stats").stdout


def test_stats_give_the_cost_of_a_ticket(vocion, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    take(vocion)
    monkeypatch.setenv("VOCION_MODEL", "openai/gpt-99-unheard-of")
    take(vocion, mail(From="sam@example.com"))
    cost, three_calls = vocion.json("stats")["cost"], 3 * (100 * 0.15 + 20 * 0.6) / 1e6
    assert (cost["tickets"], cost["unpricedTickets"]) == (1, 1)
    assert cost["perTicketUsd"] == max(cost["perTicketByDay"]) == pytest.approx(three_calls)
