"""`eval`: the workspace's eval suites, and new cases from reviews."""

from collections import Counter
from pathlib import Path

import click

from engine.authoring import cases, evals, files, junit
from engine.authoring.evals import FAILED, NOT_JUDGED, PASSED, EvalState, Trial
from engine.domain.trace import total_cost
from engine.domain.version import FileChange
from engine.errors import BadInput, VocionError
from engine.service.engine import Engine
from engine.text import one_line
from engine.workspace.models import MAX_REPEATS
from vocion_tui.cli.common import with_engine, yes_option
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell

FILE = click.Path(dir_okay=False, path_type=Path)
SLOW_SECONDS = 0.5  # A case that takes this long is reported as it ends.


@click.command("eval")
@click.argument("suites", nargs=-1)
@click.option("--tag", "tags", multiple=True, help="Only the cases with this tag.")
@click.option("--judge", metavar="MODEL", help="Judge meaning with this model, not the agent's.")
@click.option("--strict", is_flag=True, help="Exit 1 if a case was not judged, or on a warning.")
@click.option("--fresh", is_flag=True, help="Use no cached answer.")
@click.option("--repeat", type=click.IntRange(1, MAX_REPEATS), help="Run each case this often.")
@click.option("--junit", "xml", type=FILE, help="Also write JUnit XML here.")
@click.option("--add", "review", type=int, metavar="REVIEW", help="Make a case of a review.")
@click.option("--add-chat", "turn", type=int, metavar="TURN", help="Or of a rated chat answer.")
@yes_option
@json_option
@with_engine()
async def evaluate(
    engine: Engine,
    suites: tuple[str, ...],
    tags: tuple[str, ...],
    judge: str | None,
    strict: bool,
    fresh: bool,
    repeat: int | None,
    xml: Path | None,
    review: int | None,
    turn: int | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Run the eval suites, or those of the given suites, agents or skills."""
    if review is not None and turn is not None:
        raise BadInput("Give --add or --add-chat, not both.")
    if review is not None:
        return await _add(engine, await cases.from_review(engine, review), yes, as_json)
    if turn is not None:
        return await _add(engine, await cases.from_turn(engine, turn), yes, as_json)
    trials = evals.select(engine.workspace, suites, tags, repeat)
    suite_files = {trial.suite.file for trial in trials}
    warnings = [each for each in engine.problems if each.file in suite_files]
    for each in warnings:  # A check with a misspelt key is not run.
        tell(str(each))
    async for trial in evals.run(engine.toolkit, trials, judge=judge, fresh=fresh):
        if trial.seconds > SLOW_SECONDS:
            tell(f"{trial.state}: {one_line(trial.name)}")
    objection = evals.objection(trials, strict=strict)
    if strict and warnings and not objection:
        objection = "A suite has a warning."
    if as_json:
        _show_json(trials, engine.workspace.version, ok=not objection)
    else:
        _show(trials)
    if xml:
        xml.parent.mkdir(parents=True, exist_ok=True)
        xml.write_bytes(junit.report(trials))
    if objection:
        raise VocionError(objection)
    return None


def _show_json(trials: list[Trial], version: str, *, ok: bool) -> None:
    states = Counter(trial.state for trial in trials)
    counts = {"passed": states[PASSED], "failed": states[FAILED], "notJudged": states[NOT_JUDGED]}
    cases = [
        {
            "suite": trial.suite.slug,
            "file": trial.suite.file,
            "name": trial.name,
            "state": trial.state,
            "runs": trial.repeats,
            "failedRuns": trial.failed_runs,
            "output": trial.output,
            "noReply": trial.no_reply or None,
            "checks": trial.checks,
        }
        for trial in trials
    ]
    cost = total_cost([trial.cost for trial in trials])
    show_json({"ok": ok, "version": version, **counts, "costUsd": cost, "cases": cases})


def _show(trials: list[Trial]) -> None:
    def checks(trial: Trial) -> str:
        return f"{sum(each.state == PASSED for each in trial.checks)}/{len(trial.checks)}"

    rows = ((trial.state, checks(trial), trial.suite.slug, trial.name) for trial in trials)
    show_table(("result", "checks", "suite", "case"), rows, "")
    for trial in trials:
        if trial.state == FAILED:
            show(f"\n{trial.suite.file}: {one_line(trial.name)}")
            show("\n".join(f"  ✗ {one_line(each, 500)}" for each in trial.remarks))
            for line in trial.output.splitlines():
                show(f"  │ {line}".rstrip())
    unjudged = (each for trial in trials if trial.state == NOT_JUDGED for each in trial.remarks)
    show()
    for remark in dict.fromkeys(unjudged):
        show(f"Not judged: {remark}.")
    states = Counter(trial.state for trial in trials)
    show(", ".join(f"{states[each]:,} {each}" for each in EvalState))


async def _add(engine: Engine, change: FileChange, yes: bool, as_json: bool) -> None:
    await files.check(engine, change)
    tell(files.text_of(change.after))
    tell(f"This text, a customer's words included, would enter {change.file}.")
    if not yes:
        click.confirm("Write it?", abort=True, err=True)
    files.write(engine.root, change)
    if as_json:
        show_json({"file": change.file})
    else:
        show(f"Wrote {change.file}.")
