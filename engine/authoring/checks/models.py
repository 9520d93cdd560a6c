"""Names that are no model's, and skills that their model cannot run."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.authoring.checks.subject import Subject
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.models.asking import model_name
from engine.models.builtin import template
from engine.models.builtin.backend import BUILTIN, typos
from engine.models.llm import routes
from engine.workspace import markup, pipeline
from engine.workspace.documents import ParsedFile, nearest, quote
from engine.workspace.entries import Definition, remember
from engine.workspace.templates import Key

NICKNAMES = ("sonnet", "opus", "haiku", "claude")
EMPTY = "the `template` block is empty, so `builtin` gives no text. Write its text there."
PROSE_ONLY = (
    "`builtin` cannot follow prose, and this skill has no `template` block. Run"
    " `vocion connect model`, or add a fenced ```template block, as `vocion new skill` writes."
)


def check(subject: Subject) -> Iterator[Problem]:
    workspace = subject.workspace
    agents = [each for each in workspace.agents.values() if each.active]
    uses = [(agent, skill) for agent in agents for skill in (None, *subject.skills_of(agent))]
    asked = {model_name(subject.model, workspace, *use) for use in uses}
    takers = {way.agent.slug for way in subject.ways}
    # Under `--model builtin`, a skill that only chat would use is idle rather than broken.
    filled = {
        skill.file
        for agent, skill in uses
        if skill
        and pipeline.declared(skill) != "labels"  # These are chosen by their words.
        and subject.is_builtin(agent, skill)
        and (agent.slug in takers or model_name(None, workspace, agent, skill) == BUILTIN)
    }
    for_inbox = {
        skill.file for way in subject.ways if way.is_sure for skill in subject.skills_of(way.agent)
    }
    for entry in subject.reading.entries:
        if entry.kind in ("workspace", "agents", "skills"):
            for key, name in entry.texts("defaults.model") + entry.texts("model"):
                yield from _name(subject, entry, key, name, is_asked=name in asked)
        if entry.kind == "skills":
            file = entry.document
            faults = remember("template", entry.file, entry, partial(_template_faults, file))
            is_sure = entry.file in filled & for_inbox
            yield from (each if is_sure else replace(each, severity="warning") for each in faults)
            if entry.file in filled and not faults:
                yield from _nothing_to_fill(file)


def _name(
    subject: Subject, entry: Definition, key: Key, name: str, *, is_asked: bool
) -> Iterator[Problem]:
    if name in (BUILTIN, ""):
        return
    try:
        route = routes.parse(name)
    except BadInput as error:
        cure = " Remove the key to use the agent's model." if entry.kind == "skills" else ""
        yield subject.problem(entry.file, key, f"{error}{cure}", is_sure=is_asked)
        return
    provider = route.provider
    if provider == "anthropic" and route.name.lower() in NICKNAMES:
        message = (
            f"{quote(route.name)} is only a nickname. Write the whole name, from `claude-` on."
        )
        yield subject.problem(entry.file, key, message)
    # There are many other providers, so only a near miss is worth a word.
    guess = nearest(provider, routes.ADDRESSES)
    if guess and guess not in provider and provider not in routes.SELF_HOSTED:
        message = f"{quote(provider)} is no usual provider. Did you mean `{guess}`?"
        yield subject.problem(entry.file, key, message)


def _nothing_to_fill(file: ParsedFile) -> Iterator[Problem]:
    if not (blocks := template.blocks(file.body)):
        yield Problem("warning", file.file, file.body_line, PROSE_ONLY)
    elif not blocks[0].strip():
        yield Problem("warning", file.file, file.body_line + template.line_of(file.body, ""), EMPTY)


def _template_faults(file: ParsedFile) -> list[Problem]:
    unclosed = [
        Problem("error", file.file, file.body_line + each.first - 1, markup.never_closed(each))
        for each in markup.fences(file.body.split("\n"))
        if each.language == "template" and each.last is None
    ]
    return unclosed[: markup.MAX_NAMED] or typos(file)
