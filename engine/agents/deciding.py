"""Asking an agent what to do. The answer is checked against its wiring, whatever it says."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import schemas
from engine.agents.job import Job
from engine.agents.wiring import Operation
from engine.domain.knowledge import Passage
from engine.errors import BadInput
from engine.models.request import ModelError, Request, object_schema
from engine.text import Json
from engine.workspace.models import Agent

NO_REPLY, ANSWER, CONTINUE = "no_reply", "answer", "continue"
MAX_OPERATIONS = 12
MAX_SEEN = 2_000  # Characters of an input that a decision sees. A skill reads all of it.

_ENDS = {
    NO_REPLY: "The message needs no reply. Run nothing, and say why in `reason`.",
    ANSWER: "Answer once the operations have run. Run none if you can answer already.",
    CONTINUE: "See the operations' results, then decide again.",
}
_ASKED = (
    "Decide how to handle the message. List the operations to run, in order, and choose an"
    " outcome. A skill takes the message or the previous result. A tool's result goes to the"
    " skills after it."
)
_REPLY = "For a reply, the first skill must summarise the ticket and the last must write the reply."


@dataclass(frozen=True, slots=True)
class Decision:
    operations: list[Operation]
    outcome: str
    reason: str = ""


async def decide(
    job: Job,
    agent: Agent,
    offered: list[Operation],
    outcomes: list[str],
    inputs: dict[str, str],
    passages: Sequence[Passage],
) -> Decision:
    by_name = {operation.name: operation for operation in offered}
    replying = ANSWER not in outcomes
    ends = _ENDS | {
        slug: f"Reply. {job.workspace.workflows[slug].description}".strip()
        for slug in outcomes
        if slug not in _ENDS
    }
    asked = "\n".join(
        [
            f"{_ASKED} {_REPLY}" if replying else _ASKED,
            "\nOperations:",
            *(f"- {each.name} ({each.kind}): {each.description}" for each in offered),
            "\nOutcomes:",
            *(f"- {name}: {ends[name]}" for name in outcomes),
        ]
    )
    names = {"type": "string", "enum": list(by_name)}
    schema = object_schema(
        operations={"type": "array", "items": names, "maxItems": MAX_OPERATIONS},
        outcome={"type": "string", "enum": outcomes},
        reason={"type": "string"},
    )

    def read(text: str) -> Decision:
        said = parse(text, schema, "decision")
        chosen = [by_name[name] for name in dict.fromkeys(said["operations"])]
        writes = any(each.kind in ("skill", "agent") for each in chosen)
        if replying and said["outcome"] != NO_REPLY and not writes:
            raise ModelError("The agent decided to reply, but chose no skill to write it.")
        if said["outcome"] == NO_REPLY and sum(each.kind == "skill" for each in chosen) > 1:
            raise ModelError("The agent chose both to write a reply and to give none.")
        return Decision(chosen, said["outcome"], said["reason"].strip())

    seen = {name: shortened(text) for name, text in inputs.items()}
    passages = [replace(each, text=shortened(each.text)) for each in passages]
    request = Request("decide", instructions=asked, inputs=seen, passages=passages, schema=schema)
    return read((await job.ask(agent, request, check=read)).text)


def parse(text: str, schema: Json, what: str) -> Json:
    """A model's JSON answer, or `ModelError`."""
    try:
        value = json.loads(text)
        schemas.validate(value, schema | {"type": "object"}, what)
    except (ValueError, RecursionError, BadInput) as error:
        raise ModelError(f"The model's {what} is unusable: {error}") from error
    return dict(value)


def shortened(text: str) -> str:
    if len(text) <= MAX_SEEN:
        return text
    left_out = f"\n[{len(text) - MAX_SEEN:,} characters are left out here]\n"
    return text[: MAX_SEEN // 2] + left_out + text[-MAX_SEEN // 2 :]
