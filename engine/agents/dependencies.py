"""What a draft rests on, as hashes. A save can affect the draft only if one of them changes."""

from functools import lru_cache
from hashlib import sha256

from engine.agents import wiring
from engine.agents.job import Job, temperature_of
from engine.domain.run import Dependencies
from engine.knowledge.versions import stamp
from engine.models.asking import model_name
from engine.models.builtin import template
from engine.models.builtin.backend import BUILTIN
from engine.models.llm import skills
from engine.text import digest
from engine.workspace import pipeline, reference_files
from engine.workspace.models import Agent, Skill
from engine.workspace.version import Workspace


def of(job: Job, workflow: str) -> Dependencies:
    answers = (f"answer {each.answer}" for each in job.passages if each.answer)
    names = sorted({*job.used, *answers, f"workflow {workflow}"})
    parts = {name: fingerprint(job.workspace, job.model_override, name) for name in names}
    return Dependencies(parts, stamp(job.workspace), tuple(job.searches))


@lru_cache(256)
def fingerprint(workspace: Workspace, override: str | None, name: str) -> str:
    """Of `agent SLUG`, `skill AGENT SLUG summary|full`, `workflow SLUG` or `answer ID`.

    It is empty if that is gone.
    """
    try:
        return digest(_content(workspace, override, *name.split()))[:16]
    except KeyError:
        return ""


def _content(
    workspace: Workspace, override: str | None, kind: str, slug: str, *rest: str
) -> object:
    if kind == "answer":  # A change to its text shows in the searches, so only its files count.
        paths = workspace.answer_files[" ".join([slug, *rest])].paths
        return [(path, sha256(workspace.files[path]).hexdigest()) for path in paths]
    if kind == "workflow":
        shape = workspace.workflows[slug].model_dump(
            mode="json", include={"steps", "input_schema", "status"}
        )
        return shape, workspace.manifest.mail.signature
    agent = workspace.agents[slug]
    skill = workspace.skills[rest[0]] if rest else None
    model = model_name(override, workspace, agent, skill)
    wired = [agent.active, agent.skills, agent.workflows]
    wired += [agent.connector_sources, agent.object_types]
    # These add nothing where nothing is declared, so that an upgrade makes no draft stale.
    declared = _declarations(workspace, agent, skill)
    if model == BUILTIN:  # It reads no prose.
        return model, template.blocks(skill.body) if skill else wired, *declared
    shared = model, agent.system_prompt, temperature_of(workspace, agent), *declared
    if skill:
        guidance = wiring.guidance(workspace, agent if rest[1] == "full" else None, skill)
        if rest[1] == "full":
            guidance |= wiring.topical(workspace, agent)
        playbooks = reference_files.playbooks_in(workspace, guidance)
        files = [each.resource_texts for each in playbooks if each.resource_texts]
        own = skills.instructions(skill.body), skill.resource_texts, skill.tools
        return shared, *own, guidance, *files
    offered = wiring.operations(workspace, agent) + wiring.workflows(workspace, agent)
    return shared, wired, agent.tools, [(each.name, each.description) for each in offered]


def _declarations(workspace: Workspace, agent: Agent, skill: Skill | None) -> list[object]:
    if skill:
        return [str(skill.labels)] if skill.labels else []  # The order of values counts.
    skills = pipeline.of(workspace, agent)
    stages = [(each.gives, each.reads) for each in skills.stages if skills.is_declared]
    return [*stages, *(rule.model_dump() for rule in agent.routes)]
