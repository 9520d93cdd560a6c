"""Making an eval case of a reviewed ticket or a rated chat answer. Nothing here writes."""

import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypedDict

from engine.agents.reply import ticket_inputs
from engine.authoring import edits, files, past
from engine.authoring.evals import CHAT
from engine.context import Context
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.domain.outcome import Outcome
from engine.domain.version import FileChange
from engine.errors import Conflict
from engine.flags.facts import scan
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.store import chats, tickets
from engine.text import one_line

MAX_PHRASES = 3
MAX_WORDS = 8  # Of a phrase. A longer one would fail on any rewording.
STAND_INS = {FlagKind.ADDRESS: "customer@example.com", FlagKind.PHONE: "555-0100"}
STAND_IN_NAME = "Customer"


class _WrittenCase(TypedDict, total=False):
    """A case as its file has it."""

    name: str
    input: str
    rubric: str
    noReply: bool
    mentions: list[str]
    doesNotMention: list[str]
    expectedOutput: str
    tags: list[str]


async def from_review(context: Context, review_id: int) -> FileChange:
    """What the reviewer put in must be mentioned, and what they took out must not."""
    was = await context.store.read(past.find, review_id)
    if was is None:
        raise Conflict(f"Review {review_id} is not an agent's reply to a ticket.")
    if was.outcome is Outcome.UNDECIDED:
        raise Conflict("Approve or reject this reply first: the decision is what a case expects.")
    inputs = ticket_inputs(was.ticket)
    mask = _mask(was.ticket.sender_name, was.ticket.whole_text)
    subject = "" if "history" in inputs else one_line(was.ticket.subject)
    text = (f"Subject: {subject}\n\n" if subject else "") + inputs["message"]
    case: _WrittenCase = {"name": mask(one_line(subject or text, 60)), "input": mask(text)}
    if was.approved is None:
        why = f"A reviewer rejected a draft, saying: {was.reason}\nThe reply avoids that fault."
        case["rubric"] = mask(why if was.reason else f"The reply is unlike this one:\n{was.draft}")
    else:
        edited = list(edits.phrases(was.draft, was.approved))
        added = [new for _, new in edited] + _quoted(was.approved, was.plan.passages)
        removed = [old for old, _ in edited]
        case |= {
            "noReply": False,
            "mentions": _phrases(added or edits.sentences(was.approved)[1:2], mask),
            "doesNotMention": _phrases(removed, mask, absent_from=was.approved),
        }
        if _can_judge(context, was.ticket.agent):
            case["expectedOutput"] = mask(was.approved)
    return _suite(context, was.ticket.agent, was.ticket.id, case)


async def from_turn(context: Context, turn_id: int) -> FileChange:
    turn = await context.store.read(chats.turn, turn_id)
    if turn.rating is None:
        raise Conflict("Rate this answer first: the rating is what a case expects.")
    text, name, theirs = turn.question, "", ""
    if turn.ticket_id:
        ticket = await context.store.read(tickets.get, turn.ticket_id)
        text += f"\n\nThe ticket:\n{ticket.subject}\n{ticket.body}"
        name, theirs = ticket.sender_name, ticket.whole_text
    mask, answer = _mask(name, f"{text}\n{theirs}"), turn.answer
    case: _WrittenCase = {"name": mask(one_line(turn.question, 60)), "input": mask(text)}
    if turn.rating < 0:
        why = f"A colleague rated an answer down, saying: {turn.note}\nThe answer avoids that."
        case["rubric"] = mask(why if turn.note else f"The answer is unlike this one:\n{answer}")
    else:
        case["mentions"] = _phrases(_quoted(answer, turn.citations), mask)
        if _can_judge(context, turn.agent) or not case["mentions"]:
            case["expectedOutput"] = mask(answer)
    return _suite(context, turn.agent, turn.ticket_id, case | {"tags": [CHAT]})


def _can_judge(context: Context, slug: str) -> bool:
    workspace = context.workspace
    return model_name(context.model, workspace, workspace.agents.get(slug)) != BUILTIN


def _mask(name: str, theirs: str) -> Callable[[str], str]:
    """Replaces the sender's name, and the addresses and phone numbers in what they wrote."""
    found = {fact.text: STAND_INS[fact.kind] for fact in scan(theirs) if fact.kind in STAND_INS}
    parts = [each for each in (name, *edits.words(name)) if each[1:] and not each.isdigit()]
    spellings = (way for each in parts for way in (each, each.title(), each.upper()))
    found |= dict.fromkeys(spellings, STAND_IN_NAME)
    any_of = "|".join(map(re.escape, sorted(found, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<!\w)(?:{any_of})(?!\w)")

    def mask(text: str) -> str:
        lines = pattern.sub(lambda each: found[each[0]], text).strip().splitlines()
        return "\n".join(line.rstrip() for line in lines)

    return mask


def _quoted(text: str, passages: Iterable[Passage]) -> list[str]:
    """The first sentence of the knowledge that a text repeats."""
    said = (sentence for each in passages for sentence in edits.sentences(each.text))
    whole = edits.plain(text)
    return [each for each in said if edits.plain(each) in whole][:1]


def _phrases(texts: Iterable[str], mask: Callable[[str], str], absent_from: str = "") -> list[str]:
    short = (" ".join(text.split()[:MAX_WORDS]).rstrip(".,;:") for text in texts)
    usable = (each for each in short if each == mask(each))
    kept = (each for each in usable if edits.plain(each) not in edits.plain(absent_from))
    return list(dict.fromkeys(kept))[:MAX_PHRASES]


def _suite(context: Context, agent: str, ticket_id: str | None, case: _WrittenCase) -> FileChange:
    """One case to a file, so that removing a customer's text is deleting a file."""
    suites = context.workspace.evals
    for suite in suites.values():
        if suite.agent_slug == agent and any(each.input == case["input"] for each in suite.items):
            raise Conflict(f"This is a case already, in {suite.file}.")
    slugs = (f"{agent}-case-{number}" for number in count(1))
    unused = (each for each in slugs if each not in suites)
    slug = next(each for each in unused if not (context.root / f"evals/{each}.yaml").exists())
    items = [{key: value for key, value in case.items() if value != []}]
    name = f"From ticket {one_line(ticket_id)}" if ticket_id else "From a chat"
    suite_file = {"slug": slug, "name": name, "agentSlug": agent, "items": items}
    return FileChange(f"evals/{slug}.yaml", None, files.as_yaml(suite_file).encode())
