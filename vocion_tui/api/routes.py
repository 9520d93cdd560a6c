"""The endpoints. Each is a thin caller of the operation that the console and the CLI use."""

import secrets
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from msgspec.structs import asdict

from engine.domain.call import CallState
from engine.domain.review import Edit, Review, ReviewState
from engine.domain.run import Plan, Run, RunKind, RunState
from engine.errors import BadInput, NotFound
from engine.reviews.attaching import check_only_removes
from engine.runs import plans
from engine.service import triggers
from engine.service.engine import Engine
from engine.text import digest, iso
from engine.views import reviews
from vocion_tui import json_shapes
from vocion_tui.api import models

PAGE, LARGEST_PAGE = 50, 200
# These give our states the words that Vocion's API has for them.
WAITING_STATUS = {
    RunKind.WORKFLOW: "paused",
    RunKind.MISSION: "awaiting_review",
    RunKind.ACTION: "pending",
}
PROPOSAL_STATUS: dict[RunState, models.ProposalStatus] = {
    RunState.PAUSED: "pending",
    RunState.RUNNING: "executing",
    RunState.COMPLETED: "done",
    RunState.CANCELLED: "rejected",
    RunState.FAILED: "failed",
}
EXECUTING = (CallState.STARTED, CallState.WAITING)
router = APIRouter()


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


async def _window(limit: str = "", offset: str = "") -> tuple[int, int]:
    """As in Vocion's API, a bad value falls back to its default."""

    def number(text: str) -> int:
        return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else 0

    return min(number(limit) or PAGE, LARGEST_PAGE), number(offset)


OpenEngine = Annotated[Engine, Depends(_engine)]
Window = Annotated[tuple[int, int], Depends(_window)]


@router.get("/reviews")
async def list_reviews(
    engine: OpenEngine,
    window: Window,
    kind: models.Kind | None = None,
    assigned_to: Annotated[str | None, Query(alias="assignedTo")] = None,
    snoozed: Annotated[bool, Query(alias="includeSnoozed")] = True,
) -> models.ReviewPage:
    """The reviews that wait for a decision."""
    limit, offset = window
    found, total = await reviews.waiting_page(
        engine.reader, limit, offset, kind=kind, assigned_to=assigned_to, snoozed=snoozed
    )
    items = [_summary(engine, review) for review in found]
    return models.ReviewPage(items=items, total=total, limit=limit, offset=offset)


@router.get("/reviews/auto-executed")
async def auto_executed(engine: OpenEngine, window: Window) -> models.TrustedCallPage:
    """The calls that a trust rule released."""
    limit, offset = window
    found, total = await reviews.trusted_page(engine.reader, limit, offset)
    items = [
        models.TrustedCall(
            id=call.run_id,
            action_id=call.action,
            input=call.input,
            status="executing" if call.state in EXECUTING else call.state,
            proposal=_proposal(plan),
            result=call.result,
            executed_at=iso(call.started_at),
        )
        for call, plan in found
    ]
    return models.TrustedCallPage(items=items, total=total, limit=limit, offset=offset)


@router.get("/reviews/{kind}/{id}")
async def get_review(engine: OpenEngine, kind: models.Kind, id: int) -> models.ReviewDetail:
    """One review, with exactly the calls that an approval would run."""
    await _check_kind(engine, kind, id)
    item = await engine.reviews.item(id)
    assert item.review and item.run
    detail, is_call = json_shapes.review(item), item.review.kind is RunKind.ACTION
    added = {
        "input": detail["calls"][0]["input"] if is_call else item.run.progress.input,
        "proposal": _proposal(item.run.plan),
        "card": {key: detail[key] for key in ("title", "prompt", "summary", "body")},
        "record": detail.pop("run"),
    }
    summary = _summary(engine, item.review).model_dump(by_alias=True)
    return models.ReviewDetail.model_validate(detail | added | summary)


@router.post("/reviews/decide")
async def decide(engine: OpenEngine, body: models.DecideRequest) -> models.QueueResponse:
    """Approve and deliver, or reject. A second decision gets 409."""
    await _check_kind(engine, body.kind, body.id)
    if body.action == "reject":
        await engine.reviews.reject(body.id, reason=body.reason or "", hash=body.hash)
        return await _queue(engine)
    if edit := Edit(body.edited_input or {}):
        check_only_removes(await engine.reviews.item(body.id), edit)
    run = await engine.reviews.approve(body.id, hash=body.hash, edit=edit)
    return await _queue(engine, _run(run))


