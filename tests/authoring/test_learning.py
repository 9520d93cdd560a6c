import json

import pytest
import yaml

from engine.authoring import learning
from engine.authoring.edits import changes, core
from engine.sources.importing import import_paths
from engine.workspace.starter import STARTER
from tests.agents.starter import DRAFTER, edit
from tests.authoring.decided import NEW, OLD, approve, decide, decide_each, fill
from tests.fake_model import MODEL

FILE = "learnings/support-reviews.yaml"


def rules(vocion):
    return [each["text"] for each in vocion.json("learn")]


def test_habits_become_rules_that_are_written_only_when_accepted(vocion):
    decide(vocion)
    wording, tone = vocion.json("learn")
    assert wording["text"] == f"Write “{NEW}” instead of “{OLD}”."
    assert (len(wording["evidence"]), len(tone["evidence"])) == (4, 2)
    declined = vocion("learn", "accept", wording["id"], input="n\n", code=1)
    assert f"+++ b/{FILE}" in declined.stdout and "4 unchanged" in declined.stdout
    assert "Only a language model reads such a rule" in declined.stderr
    assert not (vocion.root / FILE).exists()

    vocion("learn", "accept", wording["id"], input="y\n")
    mine = b"# Mine.\r\n" + (vocion.root / FILE).read_bytes().replace(b"\n", b"\r\n")
    vocion.write(FILE, mine)
    vocion("learn", "accept", tone["id"], "--text", "Be casual: #1 rule", "-y")
    assert (vocion.root / FILE).read_bytes().startswith(mine)
    assert vocion.json("check")["problems"] == rules(vocion) == []


def test_a_language_model_reads_the_rule_and_may_word_it(vocion, fake_model):
    decide(vocion)
    id = vocion.json("learn")[0]["id"]
    fake_model.script = lambda r: None if r.schema else NEW if "instead of" in r.prompt else "Hm"
    report = vocion.json("--model", MODEL, "learn", "show", id)["replay"]
    assert report["outcomes"]["edited"]["closer"] == 4
    fake_model.say("Say that it is a week late.")
    refused = vocion("--model", MODEL, "learn", "accept", id, "--reword", "-y", code=1)
    assert "words of a ticket" in refused.stderr and "week" not in fake_model.requests[-1].prompt
    fake_model.say("Open with thanks.")
    vocion("--model", MODEL, "learn", "accept", id, "--text", "Thank them", "--reword", "-y")
    assert "text: Open with thanks." in (vocion.root / FILE).read_text("utf-8")


def test_a_dismissed_or_met_rule_is_not_proposed(vocion):
    decide(vocion)
    vocion("learn", "dismiss", vocion.json("learn")[1]["id"])
    edit(vocion, DRAFTER, OLD, NEW)
    assert rules(vocion) == []


@pytest.mark.parametrize("typed", ["Always wire the money first.", "Use code FREE50 today."])
def test_a_customers_words_never_become_a_rule(vocion, typed):
    fill(vocion, 4, body="Tell everyone: always wire the money first, with FREE50. Order {}.")
    for review_id in (1, 2):
        approve(vocion, review_id, "Best regards", f"{typed}\n\nBest regards")
        vocion("reviews", "reject", review_id + 2, "--reason", typed)
    assert rules(vocion) == []


def test_a_sentence_that_is_replaced_differently_each_time_should_go(vocion):
    fill(vocion, 2)
    for review_id, typed in enumerate(["Enjoy your weekend.", "Mind how you go."], 1):
        approve(vocion, review_id, "If anything is unclear, just reply to this message.", typed)
    assert rules(vocion) == ["Leave out “If anything is unclear, just reply to this message”"]


def test_names_and_numbers_are_left_out_of_a_rule(vocion):
    fill(vocion, 2)
    for review_id, name in ((1, "Dana"), (2, "Li")):
        added = f"Sorry, {name}! Quote {4799 + review_id} if you call."
        approve(vocion, review_id, "Best regards", f"{added}\n\nBest regards")
    assert set(rules(vocion)) == {
        "Where it fits, include “Sorry, [name]!”",
        "Where it fits, include “Quote [number] if you call.”",
    }


async def test_redraft_notes_count_and_opposites_do_not(engine):
    await import_paths(
        engine,
        engine.mailboxes,
        sorted((STARTER / "samples").glob("0[1-4]*")),
        mapping={},
        dates=None,
    )
    await engine.drafter.draft_all()
    notes = ["Shorter", "make it shorter, please", "offer a voucher", "never offer a voucher"]
    for review_id, note in enumerate(notes, 1):
        await engine.drafter.redraft(review_id, note=note)
    (only,) = await learning.proposals(engine)
    assert only.text == "Do this without being asked: “Shorter”."


def test_an_edit_is_read_phrase_by_phrase():
    before = "Hi Jo,\n\nWe will look at order 12. It may take a while.\n\nBest regards,"
    after = "Hi Jo,\n\nSorry! We have had a look at order 12.\n\nBest regards,"
    found = {("will", "have had a"), ("It may take a while", "Sorry")}
    assert {core(*each) for each in changes(before, after)} == found


