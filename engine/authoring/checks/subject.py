"""The workspace that is being checked, and where its tickets go."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from engine.domain.problem import Problem
from engine.domain.ticket import Ticket
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.runs import plans
from engine.text import Json
from engine.workspace.documents import ParsedFile
from engine.workspace.loader import Reading
from engine.workspace.models import Agent, Skill, Trigger, Workflow
from engine.workspace.templates import Key, references
from engine.workspace.version import Workspace

_TICKET = Ticket("T-1", "", "Subject", "Text", "jo@example.com", "Jo", "jo@example.com")
_NO_STEPS = Workflow.model_construct(
    slug="any", name="Any", steps=[], trigger=Trigger(type="manual")
)


class Way(NamedTuple):
    """An agent that tickets can reach, with the workflows that it may choose from for them."""

    agent: Agent
    workflows: list[Workflow]
    is_sure: bool  # Whether they come by themselves, and not only if someone imports some.
    is_fixed: bool = False  # Whether a route has named the workflow.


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
    def ways(self) -> list[Way]:
        """From each inbox, and from the lead if the files seem meant for imported tickets."""
        workspace = self.workspace
        inboxes = {each.inbox for each in workspace.sources.values() if each.enabled and each.inbox}
        found = [way for slug in sorted(inboxes) for way in self._from(slug, is_sure=True)]
        if (lead := workspace.agents.get(workspace.lead or "")) and lead.slug not in inboxes:
            meant = {each.slug for each in self.meant_for_tickets}
            listed = {slug for each in workspace.agents.values() for slug in each.workflows}
            is_unwired = not (lead.workflows or inboxes) and meant - listed
            if is_unwired or lead.routes or meant & {*lead.workflows}:
                found += self._from(lead.slug, is_sure=False)
        return found

    def _from(self, slug: str, *, is_sure: bool) -> list[Way]:
        agent = self.workspace.agents.get(slug)
        found = [Way(agent, self.workflows_of(agent), is_sure)] if agent and agent.active else []
        for way in found:  # The list grows, by where each route leads.
            for rule in way.agent.routes:
                agent = self.workspace.agents.get(rule.agent or way.agent.slug)
                named = self.workspace.workflows.get(rule.workflow or "")
                if agent and agent.active and (rule.agent or named):
                    flows = [named] if named else self.workflows_of(agent) or way.workflows
                    is_fixed = way.is_fixed or bool(named)
                    flows = way.workflows if way.is_fixed else flows
                    if (onward := Way(agent, flows, is_sure, is_fixed)) not in found:
                        found.append(onward)
        return found

    def workflows_of(self, agent: Agent) -> list[Workflow]:
        """Its own active ones, the usual one first."""
        found = (self.workspace.workflows.get(slug) for slug in agent.workflows)
        return [each for each in found if each and each.status == "active"]

    def skills_of(self, agent: Agent) -> list[Skill]:
        return [skill for slug in agent.skills if (skill := self.workspace.skills.get(slug))]

    def is_builtin(self, agent: Agent, skill: Skill | None = None) -> bool:
        return model_name(self.model, self.workspace, agent, skill) == BUILTIN
