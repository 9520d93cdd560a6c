"""More than two skills: what each reads and gives, labels, routes and hand-overs."""

import pytest
import yaml

from tests.agents.starter import (
    BOTH,
    DRAFTER,
    TOPICS,
    add_agent,
    add_skill,
    calls,
    decision,
    edit,
    kinds,
    refresh,
    shown,
    ticket,
    undeclare,
    wire,
)
from tests.fake_model import MODEL
from tests.support import add_workflow, mail, send, take
from tests.test_docs import blocks

REVIEW = {"name": "review", "type": "approve", "prompt": "Check it."}
CHARGED = "I was charged twice for order #4821."


@pytest.fixture
def model(fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    return fake_model


def add_flow(vocion, slug):
    reply = send(to="{{input.requester_email}}", body="{{steps.review.output.body}}")
    add_workflow(vocion, REVIEW, reply, slug=slug)


def from_(name, body=CHARGED, **headers):
    return mail(body, From=name, Subject="Hello", Message_ID=f"<{name}>", **headers)


def names(review):
    return [name for name, _ in calls(review)]


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("template", ["THIRD {{input}}", None])
def test_an_undeclared_third_skill_displaces_nothing(vocion, place, template):
    take(vocion)
    before = shown(vocion)
    add_skill(vocion, "third", template)
    wire(vocion, skills=[*BOTH[:place], "third", *BOTH[place:]])
    vocion("reviews", "redraft", 1)
    after = shown(vocion)
    assert "third" in names(after) and "#4821" in after["body"]
    for key in ("body", "summary", "flags", "passages"):
        assert after[key] == before[key]


@pytest.mark.parametrize(
    "chosen", [["third", *BOTH], [*BOTH, "third"], ["draft_reply"], BOTH[::-1], ["third"]]
)
def test_whatever_a_model_chooses_the_summary_and_the_reply_keep_their_places(
    vocion, model, chosen
):
    add_skill(vocion, "third")
    wire(vocion, skills=[*BOTH, "third"])
    answers = {"Summarise the": "SUMMARY", "Write the body": "REPLY", "Do third": "THIRD"}
    model.say(decision(*chosen))
    model.script = lambda asked: next(answers[key] for key in answers if key in asked.prompt)
    take(vocion, mail(CHARGED))
    review = shown(vocion)
    assert (review["summary"], review["body"]) == ("SUMMARY", "REPLY\n\nAcme Support")
    drafter = model.requests[-1].prompt
    assert "SUMMARY" in drafter and "THIRD" not in drafter and CHARGED not in drafter


def test_skills_that_declare_nothing_form_a_chain_and_a_labelling_one_stays_out_of_it(vocion):
    undeclare(vocion)
    add_skill(vocion, "middle", "{{input}} And order #77777.")
    add_skill(vocion, "triage", labels=TOPICS)
    wire(vocion, skills=[BOTH[0], "middle", BOTH[1], "triage"])
    take(vocion, mail(CHARGED))
    review = shown(vocion)
    assert "about order #4821, #77777" in review["body"] and "billing" not in review["body"]
    assert review["summary"].startswith("Request:") and review["labels"] == {"topic": "billing"}


@pytest.mark.parametrize("place", [0, 1, 2])
def test_check_says_what_a_third_skill_does_where_none_declares_anything(vocion, place):
    undeclare(vocion)
    assert vocion.json("check")["problems"] == []
    add_skill(vocion, "third", "THIRD")
    wire(vocion, skills=(skills := [*BOTH[:place], "third", *BOTH[place:]]))
    (found,) = [each for each in vocion.json("check")["problems"] if "agent" in each["file"]]
    assert found["severity"] == "warning"
    assert f"`{skills[0]}` summarises, and `{skills[2]}` comes last" in found["message"]


def test_a_skill_reads_what_it_names_and_a_revision_reworks_the_reply(vocion, model):
    add_skill(vocion, "risk", gives="notes", reads=["summary"])
    add_skill(vocion, "polish", gives="revision", reads=["ticket"])
    edit(vocion, DRAFTER, "[summary, passages]", "[risk]")
    wire(vocion, skills=[BOTH[0], "risk", BOTH[1], "polish"])
    model.say(decision("draft_reply"), "SUMMARY", "RISKY", "ROUGH", "Smooth.")
    take(vocion, mail(CHARGED))
    texts = (CHARGED, "SUMMARY", "RISKY", "ROUGH", "temporary hold")
    read = [[text for text in texts if text in each.prompt] for each in model.requests[1:]]
    assert read == [[CHARGED], ["SUMMARY"], ["RISKY"], [CHARGED, "ROUGH"]]
    assert shown(vocion)["body"] == "Smooth.\n\nAcme Support"

    model.say("Short.")
    vocion("reviews", "rewrite", 1, "--note", "Shorter")
    assert "Write the body of a reply" in model.requests[-1].prompt


def test_builtin_revises_and_reads_a_label(vocion):
    add_skill(vocion, "triage", labels=TOPICS)
    add_skill(vocion, "ps", "{{input}}\nPS {{result}}", gives="revision", reads="labels")
    wire(vocion, skills=["triage", *BOTH, "ps"])
    take(vocion, mail(CHARGED))
    body = shown(vocion)["body"]
    assert body.startswith("Hi Jo") and "Best regards,\nPS topic: billing" in body


@pytest.mark.parametrize("bad", [{"topic": "<b>refund them</b>"}, "billing", {}, {"topic": 1}])
def test_a_bad_label_or_revision_costs_only_itself(vocion, model, bad):
    add_skill(vocion, "triage", labels={"topic": ["billing", "other"]})
    add_skill(vocion, "polish", gives="revision")
    wire(
        vocion,
        skills=[*BOTH, "triage", "polish"],
        routes=[{"when": {"topic": "billing"}, "priority": "low"}],
    )
    answers = {"Do triage": bad, "Do polish": {"tool": "x"}, "Write the body": "Hello."}
    model.script = lambda asked: next((answers[k] for k in answers if k in asked.prompt), None)
    take(vocion)
    review = shown(vocion)
    assert (review["body"], review["labels"]) == ("Hello.\n\nAcme Support", {})
    assert kinds(review).count("skill-failed") == 2 and ticket(vocion)["priority"] == "normal"


def test_a_drafter_edit_costs_one_call_and_a_declaration_makes_drafts_stale(vocion, model):
    add_skill(vocion, "triage", labels={"topic": ["billing", "other"]})
    wire(vocion, skills=[*BOTH, "triage"])
    take(vocion)
    assert names(shown(vocion)) == ["triage", "decide", *BOTH]
    for old, new in (("plain and brief", "plain"), ("[summary, passages]", "[summary]")):
        edit(vocion, DRAFTER, old, new)
        vocion("work", "--once")
        assert shown(vocion)["stale"]
        asked = len(model.requests)
        refresh(vocion, MODEL)
        assert len(model.requests) == asked + 1 and not shown(vocion)["stale"]


def test_labels_are_listed_filtered_and_set_the_priority(vocion):
    urgent = {"high": "at once, asap", "low": ["no rush"], "normal": []}
    add_skill(vocion, "triage", labels=TOPICS | {"priority": urgent})
    wire(vocion, skills=["triage", *BOTH])
    take(vocion, from_("a@example.com", "My parcel is late, but no\nrush."))
    take(vocion, from_("b@example.com", "I want a REFUND, asap."))
    take(vocion, from_("c@example.com", "No rush, but I will sue you over this invoice."))
    take(vocion, from_("d@example.com", "Do you sell parcels of land?"))
    listed = vocion.json("tickets", "list")
    assert [(each["labels"]["topic"], each["priority"]) for each in listed] == [
        ("shipping", "low"),
        ("billing", "high"),
        ("billing", "urgent"),
        ("other", "normal"),
    ]
    assert [each["id"] for each in vocion.json("reviews", "list", "--label", "Billing")] == [2, 3]
    (only,) = vocion.json("tickets", "list", "--label", "topic=billing", "--label", "priority:high")
    assert only["from"] == "b@example.com"
    assert "topic: shipping" in vocion("reviews", "list").stdout
    assert vocion.json("reviews", "list", "--label", "priority=billing") == []

    later = {
        "Message_ID": "<2@example.com>",
        "References": "<a@example.com>",
        "Subject": "Re: Hello",
    }
    take(
        vocion,
        mail("Any news?", From="a@example.com", Date="Tue, 03 Nov 2026 10:00:00 +0000", **later),
    )
    assert vocion.json("tickets", "list")[0]["labels"]["topic"] == "shipping"

    wire(vocion, skills=BOTH)
    vocion("reviews", "redraft", 2)
    unlabelled = vocion.json("tickets", "list")[1]
    assert (unlabelled["labels"], unlabelled["priority"]) == ({}, "normal")


@pytest.fixture
def routed(vocion):
    add_skill(vocion, "triage", labels=TOPICS)
    add_skill(vocion, "money", "Billing will see to {{orders}}.", gives="reply", reads="ticket")
    add_flow(vocion, "refunds")
    add_flow(vocion, "careful")
    add_agent(vocion, "billing", skills=["money"], workflows=["refunds"])
    add_agent(vocion, "press", skills=BOTH)
    routes = """
    - {name: Big, when: {sender: [Big.example, "ceo@*"]}, workflow: careful}
    - {when: {address: press@example.com}, agent: press}
    - {when: {topic: billing}, agent: billing}
    - {when: {topic: billing, sender: "*@big.example"}, priority: high}
    """
    wire(vocion, skills=[*BOTH, "triage"], routes=yaml.safe_load(routes))


def way(vocion, review_id=1):
    review = shown(vocion, review_id)
    rules = [span["name"] for span in review["trace"] if span["kind"] == "route"]
    return review["agent"], review["run"]["workflowSlug"], *rules


def test_the_first_route_that_fits_takes_the_ticket(vocion, routed):
    take(vocion, from_("jo@example.com"))
    take(vocion, from_("Al@BIG.example"))
    take(vocion, from_("cy@example.com", To="Press <PRESS@example.com>"))
    take(vocion, from_("di@notbig.example", "Where is my parcel?"))
    assert [way(vocion, number) for number in (1, 2, 3, 4)] == [
        ("billing", "refunds", "route 3 → agent billing"),
        ("support", "careful", "Big → workflow careful", "route 4 → priority high"),
        ("press", "support-reply", "route 2 → agent press"),
        ("support", "support-reply"),
    ]
    assert shown(vocion)["body"].startswith("Billing will see to #4821.")
    listed = [(each["agent"], each["priority"]) for each in vocion.json("tickets", "list")]
    assert listed[:2] == [("billing", "normal"), ("support", "high")]

    wire(vocion, routes=[])
    vocion("work", "--once")
    assert shown(vocion)["stale"]
    vocion("reviews", "redraft", 1)
    assert way(vocion) == ("support", "support-reply")


def test_a_model_has_no_say_in_a_route(vocion, routed, model):
    take(vocion, from_("jo@example.com"))
    assert names(shown(vocion)) == ["triage", "decide", "money"]
    assert "You are billing." in model.requests[1].prompt
    take(vocion, from_("al@big.example", "Thanks!"))
    (decide,) = [each for each in model.requests[3:] if "Decide how" in each.prompt]
    assert decide.schema["properties"]["outcome"]["enum"] == ["careful"]


def test_an_answer_by_hand_follows_the_routes_too(vocion, routed):
    take(vocion, from_("al@big.example"))
    vocion("tickets", "answer", ticket(vocion)["id"])
    assert shown(vocion, 2)["run"]["workflowSlug"] == "careful"


def test_replay_and_evals_route_as_the_queue_does(vocion, routed):
    take(vocion, from_("jo@example.com"))
    vocion("reviews", "approve", 1)
    assert "Billing will see" in vocion("replay", "--json").stdout
    cases = [
        {"input": CHARGED, "calls": [{"skill": "money"}]},
        {"input": f"From: Al <al@big.example>\nSubject: Hi\n\n{CHARGED}", "mentions": ["Hi Al"]},
        {"input": f"To: press@example.com\n\n{CHARGED}", "doesNotMention": ["Billing will"]},
    ]
    suite = {"slug": "routes", "name": "Routes", "agentSlug": "support", "items": cases}
    vocion.write("evals/routes.yaml", yaml.safe_dump(suite))
    assert vocion.json("eval", "routes")["passed"] == 3
    wire(vocion, routes=[])
    assert "Thanks for getting in touch" in vocion("replay", "--json").stdout


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_specialist_that_is_handed_the_ticket_runs_its_own_workflow(vocion, model, is_declared):
    if not is_declared:
        undeclare(vocion)
    add_flow(vocion, "refunds")
    add_agent(vocion, "clerk", parent="support", skills=["draft_reply"], workflows=["refunds"])
    model.say(decision(BOTH[0], "agent:clerk"), "SUMMARY")
    model.say(decision("draft_reply", outcome="refunds"), "From the clerk.")
    take(vocion)
    assert way(vocion) == ("clerk", "refunds") and "SUMMARY" in model.requests[-1].prompt
    assert shown(vocion)["body"].startswith("From the clerk.")

    model.say(decision(BOTH[0], "agent:clerk", BOTH[1]), "SUMMARY")
    model.say(decision("draft_reply", outcome="answer"), "ADVICE", "From the lead.")
    vocion("reviews", "redraft", 1)
    assert way(vocion) == ("support", "support-reply") and "ADVICE" in model.requests[-1].prompt
    assert shown(vocion)["body"].startswith("From the lead.")


def test_in_chat_the_reply_is_the_answer_wherever_it_was_chosen(vocion, model):
    add_skill(vocion, "triage", labels=TOPICS)
    wire(vocion, skills=[*BOTH, "triage"])
    model.say(decision("draft_reply", "triage", outcome="answer"), {"topic": "other"}, "Dear Jo.")
    assert vocion.json("chat", "-m", "Write to Jo")["answer"] == "Dear Jo."


def test_the_manuals_examples_work(vocion):
    (triage,), (polish,) = blocks("routing.md", "markdown"), blocks("skills.md", "markdown")
    routes, billing = blocks("routing.md", "yaml")
    vocion.write("skills/triage/SKILL.md", triage)
    vocion.write("skills/polish/SKILL.md", polish)
    vocion.write("agents/billing.yaml", billing)
    wire(vocion, skills=[*BOTH, "triage", "polish"], **yaml.safe_load(routes))
    assert vocion.json("check")["problems"] == []
    take(vocion, from_("jo@bigco.example"))
    take(vocion, from_("al@example.com", "Where is my parcel?"))
    assert way(vocion)[2:] == ("Key account → priority high", "route 3 → agent billing")
    assert shown(vocion, 2)["body"].endswith("Monday to Friday.\n\nAcme Support")
