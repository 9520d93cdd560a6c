"""Which mailbox is live. Its address and its credential never come from the workspace."""

import asyncio
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol, cast

from engine.config import Config
from engine.context import Context
from engine.domain.call import Call
from engine.domain.mail import Receipt
from engine.domain.place import Place
from engine.errors import BadInput, Conflict, Unavailable
from engine.mail import accounts, sizes
from engine.mail.accounts import Account, GmailAccount, ImapAccount
from engine.mail.addresses import comparable, is_address
from engine.mail.local import LocalDrafts
from engine.mail.recovery import Sighting
from engine.workspace.models import Source

if TYPE_CHECKING:
    from engine.mail.gmail import Gmail
    from engine.mail.imap import Imap

GMAIL_URL = "https://gmail.googleapis.com"


class Mailbox(Protocol):
    """`deliver` and `find` keep the promises of `Action.perform` and `Action.recover`."""

    async def deliver(self, call: Call) -> Receipt: ...

    async def find(self, call: Call) -> Receipt | None: ...

    async def recent(self, since: float) -> list[Sighting]:
        """The drafts and the sent mail from that time on, whoever wrote them."""

    async def archive(self, wanted: list[Place], *, answered: bool) -> int:
        """Mark these mails and archive them. Returns how many were there. It can be repeated."""

    async def check(self) -> str:
        """Try the mailbox without changing it, and say in a line what was found."""


class Mailboxes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.folder = context.store.folder / "mail"
        self._local = LocalDrafts(context)
        self._remote: dict[Account, Gmail | Imap] = {}

    def account(self) -> Account | None:
        """What `vocion connect` stored, unless the environment names a mailbox."""
        if self._context.demo or self._context.config.displaced:
            return None
        return environment_account() or accounts.load(self._context.config)

    async def current(self) -> Mailbox:
        """The account is read afresh each time, so that reconnecting reaches a running console."""
        self._context.config.require()
        try:
            if account := self.account():
                return await self.open(account)
        except BadInput as error:  # The fault is in the settings, so approved work waits for them.
            raise Unavailable(str(error)) from error
        if source := self._source_needing_account():
            raise Unavailable(
                f"{source.file} reads a mailbox that is not connected, so replies wait."
                f" Run `vocion connect {source.kind}`, or delete the file to use local drafts."
            )
        return self._local

    async def open(self, account: Account) -> "Gmail | Imap":
        """The one mailbox of this account. It keeps its connection until the engine closes."""
        self._context.config.require()
        if account not in self._remote:
            mailbox = await asyncio.to_thread(_make, account, self._context.config)
            self._context.exits.push_async_callback(mailbox.close)
            self._remote.setdefault(account, mailbox)
        return self._remote[account]

    def size_limit(self) -> int:
        """The bytes that one mail may have, as far as is known without asking a server."""
        return sizes.limit(self._context.config, self.account())

    async def ask_size_limit(self) -> None:
        """Bring `size_limit` up to date. Call this before giving a mail any attachments."""
        if isinstance(account := self.account(), ImapAccount):
            await sizes.ask(self._context.config, cast("Imap", await self.open(account)))

    def label(self) -> str:
        if self._context.config.displaced:
            return "moved: run `vocion connect moved`"
        if not (account := self.account()):
            return "mailbox not connected" if self._source_needing_account() else "local drafts"
        return f"{account.label} {account.address or '(VOCION_GMAIL_TOKEN)'}"

    def own_addresses(self) -> set[str]:
        """The operator's addresses, in lower case."""
        self._context.config.require()
        settings = self._context.workspace.manifest.mail
        named: list[str | None] = [settings.address, *settings.aliases]
        if account := self.account():
            named += [account.address, account.support, *account.aliases]
        return {each.lower() for each in named if each}

    def aliases(self) -> set[str]:
        """The other addresses that a reply may be from, in lower case."""
        named = set(filter(is_address, self._context.workspace.manifest.mail.aliases))
        with suppress(BadInput):  # A delivery will wait, and say what is wrong with the settings.
            if account := self.account():  # Its login may be someone's personal address.
                named |= set(account.aliases) - {account.user}
                return comparable(named) - comparable([account.address])
        return comparable(named)

    def require_sending(self) -> None:
        if not (account := self.account()):
            raise Conflict("Sending needs a mailbox, and none is connected. Run `vocion connect`.")
        if isinstance(account, ImapAccount) and not account.smtp:
            raise Conflict("Sending needs an SMTP server: `vocion connect imap --smtp-host HOST`.")

    def _source_needing_account(self) -> Source | None:
        """A reply to a ticket of such a source must not go to a local file."""
        sources = () if self._context.demo else self._context.workspace.sources.values()
        return next((s for s in sources if s.enabled and s.is_mail_inbox), None)


def environment_account() -> GmailAccount | None:
    token = os.environ.get("VOCION_GMAIL_TOKEN", "").strip()
    url = os.environ.get("VOCION_GMAIL_URL") or GMAIL_URL
    return GmailAccount(url=url, address="", access_token=token) if token else None


def _make(account: Account, config: Config) -> "Gmail | Imap":
    """This imports a library and loads certificates, so it runs in a thread."""
    if isinstance(account, GmailAccount):
        from engine.mail.gmail import Gmail

        return Gmail(account, config)
    from engine.mail.imap import Imap

    return Imap(account, config)
