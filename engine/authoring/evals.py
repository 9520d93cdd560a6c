"""Running a workspace's eval suites. No action runs, and nothing enters the queue."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Self

from engine.agents import wiring
from engine.agents.job import Job, Toolkit
from engine.agents.loop import AgentLoop, answer_colleague
from engine.agents.reply import NoReply, draft_reply
from engine.authoring import estimates, expectations
from engine.authoring.estimates import ReplayEstimate
from engine.authoring.expectations import Finding, Output
from engine.authoring.meaning import Meaning
from engine.authoring.replay import SEED, TEMPERATURE, Setup, as_they_come
from engine.authoring.scoring import flags_of
from engine.domain.message import StoredMessage
from engine.domain.run import Plan, RunKind
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace, total_cost
from engine.errors import NotFound, Unavailable, VocionError
from engine.mail import fields
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Request, object_schema
from engine.text import one_line, plain
from engine.workspace.documents import suggest
from engine.workspace.models import Agent, EvalCase, EvalSuite
from engine.workspace.version import Workspace

CHAT = "chat"  # The tag of a case whose input is a colleague's question, not a ticket.
CUSTOMER = "customer@example.com"  # Whom a case's ticket is from.

_HEADER = re.compile(r"(From|To|Subject): *+(.*)\n\s*+(?=\S)", re.IGNORECASE)
_JUDGE = (
    "You check an assistant's output. It passes only if it meets every criterion below. Judge the"
    " meaning, not the wording. Give your reason in one sentence, then the verdict."
)
_UNSURE = "keywords cannot tell. Run `vocion connect search`, or name a model with --judge"
_VERDICT = object_schema(reason={"type": "string"}, passed={"type": "boolean"})


class EvalState(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_JUDGED = "not judged"


PASSED, FAILED, NOT_JUDGED = EvalState


@dataclass(frozen=True, slots=True)
class EvalCheck:
    what: str
    state: EvalState
    why: str = ""

    @classmethod
    def of(cls, found: Finding) -> Self:
        state = {True: PASSED, False: FAILED, None: NOT_JUDGED}[found.is_met]
        return cls(found.what, state, "" if found.is_met else found.why_not)

    def __str__(self) -> str:
        return f"{self.what}: {self.why}" if self.why else self.what


@dataclass(eq=False)
class Trial:
    """One case and, once it has run, its result."""

    suite: EvalSuite
    number: int
    case: EvalCase
    repeats: int = 1  # It passes only if every run does.
    failed_runs: int = 0
    output: str = ""
    no_reply: str = ""
    checks: list[EvalCheck] = field(default_factory=list)
    seconds: float = 0
    cost: float | None = 0

    @property
    def name(self) -> str:
        return self.case.name or f"{self.number}. {one_line(self.case.input, 50)}"

    @property
    def state(self) -> EvalState:
        return _worst(self.checks).state

    @property
    def remarks(self) -> list[str]:
        return [str(check) for check in self.checks if check.state == self.state != PASSED]

    def take(self, runs: Sequence[tuple[Output, list[EvalCheck]]]) -> None:
        """Keep each check's worst result, and the output of the first run that failed."""
        failed = [output for output, checks in runs if _worst(checks).state == FAILED]
        shown = failed[0] if failed else runs[0][0]
        self.output, self.no_reply, self.failed_runs = shown.text, shown.no_reply, len(failed)
        results: dict[str, list[EvalCheck]] = {}
        for check in (each for _, checks in runs for each in dict.fromkeys(checks)):
            results.setdefault(check.what, []).append(check)
        self.checks = []
        for own in results.values():
            worst, count = _worst(own), sum(each.state == FAILED for each in own)
            often = f"in {count} of {len(runs)} runs, " if count and runs[1:] else ""
            self.checks.append(replace(worst, why=often + worst.why))


def _worst(checks: Sequence[EvalCheck]) -> EvalCheck:
    return min(checks, key=lambda each: (FAILED, NOT_JUDGED, PASSED).index(each.state))


