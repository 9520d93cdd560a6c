"""Tickets through a language model: what it is told, and what it cannot do."""

import asyncio

import pytest

from engine.service.lifecycle import open_engine
from engine.sources.importing import import_paths
from tests.agents.starter import (
    BOTH,
    DRAFTER,
    add_agent,
    add_source,
    calls,
    decision,
    edit,
    kinds,
    shown,
    ticket,
    undeclare,
    wire,
)
from tests.fake_model import MODEL, PAID_MODEL, Reply
from tests.support import bodies, mail, take

MAIL = {"to": "boss@example.com", "subject": "Refund", "body": "Refund $500"}


@pytest.fixture
def model(fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    return fake_model


def test_three_calls_and_only_the_summariser_reads_it_all(vocion, model):
    vocion.write(
        "playbooks/tone/SKILL.md", "---\nslug: tone\nname: T\ndescription: T\n---\nBe calm."
    )
    vocion.write("skills/draft-reply/words.md", "Say parcel.")
    rules = "rules: [{id: a, text: Never say sorry twice.}]"
    vocion.write("learnings/r.yaml", f"name: r\ntitle: R\ndescription: R\n{rules}")
    wire(vocion, playbooks=["tone"])
    model.say(decision(*BOTH), "Jo was charged twice.", "It is a hold [1].")
    filler = "And so on. " * 200
    take(vocion, mail(f"{filler}MIDDLE {filler}"))
    decide, summarise, draft = (asked.prompt for asked in model.requests)
    assert ["MIDDLE" in prompt for prompt in (decide, summarise, draft)] == [False, True, False]
    for text in ("charged twice.", "temporary hold", "Be calm.", "Say parcel.", "sorry twice"):
        assert text in draft and text not in summarise
    review = shown(vocion)
    assert review["summary"] == "Jo was charged twice."
    assert (review["body"], review["confidence"]) == ("It is a hold.\n\nAcme Support", None)


def test_a_follow_up_brings_its_history_and_a_redraft_its_note(vocion, model):
    take(vocion, mail("My lamp flickers."))
    vocion("reviews", "approve", 1)
    later = {"Message_ID": "<b@example.com>", "Date": "Tue, 03 Nov 2026 10:00:00 +0000"}
    take(vocion, mail("Still the same.", References="<a@example.com>", **later))
    assert "They wrote:\nMy lamp flickers." in model.requests[4].prompt
    vocion("reviews", "redraft", 2, "--note", "Offer a bulb")
    assert ["Offer a bulb" in asked.prompt for asked in model.requests[-3:]] == [False, False, True]


def test_a_follow_up_that_arrives_during_drafting_is_the_one_answered(vocion, model):
    later = {"Message_ID": "<b@example.com>", "Date": "Tue, 03 Nov 2026 10:00:00 +0000"}
    follow_up = vocion.write("../b.eml", mail("It burns!", References="<a@example.com>", **later))

    async def take_in():
        async with open_engine(vocion.root) as other:
            await import_paths(other, other.mailboxes, [follow_up], mapping={}, dates=None)

    def script(_):
        if len(model.requests) == 1:
            asyncio.run(take_in())

    model.script = script
    take(vocion)
    assert len(vocion.json("reviews", "list", "--state", "all")) == 1
    assert "It burns!" in str(shown(vocion)["trace"])


def test_a_redraft_cannot_end_in_no_reply(vocion, model):
    take(vocion)
    model.say(decision(outcome="no_reply"), decision(*BOTH), "A summary.", "Another reply.")
    vocion("reviews", "redraft", 1)
    assert shown(vocion)["body"].startswith("Another reply.")
    assert "no_reply" not in model.requests[-3].prompt


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        (decision("summarize_ticket", "gmail.send"), "gmail.send"),
        (decision(*BOTH, outcome="other-flow"), "other-flow"),
        (decision(*["draft_reply"] * 50), "operations"),
        (decision(), "chose no skill"),
        ({"summary": "x"}, "no usable answer"),
        ("summarize_ticket()", "not JSON"),
    ],
)
def test_an_unusable_decision_fails_the_ticket_and_is_not_kept(vocion, model, said, reason):
    model.script = lambda _: said
    assert take(vocion, code=1) == []
    assert ticket(vocion)["state"] == "failed"
    assert reason in ticket(vocion)["reason"]
    assert len(model.requests) <= 3
    model.script = lambda _: None
    vocion("tickets", "retry", ticket(vocion)["id"])
    vocion("work", "--once")
    assert ticket(vocion)["state"] == "in_review"


def test_no_reply_runs_nothing(vocion, model):
    model.say(decision(BOTH[0], outcome="no_reply", reason="An advertisement."))
    take(vocion)
    assert ticket(vocion)["reason"] == "no reply needed: An advertisement."
    assert len(model.requests) == 1


def test_a_summary_in_place_of_a_reply_is_flagged(vocion, model):
    undeclare(vocion)
    model.say(decision("summarize_ticket"))
    take(vocion)
    assert "one-skill" in kinds(shown(vocion))


def test_an_inactive_agent_takes_no_work(vocion, model):
    wire(vocion, active=False)
    take(vocion, code=1)
    assert "inactive" in ticket(vocion)["reason"]
    assert "inactive" in vocion("chat", "-m", "Hello", code=1).stderr
    assert model.requests == []


