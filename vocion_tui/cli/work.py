"""`import`, `run` and `work`: the engine without the console."""

import sys
import time
from pathlib import Path

import click

from engine.agents.drafting import Drafter, count_new
from engine.context import Engine
from engine.errors import BadInput, VocionError
from engine.service import worker
from engine.sources.importing import import_paths
from engine.store.db import Db
from engine.text import Json, plural
from engine.views import reviews as views
from engine.workflows import delivery, plans
from vocion_tui.cli.common import JsonObject, json_option, show, show_json, tell, with_engine
from vocion_tui.cli.runs import report
from vocion_tui.signals import stop_requests

SEE_FAILED = "See `vocion tickets list --state failed`."


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--map",
    "pairs",
    multiple=True,
    metavar="FIELD=COLUMN",
    help="Name the column for id, subject, body, email, name, date, priority, status or link.",
)
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2026.")
@click.option(
    "--encoding", default="utf-8", help="Of files that are not UTF-8. By default it is guessed."
)
@with_engine()
async def import_(
    engine: Engine,
    paths: tuple[Path, ...],
    pairs: tuple[str, ...],
    dates: str | None,
    encoding: str,
) -> None:
    """Take ticket files or folders, draft them, and exit.

    Reads .eml, mbox, JSON, JSONL, CSV, xlsx, .txt and .md. Importing twice adds nothing.
    """
    if bad := next((pair for pair in pairs if "=" not in pair), None):
        raise BadInput(f"--map {bad}: write FIELD=COLUMN, such as body=Description.")
    mapping = dict(pair.split("=", 1) for pair in pairs)
    fates, problems = await import_paths(
        engine, paths, mapping=mapping, dates=dates, encoding=encoding
    )
    for problem in problems:
        tell(str(problem))
    show(", ".join(f"{count:,} {fate}" for fate, count in fates.items()) or "No tickets found.")
    failed, began = 0, time.time()
    if waiting := await engine.store.read(count_new):
        hidden = not sys.stderr.isatty()
        with click.progressbar(
            length=waiting, label="Drafting", show_pos=True, file=sys.stderr, hidden=hidden
        ) as bar:
            await engine.part(Drafter).draft_all(lambda: bar.update(1))
        await delivery.deliver_due(engine)
        in_review, by_hand, failed = await engine.store.read(_outcomes, began)
        show(f"{plural(in_review, 'ticket')} in review. Open the console with `vocion`.")
        if by_hand:
            tell(f"{by_hand:,} with no text or no address. {SEE_FAILED}")
    if errors := sum(problem.severity == "error" for problem in problems):
        raise BadInput(f"{plural(errors, 'problem')} above kept some input from loading.")
    if failed:
        raise VocionError(f"The agent failed on {plural(failed, 'ticket')}. {SEE_FAILED}")


@click.command()
@click.argument("workflow")
@click.option("--input", "input", type=JsonObject(), default="{}", help="The run's input.")
@json_option
@with_engine()
async def run(engine: Engine, workflow: str, input: Json, as_json: bool) -> None:
    """Start a workflow, and exit when it pauses or ends."""
    started = await delivery.start(engine, plans.of_workflow(engine.workspace, workflow, input))
    if as_json:
        show_json(views.describe(started))
    report(started, tell if as_json else show)


@click.command()
@click.option("--once", is_flag=True, help="Do what is due, then exit.")
@with_engine()
async def work(engine: Engine, once: bool) -> None:
    """Sync, draft, expire and deliver, without the console."""
    if once:
        if trouble := await worker.work_once(engine):
            raise VocionError("\n".join(trouble))
        return
    with stop_requests() as stop_requested:
        tell(f"Working on {engine.root}. Stop with ctrl+c.")
        await worker.work_until(engine, stop_requested.wait())


def _outcomes(db: Db, since: float) -> tuple[int, int, int]:
    """Tickets in review; and of the newly failed, those that no agent could take, and the rest."""
    undraftable = "(requester = '' OR trim(body, char(9, 10, 13, 32)) = '')"
    in_review, by_hand, failed = db.execute(
        "SELECT (SELECT count(*) FROM tickets WHERE state = 'in_review'),"
        f" count(*) FILTER (WHERE {undraftable}), count(*) FILTER (WHERE NOT {undraftable})"
        " FROM tickets WHERE state = 'failed' AND changed_at >= ?",
        (since,),
    ).fetchone()
    return in_review, by_hand, failed
