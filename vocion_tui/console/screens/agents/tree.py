"""The tree: agents under those who hand them work, then missions, automations and the base pack."""

import time
from collections.abc import Collection, Iterator
from typing import TypeAlias

from rich.style import Style
from rich.text import Text
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from engine import cron
from engine.agents import wiring
from engine.service.triggers import triggers
from engine.text import one_line, span
from engine.workspace.entries import KINDS
from engine.workspace.models import Agent, Automation, AutomationTrigger, Mission, Workflow
from engine.workspace.version import CoreFile, Workspace
from vocion_tui.console.screens.browser import KeyedRows, Row, section
from vocion_tui.console.text import line, spread

Subject: TypeAlias = Agent | Mission | Automation | Workflow | CoreFile
NOT_ACTIVATED = "Core · not activated"


class AgentTree(Tree[Row], KeyedRows, inherit_bindings=False):
    def __init__(self, *, id: str, classes: str) -> None:
        super().__init__("", id=id, classes=classes)
        self.show_root, self.auto_expand, self.guide_depth = False, False, 2

    @property
    def index(self) -> int:
        return max(0, self.cursor_line)

    def go_to(self, index: int) -> None:
        self.move_cursor(self.get_node_at_line(index))

    def rebuild(self) -> None:
        path = [self.clear().root]
        for row in self.listed:
            path[row.depth + 1 :] = [path[row.depth].add(row.label, row, expand=True)]

    def render_label(self, node: TreeNode[Row], base_style: Style, style: Style) -> Text:
        """A row's first note stands at the right edge, with as many of the others as fit."""
        row = node.data or Row("", Text())
        width, notes = self.size.width - row.depth * self.guide_depth, line(*row.cells[:1])
        for note in row.cells[1:]:
            if row.label.cell_len + notes.cell_len + note.cell_len + 4 < width:
                notes = line(notes, (" · ", "muted"), note)
        label = spread(row.label.copy(), notes, width)
        label.stylize_before(style)
        return label


def starts(workspace: Workspace, job: Mission | Automation | Workflow) -> list[AutomationTrigger]:
    """The schedules and events that are in force for it."""
    if isinstance(job, Mission):
        fired = (each.on for each in triggers(workspace) if each.task.check_mission == job.slug)
        return list(fired) if job.status == "active" else []
    return [each.on for each in triggers(workspace) if each.name == _key(job)]


def core_of(workspace: Workspace, agent: Agent) -> CoreFile | None:
    inherited = (each for each in workspace.core if each.active and each.kind == "agents")
    return next((each for each in inherited if each.slug == agent.slug), None)


def subjects(workspace: Workspace) -> dict[str, Subject]:
    """What each row is about, by the row's key."""
    kinds = workspace.agents, workspace.missions, workspace.automations, workspace.workflows
    return {_key(each): each for kind in kinds for each in (*kind.values(), *workspace.core)}


def rows(workspace: Workspace, running: Collection[str]) -> list[Row]:
    timed: list[Automation | Workflow] = [*workspace.automations.values()]
    timed += [each for each in workspace.workflows.values() if each.trigger.type != "manual"]
    inherited = [each for each in workspace.core if each.active and each.kind != "agents"]
    missions = [_job(workspace, each, slug in running) for slug, each in workspace.missions.items()]
    return [
        *_agents(workspace),
        *section("Missions", missions),
        *section("Automations", [_job(workspace, each) for each in timed]),
        *section("Core · inherited", [_core(each) for each in inherited]),
        *section(NOT_ACTIVATED, [_core(each) for each in workspace.core if not each.active]),
    ]


def _key(subject: Subject) -> str:
    name = subject.file if isinstance(subject, CoreFile) else subject.slug
    return f"{type(subject).__name__.lower()} {name}"


def _chiefs(workspace: Workspace) -> dict[str, str]:
    """Each agent's parent, else its team's lead, else whoever can hand it work."""
    chiefs = {
        each.slug: lead.slug
        for lead in workspace.agents.values()
        for each in wiring.specialists(workspace, lead)
    }
    for slug, agent in workspace.agents.items():
        team = workspace.teams.get(agent.team or "")
        if chief := agent.parent or (team.lead if team and team.lead != slug else None):
            chiefs[slug] = chief
        if slug == workspace.manifest.lead and not agent.parent:
            chiefs.pop(slug, None)
    return chiefs


def _agents(workspace: Workspace) -> Iterator[Row]:
    def branch(agent: Agent, depth: int) -> Iterator[Row]:
        if agent.slug not in placed:
            placed.add(agent.slug)
            name = line((one_line(agent.name), "" if agent.active else "muted"))
            yield Row(_key(agent), name, _notes(workspace, agent), depth)
            for each in order:
                yield from branch(each, depth + 1) if chiefs.get(each.slug) == agent.slug else ()

    chiefs, placed, lead = _chiefs(workspace), set[str](), workspace.manifest.lead
    order = sorted(workspace.agents.values(), key=lambda a: (a.slug in chiefs, a.slug != lead))
    for agent in order:  # Those with no chief come first. Any that are left over lead each other.
        yield from branch(agent, 0)


def _notes(workspace: Workspace, agent: Agent) -> list[Text]:
    if not agent.active:
        return [line(("inactive", "warn"))]
    core = core_of(workspace, agent)
    said = ["lead"] if agent.slug == workspace.manifest.lead else []
    said += [one_line(t.name) for t in workspace.teams.values() if t.lead == agent.slug]
    said += ["override" if core.override else "core"] if core else []
    return [line((each, "muted")) for each in said]


def _job(
    workspace: Workspace, job: Mission | Automation | Workflow, is_running: bool = False
) -> Row:
    now, found = time.time(), starts(workspace, job)
    times = [cron.next_time(each.schedule, now, each.timezone) for each in found if each.schedule]
    note = (f"in {span(min(times) - now)}" if times else "on event" if found else "by hand", "info")
    if is_running:
        note = ("● running", "warn")
    elif job.status != "active":
        note = (one_line(job.status, 12), "muted")
    name = line((one_line(job.name or job.slug), "" if job.status == "active" else "muted"))
    return Row(_key(job), name, [line(note)])


def _core(file: CoreFile) -> Row:
    name = line((one_line(file.name), "" if file.active else "muted"))
    note = "override" if file.active and file.override else KINDS[file.kind].noun
    return Row(_key(file), name, [line((note, "muted"))])
