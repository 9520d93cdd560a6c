"""Drafting past tickets again, and scoring the result against what the reviewer approved."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.agents.job import Job, Toolkit
from engine.agents.reply import NoReply, draft_reply
from engine.authoring import files, judge, scoring
from engine.authoring.meaning import Meaning
from engine.authoring.past import PastReply
from engine.authoring.results import Distance, Grade, Rehearsal, ReplayResult
from engine.authoring.scoring import flags_of
from engine.context import Context
from engine.domain.outcome import Outcome
from engine.domain.run import Plan, RunKind
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace, model_calls
from engine.domain.version import FileChange
from engine.errors import BadInput, Unavailable, VocionError
from engine.flags import checks
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Request
from engine.store import replays, versions
from engine.text import dumps
from engine.workspace.loader import build
from engine.workspace.version import Workspace

S = TypeVar("S")
T = TypeVar("T")

TEMPERATURE, SEED = 0.0, 1


@dataclass(frozen=True, slots=True)
class Setup:
    """What drafts are made with."""

    workspace: Workspace
    model: str | None = None
    # A skill bears out what it states. If a model has edited it, only the version before does.
    vouched_by: Workspace | None = None

    @property
    def unvouched_facts(self) -> set[str]:
        def stated(workspace: Workspace) -> set[str]:
            return {fact for each in workspace.skills.values() for fact in checks.facts(each.body)}

        return stated(self.workspace) - stated(self.vouched_by) if self.vouched_by else set()

    def models(self, context: Context, slug: str) -> set[str]:
        """Of an agent, and of those to which its routes lead."""
        workspace, override = self.workspace, self.model or context.model
        agents = workspace.routed_from(workspace.agents[slug]) if slug in workspace.agents else []
        uses = [(a, workspace.skills.get(s)) for a in agents for s in ("", *a.skills)]
        named = {model_name(override, workspace, *use) for use in uses}
        return named or {model_name(override, workspace, None, None)}

    def job(self, toolkit: Toolkit, trace: Trace, *, repeatable: bool = True) -> Job:
        """A job that runs no action. A repeatable one has a fixed temperature and seed."""
        job = Job(toolkit, self.workspace, trace, dry=True, model=self.model)
        return replace(job, temperature=TEMPERATURE, seed=SEED) if repeatable else job


@dataclass(frozen=True, slots=True)
class ReplayPlan:
    replies: Sequence[PastReply]
    new: Setup
    old: Setup | None = None  # Without it, the baseline is the draft that was reviewed.
    judge: str | None = None  # A model, or `builtin` for no judge. By default, see `judge_of`.

    @property
    def compares_models(self) -> bool:
        """If so, no draft comes from the cache, which would hide its cost and its time."""
        return self.new.model != (self.old.model if self.old else None)

    def judge_of(self, context: Context, past: PastReply) -> str:
        """By default, the agent's live model. If that is `builtin`, it is one that drafts here."""
        if past.outcome is Outcome.SENT and not self.old:  # There is only one draft.
            return BUILTIN
        slug, live = past.ticket.agent, context.workspace
        models = [model_name(context.model, live, live.agents.get(slug))]
        models += [m for each in self.setups for m in sorted(each.models(context, slug))]
        return self.judge or next((each for each in models if each != BUILTIN), BUILTIN)

    @property
    def setups(self) -> list[Setup]:
        return [self.new, self.old] if self.old else [self.new]


async def setup(context: Context, version: str | None, model: str | None = None) -> Setup:
    """A recorded version or, with None, the files as they are."""
    if version is None:
        return Setup(context.workspace, model)
    found = await context.store.read(versions.resolve, version)
    kept = await context.store.read(versions.files, found)
    workspace, problems = await asyncio.to_thread(build, kept)
    if workspace is None:
        raise BadInput(f"Version {found[:7]} no longer loads: {problems[0]}")
    return Setup(workspace, model)


async def trying(context: Context, *changes: FileChange) -> ReplayPlan:
    """The live files against the same with some changes. Nothing is written, or made live.

    The plan has no replies yet. It raises `BadInput` if the changes would break the workspace.
    """
    return ReplayPlan([], Setup(await files.check(context, *changes)), Setup(context.workspace))


