"""Did a write to a remote mailbox happen? Neither Gmail nor IMAP takes an idempotency key."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.domain.call import Call
from engine.domain.mail import Mail, Receipt
from engine.errors import Uncertain
from engine.mail.keys import KEY_HEADER

if TYPE_CHECKING:
    from email.message import Message as Headers

SETTLE_SECONDS = 2.0  # For a write that was still on its way when its sender died.
CLOCK_SLACK = 60  # How far the server's clock may trail ours.


@dataclass(frozen=True, slots=True)
class Sighting:
    """A recent draft or sent message."""

    headers: "Headers"
    at: float
    receipt: Receipt

    @property
    def link(self) -> str:
        return self.receipt.link

    @property
    def sent(self) -> bool:
        return self.receipt.mode == "sent"

    @property
    def key(self) -> str:
        """It is empty unless we wrote it."""
        return self.header(KEY_HEADER).strip()

    def is_of(self, call: Call) -> bool:
        draft = call.mail and call.mail.mailbox_draft
        if draft and self.sent and draft.message_id == (self.header("Message-ID").strip() or None):
            return True  # It was sent as it lay there, by the server or by a person.
        # A mail program that edits a draft may keep either of the two.
        return any(call.key in self.header(name) for name in (KEY_HEADER, "Message-ID"))

    def may_be_of(self, call: Call) -> bool:
        """A new mail to the same person with no key may be ours, opened and saved again."""
        if KEY_HEADER in self.headers or self.at < call.started_at - CLOCK_SLACK:
            return False
        to = self.header("To").lower()
        return any(address in to for address in Mail.of(call.input).to.lower().split(", "))

    def header(self, name: str) -> str:
        return str(self.headers.get(name, ""))


async def recover(call: Call, look: Callable[[Call], Awaitable[list[Sighting]]]) -> Receipt | None:
    """The effect's receipt, or None for a draft that may be made again. A send never may."""
    for pause in (0, SETTLE_SECONDS):
        await asyncio.sleep(pause)
        seen = await look(call)
        if ours := next((each for each in seen if each.is_of(call)), None):
            return ours.receipt
    if not (mail := Mail.of(call.input)).draft:
        raise Uncertain(
            "The message is not in Sent, but may have left. A send is never repeated unasked."
        )
    if any(each.may_be_of(call) for each in seen):
        raise Uncertain(
            f"The mailbox holds a new message to {mail.to} that may be this draft, edited."
        )
    return None
