"""The replay screen: past tickets drafted again, the worst regressions first."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from rich.text import Text
from textual import work

from engine.authoring import estimates, past, replay
from engine.authoring.estimates import ReplayEstimate
from engine.authoring.past import PastReply
from engine.authoring.replay import ReplayPlan, Setup
from engine.authoring.results import Basis, Distance, Grade, Rehearsal, ReplayResult, summarize
from engine.domain.outcome import Outcome
from engine.events import Reloaded
from engine.models.builtin.backend import BUILTIN
from engine.text import one_line, plural
from vocion_tui import replay_wording as wording
from vocion_tui.console import diff
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.pages import flags
from vocion_tui.console.screens.browser import MOVING, Browser, Row
from vocion_tui.console.screens.case import open_case
from vocion_tui.console.screens.dialogs import Prompt
from vocion_tui.console.text import Page, dollars, heading, keyed, line, paragraphs, to_width, wrap

SIGNS = {
    Grade.CLOSER: ("▲", "good"),
    Grade.FURTHER: ("▼", "bad"),
    Grade.CHANGED: ("●", "accent"),
    Grade.COMPARED: ("○", "accent"),
    Grade.UNCHANGED: ("=", "muted"),
    Grade.FAILED: ("✗", "bad"),
}
THREE_COLUMNS = 100
MAX_CELL = 28
DRAW_SECONDS = 0.1
NEWEST = 500  # The most tickets that the screen takes. `vocion replay --all` has no limit.
EMPTY = "There is nothing to replay yet. Each reply that you review becomes a test here."


class ReplayScreen(Browser):
    NAME = "Replay"
    KEYS = {
        NAME: [
            bind("x", "stop", "Stop, and keep the results so far", "stop"),
            bind(
                "enter,T",
                "run",
                "Run. With `builtin` it runs at once, and again after each save",
                "run",
            ),
            bind(
                "A",
                "widen",
                f"All tickets, up to the newest {NEWEST}, or the pinned ones",
                "all or pinned",
            ),
            bind(
                "b",
                "baseline",
                "Compare with the previous version, or with the reviewed drafts",
                "baseline",
            ),
            bind("p", "pin", "Pin this ticket, or unpin it", "pin"),
            bind("C", "make_case", "Make an eval case of it", "case"),
            bind("m", "try_model", "Try another model", "model"),
            bind("J", "toggle_judge", "Replay without the judge, or with it"),
            bind("d", "toggle_marks", "Hide or show the diff's marks", "diff"),
        ],
        "Moving": MOVING,
    }

    def __init__(self, given: ReplayPlan | None = None, title: str = "") -> None:
        """By default it replays the live files. A plan with no replies gets the pinned ones."""
        super().__init__("Tickets")
        self._given, self._title = given, title
        self._plan: ReplayPlan | None = None
        self._estimate: ReplayEstimate | None = None
        self._model: str | None = None
        self._replies: dict[str, PastReply] = {}
        self._results: dict[str, ReplayResult] = {}
        self._pins: set[int] = set()
        self.is_replaying = self._takes_all = self._against_previous = self._cursor_moved = False
        self._shows_marks = self._has_judge = True

    @property
    def is_live(self) -> bool:
        """Whether it replays the files as they are, and so follows each save."""
        return self._given is None

    @property
    def is_on_a_review(self) -> bool:
        """A reply that was sent without a draft can be neither pinned nor made a case."""
        was = self._replies.get(self.menu.key)
        return was is not None and was.outcome is not Outcome.SENT

    def headline(self) -> Text:
        baseline = "previous version" if self._against_previous else "reviewed drafts"
        title = self._title or f"{baseline} → these files"
        title += f" on {self._model}" if self._model else ""
        return line((title if self._has_judge else f"{title}, no judge", "muted"))

    def notices(self, width: int) -> Iterator[Text]:
        results, tickets = list(self._results.values()), plural(len(self._replies), "ticket")
        if self.is_live and any(each.severity == "error" for each in self.engine.problems):
            yield line(("✗ A file has an error, so this replays the last good version.", "bad"))
        if results:
            yield from summary(results)
        if self.is_replaying:
            yield line((f"{len(results):,} of {tickets}: {self._estimate}…", "muted"))
        elif 0 < len(results) < len(self._replies):
            yield line((f"Stopped after {len(results):,} of {tickets}.", "warn"))
        elif self._replies and not results:
            yield line(f"{tickets}: {self._estimate}. ", keyed("`enter` runs it.", "muted"))

    async def begin(self) -> None:
        self.workers.cancel_group(self, "replay")
        old = await replay.setup(self.engine, "previous") if self._against_previous else None
        plan = self._given or ReplayPlan([], Setup(self.engine.workspace), old)
        chosen = await past.choose(self.engine, newest=NEWEST if self._takes_all else None)
        given = [] if self._takes_all else plan.replies
        new = replace(plan.new, model=self._model or plan.new.model)
        judge = plan.judge if self._has_judge else BUILTIN
        plan = ReplayPlan(given or chosen.replies, new, plan.old, judge)
        self._estimate = await estimates.estimate(self.engine.toolkit, plan)
        self._plan, self._pins, self._results, self.is_replaying = plan, chosen.pinned, {}, False
        self._replies = {str(each.review_id): each for each in plan.replies}
        is_history = all(each.outcome is Outcome.SENT for each in plan.replies)
        which = "newest" if self._takes_all or is_history else "chosen" if given else "pinned"
        noun = f"{which} ticket" if chosen.has_more or given else "ticket"
        self.menu.border_title = plural(len(plan.replies), noun)
        await (self.start() if self._estimate.rules_only else self._list())

    @work(group="begin", exclusive=True)
    async def _begin_again(self) -> None:
        await self.begin()

    async def reloaded(self, event: Reloaded) -> None:
        if self.is_live and event.before is not self.engine.workspace:
            self._cursor_moved = False
            self._begin_again()
        self.draw_bars()

    async def start(self) -> None:
        self._results, self.is_replaying = {}, bool(self._replies)
        await self._list()
        self._replay(self._results)

    @work(group="replay", exclusive=True)
    async def _replay(self, results: dict[str, ReplayResult]) -> None:
        assert self._plan
        due = 0.0
        try:
            async for result in replay.run(self.engine.toolkit, self._plan):
                results[str(result.past.review_id)] = result
                if (began := time.monotonic()) > due:
                    await self._list()
                    due = began + max(DRAW_SECONDS, 5 * (time.monotonic() - began))
        finally:
            if results is self._results:
                self.is_replaying = False
                self.call_later(self._list)

    async def _list(self) -> None:
        done = sorted(self._results, key=lambda key: self._results[key].rank)
        rows = [self._row(key) for key in dict.fromkeys([*done, *self._replies])]
        differing = (key for key in done if self._results[key].grade is not Grade.UNCHANGED)
        first = next(differing, rows[0].key if rows else None)
        await self.fill(rows, None if self._cursor_moved else first)

    def _row(self, key: str) -> Row:
        was, result = self._replies[key], self._results.get(key)
        pin = " ◆" * (self._takes_all and was.review_id in self._pins)
        subject = line(one_line(was.ticket.subject or "(no subject)", 80), (pin, "accent"))
        if result is None:
            return Row(key, line(("· ", "muted"), subject))
        sign, style = SIGNS[result.grade]
        at = Distance._fields.index("meaning" if result.basis is Basis.MEANING else "words")
        shown = (str(each[at]) for each in (result.before, result.after) if each)
        moved = "→".join(shown) if result.before != result.after else ""
        moved = result.basis if result.basis in (Basis.JUDGE, Basis.REASON) else moved
        flag = "⚑ " * bool(result.new_flags)
        note = line((flag, "warn"), (str(moved), "bad" if result.slipped else style))
        note.rstrip()
        return Row(key, line((f"{sign} ", style), subject), [note])

    async def describe(self, key: str) -> tuple[str, Page]:
        if not key:
            return "Replay", lambda _: paragraphs(EMPTY, "muted")
        was = self._replies[key]
        title = f"{was.ticket.id} · {was.outcome}{' · pinned' * (was.review_id in self._pins)}"
        return title, partial(_page, was, self._results.get(key), self._shows_marks)

    async def move(self, step: int) -> None:
        self._cursor_moved = True
        await super().move(step)

    @in_turn(lambda screen: screen.menu.key and not screen.is_replaying)
    async def action_run(self) -> None:
        await self.start()

    @in_turn(lambda screen: screen.is_replaying)
    async def action_stop(self) -> None:
        self.workers.cancel_group(self, "replay")
        self.is_replaying = False

    @in_turn(lambda screen: screen.menu.key)
    async def action_widen(self) -> None:
        self._takes_all = not self._takes_all
        self._begin_again()

    @in_turn(lambda screen: screen.menu.key and screen.is_live)
    async def action_baseline(self) -> None:
        await replay.setup(self.engine, "previous")  # This fails if there is none.
        self._against_previous, self._cursor_moved = not self._against_previous, False
        self._begin_again()

    @in_turn(lambda screen: screen.is_on_a_review)
    async def action_pin(self) -> None:
        review_id, self._cursor_moved = int(self.menu.key), True
        self._pins ^= {review_id}
        await past.pin(self.engine, review_id, review_id in self._pins)
        self.say("Pinned: every replay takes it." if review_id in self._pins else "Unpinned.")
        await self._list()

    @in_turn(lambda screen: screen.menu.key)
    async def action_toggle_marks(self) -> None:
        self._shows_marks = not self._shows_marks
        await self.draw_page()

    @in_turn(lambda screen: screen.menu.key)
    async def action_toggle_judge(self) -> None:
        self._has_judge = not self._has_judge
        self._begin_again()

    @in_turn(lambda screen: screen.menu.key)
    async def action_try_model(self) -> None:
        hint = "Such as ollama/qwen3:4b. Empty: the files' own."
        if (name := await self.app.ask(Prompt("Replay on another model", hint, "use"))) is not None:
            self._model = name or None
            await self.begin()

    @in_turn(lambda screen: screen.is_on_a_review)
    async def action_make_case(self) -> None:
        await open_case(self.app, int(self.menu.key))


def summary(results: Sequence[ReplayResult]) -> Iterator[Text]:
    found = summarize(results)
    for outcome, tally in found.outcomes.items():
        counts = (
            line((f"{sign} {tally.grades[grade]:,} {grade}", style))
            for grade, (sign, style) in SIGNS.items()
            if tally.grades[grade]
        )
        text = line((f"{outcome.capitalize():<11}", "strong"), Text("  ").join(counts))
        if tally.before != tally.after:
            text.append(f"  {tally.distances}", "muted")
        yield text.append(f"  {wording.NOISE}" if tally.within_noise else "", "warn")
    if found.sides:
        yield from table(wording.SIDES, map(wording.side_cells, found.sides))
    yield from (line((each, "muted")) for each in wording.remarks(found))
    if found.slipped:
        yield line((f"▼ {found.slipped:,} further than at the last replay", "bad"))
    flags = ("⚑ " + plural(found.new_flags, "new flag"), "warn")
    calls = f" · {plural(found.calls, 'model call')} · {dollars(found.cost)}"
    yield line(flags if found.new_flags else ("No new flags", "muted"), (calls, "muted"))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[Text]:
    rows = [header, *rows]
    widths = [min(MAX_CELL, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (to_width(line(cell), room) for cell, room in zip(row, widths, strict=True))
        yield line(Text("  ").join(cells), style="muted" if row is header else "")


def _page(was: PastReply, result: ReplayResult | None, marks: bool, width: int) -> Iterator[Text]:
    def text(before: str, after: str) -> Iterable[Text]:
        return diff.inline(before if marks and before else after, after)

    def draft(made: Rehearsal, before: str = "") -> Iterable[Text]:
        why = paragraphs(made.error or made.no_reply, "bad" if made.error else "warn")
        return text(before, made.body) if made.body else why

    def away(distance: Distance | None) -> str:
        if distance and distance.words:
            return f" · {distance.words} words, {distance.meaning} meaning"
        return " · matches" if distance else ""

    old = result.old if result else Rehearsal(was.draft)
    columns: list[tuple[str, Callable[[], Iterable[Text]]]] = [
        ("Old draft" + away(result.before if result else None), lambda: draft(old))
    ]
    has_old = was.outcome is not Outcome.SENT or bool(old.body or old.error or old.no_reply)
    if result:
        name = "Same draft" if result.grade is Grade.UNCHANGED else "New draft"
        columns.append((name + away(result.after), lambda: draft(result.new, old.body)))
    if (approved := was.approved) is not None:
        columns.append(
            (
                "Sent" if was.outcome is Outcome.SENT else "Approved",
                lambda: text(old.body, approved),
            )
        )
    elif was.outcome is Outcome.REJECTED:
        columns.append(("Rejected", lambda: paragraphs(was.reason or "No reason was given.")))
    asked = line((was.ticket.subject, "strong"), "  ", (one_line(was.ticket.body), "muted"))
    yield from (to_width(asked, width), *flags.lines(result.new_flags if result else [], width))
    if result and (why := wording.why(result)):
        yield line((why, "muted"))
    if result and result.slipped:
        yield line((f"▼ It was closer at the last replay{away(result.last)}", "bad"))
    if width < THREE_COLUMNS:
        same = result and result.grade is Grade.UNCHANGED
        for title, lines in columns[1:] + ([] if same or not has_old else columns[:1]):
            yield from (heading(title, width), *lines(), Text())
    else:
        columns = columns if has_old else columns[1:]
        room = (width - 3 * (len(columns) - 1)) // len(columns)
        cells = (
            [heading(title, room), *(row for each in lines() for row in wrap(each, room))]
            for title, lines in columns
        )
        for rows in zip_longest(*cells, fillvalue=Text()):
            yield Text("   ").join(to_width(row[: len(row.plain.rstrip())], room) for row in rows)
        yield Text()
    yield heading("Ticket", width)
    yield from paragraphs(was.ticket.body)
