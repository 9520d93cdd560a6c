"""Reading a ticket and its reply in the operator's language, and typing in it."""

from textual.worker import get_current_worker

from engine.errors import VocionError
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.editing import Editing
from vocion_tui.console.main.rewriting import Rewriting
from vocion_tui.console.main.state import Mode

NO_TICKET = "Only a ticket and its reply can be translated."


class Translating(Editing, Rewriting):
    @in_turn(lambda screen: screen.state.translation)
    async def action_end_translation(self) -> None:
        self.show_plainly()

    @in_turn(lambda screen: screen.state.ticket, NO_TICKET)
    async def action_translate(self) -> None:
        state, item, rewriter = self.state, self.item, self.engine.drafter.rewriter
        if state.translating or not self.is_meant():
            return
        rewriter.require_model(item)
        self.show_plainly()
        state.back, state.translating = 0, get_current_worker()
        self.app.free_keys()
        self.draw(keep_place=False)
        try:  # Moving on, opening the editor and a new revision all cancel this.
            state.translation = await rewriter.translation(item)
        finally:
            if state.translating is get_current_worker():
                state.translating = None
                self.draw_ticket(keep_place=False)
                self.draw(keep_place=False)
        typing = f" `e` types in {state.translation.language}." if state.is_redraftable else ""
        self.say("", advice=f"`l` shows the original.{typing}")

    @in_turn(lambda screen: screen.state.translation and screen.state.is_redraftable)
    async def action_edit_translation(self) -> None:
        from engine.agents import signatures

        translation, item = self.state.translation, self.item
        assert translation and item.run
        text, signature = translation.reply, item.run.plan.signature
        if signatures.has(item.revisions[-1].body, signature):
            text = signatures.put_on(text, signature)
        title = f"Edit in {translation.language}, to be translated"
        await self.edit_in_place(await self.engine.editors.open(self.review.id), title, text)

    @in_turn(lambda s: s.state.translation and s.state.mode is Mode.REPLY, while_typing=True)
    async def action_keep_and_translate(self) -> None:
        """The typing is kept first, so a translation that fails loses none of it."""
        key, before = self.item.key, self.item.revisions[-1]
        await self.keep_edit()
        item = self.state.item
        if self.editor_pane or not (item and item.key == key and item.is_open):
            return
        if item.revisions[-1].body not in (before.body, before.draft):
            try:
                await self.translate_for_customer(item)
            except VocionError as error:
                advice = "Your text is kept, untranslated. `W` then `c` tries again."
                self.say(str(error), "bad", advice)
