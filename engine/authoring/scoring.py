"""Grading a new draft against an old one, by what the reviewer did with the ticket."""

import asyncio
from dataclasses import replace

from engine.authoring import edits, reasons
from engine.authoring.meaning import Meaning
from engine.authoring.past import PastReply
from engine.authoring.results import (
    Basis,
    Distance,
    Grade,
    Judgement,
    Preference,
    Rehearsal,
    ReplayResult,
)
from engine.context import Context
from engine.domain.flag import Flag, FlagKind
from engine.domain.knowledge import Passage
from engine.domain.ticket import Ticket
from engine.flags import checks


def flags_of(
    context: Context, ticket: Ticket, body: str, passages: list[Passage], known: list[str]
) -> list[Flag]:
    text, demo = ticket.whole_text, context.demo
    return checks.find(
        body, ticket=text, sender=ticket.sender, mails=[], passages=passages, known=known, demo=demo
    )


async def measure(
    context: Context, meaning: Meaning, past: PastReply, old: Rehearsal, new: Rehearsal
) -> ReplayResult:
    """The result that needs no language model."""
    return await asyncio.to_thread(_measure, context, meaning, past, old, new)


def is_worth_judging(result: ReplayResult) -> bool:
    old, new = result.old.body, result.new.body
    return bool(old and new) and old != new and result.basis is not Basis.RISK


def with_judgement(result: ReplayResult, judgement: Judgement) -> ReplayResult:
    """A clear choice outranks the measures, but nothing is closer than the approved text itself."""
    result = replace(result, judgement=judgement)
    if judgement.prefers not in (Preference.OLD, Preference.NEW):
        return result
    is_better = judgement.prefers is Preference.NEW
    loser = result.before if is_better else result.after
    if loser and not loser.words:
        return replace(result, grade=Grade.CHANGED, basis=Basis.JUDGE) if is_better else result
    return replace(result, grade=Grade.CLOSER if is_better else Grade.FURTHER, basis=Basis.JUDGE)


def _measure(
    context: Context, meaning: Meaning, past: PastReply, old: Rehearsal, new: Rehearsal
) -> ReplayResult:
    def gist(flag: Flag) -> tuple[FlagKind, str]:
        return flag.kind, flag.note if flag.kind is FlagKind.SAMPLE else flag.text

    def graded(gain: int, basis: Basis) -> ReplayResult:
        grade = Grade.CLOSER if gain > 0 else Grade.FURTHER
        return replace(result, grade=grade, basis=basis) if gain else result

    if new.error or old.error:
        return ReplayResult(past, old, new, Grade.FAILED, meaning.label)
    had = set(map(gist, old.flags))
    raised = [flag for flag in new.flags if gist(flag) not in had]
    grade = Grade.UNCHANGED if old.body == new.body else Grade.CHANGED
    result = ReplayResult(past, old, new, grade, meaning.label, new_flags=raised)
    risks = {flag.kind for flag in raised} & checks.NOTES.keys()
    if (approved := past.approved) is None:
        if past.reason and risks:
            return graded(-1, Basis.RISK)
        is_pair = past.reason and old.body and new.body and grade is Grade.CHANGED
        gain = reasons.heeded(meaning, past.reason, old.body, new.body) if is_pair else 0
        return graded(gain, Basis.REASON)
    before, after = (
        Distance(edits.distance(each.body, approved), meaning.gap(each.body, approved))
        for each in (old, new)
    )
    result = replace(result, before=before, after=after)
    if risks:
        taken = flags_of(context, past.ticket, approved, past.plan.passages, past.plan.known)
        risks -= {flag.kind for flag in taken}
    # Neither silence nor a risk that the reviewer did not take is a gain, at any distance.
    if risks or (old.body and not new.body):
        return graded(-1, Basis.RISK)
    return graded(*before.gain(after))
