"""Answers: putting one into a reply, and saving a reply as one.

The engine's side is imported where it is used, because the first frame does without the engine.
"""

import asyncio
from contextlib import suppress
from functools import partial

from engine.domain.item import Item
from engine.errors import VocionError
from engine.text import one_line, visible
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.editing import Editing
from vocion_tui.console.main.intent import Intent
from vocion_tui.console.main.state import Mode

LIKELIEST_SECONDS = 1.0  # A slower search, as during an indexing, ends with the box already open.
NO_REPLY = "Only a reply to a ticket can be saved as an answer."
FOR_EVERYONE = "Any customer may be told this, so leave nobody's details in it."


class Answering(Editing, Intent):
    @in_turn(lambda screen: screen.state.suggestions)
    async def action_use_suggestion(self) -> None:
        from engine.service import inserting

        item, review_id, near = self.item, self.review.id, self.state.suggestions[0]
        if not self.is_meant():
            return

        async def take_out() -> str:
            now = await self.engine.reviews.item(review_id)
            if now.revisions[-1].body != text:
                return "Not undone: the reply has changed since. `,` steps back."
            await self.use_text(review_id, item.revisions[-1].body)
            return "Undone: the near miss is out of the reply."

        await self.use_text(review_id, text := inserting.with_passage(item, near))
        self.state.undo.append(take_out)
        self.say(f"“{one_line(near.title, 40)}” is in the reply.", advice="`z` undoes it.")

    @in_turn(
        lambda screen: screen.state.mode is Mode.REPLY and screen.state.is_reply, while_typing=True
    )
    async def action_insert(self) -> None:
        from engine.service import inserting
        from vocion_tui.console.screens.answer_picker import AnswerPicker

        search, known = partial(inserting.search, self.engine, self.item), []
        with suppress(TimeoutError):
            async with asyncio.timeout(LIKELIEST_SECONDS):
                known = await search()
        known += await inserting.at_hand(self.engine, self.item)
        if (chosen := await self.app.ask(AnswerPicker(known, search))) and self.editor_pane:
            self.editor_pane.insert(visible(chosen.text.strip()))

    async def holds_something_new(self, item: Item) -> bool:
        def holds() -> bool:
            from engine.service import answering

            return answering.holds_something_new(self.engine, item)

        shown = item.revisions[-1]
        return shown.body != shown.draft and await asyncio.to_thread(holds)

    @in_turn(lambda screen: screen.state.worth_saving)
    async def action_save_approved(self) -> None:
        assert self.state.worth_saving
        await self._save(self.state.worth_saving)

    @in_turn(lambda screen: screen.state.ticket, NO_REPLY)
    async def action_save_answer(self) -> None:
        await self._save(self.item)

    async def _save(self, item: Item) -> None:
        from engine.authoring.answers import proposals
        from engine.service import answering
        from vocion_tui.console.screens.answer_editor import AnswerEditor

        assert item.ticket
        if not self.is_meant():
            return
        if item.review:
            prepared = await answering.prepare(self.engine, item.review.id)
        else:
            prepared = answering.prepare_sent(self.engine, item.ticket)
        left_out = one_line(" ".join(prepared.left_out), 120)
        note = FOR_EVERYONE + (f"\nLeft out or cut: {left_out}" if left_out else "")
        proposal = prepared.proposal
        while wording := await self.app.ask(
            AnswerEditor(proposal.title, proposal.text, "save", note)
        ):
            proposal = proposals.worded(proposal, *wording)
            try:
                answers = await answering.write(self.engine, [proposal])
            except (VocionError, OSError) as error:  # The wording is offered again, and not lost.
                note = f"Not saved: {error}"
                continue
            self.state.worth_saving = None
            self.say(str(answering.Accepted(answers, [])), "good")
            self.app.free_keys()
            done = await answering.redraft(self.engine, answers, but={item.ticket.id})
            if done.redrafted:
                self.say(str(done), "good")
            return
