"""A language model compares two drafts. It is asked in both orders, as models favour one place."""

import json
from dataclasses import replace

from engine.agents.reply import ticket_inputs
from engine.authoring.past import PastReply
from engine.authoring.results import Judgement, Preference, Rehearsal
from engine.domain.trace import Trace
from engine.models.asking import Models
from engine.models.request import ModelError, Request, object_schema
from engine.text import one_line

CALLS = 2  # For each pair of drafts.

_COMPARE = (
    "You compare two drafts of a reply to a customer. The better one answers what was asked, and"
    " states only what the passages or the ticket support. If the reply that a person approved is"
    " given, the better draft is the one nearer to it in content and tone, whatever its words. If a"
    " reason for rejecting an earlier draft is given, the better draft is the one that heeds it."
    " Neither length nor order is a merit. Give your reason in one sentence, then the better draft,"
    " or `tie`."
)
_VERDICT = object_schema(
    reason={"type": "string"}, better={"type": "string", "enum": ["tie", "A", "B"]}
)


async def compare(
    models: Models, request: Request, past: PastReply, old: Rehearsal, new: Rehearsal
) -> Judgement:
    """`request` names the model and its parameters. A draft must win in both orders."""
    trace, known = Trace(past.plan.version, past.ticket.id), ticket_inputs(past.ticket)
    known |= {"approved reply": past.approved or "", "reason for rejection": past.reason}
    passages = list({each.text: each for each in (*old.passages, *new.passages)}.values())
    request = replace(request, instructions=_COMPARE, passages=passages, schema=_VERDICT)
    bodies, said = {Preference.OLD: old.body, Preference.NEW: new.body}, {}
    for first, second in (tuple(bodies), tuple(bodies)[::-1]):
        inputs = known | {"draft A": bodies[first], "draft B": bodies[second]}
        try:
            answer = json.loads((await models.ask(replace(request, inputs=inputs), trace)).text)
        except ModelError as error:
            return Judgement(Preference.FAILED, str(error), trace.spans)
        choice = {"A": first, "B": second}.get(answer["better"], Preference.TIE)
        said[choice] = f"{one_line(answer['reason'], 300)} (A is the {first} draft.)"
    if len(said) > 1:
        return Judgement(Preference.TIE, "Its choice changed with the order.", trace.spans)
    return Judgement(*said.popitem(), trace.spans)
