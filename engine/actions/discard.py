"""`mailbox.discard`: deleting a mailbox draft of ours, as long as it is what was looked at."""

import asyncio
from contextlib import suppress

from engine.context import Context
from engine.domain.call import Call, Risk
from engine.domain.mail import MAILBOX_DRAFT, Mail, MailboxDraft
from engine.errors import BadInput, VocionError
from engine.mail import recovery
from engine.mail.mailboxes import Mailboxes
from engine.store import calls
from engine.text import Json

CHANGED = "The draft was changed in your mail client, so it is not deleted."


class Discard:
    name = "mailbox.discard"
    description = "Delete an unsent mailbox draft."
    risk: Risk = "write"
    schema: Json = {"type": "object"}

    def __init__(self, context: Context, mailboxes: Mailboxes) -> None:
        self._context, self._mailboxes = context, mailboxes

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        """A person's choice comes with its arguments approved, so only others get here."""
        raise BadInput("Only a person can delete a draft, from its reminder.")

    async def perform(self, call: Call) -> Json:
        # Most commands need no mail library.
        from engine.mail.draft_finding import WantedDraft
        from engine.mail.gmail import Gmail
        from engine.mail.gmail_api import Missing
        from engine.mail.live_sends import LiveSends

        draft = MailboxDraft.of(call.input[MAILBOX_DRAFT])
        assert draft
        for made in await self._context.store.read(calls.with_keys, [draft.key]):
            wanted = WantedDraft(draft, Mail.of(made.input), made.thread, has_left=True)
            if not (found := await LiveSends(self._mailboxes).draft(wanted)):
                break
            if found.hash != draft.hash:
                raise VocionError(CHANGED)
            if found.remove:
                await found.remove()
            elif isinstance(mailbox := await self._mailboxes.current(), Gmail):
                with suppress(Missing):
                    await mailbox.api.delete(f"drafts/{found.gmail_id}")
            return {"deleted": 1}
        return {"deleted": 0}

    async def recover(self, call: Call) -> Json | None:
        """A repeat finds nothing to do, once a write that was still on its way has arrived."""
        await asyncio.sleep(recovery.SETTLE_SECONDS)
        return None
