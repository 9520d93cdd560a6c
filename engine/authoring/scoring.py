"""Grading a new draft against an old one, by what the reviewer did with the ticket."""

import asyncio
from dataclasses import replace
from functools import partial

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
from engine.domain.call import ProposedCall
from engine.domain.flag import Flag, FlagKind
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.run import Plan
from engine.domain.ticket import Ticket
from engine.flags import checks
from engine.runs import checking
from engine.workspace.version import Workspace

# A draft that raises one of these anew is further, at any distance.
RISKS = {*checks.NOTES, FlagKind.NOT_DONE}
_ON_A_SENTENCE = {FlagKind.UNSUPPORTED, FlagKind.NOT_DONE}


async def flags_of(
    context: Context, workspace: Workspace, ticket: Ticket | None, plan: Plan, text: str
) -> list[Flag]:
    """Those that a reviewer would see if this text were the plan's draft for the ticket."""
    mail = {"to": ticket.requester if ticket else "", "body": text}
    calls = [ProposedCall("", MAIL_ACTIONS[0], mail)] if ticket and text else []
    check = partial(checking.check, demo=context.demo, made_up=ticket)
    plan = replace(plan, ticket_id=None)  # The stored ticket may have grown since.
    return (await context.store.read(check, workspace, plan, [(text, text)], calls)).flags


async def measure(
    context: Context, meaning: Meaning, past: PastReply, old: Rehearsal, new: Rehearsal
) -> ReplayResult:
    """The result that needs no language model."""
    if new.error or old.error:
        return ReplayResult(past, old, new, Grade.FAILED, meaning.label)
    raised = [flag for flag in new.flags if not any(_is_same(flag, had) for had in old.flags)]
    risks = {flag.kind for flag in raised} & RISKS
    if risks and past.approved:
        taken = await flags_of(context, context.workspace, past.ticket, past.plan, past.approved)
        risks -= {flag.kind for flag in taken}
    grade = Grade.UNCHANGED if old.body == new.body else Grade.CHANGED
    result = ReplayResult(past, old, new, grade, meaning.label, new_flags=raised)
    return await asyncio.to_thread(_graded, meaning, result, is_risky=bool(risks))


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


def _is_same(flag: Flag, other: Flag) -> bool:
    """A sentence that was flagged already raises nothing new by being reworded."""
    if flag.kind is not other.kind:
        return False
    if flag.kind is FlagKind.SAMPLE:
        return flag.note == other.note
    is_reworded = flag.kind in _ON_A_SENTENCE and edits.is_rewording(flag.text, other.text)
    return is_reworded or flag.text == other.text


def _graded(meaning: Meaning, result: ReplayResult, *, is_risky: bool) -> ReplayResult:
    def by(gain: int, basis: Basis) -> ReplayResult:
        grade = Grade.CLOSER if gain > 0 else Grade.FURTHER
        return replace(result, grade=grade, basis=basis) if gain else result

    past, old, new = result.past, result.old.body, result.new.body
    if (approved := past.approved) is None:
        if past.reason and is_risky:
            return by(-1, Basis.RISK)
        is_pair = past.reason and old and new and old != new
        return by(reasons.heeded(meaning, past.reason, old, new) if is_pair else 0, Basis.REASON)
    before, after = (
        Distance(edits.distance(each, approved), meaning.gap(each, approved)) for each in (old, new)
    )
    result = replace(result, before=before, after=after)
    # Neither silence nor a risk that the reviewer did not take is a gain, at any distance.
    if is_risky or (old and not new):
        return by(-1, Basis.RISK)
    return by(*before.gain(after))
