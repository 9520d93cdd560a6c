"""Where an IMAP account's servers and folders are, from flags or from questions."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from engine.mail.accounts import Folders, ImapAccount
from engine.mail.servers import Security, Server
from engine.service import connecting
from engine.text import fold, one_line
from vocion_tui.cli.common import on_engine
from vocion_tui.cli.connect import asking
from vocion_tui.cli.output import tell

SECURITY = click.Choice(["tls", "starttls", "none"])
PORT = click.IntRange(1, 65535)


@dataclasses.dataclass(frozen=True)
class ServerFlags:
    """The flags of `server_options`."""

    host: str | None
    port: int | None
    security: Security | None
    smtp_host: str | None
    smtp_port: int | None
    smtp_security: Security | None
    ca_file: Path | None
    drafts_folder: str | None
    sent_folder: str | None
    archive_folder: str | None

    @classmethod
    def taken_from(cls, flags: dict[str, Any]) -> "ServerFlags":
        return cls(**{field.name: flags.pop(field.name) for field in dataclasses.fields(cls)})

    def over(self, known: ImapAccount) -> ImapAccount:
        """The account with its servers and folders as they were, unless a flag says otherwise."""
        ca = connecting.certificates(self.ca_file) if self.ca_file else known.imap.ca
        named = {
            "drafts": self.drafts_folder,
            "sent": self.sent_folder,
            "archive": self.archive_folder,
        }
        return replace(
            known,
            imap=_server("imap", known.imap, self.host, self.port, self.security, ca),
            smtp=_server(
                "smtp", known.smtp, self.smtp_host, self.smtp_port, self.smtp_security, ca
            ),
            folders=replace(known.folders, **{k: v for k, v in named.items() if v is not None}),
        )


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    folder = partial(click.option, metavar="NAME")
    for option in (
        folder("--archive-folder", help="Where answered mail goes."),
        folder("--sent-folder", help="The Sent folder, if the server does not flag it."),
        folder("--drafts-folder", help="The Drafts folder, if the server does not flag it."),
        click.option("--ca-file", type=asking.FILE, help="Trust this PEM certificate."),
        click.option(
            "--smtp-security", type=SECURITY, help="[tls, or starttls on ports 587 and 25]"
        ),
        click.option("--smtp-port", type=PORT, help="[465, or 587 without tls]"),
        click.option("--smtp-host", help="The SMTP server, which only live sends need."),
        click.option("--security", type=SECURITY, help="[tls, or starttls on port 143]"),
        click.option("--port", type=PORT, help="[993, or 143 without tls]"),
        click.option("--host", help="The IMAP server. It is known for the large providers."),
    ):
        command = option(command)
    return command


def ask_for_folders(account: ImapAccount) -> Folders:
    unknown, names = on_engine(connecting.unknown_folders, account)
    folders, known = account.folders, {fold(name): name for name in names}
    for use in unknown:
        tell(f"The server does not say which folder is {use.title()}.")
        question = f"Which is it, if any? ({one_line(', '.join(names), 400)})"
        while answer := click.prompt(question, "", show_default=False, err=True):
            if name := known.get(fold(answer.strip())):
                folders = replace(folders, **{use: name})
                break
    return folders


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
