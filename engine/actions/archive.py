"""`mailbox.archive`: marking a ticket's finished mail as read, and archiving it."""

import asyncio

from engine.context import Context
from engine.domain.call import Call, Risk
from engine.domain.place import ARCHIVE_ACTION
from engine.mail import accounts, recovery
from engine.mail.mailboxes import Mailboxes
from engine.store import places
from engine.text import Json


class Archive:
    """It touches only the mail that `runs/tidying.py` gave to its run, whatever its input says."""

    name = ARCHIVE_ACTION
    description = "Archive a ticket's finished mail."
    risk: Risk = "write"
    schema: Json = {"type": "object"}

    def __init__(self, context: Context, mailboxes: Mailboxes) -> None:
        self._context, self._mailboxes = context, mailboxes

    def prepare(self, arguments: Json, *, reply: bool) -> Json:
        return arguments

    async def perform(self, call: Call) -> Json:
        wanted = await self._context.store.read(places.of_run, call.run_id)
        if not (wanted and accounts.wants_tidy(self._context.config)):
            return {"archived": 0}
        mailbox, answered = await self._mailboxes.current(), call.input.get("answered") is not False
        return {"archived": await mailbox.archive(wanted, answered=answered)}

    async def recover(self, call: Call) -> Json | None:
        """A repeat does only what is left, once a write that was still on its way has arrived."""
        await asyncio.sleep(recovery.SETTLE_SECONDS)
        return None
