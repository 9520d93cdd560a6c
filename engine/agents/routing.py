"""An agent's routes, which send a ticket on by its labels and addresses. No model is asked."""

from fnmatch import fnmatchcase
from typing import get_args

from engine.agents.job import Job
from engine.domain.labels import PRIORITY, Labels, described
from engine.domain.message import Priority
from engine.domain.ticket import Ticket
from engine.mail.addresses import comparable
from engine.workspace.models import Agent, RoutingRule
from engine.workspace.version import Workspace


def follow(job: Job, agent: Agent, ticket: Ticket) -> RoutingRule | None:
    """The first matching route that names an agent or a workflow. The trace says which it was.

    The first one with a priority sets that, wherever it stands.
    """
    chosen, has_priority = None, False
    for number, rule in enumerate(agent.routes, 1):
        leads = chosen is None and bool(rule.agent or rule.workflow)
        ranks = not has_priority and rule.priority is not None
        if (leads or ranks) and (met := _conditions_met(rule, ticket, job.labels)):
            done = {"agent": rule.agent, "workflow": rule.workflow} if leads else {}
            done |= {"priority": rule.priority} if ranks else {}
            what = ", ".join(f"{key} {value}" for key, value in done.items() if value)
            with job.trace.span("route", f"{rule.name or f'route {number}'} → {what}") as span:
                span.prompt = f"Route {number} of {agent.file} matches.\n{described(met)}"
                span.answer = what
            chosen = rule if leads else chosen
            if ranks:
                job.priority, has_priority = rule.priority, True
    return chosen


def usual_workflow(workspace: Workspace, ticket: Ticket) -> str | None:
    """For a reply that no agent writes. The routes go by the labels that the ticket has."""
    passed, agent = list[Agent](), workspace.agents.get(ticket.agent)
    while agent and agent not in passed:
        passed.append(agent)
        leading = (each for each in agent.routes if each.agent or each.workflow)
        rule = next(
            (each for each in leading if _conditions_met(each, ticket, ticket.labels)), None
        )
        if rule and rule.workflow:
            return rule.workflow
        agent = workspace.agents.get((rule and rule.agent) or ticket.taken_by)
    return next((each.workflows[0] for each in reversed(passed) if each.workflows), None)


def priority(job: Job) -> Priority | None:
    """A route's priority comes before a label's."""
    labelled: list[Priority] = [
        each for each in get_args(Priority) if each == job.labels.get(PRIORITY)
    ]
    return job.priority or next(iter(labelled), None)


def _conditions_met(rule: RoutingRule, ticket: Ticket, labels: Labels) -> dict[str, str]:
    """What the ticket has for each condition, or nothing if one of them fails."""
    # An address of ours that the workspace does not list as one is among those copied.
    addresses = {
        "sender": [ticket.sender, *ticket.customers],
        "address": [*ticket.written_to, *ticket.copied],
    }
    met = {}
    for key, wanted in rule.when.items():
        if key in addresses:
            found = [each for each in addresses[key] if _is_among(each, wanted)]
        else:
            found = [each for each in wanted if each == labels.get(key)]
        if not found:
            return {}
        met[key] = found[0]
    return met


def _is_among(address: str, patterns: list[str]) -> bool:
    """A pattern is an address, a domain, or either with `*` in it."""
    whole = (each if each.find("@") > 0 else f"*@{each.lstrip('@')}" for each in patterns)
    wanted = comparable(whole)
    return any(fnmatchcase(own, each) for own in comparable([address]) for each in wanted)
