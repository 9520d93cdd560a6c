"""What an interface calls to turn replies into answers, and to put those answers to work."""

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib import import_module

from engine.agents import retrieval
from engine.agents.job import Job
from engine.authoring.answers import one_reply, proposals
from engine.authoring.answers.one_reply import Prepared
from engine.authoring.answers.saved import Answer
from engine.domain.item import Item
from engine.domain.proposal import Estimate, OnProgress, ProposedAnswer
from engine.domain.review import ReviewState
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace
from engine.errors import BadInput, Conflict, Unavailable, VocionError
from engine.events import Notice
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.store import drafts, reviews
from engine.text import plural


@dataclass(frozen=True, slots=True)
class Accepted:
    answers: list[Answer]
    redrafted: list[int]  # The ids of the reviews.

    def __str__(self) -> str:
        one = len(self.answers) == 1
        saved = f"Saved {self.answers[0].file if one else plural(len(self.answers), 'answer')}."
        again = f" Redrafted {plural(len(self.redrafted), 'waiting ticket')}."
        return saved + again * bool(self.redrafted)


async def refresh(
    engine: Engine, on_progress: OnProgress = proposals.quietly
) -> list[ProposedAnswer]:
    """The proposals. If there are new replies, it learns from them first, which may take long."""
    return await proposals.listing(engine.toolkit, on_progress)


def holds_something_new(engine: Engine, item: Item, typed: str | None = None) -> bool:
    """Whether the reviewer's text is worth offering as an answer. It compares words alone."""
    if not (item.ticket and item.run and item.revisions):
        return False
    revision = item.revisions[-1]
    known = [revision.draft, *(each.text for each in item.run.plan.passages)]
    text = revision.body if typed is None else typed
    return text != revision.draft and one_reply.is_new(engine.workspace, item.ticket, text, known)


async def prepare(engine: Engine, review_id: int, typed: str | None = None) -> Prepared:
    """An answer made of a review's reply, for a person to confirm or edit. Nothing is written."""
    item = await engine.reviews.item(review_id)
    if not (item.ticket and item.revisions):
        raise BadInput(f"Review {review_id} is not a reply to a ticket.")
    text = item.revisions[-1].body if typed is None else typed
    return one_reply.prepare(engine.workspace, item.ticket, text, time.time())


def prepare_sent(engine: Engine, ticket: Ticket) -> Prepared:
    """The same for our last message in a ticket, as for a reply written in the mail client."""
    if not (sent := [each.body for each in ticket.messages if each.outgoing]):
        raise BadInput(f"Ticket {ticket.id} has no reply yet.")
    return one_reply.prepare(engine.workspace, ticket, sent[-1], time.time())


async def save(
    engine: Engine, prepared: Prepared, title: str | None = None, text: str | None = None
) -> Accepted:
    """Accept what `prepare` gave, with any edit. The reply's own ticket is not redrafted."""
    proposal = proposals.worded(prepared.proposal, title, text)
    answers = await write(engine, [proposal])
    return await redraft(engine, answers, but={each.ticket_id for each in proposal.evidence})


async def write(engine: Engine, chosen: Sequence[ProposedAnswer]) -> list[Answer]:
    """Accept proposals, and make their files live. Call `redraft` next."""
    answers = await proposals.accept(engine.toolkit, chosen)
    await lifecycle.reload(engine)
    return answers


async def redraft(engine: Engine, answers: list[Answer], but: Collection[str] = ()) -> Accepted:
    """Draft again the waiting tickets that these answers fit. A reviewer's edit stays."""
    await engine.staleness.mark()
    files, done = {each.file for each in answers}, []
    for id in await engine.store.read(drafts.open_review_ids):
        review = await engine.store.read(reviews.get, id)
        is_due = review.state is ReviewState.PENDING and review.ticket_id not in but
        try:
            if is_due and await _fits(engine, id, files):
                await engine.drafter.redraft(id, fresh=False)
                done.append(id)
        except Conflict:  # It was decided meanwhile.
            continue
        except VocionError as error:
            engine.events.emit(Notice(f"Review {id} was not redrafted: {error}"))
            if isinstance(error, Unavailable):
                break
    return Accepted(answers, done)


async def estimate(engine: Engine) -> Estimate | None:
    await asyncio.to_thread(import_module, "engine.authoring.answers.estimating")  # It needs numpy.
    from engine.authoring.answers import estimating

    return await estimating.estimate(engine.toolkit)


async def _fits(engine: Engine, review_id: int, files: Collection[str]) -> bool:
    """Whether one of these answers surely fits, and the draft was not written from it as it is.

    A language model is also given passages that only come near, so `builtin`'s test decides.
    """
    workspace = engine.workspace
    job = Job(engine.toolkit, workspace, Trace(workspace.version))
    found = []
    for draft in await engine.store.read(drafts.waiting, [review_id]):
        for slug, _, query, _ in draft.dependencies.searches:
            if agent := workspace.agents.get(slug):
                choice = await retrieval.find(job, agent, query, verbatim=True, for_ticket=True)
                found += [hit.passage for hit in choice.answers if hit.passage.document in files]
    if not found:
        return False
    run = (await engine.reviews.item(review_id)).run
    return bool(run and {each.text for each in found} - {each.text for each in run.plan.passages})