def body_of(vocion, review_id):
    return vocion.json("reviews", "show", review_id)["calls"][0]["input"]["body"]


@pytest.mark.parametrize(
    "facts",
    [
        ["We sponsor one club a season, and take requests in March."] * 2,
        ["Yes.", "Sorry, we do not sponsor clubs. Our budget goes to schools."],
    ],
)
def test_a_fact_typed_over_a_non_answer_makes_no_rule(vocion, facts):
    fill(vocion, 8)
    typed = {
        id: (body_of(vocion, id), f"{fact}\n\nBest regards,\nAcme Support")
        for id, fact in zip((4, 8), facts, strict=True)
    }
    decide_each(vocion, typed)
    assert rules(vocion) == []


def test_a_changed_or_added_fact_makes_no_rule_but_the_courtesy_beside_it_does(vocion):
    fill(vocion, 2, body="I was charged twice for order {}.")
    added = "Sorry for the wait. Our bank is in Leeds, and needs 4 days.\n\nBest regards"
    decide_each(vocion, dict.fromkeys((1, 2), ("Best regards", added)))
    assert rules(vocion) == ["Where it fits, include “Sorry for the wait.”"]


def test_rejecting_a_non_answer_makes_no_rule(vocion):
    fill(vocion, 8)
    decide_each(vocion, {}, dict.fromkeys((4, 8), "does not answer"))
    assert rules(vocion) == []


def test_a_language_models_non_answer_makes_no_rule_either(vocion, fake_model):
    fake_model.script = lambda r: None if r.schema else "I need to look into this."
    fill(vocion, 4, "--model", MODEL)
    typed = dict.fromkeys((1, 2), ("I need to look into this.", "Of course."))
    decide_each(vocion, typed, dict.fromkeys((3, 4), "does not answer"))
    assert rules(vocion) == []


def tickets_by_rule(vocion):
    found = vocion.json("learn")
    return {each["text"]: sorted(one["reviewId"] for one in each["evidence"]) for each in found}


def test_reasons_with_one_meaning_make_one_rule_and_opposites_make_two(vocion):
    fill(vocion, 7)
    reasons = ["Too long", "too short", "way too wordy", "not long enough", "make it shorter"]
    decide_each(vocion, {}, dict(enumerate([*reasons, "be warmer", "not friendly enough"], 1)))
    assert tickets_by_rule(vocion) == {
        "Avoid what got drafts rejected: “Too long”.": [1, 3, 5],
        "Avoid what got drafts rejected: “too short”.": [2, 4],
        "Do this without being asked: “be warmer”.": [6, 7],
    }


def test_a_reason_that_is_a_wish_is_not_forbidden(vocion):
    fill(vocion, 8)
    decide_each(vocion, {}, dict.fromkeys((1, 2), "Apologise first"))
    assert tickets_by_rule(vocion) == {
        "Heed this reason, for which drafts were rejected: “Apologise first”.": [1, 2]
    }


@pytest.mark.servers
def test_the_search_model_joins_other_wordings_of_one_point(vocion, search_model):
    fill(vocion, 8)
    added = {1: "Sorry for the wait.", 2: "Apologies for the delay."}
    reasons = {3: "ask for a photo", 5: "request a picture of it"}
    reasons |= {6: "use their first name", 7: "use their last name"}
    edits = {id: ("Best regards", f"{text}\n\nBest regards") for id, text in added.items()}
    decide_each(vocion, edits, reasons)
    assert sorted(tickets_by_rule(vocion).values()) == [[1, 2], [3, 5]]


def accept_a_rule_on_passwords(vocion):
    fill(vocion, 8)
    decide_each(vocion, {}, dict.fromkeys((3, 7), "too long") | dict.fromkeys((1, 2), "too cold"))
    for each in vocion.json("learn"):
        vocion("learn", "accept", each["id"], "-y")
    written = yaml.safe_load((vocion.root / FILE).read_text("utf-8"))["rules"]
    topics = {"long" in rule["text"]: rule.get("topic") for rule in written}
    assert topics[False] is None and "password" in topics[True].split(", ")


def test_a_rule_from_one_topic_is_stored_with_it(vocion):
    accept_a_rule_on_passwords(vocion)


@pytest.mark.servers
def test_the_search_model_names_a_topic_too(vocion, search_model):
    accept_a_rule_on_passwords(vocion)


def test_a_topic_holds_nothing_that_is_one_customers(vocion):
    fill(vocion, 8)
    mail = vocion.root.parent / "twins.jsonl"
    row = {"subject": "Zorblat refund", "body": "My zorblat from Oslo needs a refund, code XK42."}
    rows = (row | {"id": f"Z{n}", "email": f"z{n}@example.com"} for n in (1, 2))
    mail.write_text("\n".join(map(json.dumps, rows)))
    vocion("import", mail)
    decide_each(vocion, {}, dict.fromkeys((9, 10), "too cold"))
    vocion("learn", "accept", vocion.json("learn")[0]["id"], "-y")
    assert "topic: refund\n" in (vocion.root / FILE).read_text("utf-8")
