"""Skills that will run, but cannot do what their author seems to want. All are warnings."""

import re
from collections.abc import Iterator

from engine.agents import wiring
from engine.authoring.checks.subject import Subject
from engine.domain.problem import Problem
from engine.models.builtin import template
from engine.workspace import markup, pipeline
from engine.workspace.documents import ParsedFile
from engine.workspace.models import Agent
from engine.workspace.pipeline import PREVIOUS, READABLE, Pipeline, Stage

_PROSE_TAG = re.compile(rf"(?<!`)\{{\{{ ?(?:{'|'.join(template.NAMES)}) ?\}}\}}(?!`)")
_TEXTS = ("ticket", "summary", "reply", PREVIOUS, "result")
# A template's tag → what a skill must read, of which one is enough, for it to have a value.
_TAGS = {
    "subject": ("ticket",),
    "passage": ("passages",),
    "heading": ("passages",),
    "result": ("result",),
    **dict.fromkeys(("input", "request", "orders", "amounts"), _TEXTS),
}


def check(subject: Subject) -> Iterator[Problem]:
    workspace, broken = subject.workspace, {each.file for each in subject.reading.errors}
    uses: dict[str, list[tuple[Stage, set[str]]]] = {}
    takers = [way.agent for way in subject.ways]
    for agent in workspace.agents.values():
        if agent.active and agent.file not in broken and workspace.skills.keys() >= {*agent.skills}:
            skills = pipeline.of(workspace, agent)
            # In chat, a skill's place in the list takes nothing from it.
            for stage in skills.stages if agent in takers or skills.is_declared else ():
                uses.setdefault(stage.skill.slug, []).append((stage, _given(agent, skills, stage)))
            if agent in takers:
                yield from _idle(subject, agent, skills)
                yield from _by_place(subject, agent, skills)
    for slug, used in uses.items():
        given = {name for _, names in used for name in names}
        yield from _empty_tags(subject, workspace.skills[slug].file, used[0][0], given)
        yield from _tags_in_prose(subject.documents[workspace.skills[slug].file])


def _given(agent: Agent, skills: Pipeline, stage: Stage) -> set[str]:
    """What a skill is handed for a ticket, as in `stages.handed`."""
    given = set(stage.needs)
    if "summary" in given and not any(each.gives == "summary" for each in skills.sources(stage)):
        given.add("ticket")
    if agent.tools or given - {*READABLE, PREVIOUS} or "labels" in given:
        given.add("result")
    return given


def _empty_tags(subject: Subject, file: str, stage: Stage, given: set[str]) -> Iterator[Problem]:
    document = subject.documents[file]
    try:
        pieces = template.parse(document.body)
    except template.TemplateError:
        return
    for name in dict.fromkeys(each.name for each in pieces):
        if name in _TAGS and given.isdisjoint(needed := _TAGS[name]):
            wanted = "another skill's slug" if needed == ("result",) else f"`{needed[0]}`"
            has = ", ".join(each for each in stage.reads if each != PREVIOUS)
            why = f"this skill reads only [{has}]"
            if not stage.skill.gives and stage.gives == "summary":
                why += ", as its place in `skills` makes it the summariser"
            message = (
                f"{{{{{name}}}}} is always empty: {why}. Remove it, or list {wanted} in `reads`."
            )
            line = document.body_line + template.line_of(document.body, name)
            yield Problem("warning", file, line, message)


def _tags_in_prose(document: ParsedFile) -> Iterator[Problem]:
    """The first one. In a code span or a code block, a tag is only being talked about."""
    lines = document.body.split("\n")
    fenced: set[int] = set()
    for fence in markup.fences(lines):
        if fence.last is None:  # It has a problem of its own, and hides where the prose is.
            return
        fenced.update(range(fence.first, fence.last))
    for at, line in enumerate(lines):
        if at + 1 not in fenced and (tag := _PROSE_TAG.search(line)):
            why = "is filled in only inside the `template` block. Here, say it in words."
            yield Problem("warning", document.file, document.body_line + at, f"{tag[0]} {why}")
            return


def _by_place(subject: Subject, agent: Agent, skills: Pipeline) -> Iterator[Problem]:
    """Skills that declare nothing get their parts from their places, whatever they are called."""
    first, last = skills.summariser, skills.drafter
    if not (first and last) or last.gives:
        return
    why = f"`{last.slug}` comes last, so its result is mailed to the customer."
    if any(not each.skill.gives for each in skills.giving("notes")):
        why = f"these skills get their parts by place: `{first.slug}` summarises, and {why}"
        cure = "Say in each SKILL.md what it `gives`: summary, reply, revision, labels or notes."
        yield subject.problem(agent.file, ("skills",), f"{why} {cure}")
    elif not first.gives and re.search("draft|reply", first.slug) and re.match("summar", last.slug):
        cure = f"List it before `{first.slug}`, or say in each SKILL.md what it `gives`."
        yield subject.problem(agent.file, ("skills",), f"{why} {cure}")


def _idle(subject: Subject, agent: Agent, skills: Pipeline) -> Iterator[Problem]:
    """Of an agent that gets tickets."""
    for stage in skills.stages:
        skill, at = stage.skill, ("skills", agent.skills.index(stage.skill.slug))
        is_builtin = subject.is_builtin(agent, skill)
        if stage.gives == "notes" and not skill.gives and not skills.is_read(stage):
            cure = "Say what it `gives`: labels, a revision, or notes that another skill `reads`."
            yield subject.problem(
                skill.file, ("slug",), f"no reply uses this skill's result. {cure}"
            )
        if stage in skills.giving("reply")[1:] and subject.is_builtin(agent):
            why = f"`builtin` takes the first skill that gives the reply, so never `{skill.slug}`."
            yield subject.problem(
                agent.file, at, f"{why} To rework a reply, write `gives: revision`."
            )
        for name, values in skill.labels.items():
            if is_builtin and isinstance(values, list):
                cure = "Give each value its words, as in `billing: [invoice, refund]`."
                message = f"`builtin` labels by words, so it never gives `{name}`. {cure}"
                yield subject.problem(skill.file, ("labels", name), message)
    team = wiring.specialists(subject.workspace, agent)
    if skills.stages and not (skills.drafter or team or agent.routes):
        message = "none of these skills gives the reply. Add one with `gives: reply`."
        is_sure = any(way.is_sure for way in subject.ways if way.agent == agent)
        yield subject.problem(agent.file, ("skills",), message, is_sure=is_sure)
