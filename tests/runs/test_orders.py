"""Follow-ups, recovery, redrafts and clock jumps that fall in the middle of a delivery."""

import asyncio
import time
from unittest.mock import patch

import pytest
import time_machine

from engine.actions.gmail_send import GmailSend
from engine.domain.message import Message
from engine.domain.review import Edit
from engine.errors import Conflict, NotFound, Unavailable, Uncertain, VocionError
from engine.locks import Locks
from engine.service import lifecycle
from engine.tickets import intake
from tests.support import APPROVE, add_workflow, bodies, send

JO = "jo@example.com"
FOLLOW_UP = Message(JO, "Late", "Never mind, it came.", references=("<a@example.com>",))
ANSWER = Message(
    "us@example.org", "Late", "Done.", references=("<a@example.com>",), outgoing=True,
    recipients=(JO,),
)  # fmt: skip
MINE = Edit({"body": "Mine"})
PERFORM = GmailSend.perform


async def arrive(engine, message):
    await engine.store.write(intake.take, "test", engine.workspace.manifest.lead, [message])


@pytest.fixture
def drafted(engine, vocion):
    """Draft one ticket as review 1 of run 1, with these steps or else the starter's."""

    async def draft(*steps):
        if steps:
            add_workflow(vocion, *steps, slug="support-reply")
            await lifecycle.reload(engine)
        first = Message(JO, "Late", "Where is my order?", message_id="<a@example.com>")
        await arrive(engine, first)
        await engine.drafter.draft_all()

    return draft


def during_the_call(engine, message=None, error=None):
    async def perform(action, call):
        if message:
            await arrive(engine, message)
        if error:
            raise error
        return await PERFORM(action, call)

    return patch.object(GmailSend, "perform", perform)


def shown(engine, review=1):
    return engine.reviews.item(review)


async def ticket(engine):
    return (await shown(engine)).ticket


async def flags(engine, review=1):
    return (await shown(engine, review)).revisions[-1].flags


@pytest.mark.parametrize("error", [Unavailable("Down."), Uncertain("Lost.")])
@pytest.mark.parametrize(("message", "state"), [(FOLLOW_UP, "new"), (ANSWER, "done")])
async def test_a_call_overtaken_by_mail_is_not_tried_again(engine, drafted, error, message, state):
    await drafted()
    with during_the_call(engine, message, error):
        await engine.reviews.approve(1)
    await engine.delivery.deliver_due(hurry=True)
    assert bodies(engine.root) == []
    assert (await shown(engine)).review.state == "withdrawn"
    assert (await ticket(engine)).state == state


@pytest.mark.parametrize("rest", [(), (send("second"),), (APPROVE | {"name": "again"},)])
async def test_a_follow_up_during_one_call_stops_the_rest(engine, drafted, rest):
    await drafted(APPROVE, send(), *rest)
    with during_the_call(engine, FOLLOW_UP):
        await engine.reviews.approve(1)
    assert len(bodies(engine.root)) == 1
    assert (await shown(engine)).review.state == "approved"
    with pytest.raises(NotFound):
        await shown(engine, 2)
    await engine.drafter.draft_all()
    assert "outdated-draft" in [flag.kind for flag in await flags(engine, 2)]


async def test_an_unknown_outcome_can_be_settled_after_a_follow_up(engine, drafted):
    await drafted()
    with during_the_call(engine, FOLLOW_UP, RuntimeError()):
        await engine.reviews.approve(1)
    assert (await engine.recovery.mark_done(1)).state == "completed"
    assert (await ticket(engine)).state == "new"


async def postponed(engine, **how):
    run = await engine.reviews.approve(1, undoable=True, **how)
    with patch.object(engine.mail_checks, "catch_up", side_effect=Unavailable("Down.")):
        assert (await engine.delivery.drive(run)).error == "Down."


async def test_undo_does_not_revive_a_run_that_was_given_up(engine, drafted):
    await drafted()
    await postponed(engine)
    await engine.recovery.drop(1)
    with pytest.raises(Conflict, match="given up"):
        await engine.reviews.undo(1)


async def test_an_approval_that_waits_comes_back_with_its_edit(engine, drafted):
    await drafted()
    await postponed(engine, edit=MINE)
    await engine.recovery.review_again(1)
    item = await shown(engine)
    assert (item.review.state, item.revisions[-1].body) == ("pending", "Mine")


async def test_an_edit_survives_a_refused_call_and_then_a_redraft(engine, drafted):
    await drafted()
    with during_the_call(engine, error=VocionError("Refused.")):
        await engine.reviews.approve(1, edit=MINE)
    await engine.recovery.review_again(1)
    await engine.drafter.redraft(2)
    await engine.reviews.approve(2, hash=(await shown(engine, 2)).review.hash)
    assert bodies(engine.root) == ["Mine"]


async def test_a_redraft_does_not_show_a_call_that_was_already_made(engine, drafted):
    await drafted(APPROVE, send(), send("copy", subject="{{steps.send.output.to}}"))
    await engine.reviews.approve(1)
    await engine.drafter.redraft(2)
    assert "send" not in [call.step for call in (await shown(engine, 2)).calls]


@pytest.mark.parametrize("body", ["{{steps.text.output}}", "{{input.summary}}", "Fixed"])
async def test_an_edit_reaches_a_message_that_does_not_use_the_input_body(engine, drafted, body):
    text = {"name": "text", "type": "ask", "prompt": "Write.", "default": "{{input.body}}"}
    await drafted(text, APPROVE, send(body=body))
    item = await shown(engine)
    assert item.revisions[-1].body == item.mail.body
    await engine.reviews.approve(1, edit=MINE)
    assert bodies(engine.root) == ["Mine"]


async def test_a_clock_set_back_does_not_hold_an_approval(engine, drafted):
    await drafted()
    await engine.reviews.approve(1, undoable=True)
    assert await engine.delivery.deliver_due() == []
    with time_machine.travel(time.time() - 3600):
        await engine.delivery.deliver_due()
    assert len(bodies(engine.root)) == 1


async def test_a_decision_does_not_wait_for_a_delivery_under_way(engine, drafted):
    await drafted()
    async with Locks(engine.store.folder).delivery():  # As another process would.
        approving = asyncio.create_task(engine.reviews.approve(1))
        mark = None
        while (await shown(engine)).review.state == "pending":
            mark = await engine.store.changed(mark)
        assert bodies(engine.root) == []
    assert (await approving).state == "completed"


async def test_every_message_of_a_review_is_flagged(engine, drafted):
    await drafted(APPROVE, send(), send("second", body="That is $80."))
    assert "$80" in [flag.text for flag in await flags(engine)]
