"""Proposing rules from the reviewer's habits and the operator's voice. Only `accept` writes one."""

from __future__ import annotations

import asyncio
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from engine.agents.job import Toolkit
from engine.authoring import files, formulas, past, points, rule_topics, signals, voice
from engine.authoring.past import PastReply
from engine.authoring.replay import SEED, TEMPERATURE, ReplayPlan, Setup
from engine.authoring.signals import Signal, SignalKind, spaced
from engine.authoring.voice import Sample, Voice
from engine.context import Context
from engine.domain.ticket import Ticket
from engine.domain.trace import Trace
from engine.domain.version import FileChange
from engine.errors import BadInput, Conflict, NotFound
from engine.language.words import telling
from engine.models.asking import model_name
from engine.models.builtin import template
from engine.models.builtin.backend import BUILTIN
from engine.models.request import Request
from engine.models.search.live import SearchModel
from engine.store import audit, dismissed_rules, past_replies
from engine.store.rows import Db
from engine.text import digest, one_line
from engine.workspace import pipeline
from engine.workspace.syntax import Malformed, read_yaml
from engine.workspace.version import Workspace

if TYPE_CHECKING:
    from engine.models.search.encoders import Encoder

RECENT = 1_000  # Replies that are looked through.
OTHERS = 60  # The newest replies of any kind, against which a rule's topic must stand out.
TRIED_ON = 5  # Tickets of its evidence that a rule is replayed on, besides the pinned ones.
MAX_RULE = 600  # Characters.
VOICE = "voice-"  # It begins the id of a note on style. A file holds only the latest.
UNREAD = (
    "Only a language model reads such a rule. builtin uses your answers, and the skill's"
    " template block."
)
_ABOUT_RULES = {
    "title": "Learned from reviews",
    "description": "Rules that a person accepted, from repeated edits, rejections and notes.",
}
_ABOUT_VOICE = {"title": "Our voice", "description": "Measured from the replies that we wrote."}
_EARLIER_NOTE = re.compile(rf"^( *)- id: {VOICE}.*\n?(?:\1 +[^\s#].*\n?)*", re.MULTILINE)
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
    topic: str = ""  # With one, only the tickets that fit it get the rule.
    to_template: FileChange | None = None  # It is set if this changes a skill, and no learning.


async def proposals(context: Context) -> list[ProposedRule]:
    """The best supported first, without those that are accepted, dismissed or already met."""

    def read(db: Db) -> tuple[list[PastReply], list[Sample], list[Ticket], set[str]]:
        pasts = past.load(db, past_replies.corrected(db, RECENT))
        others = past.load(db, past_replies.newest(db, OTHERS)) if pasts else []
        return pasts, voice.samples(db), [each.ticket for each in others], dismissed_rules.ids(db)

    return await asyncio.to_thread(_propose, context, *await context.store.read(read))


async def find(context: Context, id: str) -> ProposedRule:
    for each in await proposals(context):
        if each.id == id:
            return each
    raise NotFound(f"No rule {id!r} is proposed. See `vocion learn`.")


def is_read(context: Context, proposal: ProposedRule) -> bool:
    models = Setup(context.workspace).models(context, proposal.agent)
    return bool(proposal.to_template) or models != {BUILTIN}


def worded(proposal: ProposedRule, text: str) -> ProposedRule:
    if proposal.to_template:
        raise BadInput(f"This is no rule to word. Edit {proposal.to_template.file} instead.")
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
    if any(signals.borrowed(text, each.past.ticket, own) for each in proposal.evidence):
        raise Conflict("The model's wording has words of a ticket in it, so it was not taken.")
    return worded(proposal, text)


def change(context: Context, proposal: ProposedRule) -> FileChange:
    """The rule, added to its agent's file. The file's comments and layout stay if they can."""
    if proposal.to_template:
        return proposal.to_template
    is_voice, rule = proposal.id.startswith(VOICE), {"id": proposal.id, "text": proposal.text}
    rule |= {"topic": proposal.topic} if proposal.topic else {}
    name = f"{proposal.agent}-{'voice' if is_voice else 'reviews'}"
    existing = context.workspace.learnings.get(name)
    file = existing.file if existing else f"learnings/{name}.yaml"
    before = files.read(context.root, file)
    if before != context.workspace.files.get(file):
        raise Conflict(f"{file} has changed, or has an error. See `vocion check`, and try again.")
    text = files.text_of(before)
    about = _ABOUT_VOICE if is_voice else _ABOUT_RULES
    value = read_yaml(text) or {"name": name, **about, "agents": [proposal.agent]}
    kept = value.get("rules") or []
    if is_voice:
        kept = [each for each in kept if not str(each["id"]).startswith(VOICE)]
        text = _EARLIER_NOTE.sub("", text)
    value["rules"] = [*kept, rule]
    margin = ["", *re.findall(r"^( *)- ", text, re.MULTILINE)][-1]
    item = textwrap.indent(textwrap.dedent(files.as_yaml([rule])), margin)
    appended = f"{text.rstrip()}\n{item}"
    appended = re.sub(r"\r?\n", "\r\n", appended) if "\r\n" in text else appended
    with suppress(Malformed):
        if read_yaml(appended) == value:
            return FileChange(file, before, appended.encode())
    return FileChange(file, before, files.as_yaml(value).encode())


