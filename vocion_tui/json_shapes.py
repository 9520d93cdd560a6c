"""The JSON that the CLI and the API share. Scripts depend on every key."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

import msgspec

from engine.domain.call import Call, ProposedCall
from engine.domain.item import Item
from engine.domain.listing import ListedReview
from engine.domain.review import Review
from engine.domain.run import Run, RunState, StepType
from engine.text import Json, iso

if TYPE_CHECKING:
    from engine.reviews.mailbox_drafts import ShownDraft

# The status of a run's current step. In any other state of the run, that step has failed.
STEP_STATUS = {RunState.PAUSED: "awaiting_approval", RunState.RUNNING: "running"}


def camel_case(fields: Mapping[str, object]) -> Json:
    """The same fields under camelCase keys. A field such as `started_at` becomes an ISO time."""
    return {
        re.sub("_(.)", lambda found: found[1].upper(), name): (
            iso(value) if name.endswith("_at") and isinstance(value, float | int) else value
        )
        for name, value in fields.items()
    }


def listed_review(review: Review) -> ListedReview:
    facts = review.id, review.kind, review.state, review.title, review.hash, review.ticket_id
    return ListedReview(*facts, iso(review.created_at), iso(review.expires_at))


def review(item: Item) -> Json:
    assert item.review and item.run
    review, shown, plan = item.review, item.revisions[-1], item.run.plan
    return {
        **msgspec.to_builtins(listed_review(review)),
        "revision": shown.number,
        "stepType": review.step_type,
        "prompt": prompt_of(item),
        "labels": item.ticket.labels if item.ticket else {},
        "agent": plan.agent or None,
        "summary": plan.summary,
        "draft": shown.draft,
        "body": shown.body,
        "edit": shown.edit.changes,
        "typing": item.typing,
        "stale": review.stale,
        "workspaceVersion": plan.version,
        "confidence": plan.confidence,
        "flags": [asdict(flag) for flag in shown.flags],
        "evidence": [{"text": each.text(shown.body), **each._asdict()} for each in shown.evidence],
        "calls": [_call(call, made) for call, made in calls_of(item)],
        "passages": [asdict(passage) for passage in plan.passages],
        "suggestions": [asdict(passage) for passage in plan.suggestions],
        "trace": [camel_case(asdict(span)) for span in item.spans],
        "snoozedUntil": iso(review.snoozed_until),
        "assignedTo": review.assigned_to,
        "note": review.note,
        "decidedAt": iso(review.decided_at),
        "decidedBy": review.decided_by,
        "reason": review.reason,
        "run": run(item.run),
    }


def mailbox_draft(shown: "ShownDraft") -> Json:
    return {
        "hash": shown.hash,
        "changed": shown.is_changed,
        "htmlText": shown.other_text or None,
        "flags": [asdict(flag) for flag in shown.flags],
        "calls": [_call(shown.call, None)],
    }


def run(run: Run) -> Json:
    """A run, in the shape of Vocion's API."""
    at, pause = run.progress.at, None
    if run.state is RunState.PAUSED:
        awaited = "input" if run.step.type is StepType.ASK else "approval"
        pause = f"awaiting_{awaited}:{run.step.name}"
    current = STEP_STATUS.get(run.state, "failed")
    return {
        "id": run.id,
        "workflowId": run.plan.workflow,
        "workflowSlug": run.plan.workflow,
        "status": run.state,
        "currentStep": at,
        "pauseReason": pause,
        "reviewId": run.progress.review_id or run.progress.approved_in,
        "ticketId": run.plan.ticket_id,
        "stepResults": {
            step.name: {
                "status": "completed" if index < at else current if index == at else "pending",
                "output": run.progress.outputs.get(step.name),
                "error": run.error or None if index == at else None,
            }
            for index, step in enumerate(run.plan.steps)
        },
        "error": run.error or None,
        "workspaceSha": run.plan.version,
        "createdAt": iso(run.created_at),
        "completedAt": iso(run.ended_at),
    }


def prompt_of(item: Item) -> str:
    assert item.review and item.run
    return next(step.prompt for step in item.run.plan.steps if step.name == item.review.step)


def calls_of(item: Item) -> list[tuple[ProposedCall, Call | None]]:
    """The calls that the review itself shows, each with its outbox row once it is decided."""
    shown = item.revisions[-1].calls
    if item.is_open:  # The item's own calls carry the verdict that they would get now.
        return [(call, None) for call in item.calls[: len(shown)]]
    return [(call, item.made.get(call.step)) for call in item.calls[: len(shown)]]


def _call(call: ProposedCall, made: Call | None) -> Json:
    fields = asdict(call)
    if not call.invalid:
        del fields["invalid"]
    return fields | {
        "outcome": made and made.outcome,
        "result": (made and made.result) or None,
        "error": (made and made.error) or None,
    }
