"""Approving, rejecting and undoing: one review, or those that are marked.

The engine's `bulk` is imported where it is used, because the first frame does without the engine.
"""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual import work

from engine.domain.call import Verdict
from engine.domain.item import REVIEW, Item
from engine.domain.queue import QueueView
from engine.domain.review import ReviewState
from engine.errors import Stale
from engine.text import plural
from engine.views import queue, reviews
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.answering import Answering
from vocion_tui.console.main.redrafting import Redrafting
from vocion_tui.console.main.translating import Translating
from vocion_tui.console.pages import approval, bars
from vocion_tui.console.rhythm import Undo
from vocion_tui.console.screens.dialogs import Choose, Confirm, Prompt

if TYPE_CHECKING:
    from engine.reviews.bulk import Result

NOT_PENDING = "Nothing here waits for a decision."
NOT_APPROVABLE = "Nothing to approve: only the latest revision of a waiting draft can be."
REJECTIONS = [
    ("No reply", "close it, and send nothing"),
    ("Redraft", "try again, with your reason as the note"),
    ("Write by hand", "start from an empty page"),
]


class Deciding(Answering, Translating, Redrafting):
    @in_turn(lambda screen: screen.state.is_approvable, NOT_APPROVABLE)
    async def action_approve(self) -> None:
        await self.approve(self.item)

    @in_turn(lambda screen: screen.state.is_approvable and screen.item.is_live)
    async def action_send_live(self) -> None:
        await self.approve(self.item)

    @in_turn(lambda screen: screen.state.is_question and not screen.state.revision.body.strip())
    async def action_want_answer(self) -> None:
        self.say("This question has no answer yet.", advice="`e` types it, then `a` gives it.")

    async def approve(self, item: Item, *, send: bool = False) -> None:
        """Approve exactly the revision that was read. Its calls wait out the undo window."""
        if not (item.review and self.has_read(item.review.hash, "Y" if send else "a")):
            return
        if send and (blocked := [call for call in item.calls if call.verdict is Verdict.BLOCK]):
            self.say(f"Not sent: {blocked[0].reason}", "bad")
            return
        if item.is_live:
            page = partial(approval.live_send, item, self.state.cannot_send)
            if not await self.app.ask(Confirm("Send this mail now?", page, "send it", danger=True)):
                return
        self.app.rhythm.decided()
        try:
            review = item.review
            await self.engine.reviews.approve(review.id, hash=review.hash, undoable=True, send=send)
        except Stale:
            self.say("Not approved: the draft has just changed. Read it again.", "warn")
        else:
            advice = "`z` undoes it for five seconds."
            if await self.holds_something_new(item):
                self.state.worth_saving, advice = item, f"`z` undoes it. {bars.SAVE_OFFER}"
            self.say(f"✓ {approval.summary(item)}.", "good", advice)
            self.app.rhythm.decided(self._offer_undo([item]))
        finally:
            await self.listing.refresh()

    @in_turn(lambda screen: screen.state.is_pending, NOT_PENDING)
    async def action_reject(self) -> None:
        item, review = self.item, self.review
        options = REJECTIONS if self.state.is_redraftable else [("Reject", "nothing more will run")]
        question = Choose(f"Reject: {review.title}", options, placeholder="Why? (optional)")
        if (answer := await self.app.ask(question)) is None:
            return
        choice, reason = answer
        if choice == 1:
            await self.redraft_on_request(review, reason)
            return
        await self.engine.reviews.reject(review.id, reason=reason, hash=review.hash)
        if choice == 2:
            await self.write_by_hand(item, was_rejected=True)
            return
        self.say(f"✗ Rejected: {approval.name(item)}.", advice="`z` undoes it.")
        self._offer_undo([item])
        await self.listing.refresh()

    @in_turn(lambda screen: screen.state.has_undo, "Nothing to undo.")
    async def action_undo(self) -> None:
        """Undo the selected decision if that is still possible, else the last thing done here."""
        if self.state.is_undoable:
            self.say(await self._take_back([self.item]))
        elif self.state.undo:
            self.say(await self.state.undo.pop()())
        else:  # It was rewritten before this console opened.
            self.say(await self.undo_rewrite(self.review.id))

    def _offer_undo(self, decided: list[Item]) -> Undo:
        """Call this once the decision has been announced."""
        self.state.undo.append(take_back := partial(self._take_back, decided))
        if review := decided[0].review:
            self._unsay_if_undone(self.message, review.id)
        return take_back

    @work
    async def _unsay_if_undone(self, said: Text, review_id: int) -> None:
        """Another process can undo it too."""
        seen = await self.reader.changed()
        while self.message is said:
            if (await reviews.get(self.reader, review_id)).state is ReviewState.PENDING:
                self.unsay(said)
            seen = await self.reader.changed(seen)

    async def _take_back(self, decided: list[Item]) -> str:
        from engine.reviews import bulk

        self.state.worth_saving = None
        undone, refusal = await bulk.undo(self.engine.reviews, decided)
        if refusal and not undone:
            raise refusal
        if self.state.view is QueueView.WAITING:  # A search stays as it is.
            await self.listing.refresh(undone[0].key)
        else:
            await self.show_waiting(undone[0].key)
        if len(decided) == 1:
            return f"Undone: {approval.name(undone[0])} is waiting again."
        return f"Undone: {len(undone):,} of {len(decided):,}. {refusal or ''}"

    @in_turn(lambda screen: screen.state.is_pending, NOT_PENDING)
    async def action_mark(self) -> None:
        from engine.reviews.bulk import MAX_AT_ONCE

        if self.item.key not in self.state.marks and len(self.state.marks) >= MAX_AT_ONCE:
            self.say(f"At most {MAX_AT_ONCE} can be marked at once.", "warn")
            return
        self.state.marks.symmetric_difference_update({self.item.key})
        await self.listing.select(by=1)
        self.draw()

    @in_turn(lambda screen: screen.state.lists_waiting, "Only waiting drafts can be marked.")
    async def action_mark_all(self) -> None:
        from engine.reviews.bulk import MAX_AT_ONCE

        marks, keys = self.state.marks, [key for key in self.queue.keys if key[0] == REVIEW]
        marks.symmetric_difference_update(set(marks) or keys[:MAX_AT_ONCE])
        if marks and len(keys) > MAX_AT_ONCE:
            self.say(f"Marked the first {MAX_AT_ONCE}, which is the most at once.")
        self.draw()

    @in_turn(lambda screen: screen.state.marks)
    async def action_approve_marked(self) -> None:
        from engine.reviews import bulk

        if not self.is_meant():
            return
        marked = await self._marked()
        ready = [item for item in marked if not bulk.obstacle(item)]
        counts = Counter(filter(None, map(bulk.obstacle, marked)))
        left_out = ", ".join(f"{count} {why}" for why, count in counts.items())
        if not ready:
            said = f"Each of these needs its own decision: {left_out}."
            self.say(said, "warn", "`esc` unmarks them.")
            return
        page = partial(approval.several, ready, left_out)
        if await self.app.ask(Confirm(f"Approve {plural(len(ready), 'draft')}?", page, "approve")):
            result = await bulk.approve(self.engine.reviews, ready, undoable=True)
            await self._report("✓ Approved", result, len(ready))

    @in_turn(lambda screen: screen.state.marks)
    async def action_reject_marked(self) -> None:
        from engine.reviews import bulk

        marked = [item for item in await self._marked() if item.is_pending]
        title = f"Reject {plural(len(marked), 'draft')}?"
        reason = await self.app.ask(Prompt(title, "Why? (optional)", "reject them"))
        if reason is not None:
            result = await bulk.reject(self.engine.reviews, marked, reason)
            await self._report("✗ Rejected", result, len(marked))

    async def _marked(self) -> list[Item]:
        keys = [key for key in self.queue.keys if key in self.state.marks]
        return [self.engine.reviews.judged(item) for item in await queue.items(self.reader, keys)]

    async def _report(self, did: str, result: "Result", count: int) -> None:
        done, refusal = result
        self.state.marks.clear()
        said = f"{did} {len(done)} of {count}. {refusal or ''}"
        self.say(said, "warn" if refusal else "good", "`z` undoes it." if done else "")
        if done:
            self.app.rhythm.decided(self._offer_undo(done))
        await self.listing.refresh()
