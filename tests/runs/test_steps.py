import json
import shutil

import pytest

from tests.conftest import Cli
from tests.support import APPROVE, add_workflow, bodies, drafts, send, start, take

ASK = {"name": "reply", "type": "ask", "prompt": "Write it.", "default": "{{input.text}}"}


def test_the_input_schema_is_enforced_and_gives_defaults(vocion, root):
    properties = {"n": {"type": "integer"}, "body": {"type": "string", "default": "Hi"}}
    add_workflow(vocion, APPROVE, send(), inputSchema={"properties": properties, "required": ["n"]})
    assert "input.n" in vocion("run", "flow", "--input", '{"n": "x"}', code=2).stderr
    assert "'n'" in vocion("run", "flow", code=2).stderr
    assert vocion.json("reviews", "list", "--state", "all") == []
    vocion("reviews", "approve", start(vocion, "flow", n=1))
    assert bodies(root) == ["Hi"]


@pytest.mark.parametrize("input", ["{", "[]", '{"a": NaN}', '{"a":' + "[" * 99 + "]" * 99 + "}"])
def test_bad_input_is_refused(vocion, input):
    add_workflow(vocion, APPROVE)
    assert "input" in vocion("run", "flow", "--input", input, code=2).stderr


def test_an_ask_step_waits_for_text_unless_it_has_a_default(vocion, root):
    add_workflow(vocion, ASK, APPROVE | {"reviews": "reply"}, send(body="{{steps.reply.output}}"))
    asked = start(vocion, "flow")
    assert "empty" in vocion("reviews", "approve", asked, code=2).stderr
    vocion("reviews", "answer", asked, "Typed in")
    start(vocion, "flow", text="Given")
    for review in vocion.json("reviews", "list"):
        vocion("reviews", "approve", review["id"])
    assert bodies(root) == ["Given", "Typed in"]


@pytest.mark.parametrize(
    "body", ["{{input.text}}", "{{steps.reply.output}}", "{{steps.review.output.body}}"]
)
def test_an_edit_replaces_the_text_wherever_it_is_referred_to(vocion, root, body):
    add_workflow(vocion, ASK, APPROVE | {"reviews": "reply"}, send(body=body))
    vocion("reviews", "approve", start(vocion, "flow", text="Old"), "--edit", '{"body": "New"}')
    assert bodies(root) == ["New"]


def test_a_call_that_the_review_could_not_show_gets_its_own(vocion, root):
    add_workflow(vocion, APPROVE, send(), send("tell", body="A {{steps.send.output.mode}} exists"))
    first = start(vocion, "flow", body="Hi")
    assert len(vocion.json("reviews", "show", first)["calls"]) == 1
    vocion("reviews", "approve", first)
    [held] = vocion.json("reviews", "list")
    assert (held["kind"], bodies(root)) == ("action", ["Hi"])
    vocion("reviews", "approve", held["id"], "--edit", '{"draft": false}', code=2)
    vocion("reviews", "approve", held["id"], "--edit", '{"subject": "Edited", "draft": true}')
    assert bodies(root) == ["A draft exists", "Hi"]
    assert {draft["Subject"] for draft in drafts(root)} == {"Hello", "Edited"}


def test_a_looser_policy_counts_only_once_applied(vocion, root):
    add_workflow(vocion, send())
    vocion.write("policy.yaml", "policy: {default_mode: allow_all}")
    assert start(vocion, "flow", body="Held") is not None
    vocion("apply")
    start(vocion, "flow", body="Free")
    assert bodies(root) == ["Free"]


def test_calls_stop_at_a_failure_and_only_the_same_call_is_retried(vocion, root):
    add_workflow(vocion, APPROVE, send(), send("live", draft=False), send("last"))
    review = start(vocion, "flow", body="Hi")
    assert "undelivered" in vocion("reviews", "approve", review, code=1).stderr
    calls = vocion.json("reviews", "show", review)["calls"]
    assert [call["outcome"] for call in calls] == ["done", "failed", None]
    [run] = vocion.json("runs", "list")
    vocion("runs", "retry", run["id"], code=1)
    assert len(drafts(root)) == 1
    vocion("runs", "review", run["id"])
    [again] = vocion.json("reviews", "list")
    assert again["kind"] == "action"
    vocion("reviews", "approve", again["id"], code=1)
    vocion("runs", "drop", run["id"])
    assert vocion.json("runs", "list") == []


def test_a_redraft_does_not_repeat_a_call_made_before_the_review(vocion, root):
    steps = send("tell", to="team@example.com", body="A ticket came"), APPROVE, send()
    add_workflow(vocion, *steps, slug="support-reply")
    [held] = take(vocion)
    vocion("reviews", "approve", held["id"])
    [review] = vocion.json("reviews", "list")
    vocion("reviews", "redraft", review["id"])
    assert [each["id"] for each in vocion.json("reviews", "list")] == [review["id"]]
    assert bodies(root) == ["A ticket came"]


def upstream(shared, tmp_path, name):
    folder = tmp_path / name
    shutil.copytree(shared / "workspaces" / name, folder, copy_function=shutil.copyfile)
    for each in [folder, *folder.rglob("*")]:
        each.chmod(0o700)
    return Cli(folder)


def test_both_larkfield_workflows_reach_review_and_the_reply_delivers(shared, tmp_path):
    vocion = upstream(shared, tmp_path, "larkfield-support")
    credit = start(vocion, "credit-approval", accountId="7", ticketId="L-1", recommendation="10%")
    [call] = vocion.json("reviews", "show", credit)["calls"]
    assert (call["verdict"], call["input"]["properties"]) == (
        "hold",
        {"support_credit_note": "10%"},
    )
    reply = start(vocion, "ticket-reply-approval", ticketId="L-1", draft="Hi", to="jo@example.com")
    vocion("reviews", "approve", reply)
    assert bodies(vocion.root) == ["Hi"]


def test_an_edit_reaches_the_draft_in_support_demo(shared, tmp_path):
    vocion = upstream(shared, tmp_path, "support-demo")
    agent = vocion.root / "agents/support-assistant.yaml"
    agent.write_text(agent.read_text().replace("Slugs:", "s:"))
    review = start(
        vocion, "support_triage", ticket="?", customer_email="a@example.com", draft_reply="A"
    )
    vocion("reviews", "approve", review, "--edit", json.dumps({"body": "Edited"}))
    assert bodies(vocion.root) == ["Edited"]
