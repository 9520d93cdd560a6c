"""Sending a mail, new or from a mailbox draft, so that it is in Sent once and its draft is gone.

Over SMTP that takes three writes. An empty file notes that the first has happened, so that the
other two are made up for after a crash. The mail itself is never handed over twice.
"""

import asyncio
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from engine.disk import write_private
from engine.domain.call import Call
from engine.domain.mail import Mail, Receipt
from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail import building, draft_finding, draft_text, recovery
from engine.mail.draft_finding import FoundDraft, WantedDraft
from engine.mail.gmail import Gmail
from engine.mail.gmail_api import Missing
from engine.mail.gmail_replies import GmailMessage
from engine.mail.imap import Imap
from engine.mail.keys import KEY_HEADER
from engine.mail.mailboxes import Mailbox, Mailboxes

CHANGED = "The draft changed after it was shown, so nothing was sent. Sending again shows it anew."
GONE = "The draft is no longer in the mailbox, so nothing was sent."
SENT_ELSEWHERE = "Your mail client had sent it already, so it was not sent again."
NO_COPY = "Sent, but no copy could be put in the Sent folder."
STILL_THERE = "Sent, but its draft could not be removed. Delete it, and do not send it again."


class LiveSends:
    """`send` and `find` keep the promises of `Action.perform` and `Action.recover`."""

    def __init__(self, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes

    async def draft(self, wanted: WantedDraft) -> FoundDraft | None:
        """A draft as it now stands. One from before a mailbox was connected is still a file."""
        mailbox = await self._mailboxes.current()
        found = await draft_finding.among_files(self._mailboxes.folder / "drafts", wanted)
        if not found and isinstance(mailbox, Gmail):
            return await draft_finding.in_gmail(mailbox, wanted)
        if not found and isinstance(mailbox, Imap):
            return await draft_finding.over_imap(mailbox, wanted)
        return found

    async def send(self, call: Call) -> Receipt:
        mail, mailbox = Mail.of(call.input), await self._mailboxes.current()
        if isinstance(mailbox, Imap) and (filed := await _sent_elsewhere(mailbox, call)):
            return await self._finish(call, replace(filed, note=SENT_ELSEWHERE))
        draft = await self._draft_of(call)
        if mail.mailbox_draft and not (draft and draft.hash == mail.mailbox_draft.hash):
            raise VocionError(CHANGED if draft else GONE)
        if draft and isinstance(mailbox, Gmail):
            receipt = await _send_draft(mailbox, call, draft)
            return receipt if await _is_removed(draft) else replace(receipt, note=STILL_THERE)
        if not isinstance(mailbox, Imap):
            return await mailbox.deliver(call)
        raw = _bytes(mailbox, call, draft)
        await mailbox.submit(mail, draft_text.to_send(raw, {"Bcc": ""}))
        await asyncio.to_thread(_touch, self._mark(call))
        try:
            return await self._finish(call)
        except Unavailable as error:
            raise Uncertain(str(error)) from error

    async def find(self, call: Call) -> Receipt | None:
        if self._mark(call).exists():
            await asyncio.sleep(recovery.SETTLE_SECONDS)  # Its copy may still be on its way.
            return await self._finish(call)
        receipt = await (await self._mailboxes.current()).find(call)
        return receipt and await self._finish(call, receipt)

    async def confirm(self, call: Call) -> None:
        """A person has seen that the mail left. The mailbox is tidied as far as it can be now."""
        with suppress(VocionError):
            await self._finish(call)

    async def _finish(self, call: Call, filed: Receipt | None = None) -> Receipt:
        """The mail has left. Repeat this for as long as it raises `Unavailable`."""
        try:
            mailbox = await self._mailboxes.current()
            shown, draft = Mail.of(call.input).mailbox_draft, None
            if shown and not shown.gmail_id:
                draft = await self._draft_of(call, has_left=True)
                draft = draft if draft and draft.hash == shown.hash else None
            receipt = filed or await _file(mailbox, call, draft)
            if draft and not await _is_removed(draft):
                receipt = replace(receipt, note=STILL_THERE)
        except (Unavailable, Uncertain) as error:
            said = f"The mail has left, but the mailbox is yet to be tidied. {error}"
            raise Unavailable(said) from error
        self._mark(call).unlink(missing_ok=True)
        return receipt

    async def _draft_of(self, call: Call, *, has_left: bool = False) -> FoundDraft | None:
        mail = Mail.of(call.input)
        made = mail.mailbox_draft
        return await self.draft(WantedDraft(made, mail, call.thread, has_left)) if made else None

    def _mark(self, call: Call) -> Path:
        return self._mailboxes.folder / "left" / call.key


def _bytes(mailbox: Gmail | Imap, call: Call, draft: FoundDraft | None) -> bytes:
    account = mailbox.account
    if draft is None:
        return building.build(call, account.address, account.name)
    sender = Mail.of(call.input).sender or account.address
    headers = {KEY_HEADER: call.key, "Message-ID": building.message_id(call.key, sender)}
    if draft.is_file or not Mail.of(call.input).sender:
        headers["From"] = building.author(sender, account.name)
    return draft_text.to_send(draft.raw, headers)


async def _sent_elsewhere(mailbox: Imap, call: Call) -> Receipt | None:
    """A mail program may send a draft and still leave it in Drafts. Gmail's own never does."""
    if not (draft := Mail.of(call.input).mailbox_draft):
        return None
    sent = (each for each in await mailbox.recent(draft.at) if each.sent)
    return next((each.receipt for each in sent if each.is_of(call) or each.key == draft.key), None)


async def _send_draft(mailbox: Gmail, call: Call, draft: FoundDraft) -> Receipt:
    """Gmail is given the bytes that were shown, so an edit at the last moment cannot go out."""
    raw = _bytes(mailbox, call, draft)
    if draft.is_file:
        return await mailbox.deliver(call, raw)
    thread = {"threadId": draft.thread_id}
    try:
        sent = await mailbox.api.post_mail(
            GmailMessage, "drafts/send", raw, thread, id=draft.gmail_id
        )
    except Missing:
        raise VocionError(GONE) from None
    return Receipt("sent", mailbox.link(sent.thread_id), sent.id, sent.thread_id)


async def _file(mailbox: Mailbox, call: Call, draft: FoundDraft | None) -> Receipt:
    if not isinstance(mailbox, Imap):  # Gmail files what it sends.
        return Receipt("sent", "")
    is_lost = Mail.of(call.input).mailbox_draft and not draft
    try:
        return await mailbox.file(call, None if is_lost else _bytes(mailbox, call, draft))
    except (Unavailable, Uncertain):
        raise
    except VocionError:
        return Receipt("sent", "", note=NO_COPY)


async def _is_removed(draft: FoundDraft) -> bool:
    try:
        if draft.remove:
            await draft.remove()
    except (Unavailable, Uncertain):
        raise
    except (VocionError, OSError):
        return False
    return True


def _touch(mark: Path) -> None:
    with suppress(OSError):  # A full disk must not turn a mail that has left into a failure.
        mark.parent.mkdir(parents=True, exist_ok=True)
        write_private(mark, b"")
