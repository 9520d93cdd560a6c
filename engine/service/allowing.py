"""Allowing a reviewer to send, as the first run offers. It writes one line of a workflow's YAML."""

import dataclasses
import re

from msgspec.structs import replace

from engine.authoring import files
from engine.domain.version import FileChange
from engine.errors import BadInput
from engine.mail import accounts, smtp
from engine.mail.accounts import ImapAccount
from engine.mail.login import Login
from engine.mail.servers import Server
from engine.runs.sending import reply_workflow
from engine.service.engine import Engine


async def can_be_offered(engine: Engine) -> bool:
    workflow = reply_workflow(engine.workspace)
    return bool(workflow and not workflow.allow_send and engine.mailboxes.account())


async def lacks_smtp(engine: Engine) -> bool:
    return isinstance(account := engine.mailboxes.account(), ImapAccount) and not account.smtp


async def add_smtp(engine: Engine, host: str) -> None:
    """Nothing is stored until the login has worked."""
    account = engine.mailboxes.account()
    assert isinstance(account, ImapAccount)
    server = Server.of("smtp", host, None, None)
    account = replace(account, smtp=dataclasses.replace(server, ca=account.imap.ca))
    await smtp.check(Login(account, engine.config))
    accounts.save(engine.config, account)


async def allow_sending(engine: Engine) -> str:
    """Returns the file that now allows it."""
    if not (workflow := reply_workflow(engine.workspace)):
        raise BadInput("No workflow answers the mail, so there is nothing to send.")
    files.own_path(engine, workflow.file)
    before = files.read(engine.root, workflow.file)
    text, found = re.subn(r"(?m)^allowSend: *\w+", "allowSend: true", files.text_of(before))
    if not found:
        end = "\r\n" if "\r\n" in text else "\n"
        text = f"{text.rstrip()}{end}{end}allowSend: true{end}"
    await files.save(engine, FileChange(workflow.file, before, text.encode()))
    return workflow.file
