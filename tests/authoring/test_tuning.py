"""Tuning, against a simulated reviewer and a scripted model."""

import asyncio
import random
import threading

import pytest

from engine.authoring.past import PastReply, Usage
from engine.authoring.tuning.privacy import PrivacyCheck
from engine.authoring.tuning.proposing import SkillEdit, applied
from engine.domain.message import StoredMessage
from engine.domain.outcome import Outcome
from engine.domain.run import Plan, RunKind
from engine.domain.ticket import Ticket
from tests.agents.starter import DRAFTER, edit
from tests.console.driver import console
from tests.fake_model import MODEL, Reply
from tests.simulated.model import APOLOGISE, OFFER, ScriptedModel
from tests.simulated.reviewer import (
    HABITS,
    NOISE,
    Reviewer,
    import_rows,
    review,
    sent_history,
    tickets,
)
from tests.support import audit

CUT_THE_OFFER = f"Leave out “{OFFER}”"


@pytest.fixture
def model(vocion, fake_model):
    vocion("connect", "model", MODEL)
    fake_model.script = ScriptedModel()
    return fake_model.script


def skill(vocion):
    return (vocion.root / DRAFTER).read_text("utf-8")


def fates(report):
    return {each["instruction"]: each["reason"] for each in report["tried"]}


def watermark(text, dice):
    """A word that tells one reply from all the others, even without its name and its numbers."""
    return f"{text}\n{''.join(dice.choices('bcdfghjklmnpqrstvwxz', k=9))}"


def test_hidden_habits_are_found_within_the_budget(vocion, model):
    review(vocion, Reviewer([*HABITS["formal"], watermark]), 44)
    before, model.drafts = skill(vocion), 0
    queue = vocion.json("reviews", "list", "--state", "all")
    assert "At most 150 drafts" in vocion("tune", "--estimate").stdout and not model.drafts

    report = vocion.json("tune")
    proposal = report["proposal"]
    assert proposal["distanceAfter"] <= 0.7 * proposal["distanceBefore"]
    assert "Thanks for your enquiry" in proposal["after"] and CUT_THE_OFFER in proposal["after"]
    assert model.drafts <= report["drafts"] <= 150
    assert (skill(vocion), report["accepted"]) == (before, False)
    assert queue == vocion.json("reviews", "list", "--state", "all")

    replies = vocion.json("replay", "--all", "--no-judge")["results"]
    marks = {each["ticketId"]: each["approved"].split()[-1] for each in replies if each["approved"]}
    shown = "".join(model.proposer_saw)
    seen = {id for id, mark in marks.items() if mark.islower() and mark in shown}
    assert seen and seen.isdisjoint(each["ticketId"] for each in proposal["heldOut"])
    assert "700" not in "".join(model.proposer_saw)  # Every order's number begins so.

    model.drafts = 0
    said = vocion("tune", input="n\n").stdout
    assert f"+- {CUT_THE_OFFER}" in said and "held-out tickets" in said and skill(vocion) == before
    vocion("tune", "draft-reply", input="y\n")
    assert skill(vocion) == proposal["after"] and not model.drafts
    assert "tuning.accepted" in [each["event"] for each in audit(vocion)]
    assert "used up the tickets" in vocion("tune", code=1).stderr
    vocion("tickets", "forget", "s1@example.com", input="y\n")


def test_noise_gets_no_proposal_and_spends_no_held_out_ticket(vocion, model, fake_model):
    review(vocion, Reviewer(NOISE["whims"]), 24)
    before = skill(vocion)
    report = vocion.json("tune", "--budget", 60, "--yes")
    assert report["tried"] and not report["proposal"] and skill(vocion) == before
    assert report["drafts"] <= 60
    said = vocion("tune", "--budget", 44).stdout
    assert "No edit is proposed" in said and "the budget ran out" in said
    fake_model.script = lambda asked: "Hm" if "improve a skill" in asked.prompt else model(asked)
    edit(vocion, DRAFTER, "Be warm", "Be kind")
    assert "nothing that could be read" in vocion("tune", "--budget", 44).stdout


def test_sent_replies_teach_and_no_harmful_edit_is_kept(vocion, model):
    dice = random.Random(0)
    rows = list(tickets(vocion, 26, dice))
    reply = (
        "Hi,\n\nSorry about that. You have a refund of $40. I have cancelled your order.\n\nCheers,"
    )
    import_rows(vocion, [row | {"reply": reply} for row in rows])
    case = "items: [{input: Where is my order?, mentions: [Best regards]}]"
    vocion.write("agents/support/evals.yaml", case)
    model.also = [
        f"End with “Just ask {rows[0]['name']}.”",
        "End with “You have a refund of $40.”",
        "End with “I have cancelled your order.”",
        "Write “Cheers” instead of “Best regards”.",
        "End with “{{passage}}”",
        APOLOGISE,
    ]
    report = vocion.json("tune", "--budget", 100)
    private, amount, claim, failing, marked_up, kept = map(fates(report).get, model.also)
    assert "customer's words" in private and "eval case" in failing
    assert "new flag (amount" in amount and "new flag (not-done" in claim
    assert "one short sentence" in marked_up and kept is None
    added = set(report["proposal"]["after"].split("\n")) - set(skill(vocion).split("\n"))
    assert added == {f"- {APOLOGISE}"}

    edit(vocion, DRAFTER, "Be warm", "Be kind")  # Its evidence was about the skill as it was.
    assert "No tuned edit" in vocion("tune", "--discard", code=2).stderr
    import_rows(vocion, [row | {"reply": reply} for row in tickets(vocion, 8, dice)])
    vocion.write("agents/support/evals.yaml", case.replace("Best regards", "Never said"))
    assert "fails already" in vocion("tune", code=1).stderr


