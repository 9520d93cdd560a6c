"""Rules proposed from the reviewer's habits: each with its diff, evidence and replay."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import work

from engine.authoring import estimates, learning, replay
from engine.authoring.files import text_of
from engine.authoring.learning import ProposedRule
from engine.authoring.results import ReplayResult
from engine.authoring.signals import SignalKind
from engine.domain.version import FileChange
from engine.errors import VocionError
from engine.events import Reloaded
from engine.service import lifecycle
from engine.text import one_line, plural
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Browser, Row, file_diff, section
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.screens.replay import ReplayScreen, summary
from vocion_tui.console.text import Page, hang, heading, keyed, line, paragraphs

EXAMPLES = 4
EMPTY = (
    "No rule is proposed yet. When you make the same edit on two tickets, or give the same reason"
    " or note, a rule for it appears here. Nothing is written until you accept it."
)


def _is_proposed(screen: "LearningsScreen") -> bool:
    return screen.menu.key in screen.proposals


class LearningsScreen(Browser):
    NAME = "Learnings"
    KEYS = {
        NAME: [
            bind("a", "accept", "Accept the rule, after seeing the file's diff", "accept"),
            bind("x", "drop", "Never propose it again", "dismiss"),
            bind("e", "word", "Word it yourself", "word it"),
            bind("m", "reword", "Have the language model word it", "by model"),
            bind("T,enter", "replay", "Replay without and with it; then see each ticket", "replay"),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        super().__init__("Rules")
        self.proposals: dict[str, ProposedRule] = {}
        self._wordings: dict[str, str] = {}
        self._in_force: dict[str, tuple[str, str]] = {}  # Each rule's file and text.
        self._results: dict[str, list[ReplayResult]] = {}  # By the text of the rule that was tried.

    @property
    def rule(self) -> ProposedRule:
        return self.proposals[self.menu.key]

    def notices(self, width: int) -> Iterator[Text]:
        yield from super().notices(width)
        if not all(learning.is_read(self.engine, each) for each in self.proposals.values()):
            yield from hang(("! ", "warn"), line((learning.UNREAD, "warn")), width)

    async def begin(self) -> None:
        self.proposals = {
            rule.id: learning.worded(rule, text) if (text := self._wordings.get(rule.id)) else rule
            for rule in await learning.proposals(self.engine)
        }
        self._in_force = {
            f"{each.name} {rule.id}": (each.file, rule.text)
            for each in self.engine.workspace.learnings.values()
            for rule in each.rules
        }
        await self._list()

    async def reloaded(self, event: Reloaded) -> None:
        if event.before is not self.engine.workspace:
            self.workers.cancel_group(self, "replay")
            self._results = {}
            await self.begin()
        self.draw_bars()

    async def _list(self) -> None:
        proposed = [
            Row(id, line(one_line(each.text)), [line((f"×{len(each.evidence):,}", "accent"))])
            for id, each in self.proposals.items()
        ] or [Row("", line("none"))]
        in_force = [Row(key, line(one_line(text))) for key, (_, text) in self._in_force.items()]
        await self.fill([*section("Proposed", proposed)[1:], *section("Accepted", in_force)])

    async def describe(self, key: str) -> tuple[str, Page]:
        if key in self._in_force:
            file, text = self._in_force[key]
            edit = keyed("To change or remove it, edit that file: `w` in the queue.", "muted")
            return file, lambda _: (*paragraphs(text.strip()), Text(), edit)
        if not (rule := self.proposals.get(key)):
            return "Proposed rule", lambda _: paragraphs(EMPTY, "muted")
        try:
            change = learning.change(self.engine, rule)
            plan = await learning.trial(self.engine, rule)
        except VocionError as error:
            return "Proposed rule", partial(lambda said, _: paragraphs(said, "bad"), str(error))
        estimate, count = await estimates.estimate(self.engine.toolkit, plan), len(plan.replies)
        if estimate.rules_only and rule.text not in self._results:
            self._try(rule)
        if (results := self._results.get(rule.text)) is None:
            said = [
                line(f"{plural(count, 'ticket')}: {estimate}. ", keyed("`T` runs it.", "muted"))
            ]
        else:
            said = list(summary(results)) if results else []
            if len(results) < count:
                said.append(line((f"{len(results)} of {count} tickets…", "muted")))
        return f"Proposed rule for {rule.agent}", partial(_page, rule, change, said)

    def _try(self, rule: ProposedRule) -> None:
        results = self._results[rule.text] = []
        self._replay(rule, results)

    @work(group="replay", exclusive=True)
    async def _replay(self, rule: ProposedRule, results: list[ReplayResult]) -> None:
        """The results of a replay that is cut short are dropped."""
        is_whole = is_slow = False
        try:
            plan = await learning.trial(self.engine, rule)
            is_slow = not (await estimates.estimate(self.engine.toolkit, plan)).rules_only
            async for result in replay.run(self.engine.toolkit, plan):
                results.append(result)
                if is_slow or len(results) == len(plan.replies):
                    await self.draw_page()
            is_whole = True
        finally:
            if not is_whole and self._results.get(rule.text) is results:
                del self._results[rule.text]
                if is_slow:
                    self.call_later(self.draw_page)

    @in_turn(_is_proposed)
    async def action_replay(self) -> None:
        """The first time runs it here, and the second opens each ticket's result."""
        if self._results.get(self.rule.text):
            plan = await learning.trial(self.engine, self.rule)
            await self.app.push_screen(screen := ReplayScreen(plan, "without → with the rule"))
            await screen.start()
        else:
            self._try(self.rule)
            await self.draw_page()

    @in_turn(_is_proposed)
    async def action_accept(self) -> None:
        change = learning.change(self.engine, rule := self.rule)
        if await self.app.ask(Confirm(f"Write {change.file}?", partial(_diff, change), "write")):
            await learning.accept(self.engine, rule, change)
            await lifecycle.reload(self.engine)
            self.say(f"Added to {change.file}.", "good")

    @in_turn(_is_proposed)
    async def action_drop(self) -> None:
        rule = self.rule
        if await self.app.ask(Confirm("Never propose this again?", rule.text, "dismiss")):
            await learning.dismiss(self.engine, rule)
            await self.begin()

    @in_turn(_is_proposed)
    async def action_word(self) -> None:
        rule = self.rule
        if text := await self.app.ask(Prompt("Word the rule", "Your words", "use", rule.text)):
            await self._use(learning.worded(rule, text))

    @in_turn(lambda screen: _is_proposed(screen) and learning.is_read(screen.engine, screen.rule))
    async def action_reword(self) -> None:
        self.say("Asking the model…", "muted")
        self._reword(self.rule)

    @work(group="reword", exclusive=True)
    async def _reword(self, rule: ProposedRule) -> None:
        await self._use(await learning.reworded(self.engine.toolkit, rule))
        self.say("Reworded.", "good")

    async def _use(self, rule: ProposedRule) -> None:
        self.proposals[rule.id], self._wordings[rule.id] = rule, rule.text
        await self._list()


