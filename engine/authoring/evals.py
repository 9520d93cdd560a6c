"""Running a workspace's eval suites. No action runs, and nothing enters the queue."""

import json
import re
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from engine.agents import wiring
from engine.agents.job import Job, Toolkit
from engine.agents.loop import AgentLoop, answer_colleague
from engine.agents.reply import NoReply, draft_reply
from engine.authoring.edits import plain
from engine.authoring.replay import SEED, TEMPERATURE, Setup, as_they_come
from engine.domain.ticket import Ticket
from engine.domain.trace import Span, Trace
from engine.errors import NotFound, Unavailable, VocionError
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Request, object_schema
from engine.text import one_line
from engine.workspace.documents import suggest
from engine.workspace.models import Agent, EvalCase, EvalSuite, ExpectedCall
from engine.workspace.version import Workspace

CHAT = "chat"  # The tag of a case whose input is a colleague's question, not a ticket.
INPUTS = {"message", "subject", "name", "summary", "previous"}  # What a skill can be handed.

_SUBJECT = re.compile(r"\A(?:Subject: *(.*)\n\s*(?=\S))?", re.IGNORECASE)
_JUDGE = (
    "You check an assistant's output. It passes only if it meets every criterion below. Judge the"
    " meaning, not the wording. Give your reason in one sentence, then the verdict."
)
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

    def __str__(self) -> str:
        return f"{self.what}: {self.why}" if self.why else self.what


@dataclass
class Trial:
    """One case and, once it has run, its result."""

    suite: EvalSuite
    number: int
    case: EvalCase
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
        states = {check.state for check in self.checks}
        return next(each for each in (FAILED, NOT_JUDGED, PASSED) if each in states)

    @property
    def remarks(self) -> list[str]:
        return [str(check) for check in self.checks if check.state == self.state != PASSED]


def select(workspace: Workspace, names: Sequence[str], tags: Sequence[str]) -> list[Trial]:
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
        Trial(suite, number, case)
        for suite in suites
        if not names or known_as(suite) & set(names)
        for number, case in enumerate(suite.items, 1)
        if not tags or set(tags) & set(case.tags)
    ]
    if not trials:
        raise NotFound(f"No case has the tag {' or '.join(tags)}.")
    return trials


def run(
    toolkit: Toolkit, trials: Sequence[Trial], *, judge: str | None = None, fresh: bool = False
) -> AsyncIterator[Trial]:
    """Each trial as it ends. `judge` is the model for rubrics, by default the agent's own."""
    workspace = toolkit.context.workspace
    setup = Setup(workspace)

    async def one(trial: Trial) -> Trial:
        trace, began = Trace(workspace.version), time.perf_counter()
        job = setup.job(toolkit, trace)
        job.key, job.fresh = "eval", fresh
        try:
            agent = _agent(workspace, trial.suite)
            await _answer(job, agent, trial)
            trial.checks += _checks(trial, trace.spans)
            if trial.case.rubric.strip() or trial.case.expected_output.strip():
                trial.checks.append(await _judge(job, judge or job.model_for(agent), trial))
        except Unavailable:
            raise
        except VocionError as error:
            trial.checks.append(EvalCheck("runs", FAILED, str(error)))
        trial.checks = trial.checks or [EvalCheck("expects nothing", NOT_JUDGED, "add a check")]
        trial.seconds = time.perf_counter() - began
        trial.cost = trace.cost
        return trial

    agents = {trial.suite.agent_slug or "" for trial in trials}
    models = {each for slug in agents for each in setup.models(toolkit.context, slug)}
    return as_they_come(toolkit, models, one, trials)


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
    return meant and CHAT not in case.tags and bool(wiring.workflows(workspace, agent))


