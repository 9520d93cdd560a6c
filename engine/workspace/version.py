"""One immutable version of a workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.workspace import models
from engine.workspace.answer_files import AnswerFiles


@dataclass(frozen=True, slots=True)
class CoreFile:
    """One definition of the base pack, as this workspace sees it."""

    kind: str  # The attribute of `Workspace` that would hold it, such as "agents".
    slug: str
    name: str
    description: str
    file: str  # Such as core@1.0.0/agents/proposal-writer.yaml, which is not on disk.
    text: str
    active: bool
    override: str  # The workspace's file that changes or replaces it, if there is one.


@dataclass(frozen=True, eq=False)
class Workspace:
    version: str  # A hash of `files`.
    files: Mapping[str, bytes]  # By POSIX path within the workspace. No ticket file is here.
    manifest: models.Manifest
    agents: Mapping[str, models.Agent]
    skills: Mapping[str, models.Skill]
    playbooks: Mapping[str, models.Skill]
    workflows: Mapping[str, models.Workflow]
    sources: Mapping[str, models.Source]
    tools: Mapping[str, models.ToolServer]
    teams: Mapping[str, models.Team]
    learnings: Mapping[str, models.Learning]
    objects: Mapping[str, models.ObjectType]
    missions: Mapping[str, models.Mission]
    automations: Mapping[str, models.Automation]
    evals: Mapping[str, models.EvalSuite]
    # The slug of each `local-files` document source inside the workspace → its paths in `files`.
    knowledge: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The same slugs → the path of each document that is not in `files` → why not.
    unread: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    answer_files: Mapping[str, AnswerFiles] = field(default_factory=dict)  # By the answer's id.
    core: tuple[CoreFile, ...] = ()  # The whole base pack; nothing without `extends`.

    @property
    def lead(self) -> str | None:
        """The agent that takes work which names none: the manifest's `lead`, or the only one."""
        return self.manifest.lead or (next(iter(self.agents)) if len(self.agents) == 1 else None)

    def routed_from(self, agent: models.Agent) -> list[models.Agent]:
        """An agent, and every one to which routes can take its tickets."""
        found = [agent]
        for each in found:  # The list grows.
            for rule in each.routes:
                if (target := self.agents.get(rule.agent or "")) and target not in found:
                    found.append(target)
        return found

    def learnings_of(self, agent: models.Agent) -> list[models.Learning]:
        """A learning that names no agents is for all of them."""
        every = self.learnings.values()
        return [each for each in every if not each.agents or agent.slug in each.agents]
