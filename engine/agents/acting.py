"""An agent's tool calls and workflow starts. All go through the gate."""

import json
from dataclasses import replace

from engine.agents import wiring
from engine.agents.deciding import parse
from engine.agents.job import Job
from engine.agents.wiring import Operation
from engine.domain.chat import ToolReport
from engine.domain.evidence import TOOL
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.domain.run import Plan, Run, RunKind, RunState
from engine.domain.trace import Span, ToolState
from engine.errors import BadInput, Conflict
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError, Request, object_schema
from engine.runs import plans
from engine.store import runs
from engine.text import Json, digest, dumps
from engine.workspace.models import Agent
from engine.workspace.templates import as_text, references

MAX_RESULT = 8_000  # Characters of a result that a model is shown.

_SCORE = object_schema(confidence={"type": "number", "minimum": 0, "maximum": 1})


async def tools(job: Job, agent: Agent) -> list[Operation]:
    if not agent.tools or job.model_for(agent) == BUILTIN:
        return []
    actions = await job.toolkit.gate.actions.ready(agent.tools)
    return [Operation("tool", action.name, action.description) for action in actions]


def refuse(job: Job, operation: Operation, why: str) -> str:
    with job.trace.span("tool", operation.name) as span:
        return _report(job, span, ToolState.REFUSED, f"Refused, so it did NOT run: {why}")


async def act(job: Job, agent: Agent, operation: Operation, inputs: dict[str, str]) -> str:
    """Propose a call or a workflow. Returns what became of it, in words for the model."""
    once = f"{job.key} {operation.name}"
    # A draft gets one call of each tool: what a reviewer decided on it stands through redrafts.
    run = await job.toolkit.context.store.read(runs.started_once, once) if job.drafting else None
    arguments = run.progress.input if run else await _arguments(job, agent, operation, inputs)
    with job.trace.span("tool", operation.name) as span:
        span.prompt = dumps(arguments)
        if run is None and job.dry:
            return _report(job, span, ToolState.NOT_RUN, "This is a rehearsal, so it did NOT run.")
        try:
            if run is None:
                plan = await _plan(job, agent, operation, arguments, inputs)
                once += "" if job.drafting else f" {digest(arguments)}"
                run = await job.toolkit.delivery.start(plan, once)
        except (BadInput, Conflict) as error:
            return _report(job, span, ToolState.REFUSED, f"Refused, so it did NOT run: {error}")
        span.detail = {"runId": run.id, "reviewId": run.progress.review_id}
        return _report(job, span, *_outcome(job, run))


async def score(
    job: Job, agent: Agent, actions: list[str], proposal: str, inputs: dict[str, str]
) -> float | None:
    """The model's confidence, asked for only where a trust rule could use it."""
    if job.model_for(agent) == BUILTIN or not any(map(job.toolkit.gate.policy.scores, actions)):
        return None
    asked = (
        "How likely is it, from 0 to 1, that a careful person would approve the proposal unchanged?"
        " Score low if it states or promises anything that the inputs and passages do not support."
    )
    own = [passage for passage in job.passages if wiring.reaches(agent, passage.source)]
    seen = inputs | {"proposal": proposal}
    request = Request("score", instructions=asked, inputs=seen, passages=own, schema=_SCORE)
    try:
        return float(json.loads((await job.ask(agent, request)).text)["confidence"])
    except ModelError:
        return None  # The trace says why. Without a score, a person decides.


def workflow_actions(job: Job, slug: str) -> list[str]:
    return [step.action for step in job.workspace.workflows[slug].steps if step.type == "action"]


async def _arguments(job: Job, agent: Agent, operation: Operation, inputs: dict[str, str]) -> Json:
    if operation.kind == "tool":
        schema = job.toolkit.gate.actions.get(operation.slug).schema
    else:
        workflow = job.workspace.workflows[operation.slug]
        paths = references([step.model_dump() for step in workflow.steps])
        names = {path[1]: {"type": "string"} for path in paths if path[0] == "input" and path[1:]}
        schema = workflow.input_schema or {"type": "object", "properties": names}
    asked = f"Give the arguments for {operation.name}: {operation.description}"
    if job.ticket:
        inputs = inputs | {"customer address": job.ticket.requester}
    request = Request("arguments", instructions=asked, inputs=inputs, schema=schema)
    answer = await job.ask(agent, request, f"arguments for {operation.name}")
    return parse(answer.text, schema, "input")


async def _plan(
    job: Job, agent: Agent, operation: Operation, arguments: Json, inputs: dict[str, str]
) -> Plan:
    if operation.kind == "tool":
        actions, action = [operation.slug], job.toolkit.gate.actions.get(operation.slug)
        plan = plans.of_call(job.workspace, action, arguments, job.ticket)
    else:
        actions = workflow_actions(job, operation.slug)
        plan = plans.of_workflow(job.workspace, operation.slug, arguments)
    return replace(
        plan,
        agent=agent.slug,
        summary=inputs.get("summary", ""),
        passages=list(job.passages),
        evidence=list(job.evidence),
        flags=list(job.flags),
        confidence=await score(job, agent, actions, dumps(arguments), inputs),
    )


def _outcome(job: Job, run: Run) -> tuple[ToolState, str]:
    if run.state is RunState.COMPLETED:
        outputs, edited = run.progress.outputs, run.progress.approved.get("call")
        result = as_text(outputs["call"] if run.plan.kind is RunKind.ACTION else outputs)
        if edited and edited != run.plan.input:
            result += f" The reviewer changed the arguments to: {as_text(edited)}"
        job.stated.append(result[:MAX_RESULT])
        called = [step.action for step in run.plan.steps if step.action] or [run.plan.workflow]
        job.evidence.append(Passage(TOOL, "", ", ".join(called), result[:MAX_RESULT]))
        cut = " [the rest is left out]" if len(result) > MAX_RESULT else ""
        return ToolState.DONE, f"Done. Result: {result[:MAX_RESULT]}{cut}"
    if run.state is RunState.PAUSED:
        held = "Held for a person's approval. It has NOT run, so do not say that it has."
        return ToolState.HELD, held
    if run.state is RunState.RUNNING:
        waiting = f"It has NOT finished, so do not say that it has. {run.error}"
        return ToolState.WAITING, waiting.strip()
    ended = f"It did NOT succeed ({run.state}), so do not say that it did. {run.error}"
    return ToolState(run.state), ended


def _report(job: Job, span: Span, state: ToolState, text: str) -> str:
    span.answer, span.detail["state"] = text, state
    ids = span.detail.get("runId"), span.detail.get("reviewId")
    job.reports.append(ToolReport(span.name, state, text, *ids))
    if job.drafting and state is not ToolState.DONE:
        note = f"This call was {state} when the draft was written."
        job.flag(FlagKind.TOOL_NOT_RUN, span.name, note)
    return text
