"""Declarations and routes that cannot work. Each is an error, so the last good version stays."""

import re
from collections.abc import Iterator, Mapping
from typing import get_args

from engine.domain.labels import PRIORITY
from engine.domain.message import Priority
from engine.domain.problem import Problem
from engine.workspace import pipeline
from engine.workspace.documents import failed, quote, suggest
from engine.workspace.entries import Definition
from engine.workspace.models import SLUG, Agent, RoutingRule, Skill
from engine.workspace.pipeline import READABLE, Pipeline, Stage
from engine.workspace.templates import Key

ADDRESSES = ("sender", "address")  # The conditions of a route that are no labels.
MAX_VALUE = 40  # Characters of a label's value.

_PATTERN = re.compile(r"\*|(?:[^\s@<>,]+@|@)?[\w*-]+(?:\.[\w*-]+)+|[^\s@<>,]+@\*")

Known = Mapping[str, Mapping[str, Definition]]  # By kind and slug.


def check(entries: list[Definition]) -> Iterator[Problem]:
    """A name that leads nowhere is left to `links`, and so is all that rests on it."""
    kinds = ("skills", "agents", "workflows")
    known = {kind: {e.slug: e for e in entries if e.kind == kind and e.item} for kind in kinds}
    slugs = [each.slug for each in entries if each.kind == "skills"]
    for entry in known["skills"].values():
        yield from _declarations(entry, slugs)
    for entry in known["agents"].values():
        if (skills := _pipeline(entry.item, known)) is not None:
            yield from _order(entry, skills, known)
        for at, rule in enumerate(entry.item.routes):
            yield from _destination(entry, ("routes", at), rule, known)
            yield from _conditions(entry, ("routes", at, "when"), rule, _labels(entry.item, known))


def _pipeline(agent: Agent, known: Known) -> Pipeline | None:
    if not known["skills"].keys() >= set(agent.skills):
        return None
    return pipeline.arrange([known["skills"][slug].item for slug in dict.fromkeys(agent.skills)])


def _declarations(entry: Definition, slugs: list[str]) -> Iterator[Problem]:
    skill: Skill = entry.item
    error, gives = entry.document.error, pipeline.declared(skill)
    for at, name in enumerate(skill.reads or ()):
        if name in (skill.slug, gives):
            yield error(["reads", at], f"a skill cannot read its own result. Remove {quote(name)}.")
        elif name == "reply" and gives in ("summary", "labels"):
            message = f"the reply is written after the {gives}, so it cannot be read. Remove it."
            yield error(["reads", at], message)
        elif name not in (*READABLE, *slugs) and all(slugs):
            cure = suggest(name, {*READABLE, *slugs} - {skill.slug})
            yield error(["reads", at], f"there is no {quote(name)} to read. {cure}")
    if gives == "labels" and not skill.labels:
        cure = "List each with its values, as in `labels: {topic: [billing, other]}`."
        yield error(["gives"], f"it gives labels, but names none. {cure}")
    elif skill.labels and gives != "labels":
        cure = "Write `gives: labels`, or move them to a skill of their own."
        yield error(["labels"], f"a skill that gives the {gives} gives no labels. {cure}")
    for name, values in skill.labels.items():
        if why := _label_fault(name, list(values)):
            yield error(["labels", name], why)
        elif isinstance(values, dict) and any(
            "*" in word.rstrip("*") or not word.strip("* ")
            for each in values.values()
            for word in each
        ):
            cure = "Put it at a word's end, as in refund*, or give the fallback no words: []."
            yield error(["labels", name], f"`*` stands only for an ending. {cure}")
        elif isinstance(values, dict) and sum(not words for words in values.values()) > 1:
            message = "`builtin` falls back on the value with no words, and here several have none."
            yield error(["labels", name], f"{message} Give words to all but one.")


def _label_fault(name: str, values: list[str]) -> str:
    if not re.fullmatch(SLUG, name):
        return f"{quote(name)} cannot name a label. Use only a-z, 0-9, `_` and `-`."
    if name in ADDRESSES:
        return f"`{name}` has another meaning in a route. Rename this label."
    if not values:
        return f"`{name}` has no values. List them, as in [billing, other]."
    if "enum" in values:
        return f"`{name}` is written as JSON Schema. List its values alone, as in [billing, other]."
    for value in values:
        if name == PRIORITY and value not in get_args(Priority):
            return f"{quote(value)} is no priority. Use {', '.join(get_args(Priority))}."
        if not (0 < len(value.strip()) <= MAX_VALUE and value.isprintable()):
            return f"{quote(value)} cannot be a value. Write one line of up to {MAX_VALUE} letters."
    return ""


