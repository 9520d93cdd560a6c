"""Agents that cannot answer their tickets, and evals that ask for what no agent can do."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from engine.agents import wiring
from engine.authoring.checks.subject import Subject
from engine.domain.problem import Problem
from engine.workspace.checks import ACTIONS
from engine.workspace.documents import quote, suggest
from engine.workspace.models import Agent, EvalSuite


def check(subject: Subject) -> Iterator[Problem]:
    workspace, broken = subject.workspace, {each.file for each in subject.reading.errors}
    is_miswired = any(each.file in broken for each in workspace.agents.values())
    for agent in subject.takers:
        if agent.file not in broken:  # Its error may be a misspelling of the missing key.
            yield from _lacks(subject, agent)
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
    if all(entry.item for entry in subject.reading.entries) and not is_miswired:
        for suite in workspace.evals.values():
            yield from _expected_calls(subject, suite)


def _lacks(subject: Subject, agent: Agent) -> Iterator[Problem]:
    workspace, is_sure = subject.workspace, agent in subject.inbox_agents and not agent.routes
    gets = f"`{agent.slug}` gets {'tickets' if is_sure else 'imported tickets'}, but"
    team = wiring.specialists(workspace, agent)  # Only a language model can hand a ticket on.
    if not agent.skills and (not team or subject.is_builtin(agent)):
        slugs = ", ".join(sorted(workspace.skills, key=lambda slug: "summar" not in slug)) or "SLUG"
        message = f"{gets} has no skill to write a reply. Add `skills: [{slugs}]`."
        yield subject.problem(agent.file, ("skills",), message, is_sure=is_sure and not team)
    if subject.workflows_of(agent):
        return
    if not agent.workflows:
        cure = "Write one with `vocion new workflow reply`, and add `workflows: [reply]`."
        if subject.meant_for_tickets:
            cure = f"Add `workflows: [{subject.meant_for_tickets[0].slug}]`."
        message = f"{gets} has no workflow to take a reply to review. {cure}"
        yield subject.problem(agent.file, ("workflows",), message, is_sure=is_sure)
    elif paused := workspace.workflows.get(agent.workflows[0]):
        message = f"{gets} none of its workflows is active, so they fail. Set `status: active`."
        yield subject.problem(paused.file, ("status",), message)


def _nobody_drafts(subject: Subject) -> Iterator[Problem]:
    """Files that are plainly meant for tickets, which no ticket can reach."""
    workspace = subject.workspace
    if subject.takers or any(source.inbox for source in workspace.sources.values()):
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
    team = workspace.routed_from(agent) if agent else []
    for member in team:  # The list grows, to every agent that the work can be handed down to.
        team += [each for each in wiring.specialists(workspace, member) if each not in team]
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
