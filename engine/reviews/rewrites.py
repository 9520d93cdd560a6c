"""Putting a rewritten text in the place of a waiting reply's, and taking that back.

A rewrite goes on in a copy of the review's run, which has the new text as its draft. The same text
is the review's edit, so that a redraft keeps it, and nobody counts it as the agent's own.
"""

from dataclasses import replace

from engine.domain.actor import Actor
from engine.domain.item import Item
from engine.domain.review import Edit, Origin, Review, Revision
from engine.domain.run import Plan, Progress, Run, RunState, StepType
from engine.errors import Conflict, Stale
from engine.runs import pausing, rendering
from engine.runs.gate import Gate
from engine.store import audit, items, reviews, runs
from engine.store.rows import Db


def rewritable(db: Db, review_id: int) -> Item:
    item = items.of_review(db, review_id)
    assert item.review and item.run
    if not item.is_open:
        raise Conflict(f"Review {review_id} is {item.review.state}, so it cannot be rewritten.")
    is_text = item.review.step_type is StepType.APPROVE or item.mail is not None
    if not (item.run.plan.is_reply and is_text):
        raise Conflict(f"Review {review_id} is not a reply to a ticket. Edit it instead.")
    if item.typing is not None:
        raise Conflict(f"Review {review_id} is being edited. Close the editor first.")
    return item


def put(db: Db, gate: Gate, by: Actor, began_on: Review, plan: Plan) -> Revision:
    """Show the plan's rewrite, unless the review has changed since the rewrite began."""
    item = rewritable(db, began_on.id)
    assert item.review and item.run and plan.rewrite
    if item.review.hash != began_on.hash:
        raise Stale(f"Review {began_on.id} changed while it was being rewritten, and stays so.")
    text = Edit({"body": plan.rewrite.text})
    progress = _with_draft(item.run, text)
    shown = _go_on(db, gate, item, plan, progress, Origin.REWRITE, item.revisions[-1].edit | text)
    audit.record_about(db, "review.rewritten", by, item.review, plan.rewrite.asked, hash=shown.hash)
    return shown


def take_back(db: Db, gate: Gate, by: Actor, review_id: int) -> Revision:
    """Bring back the text, the edit and the evidence from before the rewrite that is shown."""
    item = rewritable(db, review_id)
    assert item.review and item.run
    rewrite, last = item.run.plan.rewrite, item.revisions[-1]
    if not rewrite:
        raise Conflict(f"Review {review_id} has no rewrite to undo.")
    if last.body != rewrite.text:
        raise Conflict(f"Review {review_id} was edited after its rewrite. Undoing would lose that.")
    before = item.revisions[rewrite.of_revision - 1]
    run = runs.get(db, before.run_id)
    origin = Origin.REDRAFT if before.origin is Origin.DRAFT else before.origin
    edit = last.edit.without("body") | before.edit.only("body")
    shown = _go_on(db, gate, item, run.plan, run.progress, origin, edit)
    audit.record_about(db, "review.restored", by, item.review, hash=shown.hash)
    return shown


def keep_through_redraft(db: Db, gate: Gate, review_id: int, old: Run, plan: Plan) -> Plan:
    """The plan of a redraft, which leaves a rewritten text in place as it would an edit."""
    rewrite, last = old.plan.rewrite, reviews.revision(db, review_id)
    if not rewrite or (last.edit.body is None and last.body != rewrite.text):
        return plan
    if last.edit.body is None:  # The editor drops an edit that equals the draft.
        edit = last.edit | Edit({"body": last.body})
        pausing.revise(db, gate, old, last.number + 1, Origin.REWRITE, edit)
    said = [each for each in old.plan.reviewers_words if each not in plan.evidence]
    return replace(plan, rewrite=rewrite, evidence=[*plan.evidence, *said], confidence=None)


def _with_draft(run: Run, text: Edit) -> Progress:
    if run.step.type is StepType.ACTION:
        return replace(run.progress, held=text.applied_to(run.progress.held or {}))
    progress = rendering.after_approval(run, text, shows_mail=True)
    del progress.outputs[run.step.name]  # The step still waits.
    return progress


def _go_on(
    db: Db, gate: Gate, item: Item, plan: Plan, progress: Progress, origin: Origin, edit: Edit
) -> Revision:
    """Hand the review to a new run, which is paused at this progress."""
    assert item.review and item.run
    review = item.review
    runs.save(db, item.run, RunState.CANCELLED, "rewritten")
    reviews.withdraw(db, review, "it is being rewritten")
    run = runs.add(db, plan, progress, None)
    reviews.hand_to(db, reviews.get(db, review.id), run)
    reviews.set_stale(db, [(run.id, review.stale)])
    shown = pausing.revise(db, gate, run, review.revision + 1, origin, edit)
    runs.save(db, run, RunState.PAUSED)
    return shown
