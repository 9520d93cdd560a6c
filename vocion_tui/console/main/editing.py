"""Editing a reply, an answer or an action's arguments: in place, or in the user's editor."""

from functools import partial
from typing import TYPE_CHECKING

from engine.domain.attachment import ATTACHMENTS
from engine.domain.item import REVIEW, Item
from engine.domain.run import StepType
from engine.errors import Unavailable, VocionError
from engine.text import visible
from vocion_tui.console import outside
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.panes import Panes
from vocion_tui.console.main.state import Mode

if TYPE_CHECKING:  # A text area is slow to import, so the first frame does without one.
    from engine.reviews.editing import Editor
    from vocion_tui.console.widgets.editor import EditorPane

MAX_IN_PLACE = 100_000  # Characters.
NOT_EDITABLE = "Only a waiting draft can be edited."
NO_OFFER = "No other text is on offer. `,` steps back to an earlier revision."


class Editing(Panes):
    _editor: "Editor | None" = None  # The engine's side of the reply that is being edited.
    _stand_ins: dict[str, str]  # A translation in the editor → the reply's own text.

    def _is_editing(self) -> bool:
        return self.state.mode is Mode.REPLY

    async def open_editor_pane(self, pane: "EditorPane", mode: Mode) -> None:
        self.editor_pane, self.state.mode, self.state.back = pane, mode, 0
        with self.app.batch_update():
            self.remove_class("-zoomed").add_class("-editing", f"-{mode}")
            await self.grid.mount(pane)
        self.set_focus(pane.area)
        self.draw(keep_place=False)

    async def close_editor_pane(self) -> None:
        pane, self.editor_pane, self._editor = self.editor_pane, None, None
        assert pane
        mode, self.state.mode, self.state.typed = self.state.mode, None, None
        self.show_plainly()
        await self.listing.refresh()
        self.remove_class("-editing", f"-{mode}")
        self.focus_pane(self.queue)
        await self.take_away(pane)

    @in_turn(lambda screen: screen.state.is_editable, NOT_EDITABLE)
    async def action_edit(self) -> None:
        await self.edit_in_place(await self.engine.editors.open(self.review.id))

    @in_turn(lambda screen: screen.state.is_question)
    async def action_answer(self) -> None:
        await self.edit_in_place(await self.engine.editors.open(self.review.id))

    async def edit_in_place(self, editor: "Editor", title: str = "", translated: str = "") -> None:
        """A `translated` text stands in for the reply. It is an edit only once it is changed."""
        from vocion_tui.console.widgets.editor import EditorPane

        if sum(map(len, editor.values.values())) > MAX_IN_PLACE:
            editor.abandon()
            self.say("This is too long to edit here.", "warn", "`E` opens it in $EDITOR.")
            return
        if not title:
            self.show_plainly()
            title = "Edit the arguments" if "arguments" in editor.values else "Edit"
            title = "Your answer" if self.review.step_type is StepType.ASK else title
        values, self._stand_ins = editor.values, {}
        if translated and "body" in values and not editor.typing:
            self._stand_ins = {visible(translated): values["body"]}
            values["body"] = visible(translated)
        self._editor, self.state.typed = editor, editor.typing
        await self.open_editor_pane(EditorPane(title, values), Mode.REPLY)

    def on_editor_pane_changed(self) -> None:
        if self._editor and self._take_typing():
            before = self.reply.shown
            self.draw()
            self.reply.reveal(before)
            self.start_worker(self._editor.save)

    def _take_typing(self) -> bool:
        """Hand the fields to the engine, if they have changed."""
        assert self._editor and self.editor_pane
        values = self.editor_pane.values
        if values.get("body") in self._stand_ins:
            values["body"] = self._stand_ins[values["body"]]
        if changed := values != self._editor.values:
            self._editor.type(values)
            self.state.typed = self._editor.typing
        return changed

    @in_turn(_is_editing, while_typing=True)
    async def action_keep_edit(self) -> None:
        await self.keep_edit()

    async def keep_edit(self) -> None:
        self._take_typing()
        if self._editor and await self._commit(self._editor):
            await self.close_editor_pane()

    @in_turn(_is_editing, while_typing=True)
    async def action_next_field(self, step: int) -> None:
        assert self.editor_pane
        self.editor_pane.next_field(step)

    @in_turn(_is_editing, while_typing=True)
    async def action_revert(self) -> None:
        assert self._editor and self.editor_pane
        self.editor_pane.fill(self._editor.proposed)
        self.say("Back to the agent's text.", advice="`ctrl+z` brings yours back.")

    @in_turn(_is_editing, while_typing=True)
    async def action_go_outside(self) -> None:
        assert self._editor and self.editor_pane
        self._take_typing()
        try:
            await self._editor.edit_in_file(partial(outside.edit_file, self.app))
        finally:
            self.editor_pane.fill(self._editor.values)
            self.state.typed = self._editor.typing
            self.draw()

    @in_turn(lambda screen: screen.state.is_editable, NOT_EDITABLE)
    async def action_edit_outside(self) -> None:
        editor = await self.engine.editors.open(self.review.id)
        try:
            await editor.edit_in_file(partial(outside.edit_file, self.app))
        finally:
            if await self._commit(editor):
                await self.listing.refresh()
            else:  # The text moves to the console's own editor, so that it is not lost.
                await self.edit_in_place(editor)

    async def _commit(self, editor: "Editor") -> bool:
        """Close the engine's editor, and say what became of the text. False if it is still open."""
        try:
            kept, before = await editor.close(), editor.opened_on
        except Unavailable as error:
            self.say(str(error), "bad", "The editor stays open.")
            return False
        except VocionError as error:
            self.say(str(error), "bad", "Your typing is kept.")
            return True
        now = await self.session.item(f"{REVIEW}{editor.review_id}")
        if kept and now and not now.is_open:
            said = "Edit kept, but the ticket moved on while you typed."
            self.say(said, "warn", "`u` on its new draft uses your text.")
        elif kept and kept.number > before.number + 1:
            self.say("Edit kept, but this reply changed while you typed.", "warn", "`,` shows how.")
        elif kept:
            # Flags and files that the edit has brought are new to the reviewer, and get their time.
            same_files = kept.edit.only(ATTACHMENTS) == before.edit.only(ATTACHMENTS)
            if set(kept.flags) <= set(before.flags) and same_files:
                self.reply.vouch(kept.hash, over=before.hash)
            self.say("Edit kept.", advice="`a` approves it.")
        return True

    @in_turn(lambda screen: screen.state.offer, NO_OFFER)
    async def action_use_offer(self) -> None:
        assert self.state.offer
        await self.use_text(self.review.id, self.state.offer.text)
        self.say("That is now the reply.", advice="`,` steps back to the text before.")

    async def use_text(self, review_id: int, body: str) -> None:
        await self.engine.editors.set_text(review_id, body)
        self.state.back = 0
        await self.listing.refresh(f"{REVIEW}{review_id}")

    @in_turn(lambda screen: screen.state.is_unanswered)
    async def action_write_by_hand(self) -> None:
        await self.write_by_hand(self.item)

    async def write_by_hand(self, item: Item, *, was_rejected: bool = False) -> None:
        assert item.ticket
        run = await self.engine.drafter.write_by_hand(item.ticket.id)
        await self.show_waiting(key := f"{REVIEW}{run.progress.review_id}")
        if not (self.state.item and self.state.item.key == key):
            raise VocionError(run.error or "This ticket's workflow did not stop for a review.")
        review_id = self.review.id

        async def bring_back() -> str:
            await self.use_text(review_id, item.revisions[-1].body)
            return "Undone: the rejected text is back in the reply."

        if was_rejected:
            self.state.undo.append(bring_back)
        await self.edit_in_place(await self.engine.editors.open(review_id))

    def on_unmount(self) -> None:
        if self._editor:
            self._editor.abandon()
