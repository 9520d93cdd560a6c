"""`vocion connect gmail`, `imap` and `outlook`."""

import asyncio
import dataclasses
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict, replace

from engine.config import Config
from engine.errors import BadInput
from engine.mail import accounts, mailboxes
from engine.mail.accounts import Account, GmailAccount, ImapAccount, OAuthLogin
from engine.mail.servers import GMAIL_HOST, USE_OUTLOOK, Server, provider
from engine.mail.transport import secure_url
from engine.service import connecting
from vocion_tui.cli.common import on_engine, root
from vocion_tui.cli.connect import asking
from vocion_tui.cli.connect.servers import ServerFlags, ask_for_folders, server_options
from vocion_tui.cli.connect.support_mail import (
    SupportChoice,
    address_of,
    choose_support,
    choose_tidy,
    mail_sources,
    offer_history,
    support_options,
)
from vocion_tui.cli.output import show, tell

CLIENT_HELP = """\
Signing in needs an OAuth client of your own. (`vocion connect imap` needs only an app password.)
  1. At https://console.cloud.google.com, enable the Gmail API in a project.
  2. Create an OAuth client of the type "Desktop app", and download its JSON file.
  3. Set the app's audience to Internal or In production. In Testing, a sign-in lasts 7 days."""
APP_HELP = """\
Signing in needs an app registration of your own, which is free.
  1. At https://entra.microsoft.com, open App registrations and choose New registration.
  2. Choose the account types that include personal Microsoft accounts.
  3. Add a redirect URI of the type "Public client/native": http://localhost
  4. Copy the Application (client) ID. For a work account, an administrator may have to consent."""


@click.command()
@click.option(
    "--client", "client_file", type=Path, help="The JSON file of your desktop OAuth client."
)
@click.option("--drafts-only", is_flag=True, help="Ask for a token that cannot send.")
@click.option("--no-browser", is_flag=True, help="Only print the sign-in page's address.")
@click.option("--url", envvar="VOCION_GMAIL_URL", help="What comes before /gmail/v1.")
@support_options
def gmail(
    client_file: Path | None,
    drafts_only: bool,
    no_browser: bool,
    url: str | None,
    forget: bool,
    **flags: Any,
) -> None:
    """Connect Gmail by signing in to Google, and choose which mail is support."""
    from engine.mail import google

    if forget:
        return _forget()
    choice = SupportChoice.of("gmail", **flags)
    if account := mailboxes.environment_account():
        tell("Using VOCION_GMAIL_TOKEN, which is not stored.")
        return _connect(account, choice, store=False)
    if drafts_only and choice.tidy:
        raise BadInput("A token that can archive can also send. Give --tidy or --drafts-only.")
    before = accounts.load(Config(root()))
    if client_file is None and isinstance(before, GmailAccount):
        names = OAuthLogin.__struct_fields__
        client = OAuthLogin(**{name: getattr(before, name) for name in names})
        url = url or before.url
    else:
        if client_file is None:
            tell(CLIENT_HELP)
            client_file = Path(choice.ask("The client's JSON file", "--client").strip("'\""))
        if not (client_file := client_file.expanduser()).is_file():
            raise BadInput(f"There is no file {client_file}.")
        client = google.read_client(client_file.read_bytes())
    url = secure_url(url or mailboxes.GMAIL_URL)
    visit = partial(asking.visit, browser=not no_browser)
    scopes = ["gmail.readonly", "gmail.drafts.create" if drafts_only else "gmail.compose"]
    choice = dataclasses.replace(choice, tidy=False if drafts_only else choose_tidy(choice))
    login = asyncio.run(google.sign_in(client, ["gmail.modify"] if choice.tidy else scopes, visit))
    return _connect(GmailAccount(url=url, address="", **asdict(login)), choice)


@click.command()
@click.option("--address", help="Your address, which replies come from.")
@click.option("--user", help="The login name, if it is not the address.")
@server_options
@support_options
def imap(address: str | None, user: str | None, forget: bool, **flags: Any) -> None:
    """Connect any mailbox, Gmail with an app password too, and choose which mail is support.

    The password is asked for, or read from standard input. With no --address or --host, the
    last servers are used again.
    """
    from engine.mail import microsoft

    if forget:
        return _forget()
    servers, choice, before = _begin_imap(flags)
    if before and not (before.oauth or address or servers.host):
        known = replace(before, user=user or before.user)
    else:
        address = address_of(address or choice.ask("Your email address", "--address"))
        host, domain = servers.host, address.rpartition("@")[2]
        if not (host or provider(domain) or microsoft.is_theirs(domain)):
            host = choice.ask(f"IMAP server ({GMAIL_HOST} for Google Workspace)", "--host")
        if microsoft.is_theirs(host or domain):
            raise BadInput(USE_OUTLOOK)
        incoming, outgoing = provider(host or domain) or (
            Server.of("imap", host or "", None, None),
            None,
        )
        known = ImapAccount(address, user or address, "", incoming, outgoing)
    account = servers.over(known)
    password = _password(choice, account.user, account.imap.host)
    return _connect(replace(account, password=password), choice)


