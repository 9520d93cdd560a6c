"""One ticket through its agent: a reply, or the reason for none."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from engine.agents import (
    acting,
    attachment_text,
    dependencies,
    earlier_mail,
    retrieval,
    routing,
    signatures,
    stages,
    wiring,
)
from engine.agents.deciding import NO_REPLY, Decision
from engine.agents.job import Job, SkillResult
from engine.agents.loop import AgentLoop
from engine.domain.flag import FlagKind
from engine.domain.run import Dependencies
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.flags import checks
from engine.language.names import Person, is_firm
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError
from engine.store import drafts
from engine.store.rows import Db
from engine.text import one_line
from engine.workspace import pipeline
from engine.workspace.models import Agent

MAX_HISTORY = 8_000  # Characters of a thread's earlier messages. The newest are kept.

_facts = lru_cache(256)(checks.facts)


@dataclass(frozen=True, slots=True)
class Draft:
    """Its passages and its flags are those of its job."""

    workflow: str
    summary: str
    body: str
    drafter: str  # The skill that wrote it, before any revision.
    known: list[str]  # Facts that the workspace's own files and the agent's tools state.
    confidence: float | None
    dependencies: Dependencies


@dataclass(frozen=True, slots=True)
class NoReply:
    reason: str


@dataclass(frozen=True, slots=True)
class _Terms:
    """What goes along with a ticket from one agent to the next."""

    must_reply: bool  # "No reply" is not on offer.
    insists: bool  # It is on offer, but is not accepted.
    workflows: list[str] = field(default_factory=list)  # For an agent that has none of its own.
    routed: str | None = None  # The workflow that a route has named.


async def draft_reply(job: Job, ticket: Ticket, *, forced: bool = False) -> Draft | NoReply:
    """Use a new job to answer a ticket. If it is `forced`, the agent must give a reply."""
    job.key, job.ticket, job.drafting = f"ticket {ticket.id} {ticket.turn}", ticket, True
    workspace, agent = job.workspace, wiring.working_agent(job.workspace, ticket.agent)
    inputs = await attachment_text.inputs(job, ticket) | ticket_inputs(ticket)
    await recall(job, agent, ticket)
    subject = "" if "history" in inputs else ticket.subject  # A follow-up's is the old question.
    query = f"{subject}\n\n{inputs['message']}".strip()
    with job.trace.span("agent", agent.slug):
        first = AgentLoop(job, agent, inputs, query, replies=True)
        loop, decision = await _take(first, ticket, _Terms(ticket.forced, forced))
        if decision.outcome == NO_REPLY:
            return NoReply(f"no reply needed: {one_line(decision.reason) or 'no reason was given'}")
        written = stages.latest(loop.results, "reply")
        if job.stopped or not written:
            raise ModelError(job.stopped or "The agent ran no skill that writes the reply.")
        workflow, body = decision.outcome, _body(job, loop.agent, written)
        actions = acting.workflow_actions(job, workflow)
        confidence = await acting.score(job, loop.agent, actions, body, inputs | loop.reports)
    signature = workspace.manifest.mail.signature.strip()
    body = signatures.put_on(body, signature)
    known = sorted({fact for text in {*job.stated, signature} for fact in _facts(text)})
    made_from, drafter = dependencies.of(job, workflow), written.stage.skill.slug
    return Draft(workflow, _summary(job), body, drafter, known, confidence, made_from)


async def _take(loop: AgentLoop, ticket: Ticket, terms: _Terms) -> tuple[AgentLoop, Decision]:
    """An agent labels a ticket and follows its routes, and decides only if it still has it then.

    Returns the loop and the decision of the agent that had it last.
    """
    job, agent, workspace = loop.job, loop.agent, loop.job.workspace
    job.handler = agent.slug
    await loop.label()
    own = [workflow.slug for workflow in wiring.workflows(workspace, agent)]
    terms = replace(terms, workflows=own or terms.workflows)
    if rule := routing.follow(job, agent, ticket):
        terms = replace(terms, routed=terms.routed or rule.workflow)
    if rule and rule.agent and rule.agent != agent.slug:
        successor = wiring.working_agent(workspace, rule.agent)
    else:
        decision = await _decide(loop, terms)
        if not loop.successor or job.stopped:
            return loop, decision
        successor, terms = loop.successor, replace(terms, must_reply=True)
    if successor.slug in loop.above:
        path = " → ".join([*loop.above, agent.slug, successor.slug])
        raise BadInput(
            f"The ticket went round in a circle: {path}. Change a route in {agent.file}."
        )
    with job.trace.span("agent", successor.slug):
        return await _take(loop.handed_to(successor), ticket, terms)


async def _decide(loop: AgentLoop, terms: _Terms) -> Decision:
    agent, outcomes = loop.agent, [terms.routed] if terms.routed else terms.workflows
    if not (outcomes and wiring.operations(loop.job.workspace, agent)):
        lacks = "skill to write a reply" if outcomes else "active workflow to send a reply"
        key = "skills" if outcomes else "workflows"
        raise BadInput(f"Agent {agent.slug} has no {lacks}. Add `{key}:` to {agent.file}.")
    # A redraft first asks what the draft asked, so that the cache can answer.
    decision = await loop.run(
        outcomes if terms.must_reply or terms.routed else [*outcomes, NO_REPLY]
    )
    return await loop.run(outcomes) if decision.outcome == NO_REPLY and terms.insists else decision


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
    unanswered = ticket.unanswered
    earlier = ticket.seen_by_customer(ticket.messages[: len(ticket.messages) - len(unanswered)])
    waiting = ticket.seen_by_customer(unanswered)
    history = "\n\n".join(f"{'We' if m.outgoing else 'They'} wrote:\n{m.body}" for m in earlier)
    history = history or (waiting[0].quoted if waiting else "")
    if len(history) > MAX_HISTORY:
        kept = history[-MAX_HISTORY:] if earlier else history[:MAX_HISTORY]  # Quotes run backwards.
        history = f"[Older messages are left out.]\n{kept}"
    inputs = {
        "name": "" if is_firm(Person(ticket.sender_name, ticket.requester)) else ticket.sender_name,
        "subject": ticket.subject,
        "history": history,
        "attachments": ", ".join(name for each in waiting for name in each.attachments),
    }
    message = "\n\n".join(each.body for each in waiting).strip() or ticket.body or ticket.subject
    return {name: text for name, text in inputs.items() if text} | {"message": message}


def _summary(job: Job) -> str:
    """An undeclared skill that works alone is taken for the summariser too."""
    alone = (each for each in job.outputs if not pipeline.declared(each.stage.skill))
    found = stages.latest(job.outputs, "summary")
    found = found or next((each for each in alone if each.stage.gives == "reply"), None)
    summary = found.text if found else ""
    if any(each.model == BUILTIN for each in job.outputs):
        return f"{summary}\n{earlier_mail.reminder(job.earlier)}".strip()
    return summary


def _body(job: Job, agent: Agent, written: SkillResult) -> str:
    """The reply after its revisions, with a flag for each reason to doubt it."""
    since = job.outputs[job.outputs.index(written) :]
    versions = [written, *(each for each in since if each.stage.gives == "revision")]
    if written.stage.skill is pipeline.of(job.workspace, agent).summariser:
        note = "Only the agent's first skill ran. Is this a reply?"
        job.flag(FlagKind.ONE_SKILL, written.stage.skill.slug, note)
    if written.unanswered:
        job.flag(FlagKind.UNANSWERED, "", "No passage of the knowledge base answers this ticket.")
    if any(each.model != BUILTIN for each in versions):  # A customer cannot open a citation.
        return retrieval.rewrite_citations(
            versions[-1].text, lambda n: "" if 0 < n <= len(job.passages) else f"[{n}]"
        )
    if job.note:
        note = "builtin is rule-based: only a language model reads it."
        job.flag(FlagKind.NOTE_IGNORED, job.note, note)
    return versions[-1].text
