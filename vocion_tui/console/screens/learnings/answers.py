"""Accepting, wording, merging and dismissing proposed answers."""

import asyncio
from functools import partial

from textual import work

from engine.authoring.answers import proposals, rewording, saved
from engine.authoring.answers.saved import Answer
from engine.authoring.answers.statements import subject
from engine.domain.proposal import ProposedAnswer
from engine.service import answering
from engine.text import one_line, plural
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.rhythm import Doubt
from vocion_tui.console.screens.answer_editor import AnswerEditor
from vocion_tui.console.screens.browser import Row, section
from vocion_tui.console.screens.dialogs import Choose, Confirm
from vocion_tui.console.screens.learnings import answer_pages
from vocion_tui.console.screens.learnings.listing import Listing, proposed_row
from vocion_tui.console.text import Page

MERGE_CHOICES = 8


class Answers(Listing):
    def __init__(self) -> None:
        super().__init__()
        self.answers: dict[str, ProposedAnswer] = {}
        self.set_aside: list[ProposedAnswer] = []
        self.estimate = ""
        self._answer_wordings: dict[str, tuple[str, str]] = {}  # Each one's title and text.
        self._may_send = False  # Whether a hosted model may be sent an answer's wording.
        self._redrafting = asyncio.Lock()

    @property
    def is_answer(self) -> bool:
        return self.menu.key in self.answers

    @property
    def answer(self) -> ProposedAnswer:
        return self.answers[self.menu.key]

    async def list_answers(self) -> None:
        self.answers = {
            each.id: proposals.worded(each, *own)
            if (own := self._answer_wordings.get(each.id))
            else each
            for each in await proposals.waiting(self.engine)
        }
        await self.relist()

    def answer_rows(self) -> list[Row]:
        rows = [(a, proposed_row(a.id, a.title, len(a.evidence))) for a in self.answers.values()]
        return [
            *section("Changes", [row for answer, row in rows if answer.changes]),
            *section("Answers", [row for answer, row in rows if not answer.changes]),
        ]

    def describe_answer(self, answer: ProposedAnswer) -> tuple[str, Page]:
        old = saved.answers(self.engine.workspace).get(answer.changes)
        title = f"Proposed change to {old.file}" if old else "Proposed answer"
        return title, partial(answer_pages.proposal, answer, old)

    async def accept_answer(self) -> None:
        if self._is_meant():
            await self._accept([self.answer], ask=False)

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
        await self.list_answers()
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
        self.estimate = str(await answering.estimate(self.engine) or "")
        self.draw_bars()

    @in_turn(lambda screen: screen.is_answer and not screen.answer.changes)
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
            await self.list_answers()
            self.say(f"Merged into “{into.title}”.", "good")
        return None

    async def dismiss_answer(self) -> None:
        if self._is_meant():
            await proposals.dismiss(self.engine, answer := self.answer)
            self.set_aside.append(answer)
            await self.list_answers()
            self.say(f"Dismissed “{answer.title}”.", advice="`z` brings it back.")

    @in_turn(lambda screen: screen.set_aside)
    async def action_undo(self) -> None:
        await proposals.restore(self.engine, answer := self.set_aside.pop())
        await self.list_answers()
        await self.fill(list(self.menu.listed), answer.id)

    async def word_answer(self) -> None:
        answer = self.answer
        if worded := await self.app.ask(AnswerEditor(answer.title, answer.text)):
            self._answer_wordings[answer.id] = worded
            await self.list_answers()
            self.say("It is not saved yet.", advice="`a` accepts it.")

    async def reword_answer(self) -> None:
        answer, question = self.answer, rewording.question(self.engine.toolkit)
        if question and not self._may_send:
            self._may_send = bool(await self.app.ask(Confirm("Ask the model?", question, "send")))
            if not self._may_send:
                return
        self._reword_answer(answer)
        self.say("Asking the model…", "muted")

    @work(group="reword")
    async def _reword_answer(self, answer: ProposedAnswer) -> None:
        answer = await rewording.reworded(self.engine.toolkit, answer)
        self._answer_wordings[answer.id] = answer.title, answer.text
        await self.list_answers()
        self.say("Reworded.", "good")
