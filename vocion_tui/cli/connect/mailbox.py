"""`vocion connect gmail` and `vocion connect imap`."""

import asyncio
import dataclasses
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from engine.config import Config
from engine.errors import BadInput
from engine.mail import accounts, mailboxes
from engine.mail.accounts import Account, GmailAccount, ImapAccount, OAuthLogin
from engine.mail.servers import GMAIL_HOST, Security, Server, provider
from engine.mail.transport import secure_url
from engine.service import connecting
from vocion_tui.cli.common import on_engine, root
from vocion_tui.cli.connect import asking
from vocion_tui.cli.connect.support_mail import (
    SupportChoice,
    address_of,
    choose_support,
    mail_sources,
    offer_history,
    support_options,
)
from vocion_tui.cli.output import show, tell

SECURITY = click.Choice(["tls", "starttls", "none"])
PORT = click.IntRange(1, 65535)
CLIENT_HELP = """\
Signing in needs an OAuth client of your own. (`vocion connect imap` needs only an app password.)
  1. At https://console.cloud.google.com, enable the Gmail API in a project.
  2. Create an OAuth client of the type "Desktop app", and download its JSON file.
  3. Set the app's audience to Internal or In production. In Testing, a sign-in lasts 7 days."""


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
    login = asyncio.run(google.sign_in(client, scopes, visit))
    return _connect(GmailAccount(url=url, address="", **asdict(login)), choice)


@click.command()
@click.option("--address", help="Your address, which replies come from.")
@click.option("--user", help="The login name, if it is not the address.")
@click.option("--host", help="The IMAP server. Known for Gmail, iCloud, Yahoo and Fastmail.")
@click.option("--port", type=PORT, help="[993, or 143 without tls]")
@click.option("--security", type=SECURITY, help="[tls, or starttls on port 143]")
@click.option("--smtp-host", help="The SMTP server, which only `draft: false` needs.")
@click.option("--smtp-port", type=PORT, help="[465, or 587 without tls]")
@click.option("--smtp-security", type=SECURITY, help="[tls, or starttls on ports 587 and 25]")
@click.option("--ca-file", type=asking.FILE, help="Trust this private authority's PEM certificate.")
@support_options
def imap(
    address: str | None,
    user: str | None,
    host: str | None,
    port: int | None,
    security: Security | None,
    smtp_host: str | None,
    smtp_port: int | None,
    smtp_security: Security | None,
    ca_file: Path | None,
    forget: bool,
    **flags: Any,
) -> None:
    """Connect any mailbox, Gmail with an app password too, and choose which mail is support.

    The password is asked for, or read from standard input. With no --address or --host, the
    last servers are used again.
    """
    if forget:
        return _forget()
    choice = SupportChoice.of("imap", **flags)
    if mailboxes.environment_account():
        raise BadInput("VOCION_GMAIL_TOKEN would override this mailbox. Unset it first.")
    before = accounts.load(Config(root()))
    incoming: Server | None
    if isinstance(before, ImapAccount) and not (address or host):
        address, user = before.address, user or before.user
        incoming, outgoing = before.imap, before.smtp
    else:
        address = address_of(address or choice.ask("Your email address", "--address"))
        if not (host or provider(address.rpartition("@")[2])):
            host = choice.ask(f"IMAP server ({GMAIL_HOST} for Google Workspace)", "--host")
        incoming, outgoing = provider(host or address.rpartition("@")[2]) or (None, None)
    ca = connecting.certificates(ca_file) if ca_file else incoming.ca if incoming else ""
    incoming = _server("imap", incoming, host, port, security, ca)
    outgoing = _server("smtp", outgoing, smtp_host, smtp_port, smtp_security, ca)
    if incoming is None:
        raise BadInput("Give --host.")
    password = _password(choice, user := user or address, incoming.host)
    return _connect(ImapAccount(address, user, password, incoming, outgoing), choice)


def _server(
    protocol: str,
    known: Server | None,
    host: str | None,
    port: int | None,
    security: Security | None,
    ca: str,
) -> Server | None:
    """The server that was known already, unless the flags say otherwise."""
    if (name := host or (known and known.host)) and (host or port or security):
        known = Server.of(protocol, name, port, security)
    return known and dataclasses.replace(known, ca=ca)


def _connect(account: Account, choice: SupportChoice, *, store: bool = True) -> None:
    """Nothing is stored until the login has worked."""
    account, found, labels = on_engine(connecting.log_in, account)
    show(f"Connected: {found}.")
    if store:
        connecting.remember(Config(root()), account)
    if (support := choose_support(account.kind, labels, choice)) and store:
        connecting.remember(Config(root()), account, support)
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
