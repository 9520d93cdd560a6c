"""Which mailbox is live. Its address and its credential never come from the workspace."""

import asyncio
import os
from typing import TYPE_CHECKING, Protocol

from engine.config import Config
from engine.context import Engine
from engine.errors import BadInput, Unavailable
from engine.mail.local import LocalDrafts
from engine.records import Call
from engine.text import Json, digest
from engine.workspace.models import Source

if TYPE_CHECKING:
    from engine.mail.gmail import Gmail
    from engine.mail.imap import Imap
    from engine.mail.recovery import Sighting

GMAIL_URL = "https://gmail.googleapis.com"


class Mailbox(Protocol):
    """`deliver` and `find` keep the promises of `Action.perform` and `Action.recover`."""

    async def deliver(self, call: Call) -> Json: ...

    async def find(self, call: Call) -> Json | None: ...

    async def drafts(self, since: float) -> list["Sighting"]:
        """The drafts that were written from that time on, by anyone."""

    async def check(self) -> str:
        """Try the mailbox without changing it, and say in a line what was found."""


def environment_token() -> str:
    return os.environ.get("VOCION_GMAIL_TOKEN", "").strip()


def account(engine: Engine) -> Json:
    """What `vocion connect` stored, unless the environment names a mailbox. Empty for none."""
    if engine.demo or engine.config.displaced:
        return {}
    if token := environment_token():
        url = os.environ.get("VOCION_GMAIL_URL") or GMAIL_URL
        return {"kind": "gmail", "url": url, "accessToken": token, "address": ""}
    return engine.config.read("mailbox")


async def current(engine: Engine) -> Mailbox:
    """The account is read afresh each time, so that reconnecting reaches a running console."""
    engine.config.require()
    try:
        if settings := account(engine):
            return await opened(engine, settings)
        if source := _unconnected(engine):
            raise Unavailable(
                f"{source.file} reads a mailbox that is not connected, so replies wait."
                f" Run `vocion connect {source.kind}`, or delete the file to use local drafts."
            )
        return engine.part(LocalDrafts)
    except BadInput as error:  # The fault is in the settings, so approved work waits for them.
        raise Unavailable(str(error)) from error


async def opened(engine: Engine, settings: Json) -> "Gmail | Imap":
    """The one mailbox of these settings. It keeps its connection until the engine closes."""
    engine.config.require()
    known, key = engine.part(_remote), digest(settings)
    if key not in known:
        mailbox = await asyncio.to_thread(_make, settings, engine.config)
        engine.exits.push_async_callback(mailbox.close)
        known.setdefault(key, mailbox)
    return known[key]


def label(engine: Engine) -> str:
    if engine.config.displaced:
        return "moved: run `vocion connect moved`"
    if not (settings := account(engine)):
        return "mailbox not connected" if _unconnected(engine) else "local drafts"
    kind = "Gmail" if settings["kind"] == "gmail" else "IMAP"
    return f"{kind} {settings['address'] or '(VOCION_GMAIL_TOKEN)'}"


def own_addresses(engine: Engine) -> set[str]:
    """The operator's addresses, in lower case."""
    engine.config.require()
    settings = account(engine)
    named = [settings.get("address"), settings.get("support"), *settings.get("aliases", ())]
    return {each.lower() for each in (*named, engine.workspace.manifest.mail.address) if each}


def _unconnected(engine: Engine) -> Source | None:
    """With no account: a source that expects one. A reply to its ticket must not go to a file."""
    sources = () if engine.demo else engine.workspace.sources.values()
    return next((s for s in sources if s.enabled and s.is_mail_inbox), None)


def _remote(_: Engine) -> dict[str, "Gmail | Imap"]:
    return {}


def _make(settings: Json, config: Config) -> "Gmail | Imap":
    """Imports a library and loads certificates, so it runs in a thread."""
    if settings["kind"] == "gmail":
        from engine.mail.gmail import Gmail

        return Gmail(settings, config)
    from engine.mail.imap import Imap

    return Imap(settings)
