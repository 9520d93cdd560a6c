"""A mailbox behind the Gmail API."""

from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import quote

from engine.config import Config
from engine.errors import Uncertain
from engine.mail.building import build
from engine.mail.gmail_api import Api, Missing, time_of
from engine.mail.gmail_quota import Purpose, reading_for
from engine.mail.parts import headers
from engine.mail.recovery import CLOCK_SLACK, Sighting, recover
from engine.records import Call
from engine.text import Json

MAX_LOOKS = 200  # Drafts and sent messages read in search of one lost write.
OLDER_LOOKS = 3  # Of each listing, those read although they seem older than the write.


class Gmail:
    def __init__(self, account: Json, config: Config) -> None:
        self.api = Api(account, config)
        self.account = account
        self._identity: Json | None = None

    async def close(self) -> None:
        await self.api.close()

    async def check(self) -> str:
        await self.api.get("drafts", maxResults=1)
        return f"Gmail, signed in as {(await self.identity())['user'] or 'the token holder'}"

    async def identity(self) -> Json:
        """The account's `user`, its default From, and the `aliases` that it may write from."""
        if self._identity is None:
            found = []
            with suppress(Missing):
                found = (await self.api.get("settings/sendAs")).get("sendAs", [])
            if not found:  # A stand-in for Gmail may have either of the two, or neither.
                with suppress(Missing, KeyError):
                    found = [{"sendAsEmail": (await self.api.get("profile"))["emailAddress"]}]

            def marked(flag: str) -> Json:
                return next((each for each in found if each.get(flag)), found[0] if found else {})

            self._identity = {
                "user": marked("isPrimary").get("sendAsEmail", ""),
                "address": marked("isDefault").get("sendAsEmail", ""),
                "aliases": [
                    each["sendAsEmail"]
                    for each in found
                    if each.get("verificationStatus") != "pending"
                ],
            }
        return self._identity

    async def labels(self) -> list[str]:
        found = []
        with suppress(Missing):
            found = (await self.api.get("labels")).get("labels", [])
        return sorted(label["name"] for label in found if label.get("type") != "system")

    def link(self, thread_id: str) -> str:
        """To the thread, because a draft's message id changes with each edit."""
        user = self.account.get("user")
        account = f"?authuser={quote(user)}" if user else ""
        return f"https://mail.google.com/mail/{account}#all/{thread_id}"

    async def deliver(self, call: Call) -> Json:
        raw = build(call, self.account["address"], self.account.get("name", ""))
        message = {"raw": urlsafe_b64encode(raw).decode()}
        if call.thread.thread_id:
            with suppress(Missing):  # The thread was deleted. The headers still name it.
                return await self._write(call, message | {"threadId": call.thread.thread_id})
        return await self._write(call, message)

    async def find(self, call: Call) -> Json | None:
        with reading_for(Purpose.DELIVERY):
            return await recover(call, self._look)

    async def drafts(self, since: float) -> list[Sighting]:
        seen, older = [], 0
        async for draft in self.api.each("drafts"):
            if found := await self.api.message(draft["message"]["id"]):
                message, raw = found
                result = self._result(message, draft["id"])
                seen.append(Sighting(headers(raw), time_of(message), result))
                older += time_of(message) < since
            if older >= OLDER_LOOKS:
                break
        return seen

    async def _write(self, call: Call, message: Json) -> Json:
        if not call.input["draft"]:
            return self._result(await self.api.post("messages/send", message))
        draft = await self.api.post("drafts", {"message": message})
        return self._result(draft.get("message", {}), draft.get("id"))

    def _result(self, message: Json, draft_id: str | None = None) -> Json:
        thread_id = message.get("threadId", "")
        ids = {"messageId": message.get("id"), "threadId": thread_id}
        return ids | {"link": self.link(thread_id)} | ({"draftId": draft_id} if draft_id else {})

    async def _look(self, call: Call) -> list[Sighting]:
        """The thread, then the newest drafts and Sent. Never a search, which trails writes."""
        drafts = {draft["message"]["id"]: draft["id"] async for draft in self.api.each("drafts")}

        async def in_thread() -> AsyncIterator[str]:
            if call.thread.thread_id:
                for message in reversed(await self.api.thread(call.thread.thread_id)):
                    if {"DRAFT", "SENT"} & set(message.get("labelIds", ())):
                        yield message["id"]

        async def drafted() -> AsyncIterator[str]:
            for message_id in drafts:
                yield message_id

        sent = (message["id"] async for message in self.api.each("messages", labelIds="SENT"))
        seen: dict[str, Sighting] = {}
        for listing in (in_thread(), drafted(), sent):
            older = 0
            async for message_id in listing:
                if message_id in seen or not (found := await self.api.message(message_id)):
                    continue
                message, raw = found
                mode = "sent" if "SENT" in message.get("labelIds", ()) else "draft"
                result = self._result(message, drafts.get(message_id)) | {"mode": mode}
                sighting = seen[message_id] = Sighting(headers(raw), time_of(message), result)
                if sighting.is_of(call):
                    return [sighting]
                if len(seen) >= MAX_LOOKS:
                    raise Uncertain(f"It is not among the {MAX_LOOKS} newest messages.")
                older += sighting.at < call.started_at - CLOCK_SLACK
                if older >= OLDER_LOOKS:
                    break
        return list(seen.values())
