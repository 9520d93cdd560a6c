"""Request and response bodies. They also make the OpenAPI document."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from engine.text import Json

Kind = Literal["workflow", "mission", "action"]
ProposalStatus = Literal["pending", "executing", "done", "failed", "rejected"]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Note = Annotated[str, Field(max_length=10_000)]


class RequestBody(BaseModel):
    """An unknown key is refused: a misspelt `editedInput` must not approve the unedited text."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class ReviewRequest(RequestBody):
    kind: Kind
    id: int = Field(strict=True)


class DecideRequest(ReviewRequest):
    action: Literal["approve", "reject"]
    reason: Note | None = None
    edited_input: Json | None = Field(None, description="Applied on approve, ignored on reject.")
    hash: Name | None = Field(None, description="Needed once the review has a second revision.")


class SnoozeRequest(ReviewRequest):
    until: AwareDatetime


class AssignRequest(ReviewRequest):
    assigned_to: Name | None
    note: Note | None = None


class ProposeRequest(RequestBody):
    action_id: Name
    input: Json
    agent_slug: Name | None = None
    rationale: Note = ""
    confidence: float | None = Field(None, ge=0, le=1)
    dedup_key: Name | None = None
    expires_in_days: float | None = Field(None, gt=0, description="Can only shorten the ttl.")


class StartRequest(RequestBody):
    input: Json = {}
    trigger_context: Json = {}
    invoked_by: Name | None = None


class EventRequest(RequestBody):
    type: Name
    payload: Json = {}
    dedupe_key: Name | None = None


class ResponseBody(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, extra="allow")


class ReviewSummary(ResponseBody):
    kind: Kind
    id: int
    org_id: str
    title: str
    status: str
    assigned_to: str | None
    snoozed_until: str | None
    note: str | None
    state: str
    hash: str
    ticket_id: str | None
    created_at: str
    expires_at: str


class StepResult(ResponseBody):
    status: str
    output: object
    error: str | None


class RunResponse(ResponseBody):
    id: int
    workflow_slug: str
    status: Literal["running", "paused", "completed", "failed", "cancelled"]
    current_step: int
    pause_reason: str | None
    review_id: int | None
    step_results: dict[str, StepResult]
    error: str | None
    workspace_sha: str


class AgentProposal(ResponseBody):
    agent_slug: str
    rationale: str
    confidence: float | None


class ReviewDetail(ReviewSummary):
    input: Json
    proposal: AgentProposal
    card: dict[str, str]
    record: RunResponse
    calls: list[Json]
    flags: list[dict[str, str]]
    typing: dict[str, str] | None = Field(description="What is being typed in a console now.")


class TrustedCall(ResponseBody):
    id: int = Field(description="Of its run.")
    action_id: str
    input: Json
    status: str
    proposal: AgentProposal
    result: Json
    executed_at: str | None


class Paged(ResponseBody):
    total: int
    limit: int
    offset: int


class ReviewPage(Paged):
    items: list[ReviewSummary]


class TrustedCallPage(Paged):
    items: list[TrustedCall]


class QueueResponse(ResponseBody):
    ok: bool
    reviews: list[ReviewSummary] = Field(description="The first page of those still waiting.")
    run: RunResponse | None = Field(
        None, description="After an approval: whether it was delivered."
    )


class ProposeResponse(ResponseBody):
    run_id: int
    status: ProposalStatus
    review_id: int | None
    error: str | None


class TriggeredRun(ResponseBody):
    slug: str
    run_id: int


class EventResponse(ResponseBody):
    ok: bool
    event_id: str
    deduped: bool
    triggered: list[TriggeredRun]


class InvalidField(ResponseBody):
    field: str
    message: str


class ErrorDetail(ResponseBody):
    code: str
    message: str
    details: list[InvalidField] | None


class ErrorResponse(ResponseBody):
    error: ErrorDetail
