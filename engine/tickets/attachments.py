"""What a customer attached. It is read from the stored mail, so it is forgotten with that mail."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from engine.domain.attachment import File, Received, free_name, safe_name
from engine.domain.message import StoredMessage
from engine.errors import BadInput
from engine.mail import attachments
from engine.store import messages
from engine.store.db import Store


async def received(store: Store, of: Iterable[StoredMessage]) -> list[Received]:
    """The attachments of the customer's messages among these, each under a name of its own."""
    found: dict[str, Received] = {}
    for message in of:
        if message.attachments and not message.outgoing:
            raw = await store.read(messages.raw, message.id)
            files = await asyncio.to_thread(_files, raw)
            for given, file in [(f.name, f) for f in files] or dict.fromkeys(
                message.attachments
            ).items():
                name = free_name(safe_name(given), found)
                found[name] = Received(name, message.at, file and replace(file, name=name))
    return list(found.values())


def _files(raw: bytes) -> list[File]:
    try:
        return attachments.read(raw)
    except BadInput:  # An earlier version may have stored a mail that is past today's limits.
        return []
