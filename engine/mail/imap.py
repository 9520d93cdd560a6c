"""A mailbox behind IMAP, with SMTP for live sends."""

from contextlib import suppress
from urllib.parse import quote

from engine.errors import Unavailable, VocionError
from engine.mail import smtp
from engine.mail.building import build
from engine.mail.imap_session import DRAFTS, SENT, Session
from engine.mail.recovery import Sighting, recover
from engine.records import Call
from engine.text import Json


class Imap:
    def __init__(self, account: Json) -> None:
        self.session = Session(account)
        self.account = account

    async def close(self) -> None:
        self.session.close()

    async def check(self) -> str:
        drafts = await self.session.run(_drafts)
        sent = await self.session.run(Session.special, SENT)
        notes = "" if sent else "; it has no Sent folder, so your own answers are not seen"
        if "smtp" not in self.account:
            notes += "; there is no SMTP server, so it cannot send"
        else:
            try:
                await smtp.check(self.account)
            except Unavailable as error:  # Drafts do without, and many networks block its port.
                notes += f"; live sends will wait: {str(error).rstrip('.')}"
        where = f"{self.account['user']} at {self.session.server.host}"
        return f"IMAP, signed in as {where}; drafts go to {drafts}{notes}"

    async def identity(self) -> Json:
        """IMAP tells nothing about its user."""
        return {}

    async def labels(self) -> list[str]:
        return await self.session.run(Session.folders)

    async def deliver(self, call: Call) -> Json:
        raw = build(call, self.account["address"], self.account.get("name", ""))
        if call.input["draft"]:
            return await self.session.run(self._draft, raw)
        everyone = ", ".join(filter(None, (call.input["to"], call.input.get("cc"))))
        recipients = list(dict.fromkeys(everyone.split(", ")))
        await smtp.send(self.account, recipients, raw)
        with suppress(VocionError):  # It has left, with or without a copy.
            return await self.session.run(self._file, call, raw)
        return {"note": "Sent, but no copy could be put in the Sent folder."}

    async def find(self, call: Call) -> Json | None:
        return await recover(call, lambda call: self.session.run(self._look, call))

    async def drafts(self, since: float) -> list[Sighting]:
        return await self.session.run(self._sightings, DRAFTS, since)

    def _draft(self, session: Session, raw: bytes) -> Json:
        result = self._result(session, folder := _drafts(session), "draft")
        session.append(folder, raw, ["\\Draft", "\\Seen"])
        return result

    def _file(self, session: Session, call: Call, raw: bytes) -> Json:
        """Keep a copy in Sent, unless the SMTP server does."""
        if not (folder := session.special(SENT)):
            raise VocionError("The mailbox has no Sent folder.")
        if not session.is_gmail() and not any(s.is_of(call) for s in self._look(session, call)):
            session.append(folder, raw, ["\\Seen"])
        return self._result(session, folder, "sent")

    def _look(self, session: Session, call: Call) -> list[Sighting]:
        since = call.started_at
        return self._sightings(session, DRAFTS, since) + self._sightings(session, SENT, since)

    def _sightings(self, session: Session, flag: str, since: float) -> list[Sighting]:
        """Headers are fetched, not searched: not every server indexes ours, or does so at once."""
        if not (folder := session.special(flag)):
            return []
        result = self._result(session, folder, "draft" if flag == DRAFTS else "sent")
        return [Sighting(h.headers, h.at, result) for h in session.heads(folder, since=since)]

    def _result(self, session: Session, folder: str, mode: str) -> Json:
        user = quote(self.account["user"])
        link = f"imap://{user}@{session.server.host}/{quote(folder)}"
        if session.is_gmail():
            view = "drafts" if mode == "draft" else "sent"
            link = f"https://mail.google.com/mail/?authuser={user}#{view}"
        return {"mode": mode, "link": link, "folder": folder}


def _drafts(session: Session) -> str:
    if folder := session.special(DRAFTS):
        return folder
    raise VocionError(
        "The mailbox shows no Drafts folder. Create one or, in Gmail, turn on"
        " Settings > Labels > Drafts > Show in IMAP."
    )
