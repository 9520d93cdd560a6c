"""A mission: an agent works toward a goal within a budget of steps, and its report waits."""

import secrets
from dataclasses import replace

from engine.agents import queue_report, wiring
from engine.agents.job import Toolkit
from engine.agents.loop import answer_colleague
from engine.domain.run import Run
from engine.errors import Conflict, NotFound
from engine.flags import checks
from engine.runs import plans
from engine.store import runs, traces


async def run_mission(
    toolkit: Toolkit, slug: str, *, prompt: str = "", once: str | None = None
) -> Run:
    """Returns the run whose review holds the report. One `once` key gives one report."""
    job, store = toolkit.job(), toolkit.context.store
    workspace = job.workspace
    mission = workspace.missions.get(slug)
    if mission is None:
        known = ", ".join(workspace.missions) or "none"
        raise NotFound(f"There is no mission {slug!r}. This workspace has: {known}.")
    if mission.status != "active":
        raise Conflict(f"Mission {slug} is {mission.status}. Set `status: active` to run it.")
    if earlier := await store.read(runs.started_once, once):
        return earlier
    agent = wiring.working_agent(workspace, mission.agent)
    key = f"mission {once or secrets.token_hex(8)}"
    job = replace(job, key=key, fresh=True, max_steps=mission.max_steps)
    brief = {
        "message": f"{mission.goal}\n\n{prompt}".strip(),
        "success criteria": "\n".join(mission.success_criteria),
        "what the report should hold": "\n".join(mission.desired_artifacts),
        "queue": await store.read(queue_report.figures),
    }
    inputs = {name: text for name, text in brief.items() if text}
    text, citations = await answer_colleague(job, agent, inputs, brief["message"])
    sources = "\n".join(f"[{each.number}] {each.source}: {each.document}" for each in citations)
    calls = "\n".join(f"{report.name}: {report.state}" for report in job.reports)
    report = "\n\n".join(filter(None, [text, sources, calls]))
    plan = replace(
        plans.of_report(workspace, slug, mission.name, report),
        agent=agent.slug,
        summary=mission.goal,
        trace_id=await store.write(traces.add, job.trace),
        passages=job.passages,
        known=checks.facts("\n".join([agent.system_prompt, *inputs.values(), *job.stated])),
        flags=job.flags,
    )
    return await toolkit.delivery.start(plan, once)
