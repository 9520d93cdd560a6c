"""The source that `vocion connect` writes: trying it without storing anything, and saving it."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import yaml

from engine.context import Context
from engine.disk import write_shared
from engine.domain.message import Message
from engine.errors import BadInput
from engine.mail.gmail_quota import Purpose, Throttled, reading_for
from engine.mail.mailboxes import Mailboxes
from engine.sources import connector
from engine.sources.connector import Batch, SyncJob
from engine.text import fold, one_line
from engine.workspace.models import Source
from engine.workspace.version import Workspace

SLUG = "support-mail"
PREVIEW_MESSAGES = 50
PREVIEW_GMAIL_THREADS = 20  # Answered or not, each of them takes a share of the quota.


@dataclass(frozen=True, slots=True)
class SupportPreview:
    messages: list[Message]  # The newest of each thread that a first sync would take.
    stopped_early: bool


def existing(workspace: Workspace) -> list[Source]:
    return [each for each in workspace.sources.values() if each.is_mail_inbox]


def filter_for(kind: str, labels: list[str], label: str | None, to: str | None) -> dict[str, str]:
    """The `config:` for a label, an address or both. With neither, the whole inbox."""
    if label is not None:
        wanted = label
        if not (label := next((name for name in labels if fold(name) == fold(wanted)), None)):
            names = one_line(", ".join(labels), 400) or "none yet"
            raise BadInput(f"There is no label or folder {wanted!r}. There are: {names}.")
    if kind == "imap":
        return {"folder": label or "INBOX"} | ({"to": to} if to else {})
    name = label if not label or re.fullmatch(r"[\w/-]+", label) else f'"{label}"'
    terms = [f"{key}:{value}" for key, value in (("label", name), ("to", to)) if value]
    return {"query": " ".join(terms) or "in:inbox"}


def propose(context: Context, kind: str, config: dict[str, str | int]) -> Source:
    """A new source, or the first mailbox source with this in place of its filter."""
    if found := existing(workspace := context.workspace):
        return found[0].model_copy(update={"kind": kind, "config": config, "enabled": True})
    agent = workspace.lead or next(iter(workspace.agents), None)
    if agent is None:
        raise BadInput("No agent could answer the mail. Add one: `vocion new agent support`.")
    slug = SLUG
    while slug in workspace.sources or (context.root / "sources" / f"{slug}.yaml").exists():
        slug += "-2"
    file = f"sources/{slug}.yaml"
    return Source(slug=slug, name="Support mail", kind=kind, inbox=agent, config=config, file=file)


async def preview(context: Context, mailboxes: Mailboxes, source: Source) -> SupportPreview:
    """The start of a first sync. It never waits for Gmail's quota, and leaves most of it."""
    unsaved = source.model_copy(update={"slug": ""})  # So nothing counts as read before.
    job = SyncJob(context, mailboxes, unsaved, connector.settings(source), newest_first=True)
    pulled = cast(AsyncGenerator[Batch], connector.load(source.kind).pull(job))
    threads: dict[object, Message] = {}
    threads_read, stopped_early = 0, True
    with reading_for(Purpose.PREVIEW), suppress(Throttled):
        async with aclosing(pulled) as batches:
            async for batch in batches:
                threads_read += len(batch.stamps) if source.kind == "gmail" else 0
                if threads_read > PREVIEW_GMAIL_THREADS:
                    break
                for mail in (each for each in batch.messages if not each.outgoing):
                    thread = mail.thread_id or (*mail.references, mail.message_id)[0] or id(mail)
                    threads[thread, mail.requester, bool(mail.skip)] = mail
                if len(threads) >= PREVIEW_MESSAGES:
                    break
            else:
                stopped_early = False
    newest_first = sorted(threads.values(), key=lambda mail: mail.received_at or 0, reverse=True)
    return SupportPreview(newest_first, stopped_early)


def save(root: Path, source: Source) -> None:
    path = root / source.file
    path.parent.mkdir(exist_ok=True)
    keys = source.model_dump(by_alias=True, exclude_defaults=True, exclude={"file"})
    write_shared(path, yaml.safe_dump(keys, sort_keys=False, allow_unicode=True).encode())
