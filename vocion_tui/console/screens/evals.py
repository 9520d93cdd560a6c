"""The evals screen: each case with its checks and its output, the failures first."""

from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing
from functools import partial

from rich.text import Text
from textual import work

from engine.authoring import evals
from engine.authoring.estimates import ReplayEstimate
from engine.authoring.evals import FAILED, NOT_JUDGED, PASSED, Trial
from engine.events import Reloaded
from engine.text import one_line, plural
from engine.workspace.version import Workspace
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser, Row
from vocion_tui.console.screens.file_editor import edit_outside
from vocion_tui.console.text import Page, hang, heading, keyed, line, paragraphs

SIGNS = {FAILED: ("✗ ", "bad"), NOT_JUDGED: ("? ", "warn"), PASSED: ("✓ ", "good")}
NOT_RUN = "· ", "muted"
REPEATS = 5
EMPTY = "There are no evals yet. Press `C` on a decided reply to make a case of it."


class EvalsScreen(Browser):
    NAME = "Evals"
    KEYS = {
        NAME: [
            bind("x", "stop", "Stop, and keep the results so far", "stop"),
            bind(
                "enter,X",
                "run",
                "Run all. With `builtin` they run at once, and after each save",
                "run",
            ),
            bind("R", "repeat", f"Run this case {REPEATS} times, with no cached answer", "repeat"),
            bind("E", "edit_outside", "Edit its file in $EDITOR", "$EDITOR"),
        ],
        "Moving": MOVING,
    }

    def __init__(self, tried: Workspace | None = None, title: str = "") -> None:
        """By default it tests the live files."""
        super().__init__("Cases")
        self._tried, self._title = tried, title
        self._trials: dict[str, Trial] = {}
        self._estimate: ReplayEstimate | None = None
        self._left: list[Trial] = []  # Of the run that is under way.
        self._cursor_moved = False

    @property
    def workspace(self) -> Workspace:
        return self._tried or self.engine.workspace

    def headline(self) -> Text:
        states = Counter(trial.state for trial in self._trials.values() if trial.checks)
        counts = (
            (f"{sign}{states[s]:,} {s}  ", style) for s, (sign, style) in SIGNS.items() if states[s]
        )
        return line(*counts, (self._title, "muted"))

    def notices(self, width: int) -> Iterator[Text]:
        if not self._tried:
            yield from super().notices(width)
        files = {trial.suite.file for trial in self._trials.values()}
        if warned := [each for each in self.engine.problems if each.file in files]:
            yield line((one_line(f"! {warned[0]}", width), "warn"))
        if self._left:
            yield line((f"Running: {plural(len(self._left), 'case')} to go…", "muted"))
        elif not all(trial.checks for trial in self._trials.values()):
            cases = plural(len(self._trials), "case")
            yield line(f"{cases}: {self._estimate}. ", keyed("`enter` runs them.", "muted"))

    async def begin(self) -> None:
        self._select()
        trials = list(self._trials.values())
        self._estimate = await evals.estimate(self.engine.toolkit, trials, self.workspace)
        await (self._start(trials) if self._estimate.rules_only else self._list())

    def _select(self) -> None:
        self._stop()
        trials = evals.select(self.workspace, (), ()) if self.workspace.evals else []
        self._trials = {f"{each.suite.slug} {each.number}": each for each in trials}

    async def reloaded(self, event: Reloaded) -> None:
        if not self._tried and event.before is not self.engine.workspace:
            await self.begin()
        self.draw_bars()

    async def _start(self, trials: list[Trial]) -> None:
        self._left = list(trials)
        self._run(self._left)
        await self._list()

    def _stop(self) -> None:
        self.workers.cancel_group(self, "evals")
        self._left = []

    @work(group="evals", exclusive=True)
    async def _run(self, left: list[Trial]) -> None:
        running = evals.run(self.engine.toolkit, list(left), workspace=self.workspace)
        try:
            async with aclosing(running):
                async for trial in running:
                    left.remove(trial)
                    await self._list()
        finally:
            left.clear()
            self.call_later(self.draw_bars)

    async def _list(self) -> None:
        def rank(key: str) -> int:
            trial = self._trials[key]
            return list(SIGNS).index(trial.state) if trial.checks else len(SIGNS)

        rows = [_row(key, self._trials[key]) for key in sorted(self._trials, key=rank)]
        await self.fill(rows, rows[0].key if rows and not self._cursor_moved else None)

    async def move(self, step: int) -> None:
        self._cursor_moved = True
        await super().move(step)

    async def describe(self, key: str) -> tuple[str, Page]:
        if trial := self._trials.get(key):
            return trial.suite.file, partial(_page, trial)
        return self.NAME, lambda _: [keyed(EMPTY, "muted")]

    @in_turn(lambda screen: screen.menu.key and not screen._left)
    async def action_run(self) -> None:
        self._select()
        await self._start(list(self._trials.values()))

    @in_turn(lambda screen: screen.menu.key and not screen._left)
    async def action_repeat(self) -> None:
        old, self._cursor_moved = self._trials[self.menu.key], True
        trial = Trial(old.suite, old.number, old.case, max(REPEATS, old.repeats))
        self._trials[self.menu.key] = trial
        await self._start([trial])

    @in_turn(lambda screen: screen._left)
    async def action_stop(self) -> None:
        self._stop()

    @in_turn(lambda screen: screen.menu.key and not screen._tried)
    async def action_edit_outside(self) -> None:
        await edit_outside(self.app, self._trials[self.menu.key].suite.file)


def _row(key: str, trial: Trial) -> Row:
    runs = f"{trial.repeats - trial.failed_runs}/{trial.repeats}"
    note = [line((runs, "muted"))] if trial.checks and trial.repeats > 1 else []
    return Row(
        key, line(SIGNS[trial.state] if trial.checks else NOT_RUN, one_line(trial.name, 80)), note
    )


def _page(trial: Trial, width: int) -> Iterator[Text]:
    yield from (*paragraphs(trial.name, "strong"), Text())
    if trial.checks:
        runs = f", over {trial.repeats} runs" if trial.repeats > 1 else ""
        yield heading(f"Checks{runs}", width)
        for check in sorted(trial.checks, key=lambda each: list(SIGNS).index(each.state)):
            yield from hang(SIGNS[check.state], line(one_line(str(check), 500)), width)
        yield from (Text(), heading("Output", width))
        yield from (*paragraphs(trial.output or trial.no_reply), Text())
    yield from (heading("Input", width), *paragraphs(trial.case.input.strip()))
