"""Moving a run through its steps, as far as one transaction can."""

from dataclasses import dataclass

from engine.domain.call import CallState
from engine.domain.run import Plan, Progress, Run, RunState, StepType
from engine.domain.ticket import Reason
from engine.runs import outbox, pausing, rendering, replies
from engine.runs.gate import Gate
from engine.runs.outbox import Attempt, CheckMail
from engine.store import reviews, runs, tickets
from engine.store.rows import Db
from engine.tickets import withdrawal
from engine.workspace.templates import as_text, render


@dataclass(frozen=True, slots=True)
class Sync:
    at: int  # The index of the step.
    sources: tuple[str, ...]


Work = Attempt | CheckMail | Sync  # What a run needs to have done outside the store.


def begin(
    db: Db, gate: Gate, plan: Plan, once: str | None = None, progress: Progress | None = None
) -> Run:
    """Start a run. It stops short of any call, which only `delivery` makes."""
    if earlier := runs.started_once(db, once):
        return earlier
    run = runs.add(db, plan, progress or Progress(plan.input), once)
    if plan.ticket_id and runs.is_current(db, run):
        tickets.move(db, plan.ticket_id, Reason.RUN_OPEN)
        tickets.set_trace(db, plan.ticket_id, plan.trace_id)
    advance(db, gate, run, deliver=False)
    return run


def advance(
    db: Db, gate: Gate, run: Run, *, deliver: bool, mail_checked: bool = False
) -> Work | None:
    """Go on until the run pauses, ends, or needs work outside the store, which is returned."""
    if run.progress.review_id:
        _take_approval(db, run, run.progress.review_id)
    while run.progress.at < len(run.plan.steps):
        step = run.step
        if run.progress.withdrawn and not _is_under_way(db, run):
            withdrawal.cancel(db, run)
            return None
        if step.type is StepType.SYNC:
            runs.save(db, run, RunState.RUNNING)
            return Sync(run.progress.at, step.sources)
        if step.default and (default := as_text(render(step.default, run.scope()))).strip():
            run.finish_step(default)
        elif step.name in run.progress.carried:
            run.finish_step(run.progress.carried[step.name])
        elif step.type is StepType.ACTION:
            return outbox.admit(db, gate, run, deliver=deliver, mail_checked=mail_checked)
        else:
            pausing.pause(db, gate, run)
            return None
    runs.save(db, run, RunState.COMPLETED)
    replies.close_ticket(db, run)
    return None


def _is_under_way(db: Db, run: Run) -> bool:
    call = outbox.current(db, run)
    return call is not None and call.state is CallState.STARTED


def _take_approval(db: Db, run: Run, review_id: int) -> None:
    """From here on the approval cannot be undone, and its calls are never rendered again."""
    approved = reviews.revision(db, review_id)
    if run.step.type is StepType.APPROVE:
        shows_mail = approved.mail is not None
        run.progress = rendering.after_approval(run, approved.edit, shows_mail=shows_mail)
        run.progress.at += 1
    elif run.step.type is StepType.ASK:
        run.finish_step(approved.body)
    calls = (call.live_if(run.progress.sends) for call in approved.calls)
    run.progress.approved = run.progress.approved | {call.step: call.input for call in calls}
    run.progress.approved_in, run.progress.review_id, run.progress.held = review_id, None, None