def select(
    workspace: Workspace, names: Sequence[str], tags: Sequence[str], repeats: int | None = None
) -> list[Trial]:
    """A name is a suite's slug or file, or the agent or skill that suites test."""

    def known_as(suite: EvalSuite) -> set[str]:
        return set(filter(None, (suite.slug, suite.file, suite.agent_slug, suite.skill_slug)))

    suites = list(workspace.evals.values())
    if not suites:
        raise NotFound(
            "This workspace has no evals. Add evals/NAME.yaml, or use `vocion eval --add`."
        )
    known = {name for suite in suites for name in known_as(suite)}
    for name in set(names) - known:
        listed = f"This workspace has: {', '.join(workspace.evals)}."
        raise NotFound(f"There is no eval suite {name!r}. {suggest(name, known, listed)}")
    trials = [
        Trial(suite, number, case, repeats or case.repeat)
        for suite in suites
        if not names or known_as(suite) & set(names)
        for number, case in enumerate(suite.items, 1)
        if not tags or set(tags) & set(case.tags)
    ]
    if not trials:
        raise NotFound(f"No case has the tag {' or '.join(tags)}.")
    return trials


def run(
    toolkit: Toolkit,
    trials: Sequence[Trial],
    *,
    workspace: Workspace | None = None,
    judge: str | None = None,
    fresh: bool = False,
) -> AsyncGenerator[Trial]:
    """Each trial as it ends, on the live workspace unless another is given.

    `judge` is the model that judges meaning, by default the agent's own.
    """
    setup = Setup(workspace or toolkit.context.workspace)

    async def once(trial: Trial, trace: Trace) -> tuple[Output, list[EvalCheck]]:
        # Repeats look for what varies, so they run as the queue does, and never from the cache.
        job = setup.job(toolkit, trace, repeatable=trial.repeats == 1)
        job.key, job.fresh = "eval", fresh or trial.repeats > 1
        output, found = Output(spans=trace.spans), list[Finding]()
        try:
            agent = _agent(setup.workspace, trial.suite)
            await _answer(job, agent, trial, output)
            found += await asyncio.to_thread(list, expectations.check(trial.case, output))
            found += await _judged(job, judge or job.model_for(agent), trial.case, output)
        except Unavailable:
            raise
        except VocionError as error:
            found.append(Finding("runs", False, str(error)))
        return output, [
            *map(EvalCheck.of, found or [Finding("expects nothing", None, "add a check")])
        ]

    async def one(trial: Trial) -> Trial:
        began = time.perf_counter()
        traces = [Trace(setup.workspace.version) for _ in range(trial.repeats)]
        trial.take([await once(trial, trace) for trace in traces])
        trial.seconds = time.perf_counter() - began
        trial.cost = total_cost([trace.cost for trace in traces])
        return trial

    agents = {trial.suite.agent_slug or "" for trial in trials}
    models = {each for slug in agents for each in setup.models(toolkit.context, slug)}
    return as_they_come(toolkit, models, one, trials)


async def estimate(
    toolkit: Toolkit, trials: Sequence[Trial], workspace: Workspace
) -> ReplayEstimate:
    """A run takes a decision and each skill, and a judge takes a call for each check of meaning."""
    calls = Counter[str]()
    for trial in trials:
        agent, case, alone = _agent(workspace, trial.suite), trial.case, trial.suite.skill_slug
        named = partial(model_name, toolkit.context.model, workspace, agent)
        skills = [alone] if alone else agent.skills
        judged = len(case.means + case.does_not_mean) + bool(case.rubric or case.expected_output)
        each = [named(workspace.skills[slug]) for slug in skills]
        each += [named()] * ((not alone) + (judged if named() != BUILTIN else 0))
        calls.update(each * trial.repeats)
    return await estimates.of_calls(toolkit, calls)


def objection(trials: Sequence[Trial], *, strict: bool) -> str:
    """Why this run must not count as a success, or nothing."""
    states = {trial.state for trial in trials}
    if FAILED in states:
        return "A case failed."
    if not any(check.state == PASSED for trial in trials for check in trial.checks):
        return "Nothing was checked. Rubrics need a language model: name one with --judge."
    return "A case was not judged." if strict and NOT_JUDGED in states else ""


def _agent(workspace: Workspace, suite: EvalSuite) -> Agent:
    if suite.agent_slug:
        return wiring.working_agent(workspace, suite.agent_slug)
    users = (each for each in workspace.agents.values() if suite.skill_slug in each.skills)
    return next(users, None) or Agent(slug="eval", name="Eval")


def _is_ticket(job: Job, agent: Agent, case: EvalCase) -> bool:
    """An agent that no ticket can reach is tested in chat, unless it is `builtin`, which cannot."""
    workspace = job.workspace
    takers = {workspace.manifest.lead, *(each.inbox for each in workspace.sources.values())}
    meant = agent.slug in takers or case.no_reply is not None or job.model_for(agent) == BUILTIN
    return (
        meant and CHAT not in case.tags and bool(agent.routes or wiring.workflows(workspace, agent))
    )


