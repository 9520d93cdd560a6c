"""Random orders of decide, edit, undo, expire, reload and crash, checked against a plain model."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
import time_machine
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from engine.actions.gmail_send import GmailSend
from engine.domain.message import Message
from engine.errors import Conflict
from engine.service import lifecycle, worker
from engine.tickets import intake
from tests.conftest import Cli
from tests.support import drafts, text_of

TTL = 7 * 86_400


class Crash(BaseException):
    pass


@dataclass
class Expected:
    id: int
    address: str
    deadline: float
    state: str = "pending"
    edit: str | None = None
    approved_text: str | None = None
    due: float = 0
    begun: bool = False


class Reviewer(RuleBasedStateMachine):
    reviews = Bundle("reviews")

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.root = Path(self.folder.name) / "workspace"
        self.cli = Cli(self.root)
        self.cli("init", self.root)
        self.travel = time_machine.travel(1_800_000_000, tick=False)
        self.clock = self.travel.start()
        self.runner, self.expected = asyncio.Runner(), []
        self.run = self.runner.run
        self.run(self.open())

    async def open(self):
        self.stack = AsyncExitStack()
        self.engine = await self.stack.enter_async_context(lifecycle.open_engine(self.root))

    def teardown(self):
        try:
            self.clock.shift(60)
            self.run(worker.work_once(self.engine))
            approved = [each for each in self.expected if each.state == "approved"]
            assert self.delivered() == sorted((e.address, e.approved_text) for e in approved)
            self.cli("audit", "verify")
        finally:
            self.run(self.stack.aclose())
            self.runner.close()
            self.travel.stop()
            self.folder.cleanup()

    def delivered(self):
        return sorted((draft["To"], text_of(draft)) for draft in drafts(self.root))

    def shown(self, review):
        return self.run(self.engine.reviews.item(review.id))

    def is_pending(self, review):
        return review.state == "pending" and time.time() < review.deadline

    def attempt(self, operation, allowed):
        if allowed:
            self.run(operation)
        else:
            with pytest.raises(Conflict):
                self.run(operation)
        return allowed

    @rule(target=reviews)
    def ticket_arrives(self):
        address = f"c{len(self.expected)}@example.com"
        message = Message(address, "Late", "Where is my order? It has not arrived.")
        agent = self.engine.workspace.manifest.lead
        self.run(self.engine.store.write(intake.take, "test", agent, [message]))
        self.run(self.engine.drafter.draft_all())
        self.expected.append(Expected(len(self.expected) + 1, address, time.time() + TTL))
        return self.expected[-1]

    @rule(review=reviews, text=st.sampled_from(["One", "{{input.summary}}", "Två\n\n請求書"]))
    def edit(self, review, text):
        saving = self.engine.editors.set_text(review.id, text)
        if self.attempt(saving, review.state == "pending"):
            review.edit = text

    @rule(review=reviews, stale=st.booleans())
    def approve(self, review, stale):
        shown = self.shown(review)
        given = "stale" if stale else shown.review.hash
        approving = self.engine.reviews.approve(review.id, hash=given, undoable=True)
        if self.attempt(approving, self.is_pending(review) and not stale):
            review.state, review.due = "approved", time.time() + 5
            review.approved_text = shown.mail.body.rstrip("\n")

    @rule(review=reviews)
    def reject(self, review):
        if self.attempt(self.engine.reviews.reject(review.id), self.is_pending(review)):
            review.state = "rejected"

    @rule(review=reviews)
    def undo(self, review):
        allowed = review.state != "pending" and not review.begun
        if self.attempt(self.engine.reviews.undo(review.id), allowed):
            review.state = "pending"

    @rule(review=reviews)
    def requeue(self, review):
        expired = review.state == "pending" and not self.is_pending(review)
        if self.attempt(self.engine.reviews.requeue(review.id), expired):
            review.deadline = time.time() + TTL

    @rule(review=reviews, word=st.sampled_from(["Warmly", "Briefly"]))
    def reload_and_redraft(self, review, word):
        skill = f"---\nslug: draft_reply\nname: D\ndescription: D\n---\n```template\n{word}\n```\n"
        self.cli.write("skills/draft-reply/SKILL.md", skill)
        self.run(lifecycle.reload(self.engine))
        if self.is_pending(review):
            self.run(self.engine.drafter.redraft(review.id, fresh=False))
            assert self.shown(review).revisions[-1].draft.startswith(word)

    @rule(seconds=st.sampled_from([3, 6, TTL]))
    def time_passes(self, seconds):
        approved = [each for each in self.expected if each.state == "approved"]
        lapses = any(each.deadline <= time.time() + seconds + 60 for each in approved)
        if (
            seconds == TTL or lapses
        ):  # An approval that outlives its deadline has a test of its own.
            self.clock.shift(6)
            self.deliver(None)
        self.clock.shift(seconds)

    @rule(crash=st.sampled_from([None, "before", "after"]))
    def deliver(self, crash):
        perform = GmailSend.perform

        async def perform_and_crash(action, call):
            next(each for each in self.expected if each.address == call.input["to"]).begun = True
            result = None if crash == "before" else await perform(action, call)
            if crash:
                raise Crash
            return result

        with patch.object(GmailSend, "perform", perform_and_crash), suppress(Crash):
            self.run(self.engine.delivery.deliver_due())
        if crash:
            self.run(self.stack.aclose())
            self.run(self.open())

    @invariant()
    def only_approved_text_leaves_and_only_once(self):
        due = [e for e in self.expected if e.state == "approved" and e.due <= time.time()]
        delivered = self.delivered()
        assert len(set(delivered)) == len(delivered)
        assert set(delivered) <= {(each.address, each.approved_text) for each in due}

    @invariant()
    def every_review_and_edit_is_there(self):
        for review in self.expected:
            shown = self.shown(review)
            expired = review.state == "pending" and not self.is_pending(review)
            assert shown.review.state == ("expired" if expired else review.state)
            assert shown.mail.body == (review.edit or shown.revisions[-1].draft)


def test_no_order_of_events_breaks_an_invariant():
    run_state_machine_as_test(Reviewer, settings=settings(max_examples=25, stateful_step_count=40))