@router.post("/reviews/snooze")
async def snooze(engine: OpenEngine, body: models.SnoozeRequest) -> models.QueueResponse:
    """Put a review aside until a time before its deadline."""
    await _check_kind(engine, body.kind, body.id)
    await engine.reviews.snooze(body.id, body.until.timestamp())
    return await _queue(engine)


@router.post("/reviews/assign")
async def assign(engine: OpenEngine, body: models.AssignRequest) -> models.QueueResponse:
    """Name who should decide a review. This ends a snooze."""
    await _check_kind(engine, body.kind, body.id)
    await engine.reviews.assign(body.id, body.assigned_to, body.note)
    return await _queue(engine)


@router.post("/reviews/propose")
async def propose(engine: OpenEngine, body: models.ProposeRequest) -> models.ProposeResponse:
    """Put a call behind the gate. It cannot ask for a live send."""
    if "*" in body.action_id:
        raise BadInput("actionId: name one action, not a pattern.")
    try:
        [action] = await engine.actions.ready([body.action_id])
    except NotFound as error:
        raise BadInput(f"actionId: {error}") from error
    plan = replace(
        plans.of_call(engine.workspace, action, body.input),
        agent=body.agent_slug or "",
        summary=body.rationale,
        confidence=body.confidence,
        ttl=body.expires_in_days and body.expires_in_days * 86_400,
    )
    once = body.dedup_key and f"proposal {digest(action.name, body.dedup_key)}"
    run = await engine.delivery.start(plan, once)
    status, shown = PROPOSAL_STATUS[run.state], _run(run)
    return models.ProposeResponse(
        run_id=run.id, status=status, review_id=shown.review_id, error=shown.error
    )


@router.post("/workflows/{slug}", status_code=201)
async def start_workflow(
    engine: OpenEngine, slug: str, body: models.StartRequest | None = None
) -> models.RunResponse:
    """Start a run, and answer when it pauses or ends."""
    body = body or models.StartRequest()
    plans.check_value(body.trigger_context, "triggerContext")
    trigger = body.trigger_context | ({"invokedBy": body.invoked_by} if body.invoked_by else {})
    plan = replace(plans.of_workflow(engine.workspace, slug, body.input), trigger=trigger)
    return _run(await engine.delivery.start(plan))


@router.get("/runs/{id}")
async def get_run(engine: OpenEngine, id: int) -> models.RunResponse:
    """Where a run or a proposal stands."""
    return _run(await reviews.run(engine.reader, id))


@router.post("/events")
async def send_event(engine: OpenEngine, body: models.EventRequest) -> models.EventResponse:
    """Start the workflows and automations that listen for an event."""
    key = body.dedupe_key or secrets.token_hex(8)
    deduped, started = await triggers.send_event(engine, body.type, body.payload, digest(key))
    triggered = [models.TriggeredRun(slug=run.plan.workflow, run_id=run.id) for run in started]
    return models.EventResponse(ok=True, event_id=key, deduped=deduped, triggered=triggered)


async def _check_kind(engine: Engine, kind: str, review_id: int) -> None:
    review = await reviews.get(engine.reader, review_id)
    if review.kind != kind:
        raise NotFound(f"kind: review {review_id} is of kind {review.kind}, not {kind}.")


async def _queue(engine: Engine, run: models.RunResponse | None = None) -> models.QueueResponse:
    found, _ = await reviews.waiting_page(engine.reader, PAGE)
    waiting = [_summary(engine, review) for review in found]
    return models.QueueResponse(ok=True, reviews=waiting, run=run)


def _summary(engine: Engine, review: Review) -> models.ReviewSummary:
    is_pending = review.state is ReviewState.PENDING
    return models.ReviewSummary(
        org_id=engine.workspace.manifest.org_id,
        status=WAITING_STATUS[review.kind] if is_pending else review.state,
        assigned_to=review.assigned_to,
        snoozed_until=iso(review.snoozed_until),
        note=review.note,
        **asdict(json_shapes.listed_review(review)),
    )


def _run(run: Run) -> models.RunResponse:
    return models.RunResponse.model_validate(json_shapes.run(run))


def _proposal(plan: Plan) -> models.AgentProposal:
    return models.AgentProposal(
        agent_slug=plan.agent, rationale=plan.summary, confidence=plan.confidence
    )
