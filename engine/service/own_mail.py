"""Mail that a person begins: a new one, or the forward of a ticket. Each waits as a review."""

import re
from dataclasses import replace
from email.utils import formatdate

from engine.agents import wiring
from engine.domain.run import Plan, Run, RunKind, Step, StepType
from engine.domain.ticket import Ticket
from engine.mail.addresses import recipients
from engine.runs.addressing import without_secrets
from engine.runs.plans import check_value
from engine.service.engine import Engine
from engine.store import attachments, items, tickets
from engine.store.rows import Db
from engine.text import one_line
from engine.tickets import merging, withdrawal
from engine.tickets.attachments import received

_FIELDS = {key: f"{{{{input.{key}}}}}" for key in ("to", "cc", "subject", "body")}
_STEPS = [
    Step("review", StepType.APPROVE, prompt="Review your mail."),
    Step("send", StepType.ACTION, action="gmail.send", input=_FIELDS | {"draft": True}),
]


async def write(
    engine: Engine, *, to: str | None = None, cc: str = "", subject: str = "", body: str = ""
) -> Run:
    """Without `to`, the mail is yet to be typed in the review's editor."""
    inboxes = (source.inbox for source in engine.workspace.sources.values() if source.inbox)
    agent = wiring.working_agent(engine.workspace, next(inboxes, None)).slug
    plan = _plan(engine, RunKind.MAIL, agent, to, cc, subject, _signed(engine, body))
    return await engine.delivery.start(plan)


async def forward(
    engine: Engine, ticket_id: str, *, to: str | None = None, cc: str = "", body: str = ""
) -> Run:
    """It starts a thread of its own, so nothing that is said there can reach the customer."""
    ticket = await engine.store.read(tickets.get, ticket_id)
    merging.require_unmerged(ticket)
    subject = "Fwd: " + re.sub(r"(?i)^(?:(?:re|fwd?):\s*)+", "", " ".join(ticket.subject.split()))
    conversation = without_secrets(_conversation(ticket))
    text = f"{_signed(engine, body)}\n\n{conversation}"
    plan = _plan(engine, RunKind.FORWARD, ticket.agent, to, cc, subject, text)
    plan.input["forwarded"] = conversation  # The checks take its figures and links as founded.
    files = [each.file for each in await received(engine.store, ticket.messages) if each.file]
    await engine.mailboxes.ask_size_limit()
    attached = tuple(await engine.store.write(attachments.keep, files))
    return await engine.delivery.start(replace(plan, forward_of=ticket.id, attachments=attached))


async def drop_if_untouched(engine: Engine, review_id: int) -> bool:
    """A mail that was opened and closed without a keystroke is not kept."""

    def drop(db: Db) -> bool:
        item = items.of_review(db, review_id)
        if not (item.run and item.is_pending and item.mail and not item.mail.to):
            return False
        if item.typing or item.revisions[1:]:
            return False
        item.run.progress.withdrawn = "nothing was typed"
        withdrawal.cancel(db, item.run, engine.actor)
        return True

    return await engine.store.write(drop)


def _plan(
    engine: Engine, kind: RunKind, agent: str, to: str | None, cc: str, subject: str, body: str
) -> Plan:
    """The run has no ticket until its mail is made, so it leaves a forwarded one as it is."""
    input = {"to": recipients("to", to or ""), "cc": recipients("cc", cc), "subject": subject}
    check_value(input := input | {"body": body}, "input")
    if to is not None:  # What could never be approved is refused now.
        engine.gate.actions.get(_STEPS[-1].action).prepare(input, reply=False)
    title = one_line(subject) or "New mail"
    return Plan(kind, kind, title, engine.workspace.version, _STEPS, input, agent=agent)


def _signed(engine: Engine, body: str) -> str:
    signature = engine.workspace.manifest.mail.signature.strip()
    return f"{body}\n\n{signature}" if signature and not body.endswith(signature) else body


def _conversation(ticket: Ticket) -> str:
    """Every message, the newest first. Only the oldest keeps what it quotes, which is not here."""
    blocks = []
    for index, message in enumerate(ticket.messages):
        name = ticket.sender_name if message.sender == ticket.sender else ""
        who = f"{name} <{message.sender}>" if name else message.sender or "us"
        head = f"From: {who}\nDate: {formatdate(message.at, True)}\nSubject: {ticket.subject}"
        text = f"{message.body.strip()}\n\n{'' if index else message.quoted}".strip()
        blocks.append(f"---------- Forwarded message ----------\n{head}\n\n{text}")
    return "\n\n".join(reversed(blocks))