def _diff(change: FileChange, width: int) -> Iterator[Text]:
    return file_diff(text_of(change.before), text_of(change.after), width)


def _page(
    proposal: ProposedRule, change: FileChange, result: list[Text], width: int
) -> Iterator[Text]:
    yield from (*paragraphs(proposal.text, "strong"), Text())
    yield heading(f"Evidence: {plural(len(proposal.evidence), 'ticket')}", width)
    alike: dict[tuple[SignalKind, str, str], list[str]] = {}
    for each in proposal.evidence:
        alike.setdefault((each.kind, each.removed, each.said), []).append(each.past.ticket.id)
    for (kind, removed, said), ids in list(alike.items())[:EXAMPLES]:
        marked = (
            (f"[-{removed}-]" * bool(removed), "removed"),
            (f"{{+{said}+}}" * bool(said), "added"),
        )
        yield line(*marked) if kind is SignalKind.EDIT else line(f"{kind.capitalize()}: “{said}”")
        more = f" and {len(ids) - EXAMPLES:,} more" * (len(ids) > EXAMPLES)
        yield from hang("  ", line((", ".join(ids[:EXAMPLES]) + more, "muted")), width)
    yield from (Text(), heading("Replay, without and with it", width), *result)
    yield from (Text(), heading(change.file, width), *_diff(change, width))
