"""The plans of the three kinds of run. An agent adds what its work rests on with `replace`."""

import math
from dataclasses import replace

import msgspec

from engine import schemas
from engine.actions.base import Action
from engine.domain.attachment import ATTACHMENTS, ONLY_REVIEWERS_ATTACH
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.run import Plan, RunKind, Step, StepType
from engine.domain.ticket import Ticket
from engine.errors import BadInput, Conflict, NotFound
from engine.runs import addressing
from engine.text import Json, valid
from engine.workspace.version import Workspace

MAX_DEPTH = 32


class NotActive(Conflict):
    """The workflow is disabled, or still a draft."""


def of_workflow(workspace: Workspace, slug: str, input: Json) -> Plan:
    workflow = workspace.workflows.get(slug)
    if workflow is None:
        known = ", ".join(workspace.workflows) or "none"
        raise NotFound(f"There is no workflow {slug!r}. This workspace has: {known}.")
    if workflow.status != "active":
        raise NotActive(f"Workflow {slug} is {workflow.status}. Set `status: active` to run it.")
    check_value(input, "input")
    if schema := workflow.input_schema:
        input = schemas.with_defaults(input, schema)
        schemas.validate(input, schema, "input")
    steps = msgspec.convert([step.model_dump(mode="json") for step in workflow.steps], list[Step])
    return Plan(slug, RunKind.WORKFLOW, workflow.name, workspace.version, steps, input, schema)


def of_reply(workspace: Workspace, slug: str, ticket: Ticket, body: str, summary: str = "") -> Plan:
    """The engine addresses the reply: all but the summary and the body comes from the ticket."""
    check_answerable(ticket)
    input = {
        "ticket_id": ticket.id,
        "ticket_subject": ticket.subject,
        "ticket_body": ticket.body,
        "requester_email": ticket.requester,
        "requester_name": ticket.sender_name,
        "summary": summary,
        "body": body,
    }
    plan = _about(ticket, of_workflow(workspace, slug, input))
    plan = replace(
        plan, addressing=addressing.of_ticket(ticket, quotes=workspace.manifest.mail.quote)
    )
    return replace(plan, title=ticket.subject or "(no subject)", summary=summary)


def of_call(
    workspace: Workspace, action: Action, arguments: Json, ticket: Ticket | None = None
) -> Plan:
    """One call that a model or an outside agent proposes."""
    check_value(arguments, "input")
    if action.name in MAIL_ACTIONS and arguments.get("draft", True) is not True:
        raise BadInput("input.draft: only a workflow's own YAML can ask for a live send.")
    if action.name in MAIL_ACTIONS and arguments.get(ATTACHMENTS):
        raise BadInput(f"input.{ATTACHMENTS}: {ONLY_REVIEWERS_ATTACH}")
    prepared = action.prepare(arguments, reply=ticket is not None)
    step = Step("call", StepType.ACTION, action=action.name, input="{{input}}")
    title = f"Action · {action.name}"
    plan = Plan(action.name, RunKind.ACTION, title, workspace.version, [step], prepared)
    return _about(ticket, plan) if ticket else plan


def of_report(workspace: Workspace, mission: str, title: str, text: str) -> Plan:
    """A mission's result, which waits to be read."""
    step = Step("review", StepType.APPROVE, prompt="Review the mission's result.")
    return Plan(mission, RunKind.MISSION, title, workspace.version, [step], {"body": text})


def check_answerable(ticket: Ticket) -> None:
    if not ticket.requester:
        raise BadInput("The ticket has no address to reply to. Answer it where it came from.")


def check_value(value: object, what: str, depth: int = 0) -> None:
    """Refuse JSON that could not be stored or sent on."""
    if depth > MAX_DEPTH:
        raise BadInput(f"{what.partition('.')[0]}: nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_value(key, what, depth)
            check_value(item, f"{what}.{key}", depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise BadInput(f"{what}: not a finite number.")
    elif isinstance(value, str) and valid(value) != value:
        raise BadInput(f"{what}: not valid Unicode text.")


def _about(ticket: Ticket, plan: Plan) -> Plan:
    return replace(plan, ticket_id=ticket.id, turn=ticket.turn, thread=ticket.thread)
