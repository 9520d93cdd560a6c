"""A mailbox behind the Gmail API."""

from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from urllib.parse import quote

from msgspec.structs import replace

from engine.config import Config
from engine.domain.call import Call
from engine.domain.mail import Mail, Receipt
from engine.domain.place import Place
from engine.errors import Uncertain
from engine.mail.accounts import GmailAccount
from engine.mail.building import build
from engine.mail.gmail_api import GmailApi, Missing
from engine.mail.gmail_quota import Purpose, reading_for
from engine.mail.gmail_replies import GmailDraft, GmailMessage, GmailPage, GmailProfile, SendAs
from engine.mail.parts import headers
from engine.mail.recovery import CLOCK_SLACK, Sighting, recover

MAX_LOOKS = 200  # Drafts and sent messages read in search of one lost write.
OLDER_LOOKS = 3  # Of each listing, those read although they seem older than the write.
MAX_RECENT_SENT = 30  # Reading them must fit in the quota that a sync leaves.


class Gmail:
    def __init__(self, account: GmailAccount, config: Config) -> None:
        self.account, self.api = account, GmailApi(account, config)
        self._identified: GmailAccount | None = None

    async def close(self) -> None:
        await self.api.close()

    async def check(self) -> str:
        await self.api.get(GmailPage, "drafts", maxResults=1)
        return f"Gmail, signed in as {(await self.identify()).user or 'the token holder'}"

    async def identify(self) -> GmailAccount:
        """The account with its user, its default From and its aliases, as Gmail has them now."""
        if self._identified is None:
            senders = await self._senders()
            usable = (each for each in senders if each.verification_status != "pending")
            self._identified = replace(
                self.account,
                user=max(senders, key=lambda each: each.is_primary).send_as_email,
                address=max(senders, key=lambda each: each.is_default).send_as_email,
                aliases=tuple(each.send_as_email for each in usable if each.send_as_email),
            )
        return self._identified

    async def labels(self) -> list[str]:
        with suppress(Missing):
            page = await self.api.get(GmailPage, "labels")
            return sorted(label.name for label in page.labels if label.type != "system")
        return []

    def link(self, thread_id: str) -> str:
        """A link names the thread, because a draft's message id changes with each edit."""
        account = f"?authuser={quote(self.account.user)}" if self.account.user else ""
        return f"https://mail.google.com/mail/{account}#all/{thread_id}"

    async def deliver(self, call: Call, raw: bytes = b"") -> Receipt:
        """`raw` is the mail, if it has been built already."""
        raw = raw or build(call, self.account.address, self.account.name)
        if call.thread.thread_id:
            with suppress(Missing):  # The thread was deleted. The headers still name it.
                return await self._write(call, raw, {"threadId": call.thread.thread_id})
        return await self._write(call, raw, {})

    async def find(self, call: Call) -> Receipt | None:
        with reading_for(Purpose.DELIVERY):
            return await recover(call, self._look)

    async def recent(self, since: float) -> list[Sighting]:
        seen, older = [], 0
        async for draft in self.api.drafts():
            if sighting := await self._read(draft.message.id, draft.id):
                seen.append(sighting)
                older += sighting.at < since
            if older >= OLDER_LOOKS:
                break
        sent = await self.api.get(
            GmailPage, "messages", labelIds="SENT", maxResults=MAX_RECENT_SENT
        )
        with reading_for(Purpose.DELIVERY):  # A delivery waits for this.
            for message in sent.messages[:MAX_RECENT_SENT]:
                if sighting := await self._read(message.id):
                    if sighting.at < since:
                        break
                    seen.append(sighting)
        return seen

    async def archive(self, wanted: list[Place], *, answered: bool) -> int:
        """Gmail has no mark for answered mail. The support label stays on."""
        count, change = 0, {"removeLabelIds": ["INBOX", "UNREAD"]}
        for place in wanted:
            with suppress(Missing):
                await self.api.post(GmailMessage, f"messages/{place.id}/modify", change)
                count += 1
        return count

    async def _senders(self) -> tuple[SendAs, ...]:
        """A stand-in for Gmail may have the settings, the profile or neither."""
        with suppress(Missing):
            if senders := (await self.api.get(GmailPage, "settings/sendAs")).send_as:
                return senders
        with suppress(Missing):
            return (SendAs((await self.api.get(GmailProfile, "profile")).email_address),)
        return (SendAs(""),)

    async def _write(self, call: Call, raw: bytes, message: dict[str, str]) -> Receipt:
        if not Mail.of(call.input).draft:
            sent = await self.api.post_mail(GmailMessage, "messages/send", raw, message)
            return self._receipt(sent, sent=True)
        draft = await self.api.post_mail(GmailDraft, "drafts", raw, message)
        return self._receipt(draft.message, draft.id, sent=False)

    def _receipt(self, message: GmailMessage, draft_id: str = "", *, sent: bool) -> Receipt:
        link = self.link(message.thread_id)
        return Receipt("sent" if sent else "draft", link, message.id, message.thread_id, draft_id)

    async def _read(self, message_id: str, draft_id: str = "") -> Sighting | None:
        if not (message := await self.api.message(message_id)):
            return None
        receipt = self._receipt(message, draft_id, sent="SENT" in message.label_ids)
        return Sighting(headers(message.text), message.at, receipt)

    async def _look(self, call: Call) -> list[Sighting]:
        """Read the thread, then the newest drafts and Sent. A search would trail the write."""
        drafts = {draft.message.id: draft.id async for draft in self.api.drafts()}
        thread = await self.api.thread(call.thread.thread_id) if call.thread.thread_id else ()
        in_thread = [each.id for each in reversed(thread) if {"DRAFT", "SENT"} & {*each.label_ids}]
        sent = (message.id async for message in self.api.messages(labelIds="SENT"))
        seen: dict[str, Sighting] = {}
        for listing in (_each(in_thread), _each(drafts), sent):
            older = 0
            async for id in listing:
                if id in seen or not (sighting := await self._read(id, drafts.get(id, ""))):
                    continue
                if sighting.is_of(call):
                    return [sighting]
                seen[id] = sighting
                if len(seen) >= MAX_LOOKS:
                    raise Uncertain(f"It is not among the {MAX_LOOKS} newest messages.")
                older += sighting.at < call.started_at - CLOCK_SLACK
                if older >= OLDER_LOOKS:
                    break
        return list(seen.values())


async def _each(ids: Iterable[str]) -> AsyncIterator[str]:
    for id in ids:
        yield id
