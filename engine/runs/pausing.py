"""Pausing a run for a person: its review, and that review's revisions."""

import time
from dataclasses import asdict

from engine.domain.review import Edit, Origin, Revision
from engine.domain.run import Run, RunState
from engine.runs import attached, rendering
from engine.runs.gate import Gate
from engine.store import audit, reviews, runs
from engine.store.rows import Db
from engine.text import digest


def pause(db: Db, gate: Gate, run: Run) -> None:
    """Open the current step's review. A redraft takes over the old one, with its edit."""
    plan = run.plan
    if run.progress.held and run.progress.sends == run.step.name:  # Each send is chosen anew.
        run.progress.held = run.progress.held | {"draft": True}
    if review_id := run.progress.replaces:
        last = reviews.revision(db, review_id)
        edit = _approved_edit(db, last.run_id, run.step.name, but=review_id) | last.edit
        edit = attached.through_redraft(edit, last, runs.get(db, last.run_id).plan, plan)
        reviews.hand_to(db, reviews.get(db, review_id), run)
        number, origin = last.number + 1, Origin.REDRAFT
    else:
        review_id = reviews.add(db, run, min(gate.policy.ttl, plan.ttl or float("inf")))
        number, origin, edit = 1, Origin.DRAFT, Edit()
    run.progress.review_id, run.progress.replaces = review_id, None
    shown = revise(db, gate, run, number, origin, edit)
    runs.save(db, run, RunState.PAUSED)
    audit.record(
        db,
        "review.opened" if origin is Origin.DRAFT else "review.redrafted",
        review_id=review_id,
        ticket_id=plan.ticket_id,
        note=plan.note,
        hash=shown.hash,
        version=plan.version,
    )


def revise(db: Db, gate: Gate, run: Run, number: int, origin: Origin, edit: Edit) -> Revision:
    """Render a paused run with an edit, and make that its review's current revision."""
    review_id, shown = run.progress.review_id, rendering.propose(gate, run, edit)
    assert review_id
    if edit.body == shown.draft and origin is Origin.EDIT:
        edit = edit.without("body")
    calls = [(call.action, call.input) for call in shown.calls]
    thread = asdict(run.plan.thread) if run.plan.ticket_id else {}
    found = gate.check(db, run, shown, reviews.revisions(db, review_id) if number > 1 else [])
    revision = Revision(
        number=number,
        run_id=run.id,
        origin=origin,
        created_at=time.time(),
        hash=digest(review_id, number, shown.body, calls, thread),
        draft=shown.draft,
        body=shown.body,
        edit=edit,
        calls=shown.calls,
        flags=found.flags,
        evidence=found.evidence,
    )
    reviews.add_revision(db, review_id, revision)
    return revision


def _approved_edit(db: Db, run_id: int, step: str, *, but: int) -> Edit:
    """The edits that the replaced run's earlier reviews made at this step."""
    kept = Edit()
    for review in reviews.of_run(db, run_id):
        if review.step == step and review.id != but:
            kept |= reviews.revision(db, review.id).edit
    return kept
