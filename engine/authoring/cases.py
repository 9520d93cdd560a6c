"""Making an eval case of a reviewed ticket or a rated chat answer. Nothing here writes."""

import asyncio
import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import TypedDict

from engine.agents import signatures
from engine.agents.reply import ticket_inputs
from engine.authoring import edits, files, past
from engine.authoring.evals import CHAT, CUSTOMER
from engine.authoring.expectations import says
from engine.authoring.meaning import Meaning, points_of
from engine.context import Context
from engine.domain.flag import FlagKind
from engine.domain.knowledge import Passage
from engine.domain.outcome import Outcome
from engine.domain.version import FileChange
from engine.errors import Conflict
from engine.flags.facts import scan
from engine.language import letters
from engine.models.asking import model_name
from engine.models.builtin.backend import BUILTIN
from engine.store import chats, tickets
from engine.text import one_line, plain

MAX_STATEMENTS = 6  # Of each kind. A judge takes a model call for each.
STAND_INS = {FlagKind.ADDRESS: CUSTOMER, FlagKind.PHONE: "555-0100"}
STAND_IN_NAME = "Customer"


class _WrittenCase(TypedDict, total=False):
    """A case as its file has it."""

    name: str
    input: str
    rubric: str
    noReply: bool
    facts: list[str]
    means: list[str]
    doesNotMean: list[str]
    expectedOutput: str
    tags: list[str]


async def from_review(context: Context, review_id: int) -> FileChange:
    """A reply must have the approved one's facts and meaning, in any words."""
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
        texts = (
            signatures.taken_off(each, was.plan.signature) for each in (was.draft, was.approved)
        )
        draft, approved = (mask(letters.parts(each).body) for each in texts)
        case |= await asyncio.to_thread(_expected, await Meaning.load(context), draft, approved)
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
        case["means"] = [*map(mask, _quoted(answer, turn.citations))]
        if _can_judge(context, turn.agent) or not case["means"]:
            case["expectedOutput"] = mask(answer)
    return _suite(context, turn.agent, turn.ticket_id, case | {"tags": [CHAT]})


def _expected(meaning: Meaning, draft: str, approved: str) -> _WrittenCase:
    """What the reviewer changed comes first. A courtesy counts only if they added or removed it."""
    said, was_said = edits.sentences(approved), edits.sentences(draft)
    added = [each for each in said if says(meaning, draft, each) is not True]
    stated = [each for each in said if not all(point.courtesy for point in points_of(each))]
    removed = [each for each in was_said if says(meaning, approved, each) is False]
    # A day's name or "tomorrow" was right only on the day of the reply.
    found = (each for each in scan(approved) if each.needs and each.text not in STAND_INS.values())
    figures = [each.text for each in found if each.kind or re.search(r"\d ", each.text)]
    lasting = [each for each in figures if re.search(r"[\d.]|s$", each)]
    return {
        "noReply": False,
        "facts": list(dict.fromkeys(lasting))[:MAX_STATEMENTS],
        "means": list(dict.fromkeys([*added, *stated]))[:MAX_STATEMENTS],
        "doesNotMean": removed[:MAX_STATEMENTS],
    }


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
    whole = plain(text)
    return [each for each in said if plain(each) in whole][:1]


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
