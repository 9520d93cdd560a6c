"""Chat and missions."""

import asyncio
import shutil
import threading
from datetime import timedelta

import pytest
import time_machine

from engine.domain.chat import TurnState
from engine.views import chat as views
from tests.agents.starter import add_agent, add_source, decision, kinds, shown, ticket, wire
from tests.conftest import Cli
from tests.fake_model import MODEL, PAID_MODEL, Reply
from tests.support import REPLY, bodies, take

ANSWER = decision(outcome="answer")
MISSION = "slug: sweep\nname: Sweep\ngoal: Find double charges.\nagent: support\nmaxSteps: 2\n"


@pytest.fixture
def model(fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    return fake_model


def test_builtin_quotes_cites_and_says_what_it_cannot_do(vocion):
    said = vocion("chat", input="Why was someone charged twice?\n/open 1\n/down Too long\n")
    assert "needs a language model" in said.stdout
    answer, opened = said.stdout.split("--- The whole document ---")
    assert "[1] Charged twice" in answer and "Invoice copy" in opened
    (turn,) = vocion("chat", "--resume", 1, "--json", input="").stdout.splitlines()
    assert '"rating": -1, "note": "Too long"' in turn


def test_a_conversation_goes_on_in_another_process(vocion, model):
    model.say(ANSWER, "Within 30 days [1].")
    first = vocion.json("chat", "-m", "Can an item be returned?")
    assert [each["document"] for each in first["citations"]] == ["knowledge/returns.md"]
    vocion("chat", "--resume", first["conversationId"], "-m", "And abroad?")
    assert "Can an item be returned?\nYou: Within 30 days" in model.requests[-1].prompt
    assert [each["turns"] for each in vocion.json("chat", "--list")] == [2]


def test_a_citation_of_something_not_retrieved_is_flagged(vocion, model):
    model.say(ANSWER, "It is a hold [1, 7]. See rows[9] and [2](https://example.com).")
    turn = vocion.json("chat", "-m", "charged twice")
    assert [each["number"] for each in turn["citations"]] == [1]
    assert [(flag["kind"], flag["text"]) for flag in turn["flags"]] == [("citation", "[7]")]
    assert "no citation [7]" in vocion("chat", "-m", "/open 7", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody", "-m", "Hi"], "no agent 'nobody'"),
        (["-m", " "], "empty"),
        (["-m", "x" * 50_001], "longer than"),
        (["-m", "/up"], "no answer yet"),
        (["-m", "/opne 1"], "/open N"),
        (["--resume", 10**30], "no conversation"),
        (["--ticket", "T-9", "-m", "Hi"], "no ticket"),
    ],
)
def test_bad_input_names_its_cure(vocion, arguments, message):
    assert message in vocion("chat", *arguments, code=2).stderr


def test_a_models_text_cannot_steer_the_terminal(vocion, model):
    model.say(ANSWER, "Look \x1b[2J here")
    assert "Look <U+001B>[2J here\n" in vocion("chat", "-m", "Hi").stdout


def test_asking_about_a_ticket_shows_it_and_its_draft(vocion, model):
    take(vocion)
    vocion("chat", "--ticket", ticket(vocion)["id"], "-m", "Is this right?")
    assert "It is a week late." in model.requests[-1].prompt
    assert "our drafted reply" in model.requests[-1].prompt
    assert "workflow:" not in model.requests[3].prompt


def test_what_chat_proposes_waits_for_review(vocion, model):
    model.say(decision("workflow:support-reply", outcome="answer"), REPLY, "It waits for you.")
    assert "held as review 1" in vocion("chat", "-m", "Write to Jo").stderr
    assert (shown(vocion)["body"], bodies(vocion.root)) == (REPLY["body"], [])
    (report,) = vocion.json("chat", "--resume", 1)["actions"]
    assert (report["state"], report["runId"], report["reviewId"]) == ("held", 1, 1)


def test_a_specialists_citation_opens_but_its_sources_stay_its_own(vocion, model):
    add_source(vocion, "ledger", "## Charged twice\n\nThe gateway repeated charges on Monday.")
    add_agent(vocion, "clerk", parent="support", connectorSources=["ledger"])
    wire(vocion, connectorSources=["knowledge"])
    model.say(decision("agent:clerk", outcome="answer"), ANSWER, "A fault [1].")
    model.script = lambda asked: asked.prompt.partition("A fault")[2].partition("\n")[0]
    turn = vocion.json("chat", "-m", "Who was charged twice?")
    assert [each["source"] for each in turn["citations"]] == ["ledger"]
    assert ["gateway" in asked.prompt for asked in model.requests] == [False, True, True, False]


def test_an_unknown_agent_is_refused_before_the_first_question(vocion):
    assert "This workspace has: support" in vocion("chat", "suport", input="", code=2).stderr


def test_a_model_that_loops_stops_at_its_bound(vocion, model):
    wire(vocion, tools=["gmail.send"])
    again = decision("gmail.send", outcome="continue")
    mail = {"to": "a@example.com", "subject": "Hi", "body": "Hi"}
    model.say(*[again, mail] * 12, again)
    turn = vocion.json("chat", "-m", "Go")
    assert "limit of 12 steps" in turn["flags"][0]["note"]
    assert (len(model.requests), len(vocion.json("reviews", "list"))) == (26, 1)


async def test_an_answer_streams_and_a_cancelled_one_is_kept(engine, fake_model):
    engine.model, began = PAID_MODEL, asyncio.Event()
    fake_model.say(ANSWER, Reply("First words", hold=threading.Event()))
    ids = []
    task = asyncio.create_task(
        engine.chat.send(None, None, "Hi", on_begin=ids.append, on_text=lambda _: began.set())
    )
    await began.wait()
    task.cancel()
    await asyncio.wait([task])
    (turn,) = await views.turns(engine.reader, *ids)
    assert (turn.state, turn.answer.strip()) == (TurnState.CANCELLED, "First")
    assert await asyncio.to_thread(fake_model.requests[-1].hung_up.wait, 10)


def test_a_mission_keeps_to_its_steps_and_its_report_waits(vocion, model):
    vocion.write("missions/sweep.yaml", MISSION)
    model.say(*[decision("summarize_ticket", outcome="continue"), "Notes."] * 2)
    model.say(decision("summarize_ticket", outcome="continue"), "Nothing found [1].")
    review = shown(vocion, vocion.json("mission", "sweep", "--prompt", "Only today")["reviewId"])
    assert (review["kind"], review["state"]) == ("mission", "pending")
    assert review["body"] == "Nothing found [1].\n\n[1] knowledge: knowledge/billing.md"
    assert "stopped" in kinds(review)
    assert "Only today" in model.requests[0].prompt
    assert "This workspace has: sweep" in vocion("mission", "swep", code=2).stderr


def test_larkfield_answers_from_its_handbook_and_its_automation_reports(shared, tmp_path):
    vocion = Cli(shutil.copytree(shared / "workspaces/larkfield-support", tmp_path / "larkfield"))
    rules = ("--model", "builtin")
    turn = vocion.json(*rules, "chat", "-m", "What is the cap on a goodwill credit?")
    assert (turn["agent"], turn["citations"][0]["source"]) == ("support-director", "handbook")
    assert "10%" in vocion("chat", "-m", "/open 1").stdout
    vocion(*rules, "work", "--once")
    with time_machine.travel(timedelta(days=6)):
        vocion(*rules, "work", "--once")
        assert [review["kind"] for review in vocion.json("reviews", "list")] == ["mission"]