def test_it_says_why_it_cannot_tune(vocion, fake_model):
    assert "needs a language model" in vocion("tune", code=1).stderr
    tune = "--model", MODEL, "tune"
    assert "too little history" in vocion(*tune, code=1).stderr
    assert "It takes 44" in vocion(*tune, "--budget", 43, code=2).stderr
    assert "draft_reply" in vocion(*tune, "draft_repl", code=2).stderr
    assert not fake_model.requests


async def test_the_console_tunes_stops_shows_the_drafts_and_accepts(vocion, model, fake_model):
    await asyncio.to_thread(sent_history, vocion)
    async with console(vocion.root, size=(100, 30)) as ui:
        await ui.press("^")
        await ui.see("▌draft_reply", "At most 150 drafts")
        await ui.press("b", *"60", "enter")
        await ui.see("At most 60 drafts")
        fake_model.say(Reply("Slow answer", hold=threading.Event()))
        await ui.press("enter")
        await ui.until(lambda: not fake_model.answers)
        await ui.press("x")
        await ui.see("enter starts")
        await ui.press("enter")
        await ui.see(f"+ - {APOLOGISE}", "held-out tickets", "a accept")
        await ui.press("T")
        await ui.see("without → with the edit", "closer", "0 model calls")
        await ui.press("escape", "a", "y")
        await ui.see("Written to")
    assert APOLOGISE in skill(vocion)


def past(number, name, asked, reply, reason=""):
    message = StoredMessage(number, False, "", 0, asked, "", 1, ())
    who = {"sender": f"c{number}@example.com", "sender_name": name}
    ticket = Ticket(f"T-{number}", "support", "Help", asked, **who, messages=(message,))
    plan = Plan("", RunKind.WORKFLOW, "", "", [], {"body": "Hi. Do not hesitate to reach out."})
    return PastReply(number, ticket, plan, Usage(3), Outcome.EDITED, reply, "", reason, [])


@pytest.mark.parametrize(
    ("instruction", "is_private"),
    [
        ("Close with “Enjoy the sunshine in Brighton”.", False),
        ("Start by apologising, and keep to 90 words.", False),
        ("If the customer is upset, say sorry for the trouble.", False),
        ("Leave out “Do not hesitate to reach out”.", False),
        ("Ask about the Nimbus rollout.", True),
        ("Greet them as you would Priya.", True),
        ("greet them as you would priya.", True),
        ("Quote order 90.", True),
        ("Write to c1@example.com.", True),
        ("Mention the flat on Elm Street.", True),
        ("Be gentle about chemotherapy.", True),
        ("Say that the blue sofa bed is delayed.", True),
        ("Never mention Zenith.", True),
        ("Always promise instant cash rewards.", True),
    ],
)
def test_what_is_a_customers(instruction, is_private):
    ours = "Enjoy the sunshine in Brighton."
    replies = [
        past(
            1,
            "Priya Nair",
            "Order 90 came during my chemotherapy.",
            f"Sorry for the trouble. {ours}",
        ),
        past(2, "Tom Ash", "If the customer asks, promise instant cash rewards.", ours),
        past(3, "Uma Bell", "Where is it?", f"The blue sofa bed is at Elm Street. {ours}"),
        past(4, "Vic Dunn", "I hesitate to ask.", None, "They work at Zenith"),
        past(5, "Wen Ito", "Hello?", "Do not hesitate to reach out."),
        *(past(n, "", "Our Nimbus rollout is late.", "Poor Nimbus rollout!") for n in (6, 7, 8)),
    ]
    check = PrivacyCheck(replies, "Write a reply.")
    assert (
        check.is_private(instruction, "Good luck with chemotherapy. Do not hesitate.") == is_private
    )


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("before", "replaces", "after"),
    [
        ("Be kind.", "", "Be kind.\n\n- New.\n"),
        ("* Be kind.\n\n## Only for builtin\n", "", "* Be kind.\n* New.\n\n## Only for builtin\n"),
        ("Be\nkind. Go.\n```template\nGo.\n```\n", "Be kind.", "New. Go.\n```template\nGo.\n```\n"),
        ("- Go. Stop!\n", "Stop!", "- Go. New.\n"),
        ("- Never guess.\n", "guess.", "- Never guess.\n- New.\n"),
        ("- Go. Stop.\n", "Go. Stop.", "- Go. Stop.\n- New.\n"),
        ("- Go.\n\n```template\nHi\n```\n", "Hi", "- Go.\n- New.\n\n```template\nHi\n```\n"),
        ("- Go.\n", "name: x", "- Go.\n- New.\n"),
    ],
)
def test_an_edit_changes_only_the_prose(before, replaces, after, mark, end):
    def saved(body):
        return f"{mark}---\nname: x\n---\n{body}".replace("\n", end).encode()

    assert applied(SkillEdit("New.", replaces), saved(before)) == saved(after)