async def run(toolkit: Toolkit, plan: ReplayPlan) -> AsyncGenerator[ReplayResult]:
    """Each result as it comes."""

    async def one(past: PastReply) -> ReplayResult:
        if plan.old:
            old = await rehearse(toolkit, plan.old, past.ticket, repeatable=True, fresh=fresh)
        else:
            flags = await flags_of(context, plan.new.workspace, past.ticket, past.plan, past.draft)
            old = Rehearsal(past.draft, past.plan.summary, flags, passages=past.plan.passages)
        new = await rehearse(toolkit, plan.new, past.ticket, repeatable=True, fresh=fresh)
        result = await score(toolkit, meaning, plan.judge_of(context, past), past, old, new)
        if past.outcome is Outcome.SENT and not (plan.old or new.error):
            result = replace(result, grade=Grade.COMPARED, basis=None, before=None, new_flags=[])
        kept = last.get(past.review_id)
        return replace(result, last=Distance(*kept) if kept else None)

    context, agents = toolkit.context, {past.ticket.agent for past in plan.replies}
    meaning, fresh = await Meaning.load(context), plan.compares_models
    models = {m for each in plan.setups for slug in agents for m in each.models(context, slug)}
    key = dumps([meaning.label, *sorted(models)]), plan.new.workspace.version
    ids, distances = [past.review_id for past in plan.replies], dict[int, tuple[int, int]]()
    last = {} if plan.old else await context.store.read(replays.last_distances, *key, ids)
    # A local model takes one call at a time, and waiting for its turn must not count as its time.
    local = {each for each in models - {BUILTIN} if fresh and toolkit.models.is_local(each)}
    async with aclosing(as_they_come(toolkit, local or models, one, plan.replies)) as results:
        async for result in results:
            if result.after:
                distances[result.past.review_id] = result.after
            yield result
    if not plan.old and plan.new.workspace is context.workspace:
        await context.store.write(replays.keep_distances, *key, distances)


async def score(
    toolkit: Toolkit,
    meaning: Meaning,
    judged_by: str,
    past: PastReply,
    old: Rehearsal,
    new: Rehearsal,
) -> ReplayResult:
    """`judged_by` is a language model, or `builtin` for no judge."""
    result = await scoring.measure(toolkit.context, meaning, past, old, new)
    if judged_by == BUILTIN or not scoring.is_worth_judging(result):
        return result
    request = Request("judge", judged_by, temperature=TEMPERATURE, seed=SEED)
    judgement = await judge.compare(toolkit.models, request, past, old, new)
    return scoring.with_judgement(result, judgement)


async def as_they_come(
    toolkit: Toolkit, models: set[str], work: Callable[[S], Awaitable[T]], items: Sequence[S]
) -> AsyncGenerator[T]:
    """Several run at once if a model is hosted. Closing the iterator cancels what is under way."""
    at_once = toolkit.models.parallel(models)
    left, running = list(reversed(items)), set[asyncio.Future[T]]()
    try:
        while left or running:
            while left and len(running) < at_once:
                running.add(asyncio.ensure_future(work(left.pop())))
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                running.remove(task)
                yield task.result()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def rehearse(
    toolkit: Toolkit,
    made_with: Setup,
    ticket: Ticket,
    *,
    repeatable: bool = False,
    fresh: bool = False,
    emit: Callable[[Trace], None] = lambda _: None,
) -> Rehearsal:
    trace = Trace(made_with.workspace.version, ticket.id, emit)
    job, context = made_with.job(toolkit, trace, repeatable=repeatable), toolkit.context
    job.fresh = fresh
    try:
        made = await draft_reply(job, ticket)
    except Unavailable:
        raise
    except VocionError as error:
        return Rehearsal(error=str(error), calls=model_calls(trace.spans))
    calls = model_calls(trace.spans)
    grounds = made_with.vouched_by or made_with.workspace
    plan = Plan("", RunKind.WORKFLOW, "", grounds.version, [], {}, agent=job.handler)
    if isinstance(made, NoReply):
        flags = await flags_of(context, grounds, ticket, plan, "")
        return Rehearsal(flags=flags, no_reply=made.reason, calls=calls)
    plan = replace(
        plan,
        passages=job.passages,
        evidence=job.evidence,
        attached_text=job.attached_text,
        flags=job.flags,
        known=sorted(set(made.known) - made_with.unvouched_facts),
        dependencies=made.dependencies,
    )
    flags = await flags_of(context, grounds, ticket, plan, made.body)
    return Rehearsal(made.body, made.summary, flags, calls=calls, passages=job.passages)
