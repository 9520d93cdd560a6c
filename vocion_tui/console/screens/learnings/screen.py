"""The screen's keys and its list, in which answers and rules stand together."""

from collections.abc import Iterator

from rich.text import Text
from textual import work

from engine.authoring import learning
from engine.authoring.answers import rewording, saved
from engine.errors import VocionError
from engine.events import Reloaded
from engine.service import answering
from engine.text import one_line
from vocion_tui.console.bindings import bind, in_turn
from vocion_tui.console.screens.browser import MOVING, Row, section
from vocion_tui.console.screens.learnings.answers import Answers
from vocion_tui.console.screens.learnings.rules import Rules
from vocion_tui.console.text import Page, hang, keyed, line, paragraphs

EMPTY = (
    "No answer is proposed yet. One appears here when three customers have been told the same"
    " thing. To start from your past mail, run `vocion import` on it, or connect its mailbox.\n\n"
    "No rule is proposed yet. One appears when you make the same edit on two tickets, or give the"
    " same reason or note.\n\nNothing is written until you accept it."
)


def _is_proposed(screen: "LearningsScreen") -> bool:
    return screen.is_rule or screen.is_answer


def _has_model(screen: "LearningsScreen") -> bool:
    if screen.is_rule:
        return learning.is_read(screen.engine, screen.rule) and not screen.rule.to_template
    return screen.is_answer and bool(rewording.model_of(screen.engine.toolkit))


class LearningsScreen(Answers, Rules):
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
        super().__init__()
        self._in_force: dict[str, tuple[str, str]] = {}  # Each accepted one's file and text.
        self._busy = ""
        self._is_touched = False

    def headline(self) -> Text:
        return line((self._busy, "muted"))

    def notices(self, width: int) -> Iterator[Text]:
        yield from super().notices(width)
        if self.is_rule and not learning.is_read(self.engine, self.rule):
            yield from hang(("! ", "warn"), line((learning.UNREAD, "warn")), width)
        if self.estimate:
            yield from hang("", line((self.estimate, "good")), width)

    async def begin(self) -> None:
        """What was last worked out shows at once, while anything new is read."""
        self._busy = self._busy or "Reading past replies…"
        await self.list_answers()
        self._refresh()

    @work(group="refresh", exclusive=True)
    async def _refresh(self) -> None:
        def report(done: int, total: int) -> None:
            self._busy = f"Reading past replies: {done:,} of {total:,}…"
            self.draw_bars()

        try:
            await answering.refresh(self.engine, report)
            await self.list_answers()
            await self.read_rules()
        except VocionError as error:
            self.say(str(error), "bad")
        self._busy = ""
        await self.relist()

    async def reloaded(self, event: Reloaded) -> None:
        if event.before is not self.engine.workspace:
            self.drop_trials()
            await self.begin()
        self.draw_bars()

    async def relist(self) -> None:
        workspace = self.engine.workspace
        accepted = {f"answer {id}": each for id, each in saved.answers(workspace).items()}
        rules = {
            f"{each.name} {rule.id}": (each.file, rule.text)
            for each in workspace.learnings.values()
            for rule in each.rules
        }
        self._in_force = rules | {
            k: (a.file, f"{a.title}\n\n{a.text}") for k, a in accepted.items()
        }
        proposed = [*self.answer_rows(), *self.rule_rows()]
        proposed = proposed or section("Proposed", [Row("", line("…" if self._busy else "none"))])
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
            return self.describe_answer(answer)
        if rule := self.rules.get(key):
            return await self.describe_rule(rule)
        return "Proposed", lambda _: paragraphs(self._busy or EMPTY, "muted")

    @in_turn(_is_proposed)
    async def action_accept(self) -> None:
        await (self.accept_answer() if self.is_answer else self.accept_rule())

    @in_turn(_is_proposed)
    async def action_drop(self) -> None:
        await (self.dismiss_answer() if self.is_answer else self.dismiss_rule())

    @in_turn(_is_proposed)
    async def action_word(self) -> None:
        await (self.word_answer() if self.is_answer else self.word_rule())

    @in_turn(_has_model, "That needs a language model: `vocion connect model`.")
    async def action_reword(self) -> None:
        await (self.reword_answer() if self.is_answer else self.reword_rule())
