"""`add`, `search` and `sync`."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from engine.domain.source import SourceStatus
from engine.errors import BadInput, NotFound, VocionError
from engine.events import Event, SyncProgress
from engine.service.engine import Engine
from engine.text import iso, one_line, plural
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table, tell


@click.command()
@click.argument("place", metavar="FOLDER|ADDRESS")
@click.option("--agent", help="The agent that will search it. Default: the lead.")
@click.option("--allow-private", is_flag=True, help="The address is on your own network.")
@json_option
@with_engine()
async def add(
    engine: Engine, place: str, agent: str | None, allow_private: bool, as_json: bool
) -> None:
    """Add a folder of documents or a help centre, for replies to quote."""
    from engine.service import new_source

    with _spinner(engine) if sys.stderr.isatty() else nullcontext():
        added = await new_source.add(engine, place, agent=agent, allow_private=allow_private)
    for problem in added.report.problems:
        tell(problem)
    if as_json:
        source, counts = added.source, {"documents": added.count, "problems": added.report.problems}
        return show_json({"slug": source.slug, "file": source.file, "agent": added.agent} | counts)
    show(str(added))
    for name in added.names:
        show(f"  {one_line(name)}")
    if more := added.count - len(added.names):
        show(f"  and {more:,} more")
    quoted = "A reply to any customer may quote what it holds."
    return show(f"{quoted} Its settings are in {added.source.file}.")


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--source", "slugs", multiple=True, help="Search only this source. Repeatable.")
@click.option("-n", "--limit", type=click.IntRange(1, 1000), default=5, show_default=True)
@json_option
@with_engine()
async def search(
    engine: Engine, query: tuple[str, ...], slugs: tuple[str, ...], limit: int, as_json: bool
) -> None:
    """Search documents and objects, as an agent does."""
    _check(engine, slugs)
    for source in (engine.workspace.sources[slug] for slug in slugs):
        if source.inbox or not source.enabled:
            why = "yields tickets, not documents" if source.inbox else "is disabled"
            raise BadInput(f"{source.slug} {why}. See {source.file}.")
    passages = await engine.knowledge.search(
        " ".join(query), sources=slugs or None, object_types=[] if slugs else None, limit=limit
    )
    if as_json:
        return show_json(passages)
    for each in passages:
        show(f"{one_line(each.title)}  ({each.source}: {each.link or each.document})")
        show(textwrap.indent(each.text, "    ") + "\n")
    if not passages:
        tell("Nothing found. `vocion sync --status` shows what is indexed.")
    return None


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SOURCE]...")
@click.option("--full", is_flag=True, help="Read everything again, and drop what is gone.")
@click.option("--status", is_flag=True, help="Only show each source's last sync, count and error.")
@json_option
@with_engine()
async def sync(
    engine: Engine, slugs: tuple[str, ...], full: bool, status: bool, as_json: bool
) -> None:
    """Fetch what is new from these sources, or from all."""
    _check(engine, slugs)
    if status:
        listed = await engine.syncs.listing()
        return _show_status([each for each in listed if not slugs or each.slug in slugs], as_json)
    with _spinner(engine) if sys.stderr.isatty() else nullcontext():
        reports = await engine.syncs.sync(slugs or None, full=full)
    for slug, report in reports.items():
        for problem in report.problems:
            tell(f"{slug}: {problem}")
        if not as_json:
            show(f"{slug}: {report}")
    if as_json:
        show_json(
            [
                {
                    "slug": slug,
                    "changed": report.changed,
                    "deleted": report.deleted,
                    "tickets": report.fates,
                    "problems": report.problems,
                    "error": report.error,
                }
                for slug, report in reports.items()
            ]
        )
    if failed := [slug for slug, report in reports.items() if report.error]:
        raise VocionError(f"{plural(len(failed), 'source')} failed: {', '.join(failed)}.")
    if partly := [slug for slug, report in reports.items() if report.left_out]:
        raise VocionError(f"Some of {', '.join(partly)} could not be read. The rest is synced.")
    return None if reports else tell("No source is enabled. Add one with `vocion add`.")


def _check(engine: Engine, slugs: tuple[str, ...]) -> None:
    known = engine.workspace.sources
    if unknown := [slug for slug in slugs if slug not in known]:
        raise NotFound(f"No source {unknown[0]!r}. There are: {', '.join(known) or 'none'}.")


@contextmanager
def _spinner(engine: Engine) -> Iterator[None]:
    from rich.console import Console

    counts: dict[str, int] = {}

    def advance(event: Event) -> None:
        if isinstance(event, SyncProgress):
            counts[event.source] = event.records
            spinner.update("Syncing " + ", ".join(f"{s} {n:,}" for s, n in counts.items()))

    with Console(stderr=True).status("Syncing") as spinner, engine.events.listening(advance):
        yield


def _show_status(sources: list[SourceStatus], as_json: bool) -> None:
    if as_json:
        same = "slug", "enabled", "inbox", "kind", "name", "schedule", "count", "error", "problems"
        return show_json(
            [
                {name: getattr(each, name) for name in same}
                | {"yields": f"{each.noun}s", "lastSync": iso(each.synced_at)}
                for each in sources
            ]
        )
    rows = []
    for each in sources:
        last_sync = (iso(each.synced_at) or "never") if each.enabled else "disabled"
        rows.append((each.slug, each.kind, plural(each.count, each.noun), last_sync))
    show_table(("source", "kind", "holds", "last sync"), rows, "No sources. Run `vocion add`.")
    for each in sources:
        for trouble in filter(None, (each.error, *each.problems)):
            show(f"{each.slug}: {trouble}")
    return None
