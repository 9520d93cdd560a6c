"""How a replay grades: by meaning, by a judge and by a rejection's reason."""

import re

import pytest

from engine.authoring.meaning import Meaning
from engine.authoring.reasons import heeded
from engine.authoring.results import is_noise
from engine.models.search import files, live
from tests.agents.starter import DRAFTER, edit
from tests.authoring.decided import OLD, decide_each, fill
from tests.fake_model import MODEL, PAID_MODEL, Reply

APOLOGIES = [
    "Sorry!",
    "My apologies, that should not have happened.",
    "We really regret the inconvenience, and apologise.",
]
DRAFT = "Hi Jo,\n\nYour parcel left the warehouse on Monday. It should be with you this week."


@pytest.fixture(params=["keywords", pytest.param("meaning", marks=pytest.mark.servers)])
def measured_by(request):
    if request.param == "meaning":
        request.getfixturevalue("search_model")
    return request.param


@pytest.fixture
def meaning(measured_by):
    return Meaning(live.load(files.DEFAULT) if measured_by == "meaning" else None)


def test_three_apologies_in_other_words_favour_a_fourth(measured_by, vocion):
    fill(vocion, 3)
    decide_each(vocion, {n: (OLD, f"{each} {OLD}") for n, each in enumerate(APOLOGIES, 1)})
    vocion("replay")
    edit(vocion, DRAFTER, OLD, f"I am so sorry for the trouble that this has caused you. {OLD}")
    report = vocion.json("replay")
    edited = report["outcomes"]["edited"]
    assert (edited["closer"], report["slipped"], report["measuredBy"]) == (3, 0, measured_by)
    assert edited["distanceAfter"] > edited["distanceBefore"]
    assert edited["meaningDistanceAfter"] == 0 < edited["meaningDistanceBefore"]
    said = vocion("replay").stdout
    assert edited["withinNoise"] and "within the noise" in said
    assert ("no search model" in said) == (measured_by == "keywords")

    edit(vocion, DRAFTER, "I am so sorry for the trouble that this has caused you.", "It is sunny.")
    assert vocion.json("replay")["outcomes"]["edited"]["further"] == 3


def test_an_opening_apology_counts_though_the_draft_has_a_later_one(meaning):
    old = f"{DRAFT} I am sorry that it is late."
    new = old.replace("Your", "We apologise for the inconvenience. Your")
    for each in APOLOGIES:
        approved = old.replace("Your", f"{each} Your")
        assert meaning.gap(new, approved) == 0 < meaning.gap(old, approved)


def test_a_replayed_draft_is_checked_as_one_in_the_queue_is(vocion, fake_model):
    fill(vocion, 1)
    decide_each(vocion, {1: (OLD, f"Sorry! {OLD}")})
    claim = "Sorry! I have cancelled your order."
    fake_model.script = lambda asked: None if asked.schema else claim
    [result] = vocion.json("replay", "--to-model", MODEL, "--no-judge")["results"]
    assert "not-done" in [flag["kind"] for flag in result["newFlags"]]
    assert (result["verdict"], result["decidedBy"]) == ("further", "risk")


def test_a_figure_or_a_denial_is_no_rewording(meaning):
    fact = "You can return it within 30 days for a refund."
    for other in (fact.replace("30", "60"), fact.replace("can", "cannot"), "The shop is in Leeds."):
        assert meaning.closeness(fact, other) < 0.35
    assert meaning.closeness(fact, "For a refund, you can return it within 30 days.") > 0.9
    assert meaning.closeness("Sorry about that.", "Sorry that we cannot refund it.") < 0.5
    assert meaning.gap(fact, f"Okay. {fact}") == 0 < meaning.gap(fact, f"No. {fact}")
    reworded = meaning.closeness(fact, "Send it back in 30 days and you get your money back.")
    assert (reworded > 0.7) == (meaning.label == "meaning")


