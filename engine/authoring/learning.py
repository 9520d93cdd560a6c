"""Proposing rules for `learnings/` from the reviewer's habits. Only `accept` writes one."""

import asyncio
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace

from engine.agents.job import Toolkit
from engine.authoring import files, past, signals
from engine.authoring.past import PastReply
from engine.authoring.replay import SEED, TEMPERATURE, ReplayPlan, Setup
from engine.authoring.signals import Signal, SignalKind, spaced
from engine.context import Context
from engine.domain.trace import Trace
from engine.domain.version import FileChange
from engine.errors import BadInput, Conflict, NotFound
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Request
from engine.store import audit, dismissed_rules, past_replies
from engine.text import digest, one_line
from engine.workspace.syntax import Malformed, read_yaml
from engine.workspace.version import Workspace

RECENT = 1_000  # Replies that are looked through.
TRIED_ON = 5  # Tickets of its evidence that a rule is replayed on, besides the pinned ones.
MAX_RULE = 600  # Characters.
UNREAD = (
    "builtin is rule-based: only a language model reads learnings. To change builtin's drafts,"
    " edit the skill's template block."
)
_WORD_IT = (
    "A reviewer keeps correcting an assistant's support replies in the same way. Reword the rule"
    " below as one clear instruction to the assistant. Keep quoted wording exactly. Add nothing."
)


@dataclass(frozen=True, slots=True)
class ProposedRule:
    id: str  # Of the habit, however its rule is worded.
    agent: str
    text: str
    evidence: list[Signal]


async def proposals(context: Context) -> list[ProposedRule]:
    """The best supported first, without those that are accepted, dismissed or already met."""
    pasts = await context.store.read(lambda db: past.load(db, past_replies.corrected(db, RECENT)))
    dismissed = await context.store.read(dismissed_rules.ids)
    return await asyncio.to_thread(_propose, context.workspace, pasts, dismissed)


async def find(context: Context, id: str) -> ProposedRule:
    for each in await proposals(context):
        if each.id == id:
            return each
    raise NotFound(f"No rule {id!r} is proposed. See `vocion learn`.")


def is_read(context: Context, proposal: ProposedRule) -> bool:
    return Setup(context.workspace).models(context, proposal.agent) != {BUILTIN}


def worded(proposal: ProposedRule, text: str) -> ProposedRule:
    if not text.strip() or len(text) > MAX_RULE:
        raise BadInput(f"A rule needs from 1 to {MAX_RULE} characters.")
    return replace(proposal, text=one_line(text, MAX_RULE))


async def reworded(toolkit: Toolkit, proposal: ProposedRule) -> ProposedRule:
    """By the agent's language model, which sees the rule and no ticket."""
    workspace, models = toolkit.context.workspace, toolkit.models
    model = models.name_for(workspace.agents.get(proposal.agent))
    if model == BUILTIN:
        raise Conflict("builtin is rule-based, and cannot reword a rule. Word it yourself.")
    asked = {"rule": proposal.text}
    request = Request("propose", model, _WORD_IT, inputs=asked, temperature=TEMPERATURE, seed=SEED)
    text = (await models.ask(request, Trace(workspace.version))).text
    own = f"{_own_text(workspace, proposal.agent)}\n{proposal.text}"
    if any(signals.borrowed(text, each.past, own) for each in proposal.evidence):
        raise Conflict("The model's wording has words of a ticket in it, so it was not taken.")
    return worded(proposal, text)


