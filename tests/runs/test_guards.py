"""Guards that only a rare order of events reaches."""

import subprocess

import pytest

from tests import support
from tests.conftest import Cli
from tests.fake_model import MODEL, Reply
from tests.servers.boxes import box
from tests.servers.faults import Fault

__all__ = ["box"]

REPLY = "support-reply"


def test_a_redraft_never_releases_a_held_call(vocion):
    support.add_workflow(vocion, support.send(), slug=REPLY)
    [held] = support.take(vocion)
    vocion.write("policy.yaml", "policies: [{match: gmail.send, action: always_run}]")
    vocion("apply")

    vocion("reviews", "redraft", held["id"])
    vocion("work", "--once")
    assert support.drafts(vocion.root) == []
    assert [review["id"] for review in vocion.json("reviews", "list")] == [held["id"]]

    support.take(vocion, support.mail(Message_ID="<b@example.com>", From="sam@example.com"))
    assert len(support.drafts(vocion.root)) == 1, "The new policy does release a new call."


@pytest.mark.parametrize("second_reply", ["retry", "answer"])
def test_no_second_reply_while_an_outcome_is_unknown(vocion, box, second_reply):
    support.add_workflow(vocion, support.APPROVE, support.send(draft=False), slug=REPLY)
    [review] = support.take(vocion)
    box.proxy.faults.append(Fault())
    assert "outcome unknown" in vocion("reviews", "approve", review["id"], code=1).output

    refusal = vocion("tickets", second_reply, review["ticketId"], code=1).stderr
    assert "may already have gone out" in refusal
    vocion("work", "--once")
    assert vocion.json("reviews", "list") == []


@pytest.mark.parametrize(
    "outdated", ["It is on its way.", Reply("Bad request", status=400)], ids=["a draft", "an error"]
)
def test_a_follow_up_that_arrives_during_drafting_is_answered(
    vocion, fake_model, tmp_path, outdated
):
    first, follow_up = tmp_path / "first.eml", tmp_path / "follow-up.eml"
    first.write_text(support.mail())
    headers = {"Message_ID": "<b@example.com>", "References": "<a@example.com>"}
    headers["Date"] = "Mon, 02 Nov 2026 11:00:00 +0000"
    follow_up.write_text(support.mail("Never mind, I bought a kayak instead.", **headers))
    importers = []

    def answer(asked):
        if "kayak" in asked.prompt and not asked.schema:
            return "Enjoy the kayak."  # As the summary, and then as the reply.
        if "Write the body of a reply" not in asked.prompt:
            return None
        if not importers:
            command = [*support.COMMAND, "-w", vocion.root, "--model", MODEL, "import", follow_up]
            importers.append(subprocess.Popen(command, stdout=subprocess.PIPE))
            importers[0].stdout.readline()  # It reports the message once that is stored.
        return outdated

    fake_model.script = answer
    vocion("--model", MODEL, "import", first)
    [importer] = importers
    importer.communicate()
    [review] = vocion.json("reviews", "list")
    vocion("reviews", "approve", review["id"], "--hash", review["hash"])
    [draft] = support.drafts(vocion.root)
    assert support.text_of(draft).startswith("Enjoy the kayak.")
    assert draft["In-Reply-To"] == "<b@example.com>"


@pytest.mark.parametrize(
    ("then", "other"),
    [
        pytest.param(support.APPROVE | {"name": "again"}, {"body": "Another text"}, id="the text"),
        pytest.param(support.send(to="{{input.to}}"), {"to": "sam@example.com"}, id="the calls"),
    ],
)
def test_the_hash_covers(vocion, tmp_path, then, other):
    """New workspaces number their reviews alike, so only what is shown tells them apart."""
    same, different = Cli(tmp_path / "same"), Cli(tmp_path / "different")
    for other_desk in (same, different):
        other_desk("init", other_desk.root)
    for each in (vocion, same, different):
        support.add_workflow(each, support.APPROVE, then)
    given = {"body": "The text", "to": "jo@example.com"}
    seen = vocion.json("reviews", "show", support.start(vocion, "flow", **given))["hash"]

    review = support.start(different, "flow", **given | other)
    assert "Stale" in different("reviews", "approve", review, "--hash", seen, code=1).stderr
    same("reviews", "approve", support.start(same, "flow", **given), "--hash", seen)
