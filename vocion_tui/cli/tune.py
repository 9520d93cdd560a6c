"""`tune`: a model proposes an edit to a skill, which is shown only if it has passed its tests."""

import sys
from contextlib import suppress

import click

from engine.authoring import files
from engine.authoring.results import Distance
from engine.authoring.tuning import plans, waiting
from engine.authoring.tuning.tuner import KEPT, Tuner, Tuning
from engine.domain.tuning import TunedEdit
from engine.errors import NotFound
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.text import Json
from engine.workspace.models import Skill
from vocion_tui import replay_wording as wording
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.learn.changes import show_change
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell
from vocion_tui.cli.replay import distances_json


@click.command()
@click.argument("name", metavar="[SKILL]", required=False)
@click.option(
    "--budget",
    type=click.IntRange(1, plans.MAX_BUDGET),
    default=plans.BUDGET,
    show_default=True,
    metavar="DRAFTS",
    help="The most drafts to make.",
)
@click.option("--estimate", is_flag=True, help="Say the time and the cost, and stop.")
@click.option("--discard", is_flag=True, help="Drop the edit that is waiting.")
@click.option("-y", "--yes", is_flag=True, help="Ask nothing, and write the edit if it passes.")
@json_option
@with_engine()
async def tune(
    engine: Engine,
    name: str | None,
    budget: int,
    estimate: bool,
    discard: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Propose a tested edit to a skill, from your edits, rejections and sent replies.

    By default it tunes the skill that writes the replies. An edit that you do not accept waits,
    and is shown again at no cost.
    """
    skill = plans.skill_named(engine.workspace, name)
    edit = await waiting.find(engine, skill)
    if discard:
        if not edit:
            raise NotFound(f"No tuned edit to {skill.slug} is waiting.")
        await waiting.discard(engine, edit)
        return show_json({"discarded": skill.file}) if as_json else show("The edit is discarded.")
    if estimate:
        plan = await plans.plan(engine.toolkit, skill, budget)
        found = plan.estimate
        figures = {"calls": found.calls, "seconds": found.seconds, "costUsd": found.cost}
        return show_json({"budget": budget} | figures) if as_json else show(f"{plan}.")
    if edit:
        tell("This edit was tested earlier. To tune again, drop it with --discard.")
    result = Tuning(budget, edit=edit) if edit else await _run(engine, skill, budget, ask=not yes)
    if not as_json:
        _show(result)
    is_accepted = bool(result.edit) and (yes or (not as_json and _is_wanted(skill)))
    if result.edit and is_accepted:
        await waiting.accept(engine, result.edit)
        await lifecycle.reload(engine)
        tell(f"Written to {skill.file}. `vocion versions restore previous` takes it back.")
    elif result.edit:
        tell(f"Nothing is written. `vocion tune {skill.slug} --yes` accepts it.")
    return show_json(_as_json(skill, result) | {"accepted": is_accepted}) if as_json else None


async def _run(engine: Engine, skill: Skill, budget: int, *, ask: bool) -> Tuning:
    plan, said = await plans.plan(engine.toolkit, skill, budget), ""

    def report(state: Tuning) -> None:
        nonlocal said
        if state.doing != said:
            said = state.doing
            tell(f"{state.drafts}/{budget} {said}…")

    tell(f"Tuning {skill.slug}: {plan}.")
    if ask and plan.estimate.cost != 0 and sys.stdin.isatty():
        click.confirm("Go on?", default=True, abort=True, err=True)
    return await Tuner(engine.toolkit, plan, report).run()


def _is_wanted(skill: Skill) -> bool:
    with suppress(click.Abort):  # A script may have nothing to answer with.
        return click.confirm(f"Write it to {skill.file}?", err=True)
    tell("")
    return False


def _show(result: Tuning) -> None:
    for edit, fate in result.tried.items():
        show(f"✓ {edit.instruction}" if fate == KEPT else f"✗ {edit.instruction} ({fate})")
    if result.drafts:
        show(f"{wording.spent(result)}\n")
    if not result.edit:
        return show(f"No edit is proposed. {result.why_none}")
    show_change(waiting.change(result.edit))
    show()
    show_table(wording.HELD_OUT, map(wording.held_out_cells, result.edit.scores), "")
    return show("\n".join(["", *wording.evidence(result.edit)]))


def _as_json(skill: Skill, result: Tuning) -> Json:
    tried = [
        {**edit._asdict(), "kept": fate == KEPT, "reason": None if fate == KEPT else fate}
        for edit, fate in result.tried.items()
    ]
    return {
        "skill": skill.slug,
        "budget": result.budget,
        "drafts": result.drafts,
        "costUsd": result.cost,
        "tried": tried,
        "proposal": result.edit and _proposal(result.edit),
        "reason": result.why_none or None,
    }


def _proposal(edit: TunedEdit) -> Json:
    found = waiting.tally(edit)
    held_out = [
        {"ticketId": each.ticket_id, "outcome": each.outcome, "verdict": each.grade}
        | distances_json(*(pair and Distance(*pair) for pair in (each.before, each.after)))
        for each in edit.scores
    ]
    return {
        "file": edit.file,
        "before": files.text_of(edit.before),
        "after": files.text_of(edit.after),
        "model": edit.model,
        "measuredBy": edit.measured_by,
        "evals": edit.evals,
        **distances_json(found.before, found.after),
        "heldOut": held_out,
    }
