"""What `builtin` writes into a reply, with the search model and on keywords alone."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from engine.models.search import files, live
from tests.agents.starter import kinds, shown
from tests.support import mail, take

HIRE = "You can hire a tandem for £30 a day, and a helmet and a lock come with it."
ASKED = "Do you rent out bikes for two people?"


@pytest.fixture(params=["keywords", pytest.param("meaning", marks=pytest.mark.servers)])
def either_search(request):
    if request.param == "meaning":
        request.getfixturevalue("search_model")


def ask(vocion, text, number=1):
    sender = {"From": f"Jo <jo{number}@example.com>", "Message_ID": f"<{number}@example.com>"}
    reviews = take(vocion, mail(text, Subject="A question", **sender))
    return shown(vocion, max(each["id"] for each in reviews))


def headings(review):
    return [each["title"].split(",")[0] for each in review["passages"]]


def unanswered(review):
    return [flag["text"] for flag in review["flags"] if flag["kind"] == "unanswered"]


def examples(vocion):
    with closing(sqlite3.connect(vocion.root / ".vocion/store.db")) as db:
        return db.execute("SELECT question, fits FROM examples ORDER BY id").fetchall()


@pytest.fixture
def taught(vocion, either_search):
    """An answer that shares no word with its question, and was typed into one approved reply."""
    vocion.write("knowledge/answers/a.md", f"---\nanswer: a1\n---\n\n## Tandems\n\n{HIRE}\n")
    assert unanswered(ask(vocion, f"Hello,\n\n{ASKED}\n\nThanks,\nJo")) == [""]
    vocion("reviews", "approve", 1, "--edit", json.dumps({"body": f"Hi Jo,\n\n{HIRE}"}))


@pytest.mark.parametrize(
    "body",
    [
        "Do you sell gift cards for the shop?",
        "My account page is slow, and the order of the menu has changed.",
        "Please do not cancel my order.",
        "I tried to reset my password, and the page is blank.",
        "My order of self-cancelling indicators is the wrong colour.",
        "I was not charged twice, but the price is wrong.",
        "Can I add an item to my order?",
    ],
)
def test_a_near_miss_is_no_answer(vocion, either_search, body):
    review = ask(vocion, body)
    assert (review["passages"], kinds(review)) == ([], ["unanswered"])
    assert "need to look into this" in review["body"]


@pytest.mark.parametrize(
    ("asked", "used"),
    [("Wo kann ich das Fahrrad reparieren?", []), ("Wo kann ich das Fahrrad abholen?", ["Wo"])],
)
def test_an_english_search_trusts_only_the_same_words_in_german(vocion, either_search, asked, used):
    text = "## Wo kann ich das Fahrrad abholen?\n\nSie können es bei uns in der Werkstatt abholen."
    vocion.write("knowledge/de.md", text)
    review = ask(vocion, asked)
    assert [each.split()[0] for each in headings(review)] == used
    assert used or review["suggestions"][0]["document"] == "knowledge/de.md"


def test_a_near_miss_is_suggested(vocion, either_search):
    review = ask(vocion, "I tried to reset my password, and the page is blank.")
    assert review["suggestions"][0]["title"].startswith("Reset a password")
    assert review["suggestions"][0]["text"] not in review["body"]


def test_a_waiting_drafts_suggestions_follow_the_knowledge(vocion, either_search):
    before = ask(vocion, "I tried to reset my password, and the page is blank.")
    text = (vocion.root / "knowledge/account.md").read_text("utf-8")
    vocion.write("knowledge/account.md", text.replace("one hour", "two hours"))
    vocion("work", "--once")
    after = shown(vocion, 1)
    assert "two hours" in after["suggestions"][0]["text"]
    assert (after["hash"], after["stale"]) == (before["hash"], False)


@pytest.mark.parametrize("greeting", ["Hi", "hello there", "Dear Acme support team,"])
def test_a_greeting_does_not_swallow_the_start_of_the_message(vocion, greeting):
    review = ask(vocion, f"{greeting} I was charged twice, can you check?")
    assert headings(review) == ["Charged twice"]


def test_two_questions_get_two_answers(vocion, either_search):
    review = ask(
        vocion, "Hi,\n\nHow do I change my email address? And can I cancel an order?\n\nJo"
    )
    assert headings(review) == ["Change my email address", "Cancel an order"]
    assert all(each["text"] in review["body"] for each in review["passages"])
    assert unanswered(review) == []


@pytest.mark.parametrize(
    "other", ["Do you have this lamp in green?", "Also, the courier was rude to my neighbour."]
)
def test_a_question_that_is_left_open_is_flagged(vocion, either_search, other):
    review = ask(vocion, f"How do I change my email address? {other}")
    assert (headings(review), unanswered(review)) == (["Change my email address"], [other])


def test_the_story_around_a_question_is_not_answered(vocion, either_search):
    story = "Dear team,\n\nI hope you are well. I changed my email address last week."
    review = ask(vocion, f"{story} Where is my order? Can you check?\n\nKind regards,\nJo Roe")
    assert (headings(review), unanswered(review)) == (["Where is my order? Track a parcel"], [])


def test_an_approval_teaches_a_way_of_asking(vocion, taught):
    assert examples(vocion) == [(ASKED, 1)]
    review = ask(vocion, "Hi! Do you rent bikes for two people?", 2)
    assert HIRE in review["body"] and unanswered(review) == []
    assert HIRE not in ask(vocion, "Do you repair bikes?", 3)["body"]
    assert vocion.json("search", ASKED)[0]["text"] == HIRE


@pytest.mark.servers
@pytest.mark.parametrize("either_search", ["meaning"], indirect=True)
@pytest.mark.parametrize(
    ("loose", "close"),
    [
        ("Can we rent a two-seater bike?", "Can I rent a bike for two?"),
        ("My card was billed two times for one purchase", "I was charged twice for my order"),
    ],
)
def test_a_multilingual_model_needs_more_proof(vocion, taught, monkeypatch, loose, close):
    answer = headings(ask(vocion, loose, 2))
    monkeypatch.setattr(live.load(files.DEFAULT), "is_multilingual", True)
    review = ask(vocion, loose, 3)
    assert answer and not headings(review) and review["suggestions"]
    assert headings(ask(vocion, close, 4)) == answer


def test_a_rejection_teaches_a_way_that_is_not(vocion, taught):
    doubtful = "Do you rent out bikes for two people with a dog?"
    assert HIRE in ask(vocion, doubtful, 2)["body"]
    vocion("reviews", "reject", 2)
    assert HIRE not in ask(vocion, doubtful, 3)["body"]


def test_editing_an_answer_out_counts_as_a_rejection(vocion, taught):
    ask(vocion, ASKED, 2)
    vocion("reviews", "approve", 2, "--edit", json.dumps({"body": "Not in winter, sorry."}))
    assert examples(vocion)[1:] == [(ASKED, 0)]


async def test_an_undone_decision_teaches_nothing(vocion, taught, engine):
    review_id = (await asyncio.to_thread(ask, vocion, ASKED, 2))["id"]
    await engine.reviews.reject(review_id)
    assert len(examples(vocion)) == 2
    await engine.reviews.undo(review_id)
    assert len(examples(vocion)) == 1


def test_forgetting_a_customer_erases_their_question(vocion, taught):
    vocion("search", ASKED)
    vocion("tickets", "forget", "jo1@example.com")
    assert examples(vocion) == []
    assert b"rent out" not in (vocion.root / ".vocion/store.db").read_bytes()
    assert HIRE not in ask(vocion, ASKED, 2)["body"]


def test_an_answer_is_given_whole(vocion, either_search):
    text = f"{HIRE}\n\nBring some proof of your address, and leave a deposit at the counter."
    vocion.write("knowledge/answers/a.md", f"---\nanswer: a1\n---\n\n## Hire a tandem\n\n{text}\n")
    assert text in ask(vocion, "Can I hire a tandem for a day?")["body"]
