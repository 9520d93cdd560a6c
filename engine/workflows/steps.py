"""Moving a run through its steps, as far as one transaction can."""

from dataclasses import dataclass

from engine.context import Engine
from engine.gate import reviews
from engine.records import MAIL
from engine.store.db import Db
from engine.workflows import holds, outbox, replies, runs
from engine.workflows.outbox import Attempt, CheckMail
from engine.workflows.preview import resolve
from engine.workflows.runs import Plan, Progress, Run
from engine.workspace.templates import as_text, render


@dataclass(frozen=True, slots=True)
class Sync:
    at: int
    sources: list[str]


Work = Attempt | CheckMail | Sync  # What a run needs done outside the store.


def begin(
    db: Db, engine: Engine, plan: Plan, once: str | None = None, progress: Progress | None = None
) -> Run:
    """Start a run. It stops short of any call, which only `delivery` makes."""
    if earlier := runs.find(db, once):
        return earlier
    run = runs.create(db, plan, progress or Progress(plan.input), once)
    runs.move_ticket(db, run, "in_review", trace_id=plan.trace_id)
    advance(db, engine, run, deliver=False)
    return run


def advance(
    db: Db, engine: Engine, run: Run, *, deliver: bool, mail_checked: bool = False
) -> Work | None:
    """Go on until the run pauses, ends, or needs work outside the store, which is returned."""
    if run.progress.review_id:
        _take_approval(db, run, run.progress.review_id)
    while run.progress.at < len(run.plan.steps):
        step = run.step
        if (why := run.progress.withdrawn) and not outbox.is_unsettled(db, run):
            runs.save(db, run, "cancelled", why)
            reviews.withdraw_last(db, run.id, why)
            return None
        if step["type"] == "sync":
            runs.save(db, run, "running")
            return Sync(run.progress.at, step["sources"])
        default = as_text(render(step.get("default"), run.scope(run.progress)))
        if default.strip():
            finish_step(run, default)
        elif step["name"] in run.progress.carried:
            finish_step(run, run.progress.carried[step["name"]])
        elif step["type"] == "action":
            return outbox.admit(db, engine, run, deliver=deliver, mail_checked=mail_checked)
        else:
            holds.pause(db, engine, run)
            return None
    runs.save(db, run, "completed")
    replies.close_ticket(db, run)
    return None


def finish_step(run: Run, output: object) -> None:
    for name in filter(None, (run.step["name"], run.step.get("output_as"))):
        run.progress.outputs[name] = output
    run.progress.at += 1


def _take_approval(db: Db, run: Run, review_id: int) -> None:
    """From here on the approval cannot be undone, and its calls are never rendered again."""
    approved = reviews.revision(db, review_id)
    if run.step["type"] == "approve":
        shows_mail = any(call["action"] in MAIL for call in approved.calls)
        run.progress = resolve(run, approved.edit, shows_mail=shows_mail)
        run.progress.at += 1
    elif run.step["type"] == "ask":
        finish_step(run, approved.body)
    run.progress.approved = run.progress.approved | {c["step"]: c["input"] for c in approved.calls}
    run.progress.approved_in, run.progress.review_id, run.progress.held = review_id, None, None
