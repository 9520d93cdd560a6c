"""The commands that share an operation with the console."""

import pytest

from engine.domain.review import ReviewState
from tests.support import audit, bodies, take

TYPED = "Hello Jo, it ships today."


@pytest.fixture
def review(vocion):
    [listed] = take(vocion)
    return vocion.json("reviews", "show", listed["id"])


@pytest.fixture
async def editor(review, engine):
    """An open editor in which a new body has been typed."""
    opened = await engine.editors.open(review["id"])
    opened.type({"body": TYPED})
    await opened.save()
    yield opened
    opened.abandon()


@pytest.fixture
async def edited(editor):
    await editor.close()


def test_typing_that_is_going_on_is_shown_apart(vocion, review, editor):
    shown = vocion.json("reviews", "show", 1)
    assert review["typing"] is None
    assert shown == review | {"typing": {"body": TYPED}}
    text = vocion("reviews", "show", 1).stdout
    assert "not yet part of it" in text and f"│ {TYPED}" in text
    vocion("reviews", "approve", 1, code=1)
    assert bodies(vocion.root) == []


def test_typing_that_a_crash_left_is_the_edit(vocion, review, editor):
    editor.abandon()
    shown = vocion.json("reviews", "show", 1)
    assert (shown["edit"], shown["body"], shown["typing"]) == ({"body": TYPED}, TYPED, None)
    assert "Stale" in vocion("reviews", "approve", 1, "--hash", review["hash"], code=1).stderr
    vocion("reviews", "approve", 1, "--hash", shown["hash"])
    assert bodies(vocion.root) == [TYPED]


def test_an_undone_redraft_is_the_agents_text_and_no_edit(vocion, review):
    assert "no earlier draft" in vocion("reviews", "redraft", 1, "--undo", code=1).stderr
    skill = vocion.root / "skills/draft-reply/SKILL.md"
    skill.write_text(skill.read_text().replace("```template\n", "```template\nAhoy!\n"))
    vocion("reviews", "redraft", 1)
    assert "Ahoy!" in vocion.json("reviews", "show", 1)["body"]
    vocion("reviews", "redraft", 1, "--undo", "--note", "shorter", code=2)
    assert "earlier draft again" in vocion("reviews", "redraft", 1, "--undo").stdout
    shown = vocion.json("reviews", "show", 1)
    assert (shown["draft"], shown["body"], shown["edit"]) == (review["body"], review["body"], {})
    vocion("reviews", "approve", 1, "--hash", shown["hash"])
    assert vocion.json("stats")["outcomes"] == {"unedited": 1, "edited": 0, "rejected": 0}


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["skip"], "needs no reply"),
        (["skip", "--reason", "answered by phone"], "answered by phone"),
        (["mute"], "sender marked as not support"),
    ],
)
def test_retry_brings_a_withdrawn_review_back_with_its_edit(
    vocion, review, edited, command, reason
):
    vocion("tickets", *command, review["ticketId"])
    [ticket] = vocion.json("tickets", "list")
    assert (ticket["state"], ticket["reason"]) == ("skipped", reason)
    assert reason in vocion("tickets", "list").stdout
    assert vocion.json("reviews", "list") == []
    assert "in_review" in vocion("tickets", "retry", review["ticketId"]).stdout
    [back] = vocion.json("reviews", "list", "--state", "all")
    assert (back["id"], back["state"]) == (review["id"], "pending")
    assert vocion.json("reviews", "show", back["id"])["edit"] == {"body": TYPED}
    assert ("sender.unmuted" in [row["event"] for row in audit(vocion)]) == (command == ["mute"])


def test_reviews_can_be_listed_in_every_state(vocion, review):
    listed = {state: vocion.json("reviews", "list", "--state", state) for state in ReviewState}
    assert [state for state in listed if listed[state]] == [ReviewState.PENDING]


def test_skipping_an_unknown_ticket_is_bad_input(vocion):
    assert "no ticket T-9" in vocion("tickets", "skip", "T-9", code=2).stderr
