"""One ticket through its agent: a reply, or the reason for none."""

from dataclasses import dataclass
from functools import lru_cache

from engine.agents import acting, dependencies, earlier_mail, retrieval, signatures, wiring
from engine.agents.deciding import NO_REPLY
from engine.agents.job import Job
from engine.agents.loop import AgentLoop
from engine.domain.flag import FlagKind
from engine.domain.message import StoredMessage
from engine.domain.run import Dependencies
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.flags import checks
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError
from engine.store import drafts
from engine.store.rows import Db
from engine.text import one_line
from engine.workspace.models import Agent

MAX_HISTORY = 8_000  # Characters of a thread's earlier messages. The newest are kept.

_facts = lru_cache(256)(checks.facts)


@dataclass(frozen=True, slots=True)
class Draft:
    """Its passages and its flags are those of its job."""

    workflow: str
    summary: str
    body: str
    known: list[str]  # Facts that the workspace's own files and the agent's tools state.
    confidence: float | None
    dependencies: Dependencies


@dataclass(frozen=True, slots=True)
class NoReply:
    reason: str


async def draft_reply(job: Job, ticket: Ticket, *, forced: bool = False) -> Draft | NoReply:
    """Use a new job to answer a ticket. If it is `forced`, the agent must give a reply."""
    job.key, job.ticket, job.drafting = f"ticket {ticket.id} {ticket.turn}", ticket, True
    workspace, agent = job.workspace, wiring.working_agent(job.workspace, ticket.agent)
    outcomes = [workflow.slug for workflow in wiring.workflows(workspace, agent)]
    if not (outcomes and wiring.operations(workspace, agent)):
        lacks = "skill to write a reply" if outcomes else "active workflow to send a reply"
        key = "skills" if outcomes else "workflows"
        raise BadInput(f"Agent {agent.slug} has no {lacks}. Add `{key}:` to {agent.file}.")
    inputs = ticket_inputs(ticket)
    await recall(job, agent, ticket)
    subject = "" if "history" in inputs else ticket.subject  # A follow-up's is the old question.
    with job.trace.span("agent", agent.slug):
        loop = AgentLoop(job, agent, inputs, f"{subject}\n\n{inputs['message']}".strip())
        # A redraft first asks what the draft asked, so that the cache can answer.
        decision = await loop.run(outcomes if ticket.forced else [*outcomes, NO_REPLY])
        if decision.outcome == NO_REPLY and forced:
            decision = await loop.run(outcomes)
        if decision.outcome == NO_REPLY:
            return NoReply(f"no reply needed: {one_line(decision.reason) or 'no reason was given'}")
        if job.stopped or not job.outputs:
            raise ModelError(job.stopped or "The agent ran no skill, so there is no reply.")
        workflow, body = decision.outcome, _body(job, agent)
        actions = acting.workflow_actions(job, workflow)
        confidence = await acting.score(job, agent, actions, body, inputs | loop.reports)
    signature = workspace.manifest.mail.signature.strip()
    body = signatures.put_on(body, signature)
    known = sorted({fact for text in {*job.stated, signature} for fact in _facts(text)})
    summary = job.outputs[0][1].text.strip()
    if any(job.model_for(agent, skill) == BUILTIN for skill, _ in job.outputs):
        summary = f"{summary}\n{earlier_mail.reminder(job.earlier)}".strip()
    return Draft(workflow, summary, body, known, confidence, dependencies.of(job, workflow))


async def recall(job: Job, agent: Agent, ticket: Ticket) -> None:
    """Give a job the customer's earlier mail. A replay gets only what its draft could have had."""
    skills = (None, *(job.workspace.skills[slug] for slug in agent.skills))
    is_small = any(job.toolkit.models.is_local(job.model_for(agent, each)) for each in skills)
    room = earlier_mail.LOCAL_ROOM if is_small else earlier_mail.HOSTED_ROOM

    def read(db: Db) -> None:
        if job.dry and ticket.messages:
            job.now = drafts.made_at(db, ticket.id, ticket.turn) or ticket.messages[-1].at
        job.earlier = earlier_mail.of(db, ticket, room=room, before=job.now if job.dry else None)

    await job.toolkit.context.store.read(read)
    job.evidence += earlier_mail.evidence(job.earlier)


def ticket_inputs(ticket: Ticket) -> dict[str, str]:
    """A ticket as a model reads it. `message` is all that the customer awaits an answer to."""
    earlier, waiting = list(ticket.messages), list[StoredMessage]()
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
        note = "Only the agent's first skill ran. Is this a reply?"
        job.flag(FlagKind.ONE_SKILL, skill.slug, note)
    if answer.unanswered:
        job.flag(FlagKind.UNANSWERED, "", "No passage of the knowledge base answers this ticket.")
    if job.model_for(agent, skill) != BUILTIN:  # A customer cannot open a citation.
        return retrieval.rewrite_citations(
            body, lambda n: "" if 0 < n <= len(job.passages) else f"[{n}]"
        )
    if job.note:
        note = "builtin is rule-based: only a language model reads it."
        job.flag(FlagKind.NOTE_IGNORED, job.note, note)
    return body
