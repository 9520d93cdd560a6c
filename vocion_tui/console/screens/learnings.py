"""Answers proposed from past replies, and rules from the reviewer's habits, with their evidence."""

import asyncio
from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import work

from engine.authoring import estimates, learning, replay
from engine.authoring.answers import proposals, rewording, saved
from engine.authoring.answers.saved import Answer
from engine.authoring.answers.statements import subject
from engine.authoring.files import text_of
from engine.authoring.learning import ProposedRule
from engine.authoring.results import ReplayResult
from engine.authoring.signals import SignalKind
from engine.domain.proposal import ProposedAnswer
from engine.domain.version import FileChange
from engine.errors import VocionError
from engine.events import Reloaded
from engine.service import answering, lifecycle
from engine.text import one_line, plural
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.rhythm import Doubt
from vocion_tui.console.screens import answer_pages
from vocion_tui.console.screens.answer_editor import AnswerEditor
from vocion_tui.console.screens.browser import MOVING, Browser, Row, file_diff, section
from vocion_tui.console.screens.dialogs import Choose, Confirm, Prompt
from vocion_tui.console.screens.replay import ReplayScreen, summary
from vocion_tui.console.text import Page, hang, heading, keyed, line, paragraphs

EXAMPLES = 4
MERGE_CHOICES = 8
EMPTY = (
    "No answer is proposed yet. One appears here when three customers have been told the same"
    " thing. To start from your past mail, run `vocion import` on it, or connect its mailbox.\n\n"
    "No rule is proposed yet. One appears when you make the same edit on two tickets, or give the"
    " same reason or note.\n\nNothing is written until you accept it."
)


def _is_rule(screen: "LearningsScreen") -> bool:
    return screen.menu.key in screen.proposals


def _is_answer(screen: "LearningsScreen") -> bool:
    return screen.menu.key in screen.answers


def _is_proposed(screen: "LearningsScreen") -> bool:
    return _is_rule(screen) or _is_answer(screen)


def _has_model(screen: "LearningsScreen") -> bool:
    if _is_rule(screen):
        return learning.is_read(screen.engine, screen.rule) and not screen.rule.to_template
    return _is_answer(screen) and bool(rewording.model_of(screen.engine.toolkit))


