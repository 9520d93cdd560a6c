"""The workspace's history, and the prompts that were live for a reply."""

import time
from collections.abc import Iterator
from functools import partial

from rich.text import Text

from engine.authoring import replay
from engine.domain.item import Item
from engine.domain.trace import model_calls
from engine.domain.version import FileDifference, Version
from engine.events import Reloaded
from engine.service import restoring
from engine.text import one_line, plural
from engine.views import versions
from vocion_tui.console.app import Console
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser, Row, fact, file_diff
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.screens.replay import ReplayScreen
from vocion_tui.console.screens.viewer import Viewer
from vocion_tui.console.text import Page, clock, heading, keyed, line, paragraphs


async def open_prompts(app: Console, item: Item) -> None:
    """Each model call of a reply, then the files as they were."""
    calls = [(span.name, span.prompt) for span in model_calls(item.spans)]
    files = partial(_files, await versions.prompt_files(app.session.reader, item.version))
    title = f"Prompts at version {item.version[:7]}"
    await app.push_screen(Viewer(title, [*calls, ("Files", files)], max(0, len(calls) - 1)))


class VersionsScreen(Browser):
    NAME = "Versions"
    KEYS = {
        NAME: [
            bind("space", "mark", "Mark where the diff starts", "compare from here"),
            bind("T", "replay", "Replay the change that is shown", "replay"),
            bind("r", "restore", "Put this version's files back, after seeing which", "restore"),
            bind("R", "restore(True)", "The same, but leave the knowledge as it is today"),
            bind("n", "give_name", "Name this version", "name"),
            bind("enter", "read_files", "Read the version's files", "files"),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        super().__init__("History")
        self._versions: dict[str, Version] = {}
        self._marked = ""

    async def begin(self) -> None:
        listed = await versions.listing(self.reader, versions.LIMIT)
        self._versions = {each.id: each for each in listed}
        await self._list()

    async def reloaded(self, event: Reloaded) -> None:
        await self.begin()

    async def _list(self) -> None:
        columns = Row("", line(("  Version", "muted")), [line(("Unedited", "muted"))])
        await self.fill([columns, *map(self._row, self._versions.values())])

    def _row(self, version: Version) -> Row:
        id, share = version.id, version.unedited_share
        is_today = clock(version.live_at, "%x") == clock(time.time(), "%x")
        since = clock(version.live_at, "%H:%M" if is_today else "%d %b"), "muted"
        since = ("live", "good") if id == self.engine.workspace.version else since
        mark = "● " if id == self._marked else "  ", "accent"
        label = line(mark, one_line(version.name, 20) or id[:7], " ", since)
        return Row(id, label, [line(("–", "muted") if share is None else f"{share:.0%}")])

    def _compared_with(self, key: str) -> str | None:
        return self._marked if self._marked not in ("", key) else self._versions[key].previous

    async def describe(self, key: str) -> tuple[str, Page]:
        old = self._compared_with(key)
        found = await versions.differences(self.reader, old, key) if old else None
        title = f"{old[:7]} → {key[:7]}" if old else key[:7]
        return title, partial(_page, self._versions[key], found)

    @in_turn()
    async def action_mark(self) -> None:
        self._marked = "" if self._marked == self.menu.key else self.menu.key
        await self._list()
        if self._marked:
            self.say("", advice="Move to another version, to see what changed from this one.")

    @in_turn()
    async def action_replay(self) -> None:
        if old := self._compared_with(key := self.menu.key):
            after, before = [await replay.setup(self.engine, each) for each in (key, old)]
            plan = replay.ReplayPlan([], after, before)
            await self.app.push_screen(ReplayScreen(plan, f"{old[:7]} → {key[:7]}"))
        else:
            self.say("", advice="Nothing came before this. `space` marks where to start.")

    @in_turn()
    async def action_give_name(self) -> None:
        key = self.menu.key
        question = Prompt(f"Name version {key[:7]}", "Leave it empty for no name", "name it")
        if (name := await self.app.ask(question)) is not None:
            await restoring.give_name(self.engine, key, name)
            await self.begin()

    @in_turn()
    async def action_restore(self, keep_knowledge: bool = False) -> None:
        plan = await restoring.plan(self.engine, self.menu.key, keep_knowledge=keep_knowledge)
        if not plan.replacements:
            self.say(plan.keeping if plan.kept else "The files are already this version's.")
            return
        listed = "\n".join(map(str, plan.replacements))
        if plan.kept:
            listed += f"\n\n{plan.keeping}"
        if plan.leaves != plan.makes:
            listed += f"\n\nVersion {plan.leaves[:7]} stays in the history, and can be restored."
        if await self.app.ask(Confirm(f"Restore version {plan.version[:7]}?", listed, "restore")):
            remarks = await restoring.restore(self.engine, plan)
            self.say(" ".join([f"Restored version {plan.version[:7]}.", *remarks]))

    @in_turn()
    async def action_read_files(self) -> None:
        page = partial(_files, await versions.texts(self.reader, self.menu.key))
        await self.app.view(f"Version {self.menu.key[:7]}", [("Files", page)])


def _page(version: Version, found: list[FileDifference] | None, width: int) -> Iterator[Text]:
    if version.name:
        yield from fact("Name", version.name, width)
    yield from fact("Live from", clock(version.live_at, "%a %d %b %Y %H:%M:%S"), width)
    if version.git_commit:
        yield from fact("Commit", version.git_commit[:12], width)
    share = f"{version.unedited:,} of {plural(version.decided, 'decided draft')}"
    yield from fact("Unedited", share if version.decided else "no decided drafts", width)
    if found is None:
        yield from (Text(), keyed("This is the first version. `enter` shows its files.", "muted"))
    for file, before, after in found or ():
        fate = " (new)" if before is None else " (deleted)" * (after is None)
        yield from (Text(), heading(file + fate, width))
        yield from file_diff(before or "", after or "", width)


def _files(texts: dict[str, str], width: int) -> Iterator[Text]:
    for path, text in texts.items():
        yield from (heading(path, width), *paragraphs(text), Text())