@pytest.mark.parametrize(
    ("reason", "better"),
    [
        ("Way too wordy", "Hi Jo,\n\nIt arrives this week."),
        ("too short", f"{DRAFT} The courier will text you an hour before."),
        ("Too formal.", DRAFT.replace("It should", "It'll")),
        ("sounds cold", f"{DRAFT} Have a lovely week."),
        ("Didn't apologise", f"{DRAFT} Sorry for the wait."),
        ("should mention the tracking link", f"{DRAFT} Your tracking link is in your account."),
        ("Don't mention the warehouse", DRAFT.replace("left the warehouse", "went out")),
        ("we do not deliver on Monday", DRAFT.replace(" on Monday", "")),
    ],
)
def test_a_reason_tells_the_better_draft(meaning, reason, better):
    assert heeded(meaning, reason, DRAFT, better) > 0 > heeded(meaning, reason, better, DRAFT)
    assert heeded(meaning, reason, DRAFT, DRAFT.replace("Jo", "Joanna")) == 0
    assert heeded(meaning, "spam", DRAFT, better) == 0


@pytest.mark.parametrize(
    ("gains", "noise"),
    [
        ([9] * 5, True),
        ([1] * 6, False),
        ([5] * 7 + [-5] * 3, True),
        ([90] + [1] * 4, True),
        ([1] * 15 + [-5] * 2, False),
        ([1] * 15 + [-9] * 2, True),
    ],
)
def test_noise(gains, noise):
    assert is_noise(gains) == is_noise([-each for each in gains]) == noise


def judging(asked):
    return "better" in (asked.schema or {}).get("properties", {})


def for_the_polite(asked):
    if judging(asked):
        first = re.search(r'name="draft A">(.*?)</data>', asked.prompt, re.S)[1]
        return {"reason": "It is polite.", "better": "A" if "Much obliged" in first else "B"}
    return None


def test_a_judge_must_agree_with_itself_in_both_orders(vocion, fake_model):
    def replayed(model):
        report = vocion.json("replay", "--judge", model)
        rows = sorted(report["results"], key=lambda each: each["reviewId"])
        return [(row["verdict"], row["decidedBy"], row["judge"]["prefers"]) for row in rows]

    fill(vocion, 3)
    decide_each(vocion, {1: ("Hi", "Hello"), 2: ("", "")}, {3: "Not how we talk"})
    edit(vocion, DRAFTER, OLD, "Much obliged")
    assert vocion.json("replay", "--judge", MODEL, "--estimate")["judgeCalls"] == 6
    fake_model.script = for_the_polite
    closer = "closer", "judge", "new"
    assert replayed(MODEL) == [closer, ("changed", "judge", "new"), closer]
    prompts = "".join(each.prompt for each in fake_model.requests)
    assert len(fake_model.requests) == 6 and prompts.count('name="passage [1]"') == 6
    assert prompts.count("Not how we talk") == 2 and prompts.count('name="approved reply"') == 4

    fake_model.script = lambda asked: {"reason": "It came first.", "better": "A"}
    further = "further", "meaning", "tie"
    assert replayed("openai/biased")[:2] == [further, further]
    fake_model.script = lambda asked: "No JSON today."
    assert replayed("openai/broken")[0] == ("further", "meaning", "failed")
    fake_model.script = lambda asked: Reply("No", 401)
    assert "refused the key" in vocion("replay", "--judge", "openai/locked", code=1).stderr


def test_two_models_stand_side_by_side_with_their_real_cost(vocion, fake_model):
    def script(asked):
        if asked.schema or asked.body["model"] == "fake":
            return for_the_polite(asked)
        return "Much obliged."

    fill(vocion, 6)
    decide_each(vocion, dict.fromkeys(range(1, 7), ("Hi", "Hello")))
    fake_model.script = script
    compare = "replay", "--from-model", MODEL, "--to-model", PAID_MODEL
    said = vocion(*compare).stdout
    assert "COST A TICKET  TIME A TICKET" in said and "beyond the noise" in said
    free, paid = vocion.json(*compare)["models"]  # The cache must not make this one look free.
    assert [(each["model"], each["better"]) for each in (free, paid)] == [
        (MODEL, 0),
        (PAID_MODEL, 6),
    ]
    assert free["costUsdPerTicket"] == 0 and free["secondsPerTicket"] > 0
    assert paid["costUsdPerTicket"] == pytest.approx(3 * (100 * 0.15 + 20 * 0.6) / 1e6)
