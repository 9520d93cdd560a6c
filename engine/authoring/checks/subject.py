"""The workspace that is being checked, and where its tickets go."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.domain.problem import Problem
from engine.domain.ticket import Ticket
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.runs import plans
from engine.text import Json
from engine.workspace.documents import ParsedFile
from engine.workspace.loader import Reading
from engine.workspace.models import Agent, Skill, Workflow
from engine.workspace.templates import Key, references
from engine.workspace.version import Workspace

_TICKET = Ticket("T-1", "", "Subject", "Text", "jo@example.com", "Jo", "jo@example.com")
_NO_STEPS = Workflow.model_construct(slug="any", name="Any", steps=[])


@dataclass
class Subject:
    reading: Reading
    workspace: Workspace  # As far as it could be read, so a name in it may lead nowhere.
    model: str | None

    def problem(self, file: str, key: Key, message: str, *, is_sure: bool = False) -> Problem:
        document = self.documents[file]
        return (document.error if is_sure else document.warning)(key, message)

    @cached_property
    def documents(self) -> dict[str, ParsedFile]:
        return {entry.file: entry.document for entry in self.reading.entries}

    @cached_property
    def ticket_input(self) -> Json:
        """What a workflow is given for a ticket."""
        workspace = replace(self.workspace, workflows={_NO_STEPS.slug: _NO_STEPS})
        return plans.of_reply(workspace, _NO_STEPS.slug, _TICKET, "Reply", "Summary").input

    @cached_property
    def meant_for_tickets(self) -> list[Workflow]:
        """The author's workflows that read what only a ticket has. Any caller may give a `body`."""
        names = [["input", name] for name in self.ticket_input if "_" in name]
        core = {each.slug for each in self.workspace.core}
        return [
            workflow
            for slug, workflow in self.workspace.workflows.items()
            if slug not in core
            and any(path in names for path in references(workflow.model_dump()["steps"]))
        ]

    @cached_property
    def inbox_agents(self) -> list[Agent]:
        """The active agents to which tickets come by themselves."""
        slugs = {each.inbox for each in self.workspace.sources.values() if each.enabled}
        return [
            each for slug, each in self.workspace.agents.items() if slug in slugs and each.active
        ]

    @cached_property
    def takers(self) -> list[Agent]:
        """Those agents, and the lead if the files seem meant for tickets that are imported."""
        lead = self.workspace.agents.get(self.workspace.lead or "")
        if not lead or not lead.active or lead in self.inbox_agents:
            return self.inbox_agents
        meant = {each.slug for each in self.meant_for_tickets}
        listed = {slug for each in self.workspace.agents.values() for slug in each.workflows}
        is_unwired = not (lead.workflows or self.inbox_agents) and meant - listed
        return self.inbox_agents + ([lead] if is_unwired or meant & {*lead.workflows} else [])

    def with_routed(self, agents: list[Agent]) -> list[Agent]:
        """These agents, and those to which their routes send tickets."""
        return [each for agent in agents for each in self.workspace.routed_from(agent)]

    def workflows_of(self, agent: Agent) -> list[Workflow]:
        """Those that can take its replies, the usual one first."""
        slugs = [*agent.workflows, *(rule.workflow for rule in agent.routes if rule.workflow)]
        found = (self.workspace.workflows.get(slug) for slug in dict.fromkeys(slugs))
        return [each for each in found if each and each.status == "active"]

    def skills_of(self, agent: Agent) -> list[Skill]:
        return [skill for slug in agent.skills if (skill := self.workspace.skills.get(slug))]

    def is_builtin(self, agent: Agent, skill: Skill | None = None) -> bool:
        return model_name(self.model, self.workspace, agent, skill) == BUILTIN