async def trial(context: Context, proposal: ProposedRule) -> ReplayPlan:
    """A replay of the rule's evidence and of the usual tickets, without the rule and with it."""
    without, with_it = context.workspace, await files.check(context, change(context, proposal))
    ids = [id for each in proposal.evidence if (id := each.past.review_id)][:TRIED_ON]
    pasts = await context.store.read(past.load, ids)
    pasts += [each for each in (await past.choose(context)).replies if each.review_id not in ids]
    own = [each for each in pasts if each.ticket.handler == proposal.agent]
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
    context: Context,
    pasts: list[PastReply],
    samples: list[Sample],
    others: list[Ticket],
    dismissed: set[str],
) -> list[ProposedRule]:
    workspace, load = context.workspace, cache(SearchModel(context.config).load_now)
    accepted = {rule.id for each in workspace.learnings.values() for rule in each.rules}
    settled, found = dismissed | accepted, list[ProposedRule]()
    for agent in workspace.agents:
        written = [each for each in samples if _agent_of(workspace, each.source.ticket) == agent]
        noted, forms = _voice_note(workspace, agent), set[str]()
        if style := voice.measure(written, noted):
            found += [each for each in _of_voice(context, agent, style) if each.id not in settled]
            forms = {formulas.family(each) for each in (style.greeting, style.sign_off) if each}
        # Oldest first, so that a new ticket regroups no earlier reasons.
        theirs = [each for each in reversed(pasts) if each.ticket.handler == agent]
        tickets = [*others, *(each.source.ticket for each in written)]
        found += _of_habits(workspace, agent, theirs, tickets, settled, forms, load)
    return sorted(found, key=lambda each: (-len(each.evidence), each.id))


def _of_habits(
    workspace: Workspace,
    agent: str,
    pasts: Sequence[PastReply],
    tickets: Sequence[Ticket],
    settled: set[str],
    in_voice: set[str],
    load: Callable[[], Encoder | None],
) -> Iterator[ProposedRule]:
    own = _own_text(workspace, agent)
    for wording, evidence in signals.recurring(pasts, own, load):
        names = [_id(agent, each) for each in evidence]
        is_in_voice = wording.kind is SignalKind.EDIT and formulas.family(wording.said) in in_voice
        if not settled.isdisjoint(names) or _met(wording, spaced(own)) or is_in_voice:
            continue
        topic, theirs = "", {each.past.ticket.id: each.past.ticket for each in evidence}
        if not (wording.removed and spaced(wording.removed) in spaced(own)):  # All drafts have it.
            others = {each.id: each for each in tickets if each.id not in theirs}
            known = _vocabulary(workspace)
            topic = rule_topics.name([*theirs.values()], [*others.values()], known, load)
        yield ProposedRule(names[0], agent, _rule(wording), evidence[::-1], topic)


def _of_voice(context: Context, agent: str, style: Voice) -> Iterator[ProposedRule]:
    """The note and, as `builtin` reads none, the same greeting and sign-off in its template."""
    yield ProposedRule(VOICE + digest(agent, style.essence)[:6], agent, style.note, style.evidence)
    workspace = context.workspace
    drafter = pipeline.of(workspace, workspace.agents[agent]).drafter
    if not drafter or len(blocks := template.blocks(drafter.body)) != 1:
        return
    old = blocks[0]
    model = model_name(context.model, workspace, workspace.agents[agent], drafter)
    is_own = all(each.file != drafter.file for each in workspace.core)
    if model != BUILTIN or not is_own or not (before := workspace.files.get(drafter.file)):
        return
    new, end = formulas.in_template(old, style.greeting, style.sign_off), _line_end(before)
    after = before.replace(old.encode().replace(b"\n", end), new.encode().replace(b"\n", end))
    if after != before and new.strip() != old.strip():
        now, was = new.strip().split("\n"), old.strip().split("\n")
        said = [f"open with “{style.greeting}”"] * (now[0] != was[0])
        said += [f"close with “{style.sign_off}”"] * (now[-1] != was[-1])
        text = f"Have builtin's drafts {' and '.join(said)}."
        changed = FileChange(drafter.file, before, after)
        forms = [form for form in (style.greeting, style.sign_off) if f"“{form}”" in text]
        evidence = [each for each in style.evidence if any(form in each.said for form in forms)]
        yield ProposedRule(f"t{digest(agent, text)[:6]}", agent, text, evidence, "", changed)


def _line_end(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"


def _agent_of(workspace: Workspace, ticket: Ticket) -> str | None:
    return ticket.handler if ticket.handler in workspace.agents else workspace.lead


def _voice_note(workspace: Workspace, agent: str) -> str:
    learning = workspace.learnings.get(f"{agent}-voice")
    return " ".join(rule.text for rule in learning.rules) if learning else ""


@lru_cache(1)
def _vocabulary(workspace: Workspace) -> set[str]:
    """The stems in its knowledge and skills, which anybody may be shown."""
    paths = (path for paths in workspace.knowledge.values() for path in paths)
    texts = [
        files.text_of(workspace.files[path]) for path in paths if path.endswith((".md", ".txt"))
    ]
    texts += [each.body for each in workspace.skills.values()]
    return {stem for text in texts for stem in telling(text)}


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
    if signal.kind is not SignalKind.EDIT:
        is_fault = signal.kind is SignalKind.REJECTION
        # A reason may be a wish, and a note a fault. Only some words tell which.
        if points.leaning(new, is_complaint=is_fault):
            is_fault = points.complains(new, by_default=is_fault)
        elif is_fault:
            return f"Heed this reason, for which drafts were rejected: “{new}”."
        if is_fault:
            return f"Avoid what got drafts rejected: “{new}”."
        return f"Do this without being asked: “{new}”."
    if old and new:
        return f"Write “{new}” instead of “{old}”."
    return f"Where it fits, include “{new}”" if new else f"Leave out “{old}”"
