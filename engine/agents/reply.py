"""One ticket through its agent: a reply, or the reason for none."""

from dataclasses import dataclass, field
from functools import lru_cache

from engine.agents import acting, basis, retrieval, wiring
from engine.agents.builtin.backend import BUILTIN
from engine.agents.deciding import NO_REPLY
from engine.agents.job import Job
from engine.agents.loop import Work
from engine.agents.request import ModelError
from engine.context import Engine
from engine.errors import BadInput
from engine.gate import flags
from engine.records import Flag, Passage
from engine.text import Json, one_line
from engine.tickets.ticket import Entry, Ticket
from engine.trace import Trace
from engine.workspace.models import Agent
from engine.workspace.version import Workspace

MAX_HISTORY = 8_000  # Characters of a thread's earlier messages. The newest are kept.

_facts = lru_cache(256)(flags.facts)


@dataclass(frozen=True, slots=True)
class Reply:
    no_reply: str = ""  # Why there is none. The other fields are then empty.
    workflow: str = ""
    summary: str = ""
    body: str = ""
    passages: list[Passage] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    confidence: float | None = None
    basis: Json = field(default_factory=dict)


async def draft_reply(
    engine: Engine,
    workspace: Workspace,
    ticket: Ticket,
    trace: Trace,
    *,
    note: str = "",
    fresh: bool = False,
    forced: bool = False,
    dry: bool = False,
    model: str | None = None,
    temperature: float | None = None,
    seed: int | None = None,
) -> Reply:
    """`forced` forbids "no reply", `fresh` bypasses the cache, and `dry` runs no action."""
    agent = wiring.working_agent(workspace, ticket.agent)
    outcomes = [workflow.slug for workflow in wiring.workflows(workspace, agent)]
    if not (outcomes and wiring.operations(workspace, agent)):
        lacks = "skill to write a reply" if outcomes else "active workflow to send a reply"
        key = "skills" if outcomes else "workflows"
        raise BadInput(f"Agent {agent.slug} has no {lacks}. Add `{key}:` to {agent.file}.")
    job = Job(
        engine,
        workspace,
        trace,
        key=f"ticket {ticket.id} {ticket.turn}",
        ticket=ticket,
        drafting=True,
        note=note,
        fresh=fresh,
        dry=dry,
        model=model,
        temperature=temperature,
        seed=seed,
    )
    inputs = ticket_inputs(ticket)
    subject = "" if "history" in inputs else ticket.subject  # A follow-up's is the old question.
    query = f"{subject}\n\n{inputs['message']}".strip()
    with trace.span("agent", agent.slug):
        work = Work(job, agent, inputs, query)
        # A redraft first asks what the draft asked, so that the cache can answer.
        decision = await work.run(outcomes if ticket.forced else [*outcomes, NO_REPLY])
        if decision.outcome == NO_REPLY and forced:
            decision = await work.run(outcomes)
        if decision.outcome == NO_REPLY:
            return Reply(f"no reply needed: {one_line(decision.reason) or 'no reason was given'}")
        if job.stopped or not job.outputs:
            raise ModelError(job.stopped or "The agent ran no skill, so there is no reply.")
        summary, body = job.outputs[0][1].text.strip(), _body(job, agent)
        actions = acting.workflow_actions(job, decision.outcome)
        confidence = await acting.score(job, agent, actions, body, inputs | work.reports)
    signature = workspace.manifest.mail.signature.strip()
    if not body.endswith(signature):
        body += f"\n{signature}" if body.endswith(",") else f"\n\n{signature}"
    known = sorted({fact for text in {*job.stated, signature} for fact in _facts(text)})
    return Reply(
        workflow=decision.outcome,
        summary=summary,
        body=body,
        passages=job.passages,
        known=known,
        flags=job.flags,
        confidence=confidence,
        basis=basis.of(job, decision.outcome),
    )


def ticket_inputs(ticket: Ticket) -> dict[str, str]:
    """A ticket as a model reads it. `message` is all that the customer awaits an answer to."""
    earlier, waiting = list(ticket.messages), list[Entry]()
    while earlier and not earlier[-1].outgoing:
        if waiting and ticket.drafted_at and earlier[-1].turn == ticket.drafted_turn:
            break
        waiting.insert(0, earlier.pop())
    history = "\n\n".join(f"{'We' if m.outgoing else 'They'} wrote:\n{m.body}" for m in earlier)
    history = history or (waiting[0].quoted if waiting else "")
    if len(history) > MAX_HISTORY:
        kept = history[-MAX_HISTORY:] if earlier else history[:MAX_HISTORY]  # Quotes run backwards.
        history = f"[Older messages are left out.]\n{kept}"
    inputs = {
        "name": ticket.sender_name,
        "subject": ticket.subject,
        "history": history,
        "attachments": ", ".join(name for each in waiting for name in each.attachments),
    }
    message = "\n\n".join(each.body for each in waiting) or ticket.body
    return {name: text for name, text in inputs.items() if text} | {"message": message}


def _body(job: Job, agent: Agent) -> str:
    """The last skill's text, with a flag for each reason to doubt it."""
    skill, answer = job.outputs[-1]
    body = answer.text.strip()
    if len(job.outputs) == 1 and agent.skills[1:] and skill.slug == agent.skills[0]:
        job.flag("one-skill", skill.slug, "Only the agent's first skill ran. Is this a reply?")
    if answer.unanswered:
        job.flag("unanswered", "", "No passage of the knowledge base answers this ticket.")
    if job.model_for(agent, skill) != BUILTIN:  # A customer cannot open a citation.
        return retrieval.recite(body, lambda n: "" if 0 < n <= len(job.passages) else f"[{n}]")
    if job.note:
        job.flag("note-ignored", job.note, "builtin is rule-based: only a language model reads it.")
    return body
