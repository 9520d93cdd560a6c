"""`try`: what an edit to a skill would draft, before the queue uses it."""

from dataclasses import replace
from typing import BinaryIO

import click

from engine.authoring import past, replay, trying
from engine.authoring.results import Grade, ReplayResult
from engine.errors import VocionError
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.text import one_line, plural
from engine.workspace.syntax import MAX_FILE_BYTES
from vocion_tui.cli.common import with_engine, yes_option
from vocion_tui.cli.output import json_option, quoted, show, show_json, tell
from vocion_tui.cli.replay import as_report, run, show_report
from vocion_tui.cli.versions import show_diff


@click.command("try")
@click.argument("skill")
@click.argument("edited", type=click.File("rb"), required=False)
@click.option("--review", type=int, metavar="ID", help="Draft this review's ticket.")
@click.option("--replay", "on_replay", is_flag=True, help="Replay the pinned replies instead.")
@click.option("--all", "everything", is_flag=True, help="Replay every reply instead.")
@click.option("--keep", is_flag=True, help="Then ask whether to save the edit.")
@yes_option
@json_option
@with_engine()
async def try_edit(
    engine: Engine,
    skill: str,
    edited: BinaryIO | None,
    review: int | None,
    on_replay: bool,
    everything: bool,
    keep: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Draft with an EDITED copy of a SKILL, or with its unsaved typing. The queue is untouched."""
    is_replay = on_replay or everything
    if is_replay and review is not None:
        raise click.UsageError("Give --review or a replay, not both.")
    data = edited.read(MAX_FILE_BYTES + 1) if edited else None
    change = await trying.edit_of(engine, skill, data)
    plan = await replay.trying(engine, change)
    for warning in await trying.warnings(engine, change):
        tell(str(warning))
    if is_replay:
        replies = (await past.choose(engine, everything=everything)).replies
    else:
        replies = await trying.open_reply(engine, review)
    if not replies:
        raise VocionError("There is no draft to try it on yet. Import a ticket first.")
    results = await run(engine, replace(plan, replies=replies), ask=is_replay and not yes)
    if as_json:
        show_json({"file": change.file, "version": plan.new.workspace.version} | as_report(results))
    elif is_replay:
        show_report(results)
    else:
        _show_draft(results[0])
    if failed := sum(each.grade is Grade.FAILED for each in results):
        raise VocionError(f"{plural(failed, 'ticket')} could not be drafted. Nothing was saved.")
    if not keep:
        return tell("Nothing was saved. --keep saves the edit.")
    if not yes:
        click.confirm(f"Save it as {change.file}?", abort=True, err=True)
    await trying.keep(engine, change)
    await lifecycle.reload(engine)
    return tell(f"Saved {change.file}. Version {engine.workspace.version[:7]} is live.")


def _show_draft(result: ReplayResult) -> None:
    if result.new.error:
        raise VocionError(f"The edit gives no draft, and was not saved. {result.new.error}")
    old, new = (each.body or each.no_reply or each.error for each in (result.old, result.new))
    show(f"Review {result.past.review_id}: {one_line(result.past.ticket.subject, 60)}")
    show(quoted(new))
    show_diff("draft", old, new)
    for flag in result.new_flags:
        show(f"New flag: {flag.kind} {one_line(flag.text or flag.note, 200)}")
