"""Agents that cannot answer their tickets, and evals that ask for what no agent can do."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from engine.agents import wiring
from engine.authoring.checks.subject import Subject, Way
from engine.domain.problem import Problem
from engine.workspace import pipeline
from engine.workspace.checks import ACTIONS
from engine.workspace.documents import quote, suggest
from engine.workspace.models import Agent, EvalSuite, RoutingRule


def check(subject: Subject) -> Iterator[Problem]:
    workspace, broken = subject.workspace, {each.file for each in subject.reading.errors}
    is_miswired = any(each.file in broken for each in workspace.agents.values())
    is_miswired |= not all(each.item for each in subject.reading.entries)
    for way in () if is_miswired else subject.ways:  # That error may be why a key is missing.
        yield from _lacks(subject, way)
    for source in workspace.sources.values():
        if (
            source.enabled
            and (idle := workspace.agents.get(source.inbox or ""))
            and not idle.active
        ):
            message = f"`{idle.slug}` is inactive, so these tickets fail. Set `active: true` in"
            yield subject.problem(source.file, ("inbox",), f"{message} {idle.file}.")
    if not any(file.startswith(("agents/", "workflows/", "sources/")) for file in broken):
        yield from _nobody_drafts(subject)
    if not is_miswired:
        for suite in workspace.evals.values():
            yield from _expected_calls(subject, suite)


def _lacks(subject: Subject, way: Way) -> Iterator[Problem]:
    workspace, agent = subject.workspace, way.agent
    handing_on = [rule for rule in agent.routes if rule.agent not in (None, agent.slug)]
    naming = [rule for rule in agent.routes if rule.workflow or rule in handing_on]

    def lacks(key: str, what: str, routes: list[RoutingRule], *, is_sure: bool) -> Problem:
        which = "tickets" if way.is_sure else "imported tickets"
        which = "the tickets that no route takes" if routes else which
        message = f"`{agent.slug}` gets {which}, but has no {what}"
        return subject.problem(agent.file, (key,), message, is_sure=is_sure and not routes)

    team = wiring.specialists(workspace, agent)  # Only a language model can hand a ticket on.
    writes = any(pipeline.declared(each) != "labels" for each in subject.skills_of(agent))
    if not (
        writes or (team and not subject.is_builtin(agent)) or _take_all(subject, agent, handing_on)
    ):
        slugs = ", ".join(sorted(workspace.skills, key=lambda slug: "summar" not in slug)) or "SLUG"
        what = f"skill to write a reply. Add `skills: [{slugs}]`."
        yield lacks("skills", what, handing_on, is_sure=way.is_sure and not team)
    if way.workflows or _take_all(subject, agent, naming):
        return
    if agent.workflows:
        message = (
            f"`{agent.slug}` has no active workflow, so its tickets fail. Set `status: active`."
        )
        yield subject.problem(workspace.workflows[agent.workflows[0]].file, ("status",), message)
    else:
        cure = "Write one with `vocion new workflow reply`, and add `workflows: [reply]`."
        if subject.meant_for_tickets:
            cure = f"Add `workflows: [{subject.meant_for_tickets[0].slug}]`."
        is_sure = way.is_sure and not any(each.workflows for each in team)
        yield lacks(
            "workflows", f"workflow to take a reply to review. {cure}", naming, is_sure=is_sure
        )


def _take_all(subject: Subject, agent: Agent, routes: list[RoutingRule]) -> bool:
    """Whether they are for any sender, or between them for every value of some label."""
    simple = [rule.when for rule in routes if len(rule.when) == 1]
    labels = [each for skill in subject.skills_of(agent) for each in (skill.labels or {}).items()]
    return any(
        {*values} <= {value for when in simple for value in when.get(name, ())}
        for name, values in [("sender", ["*"]), *labels]
    )


def _nobody_drafts(subject: Subject) -> Iterator[Problem]:
    """Files that are plainly meant for tickets, which no ticket can reach."""
    workspace = subject.workspace
    if subject.ways or any(source.inbox for source in workspace.sources.values()):
        return
    if not workspace.agents:
        cure = "Write one with `vocion new agent support`, and list its skills and its workflow."
        for skill in list(workspace.skills.values())[:1]:
            yield subject.problem(skill.file, ("slug",), f"there is no agent to use this. {cure}")
    elif meant := subject.meant_for_tickets:
        cure = "Name the agent that lists it as `lead` in workspace.yaml, or as a source's `inbox`."
        message = f"this workflow reads a ticket, but no agent gets tickets for it. {cure}"
        yield subject.problem(meant[0].file, ("slug",), message)


def _expected_calls(subject: Subject, suite: EvalSuite) -> Iterator[Problem]:
    workspace = subject.workspace
    agent = workspace.agents.get(suite.agent_slug or "")
    flows = [name for slug in workspace.workflows for name in (slug, f"workflow:{slug}")]
    known = [*workspace.skills, *flows, *ACTIONS]
    team = [agent] if agent else []
    for member in team:  # The list grows, to every agent that the work can be handed down to.
        routed = [workspace.agents[rule.agent] for rule in member.routes if rule.agent]
        onward = (*wiring.specialists(workspace, member), *routed)
        team += [each for each in onward if each not in team]
    usable = [name for each in team for name in (*each.skills, *each.workflows, *each.tools)]
    for number, case in enumerate(suite.items):
        for at, name in enumerate(call.skill for call in case.calls):
            bare = name.removeprefix("workflow:")
            if name not in known and name.partition(".")[0] not in workspace.tools:
                why = f"unknown skill {quote(name)}, so this case must fail. {suggest(name, known)}"
            elif suite.skill_slug and name != suite.skill_slug:
                why = f"this suite runs `{suite.skill_slug}` alone. Remove {quote(name)}."
            elif agent and not suite.skill_slug and not any(fnmatchcase(bare, u) for u in usable):
                why = f"{quote(name)} is not called, so this case fails. List it in {agent.file}."
            else:
                continue
            yield subject.problem(suite.file, ("items", number, "calls", at, "skill"), why)