def _order(entry: Definition, skills: Pipeline, known: Known) -> Iterator[Problem]:
    def error(stage: Stage, message: str) -> Problem:
        return entry.document.error(["skills", entry.item.skills.index(stage.skill.slug)], message)

    for extra in skills.giving("summary")[1:]:
        first = skills.giving("summary")[0].skill.slug
        cure = f"Remove one, or write `gives: notes` in {extra.skill.file}."
        yield error(extra, f"`{first}` and `{extra.skill.slug}` both give the summary. {cure}")
    givers: dict[str, str] = {}
    for at, stage in enumerate(skills.stages):
        slug = stage.skill.slug
        for name in stage.needs if stage.skill.gives or stage.skill.reads else ():
            others = [s for s in skills.stages if s is not stage and s.answers_to(name)]
            if later := [each for each in skills.stages[at:] if each in others]:
                source = later[-1].skill.slug
                why = f"`{slug}` reads {_thing(name)}, which `{source}` gives only later."
                yield error(stage, f"{why} List `{source}` before `{slug}`.")
            elif not others and name in known["skills"] and name not in (slug, *READABLE):
                why = f"`{slug}` reads {_thing(name)}, which this agent does not have."
                yield error(stage, f"{why} List `{name}` before `{slug}`.")
            elif not others and name in ("reply", "labels") and name != stage.gives:
                why = f"`{slug}` reads {_thing(name)}, but no skill here has `gives: {name}`."
                yield error(stage, f"{why} List one before `{slug}`.")
        if not stage.is_guided and (late := _after_reply(skills, stage)):
            why = f"`{slug}` must run before the reply is written, but waits for `{late}`."
            yield error(stage, f"{why} Change `reads` in {stage.skill.file}.")
        for name in stage.skill.labels:
            if givers.setdefault(name, slug) != slug:
                why = f"`{givers[name]}` and `{slug}` both give the label {quote(name)}."
                yield error(stage, f"{why} Rename it in one of them.")


def _thing(name: str) -> str:
    return f"the {name}" if name in READABLE else f"the result of `{name}`"


def _after_reply(skills: Pipeline, stage: Stage) -> str:
    """The slug of a skill that writes and that this one reads, directly or through others."""
    needed = skills.sources(stage)
    for each in needed:  # The list grows.
        needed += [source for source in skills.sources(each) if source not in needed]
    return next((each.skill.slug for each in needed if each.gives in ("reply", "revision")), "")


def _labels(agent: Agent, known: Known) -> dict[str, list[str]] | None:
    """Those that its tickets can have, from it or from an agent before it. None if not known."""
    labels: dict[str, list[str]] = {}
    agents = [agent]
    for each in agents:  # The list grows.
        if (skills := _pipeline(each, known)) is None:
            return None
        for name, values in (pair for s in skills.stages for pair in s.skill.labels.items()):
            labels[name] = [*labels.get(name, ()), *values]
        agents += [
            other
            for other in (entry.item for entry in known["agents"].values())
            if other not in agents
            and (other.slug == each.parent or each.slug in (r.agent for r in other.routes))
        ]
    return labels


def _conditions(
    entry: Definition, at: Key, rule: RoutingRule, labels: dict[str, list[str]] | None
) -> Iterator[Problem]:
    error = entry.document.error
    if not rule.when:
        yield error(at, 'this route has no condition. To take every ticket, write `sender: "*"`.')
    for key, wanted in rule.when.items():
        if not wanted:
            yield error((*at, key), f"{quote(key)} has no value. Add the one that it must have.")
        elif key in ADDRESSES:
            for pattern in (each for each in wanted if not _PATTERN.fullmatch(each)):
                cure = "Write one such as jo@example.com, or a domain such as example.com."
                yield error((*at, key), f"{quote(pattern)} is no address. {cure}")
        elif labels is not None and key not in labels:
            cure = suggest(key, [*ADDRESSES, *labels], "A label comes from one of `skills`.")
            yield error((*at, key), f"no skill of this agent gives a label {quote(key)}. {cure}")
        elif labels is not None:
            for value in (each for each in wanted if each not in labels[key]):
                why = f"the label `{key}` is never {quote(value)}."
                yield error((*at, key), f"{why} {suggest(value, labels[key])}")


def _destination(entry: Definition, at: Key, rule: RoutingRule, known: Known) -> Iterator[Problem]:
    error = entry.document.error
    if not (rule.agent or rule.workflow or rule.priority or failed(entry.problems)):
        yield error(at, "this route does nothing. Add `agent`, `workflow` or `priority`.")
    workflow = known["workflows"].get(rule.workflow or "")
    if workflow and workflow.item.status != "active":
        cure = f"Set `status: active` in {workflow.file}, or remove this route."
        yield error((*at, "workflow"), f"`{workflow.slug}` is not active. {cure}")
    target = known["agents"].get(rule.agent or "")
    if target is None or target is entry:
        return
    skills, agents = _pipeline(target.item, known), known["agents"].values()
    passes_on = target.item.routes or any(each.item.parent == target.slug for each in agents)
    if not target.item.active:
        cure = f"Set `active: true` in {target.file}, or remove this route."
        yield error((*at, "agent"), f"`{target.slug}` is inactive. {cure}")
    elif skills and not skills.drafter and not passes_on:
        cure = f"List one under `skills` in {target.file}."
        yield error((*at, "agent"), f"`{target.slug}` has no skill that gives the reply. {cure}")
    elif entry.slug in _reached(target.item, known):
        message = f"the routes of `{target.slug}` lead back to this agent. Remove one of them."
        yield error((*at, "agent"), message)


def _reached(agent: Agent, known: Known) -> list[str]:
    slugs = [agent.slug]
    for slug in slugs:  # The list grows.
        rules = known["agents"][slug].item.routes if slug in known["agents"] else []
        slugs += {each.agent for each in rules if each.agent} - set(slugs)
    return slugs
