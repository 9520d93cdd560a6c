"""Redrafting: on request, after a save, and for all that a save has made stale."""

from contextlib import suppress
from typing import TYPE_CHECKING

from textual.worker import get_current_worker

from engine.domain.item import REVIEW
from engine.domain.review import Review
from engine.errors import BadInput, Conflict
from engine.text import plural
from engine.views import queue
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.panes import Panes
from vocion_tui.console.main.state import Mode
from vocion_tui.console.screens.dialogs import Confirm, Prompt
from vocion_tui.console.text import dollars

if TYPE_CHECKING:
    from engine.workspace.version import Workspace

NOTE_HINT = "A note for the agent, such as: shorter; offer a replacement"
NOTE_UNREAD = "builtin is rule-based: only a language model reads a note."
NOT_A_REPLY = "Only a waiting reply to a ticket can be redrafted."


class Redrafting(Panes):
    @in_turn(lambda screen: screen.state.is_redraftable, NOT_A_REPLY)
    async def action_redraft(self) -> None:
        review, only_rules = self.review, NOTE_UNREAD if self.engine.models.only_builtin() else ""
        note = await self.app.ask(Prompt("Redraft", NOTE_HINT, "redraft", only_rules))
        if note is not None:
            await self.redraft_on_request(review, note)

    async def redraft_on_request(self, review: Review, note: str) -> None:
        async def restore() -> str:
            await self.engine.drafter.undo_redraft(review.id, review.revision)
            await self.listing.refresh(f"{REVIEW}{review.id}")
            return "Undone: the text from before the redraft is back."

        self.app.free_keys()
        await self._redraft(review.id, note=note, fresh=True)
        self.state.undo.append(restore)
        self.say("Redrafted.", advice="`,` steps back to the draft before, and `z` restores it.")

    async def redraft_after_save(self, before: "Workspace") -> None:
        """Redraft the selected item, if a save has made it stale. A newer save cancels this."""
        state, item, staleness = self.state, self.state.item, self.engine.staleness
        if staleness.is_ignored(before):
            said = "Saved, but only a language model reads instructions."
            self.say(said, "warn", "builtin fills the template block.")
        if not (item and item.review and item.is_pending and state.is_redraftable):
            return
        if state.mode is Mode.REPLY or not await staleness.is_stale(item):
            return
        if typo := staleness.typo(state.skill_files):
            self.say(f"Not redrafted: {typo}", "warn")
        else:
            await self._redraft(item.review.id, fresh=False)

    @in_turn(lambda screen: screen.state.counts.stale, "No draft is stale.")
    async def action_redraft_stale(self) -> None:
        engine, state = self.engine, self.state
        if typo := engine.staleness.typo(state.skill_files):
            raise BadInput(f"Not redrafted: {typo}")
        ids = await queue.stale(self.reader)
        calls, cost = await engine.staleness.estimate(ids)
        body = (
            f"About {plural(calls, 'model call')}, {dollars(cost)}.\n\n"
            "A draft that you have edited keeps your text, and is offered the new one."
        )
        drafts = plural(len(ids), "stale draft")
        if not await self.app.ask(Confirm(f"Redraft {drafts}?", body, "redraft")):
            return
        self.app.free_keys()
        if state.batch:
            state.batch.cancel()
        state.batch, workspace, done = get_current_worker(), engine.workspace, 0
        try:
            for review_id in ids:
                if engine.workspace is not workspace:
                    break
                if review_id in state.redrafts:
                    continue
                self.say(f"Redrafting {done + 1:,} of {len(ids):,}…", advice="`esc` stops.")
                with suppress(Conflict):  # It was decided meanwhile.
                    await self._redraft(review_id, fresh=False)
                    done += 1
            self.say(f"Redrafted {done:,} of {drafts}.", "good")
        finally:
            if state.batch is get_current_worker():
                state.batch = None

    async def _redraft(self, review_id: int, *, note: str = "", fresh: bool) -> None:
        """It takes over from any earlier redraft of the same review."""
        state, worker = self.state, get_current_worker()
        if earlier := state.redrafts.get(review_id):
            earlier.cancel()
        state.redrafts[review_id] = worker
        key, before = f"{REVIEW}{review_id}", self.reply.shown
        selected = bool(state.item and state.item.key == key)
        if selected:
            state.trace = None
            self.draw_soon()
        try:
            await self.engine.drafter.redraft(review_id, note=note, fresh=fresh)
            if selected:
                del state.redrafts[review_id]
                await self.listing.reread()
                if not fresh and state.item and state.item.key == key:
                    self.reply.reveal(before)
        finally:
            if state.redrafts.get(review_id) is worker:
                del state.redrafts[review_id]
                self.draw_soon()