def change(context: Context, proposal: ProposedRule) -> FileChange:
    """The rule, added to its agent's file. The file's comments and layout stay if they can."""
    name, rule = f"{proposal.agent}-reviews", {"id": proposal.id, "text": proposal.text}
    existing = context.workspace.learnings.get(name)
    file = existing.file if existing else f"learnings/{name}.yaml"
    before = files.read(context.root, file)
    if before != context.workspace.files.get(file):
        raise Conflict(f"{file} has changed, or has an error. See `vocion check`, and try again.")
    text = files.text_of(before)
    value = read_yaml(text) or {
        "name": name,
        "title": "Learned from reviews",
        "description": "Rules that a person accepted, from repeated edits, rejections and notes.",
        "agents": [proposal.agent],
    }
    value["rules"] = [*(value.get("rules") or []), rule]
    margin = ["", *re.findall(r"^( *)- ", text, re.MULTILINE)][-1]
    item = textwrap.indent(textwrap.dedent(files.as_yaml([rule])), margin)
    appended = f"{text.rstrip()}\n{item}"
    appended = re.sub(r"\r?\n", "\r\n", appended) if "\r\n" in text else appended
    with suppress(Malformed):
        if read_yaml(appended) == value:
            return FileChange(file, before, appended.encode())
    return FileChange(file, before, files.as_yaml(value).encode())


async def trial(context: Context, proposal: ProposedRule) -> ReplayPlan:
    """A replay of the rule's evidence and of the pinned replies, without the rule and with it."""
    without, with_it = context.workspace, await files.check(context, change(context, proposal))
    ids = [each.past.review_id for each in proposal.evidence[:TRIED_ON]]
    ids += await context.store.write(past.default_ids)
    pasts = await context.store.read(past.load, dict.fromkeys(ids))
    own = [each for each in pasts if each.ticket.agent == proposal.agent]
    return ReplayPlan(own, Setup(with_it), Setup(without))


async def accept(context: Context, proposal: ProposedRule, shown: FileChange) -> None:
    await files.save(context, shown)
    by, rule = context.actor, proposal.id
    await context.store.write(
        lambda db: audit.record(db, "learning.accepted", by, rule=rule, file=shown.file)
    )


async def dismiss(context: Context, proposal: ProposedRule) -> None:
    await context.store.write(dismissed_rules.add, proposal.id)


def _propose(
    workspace: Workspace, pasts: list[PastReply], dismissed: set[str]
) -> list[ProposedRule]:
    settled = dismissed | {rule.id for each in workspace.learnings.values() for rule in each.rules}
    found = []
    for agent in workspace.agents:
        own = _own_text(workspace, agent)
        # Oldest first, so that a new ticket regroups no earlier reasons.
        theirs = [each for each in reversed(pasts) if each.ticket.agent == agent]
        for wording, evidence in signals.recurring(theirs, own):
            names = [_id(agent, each) for each in evidence]
            if settled.isdisjoint(names) and not _met(wording, spaced(own)):
                found.append(ProposedRule(names[0], agent, _rule(wording), evidence[::-1]))
    return sorted(found, key=lambda each: (-len(each.evidence), each.id))


def _id(agent: str, signal: Signal) -> str:
    return "r" + digest(agent, spaced(signal.removed), spaced(signal.said))[:6]


def _met(signal: Signal, own: str) -> bool:
    """Whether the files have since been changed to match an edit."""
    old, new = spaced(signal.removed), spaced(signal.said)
    still_there = bool(signal.removed) and old in own.replace(new, " ")
    is_there = len(new.split()) > 1 and new in own
    return signal.kind is SignalKind.EDIT and is_there and not still_there


def _own_text(workspace: Workspace, slug: str) -> str:
    agent = workspace.agents[slug]
    skills = (workspace.skills[each].body for each in agent.skills)
    return re.sub(r"\{\{.*?\}\}", " ", "\n".join([agent.system_prompt, *skills]))


def _rule(signal: Signal) -> str:
    old, new = one_line(signal.removed), one_line(signal.said)
    if signal.kind is SignalKind.REJECTION:
        return f"Avoid what got drafts rejected: “{new}”."
    if signal.kind is SignalKind.NOTE:
        return f"Do this without being asked: “{new}”."
    if old and new:
        return f"Write “{new}” instead of “{old}”."
    return f"Where it fits, include “{new}”" if new else f"Leave out “{old}”"
