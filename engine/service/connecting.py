"""Connecting a mailbox: trying an account, and storing it once that has worked."""

import ssl
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from engine.config import Config
from engine.errors import BadInput
from engine.mail import accounts
from engine.mail.accounts import Account, ImapAccount
from engine.service.engine import Engine

if TYPE_CHECKING:
    from engine.mail.imap import Imap


async def log_in(engine: Engine, account: Account) -> tuple[Account, str, list[str]]:
    """Return the account completed with who it is, what was found in words, and its labels."""
    mailbox = await engine.mailboxes.open(account)
    found = await mailbox.check()
    account = replace(await mailbox.identify(), name=engine.workspace.manifest.name)
    return account, found, await mailbox.labels()


def remember(config: Config, account: Account, support: str | None = None) -> None:
    """Without a support address, the same user's earlier one is kept.

    Replies come from the support address, if Gmail lets this account write from it.
    """
    if (before := accounts.load(config)) and _is_same(before, account):
        support = support or before.support
    elif before:  # Opting in was for that mailbox.
        config.path(accounts.TIDY_FILE).unlink(missing_ok=True)
    if support and support.lower() in map(str.lower, account.aliases):
        account = replace(account, address=support)
    accounts.save(config, replace(account, support=support))
    accounts.drop_unused_tokens(config)


async def unknown_folders(engine: Engine, account: ImapAccount) -> tuple[list[str], list[str]]:
    """Which of `drafts` and `sent` the server does not point out, and the folders that it has."""
    from engine.mail.imap_session import DRAFTS, SENT, ImapSession

    mailbox = cast("Imap", await engine.mailboxes.open(account))
    flags = {"drafts": DRAFTS, "sent": SENT}
    found = {use: await mailbox.session.run(ImapSession.special, flags[use]) for use in flags}
    return [use for use in flags if not found[use]], await mailbox.labels()


def certificates(file: Path) -> str:
    try:
        text = file.read_text("ascii", "ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise BadInput(f"{file} holds no PEM certificate.") from None
    return text


def _is_same(before: Account, account: Account) -> bool:
    """One user of Microsoft's may open several mailboxes."""
    if isinstance(before, ImapAccount) and isinstance(account, ImapAccount):
        return before.imap_user == account.imap_user
    return before.user == account.user