class LearningsScreen(Browser):
    NAME = "Learnings"
    KEYS = {
        NAME: [
            bind("a", "accept", "Accept it. A rule shows its file's diff first", "accept"),
            bind("A", "accept_all", "Accept every proposed answer, after asking", "all"),
            bind("e", "word", "Word it yourself", "edit"),
            bind("M", "merge", "Merge the answer into another", "merge"),
            bind("x", "drop", "Never propose it again", "dismiss"),
            bind("z", "undo", "Bring back the answer that you last dismissed or merged", "undo"),
            bind("m", "reword", "Have the language model word it", "by model"),
            bind(
                "T,enter",
                "replay",
                "Replay without and with a rule; then see each ticket",
                "replay",
            ),
        ],
        "Moving": MOVING,
    }

    def __init__(self) -> None:
        super().__init__("Answers and rules")
        self.proposals: dict[str, ProposedRule] = {}
        self.answers: dict[str, ProposedAnswer] = {}
        self._wordings: dict[str, str] = {}
        self._answer_wordings: dict[str, tuple[str, str]] = {}  # Each one's title and text.
        self._in_force: dict[str, tuple[str, str]] = {}  # Each accepted one's file and text.
        self._results: dict[str, list[ReplayResult]] = {}  # By the text of the rule that was tried.
        self.set_aside: list[ProposedAnswer] = []
        self._busy = self._estimate = ""
        self._may_send = False  # Whether a hosted model may be sent an answer's wording.
        self._is_touched = False
        self._redrafting = asyncio.Lock()

    @property
    def answer(self) -> ProposedAnswer:
        return self.answers[self.menu.key]

    def headline(self) -> Text:
        return line((self._busy, "muted"))

    @property
    def rule(self) -> ProposedRule:
        return self.proposals[self.menu.key]

    def notices(self, width: int) -> Iterator[Text]:
        yield from super().notices(width)
        if _is_rule(self) and not learning.is_read(self.engine, self.rule):
            yield from hang(("! ", "warn"), line((learning.UNREAD, "warn")), width)
        if self._estimate:
            yield from hang("", line((self._estimate, "good")), width)

    async def begin(self) -> None:
        """What was last worked out shows at once, while anything new is read."""
        self._busy = self._busy or "Reading past replies…"
        await self._list_answers()
        self._refresh()

    @work(group="refresh", exclusive=True)
    async def _refresh(self) -> None:
        def report(done: int, total: int) -> None:
            self._busy = f"Reading past replies: {done:,} of {total:,}…"
            self.draw_bars()

        try:
            await answering.refresh(self.engine, report)
            await self._list_answers()
            self.proposals = {
                rule.id: learning.worded(rule, text)
                if (text := self._wordings.get(rule.id))
                else rule
                for rule in await learning.proposals(self.engine)
            }
        except VocionError as error:
            self.say(str(error), "bad")
        self._busy = ""
        await self._list()

    async def _list_answers(self) -> None:
        self.answers = {
            each.id: proposals.worded(each, *own)
            if (own := self._answer_wordings.get(each.id))
            else each
            for each in await proposals.waiting(self.engine)
        }
        await self._list()

    async def reloaded(self, event: Reloaded) -> None:
        if event.before is not self.engine.workspace:
            self.workers.cancel_group(self, "replay")
            self._results = {}
            await self.begin()
        self.draw_bars()

    async def _list(self) -> None:
        def row(key: str, label: str, count: int) -> Row:
            return Row(key, line(one_line(label)), [line((f"×{count:,}", "accent"))])

        workspace, found = self.engine.workspace, self.answers.values()
        accepted = {f"answer {id}": each for id, each in saved.answers(workspace).items()}
        rules = {
            f"{each.name} {rule.id}": (each.file, rule.text)
            for each in workspace.learnings.values()
            for rule in each.rules
        }
        self._in_force = rules | {
            k: (a.file, f"{a.title}\n\n{a.text}") for k, a in accepted.items()
        }
        proposed = [
            *section("Changes", [row(a.id, a.title, len(a.evidence)) for a in found if a.changes]),
            *section(
                "Answers", [row(a.id, a.title, len(a.evidence)) for a in found if not a.changes]
            ),
            *section(
                "Rules", [row(r.id, r.text, len(r.evidence)) for r in self.proposals.values()]
            ),
        ] or section("Proposed", [Row("", line("…" if self._busy else "none"))])
        in_force = [Row(key, line(one_line(each.title))) for key, each in accepted.items()]
        in_force += [Row(key, line(one_line(text))) for key, (_, text) in rules.items()]
        # Until a key is pressed, the cursor stays on the first row, whatever arrives.
        key = None if self._is_touched else next((each.key for each in proposed if each.key), None)
        await self.fill([*proposed[1:], *section("Accepted", in_force)], key)

    def before_turn(self, action: str) -> None:
        self._is_touched = True
        super().before_turn(action)

    async def describe(self, key: str) -> tuple[str, Page]:
        if key in self._in_force:
            file, text = self._in_force[key]
            edit = keyed("To change or remove it, edit that file: `w` in the queue.", "muted")
            return file, lambda _: (*paragraphs(text.strip()), Text(), edit)
        if answer := self.answers.get(key):
            old = saved.answers(self.engine.workspace).get(answer.changes)
            title = f"Proposed change to {old.file}" if old else "Proposed answer"
            return title, partial(answer_pages.proposal, answer, old)
        if not (rule := self.proposals.get(key)):
            return "Proposed", lambda _: paragraphs(self._busy or EMPTY, "muted")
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

    @in_turn(_is_rule)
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
        if _is_answer(self):
            return await self._accept([self.answer], ask=False) if self._is_meant() else None
        change = learning.change(self.engine, rule := self.rule)
        if await self.app.ask(Confirm(f"Write {change.file}?", partial(_diff, change), "write")):
            await learning.accept(self.engine, rule, change)
            self.proposals.pop(rule.id, None)
            await lifecycle.reload(self.engine)
            self.say(f"Added to {change.file}.", "good")
        return None

    @in_turn(lambda screen: screen.answers)
    async def action_accept_all(self) -> None:
        await self._accept(list(self.answers.values()), ask=True)

    def _is_meant(self) -> bool:
        """A key that decides at once must not be held down, or be a letter of a word."""
        rhythm = self.app.rhythm
        if doubt := Doubt.HELD if rhythm.held else Doubt.TYPING if rhythm.amid_words else None:
            self.say(doubt.value, "warn", "Wait a second, then press it again.")
        else:
            rhythm.decided()
        return not doubt

    async def _accept(self, chosen: list[ProposedAnswer], *, ask: bool) -> None:
        wiring = proposals.changes(self.engine, chosen)[len(chosen) :]
        question = f"Accept {plural(len(chosen), 'answer')}?"
        said = answer_pages.about_to_write(chosen, wiring)
        if (ask or wiring) and not await self.app.ask(Confirm(question, said, "accept")):
            return
        written = await answering.write(self.engine, chosen)
        await self._list_answers()
        self.say(str(answering.Accepted(written, [])), "good")
        self.app.run_worker(self._put_to_work(written))  # It outlasts this screen.

    async def _put_to_work(self, written: list[Answer]) -> None:
        async with self._redrafting:
            if (done := await answering.redraft(self.engine, written)).redrafted:
                self.say(str(done), "good")
        if self.is_running:
            self._measure()

    @work(group="estimate", exclusive=True)
    async def _measure(self) -> None:
        self._estimate = str(await answering.estimate(self.engine) or "")
        self.draw_bars()

    @in_turn(lambda screen: _is_answer(screen) and not screen.answer.changes)
    async def action_merge(self) -> None:
        answer, accepted = self.answer, saved.answers(self.engine.workspace)
        own = subject(f"{answer.title} {answer.text}")
        others: list[Answer | ProposedAnswer] = [*accepted.values()]
        others += [a for a in self.answers.values() if a.id != answer.id and not a.changes]
        others.sort(key=lambda each: -len(own & subject(f"{each.title} {each.text}")))
        if not (others := others[:MERGE_CHOICES]):
            return self.say("There is no other answer to merge it into.", "warn")
        options = [(one_line(each.title, 26), one_line(each.text, 36)) for each in others]
        note = "The one that you choose keeps its wording, and gains this one's questions."
        if chosen := await self.app.ask(Choose(f"Merge “{answer.title}” into", options, note)):
            into = others[chosen[0]]
            await proposals.merge(self.engine, into.id, [answer])
            if isinstance(into, Answer):
                self.app.run_worker(self._put_to_work([into]))
            else:
                self.set_aside.append(answer)
            await self._list_answers()
            self.say(f"Merged into “{into.title}”.", "good")
        return None

    @in_turn(_is_proposed)
    async def action_drop(self) -> None:
        if _is_rule(self):
            rule = self.rule
            if await self.app.ask(Confirm("Never propose this again?", rule.text, "dismiss")):
                await learning.dismiss(self.engine, rule)
                self.proposals.pop(rule.id, None)
                await self.begin()
        elif self._is_meant():
            await proposals.dismiss(self.engine, answer := self.answer)
            self.set_aside.append(answer)
            await self._list_answers()
            self.say(f"Dismissed “{answer.title}”.", advice="`z` brings it back.")

    @in_turn(lambda screen: screen.set_aside)
    async def action_undo(self) -> None:
        await proposals.restore(self.engine, answer := self.set_aside.pop())
        await self._list_answers()
        await self.fill(list(self.menu.listed), answer.id)

    @in_turn(_is_proposed)
    async def action_word(self) -> None:
        if _is_answer(self):
            answer = self.answer
            if worded := await self.app.ask(AnswerEditor(answer.title, answer.text)):
                self._answer_wordings[answer.id] = worded
                await self._list_answers()
                self.say("It is not saved yet.", advice="`a` accepts it.")
            return
        rule = self.rule
        if text := await self.app.ask(Prompt("Word the rule", "Your words", "use", rule.text)):
            await self._use(learning.worded(rule, text))

    @in_turn(_has_model, "That needs a language model: `vocion connect model`.")
    async def action_reword(self) -> None:
        if _is_rule(self):
            self._reword(self.rule)
        else:
            answer, question = self.answer, rewording.question(self.engine.toolkit)
            if question and not self._may_send:
                self._may_send = bool(
                    await self.app.ask(Confirm("Ask the model?", question, "send"))
                )
                if not self._may_send:
                    return
            self._reword_answer(answer)
        self.say("Asking the model…", "muted")

    @work(group="reword")
    async def _reword_answer(self, answer: ProposedAnswer) -> None:
        answer = await rewording.reworded(self.engine.toolkit, answer)
        self._answer_wordings[answer.id] = answer.title, answer.text
        await self._list_answers()
        self.say("Reworded.", "good")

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
    yield from paragraphs(proposal.text, "strong")
    if proposal.topic:
        yield from paragraphs(f"Only for tickets about {proposal.topic}.", "muted")
    yield Text()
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
