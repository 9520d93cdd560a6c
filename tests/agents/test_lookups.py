"""Chat about documents by their date and fields, and about the queue. The calls are made up."""

import pytest

from tests.agents.starter import BOTH, TOPICS, add_skill, add_source, decision, ticket, wire
from tests.fake_model import MODEL
from tests.support import take

ENDING = "They will sign in June."
CALLS = {
    "old.md": "---\ndate: 2025-01-10\nvalue: 900\n---\n# Discovery call: Alder\n\n"
    + "In the last discovery call we summarised the discovery.\n\n" * 3,
    "2025-03-02-birch.md": "# Discovery with Birch\n\nValue: $12,000\n\n"
    + "We talked. " * 400
    + f"\n\n{ENDING}",
    "renewal.md": "# Renewal call: Cedar\n\n**Date:** 4 April 2025\n\nAs in their discovery call.",
    "planned.md": "---\ndate: 2190-01-01\n---\n# Discovery call: Dogwood\n\nNot held yet.",
    "doubtful.md": "# Discovery call: Elm\n\nDate: 05/06/2025\n\nWhich month?",
    "mail.md": "From: kim@example.com\nSubject: Discovery call\nDate: 2024-01-01\n\nMy secret.",
}
NOTHING = dict.fromkeys(["words", "field", "value", "since", "until", "sort_by"], "")


@pytest.fixture(autouse=True)
def calls(vocion):
    add_source(vocion, "calls", "# About these notes\n\nThey are made up.")
    for name, text in CALLS.items():
        vocion.write(f"calls/{name}", text)
    vocion.write("agents/support/agent.yaml", _without_sources(vocion))


def _without_sources(vocion):
    lines = (vocion.root / "agents/support/agent.yaml").read_text().splitlines()
    return "\n".join(line for line in lines if not line.startswith("connectorSources"))


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("Summarize my last discovery call", "2025-03-02-birch.md"),
        ("Summarize my last discovery call briefly please", "2025-03-02-birch.md"),
        ("What did we promise on our most recent call, and to whom?", "renewal.md"),
        ("The latest call with Alder about pricing", "old.md"),
    ],
)
def test_the_last_document_of_a_kind_is_found_by_date_and_read_whole(vocion, question, document):
    turn = vocion.json("chat", "-m", question)
    assert [each["document"] for each in turn["citations"]] == [f"calls/{document}"]
    assert CALLS[document].strip().splitlines()[-1] in turn["answer"]


def test_a_skill_in_chat_summarises_that_document(vocion, fake_model):
    fake_model.say(decision("summarize_ticket", outcome="answer"), "June [1].")
    turn = vocion.json("--model", MODEL, "chat", "-m", "Summarize my last discovery call")
    assert ENDING in fake_model.requests[1].prompt and "Alder" not in fake_model.requests[1].prompt
    assert turn["citations"][0]["title"] == "Discovery with Birch, 2025-03-02"


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        ({"since": "1 March 2025", "until": "2025-04-04"}, ["renewal", "2025-03-02-birch"]),
        ({"field": "Value", "sort_by": "value"}, ["2025-03-02-birch", "old"]),
        ({"field": "value", "value": "900"}, ["old"]),
        ({"words": "discovery"}, ["planned", "2025-03-02-birch", "old", "mail", "doubtful"]),
    ],
)
def test_a_model_lists_documents_and_reads_one(vocion, fake_model, wanted, names):
    steps = decision("lookup:list_documents", "lookup:read_document", outcome="answer")
    last = f"calls: calls/{names[-1]}.md"
    fake_model.say(steps, NOTHING | {"ascending": False} | wanted, {"document": last}, "So.")
    vocion("--model", MODEL, "chat", "-m", "Which ones?")
    rows = [line for line in fake_model.requests[2].prompt.splitlines() if " | " in line]
    assert [row.partition(" | ")[0] for row in rows] == [f"calls: calls/{n}.md" for n in names]
    assert CALLS[f"{names[-1]}.md"].strip().splitlines()[-1] in fake_model.requests[3].prompt


def test_chat_sees_the_queue_but_not_what_was_skipped(vocion, fake_model):
    take(vocion)
    vocion.write("inbox/news.eml", "From: no-reply@example.org\nSubject: Private sale\n\nBuy.")
    vocion("work", "--once")
    subject = vocion.json("reviews", "list")[0]["title"].removeprefix("Re: ")
    said = vocion.json("chat", "-m", "What is waiting in the queue?")["answer"]
    assert "Waiting for a person: 1 review" in said and subject in said and "1 skipped" in said
    fake_model.say(decision("lookup:queue", outcome="answer"), "One.")
    vocion("--model", MODEL, "chat", "-m", "Who needs me?")
    assert subject in fake_model.requests[1].prompt
    assert "Private sale" not in said + fake_model.requests[1].prompt


def test_chat_sees_the_labels_in_the_queue(vocion):
    add_skill(vocion, "triage", labels=TOPICS)
    wire(vocion, skills=[*BOTH, "triage"])
    take(vocion)
    assert "topic: shipping" in vocion.json("chat", "-m", "How many shipping tickets?")["answer"]


def test_a_chat_about_one_ticket_sees_neither_the_queue_nor_others_mail(vocion, fake_model):
    take(vocion)
    fake_model.say(
        decision("lookup:list_documents", outcome="answer"), NOTHING | {"ascending": True}
    )
    about = ["--ticket", ticket(vocion)["id"], "-m", "And their first discovery call?"]
    vocion("--model", MODEL, "chat", *about)
    seen = "\n".join(each.prompt for each in fake_model.requests)
    assert "calls/old.md" in seen
    assert "lookup:queue" not in seen and "kim@" not in seen and "My secret" not in seen
