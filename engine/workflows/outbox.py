"""The gate in front of each call, and the record of its intent and its outcome."""

import json
import time
from dataclasses import dataclass, field

from engine.actions.registry import Actions
from engine.context import Engine
from engine.errors import BadInput
from engine.gate.rules import Rules
from engine.mail import keys
from engine.records import MAIL, Call, Thread
from engine.store import audit
from engine.store.db import Db, Row, insert, update
from engine.text import Json, digest, dumps
from engine.workflows import holds, replies, runs
from engine.workflows.preview import Preview
from engine.workflows.runs import Run
from engine.workspace.templates import as_text, render


@dataclass(frozen=True, slots=True)
class Attempt:
    call: Call
    look_first: bool  # An earlier attempt left no outcome.


class CheckMail:
    """A live send waits until its thread has been read at this moment."""


@dataclass(frozen=True, slots=True)
class Outcome:
    state: str  # Of the call. `started` means that its effect is still to be looked for.
    result: Json = field(default_factory=dict)
    error: str = ""
    retry_after: float = 0


def current(db: Db, run: Run) -> Row | None:
    """The outbox row of the run's current step."""
    sql = "SELECT * FROM calls WHERE run_id = ? AND step = ?"
    row: Row | None = db.execute(sql, (run.id, run.step["name"])).fetchone()
    return row


def is_unsettled(db: Db, run: Run) -> bool:
    """Whether the current step's call was begun, and its effect is still to be looked for."""
    row = current(db, run)
    return row is not None and row["state"] == "started"


def admit(
    db: Db, engine: Engine, run: Run, *, deliver: bool, mail_checked: bool = False
) -> Attempt | CheckMail | None:
    """Judge the current step's call: block it, hold it, or record the intent to make it."""
    step, progress, rules = run.step, run.progress, engine.part(Rules)
    row = current(db, run)
    if row and row["state"] == "started":
        return Attempt(_call(run, json.loads(row["input"]), row["key"], row["started_at"]), True)
    if broken := rules.broken:
        runs.save(db, run, "running", broken, time.time() + 2)
        return None
    approved = progress.approved.get(step["name"])
    if approved is not None and _approval_has_lapsed(db, run):
        progress.held = approved
        holds.pause(db, engine, run)
        return None
    try:
        action = engine.part(Actions).get(step["action"])
        arguments = approved
        if arguments is None:
            rendered = render(step["input"], run.scope(progress))
            arguments = action.prepare(rendered, reply=run.plan.ticket_id is not None)
    except BadInput as error:
        fail(db, run, f"{step['action']}: {error}")
        return None
    verdict = rules.judge(action.name, arguments, action.risk)
    released_by = "policy" if approved is None else "review"
    # What was waiting for a person is never released by being redrafted.
    redrafted = progress.replaces is not None and action.risk != "read"
    if approved is None and verdict.verdict != "block" and (verdict.verdict == "hold" or redrafted):
        trusted = not redrafted and rules.trusts(action.name, verdict, run.plan.confidence)
        if not trusted or _flagged(db, engine, run, arguments):
            progress.held = arguments
            holds.pause(db, engine, run)
            return None
        released_by = "trust"
    blocked = verdict.verdict == "block"
    if not (deliver or blocked):
        runs.save(db, run, "running")
        return None
    is_reply = run.plan.is_reply and action.name in MAIL
    if is_reply and not (arguments["draft"] or blocked or mail_checked):
        runs.save(db, run, "running")
        return CheckMail()
    key, started_at = keys.new(replies.question_key(db, run) if is_reply else ""), time.time()
    columns = {"input": dumps(arguments), "released_by": released_by, "error": ""}
    columns["state"] = "blocked" if blocked else "started"
    if row:
        key, started_at = row["key"], row["started_at"]
        update(db, "calls", row["id"], **columns)
    else:
        fixed = {"step": step["name"], "action": action.name, "risk": action.risk}
        insert(db, "calls", run_id=run.id, key=key, started_at=started_at, **fixed, **columns)
    if blocked or not row or row["state"] != "waiting":
        why: Json = {"rule": verdict.reason, "releasedBy": released_by}
        why["inputHash"] = digest(arguments)
        note(db, run, f"call.{columns['state']}", **why)
    if blocked:
        fail(db, run, f"{action.name} is blocked: {verdict.reason}")
        return None
    runs.save(db, run, "running")
    return Attempt(_call(run, arguments, key, started_at), False)


def record(db: Db, run: Run, outcome: Outcome, by: audit.Actor = audit.ENGINE) -> None:
    """Write down how the current call ended, and stop the run unless it is done."""
    db.execute(
        "UPDATE calls SET state = ?, result = ?, error = ?, ended_at = ?"
        " WHERE run_id = ? AND step = ?",
        (
            outcome.state,
            dumps(outcome.result),
            outcome.error,
            time.time(),
            run.id,
            run.step["name"],
        ),
    )
    if outcome.state in ("started", "waiting"):
        runs.save(db, run, "running", outcome.error, time.time() + outcome.retry_after)
        return
    note(db, run, f"call.{outcome.state}", by, outcome.error)
    if outcome.state != "done":
        fail(db, run, outcome.error)
    elif run.plan.is_reply and outcome.result.get("mode") == "draft":  # Even if the run ends here.
        replies.note_draft(db, run, outcome.result)


def fail(db: Db, run: Run, error: str) -> None:
    runs.save(db, run, "failed", error)
    runs.move_ticket(db, run, "failed", error)


def note(
    db: Db, run: Run, event: str, by: audit.Actor = audit.ENGINE, text: str = "", **data: object
) -> None:
    """An audit row about the run's current step."""
    audit.record(
        db,
        event,
        by,
        review_id=run.progress.approved_in,
        ticket_id=run.plan.ticket_id,
        note=text,
        run=run.id,
        action=run.step.get("action"),
        version=run.plan.version,
        **data,
    )


def _approval_has_lapsed(db: Db, run: Run) -> bool:
    """An approval stands only until the deadline of the review that gave it."""
    review = db.execute(
        "SELECT expires_at FROM reviews JOIN revisions"
        " ON review_id = reviews.id AND number = revision, json_each(calls)"
        " WHERE reviews.run_id = ? AND state = 'approved' AND value ->> 'step' = ?"
        " ORDER BY reviews.id DESC",
        (run.id, run.step["name"]),
    ).fetchone()
    return review is not None and review["expires_at"] <= time.time()


def _flagged(db: Db, engine: Engine, run: Run, arguments: Json) -> bool:
    body = as_text(arguments.get("body"))
    shown = Preview(body, body, [{"action": run.step["action"], "input": arguments}])
    return bool(holds.find_flags(db, engine, run, shown))


def _call(run: Run, arguments: Json, key: str, started_at: float) -> Call:
    thread: Json = run.plan.thread | {"references": tuple(run.plan.thread.get("references", ()))}
    return Call(run.step["action"], arguments, key, started_at, Thread(**thread))
