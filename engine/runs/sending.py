"""A person's choice to send one mail live: a reply under review, or a mailbox draft.

Only a workflow's YAML can allow that choice, and it is no part of any edit.
"""

from collections.abc import Sequence

from engine.domain.actor import Actor
from engine.domain.call import ProposedCall
from engine.domain.mail import Mail
from engine.domain.review import Review
from engine.domain.run import Plan, Run, RunKind, RunState
from engine.domain.ticket import Reason, Ticket
from engine.errors import Conflict
from engine.mail.addresses import comparable
from engine.runs import replies
from engine.store import audit, calls, runs
from engine.store.rows import Db
from engine.workspace.models import Workflow
from engine.workspace.version import Workspace

STAYS = "the draft stays in the mailbox, unsent"


class NotAllowed(Conflict):
    """The workflow's YAML does not allow a person to send."""


def check_allowed(workspace: Workspace, plan: Plan, ticket: Ticket | None) -> None:
    """It is read from the live files, so that allowing and forbidding reach what already waits."""
    if plan.kind is RunKind.ACTION:
        raise NotAllowed("A mail that a model or an outside agent proposed can only be a draft.")
    workflow = None if plan.is_opening else workspace.workflows.get(plan.workflow)
    if not (workflow or (plan.kind is RunKind.WORKFLOW and plan.workflow)):
        workflow = reply_workflow(workspace, ticket)
    if not (workflow and workflow.allow_send):
        file = workflow.file if workflow else "its workflow"
        raise NotAllowed(f"Sending from here is off. To allow it, set `allowSend: true` in {file}.")


def reply_workflow(workspace: Workspace, ticket: Ticket | None = None) -> Workflow | None:
    """That of the ticket's agent or, with no ticket, of the agent that gets the mail."""
    inboxes = (each.inbox for each in workspace.sources.values() if each.is_mail_inbox)
    agent = workspace.agents.get(ticket.handler if ticket else next(inboxes, workspace.lead) or "")
    return workspace.workflows.get(agent.workflows[0]) if agent and agent.workflows else None


def call_to_send(plan: Plan, shown: Sequence[ProposedCall]) -> ProposedCall:
    """Of a review's mails, only the one to the customer is sent, or else the first."""
    if not (mails := [call for call in shown if call.mail]):
        raise Conflict("This review holds no mail to send.")
    customers = comparable(plan.addressing.customers)
    return max(mails, key=lambda each: bool(customers & comparable(Mail.of(each.input).recipients)))


def of_draft(db: Db, review: Review) -> Run | None:
    """The run that is about to send the mailbox draft which this review made."""
    if runs.get(db, review.run_id).progress.review_id == review.id:  # It has made none yet.
        return None
    running = (runs.get(db, each.run_id) for each in runs.schedules(db))
    of_review = (run for run in running if run.progress.approved_in == review.id)
    return next((run for run in of_review if run.mailbox_draft), None)


def take_back(db: Db, run_id: int, by: Actor) -> Run:
    """Undo the choice to send a mailbox draft."""
    run = runs.get(db, run_id)
    if run.state is RunState.CANCELLED:
        raise Conflict(f"Nothing to undo, and nothing was sent: {run.error}.")
    if run.state is not RunState.RUNNING or calls.of_run(db, run_id):
        raise Conflict("Too late to undo: delivery has begun.")
    return leave_draft(db, run, by)


def leave_draft(db: Db, run: Run, by: Actor) -> Run:
    """End a run that was to send a mailbox draft. Its ticket is as it was before."""
    runs.save(db, run, RunState.CANCELLED, STAYS)
    replies.move_ticket(db, run, Reason.DRAFTED)
    review_id, ticket_id = run.progress.approved_in, run.plan.ticket_id
    audit.record(db, "send.undone", by, review_id=review_id, ticket_id=ticket_id, run=run.id)
    return run