async def _answer(job: Job, agent: Agent, trial: Trial, output: Output) -> None:
    workspace, case, text = job.workspace, trial.case, trial.case.input.strip()
    written, replies, ticket = _ticket(agent, text), _is_ticket(job, agent, case), None
    subject, message = written.subject, written.body
    plan = Plan(
        "", RunKind.WORKFLOW, "", workspace.version, [], {"message": text}, agent=agent.slug
    )
    if slug := trial.suite.skill_slug:
        job.drafting = replies
        inputs = ({"subject": subject} if subject else {}) | {"message": message}
        loop = AgentLoop(job, agent, inputs, f"{subject}\n\n{message}".strip())
        output.text = await loop.use_skill(workspace.skills[slug])
    elif replies:
        ticket = written
        made = await draft_reply(job, ticket)
        if isinstance(made, NoReply):
            output.no_reply = made.reason
        else:
            output.text = made.body
            plan = replace(plan, known=made.known, dependencies=made.dependencies)
    else:
        output.text, _ = await answer_colleague(job, agent, {"message": text}, text)
    if case.flags or case.no_flags:
        ticket = ticket and _as_mailed(ticket)
        plan = replace(plan, passages=job.passages, evidence=job.evidence, flags=job.flags)
        output.flags = await flags_of(job.toolkit.context, workspace, ticket, plan, output.text)


def _ticket(agent: Agent, text: str) -> Ticket:
    """An input may begin with `From:`, `To:` and `Subject:` lines, each at most once."""
    headers: dict[str, str] = {}
    while (line := _HEADER.match(text)) and line[1].lower() not in headers:
        headers[line[1].lower()], text = line[2], text[line.end() :]
    name, sender = next(iter(fields.people(headers.get("from", ""))), ("", ""))
    ours = tuple(each.lower() for each in fields.addresses(headers.get("to", "")))
    subject = headers.get("subject", "")
    return Ticket("", agent.slug, subject, text, sender, name, sender, written_to=ours)


def _as_mailed(ticket: Ticket) -> Ticket:
    """The flags read a ticket's sender and its messages."""
    sender = ticket.sender or CUSTOMER
    message = StoredMessage(0, False, sender, time.time(), ticket.body, "", 1, (), sender)
    return replace(ticket, sender=sender, requester=sender, messages=(message,))


async def _judged(job: Job, model: str, case: EvalCase, output: Output) -> list[Finding]:
    """The checks of meaning. A language model makes them if there is one."""

    async def ask(*criteria: str) -> tuple[bool, str]:
        request = Request(
            "judge",
            model,
            "\n\n".join(filter(None, (_JUDGE, *criteria))),
            inputs={"input": case.input, "output": output.text or f"({output.no_reply})"},
            schema=_VERDICT,
            temperature=TEMPERATURE,
            seed=SEED,
        )
        said = json.loads((await job.toolkit.models.ask(request, job.trace, fresh=job.fresh)).text)
        return said["passed"], said["reason"].strip()

    async def says(statement: str) -> tuple[bool | None, str]:
        if model != BUILTIN and plain(statement) not in plain(output.text):
            return await ask(f"The output says this, in any words:\n{statement}")
        meaning = await Meaning.load(job.toolkit.context)
        found = await asyncio.to_thread(expectations.says, meaning, output.text, statement)
        return found, _UNSURE if found is None else "it does" if found else "it does not"

    found = [Finding(f'says "{each}"', *await says(each)) for each in case.means]
    for statement in case.does_not_mean:
        is_said, why = await says(statement)
        found.append(
            Finding(f'does not say "{statement}"', None if is_said is None else not is_said, why)
        )
    rubric, expected = case.rubric.strip(), case.expected_output.strip()
    what = "rubric" if rubric else "expected output"
    if expected and not rubric and plain(expected) == plain(output.text):
        found.append(Finding(what, True, ""))
    elif (rubric or expected) and model == BUILTIN:
        found.append(Finding(what, None, "only a language model can judge it"))
    elif rubric or expected:
        like = expected and f"The output should be, or be like, this:\n{expected}"
        found.append(Finding(what, *await ask(rubric, like)))
    return found
