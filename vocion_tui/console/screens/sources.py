"""Sources: how each one's last sync went, syncing them now, and adding one."""

import asyncio
from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import work
from textual.widgets import DataTable

from engine.agents import wiring
from engine.domain.source import SourceStatus
from engine.errors import VocionError
from engine.events import Event, Reloaded, SyncProgress
from engine.policy import grants
from engine.service import new_source
from engine.sources.connector import is_local
from engine.sources.runner import SyncReport
from engine.text import one_line, plural
from engine.waiting import at_most
from engine.workspace.models import Source
from vocion_tui.console import outside
from vocion_tui.console.app import Console
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.agents.pages import next_run
from vocion_tui.console.screens.browser import MOVING, Browser, KeyedRows, Row, fact
from vocion_tui.console.screens.dialogs import Prompt
from vocion_tui.console.screens.policy_changes import review_changes
from vocion_tui.console.text import Page, ago, clock, hang, heading, keyed, line

REST_SECONDS, TICK_SECONDS = 0.2, 2.0
COLUMNS = ("  Source", "Kind", "Holds", "Last sync", "State")
NONE = (
    "This workspace has no sources. Press `a` to add a folder of documents or a help centre."
    " `vocion connect` adds a mailbox."
)
ADDING = (
    "Give a folder of PDF, Word, HTML or text files, or your help centre's address. It is read"
    " now, and a reply to any customer may quote it."
)


class SourceTable(DataTable[Text], KeyedRows, inherit_bindings=False):
    @property
    def index(self) -> int:
        return self.cursor_row

    def go_to(self, index: int) -> None:
        self.move_cursor(row=index)

    def rebuild(self) -> None:
        self.cursor_type, self.cursor_foreground_priority = "row", "renderable"
        table = [(row.label, *row.cells) for row in self.listed]
        self.clear(columns=True)
        # The table would measure its columns only when idle, and can paint them cut before that.
        for name, *cells in zip(map(line, COLUMNS), *table, strict=True):
            self.add_column(name, width=max(each.cell_len for each in (name, *cells)))
        self.add_rows(table)


