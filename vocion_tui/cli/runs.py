"""`runs`: what to do about a run that failed, waits, or has an unknown outcome."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from engine.domain.run import Run, RunState
from engine.errors import VocionError
from engine.views import reviews as views
from vocion_tui import json_shapes
from vocion_tui.cli.common import query, with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table

if TYPE_CHECKING:
    from engine.service.engine import Engine

VERBS = {RunState.RUNNING: "waits", RunState.CANCELLED: "was cancelled", RunState.FAILED: "failed"}

run_id = click.argument("run_id", type=int)


def report(run: Run, say: Callable[[str], None] = show) -> None:
    """Say how far a run has come. Anything short of paused or completed is a failed result."""
    if run.state is RunState.PAUSED:
        return say(f"Run {run.id} waits as review {run.progress.review_id}.")
    if run.state is not RunState.COMPLETED:
        raise VocionError(f"Run {run.id} is undelivered. It {VERBS[run.state]}: {run.error}")
    outputs = (output for output in run.progress.outputs.values() if isinstance(output, dict))
    for mail in (output for output in outputs if output.get("mode") in ("draft", "sent")):
        what = "Draft created" if mail["mode"] == "draft" else "Sent"
        say(f"{what} for {mail.get('to', '')} {mail.get('link', '')}".rstrip())
        if note := mail.get("note"):
            say(note)
    return say(f"Run {run.id} completed.")


@click.group()
def runs() -> None:
    """Mend runs that failed, wait, or have an unknown outcome."""


@runs.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the runs that need attention."""
    stuck = query(views.stuck_runs)
    if as_json:
        return show_json([json_shapes.run(run) for run in stuck])
    rows = [(r.id, r.plan.workflow, r.plan.ticket_id, r.state, r.error) for r in stuck]
    return show_table(("id", "workflow", "ticket", "state", "why"), rows, "No run needs attention.")


@runs.command()
@run_id
@click.option("--anyway", is_flag=True, help="Repeat a call that may already have happened.")
@with_engine(strict=False)
async def retry(engine: "Engine", run_id: int, anyway: bool) -> None:
    """Make the same call again, under the same approval."""
    report(await engine.recovery.retry(run_id, even_if_unknown=anyway))


@runs.command()
@run_id
@with_engine(strict=False)
async def review(engine: "Engine", run_id: int) -> None:
    """Put a failed call back in the queue, to change it and approve it anew."""
    report(await engine.recovery.review_again(run_id))


@runs.command()
@run_id
@with_engine(strict=False)
async def done(engine: "Engine", run_id: int) -> None:
    """Record that a call with an unknown outcome did happen."""
    report(await engine.recovery.mark_done(run_id))


@runs.command()
@run_id
@with_engine(strict=False)
async def drop(engine: "Engine", run_id: int) -> None:
    """Give a run up."""
    await engine.recovery.drop(run_id)
    show(f"Run {run_id} was given up.")
