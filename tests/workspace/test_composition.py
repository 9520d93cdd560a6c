"""What `check` says of declarations and routes: the file, the line and the cure."""

import pytest

from tests.agents.starter import (
    BOTH,
    DRAFTER,
    SUMMARISER,
    TOPICS,
    add_agent,
    add_skill,
    edit,
    undeclare,
    wire,
)
from tests.support import add_workflow, send

AGENT, THIRD = "agents/support/agent.yaml", "skills/third/SKILL.md"


def said(vocion, severity):
    """Each problem of a severity, as its file, the text of its line, and its message."""
    found = vocion.json("check", code=2 if severity == "error" else 0)["problems"]
    return [
        (file, (vocion.root / file).read_text().split("\n")[each["line"] - 1], each["message"])
        for each in found
        if (file := each["file"]) and each["severity"] == severity
    ]


@pytest.mark.parametrize(
    ("keys", "line", "cure"),
    [
        ({"gives": "lables"}, "gives", "'labels'"),
        ({"reads": ["ticket", "sumary"]}, "sumary", "Did you mean `summary`?"),
        ({"give": "reply"}, "give", "Did you mean `gives`?"),
        ({"Reads": ["ticket"]}, "Reads", "Did you mean `reads`?"),
        ({"reads": "ticket, sumary"}, "sumary", "no `sumary` to read"),
        ({"labels": {"topic": {"type": "string", "enum": ["a"]}}}, "topic", "values alone"),
        ({"labels": {"topic": {"a": ["*fund"], "b": []}}}, "topic", "only for an ending"),
        ({"labels": {"topic": {"a": ["refund"], "b": "*"}}}, "topic", "fallback"),
        ({"reads": ["third"]}, "third", "its own result"),
        ({"gives": "labels"}, "gives", "names none"),
        ({"gives": "reply", "labels": TOPICS}, "labels", "Write `gives: labels`"),
        ({"labels": TOPICS, "reads": "reply"}, "reads", "written after the labels"),
        ({"labels": {"topic": []}}, "topic", "no values"),
        ({"labels": {"topic": "billing"}}, "topic", "must be a list"),
        ({"labels": {"Topic Area": ["a"]}}, "Topic", "Use only a-z"),
        ({"labels": {"sender": ["a"]}}, "sender", "Rename"),
        ({"labels": {"topic": ["a\x1b[2J"]}}, "topic", "one line"),
        ({"labels": {"priority": ["p1"]}}, "priority", "low, normal, high, urgent"),
        ({"labels": {"topic": {"a": [], "b": None}}}, "topic", "all but one"),
        ({"labels": {"type": "object", "properties": {"a": {"enum": ["b"]}}}}, "type", "list"),
    ],
)
def test_a_bad_declaration(vocion, keys, line, cure):
    add_skill(vocion, "third", **keys)
    file, text, message = said(vocion, "error")[0]
    assert file == THIRD and line in text and cure in message


@pytest.mark.parametrize(
    ("keys", "skills", "cure"),
    [
        ({}, BOTH[::-1], "List `summarize_ticket` before `draft_reply`."),
        ({"gives": "revision"}, [BOTH[0], "third", BOTH[1]], "List `draft_reply` before `third`."),
        ({"gives": "revision"}, [BOTH[0], "third"], "no skill here has `gives: reply`"),
        ({"reads": "labels"}, [*BOTH, "third"], "no skill here has `gives: labels`"),
        ({"reads": BOTH[0]}, ["third", BOTH[1]], "which this agent does not have"),
        ({"gives": "summary"}, ["third", *BOTH], "both give the summary"),
        ({"labels": TOPICS, "reads": BOTH[1]}, [*BOTH, "third"], "waits for `draft_reply`"),
        ({"labels": TOPICS}, [BOTH[0], "third"], "none of these skills gives the reply"),
    ],
)
def test_an_impossible_order(vocion, keys, skills, cure):
    add_skill(vocion, "third", "Text", **keys)
    wire(vocion, skills=skills)
    file, _, message = said(vocion, "error")[0]
    assert file == AGENT and cure in message


