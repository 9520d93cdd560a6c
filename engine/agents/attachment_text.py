"""The text of a customer's attachments, as inputs beside the message that they came with."""

import asyncio
from itertools import takewhile

from engine.agents.job import Job
from engine.domain.attachment import TEXT_INPUT, File
from engine.domain.ticket import Ticket
from engine.errors import BadInput
from engine.tickets import attachments

MAX_FILES = 5
MAX_CHARACTERS = 10_000  # Of all files together. A local model's prompt has room for little more.


async def inputs(job: Job, ticket: Ticket) -> dict[str, str]:
    """Of the messages since our last reply. Like the message, each is fenced and masked."""
    waiting = takewhile(lambda message: not message.outgoing, reversed(ticket.messages))
    received = await attachments.received(
        job.toolkit.context.store, ticket.seen_by_customer(waiting)
    )
    texts: dict[str, str] = {}
    for file in filter(None, (each.file for each in received)):
        if len(texts) < MAX_FILES and (text := await asyncio.to_thread(_text, file)):
            texts[f"{TEXT_INPUT} {file.name}"] = text
    room = MAX_CHARACTERS
    for left, name in zip(
        range(len(texts), 0, -1), sorted(texts, key=lambda n: len(texts[n])), strict=True
    ):
        texts[name] = _start(texts[name], room // left)
        room -= len(texts[name])
    job.attached_text = "\n\n".join(texts.values())
    return texts


def _text(file: File) -> str:
    try:
        return (attachments.text_of(file) or "").strip()
    except BadInput as error:
        return f"[Not read: {str(error).partition('. ')[0].rstrip('.')}.]"


def _start(text: str, room: int) -> str:
    """No number stands at the cut, because masking would not know half a card number."""
    if len(text) <= room:
        return text
    return text[:room].rstrip("0123456789 \n-./_,") + "\n[The rest is left out.]"
