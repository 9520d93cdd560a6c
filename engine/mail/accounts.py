"""The connected mailbox as `vocion connect` stores it, in the user's `mailbox.json`."""

from typing import ClassVar

from msgspec import Struct

from engine.config import Config
from engine.mail.servers import Server

FILE = "mailbox"


class OAuthLogin(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    """An OAuth client and the refresh token that it was granted, or one fixed access token."""

    client_id: str = ""
    client_secret: str = ""
    auth_url: str = ""
    token_url: str = ""
    refresh_token: str = ""
    access_token: str = ""


class GmailAccount(OAuthLogin, frozen=True, kw_only=True, tag_field="kind", tag="gmail"):
    kind: ClassVar[str] = "gmail"

    url: str  # What comes before /gmail/v1.
    address: str  # Replies come from it. If it is empty, Gmail fills it in.
    name: str = ""
    user: str = ""
    support: str | None = None  # The address that customers write to, if one was named.
    aliases: tuple[str, ...] = ()  # Every address that it may write from.


class ImapAccount(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="imap"):
    kind: ClassVar[str] = "imap"
    aliases: ClassVar[tuple[str, ...]] = ()  # IMAP tells nothing about its user.

    address: str
    user: str
    password: str
    imap: Server
    smtp: Server | None = None
    name: str = ""
    support: str | None = None


Account = GmailAccount | ImapAccount


def load(config: Config) -> Account | None:
    return config.read_as(Account, FILE)  # type: ignore[arg-type]  # A union is a type here.


def save(config: Config, account: Account) -> None:
    config.write(FILE, account)


def forget(config: Config) -> None:
    config.path(FILE).unlink(missing_ok=True)
