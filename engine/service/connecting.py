"""Connecting a mailbox: trying an account, and storing it once that has worked."""

import ssl
from pathlib import Path

from msgspec.structs import replace

from engine.config import Config
from engine.errors import BadInput
from engine.mail import accounts
from engine.mail.accounts import Account
from engine.service.engine import Engine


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
    if not support and (before := accounts.load(config)) and before.user == account.user:
        support = before.support
    if support and support.lower() in map(str.lower, account.aliases):
        account = replace(account, address=support)
    accounts.save(config, replace(account, support=support))


def certificates(file: Path) -> str:
    try:
        text = file.read_text("ascii", "ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, ValueError):
        raise BadInput(f"{file} holds no PEM certificate.") from None
    return text