class SourcesScreen(Browser):
    NAME, MENU = "Sources", SourceTable
    KEYS = {
        NAME: [
            bind("x", "stop", "Stop the syncs that you started. What was read is kept", "stop"),
            bind("a", "add", "Add a folder of documents or a help centre", "add"),
            bind("s,enter", "sync", "Sync this source. It goes on if you leave the screen", "sync"),
            bind("A", "sync_all", "Sync them all", "sync all"),
            bind(
                "P",
                "review_access",
                "Review its request to reach outside the workspace, then sync it",
                "review access",
            ),
            bind(
                "R",
                "sync(True)",
                "Read all of it again, and drop what is gone",
                "read it all again",
            ),
            bind("E", "edit", "Edit its file in $EDITOR", "$EDITOR"),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        super().__init__("Sources")
        self._statuses: dict[str, SourceStatus] = {}
        self._records_read: dict[str, int] = {}  # By each sync that is under way.
        self._reports: dict[str, SyncReport] = {}

    @property
    def source(self) -> Source | None:
        return self.engine.workspace.sources.get(self.menu.key)

    @property
    def idle(self) -> list[str]:
        """The sources that a key can begin to sync."""
        started = self.background_work("sync")
        return [
            slug for slug, each in self._statuses.items() if each.enabled and slug not in started
        ]

    @property
    def needs_access(self) -> bool:
        return bool(self.source and not grants.granted(self.engine, self.source))

    def headline(self) -> Text:
        failed = sum(bool(each.enabled and each.error) for each in self._statuses.values())
        syncing = len(self.background_work("sync"))
        return line(
            (f"{failed:,} failing  " if failed else "", "bad"),
            (f"{syncing:,} syncing" if syncing else "", "warn"),
        )

    async def begin(self) -> None:
        await self._list()
        self._follow_store()

    def hear(self, event: Event) -> None:
        if isinstance(event, SyncProgress):
            self._records_read[event.source] = event.records
        super().hear(event)

    async def reloaded(self, event: Reloaded) -> None:
        await self._list()

    @in_turn()
    async def action_add(self) -> None:
        @work(group="add-source")
        async def add(app: Console, place: str) -> None:
            try:
                added = await new_source.add(app.engine, place)
            except (VocionError, OSError) as error:
                return app.say(str(error), "bad")
            self._reports[added.source.slug] = added.report
            if self.is_running:
                await self._list(added.source.slug)
            if count := added.report.problem_count:
                return app.say(f"{added} It has {plural(count, 'problem')}.", "warn")
            return app.say(str(added), "good")

        if place := await self.app.ask(Prompt("Add documents", "Folder or address", "add", ADDING)):
            self.say(f"Reading {one_line(place, 60)}…")
            add(self.app, place)

    @in_turn(lambda screen: screen.menu.key in screen.idle)
    async def action_sync(self, full: bool = False) -> None:
        await self._start([self.menu.key], full)

    @in_turn(lambda screen: screen.idle)
    async def action_sync_all(self) -> None:
        await self._start(self.idle)

    @in_turn(lambda screen: screen.background_work("sync"))
    async def action_stop(self) -> None:
        stopped = self.app.workers.cancel_group(self.app, "sync")
        await asyncio.gather(*(worker.wait() for worker in stopped), return_exceptions=True)
        await self._list()
        self.say("Stopped. What was read is kept, and the next sync goes on from there.")

    @in_turn(lambda screen: screen.needs_access)
    async def action_review_access(self) -> None:
        assert self.source
        await review_changes(self.app, grants.key(self.source))
        if not self.needs_access and self.menu.key in self.idle:
            await self._start([self.menu.key])

    @in_turn(lambda screen: screen.source)
    async def action_edit(self) -> None:
        assert self.source
        await outside.edit_file(self.app, self.engine.root / self.source.file)

    async def _start(self, slugs: list[str], full: bool = False) -> None:
        """Each source has its own worker, so that a slow one holds back no other's result."""
        ended: dict[str, SyncReport] = {}

        @work(group="sync")
        async def sync(app: Console, slug: str) -> None:
            self._records_read.pop(slug, None)
            ended.update(await app.engine.syncs.sync([slug], full=full))
            self._reports[slug] = ended[slug]
            if self.is_running:
                await self._list()
            if len(ended) == len(slugs):
                self.say(_outcome(ended), "bad" if any(r.error for r in ended.values()) else "good")

        for slug in slugs:
            sync(self.app, slug).name = slug
        await self._list()

    @work
    async def _follow_store(self) -> None:
        seen = await self.reader.changed()
        while True:
            await asyncio.sleep(REST_SECONDS)
            await at_most(TICK_SECONDS, self.reader.changed(seen))
            seen = await self.reader.changed()
            await self._list()

    async def _list(self, key: str | None = None) -> None:
        self._statuses = {each.slug: each for each in await self.engine.syncs.listing()}
        self.menu.display = bool(self._statuses)
        await self.fill([self._row(each) for each in self._statuses.values()], key)

    def _row(self, status: SourceStatus) -> Row:
        sign, words, style = self._state(status)
        plain = "" if status.enabled else "muted"
        name = one_line(status.slug, self.app.size.width // 4 - 2)
        cells = (
            (status.kind, "muted"),
            (plural(status.count, status.noun), plain),
            (ago(status.synced_at) if status.synced_at else "never", plain),
            (words, style),
        )
        label = line((sign, style), " ", (name, plain or "strong"))
        return Row(status.slug, label, [*map(line, cells)])

    def _state(self, status: SourceStatus) -> tuple[str, str, str]:
        """A sign, words and their style."""
        slug = status.slug
        if not status.enabled:
            return "○", "disabled", "muted"
        if slug not in self.idle or self.engine.syncs.is_running(slug):
            read = self._records_read.get(slug)
            return "●", f"syncing, {read:,} read" if read else "syncing…", "warn"
        if status.error:
            source = self.engine.workspace.sources.get(slug)
            said = status.error.removeprefix(source.file if source else "").lstrip(": ")
            return "✗", one_line(said), "bad"
        if status.problems:
            return "!", plural(len(status.problems), "problem"), "warn"
        return ("✓", "ok", "good") if status.synced_at else ("○", "not synced yet", "muted")

    async def describe(self, key: str) -> tuple[str, Page]:
        if not (source := self.source):
            return "No sources", lambda _: [Text(), keyed(NONE, "muted")]
        return source.name, partial(self._page, self._statuses[key], source)

    def _page(self, status: SourceStatus, source: Source, width: int) -> Iterator[Text]:
        if not source.enabled:
            yield from (keyed("Disabled. Press `E`, and set `enabled: true`.", "warn"), Text())
        elif status.error:
            yield from hang(("✗ ", "bad"), line((status.error, "bad")), width)
            cure = "`P` shows what it asks for." if self.needs_access else "`E` edits its file."
            yield from (*hang("  ", keyed(f"{cure} `s` tries again.", "muted"), width), Text())
        if source.description:
            yield from (line(one_line(source.description, 2000)), Text())
        if status.synced_at:
            report = self._reports.get(source.slug)
            said = (f"  {report}" if report and not report.error else "", "muted")
            yield from fact("Last sync", line(clock(status.synced_at), said), width)
        yield from self._next_sync(source, width)
        yield from fact("Tickets for" if source.inbox else "Read by", self._users(source), width)
        yield from fact("File", source.file, width)
        if status.problems:
            yield from (Text(), heading(plural(len(status.problems), "problem"), width))
            for problem in status.problems:
                yield from hang(("! ", "warn"), line(problem), width)

    def _next_sync(self, source: Source, width: int) -> Iterator[Text]:
        if not source.enabled:
            said = "none"
        elif is_local(source):
            said = "whenever its files change"
        elif self.engine.demo:
            said = "none: the demo contacts nothing"
        elif source.is_mail_inbox:
            said = "every minute"
        elif source.schedule:
            return next_run("Next sync", source.schedule, "UTC", width)
        else:
            said = "when you press `s`, as its file has no schedule"
        return fact("Next sync", keyed(said), width)

    def _users(self, source: Source) -> str:
        agents = [each for each in self.engine.workspace.agents.values() if each.active]
        readers = [each.slug for each in agents if wiring.reaches(each, source.slug)]
        said = "every agent" if 1 < len(readers) == len(agents) else ", ".join(readers)
        return source.inbox or said or "no agent: list it under an agent's connectorSources"


def _outcome(reports: dict[str, SyncReport]) -> str:
    if len(reports) == 1:
        [(slug, report)] = reports.items()
        return f"{slug}: {report}"
    failed = [slug for slug, report in reports.items() if report.error]
    said = f"Synced {len(reports) - len(failed):,} of {plural(len(reports), 'source')}."
    return f"{said} Failed: {', '.join(failed)}." if failed else said
