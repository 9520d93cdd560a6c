"""A mailbox behind IMAP, with SMTP for live sends."""

from urllib.parse import quote

from engine.config import Config
from engine.domain.call import Call
from engine.domain.mail import Mail, Receipt
from engine.domain.place import Place
from engine.errors import Unavailable, VocionError
from engine.mail import imap_places, smtp
from engine.mail.accounts import ImapAccount
from engine.mail.building import build
from engine.mail.imap_session import ARCHIVE, DRAFTS, SENT, ImapSession
from engine.mail.login import Login
from engine.mail.recovery import Sighting, recover


class Imap:
    def __init__(self, account: ImapAccount, config: Config) -> None:
        self.account, self.login = account, Login(account, config)
        self.session = ImapSession(self.login)

    async def close(self) -> None:
        self.session.close()

    async def check(self) -> str:
        drafts = await self.session.run(_drafts)
        sent = await self.session.run(ImapSession.special, SENT)
        notes = "" if sent else "; your own answers are not seen until you give --sent-folder"
        if self.account.folders.archive:  # This checks its name.
            await self.session.run(ImapSession.special, ARCHIVE)
        if not self.account.smtp:
            notes += "; there is no SMTP server, so it cannot send"
        else:
            try:
                await smtp.check(self.login)
            except Unavailable as error:  # Drafts do without, and many networks block its port.
                notes += f"; live sends will wait: {str(error).rstrip('.')}"
        where = f"{self.account.user} at {self.account.imap.host}"
        if self.account.imap_user != self.account.user:
            where += f", in the shared mailbox {self.account.imap_user}"
        return f"{self.account.label}, signed in as {where}; drafts go to {drafts}{notes}"

    async def identify(self) -> ImapAccount:
        """IMAP tells nothing about its user."""
        return self.account

    async def labels(self) -> list[str]:
        return await self.session.run(ImapSession.folders)

    async def deliver(self, call: Call) -> Receipt:
        """Make a draft. A live send goes through `live_sends.py`, which uses the next two."""
        raw = build(call, self.account.address, self.account.name)
        return await self.session.run(self._draft, raw)

    async def submit(self, mail: Mail, raw: bytes) -> None:
        await smtp.send(self.login, mail.sender or self.account.address, mail.recipients, raw)

    async def file(self, call: Call, raw: bytes | None) -> Receipt:
        """Keep a copy of a mail that has left in Sent, unless one is there already."""
        return await self.session.run(self._file, call, raw)

    async def find(self, call: Call) -> Receipt | None:
        return await recover(call, lambda call: self.recent(call.started_at))

    async def recent(self, since: float) -> list[Sighting]:
        return await self.session.run(self._look, since)

    async def archive(self, wanted: list[Place], *, answered: bool) -> int:
        flags = ["\\Seen", "\\Answered"] if answered else ["\\Seen"]
        return await self.session.run(imap_places.archive, wanted, flags)

    def _draft(self, session: ImapSession, raw: bytes) -> Receipt:
        receipt = self._receipt(session, _drafts(session), sent=False)
        session.append(receipt.folder, raw, ["\\Draft", "\\Seen"])
        return receipt

    def _file(self, session: ImapSession, call: Call, raw: bytes | None) -> Receipt:
        if not (folder := session.special(SENT)):
            raise VocionError("The mailbox has no Sent folder.")
        # Microsoft files it too, but in the mailbox of the person who signed in.
        is_filed = session.is_gmail() or (
            self.account.oauth and self.account.imap_user == self.account.user
        )
        if not is_filed and not any(
            each.is_of(call) for each in self._look(session, call.started_at)
        ):
            if raw is None:
                raise VocionError("Its draft has changed since it left.")
            session.append(folder, raw, ["\\Seen"])
        return self._receipt(session, folder, sent=True)

    def _look(self, session: ImapSession, since: float) -> list[Sighting]:
        """Headers are fetched, not searched: not every server indexes ours, or does so at once."""
        seen: list[Sighting] = []
        for flag in (DRAFTS, SENT):
            if folder := session.special(flag):
                receipt = self._receipt(session, folder, sent=flag == SENT)
                heads = session.heads(folder, since=since)
                seen += (Sighting(head.headers, head.at, receipt) for head in heads)
        return seen

    def _receipt(self, session: ImapSession, folder: str, *, sent: bool) -> Receipt:
        user = quote(self.account.imap_user)
        link = f"imap://{user}@{self.account.imap.host}/{quote(folder)}"
        if session.is_gmail():
            link = f"https://mail.google.com/mail/?authuser={user}#{'sent' if sent else 'drafts'}"
        return Receipt("sent" if sent else "draft", link, folder=folder)


def _drafts(session: ImapSession) -> str:
    if folder := session.special(DRAFTS):
        return folder
    raise VocionError(
        "The mailbox shows no Drafts folder. Name it with --drafts-folder when you connect or,"
        " in Gmail, turn on Settings > Labels > Drafts > Show in IMAP."
    )
