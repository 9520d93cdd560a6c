"""Judging each call just before it is made, and recording its intent and its outcome."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

from engine.domain.actor import ENGINE, Actor
from engine.domain.call import Call, CallState, ProposedCall, ReleasedBy, Verdict
from engine.domain.place import ARCHIVE_ACTION
from engine.domain.run import Run, RunState
from engine.domain.ticket import Reason
from engine.errors import BadInput
from engine.mail import keys
from engine.runs import attached, pausing, replies
from engine.runs.gate import Gate, Proposal
from engine.store import audit, calls, messages, reviews, runs
from engine.store.rows import Db
from engine.text import Json, digest
from engine.workspace.templates import as_text

POLICY_RETRY_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Attempt:
    """A call whose intent is committed, to be made now."""

    call: Call
    look_first: bool  # An earlier attempt left no outcome.


class CheckMail:
    """A live send waits until its thread has been read at this moment."""


@dataclass(frozen=True, slots=True)
class AttemptResult:
    state: CallState  # STARTED means that the effect is still to be looked for.
    result: Json = field(default_factory=dict)
    error: str = ""
    retry_after: float = 0


def current(db: Db, run: Run) -> Call | None:
    """The outbox row of the run's current step."""
    return calls.of_step(db, run.id, run.step.name)


def admit(
    db: Db, gate: Gate, run: Run, *, deliver: bool, mail_checked: bool = False
) -> Attempt | CheckMail | None:
    """Judge the current step's call: block it, hold it, or record the intent to make it."""
    step, earlier = run.step, current(db, run)
    if earlier and earlier.state is CallState.STARTED:
        return Attempt(replace(earlier, thread=run.plan.thread), look_first=True)
    if broken := gate.policy.broken:
        runs.save(db, run, RunState.RUNNING, broken, time.time() + POLICY_RETRY_SECONDS)
        return None
    try:
        action, arguments = gate.actions.get(step.action), run.progress.approved.get(step.name)
        if arguments is None:
            arguments = gate.prepare(run, step, attached.arguments(run, step))
    except BadInput as error:
        fail(db, run, f"{step.action}: {error}")
        return None
    if run.mailbox_draft and run.created_at + gate.policy.ttl <= time.time():
        fail(db, run, "The draft could not be sent before its approval ran out.")
        return None
    judged = gate.policy.judge(action.name, arguments, action.risk)
    call = Call(action.name, arguments, "", time.time(), run.plan.thread, run.id, step.name)
    call = replace(call, risk=action.risk)
    is_trusted = gate.policy.trusts(action.name, judged, run.plan.confidence)
    released_by = _release(db, gate, run, call, judged.verdict, is_trusted)
    if not released_by and action.name == ARCHIVE_ACTION and judged.by_risk:
        released_by = ReleasedBy.SETTING  # Only a rule that names it can hold it.
    if released_by is None:
        run.progress.held = arguments
        pausing.pause(db, gate, run)
        return None
    call = replace(call, released_by=released_by)
    if judged.verdict is Verdict.BLOCK:
        _record_intent(db, run, replace(call, state=CallState.BLOCKED), earlier, judged.reason)
        fail(db, run, f"{action.name} is blocked: {judged.reason}")
        return None
    runs.save(db, run, RunState.RUNNING)
    if not deliver:
        return None
    if run.plan.is_reply and call.mail and not call.mail.draft and not mail_checked:
        return CheckMail()
    return Attempt(_record_intent(db, run, call, earlier, judged.reason), look_first=False)


def record(db: Db, run: Run, outcome: AttemptResult, by: Actor = ENGINE) -> None:
    """Write down how the current call ended. The run goes to its next step only if it is done."""
    call = current(db, run)
    assert call
    calls.end_attempt(db, call, outcome.state, outcome.result, outcome.error)
    if outcome.state in (CallState.STARTED, CallState.WAITING):
        runs.save(db, run, RunState.RUNNING, outcome.error, time.time() + outcome.retry_after)
        return
    audit_step(db, run, f"call.{outcome.state}", by, outcome.error)
    if outcome.state is CallState.DONE:
        replies.note_mail(db, run, replace(call, result=outcome.result))
        run.finish_step(outcome.result)
    else:
        fail(db, run, outcome.error)


def fail(db: Db, run: Run, error: str) -> None:
    runs.save(db, run, RunState.FAILED, error)
    replies.move_ticket(db, run, Reason.DELIVERY_FAILED, error)


def audit_step(db: Db, run: Run, event: str, by: Actor, note: str = "", **data: Any) -> None:
    audit.record(
        db,
        event,
        by,
        review_id=run.progress.approved_in,
        ticket_id=run.plan.ticket_id,
        note=note,
        run=run.id,
        action=run.step.action or None,
        version=run.plan.version,
        **data,
    )


def _release(
    db: Db, gate: Gate, run: Run, call: Call, verdict: Verdict, is_trusted: bool
) -> ReleasedBy | None:
    """On whose word a call goes on to its verdict, or None if it needs a person first."""
    if call.step in run.progress.approved:
        deadline = reviews.approval_deadline(db, run.id, call.step)
        return None if deadline is not None and deadline <= time.time() else ReleasedBy.REVIEW
    if verdict is Verdict.BLOCK:
        return ReleasedBy.POLICY
    if run.progress.replaces is not None and call.risk != "read":
        return None  # What was waiting for a person is never released by being redrafted.
    if verdict is Verdict.RUN:
        return ReleasedBy.POLICY
    body = as_text(call.input.get("body"))
    proposal = Proposal(body, body, [ProposedCall(call.step, call.action, call.input)])
    return ReleasedBy.TRUST if is_trusted and not gate.flags(db, run, proposal) else None


def _record_intent(db: Db, run: Run, call: Call, earlier: Call | None, rule: str) -> Call:
    if earlier:
        calls.try_again(db, earlier, call.state, call.input, call.released_by)
        call = replace(call, key=earlier.key, started_at=earlier.started_at)
    else:
        ticket_id = run.plan.ticket_id if run.plan.is_reply and call.mail else None
        question = messages.key_of_turn(db, ticket_id, run.plan.turn) if ticket_id else ""
        calls.add(db, call := replace(call, key=keys.new(question)))
    is_routine_retry = earlier and earlier.state is CallState.WAITING
    if call.state is CallState.BLOCKED or not is_routine_retry:
        why = {"rule": rule, "releasedBy": call.released_by, "inputHash": digest(call.input)}
        audit_step(db, run, f"call.{call.state}", ENGINE, **why)
    return call
