"""What an agent can reach, and what it is told. Nothing else is ever offered to a model."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from engine.agents import topics
from engine.agents.job import Job
from engine.domain.knowledge import OBJECT
from engine.domain.ticket import Ticket
from engine.errors import Conflict, NotFound
from engine.text import one_line
from engine.workspace.models import Agent, LearningRule, Skill
from engine.workspace.version import Workspace


@dataclass(frozen=True, slots=True)
class Operation:
    kind: Literal["skill", "tool", "workflow", "agent", "lookup"]
    slug: str
    description: str

    @property
    def name(self) -> str:
        """As a decision names it. A tool's name has a dot, so no two kinds can collide."""
        return self.slug if self.kind in ("skill", "tool") else f"{self.kind}:{self.slug}"


def working_agent(workspace: Workspace, slug: str | None) -> Agent:
    """The agent of this slug, or with none the lead, if it takes work."""
    slug = slug or workspace.lead
    agent = workspace.agents.get(slug or "")
    if agent is None:
        problem = f"There is no agent {slug!r}" if slug else "Name an agent, or set `lead:`"
        raise NotFound(f"{problem}. This workspace has: {', '.join(workspace.agents) or 'none'}.")
    if not agent.active:
        raise Conflict(f"Agent {slug} is inactive. Set `active: true` in {agent.file}.")
    return agent


def handler(workspace: Workspace, ticket: Ticket | None) -> Agent:
    """The agent that has a ticket or, if that one is gone, the one whose inbox it came to."""
    taker = workspace.agents.get(ticket.taken_by) if ticket else None
    return (
        taker
        if taker and taker.active
        else working_agent(workspace, ticket.agent if ticket else None)
    )


def specialists(workspace: Workspace, lead: Agent) -> list[Agent]:
    """Its children and the team that it leads. The workspace's lead has the teams' leads too."""
    teams = {slug for slug, team in workspace.teams.items() if team.lead == lead.slug}
    if lead.role == "lead" and lead.team:
        teams.add(lead.team)
    leads = {team.lead for team in workspace.teams.values()}
    return [
        agent
        for agent in workspace.agents.values()
        if agent.active
        and agent is not lead
        and (
            agent.parent == lead.slug
            or (agent.team in teams and not agent.parent and agent.role != "lead")
            or (agent.slug in leads and lead.slug == workspace.manifest.lead)
        )
    ]


def workflows(workspace: Workspace, agent: Agent) -> list[Operation]:
    wired = (workspace.workflows[slug] for slug in agent.workflows)
    active = (each for each in wired if each.status == "active")
    return [Operation("workflow", each.slug, each.description or each.name) for each in active]


def can_take_tickets(workspace: Workspace, agent: Agent) -> bool:
    """Whether it has a workflow of its own, and something to write a reply with."""
    return bool(workflows(workspace, agent) and operations(workspace, agent))


def operations(workspace: Workspace, agent: Agent) -> list[Operation]:
    """Its specialists and its skills."""
    team, skills = specialists(workspace, agent), (workspace.skills[s] for s in agent.skills)
    return [
        *(Operation("agent", each.slug, each.description or each.name) for each in team),
        *(Operation("skill", each.slug, each.description or each.name) for each in skills),
    ]


def reaches(agent: Agent, source: str) -> bool:
    if source.startswith(OBJECT):
        return source.removeprefix(OBJECT) in agent.object_types
    return agent.connector_sources is None or source in agent.connector_sources


def forbids(skill: Skill, tool: str) -> bool:
    return skill.tools is not None and not any(fnmatchcase(tool, each) for each in skill.tools)


def guidance(workspace: Workspace, agent: Agent | None, skill: Skill | None) -> dict[str, str]:
    """The playbooks of both, and the agent's rules that have no topic, by title."""
    found = {}
    for slug in (*(agent.playbooks if agent else ()), *(skill.playbooks if skill else ())):
        playbook = workspace.playbooks[slug]
        found[playbook.name] = playbook.body
    for learning in workspace.learnings_of(agent) if agent else ():
        if rules := [rule for rule in learning.rules if not rule.topic.strip()]:
            texts = (found.get(learning.title), learning.preamble, _listed(rules))
            found[learning.title] = "\n\n".join(filter(None, texts))
    return found


def topical(workspace: Workspace, agent: Agent) -> dict[str, str]:
    """All that `preferences` could give, so a draft's fingerprint must cover it."""
    return _by_title(workspace, agent, _topics(workspace, agent))


async def preferences(job: Job, agent: Agent, query: str) -> dict[str, str]:
    """The agent's rules whose topic fits the query, under other titles than `guidance` uses."""
    if not (named := _topics(job.workspace, agent)):
        return {}
    fitting = await topics.fitting(job.toolkit.knowledge.model, named, query)
    return _by_title(job.workspace, agent, fitting)


def _topics(workspace: Workspace, agent: Agent) -> set[str]:
    rules = (rule for each in workspace.learnings_of(agent) for rule in each.rules)
    return {rule.topic for rule in rules if rule.topic.strip()}


def _by_title(workspace: Workspace, agent: Agent, wanted: set[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for learning in workspace.learnings_of(agent):
        is_introduced = any(not rule.topic.strip() for rule in learning.rules)  # By `guidance`.
        for topic in dict.fromkeys(rule.topic for rule in learning.rules if rule.topic in wanted):
            title = f"{learning.title} (on {one_line(topic)})"
            rules = _listed([rule for rule in learning.rules if rule.topic == topic])
            texts = (found.get(title), "" if is_introduced else learning.preamble, rules)
            found[title], is_introduced = "\n\n".join(filter(None, texts)), True
    return found


def _listed(rules: list[LearningRule]) -> str:
    return "\n".join(f"- {rule.text}" for rule in rules)
