"""Drafting past tickets again, and scoring the result against what the reviewer approved."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.agents.job import Job, Toolkit
from engine.agents.reply import NoReply, draft_reply
from engine.authoring import files
from engine.authoring.edits import distance
from engine.authoring.past import PastReply
from engine.authoring.results import Grade, Rehearsal, ReplayResult
from engine.context import Context
from engine.domain.flag import Flag, FlagKind
from engine.domain.knowledge import Passage
from engine.domain.outcome import Outcome
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace, model_calls
from engine.domain.version import FileChange
from engine.errors import BadInput, Unavailable, VocionError
from engine.flags import checks
from engine.models.asking import model_name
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

    def models(self, context: Context, slug: str) -> set[str]:
        agent = self.workspace.agents.get(slug)
        skills = [self.workspace.skills[each] for each in agent.skills] if agent else []
        override = self.model or context.model
        return {model_name(override, self.workspace, agent, each) for each in (None, *skills)}

    def job(self, toolkit: Toolkit, trace: Trace, *, repeatable: bool = True) -> Job:
        """A job that runs no action. A repeatable one has a fixed temperature and seed."""
        job = Job(toolkit, self.workspace, trace, dry=True, model=self.model)
        return replace(job, temperature=TEMPERATURE, seed=SEED) if repeatable else job


@dataclass(frozen=True, slots=True)
class ReplayPlan:
    replies: Sequence[PastReply]
    new: Setup
    old: Setup | None = None  # Without it, the baseline is the draft that was reviewed.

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
            old = await rehearse(toolkit, plan.old, past.ticket, repeatable=True)
        else:
            found = _flags(context, past.ticket, past.draft, past.plan.passages, past.plan.known)
            old = Rehearsal(past.draft, past.plan.summary, past.plan.flags + found)
        new = await rehearse(toolkit, plan.new, past.ticket, repeatable=True)
        result = _score(context, past, old, new)
        if past.outcome is Outcome.SENT and not (plan.old or new.error):
            result = replace(result, grade=Grade.COMPARED, before=None, new_flags=[])
        return replace(result, last=last.get(past.review_id))

    context, agents = toolkit.context, {past.ticket.agent for past in plan.replies}
    models = {m for each in plan.setups for slug in agents for m in each.models(context, slug)}
    key, distances = (dumps(sorted(models)), plan.new.workspace.version), dict[int, int]()
    ids = [past.review_id for past in plan.replies]
    last = {} if plan.old else await context.store.read(replays.last_distances, *key, ids)
    async with aclosing(as_they_come(toolkit, models, one, plan.replies)) as results:
        async for result in results:
            if result.after is not None:
                distances[result.past.review_id] = result.after
            yield result
    if not plan.old and plan.new.workspace is context.workspace:
        await context.store.write(replays.keep_distances, *key, distances)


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
    emit: Callable[[Trace], None] = lambda _: None,
) -> Rehearsal:
    trace = Trace(made_with.workspace.version, ticket.id, emit)
    job, context = made_with.job(toolkit, trace, repeatable=repeatable), toolkit.context
    try:
        made = await draft_reply(job, ticket)
    except Unavailable:
        raise
    except VocionError as error:
        return Rehearsal(error=str(error), calls=model_calls(trace.spans))
    if isinstance(made, NoReply):
        flags = _flags(context, ticket, "", [], [])
        return Rehearsal(flags=flags, no_reply=made.reason, calls=model_calls(trace.spans))
    flags = job.flags + _flags(context, ticket, made.body, job.passages, made.known)
    return Rehearsal(made.body, made.summary, flags, calls=model_calls(trace.spans))


def _flags(
    context: Context, ticket: Ticket, body: str, passages: list[Passage], known: list[str]
) -> list[Flag]:
    text, demo = ticket.whole_text, context.demo
    return checks.find(
        body, ticket=text, sender=ticket.sender, mails=[], passages=passages, known=known, demo=demo
    )


def _score(context: Context, past: PastReply, old: Rehearsal, new: Rehearsal) -> ReplayResult:
    def gist(flag: Flag) -> tuple[FlagKind, str]:
        return flag.kind, flag.note if flag.kind is FlagKind.SAMPLE else flag.text

    if new.error or old.error:
        return ReplayResult(past, old, new, Grade.FAILED, None, None, [])
    had = set(map(gist, old.flags))
    raised = [flag for flag in new.flags if gist(flag) not in had]
    grade = Grade.UNCHANGED if old.body == new.body else Grade.CHANGED
    if past.approved is None:
        return ReplayResult(past, old, new, grade, None, None, raised)
    before, after = distance(old.body, past.approved), distance(new.body, past.approved)
    if risks := {flag.kind for flag in raised} & checks.NOTES.keys():
        taken = _flags(context, past.ticket, past.approved, past.plan.passages, past.plan.known)
        risks -= {flag.kind for flag in taken}
    # Neither silence nor a risk that the reviewer did not take is a gain, at any distance.
    if after > before or risks or (old.body and not new.body):
        grade = Grade.FURTHER
    elif after < before:
        grade = Grade.CLOSER
    return ReplayResult(past, old, new, grade, before, after, raised)
