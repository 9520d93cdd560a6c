"""The connected mailbox as `vocion connect` stores it, in the user's `mailbox.json`."""

import time
from typing import ClassVar

from msgspec import Struct

from engine.config import Config
from engine.mail.servers import Server
from engine.text import digest

FILE = "mailbox"
TIDY_FILE = "mailbox-tidy"  # Apart from the account, which the environment may give.
TOKENS_FILE = "mailbox-tokens"  # Apart from the account, which must not change every hour.


class OAuthLogin(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    """An OAuth client and the refresh token that it was granted, or one fixed access token."""

    client_id: str = ""
    client_secret: str = ""
    auth_url: str = ""
    token_url: str = ""
    refresh_token: str = ""
    access_token: str = ""


class Tokens(Struct, frozen=True, rename="camel"):
    """What the latest renewal of a sign-in gave."""

    refresh: str
    access: str = ""
    expires_at: float = 0

    @property
    def has_expired(self) -> bool:
        """It counts as expired a minute early, so that it lasts for the request."""
        return time.time() > self.expires_at - 60


class Folders(Struct, frozen=True, omit_defaults=True):
    """The folders that the user has named, because the server does not flag them."""

    drafts: str = ""
    sent: str = ""
    archive: str = ""


class GmailAccount(OAuthLogin, frozen=True, kw_only=True, tag_field="kind", tag="gmail"):
    kind: ClassVar[str] = "gmail"
    label: ClassVar[str] = "Gmail"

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
    folders: Folders = Folders()
    oauth: OAuthLogin | None = None  # A Microsoft sign-in, which takes the password's place.

    @property
    def label(self) -> str:
        return "Outlook" if self.oauth else "IMAP"

    @property
    def imap_user(self) -> str:
        """Microsoft opens a shared mailbox by its own address, with the token of a member."""
        return self.address if self.oauth else self.user


Account = GmailAccount | ImapAccount


def load(config: Config) -> Account | None:
    return config.read_as(Account, FILE)  # type: ignore[arg-type]  # A union is a type here.


def save(config: Config, account: Account) -> None:
    config.write(FILE, account)


def forget(config: Config) -> None:
    config.path(FILE).unlink(missing_ok=True)
    config.path(TIDY_FILE).unlink(missing_ok=True)
    drop_unused_tokens(config)


def wants_tidy(config: Config) -> bool | None:
    """Whether the operator has opted in to archiving answered mail. None if never asked."""
    return (config.read_as(dict[str, bool], TIDY_FILE) or {}).get("tidy")


def set_tidy(config: Config, wanted: bool) -> None:
    config.write(TIDY_FILE, {"tidy": wanted})


def tokens(config: Config, sign_in: OAuthLogin) -> Tokens:
    return _all_tokens(config).get(_key(sign_in)) or Tokens(sign_in.refresh_token)


def keep_tokens(config: Config, sign_in: OAuthLogin, renewed: Tokens) -> None:
    """While a new sign-in is being tried, the connected one keeps its tokens."""
    config.write(TOKENS_FILE, _all_tokens(config) | {_key(sign_in): renewed})


def drop_unused_tokens(config: Config) -> None:
    account = load(config)
    if not (isinstance(account, ImapAccount) and account.oauth):
        config.path(TOKENS_FILE).unlink(missing_ok=True)
    elif _all_tokens(config).keys() - {_key(account.oauth)}:
        config.write(TOKENS_FILE, {_key(account.oauth): tokens(config, account.oauth)})


def _all_tokens(config: Config) -> dict[str, Tokens]:
    return config.read_as(dict[str, Tokens], TOKENS_FILE) or {}


def _key(sign_in: OAuthLogin) -> str:
    return digest(sign_in.refresh_token)[:16]