@click.command()
@click.option("--address", help="The mailbox's address, which replies come from.")
@click.option("--user", help="For a shared mailbox: the address that you sign in with.")
@click.option("--client-id", help="The Application (client) ID of your app registration.")
@click.option("--tenant", help="The directory of an app that is for one organisation. [common]")
@click.option("--authority", metavar="URL", help="What comes before /oauth2/v2.0.")
@click.option("--drafts-only", is_flag=True, help="Ask for a token that cannot send.")
@click.option("--no-browser", is_flag=True, help="Only print the sign-in page's address.")
@server_options
@support_options
def outlook(
    address: str | None,
    user: str | None,
    client_id: str | None,
    tenant: str | None,
    authority: str | None,
    drafts_only: bool,
    no_browser: bool,
    forget: bool,
    **flags: Any,
) -> None:
    """Connect Microsoft 365 or Outlook.com by signing in, and choose which mail is support.

    With no --address, the last mailbox is signed in to again.
    """
    from engine.mail import microsoft, oauth

    if forget:
        return _forget()
    if tenant and (authority or not re.fullmatch(r"\w[\w.-]*", tenant)):
        raise BadInput("Give --tenant as a directory's id or domain, or else give --authority.")
    servers, choice, before = _begin_imap(flags)
    last = before and before.oauth
    if before and last and not address:
        known = replace(before, user=address_of(user or before.user).lower())
    else:
        if not address:
            address = address_of(choice.ask("The support mailbox's address", "--address"))
            shared = "If it is a shared mailbox, the address that you sign in with"
            user = user or click.prompt(shared, address, err=True)
        address = address_of(address).lower()
        known = ImapAccount(address, address_of(user or address).lower(), "", microsoft.IMAP)
    if not (known.smtp or servers.host or known.imap.host != microsoft.IMAP.host):
        known = replace(known, smtp=microsoft.smtp_of(known.user))
    account = servers.over(known)
    if not (client_id := client_id or (last.client_id if last else None)):
        tell(APP_HELP)
        client_id = choice.ask("Application (client) ID", "--client-id")
    if last and not (tenant or authority):
        client = replace(last, client_id=client_id.strip())
    else:
        authority = authority or f"{microsoft.AUTHORITY}/{tenant or 'common'}"
        client = microsoft.client(client_id.strip(), authority)
    account = replace(account, smtp=None) if drafts_only else account
    visit = partial(asking.visit, browser=not no_browser)
    login = asyncio.run(
        oauth.sign_in(microsoft.MICROSOFT, client, microsoft.scopes(account), visit)
    )
    try:
        return _connect(replace(account, oauth=login), choice)
    finally:
        accounts.drop_unused_tokens(Config(root()))


def _begin_imap(flags: dict[str, Any]) -> tuple[ServerFlags, SupportChoice, ImapAccount | None]:
    """The flags, checked, and the IMAP account that is connected now."""
    servers, choice = ServerFlags.taken_from(flags), SupportChoice.of("imap", **flags)
    if mailboxes.environment_account():
        raise BadInput("VOCION_GMAIL_TOKEN would override this mailbox. Unset it first.")
    before = accounts.load(Config(root()))
    return servers, choice, before if isinstance(before, ImapAccount) else None


def _connect(account: Account, choice: SupportChoice, *, store: bool = True) -> None:
    """Nothing is stored until the login has worked."""
    if isinstance(account, ImapAccount) and choice.asks:
        account = replace(account, folders=ask_for_folders(account))
    account, found, labels = on_engine(connecting.log_in, account)
    show(f"Connected: {found}.")
    if store:
        connecting.remember(Config(root()), account)
    if (support := choose_support(account.kind, labels, choice)) and store:
        connecting.remember(Config(root()), account, support)
    if (tidy := choose_tidy(choice) if on_engine(mail_sources) else choice.tidy) is not None:
        accounts.set_tidy(Config(root()), tidy)
        if tidy:
            show("Answered mail will be marked as read and archived. --no-tidy ends that.")
    offer_history(account.kind, choice)


def _forget() -> None:
    accounts.forget(Config(root()))
    show("The mailbox is forgotten, and drafts go to .vocion/mail/drafts again.")
    for source in on_engine(mail_sources):
        tell(f"Tickets wait while {source.file} cannot sync. Delete it, or connect again.")


def _password(choice: SupportChoice, user: str, host: str) -> str:
    if not sys.stdin.isatty():
        password = asking.piped_line()
    else:
        if host == GMAIL_HOST:
            tell("Make an app password at https://myaccount.google.com/apppasswords.")
        words = f"Password of {user} at {host} (not shown)"
        password = choice.ask(words, "the password on standard input", hide_input=True)
    if host == GMAIL_HOST:  # Google shows an app password in four groups.
        password = "".join(password.split())
    if not (password and (password + user).isprintable()):
        raise BadInput("No usable password was given. Type or pipe one in, on one line.")
    return password
