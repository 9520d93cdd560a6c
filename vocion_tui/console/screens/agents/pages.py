"""The details of an agent, a mission, an automation or a file of the base pack."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from rich.text import Text

from engine import cron
from engine.agents import wiring
from engine.decoding import decode
from engine.models.builtin.backend import BUILTIN
from engine.service.engine import Engine
from engine.text import one_line, plural
from engine.workspace.models import Agent, Automation, Mission, Workflow
from engine.workspace.pack import PARTS
from engine.workspace.version import CoreFile, Workspace
from vocion_tui.console.screens.agents.tree import NOT_ACTIVATED, Subject, core_of, starts
from vocion_tui.console.screens.browser import fact
from vocion_tui.console.text import Page, clock, hang, heading, keyed, left, line, paragraphs


def next_run(name: str, schedule: str, timezone: str, width: int) -> Iterator[Text]:
    at = cron.next_time(schedule, time.time(), timezone)
    yield from fact(name, f"{clock(at)}, in {left(at)}", width)
    yield from fact("Schedule", f"{schedule} {timezone}", width)


def own_file(workspace: Workspace, subject: Subject) -> str:
    file = subject.override if isinstance(subject, CoreFile) else subject.file
    return file if file in workspace.files else ""


def tabs(engine: Engine, subject: Subject) -> list[tuple[str, Page]]:
    workspace, found = engine.workspace, list[tuple[str, Page]]()
    core = subject if isinstance(subject, CoreFile) else None
    if isinstance(subject, Agent):
        found += [("About", partial(_agent, engine, subject))]
        if prompt := subject.system_prompt.strip():
            found += [("Prompt", lambda _: paragraphs(prompt))]
        core = core_of(workspace, subject)
    elif not isinstance(subject, CoreFile):
        found += [("About", partial(_job, workspace, subject))]
    if file := own_file(workspace, subject):
        text = decode(workspace.files[file])
        found += [("Override" if core and core.active else "File", partial(_file, file, text))]
    if core:
        found.insert(len(found) if core.active else 0, ("Core", partial(_core, core)))
    return found


def _file(name: str, text: str, width: int) -> Iterator[Text]:
    yield heading(name, width)
    yield from paragraphs(text)


def _core(core: CoreFile, width: int) -> Iterator[Text]:
    part = next(key for key, kind in PARTS.items() if kind == core.kind)
    if not core.active:
        yield line((NOT_ACTIVATED, "warn"))
        cure = f"To activate it, list `{core.slug}` under `use.{part}` in workspace.yaml."
    elif core.override:
        cure = "Read-only. The override changes it."
    else:
        marked = "" if core.kind in ("skills", "playbooks") else " and `extends: core`"
        cure = f"Read-only. To change it, write a file with `slug: {core.slug}`{marked}."
    yield from (keyed(cure, "muted"), Text(), heading(core.file, width))
    yield from paragraphs(core.text, "" if core.active else "muted")


def _list(name: str, values: Iterable[str], width: int, otherwise: str = "") -> Iterator[Text]:
    if (said := ", ".join(values)) or otherwise:
        yield from fact(name, said or (otherwise, "muted"), width)


def _about(description: str) -> list[Text]:
    return [line(one_line(description, 2000)), Text()] if description else []


def _agent(engine: Engine, agent: Agent, width: int) -> Iterator[Text]:
    workspace, model = engine.workspace, engine.models.name_for(agent)
    if not agent.active:
        yield keyed("Inactive: it takes no work. Set `active: true` in its file.", "warn")
        yield Text()
    yield from _about(agent.description)
    yield from fact("Slug", agent.slug, width)
    rules = " (rule-based)" if model == BUILTIN else ""
    yield from fact("Model", (model + rules, "accent"), width)
    team = workspace.teams.get(agent.team or "")
    led = [f"{each.name} (lead)" for each in workspace.teams.values() if each.lead == agent.slug]
    member = [team.name] if team and team.lead != agent.slug else []
    yield from _list("Team", [*member, *led] or filter(None, [agent.team]), width)
    yield from _list("Role", filter(None, (agent.role, agent.agent_type)), width)
    yield from _list("Parent", filter(None, [agent.parent]), width)
    sources = [each for each in workspace.sources.values() if each.enabled]
    yield from _list("Tickets of", (s.slug for s in sources if s.inbox == agent.slug), width)
    yield from (Text(), heading("It can reach only", width))
    yield from _list("Skills", agent.skills, width, "none")
    yield from _list("Workflows", (o.slug for o in wiring.workflows(workspace, agent)), width)
    routed = (name for rule in agent.routes for name in (rule.agent, rule.workflow) if name)
    yield from _list("Routes to", dict.fromkeys(routed), width)
    yield from _list("Tools", agent.tools, width)
    searched = (s.slug for s in sources if not s.inbox and wiring.reaches(agent, s.slug))
    yield from _list("Sources", searched, width, "none")
    yield from _list("Objects", agent.object_types, width)
    yield from _list("Agents", (each.slug for each in wiring.specialists(workspace, agent)), width)
    guidance = wiring.guidance(workspace, agent, None) | wiring.topical(workspace, agent)
    yield from _list("Guidance", guidance, width)


def _job(workspace: Workspace, job: Mission | Automation | Workflow, width: int) -> Iterator[Text]:
    if job.status != "active":
        yield line((f"It is {job.status}. ", "warn"), keyed("Set `status: active` to run it."))
        yield Text()
    yield from _about(job.description)
    triggers = starts(workspace, job)
    for start in triggers:
        if start.schedule:
            yield from next_run("Next run", start.schedule, start.timezone, width)
        else:
            only = "".join(f", {key} is {value}" for key, value in start.filter.items())
            yield from fact("On event", f"{start.event}{only}", width)
    if isinstance(job, Mission):
        if job.status == "active" and not triggers:
            yield from fact("Next run", keyed("when you press `m`"), width)
        yield from fact("Agent", job.agent, width)
        yield from fact("Budget", plural(job.max_steps, "step"), width)
        yield from (Text(), heading("Goal", width), *paragraphs(job.goal.strip()))
        lists = {"Success": job.success_criteria, "The report holds": job.desired_artifacts}
        for title, items in lists.items():
            yield from (Text(), heading(title, width)) if items else ()
            yield from (row for item in items for row in hang(("• ", "muted"), line(item), width))
    elif isinstance(job, Automation):
        do = job.do
        started = f"workflow {do.workflow}" if do.workflow else f"mission {do.check_mission}"
        yield from fact("Starts", started, width)
        if do.prompt:
            yield from (Text(), heading("Prompt", width), *paragraphs(do.prompt.strip()))
    else:
        yield from _list("Steps", (step.name for step in job.steps), width)
