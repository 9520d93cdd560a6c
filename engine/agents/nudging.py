"""The nudge: a short mail in the thread, for someone who has not answered ours."""

from dataclasses import replace

from engine.agents import dates, signatures, wiring
from engine.agents.deciding import shortened
from engine.agents.job import Job, Toolkit
from engine.domain.flag import FlagKind
from engine.domain.run import Plan, RunKind
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.language.names import first_name
from engine.models.builtin.backend import BUILTIN
from engine.models.request import ModelError, Request
from engine.runs import plans
from engine.store import calls, messages, tickets, traces
from engine.store.rows import Db
from engine.workspace.models import Agent

_PLAIN = (
    "Hi {name},\n\nI am following up on my last message, in case it got lost. Could you let me"
    " know where things stand?\n\nBest regards,"
)
_INSTRUCTIONS = (
    "They have not answered `our last mail`. Write the body of a short, friendly follow-up in that"
    " mail's language. Say in one sentence what we are waiting for, and do not repeat the rest. Add"
    " no new fact, promise or deadline, no subject line and no signature."
)


async def plan(toolkit: Toolkit, ticket: Ticket) -> Plan:
    """It goes through the workflow that the ticket's replies go through."""
    job, store = toolkit.job(ticket), toolkit.context.store
    agent = wiring.working_agent(job.workspace, ticket.handler)
    if not (workflows := wiring.workflows(job.workspace, agent)):
        raise BadInput(f"Agent {agent.slug} has no active workflow to send a nudge.")
    ours, at = await store.read(_our_last_mail, ticket)
    signature = job.workspace.manifest.mail.signature.strip()
    body = signatures.put_on(await _write(job, agent, ticket, ours), signature)
    summary = f"A nudge, because they have not answered your mail of {dates.day(at)}."
    theirs = await store.read(tickets.of_customer, ticket.requester, before=job.now)
    if newer := next((t for t in theirs if t.turn and t.received_at > at), None):
        summary += f" They have written since, in ticket {newer.id}, so read that first."
    reply = plans.of_reply(job.workspace, workflows[0].slug, ticket, body, summary)
    await toolkit.delivery.prepare(reply)
    return replace(
        reply,
        kind=RunKind.NUDGE,
        title=f"Nudge: {reply.title}",
        thread=await store.read(messages.thread_after_ours, ticket.id, reply.thread),
        trace_id=await store.write(traces.add, job.trace) if job.trace.spans else None,
        flags=job.flags,
        signature=signature,
    )


async def _write(job: Job, agent: Agent, ticket: Ticket, ours: str) -> str:
    """No model reads any part of a forward's conversation."""
    if job.model_for(agent) != BUILTIN and not ticket.forward_of:
        inputs = {"their name": ticket.sender_name, "our last mail": shortened(ours)}
        cue = "Now write the follow-up."
        request = Request("rewrite", instructions=_INSTRUCTIONS, inputs=inputs, cue=cue)
        try:
            return (await job.ask(agent, request, "nudge")).text.strip()
        except ModelError as error:
            job.flag(FlagKind.STOPPED, "", f"This is the plain nudge. The model failed: {error}")
    return _PLAIN.format(name=first_name(ticket.sender_name) or "there")


def _our_last_mail(db: Db, ticket: Ticket) -> tuple[str, float]:
    """Its text and its time. A local draft is never seen in Sent, so its call stands for it."""
    written = [(each.at, each.body) for each in ticket.messages if each.outgoing]
    made = calls.of_ticket(db, ticket.id)
    written += [(each.started_at, each.mail.body) for each in made if each.mail and each.result]
    at, text = max(written, default=(ticket.changed_at, ""))
    return text, at
