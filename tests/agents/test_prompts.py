"""What a language model is given: dates, the order of authority, and a customer's earlier mail."""

import time

import pytest
import yaml

from engine.agents import dates, earlier_mail
from tests.agents.starter import DRAFTER, calls, edit, shown
from tests.fake_model import MODEL
from tests.support import mail, take

PROMISE = "We will send your next order with free express delivery."
SUMMARY, REPLY = "Summarise the ticket", "Write the body of a reply"


@pytest.fixture
def asked(fake_model, monkeypatch):
    """The last prompt that holds some words."""
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    return lambda words: [r.prompt for r in fake_model.requests if words in r.prompt][-1]


def write_in(vocion, number, text="Can I order another teapot?", **headers):
    """Import a mail that begins a new ticket, and return its review's id."""
    given = {"Message_ID": f"<{number}@example.com>", "Subject": f"Matter {number}"}
    return max(each["id"] for each in take(vocion, mail(f"{text} ({number})", **given | headers)))


def answer(vocion, review_id, text):
    vocion("reviews", "answer", review_id, f"Hi Jo,\n\n{text}\n\nBest regards,\nAcme Support")


def test_the_starters_templates_are_hidden_from_a_language_model(vocion, asked):
    take(vocion)
    assert not any(word in asked(SUMMARY) + asked(REPLY) for word in ("{{", "template", "builtin"))
    edit(vocion, DRAFTER, "Best regards,", "Cheers,")
    vocion.write(DRAFTER, (vocion.root / DRAFTER).read_text("utf-8") + "\nUse no emoji.\n")
    vocion("replay")
    assert "Cheers" not in asked(REPLY) and "Use no emoji." in asked(REPLY)


def test_any_other_template_is_a_format_that_prose_and_the_note_outrank(vocion, asked):
    edit(vocion, DRAFTER, "## Only for builtin", "")
    take(vocion)
    vocion("reviews", "redraft", 1, "--note", "No greeting.")
    prompt = asked(REPLY)
    order = ["Thanks for getting in touch", "every other instruction comes first", "No greeting."]
    assert sorted(order, key=prompt.index) == order
    assert "No greeting." not in asked(SUMMARY)


def test_a_learned_rule_reaches_the_drafts_and_rewrites_on_its_topic(vocion, asked):
    rules = [{"id": "a", "text": "Mention the felt pads.", "topic": "teapot"}]
    learning = {"name": "style", "title": "Style", "description": "Learned.", "rules": rules}
    vocion.write("learnings/style.yaml", yaml.safe_dump(learning))
    review_id = write_in(vocion, 1)
    assert "felt pads" in asked(REPLY)
    vocion("reviews", "rewrite", review_id, "--note", "warmer")
    assert "felt pads" in asked("Make it warmer")
    write_in(vocion, 2, "Where is my invoice?")
    assert "felt pads" not in asked(REPLY)


def test_a_new_day_costs_a_replay_nothing_and_changes_only_the_drafters_prompt(
    vocion, asked, fake_model, monkeypatch
):
    take(vocion)
    summary, now = asked(SUMMARY), time.time
    assert f"Today is {dates.day(now())}." in asked(REPLY) and "November 2026" in asked(REPLY)
    vocion("replay")
    fake_model.requests.clear()
    monkeypatch.setattr(time, "time", lambda: now() + 86_400)
    vocion("replay")
    assert not fake_model.requests
    vocion("reviews", "redraft", 1)
    assert f"Today is {dates.day(now() + 86_400)}." in asked(REPLY) and asked(SUMMARY) == summary


def test_a_promise_reaches_that_customers_draft_and_nobody_elses(vocion, asked, fake_model):
    answer(vocion, write_in(vocion, 1, "My jug came late."), PROMISE)
    write_in(vocion, 2)
    assert PROMISE in asked(SUMMARY) and "My jug came late" in asked(SUMMARY)
    assert PROMISE in asked(REPLY) and "My jug came late" not in asked(REPLY)
    fake_model.requests.clear()
    write_in(vocion, 3, From="Jo <jo@example.net>")
    write_in(vocion, 4, Reply_To="other@example.net")
    write_in(vocion, 5, Reply_To="jo@example.com, other@example.net")
    assert fake_model.requests and not any(PROMISE in r.prompt for r in fake_model.requests)
    vocion("tickets", "forget", "jo@example.com")
    assert b"free express" not in (vocion.root / ".vocion/store.db").read_bytes()


def test_a_replay_sees_only_what_came_before(vocion, asked):
    write_in(vocion, 1)
    answer(vocion, write_in(vocion, 2), PROMISE)
    edit(vocion, DRAFTER, "Be warm", "Be kind")
    vocion("replay", shown(vocion)["ticketId"])
    assert PROMISE not in asked("Be kind")
    vocion("reviews", "redraft", 1)
    assert PROMISE in asked("Be kind")


def test_newer_mail_does_not_push_a_promise_out_of_a_small_models_room(vocion, asked):
    answer(vocion, write_in(vocion, 0), "The glaze varies. " * 200 + PROMISE)
    for number in range(1, 5):
        answer(vocion, write_in(vocion, number), "The lid is sold apart. " * 200)
    review = shown(vocion, write_in(vocion, 9))
    given = asked(REPLY).partition('<data name="our earlier')[2].partition("</data>")[0]
    assert PROMISE in given and len(given) < earlier_mail.LOCAL_ROOM
    assert len(calls(review)) == 3


def test_builtin_puts_a_promise_in_the_summary(vocion):
    answer(vocion, write_in(vocion, 1), f"Order #7001 was late. {PROMISE}")
    review = shown(vocion, write_in(vocion, 2))
    assert f"Promised on {dates.day(time.time())}: {PROMISE}" in review["summary"]
    assert "7001" not in review["body"]
    answer(vocion, review["id"], "Die nächste Kanne geht auf uns.")
    summary = shown(vocion, write_in(vocion, 3))["summary"]
    assert PROMISE in summary and "Kanne geht auf uns" in summary
    assert PROMISE not in shown(vocion, write_in(vocion, 4, From="sam@example.com"))["summary"]
