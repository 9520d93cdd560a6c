"""The tuning screen: what it would cost, how far it has come, then the edit and its evidence."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import work

from engine.authoring.files import text_of
from engine.authoring.tuning import plans, waiting
from engine.authoring.tuning.plans import TuningPlan
from engine.authoring.tuning.tuner import KEPT, Tuner, Tuning
from engine.domain.tuning import TunedEdit
from engine.errors import BadInput, VocionError
from engine.events import Reloaded
from engine.service import lifecycle
from vocion_tui import replay_wording as wording
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser, Row, file_diff
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.screens.replay import ReplayScreen, table
from vocion_tui.console.text import Page, hang, heading, keyed, line, paragraphs

ABOUT = (
    "A model reads your edits, rejections and sent replies, and proposes small edits to this skill."
    " You are shown only what does better on tickets that it never saw, with no new flag and no"
    " failed eval. Nothing is written until you accept."
)


class TuningScreen(Browser):
    NAME = "Tuning"
    KEYS = {
        NAME: [
            bind("enter", "run", "Tune this skill", "tune"),
            bind("x", "stop", "Stop. What was drafted stays in the cache", "stop"),
            bind("a", "accept", "Write the edit to the skill, after a last look", "accept"),
            bind("r", "discard", "Reject the edit", "reject"),
            bind("T", "replay", "Read the held-out drafts, without the edit and with it", "drafts"),
            bind("b", "budget", "Change the budget", "budget"),
        ],
        "Moving": MOVING,
    }

    def __init__(self, file: str = "") -> None:
        """It opens on the skill that has this file, or else on the one that writes the replies."""
        super().__init__("Skills")
        self._file, self._budget = file, plans.BUDGET
        self._tunings: dict[str, Tuning] = {}  # Of this visit, by skill.
        self.running = ""  # The skill that is being tuned.
        self.plan: TuningPlan | None = None  # These two are of the skill under the cursor.
        self.edit: TunedEdit | None = None

    async def begin(self) -> None:
        workspace = self.engine.workspace
        used = [each for each in workspace.skills.values() if plans.users(workspace, each)]
        first = next((each.slug for each in used if each.file == self._file), "")
        rows = [Row(each.slug, line(each.slug)) for each in used]
        await self.fill(rows, self.menu.key or first or plans.skill_named(workspace, None).slug)

    async def reloaded(self, event: Reloaded) -> None:
        await self.begin()

    async def describe(self, key: str) -> tuple[str, Page]:
        self.plan = self.edit = None
        if not (skill := self.engine.workspace.skills.get(key)):
            return self.NAME, lambda _: paragraphs("No agent has a skill.", "muted")
        edit, plan, obstacle = await waiting.find(self.engine, skill), None, ""
        if not (edit or key == self.running):
            try:
                plan = await plans.plan(self.engine.toolkit, skill, self._budget)
            except VocionError as error:
                obstacle = str(error)
        if key == self.menu.key:
            self.plan, self.edit = plan, edit
        return skill.file, partial(self._page, key, edit, plan, obstacle)

    def _page(
        self, key: str, edit: TunedEdit | None, plan: TuningPlan | None, obstacle: str, width: int
    ) -> Iterator[Text]:
        tuning = self._tunings.get(key)
        if edit:
            yield from (*_diff(edit, width), Text(), heading("Evidence", width))
            yield from map(line, wording.evidence(edit))
            yield from (Text(), *table(wording.HELD_OUT, map(wording.held_out_cells, edit.scores)))
        elif tuning and key == self.running:
            yield line(f"{tuning.doing}…")
        elif tuning and tuning.why_none:
            yield line((f"No edit is proposed. {tuning.why_none}", "warn"))
        else:
            yield line(ABOUT)
        if tuning:
            yield from (Text(), heading(wording.spent(tuning), width))
            for tried, fate in tuning.tried.items():
                mark, why = (("✓ ", "good"), "") if fate == KEPT else (("✗ ", "bad"), f" ({fate})")
                yield from hang(mark, line(tried.instruction, (why, "muted")), width)
        if plan:
            yield from (Text(), line(f"{plan}. ", keyed("`enter` starts.", "muted")))
        elif obstacle:
            yield from (Text(), line((obstacle, "warn")))

    @in_turn(lambda screen: screen.plan and not screen.running)
    async def action_run(self) -> None:
        assert self.plan
        self.running = self.plan.skill.slug
        self._tunings[self.running] = Tuning(self._budget, "Starting")
        self._tune(self.plan)
        await self.draw_page()

    @work(group="tune", exclusive=True)
    async def _tune(self, plan: TuningPlan) -> None:
        def show(state: Tuning) -> None:
            self._tunings[plan.skill.slug] = state
            if self.menu.key == plan.skill.slug:
                self.call_later(self.draw_page)

        try:
            await Tuner(self.engine.toolkit, plan, show).run()
        finally:
            self.running = ""
            self.call_later(self.draw_page)

    @in_turn(lambda screen: screen.running)
    async def action_stop(self) -> None:
        self.workers.cancel_group(self, "tune")
        self.say("Stopped.")

    @in_turn(lambda screen: screen.edit)
    async def action_accept(self) -> None:
        edit = self.edit
        assert edit
        if await self.app.ask(Confirm(f"Write {edit.file}?", partial(_diff, edit), "write")):
            await waiting.accept(self.engine, edit)
            await lifecycle.reload(self.engine)
            await self.draw_page()
            self.say(f"Written to {edit.file}.", "good", "`V` in the queue can take it back.")

    @in_turn(lambda screen: screen.edit)
    async def action_discard(self) -> None:
        edit = self.edit
        assert edit
        why = "Its held-out tickets are used up, so tuning again may have to wait for new ones."
        if await self.app.ask(Confirm("Reject this edit?", why, "reject")):
            await waiting.discard(self.engine, edit)
            await self.draw_page()

    @in_turn(lambda screen: screen.edit)
    async def action_replay(self) -> None:
        assert self.edit
        plan = await waiting.replay_plan(self.engine, self.edit)
        await self.app.push_screen(screen := ReplayScreen(plan, "without → with the edit"))
        await screen.start()

    @in_turn(lambda screen: not (screen.edit or screen.running))
    async def action_budget(self) -> None:
        if typed := await self.app.ask(Prompt("The most drafts to make", str(self._budget), "use")):
            number = typed.strip().replace(",", "")
            if not (number.isdecimal() and len(number) < 9 and 0 < int(number) <= plans.MAX_BUDGET):
                raise BadInput(f"A budget is a number of drafts, up to {plans.MAX_BUDGET:,}.")
            self._budget = int(number)
            await self.draw_page()

    async def leave(self) -> None:
        if not self.running or await self.app.ask(Confirm("Stop tuning?", "", "stop")):
            await super().leave()


def _diff(edit: TunedEdit, width: int) -> Iterator[Text]:
    return file_diff(text_of(edit.before), text_of(edit.after), width)