@pytest.mark.parametrize(
    ("route", "cure"),
    [
        ("{when: {topc: billing}, priority: high}", "Did you mean `topic`?"),
        ("{when: {topic: Billing}, priority: high}", "Did you mean `billing`?"),
        ("{when: {topic: }, priority: high}", "has no value"),
        ("{when: {sender: Jo}, priority: high}", "is no address"),
        ("{when: {sender: @example.org}, priority: high}", "as in '@example.org'"),
        ("{when: {sender: [a.example, *@b.example]}, priority: high}", "as in '*@b.example'"),
        ("{when: {}, priority: high}", "no condition"),
        ("{priority: high}", "is missing"),
        ("{when: {topic: billing}}", "does nothing"),
        ("{when: {topic: billing}, agnet: idle}", "Did you mean `agent`?"),
        ("{when: {topic: billing}, priority: top}", "'urgent'"),
        ("{when: {topic: billing}, agent: idel}", "Did you mean `idle`?"),
        ("{when: {topic: billing}, agent: idle}", "Set `active: true`"),
        ("{when: {topic: billing}, agent: bare}", "no skill that gives the reply"),
        ("{when: {topic: billing}, agent: back}", "lead back"),
        ("{when: {topic: billing}, workflow: nope}", "unknown workflow"),
        ("{when: {topic: billing}, workflow: flow}", "Set `status: active`"),
    ],
)
def test_a_bad_route(vocion, route, cure):
    add_skill(vocion, "third", labels=TOPICS)
    wire(vocion, skills=[*BOTH, "third"])
    add_agent(vocion, "idle", active=False, skills=BOTH)
    add_agent(vocion, "bare")
    add_agent(vocion, "back", routes=[{"when": {"sender": "*"}, "agent": "support"}])
    add_workflow(vocion, send(), status="draft")
    fine = "{when: {sender: '@example.com'}, priority: low}"
    vocion.write(AGENT, f"{(vocion.root / AGENT).read_text()}routes:\n- {fine}\n- {route}\n")
    ((_, text, message),) = [each for each in said(vocion, "error") if each[0] == AGENT]
    assert text == f"- {route}" and cure in message


def test_a_tag_that_is_always_empty(vocion):
    assert said(vocion, "warning") == []
    edit(vocion, DRAFTER, "Best regards,", "About {{ subject }}")
    edit(vocion, SUMMARISER, "Order: {{orders}}", "{{#passage}}x{{/passage}} {{result}}")
    assert [
        (file, message.split()[0], "{{" in text) for file, text, message in said(vocion, "warning")
    ] == [
        (DRAFTER, "{{subject}}", True),
        (SUMMARISER, "{{passage}}", True),
        (SUMMARISER, "{{result}}", True),
    ]
    edit(vocion, DRAFTER, "[summary, passages]", "[summary, passages, ticket]")
    assert DRAFTER not in [file for file, _, _ in said(vocion, "warning")]


def test_undeclared_skills_in_the_wrong_order_show_in_their_tags(vocion):
    undeclare(vocion)
    assert said(vocion, "warning") == []
    wire(vocion, skills=BOTH[::-1])
    (_, _, order), (file, _, tag) = said(vocion, "warning")
    assert "`summarize_ticket` comes last" in order
    assert file == DRAFTER and "makes it the summariser" in tag


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({}, "no reply uses this skill's result"),
        ({"gives": "reply"}, "never `third`"),
        ({"labels": {"topic": ["billing"]}}, "`builtin` labels by words"),
    ],
)
def test_a_skill_that_would_do_nothing(vocion, keys, why):
    add_skill(vocion, "third", "Text", **keys)
    wire(vocion, skills=[*BOTH, "third"])
    ((_, _, message),) = said(vocion, "warning")
    assert why in message
