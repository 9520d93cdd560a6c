"""Gathering the texts that can bear out a run's reply."""

from collections.abc import Iterator, Sequence

from engine.domain.call import ProposedCall
from engine.domain.evidence import TOOL
from engine.domain.knowledge import REFERENCE, Passage
from engine.domain.run import REVIEWER, Plan
from engine.flags.sources import Role, SourceText
from engine.knowledge import correspondence
from engine.knowledge.query import expression
from engine.store import documents, passages
from engine.store.rows import Db
from engine.workspace import reference_files
from engine.workspace.templates import as_text
from engine.workspace.version import Workspace

MAX_FOUND = 8

_ROLES = {TOOL: Role.CALL, REVIEWER: Role.NOTE}


def of(workspace: Workspace, plan: Plan, calls: Sequence[ProposedCall]) -> list[SourceText]:
    """`calls` are those that leave together with the reply."""
    return [
        *(SourceText(Role.KNOWLEDGE, _name(each), each.text, each.title) for each in plan.passages),
        *(SourceText(_role(each), _name(each), each.text) for each in plan.evidence),
        *(
            SourceText(Role.CALL, each.action, as_text(each.input))
            for each in calls
            if not each.mail
        ),
        *_instructions(workspace, plan),
    ]


def look_up(db: Db, workspace: Workspace, plan: Plan, text: str) -> list[Passage]:
    """Other passages of the agent's knowledge that have this text's words, but nobody's mail."""
    agent = workspace.agents.get(plan.agent)
    wired = agent.connector_sources if agent else []
    reached = {
        slug: source
        for slug, source in workspace.sources.items()
        if source.enabled and not source.inbox and (wired is None or slug in wired)
        # An export may hold tickets whose rows do not show it.
        if source.kind != "file-import" and not correspondence.is_mail_source(source)
    }
    hits = passages.by_id(db, passages.search(db, expression(text), list(reached), MAX_FOUND))
    given = {each.text for each in plan.passages}
    return [
        each
        for each in hits.values()
        if each.text not in given
        and (document := documents.find(db, each.source, each.document))
        and not correspondence.of(reached[each.source], document, ())
    ]


def found(passage: Passage) -> SourceText:
    return SourceText(Role.FOUND, _name(passage), passage.text, passage.title)


def _role(evidence: Passage) -> Role:
    if evidence.source.startswith(REFERENCE):
        return Role.BACKGROUND
    return _ROLES.get(evidence.source, Role.OURS)


def _name(passage: Passage) -> str:
    return passage.title or passage.document or passage.source


def _instructions(workspace: Workspace, plan: Plan) -> Iterator[SourceText]:
    """What the workspace's author wrote for the agent, or around its reply."""
    texts = {"The signature": workspace.manifest.mail.signature}
    inputs = (step.input for step in plan.steps if step.is_mail)
    texts["The workflow"] = "\n".join(as_text(x.get("body")) for x in inputs if isinstance(x, dict))
    if agent := workspace.agents.get(plan.agent):
        skills = [workspace.skills[slug] for slug in agent.skills]
        slugs = [*agent.playbooks, *(slug for skill in skills for slug in skill.playbooks)]
        texts[agent.file] = agent.system_prompt
        for skill in (*skills, *(workspace.playbooks[slug] for slug in slugs)):
            texts[skill.file] = "\n\n".join([skill.body, *reference_files.whole(skill).values()])
        for learning in workspace.learnings_of(agent):
            texts[learning.file] = "\n\n".join(rule.text for rule in learning.rules)
    return (SourceText(Role.BACKGROUND, name, text) for name, text in texts.items() if text)
