"""Trying, accepting, wording and dismissing proposed rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual import work

from engine.authoring import estimates, learning, replay
from engine.authoring.estimates import ReplayEstimate
from engine.authoring.learning import ProposedRule
from engine.authoring.replay import ReplayPlan
from engine.authoring.results import ReplayResult
from engine.errors import VocionError
from engine.service import lifecycle
from engine.text import plural
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.screens.browser import Row, section
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.screens.learnings import rule_pages
from vocion_tui.console.screens.learnings.listing import Listing, proposed_row
from vocion_tui.console.screens.replay import ReplayScreen, summary
from vocion_tui.console.text import Page, keyed, line, paragraphs


@dataclass(slots=True)
class Trial:
    """A replay without and with one wording of a rule."""

    plan: ReplayPlan
    estimate: ReplayEstimate
    results: list[ReplayResult] | None = None  # Those so far, once it has been started.

    def lines(self) -> Iterator[Text]:
        count = len(self.plan.replies)
        if self.results is None:
            cost = f"{plural(count, 'ticket')}: {self.estimate}. "
            yield line(cost, keyed("`T` runs it.", "muted"))
            return
        yield from summary(self.results) if self.results else ()
        if len(self.results) < count:
            yield line((f"{len(self.results)} of {count} tickets…", "muted"))


class Rules(Listing):
    def __init__(self) -> None:
        super().__init__()
        self.rules: dict[str, ProposedRule] = {}
        self._rule_wordings: dict[str, str] = {}
        self._trials: dict[tuple[str, str], Trial] = {}  # By the rule's id and text.

    @property
    def is_rule(self) -> bool:
        return self.menu.key in self.rules

    @property
    def rule(self) -> ProposedRule:
        return self.rules[self.menu.key]

    async def read_rules(self) -> None:
        self.rules = {
            rule.id: learning.worded(rule, text)
            if (text := self._rule_wordings.get(rule.id))
            else rule
            for rule in await learning.proposals(self.engine)
        }

    def rule_rows(self) -> list[Row]:
        rows = [proposed_row(r.id, r.text, len(r.evidence)) for r in self.rules.values()]
        return section("Rules", rows)

    async def describe_rule(self, rule: ProposedRule) -> tuple[str, Page]:
        try:
            change, trial = learning.change(self.engine, rule), await self._trial(rule)
        except VocionError as error:
            return "Proposed rule", partial(lambda said, _: paragraphs(said, "bad"), str(error))
        if trial.estimate.rules_only and trial.results is None:
            self._start(trial)
        page = partial(rule_pages.proposal, rule, change, list(trial.lines()))
        return f"Proposed rule for {rule.agent}", page

    def drop_trials(self) -> None:
        self.workers.cancel_group(self, "replay")
        self._trials = {}

    async def _trial(self, rule: ProposedRule) -> Trial:
        trials, key = self._trials, (rule.id, rule.text)  # They may be dropped meanwhile.
        if key not in trials:
            plan = await learning.trial(self.engine, rule)
            trials.setdefault(key, Trial(plan, await estimates.estimate(self.engine.toolkit, plan)))
        return trials[key]

    def _start(self, trial: Trial) -> None:
        trial.results = []
        self._replay(trial, trial.results)

    @work(group="replay", exclusive=True)
    async def _replay(self, trial: Trial, results: list[ReplayResult]) -> None:
        """The results of a replay that is cut short are dropped."""
        is_slow = not trial.estimate.rules_only
        try:
            async for result in replay.run(self.engine.toolkit, trial.plan):
                results.append(result)
                if is_slow or len(results) == len(trial.plan.replies):
                    await self.draw_page()
        finally:
            if len(results) < len(trial.plan.replies) and trial.results is results:
                trial.results = None
                if is_slow:
                    self.call_later(self.draw_page)

    @in_turn(lambda screen: screen.is_rule)
    async def action_replay(self) -> None:
        """The first time runs it here, and the second opens each ticket's result."""
        trial = await self._trial(self.rule)
        if trial.results:
            await self.app.push_screen(
                screen := ReplayScreen(trial.plan, "without → with the rule")
            )
            await screen.start()
        else:
            self._start(trial)
            await self.draw_page()

    async def accept_rule(self) -> None:
        change = learning.change(self.engine, rule := self.rule)
        shown = partial(rule_pages.diff, change)
        if await self.app.ask(Confirm(f"Write {change.file}?", shown, "write")):
            await learning.accept(self.engine, rule, change)
            self.rules.pop(rule.id, None)
            await lifecycle.reload(self.engine)
            self.say(f"Added to {change.file}.", "good")

    async def dismiss_rule(self) -> None:
        rule = self.rule
        if await self.app.ask(Confirm("Never propose this again?", rule.text, "dismiss")):
            await learning.dismiss(self.engine, rule)
            self.rules.pop(rule.id, None)
            await self.begin()

    async def word_rule(self) -> None:
        rule = self.rule
        if text := await self.app.ask(Prompt("Word the rule", "Your words", "use", rule.text)):
            await self._use(learning.worded(rule, text))

    async def reword_rule(self) -> None:
        self._reword_rule(self.rule)
        self.say("Asking the model…", "muted")

    @work(group="reword", exclusive=True)
    async def _reword_rule(self, rule: ProposedRule) -> None:
        await self._use(await learning.reworded(self.engine.toolkit, rule))
        self.say("Reworded.", "good")

    async def _use(self, rule: ProposedRule) -> None:
        self.rules[rule.id], self._rule_wordings[rule.id] = rule, rule.text
        await self.relist()
