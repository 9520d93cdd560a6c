"""Attachments: looking at the customer's, and giving the reply some."""

import os

from engine.domain.item import REVIEW
from engine.domain.review import Revision
from engine.errors import BadInput
from vocion_tui.console.bindings import in_turn
from vocion_tui.console.main.panes import Panes
from vocion_tui.console.main.state import State
from vocion_tui.console.screens.dialogs import Choose

NONE_RECEIVED, NO_MAIL = "The customer attached nothing.", "Only a waiting mail can carry a file."


def _has_received(state: State) -> bool:
    messages = state.ticket.messages if state.ticket else ()
    return any(each.attachments and not each.outgoing for each in messages)


class Attaching(Panes):
    _last_folder = ""  # The next file is probably beside the last one.

    @in_turn(lambda screen: _has_received(screen.state), NONE_RECEIVED)
    async def action_attachments(self) -> None:
        from vocion_tui.console.screens.attachments import AttachmentsScreen

        await self.app.push_screen(AttachmentsScreen(self.ticket))

    @in_turn(lambda screen: screen.state.is_editable and screen.item.mail, NO_MAIL)
    async def action_attach(self) -> None:
        assert self.item.mail
        review_id, attached = self.review.id, self.item.mail.attachments
        options = [("Attach", "another file"), *(("Remove", str(each)) for each in attached)]
        chosen = await self.app.ask(Choose("Attachments", options)) if attached else (0, "")
        if not chosen:
            return
        if index := chosen[0]:
            await self.engine.attaching.detach(review_id, [name := attached[index - 1].name])
            said = f"Removed {name}."
        elif await self._ask_for_file(review_id):
            said = "Attached."
        else:
            return
        self.show_plainly()
        self.state.back = 0
        await self.listing.refresh(f"{REVIEW}{review_id}")
        self.say(said, advice="`&` attaches or removes another.")

    async def _ask_for_file(self, review_id: int) -> Revision | None:
        """A refused path is offered again, to be corrected."""
        from vocion_tui.console.screens.path_prompt import PathPrompt

        path, note = self._last_folder, ""
        while typed := await self.app.ask(PathPrompt("Attach a file", "attach", path, note)):
            try:
                revision = await self.engine.attaching.attach(review_id, [typed])
            except BadInput as error:
                path, note = typed, str(error)
                continue
            self._last_folder = typed.removesuffix(os.path.basename(typed))  # noqa: PTH119
            return revision
        return None
