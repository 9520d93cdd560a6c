"""Rewriting the reply on screen with a language model."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.worker import get_current_worker

from engine.domain.item import REVIEW, Item
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.intent import Intent
from vocion_tui.console.main.state import Writing
from vocion_tui.console.pages import approval
from vocion_tui.console.screens.dialogs import Menu, Prompt

NOT_A_REPLY = "Only a waiting reply to a ticket can be rewritten."
NOTE, EXPAND, TRANSLATE = "As I say…", "From a few words…", "For the customer"
# A key, a name and a meaning. No word begins with `W` and one of these keys.
CHANGES = [
    ("s", "Shorter", "cut filler, but no answer"),
    ("w", "Warmer", "friendlier, with the same facts"),
    ("f", "More formal", "and still plain"),
    ("g", "Fix the grammar", "and change nothing else"),
    ("n", NOTE, "a note of your own"),
    ("x", EXPAND, "expand them into a whole reply"),
    ("c", TRANSLATE, "translate it into their language"),
]
NOTE_HINT = "Such as: offer a replacement, and leave out the link"
EXPAND_HINT = "Such as: yes, refund, 5 days"


class Rewriting(Intent):
    @in_turn(lambda screen: screen.state.is_redraftable, NOT_A_REPLY)
    async def action_rewrite(self) -> None:
        item, rewriter = self.item, self.engine.drafter.rewriter
        if not self.is_meant():
            return
        rewriter.require_model(item)
        if self.state.writing or self.state.drafting:
            self.say("The model is still writing this reply.", "warn", "`esc` stops it.")
            return
        self.state.back = 0
        self.show_plainly()
        self.draw()
        if (picked := await self.app.ask(Menu("Rewrite the reply", CHANGES))) is None:
            return
        name = CHANGES[picked[0]][1]
        if name == TRANSLATE:
            await self.translate_for_customer(item)
        elif name == EXPAND:
            if words := await self.app.ask(Prompt("Write from a few words", EXPAND_HINT, "write")):
                await self._rewrite(item, "Writing", partial(rewriter.expand, words=words))
        else:
            question = partial(Prompt, "Rewrite the reply", NOTE_HINT, "rewrite")
            if note := await self.app.ask(question()) if name == NOTE else name:
                await self._rewrite(item, "Rewriting", partial(rewriter.rewrite, note=note))

    async def translate_for_customer(self, item: Item) -> None:
        translate = self.engine.drafter.rewriter.translate_reply
        await self._rewrite(item, "Translating", translate, "Translated for", "`l` reads it back. ")

    async def _rewrite(
        self,
        item: Item,
        doing: str,
        change: Callable[..., Awaitable[object]],
        did: str = "Rewrote the reply to",
        advice: str = "",
    ) -> None:
        """`change` is a method of the engine's rewriter. Keys go on working while it runs."""
        assert item.review
        state, review = self.state, item.review
        writing = state.rewrites[review.id] = Writing(get_current_worker(), doing)

        def arrived(text: str) -> None:
            writing.text = text
            self.draw_soon()

        self.say("")  # "`a` approves it", said of an edit, no longer holds.
        self.app.free_keys()
        self.show_plainly()
        self.draw(keep_place=False)
        try:
            await change(review.id, hash=review.hash, on_text=arrived)
            state.undo.append(partial(self.undo_rewrite, review.id))
            await self.listing.reread()
        finally:
            if state.rewrites.get(review.id) is writing:
                del state.rewrites[review.id]
            self.draw_soon()
        self.draw(keep_place=not (state.item and state.item.key == item.key))
        self.say(f"{did} {approval.name(item)}.", advice=f"{advice}`z` undoes it.")

    async def undo_rewrite(self, review_id: int) -> str:
        await self.engine.drafter.rewriter.undo(review_id)
        await self.listing.refresh(f"{REVIEW}{review_id}")
        return "Undone: the text from before is back."
