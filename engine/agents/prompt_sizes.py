"""How much of the workspace each skill puts before a language model, whatever the ticket."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.agents import wiring
from engine.domain.problem import Problem
from engine.models.llm import skills
from engine.workspace import reference_files
from engine.workspace.models import Agent, Skill
from engine.workspace.version import Workspace

LARGE_BYTES = 32_000  # About 8,000 tokens, which is all that many local models can read.


@dataclass(frozen=True, slots=True)
class PromptSize:
    skill: str
    bytes: int  # With the agent that adds the most to it.
    searched_bytes: int  # Of reference files, from which only the fitting parts are added.

    @property
    def described(self) -> str:
        searched = f", and parts of {_kilobytes(self.searched_bytes)} of reference files"
        own = f"Prompt of {self.skill}: {_kilobytes(self.bytes)} before the ticket"
        return f"{own}{searched if self.searched_bytes else ''}."


def of(workspace: Workspace) -> list[PromptSize]:
    """One for each skill, the largest first."""
    sizes = []
    for slug, skill in workspace.skills.items():
        users = [agent for agent in workspace.agents.values() if slug in agent.skills]
        each = (_size(workspace, agent, skill) for agent in (None, *users))
        sizes.append(max(each, key=lambda size: size.bytes))
    return sorted(sizes, key=lambda size: (-size.bytes - size.searched_bytes, size.skill))


def warnings(workspace: Workspace) -> Iterator[Problem]:
    for size in of(workspace):
        if size.bytes > LARGE_BYTES:
            cure = "Move what few tickets need into files beside it, which are searched."
            message = f"every use of this skill sends a model {_kilobytes(size.bytes)}. {cure}"
            yield Problem("warning", workspace.skills[size.skill].file, 1, message)


def _size(workspace: Workspace, agent: Agent | None, skill: Skill) -> PromptSize:
    guidance = wiring.guidance(workspace, agent, skill)
    owners = [skill, *reference_files.playbooks_in(workspace, guidance)]
    always = [agent.system_prompt if agent else "", skills.instructions(skill.body)]
    always += guidance.values()
    always += (text for each in owners for text in reference_files.whole(each).values())
    searched = (text for each in owners for text in reference_files.searched(each).values())
    return PromptSize(skill.slug, _bytes(always), _bytes(searched))


def _bytes(texts: Iterable[str]) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts)


def _kilobytes(size: int) -> str:
    return f"{size / 1000:,.{int(size < 10_000)}f} KB"
