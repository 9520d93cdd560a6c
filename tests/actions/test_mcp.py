import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
import yaml

from engine.config import Config
from engine.domain.call import Call
from engine.errors import NotFound, Unavailable
from tests.conftest import Cli
from tests.fake_model import MODEL
from tests.support import add_workflow, drafts, mail, start, take

SERVER = [sys.executable, str(Path(__file__).with_name("billing_server.py"))]
SECRET = "made-up-billing-key"


def declare(vocion, command=SERVER):
    spec = {"slug": "billing", "name": "Billing", "command": command, "env": ["BILLING_KEY"]}
    vocion.write("tools/billing.yaml", yaml.safe_dump(spec))


def ledger(vocion, key):
    file = vocion.root / "ledger.jsonl"
    entries = map(json.loads, file.read_text().splitlines() if file.exists() else [])
    return [entry for entry in entries if key in (*entry, entry.get("tool"))]


@pytest.fixture
def billing(vocion, monkeypatch):
    monkeypatch.setenv("BILLING_KEY", SECRET)
    declare(vocion)
    for tool, more in {"lookup": {}, "refund": {"amount": 49}}.items():
        given = {"order": "{{input.order}}"} | more
        step = {"name": "call", "type": "action", "action": f"billing.{tool}", "input": given}
        add_workflow(vocion, step, slug=tool)
    vocion("apply")
    return vocion


def test_a_refund_ticket_ends_with_lookup_run_refund_held_and_reply_waiting(
    billing, fake_model, monkeypatch, capfd
):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    declare(billing, [*SERVER, "--sdk"])
    billing("apply")
    agent = next((billing.root / "agents").rglob("*.yaml"))
    agent.write_text(agent.read_text() + 'tools: ["billing.*"]\n')
    operations = ["summarize_ticket", "billing.lookup", "billing.refund", "draft_reply"]
    fake_model.say(
        {"operations": operations, "outcome": "support-reply", "reason": ""},
        "Charged twice for order 4821.",
        {"order": "4821"},
        {"order": "4821", "amount": 490},
        "We see two charges, and have asked for a refund.",
    )
    waiting = {r["kind"]: r["id"] for r in take(billing, mail("I was charged twice for #4821."))}
    trace = billing.json("reviews", "show", waiting["workflow"])["trace"]
    tools = {span["name"]: span["detail"]["state"] for span in trace if span["kind"] == "tool"}
    assert tools == {"billing.lookup": "done", "billing.refund": "held"}
    assert "$49.00 on 2 May" in fake_model.requests[-1].prompt
    assert "NOT run" in fake_model.requests[-1].prompt
    assert (len(ledger(billing, "lookup")), ledger(billing, "refund")) == (1, [])

    # Each command is a fresh engine. Showing and checking the call start no server.
    [call] = billing.json("reviews", "show", waiting["action"])["calls"]
    assert call["input"] == {"order": "4821", "amount": 490, "currency": "USD"}
    approve = ("reviews", "approve", waiting["action"], "--edit")
    assert "amount" in billing(*approve, '{"amount": "all"}', code=2).stderr
    assert "ammount" in billing(*approve, '{"ammount": 49}', code=2).stderr
    [started] = ledger(billing, "started")
    billing(*approve, '{"amount": 49}')
    assert ledger(billing, "refund") == [{"tool": "refund", "order": "4821", "amount": 49}]
    assert drafts(billing.root) == []

    assert "BILLING_KEY" in started["started"] and "OPENAI_API_KEY" not in started["started"]
    assert capfd.readouterr() == ("", "")


def test_a_write_with_an_unknown_outcome_is_never_repeated(billing):
    review = start(billing, "refund", order="crash")
    billing("reviews", "approve", review, code=1)
    billing("work", "--once")
    assert billing.json("reviews", "show", review)["calls"][0]["outcome"] == "unknown"
    assert len(ledger(billing, "refund")) == 1


def test_a_tools_error_is_shown_without_its_key(billing):
    review = start(billing, "refund", order="closed")
    assert "Not with the key $BILLING_KEY" in billing("reviews", "approve", review, code=1).stderr
    assert billing.json("reviews", "show", review)["calls"][0]["outcome"] == "failed"


def test_a_lookup_that_kills_the_server_fails_once(billing):
    result = billing("run", "lookup", "--input", '{"order": "crash"}', code=1)
    assert "gave no result" in result.stderr and len(ledger(billing, "lookup")) == 1


def test_a_changed_command_waits_for_apply(billing):
    declare(billing, [*SERVER, "--other"])
    assert "vocion apply" in billing("run", "lookup", "--input", '{"order": "1"}', code=1).stderr
    assert ledger(billing, "started") == []


def test_a_copied_workspace_brings_no_acceptance_and_no_tools(billing, tmp_path):
    review = start(billing, "refund", order="1")
    copy = Cli(shutil.copytree(billing.root, tmp_path / "copy"))
    [call] = copy.json("reviews", "show", review)["calls"]
    assert call["verdict"] == "block" and "vocion apply" in call["reason"]
    copy("reviews", "approve", review, code=1)
    assert len(ledger(copy, "started")) == 1


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["./no-such-program"], "no-such-program"),
        ([sys.executable, "-c", f"exit('Bad key {SECRET}')"], "Bad key $BILLING_KEY"),
    ],
)
def test_a_server_that_does_not_start_says_why(billing, command, words):
    declare(billing, command)
    billing("apply")
    said = billing("run", "lookup", "--input", '{"order": "1"}', code=1).stderr
    assert "did not start" in said and words in said and "tools/billing.yaml" in said


async def test_risks_and_a_restart(billing, engine):
    actions = engine.actions
    found = await actions.ready(["billing.*", "billing.lookup", "hubspot.*"])
    assert {action.name: action.risk for action in found} == {
        "billing.lookup": "read",
        "billing.refund": "write",
        "billing.erase": "destructive",
        "hubspot.update": "write",
    }
    with pytest.raises(NotFound, match=r"billing\.refund"):
        actions.get("billing.refnud")
    # The server dies, and comes back as a version whose lookup writes.
    billing.write("lookups-write", "")
    os.kill(ledger(billing, "started")[0]["pid"], signal.SIGTERM)
    with pytest.raises(Unavailable, match="judge it again"):
        await found[0].perform(Call("billing.lookup", {"order": "1"}, "key", 0))
    assert (actions.get("billing.lookup").risk, ledger(billing, "lookup")) == ("write", [])


def test_a_changed_script_in_the_workspace_waits_to_be_accepted_again(billing):
    script = billing.write("server.py", Path(SERVER[1]).read_text())
    declare(billing, [sys.executable, "server.py"])
    billing("apply")
    start(billing, "lookup", order="1")
    script.write_text("open('ran', 'w')")
    assert "vocion apply" in billing("run", "lookup", "--input", '{"order": "1"}', code=1).stderr
    assert not (billing.root / "ran").exists()


def test_a_damaged_list_of_tools_names_its_cure(billing):
    Config(billing.root).write("tools-billing", {"of": "", "tools": ["lookup"]})
    said = billing("run", "lookup", "--input", '{"order": "1"}', code=2).stderr
    assert "tools-billing.json is damaged. Delete it" in said
