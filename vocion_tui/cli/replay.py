"""`replay`: what the files would draft now for tickets that were reviewed before."""

import sys
from collections.abc import Sequence
from difflib import unified_diff

import click

from engine.authoring import estimates, past
from engine.authoring import replay as replays
from engine.authoring.replay import ReplayPlan
from engine.authoring.results import Distance, Grade, Rehearsal, ReplayResult, summarize
from engine.domain.outcome import Outcome
from engine.errors import VocionError
from engine.models.builtin.backend import BUILTIN
from engine.service.engine import Engine
from engine.text import Json, one_line, plural
from vocion_tui import replay_wording as wording
from vocion_tui.cli.common import with_engine, yes_option
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell

SHOWN = 3  # Regressions whose changes are printed without --full.


@click.command()
@click.argument("tickets", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every reply, not just the pinned ones.")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="The newest N replies.")
@click.option("--history", is_flag=True, help="Only replies that you sent without a draft.")
@click.option("--from", "old", metavar="VERSION", help="Compare with this version's drafts.")
@click.option("--to", "new", metavar="VERSION", help="Try this version, not the current files.")
@click.option("--from-model", metavar="MODEL", help="Compare with this model's drafts.")
@click.option("--to-model", metavar="MODEL", help="Try this model.")
@click.option("--judge", metavar="MODEL", help="The model that compares two drafts.")
@click.option("--no-judge", is_flag=True, help="Ask no model to compare them.")
@click.option("--pin", multiple=True, metavar="TICKET", help="Add to the pinned replies.")
@click.option("--unpin", multiple=True, metavar="TICKET", help="Take from the pinned replies.")
@click.option("--repin", is_flag=True, help="Pin a new handful, from the newest decisions.")
@click.option("--full", is_flag=True, help="Print the texts of every ticket.")
@click.option("--estimate", is_flag=True, help="Say the time and the cost, and stop.")
@yes_option
@json_option
@with_engine()
async def replay(
    engine: Engine,
    tickets: tuple[str, ...],
    everything: bool,
    last: int | None,
    history: bool,
    old: str | None,
    new: str | None,
    from_model: str | None,
    to_model: str | None,
    judge: str | None,
    no_judge: bool,
    pin: tuple[str, ...],
    unpin: tuple[str, ...],
    repin: bool,
    full: bool,
    estimate: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Draft past tickets again, and see whether the replies got better."""
    tried = await replays.setup(engine, new, to_model)
    baseline = await replays.setup(engine, old, from_model) if old or from_model else None
    chosen = await past.choose(
        engine,
        tickets,
        newest=last,
        everything=everything,
        history=history,
        repin=repin,
        to_pin=pin,
        to_unpin=unpin,
    )
    if not chosen.replies:
        raise VocionError("There is nothing to replay yet. Review a draft, or import past replies.")
    plan = ReplayPlan(chosen.replies, tried, baseline, BUILTIN if no_judge else judge)
    if estimate:
        found = await estimates.estimate(engine.toolkit, plan)
        figures = {"calls": found.calls, "seconds": found.seconds, "costUsd": found.cost}
        figures["judgeCalls"] = found.judge_calls
        said = f"{plural(len(plan.replies), 'ticket')}: {found}."
        return show_json({"tickets": len(plan.replies)} | figures) if as_json else show(said)
    results = await run(engine, plan, ask=not yes)
    if as_json:
        show_json({"version": tried.workspace.version} | as_report(results))
    else:
        whole = full or bool(tickets)
        for each in results if whole else [each for each in results if each.worse][:SHOWN]:
            _show_texts(each, whole=whole)
        show_report(results)
        if chosen.has_more and not (tickets or last):
            which = "newest" if plan.replies[0].outcome is Outcome.SENT else "pinned"
            tell(f"These are the {which} replies. --all takes every one.")
    if failed := sum(each.grade is Grade.FAILED for each in results):
        raise VocionError(f"{plural(failed, 'ticket')} could not be drafted.")
    return None


async def run(engine: Engine, plan: ReplayPlan, *, ask: bool) -> list[ReplayResult]:
    """Say what it takes, then replay. The worst result comes first."""
    estimate, results = await estimates.estimate(engine.toolkit, plan), []
    tell(f"Replaying {plural(len(plan.replies), 'ticket')}: {estimate}.")
    if ask and estimate.cost != 0 and sys.stdin.isatty():
        click.confirm("Go on?", default=True, abort=True, err=True)
    async for result in replays.run(engine.toolkit, plan):
        results.append(result)
        if not estimate.rules_only or len(results) % 200 == 0:
            ticket = one_line(result.past.ticket.subject, 50)
            tell(f"{len(results)}/{len(plan.replies)} {result.grade}: {ticket}")
    return sorted(results, key=lambda each: each.rank)


def as_report(results: Sequence[ReplayResult]) -> Json:
    def draft(made: Rehearsal, distance: Distance | None) -> Json:
        words, meaning = distance or (None, None)
        why = {"noReply": made.no_reply or None, "error": made.error or None}
        return {"body": made.body, "distance": words, "meaningDistance": meaning} | why

    rows = [
        {
            "reviewId": None if each.past.outcome is Outcome.SENT else each.past.review_id,
            "ticketId": each.past.ticket.id,
            "subject": each.past.ticket.subject,
            "outcome": each.past.outcome,
            "verdict": each.grade,
            "old": draft(each.old, each.before),
            "new": draft(each.new, each.after),
            "approved": each.past.approved,
            "lastDistance": each.last and each.last.words,
            "decidedBy": each.basis,
            "judge": each.judgement
            and {"prefers": each.judgement.prefers, "reason": each.judgement.reason},
            "newFlags": each.new_flags,
        }
        for each in results
    ]
    summary = summarize(results)
    outcomes = {
        outcome: {
            "tickets": own.tickets,
            **{grade: own.grades[grade] for grade in Grade},
            **distances_json(own.before, own.after),
            "withinNoise": own.within_noise,
        }
        for outcome, own in summary.outcomes.items()
    }
    models = [
        {
            "model": each.models,
            "better": each.better,
            "distance": each.distance and each.distance.words,
            "meaningDistance": each.distance and each.distance.meaning,
            "flags": each.flags,
            "costUsdPerTicket": each.cost,
            "secondsPerTicket": each.seconds,
        }
        for each in summary.sides
    ]
    return {
        "outcomes": outcomes,
        "withinNoise": summary.overall.within_noise,
        "measuredBy": summary.measured_by,
        "models": models,
        "newFlags": summary.new_flags,
        "slipped": summary.slipped,
        "calls": summary.calls,
        "cachedCalls": summary.cached_calls,
        "costUsd": summary.cost,
        "results": rows,
    }


def distances_json(before: Distance | None, after: Distance | None) -> Json:
    return {
        "distanceBefore": before and before.words,
        "distanceAfter": after and after.words,
        "meaningDistanceBefore": before and before.meaning,
        "meaningDistanceAfter": after and after.meaning,
    }


def show_report(results: Sequence[ReplayResult]) -> None:
    rows = (
        (
            each.grade,
            each.basis,
            *(_distance(each, at) for at in range(len(Distance._fields))),
            each.past.outcome,
            each.past.ticket.id,
            one_line(each.past.ticket.subject, 24),
            ", ".join(dict.fromkeys(flag.kind for flag in each.new_flags)),
        )
        for each in results
    )
    header = "verdict", "by", "distance", "in meaning", "was", "ticket", "subject", "new flags"
    show_table(header, rows, "")
    show()
    summary = summarize(results)
    for outcome, own in summary.outcomes.items():
        said = ", ".join(f"{own.grades[each]:,} {each}" for each in Grade if own.grades[each])
        parts = said, own.distances, wording.NOISE if own.within_noise else ""
        show(f"{outcome.capitalize():<10} {'; '.join(filter(None, parts))}")
    if summary.sides:
        show()
        show_table(wording.SIDES, map(wording.side_cells, summary.sides), "")
    for remark in wording.remarks(summary):
        show(remark)
    if summary.slipped:
        show(f"{summary.slipped:,} further than at the last replay")
    cost = "cost unknown" if summary.cost is None else f"${summary.cost:.4f}"
    calls = f"{plural(summary.calls, 'model call')} and {summary.cached_calls:,} cached"
    show(f"{plural(summary.new_flags, 'new flag')}; {calls}, {cost}")


def _distance(result: ReplayResult, at: int) -> str:
    if not result.after:
        return ""
    last = f" (last {result.last[at]})" if result.last and result.slipped else ""
    before = f"{result.before[at]} → " if result.before else ""
    return f"{before}{result.after[at]}{last}"


def _show_texts(result: ReplayResult, *, whole: bool) -> None:
    was = result.past
    show(f"== {result.grade}: {was.ticket.id} {one_line(was.ticket.subject, 60)}")
    texts = {
        name: each.body or each.no_reply or each.error
        for name, each in (("Old draft", result.old), ("New draft", result.new))
    }
    reply = "Sent" if was.outcome is Outcome.SENT else "Approved"
    texts |= {reply: was.approved or "", "Rejected because": was.reason}
    if not whole:
        old, new = (texts[name].splitlines() for name in ("Old draft", "New draft"))
        changed = list(unified_diff(old, new, n=0, lineterm=""))[2:]
        texts = {"Old draft → new draft": "\n".join(row for row in changed if row[0] != "@")}
    quoted = (f"“{f.text}” {f.note}" if f.text else f.note for f in result.new_flags)
    texts |= {"New flags": "\n".join(quoted), "Why": wording.why(result)}
    for name, text in texts.items():
        if text:
            show("\n".join([f"{name}:", *(f"    {line}".rstrip() for line in text.splitlines())]))
    show()
