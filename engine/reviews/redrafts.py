"""Giving a waiting review another draft, and taking that back. An edit or a rewrite stays."""

from dataclasses import replace

from engine.domain.review import Review
from engine.domain.run import Plan, Progress, Run, RunKind, RunState, StepType
from engine.errors import Conflict
from engine.flags import carried
from engine.reviews import rewrites
from engine.runs import steps
from engine.runs.gate import Gate
from engine.store import reviews, runs
from engine.store.rows import Db


def waiting_reply(db: Db, review_id: int) -> tuple[Review, Run]:
    review = reviews.get(db, review_id)
    run = runs.get(db, review.run_id)
    if not review.is_open:
        raise Conflict(f"Review {review_id} is {review.state}, so it cannot be redrafted.")
    if run.plan.kind is RunKind.NUDGE:
        raise Conflict(f"Review {review_id} is a nudge. Edit or rewrite it instead.")
    if not run.plan.is_reply:
        raise Conflict(
            f"Review {review_id} is not a reply to a ticket, so no agent can redraft it."
        )
    return review, run


def replace_draft(db: Db, gate: Gate, review_id: int, plan: Plan) -> Run:
    """Cancel the review's run, and start this plan in its place."""
    review, old = waiting_reply(db, review_id)
    plan = rewrites.keep_through_redraft(db, gate, review_id, old, plan)
    if (last := reviews.revision(db, review_id)).edit.body is not None:
        plan = replace(plan, flags=carried.through_redraft(last.flags, old.plan, plan))
    # Calls that were made and answers that were typed are not asked for twice.
    kept = {(s.name, s.action) for s in plan.steps if s.type in (StepType.ACTION, StepType.ASK)}
    done = [s.name for s in old.plan.steps[: old.progress.at] if (s.name, s.action) in kept]
    outputs = {name: old.progress.outputs[name] for name in done}
    runs.save(db, old, RunState.CANCELLED, "redrafted")
    reviews.withdraw(db, review, "it is being redrafted")
    progress = Progress(plan.input, replaces=review_id, carried=outputs)
    return steps.begin(db, gate, plan, progress=progress)


def earlier_plan(db: Db, review_id: int, revision: int | None = None) -> Plan:
    """The plan behind an earlier revision, by default the one from before the last redraft.

    Starting that plan again brings its text back as the agent's own, and not as an edit.
    """
    review, _ = waiting_reply(db, review_id)
    for each in reversed(reviews.revisions(db, review_id)):
        if each.number == revision or (revision is None and each.run_id != review.run_id):
            return runs.get(db, each.run_id).plan
    raise Conflict(f"Review {review_id} has no earlier draft to go back to.")