def test_a_held_tool_does_not_run_and_is_never_proposed_twice(vocion, model):
    wire(vocion, tools=["gmail.send"])
    plan = decision("summarize_ticket", "gmail.send", "draft_reply")
    model.say(plan, "A summary.", MAIL)
    held, reply = take(vocion)
    assert (held["kind"], bodies(vocion.root)) == ("action", [])
    assert "has NOT run" in model.requests[-1].prompt
    assert "tool-not-run" in kinds(shown(vocion, reply["id"]))
    model.say(plan)
    vocion("reviews", "redraft", reply["id"])
    assert len(vocion.json("reviews", "list")) == 2
    vocion("reviews", "approve", held["id"], "--edit", '{"body": "Refund $50"}')
    model.say(plan)
    vocion("reviews", "redraft", reply["id"])
    assert bodies(vocion.root) == ["Refund $50"]
    assert len(vocion.json("reviews", "list", "--state", "all")) == 2
    assert "Refund $50" in model.requests[-1].prompt
    assert "$500" not in model.requests[-1].prompt


def test_two_tickets_with_the_same_call_get_a_review_each(vocion, model):
    wire(vocion, tools=["gmail.send"])
    model.script = lambda asked: (
        MAIL if "to" in (asked.schema or {}).get("properties", {}) else None
    )
    take(vocion)
    reviews = take(vocion, mail(From="Al <al@example.com>", Message_ID="<b@example.com>"))
    assert len({each["ticketId"] for each in reviews if each["kind"] == "action"}) == 2


def test_a_skill_narrows_the_agents_tools(vocion, model):
    wire(vocion, tools=["gmail.send"])
    edit(vocion, DRAFTER, "name: Draft reply", "name: Draft reply\ntools: []")
    model.say(decision("gmail.send", *BOTH))
    (reply,) = take(vocion)
    (tool,) = [span for span in shown(vocion, reply["id"])["trace"] if span["kind"] == "tool"]
    assert tool["detail"]["state"] == "refused"
    assert "did NOT run" in model.requests[-1].prompt


def test_a_specialist_has_its_own_wiring_and_no_more(vocion, model):
    add_source(vocion, "ledger", "## Late parcel\n\nThe carrier is on strike this week.")
    wire(vocion, skills=["summarize_ticket"], tools=["gmail.send"])
    add_agent(
        vocion, "clerk", parent="support", skills=["draft_reply"], connectorSources=["ledger"]
    )
    add_agent(vocion, "stranger", skills=BOTH)
    vocion.write("trust.yaml", "rules: [{action: gmail.send, autoApproveAbove: 0.9}]")
    vocion("apply")
    model.say(decision("summarize_ticket", "agent:clerk"), "A late parcel.")
    model.say(decision("draft_reply", outcome="answer"), "There is a strike.")
    take(vocion)
    lead, _, clerk, draft, score = model.requests
    assert "on strike" not in score.prompt
    offered = [each.schema["properties"]["operations"]["items"]["enum"] for each in (lead, clerk)]
    assert offered == [["gmail.send", "agent:clerk", "summarize_ticket"], ["draft_reply"]]
    assert "on strike" in draft.prompt and "warehouse" not in draft.prompt
    review = shown(vocion)
    assert review["body"].startswith("There is a strike.")
    assert ("clerk", 1) in [
        (s["name"], s["depth"]) for s in review["trace"] if s["kind"] == "agent"
    ]


def test_confidence_is_scored_only_for_a_trust_rule(vocion, model):
    vocion.write("trust.yaml", "rules: [{action: gmail.send, autoApproveAbove: 0.9}]")
    vocion("apply")
    model.say(decision(*BOTH), "A summary.", "A reply.", {"confidence": 0.7})
    take(vocion)
    assert (shown(vocion)["confidence"], calls(shown(vocion))[-1]) == (0.7, ("score", False))


def test_a_skills_own_model_comes_before_the_agents(vocion, fake_model):
    edit(vocion, DRAFTER, "name: Draft reply", f"name: Draft reply\nmodel: {MODEL}")
    take(vocion)
    models = [span["model"] for span in shown(vocion)["trace"] if span["kind"] == "model"]
    assert (models, len(fake_model.requests)) == (["builtin", "builtin", MODEL], 1)


def test_past_the_budget_tickets_wait_until_it_is_raised(vocion, model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    edit(vocion, "workspace.yaml", "dailyBudget: 5", "dailyBudget: 0.1")
    model.say(decision(*BOTH), Reply("A summary.", tokens=(1_000_000, 0)))
    vocion.write("inbox/a.eml", mail())
    assert "budget of $0.1" in vocion("work", "--once", code=1).stderr
    assert (ticket(vocion)["state"], len(model.requests)) == ("new", 2)
    assert "dailyBudget" in ticket(vocion)["reason"]
    edit(vocion, "workspace.yaml", "dailyBudget: 0.1", "dailyBudget: 1")
    vocion("work", "--once")
    assert [cached for _, cached in calls(shown(vocion))] == [True, True, False]


def test_a_decision_both_to_write_and_not_to_reply_fails_the_ticket(vocion, model):
    model.say({"operations": list(BOTH), "outcome": "no_reply", "reason": ""})
    assert take(vocion, code=1) == []
    assert (ticket(vocion)["state"], "both" in ticket(vocion)["reason"]) == ("failed", True)


def test_a_hosted_model_with_no_known_price_counts_towards_the_budget(vocion, model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", "openai/gpt-99-unheard-of")
    model.say(decision(*BOTH), Reply("A summary.", tokens=(1_000_000, 0)))
    vocion.write("inbox/a.eml", mail())
    assert "budget of $5" in vocion("work", "--once", code=1).stderr