async def _answer(job: Job, agent: Agent, trial: Trial) -> None:
    workspace, text = job.workspace, trial.case.input.strip()
    _, subject, message = (each or "" for each in _SUBJECT.split(text))
    replies = _is_ticket(job, agent, trial.case)
    if slug := trial.suite.skill_slug:
        job.drafting = replies
        inputs = ({"subject": subject} if subject else {}) | {"message": message}
        loop = AgentLoop(job, agent, inputs, f"{subject}\n\n{message}".strip())
        trial.output = await loop.use_skill(workspace.skills[slug])
    elif replies:
        made = await draft_reply(job, Ticket("", agent.slug, subject, message))
        if isinstance(made, NoReply):
            trial.no_reply = made.reason
        else:
            trial.output = made.body
    else:
        trial.output, _ = await answer_colleague(job, agent, {"message": text}, text)


def _checks(trial: Trial, spans: list[Span]) -> Iterator[EvalCheck]:
    def check(what: str, is_met: bool, why: str) -> EvalCheck:
        return EvalCheck(what, PASSED) if is_met else EvalCheck(what, FAILED, why)

    case, output = trial.case, plain(trial.output)
    for call in case.calls:
        why = _missed(call, spans)
        yield check(f"calls {call.skill}", not why, why)
    for phrase in case.mentions:
        why = trial.no_reply or "it does not"
        yield check(f'mentions "{phrase}"', plain(phrase) in output, why)
    for phrase in case.does_not_mention:
        yield check(f'does not mention "{phrase}"', plain(phrase) not in output, "it does")
    if case.no_reply is not None:
        what = "gives no reply" if case.no_reply else "replies"
        yield check(what, case.no_reply == bool(trial.no_reply), trial.no_reply or "it replied")


def _missed(expected: ExpectedCall, spans: list[Span]) -> str:
    """Why no call of a skill, tool or workflow is the expected one, or nothing."""
    made = [(each, each.detail["inputs"]) for each in spans if "inputs" in each.detail]
    made += [(each, json.loads(each.prompt or "{}")) for each in spans if each.kind == "tool"]
    names = (expected.skill, f"workflow:{expected.skill}")
    whys = [_differs(expected.args, given, span) for span, given in made if span.name in names]
    if whys:
        return min(whys)
    if not made and any(each.name == "answer" and each.model == BUILTIN for each in spans):
        return "builtin uses skills only for a ticket. Name a language model with --model"
    return f"it called {', '.join(span.name for span, _ in made) or 'nothing'}"


def _differs(wanted: Mapping[str, object], given: Mapping[str, object], span: Span) -> str:
    for name, value in wanted.items():
        if span.kind == "tool":
            is_met = name in given and plain(str(given[name])) == plain(str(value))
        else:  # A skill has no parameters of its own, so any other name means any input.
            texts = [given.get(name, "")] if name in INPUTS else given.values()
            is_met = any(plain(str(value)) in plain(str(text)) for text in texts)
        if not is_met:
            had = one_line(json.dumps(given.get(name, given), ensure_ascii=False), 120)
            return f"`{name}` should have {json.dumps(value, default=str)}, and it got {had}"
    return ""


async def _judge(job: Job, model: str, trial: Trial) -> EvalCheck:
    rubric, expected = trial.case.rubric.strip(), trial.case.expected_output.strip()
    what = "rubric" if rubric else "expected output"
    if not rubric and plain(expected) == plain(trial.output):
        return EvalCheck(what, PASSED)
    if model == BUILTIN:
        return EvalCheck(what, NOT_JUDGED, "only a language model can judge it")
    criteria = [_JUDGE, rubric, expected and f"The output should be, or be like, this:\n{expected}"]
    request = Request(
        "judge",
        model,
        "\n\n".join(filter(None, criteria)),
        inputs={"input": trial.case.input, "output": trial.output or f"({trial.no_reply})"},
        schema=_VERDICT,
        temperature=TEMPERATURE,
        seed=SEED,
    )
    said = json.loads((await job.toolkit.models.ask(request, job.trace, fresh=job.fresh)).text)
    return EvalCheck(what, PASSED if said["passed"] else FAILED, said["reason"].strip())
