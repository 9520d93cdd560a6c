"""Sending one mail from here, and choosing whom a reply goes to."""

from functools import partial

from engine.domain.call import Verdict
from engine.domain.item import Item
from engine.errors import Conflict
from engine.text import one_line
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.deciding import Deciding
from vocion_tui.console.pages import approval
from vocion_tui.console.rhythm import SEEN_SECONDS, Doubt
from vocion_tui.console.screens.dialogs import Confirm

NOTHING_TO_SEND = "There is no waiting reply and no unsent draft to send."
NOBODY_ELSE = "Only a waiting reply to a mail with other people on it can go to all."


class ConfirmDraft(Confirm):
    """It opens once the mailbox has answered, so a key may have come before it was there."""

    def doubt(self) -> Doubt | None:
        seen_at = self.body.whole_at if self.body else None
        is_early = seen_at is None or self.rhythm.at - seen_at < SEEN_SECONDS
        return super().doubt() or (Doubt.HURRIED if is_early else None)


class Sending(Deciding):
    @in_turn(lambda screen: screen.state.is_sendable and not screen.state.allows_sending)
    async def action_send_unannounced(self) -> None:
        """The footer does not offer the key, but pressing it says how to allow sending."""
        await self._send()

    @in_turn(lambda screen: screen.state.is_sendable, NOTHING_TO_SEND)
    async def action_send(self) -> None:
        await self._send()

    async def _send(self) -> None:
        if self.state.is_approvable:
            await self.approve(self.engine.reviews.as_sent(self.item), send=True)
        elif self.is_meant():
            await self._send_mailbox_draft(self.item)

    async def _send_mailbox_draft(self, item: Item) -> None:
        drafts = self.engine.mailbox_drafts
        self.say("Reading the draft in the mailbox…")
        shown = await drafts.show(item)
        self.unsay(self.message)
        if shown.call.verdict is Verdict.BLOCK:
            raise Conflict(f"{shown.call.action} is blocked: {shown.call.reason}")
        page = partial(approval.mailbox_draft, shown)
        if not await self.app.ask(
            ConfirmDraft("Send this draft now?", page, "send it", danger=True)
        ):
            return
        run = await drafts.send(shown, undoable=True)

        async def take_back() -> str:
            await drafts.undo(run.id)
            await self.listing.refresh(item.key)
            return "Undone: the draft stays in the mailbox, unsent."

        self.state.undo.append(take_back)
        self.app.rhythm.decided(take_back)
        said = f"✓ Sending the draft to {one_line(shown.mail.to, 60)}."
        self.say(said, "good", "`z` undoes it for five seconds.")
        await self.listing.refresh()

    @in_turn(lambda screen: screen.state.has_others, NOBODY_ELSE)
    async def action_switch_recipients(self) -> None:
        everyone = not self.item.is_reply_to_all
        await self.engine.editors.reply_to(self.review.id, everyone=everyone)
        self.state.back = 0
        await self.listing.refresh()
        whom = "everyone on the mail" if everyone else "the sender only"
        self.say(f"This reply goes to {whom}.", advice="`~` switches back.")

    @in_turn(lambda screen: screen.state.quote, "This reply quotes nothing.")
    async def action_fold_quote(self) -> None:
        self.state.shows_quote = not self.state.shows_quote
        self.draw()
        if self.state.shows_quote:
            self.reply.reveal_quote()
