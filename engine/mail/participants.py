"""Who may join a support thread with mail that does not pass the source's filter.

The people on the customer's own mail may. Someone who only got our forward may not: a lawyer's
answer is no ticket, and no model must read it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.mail import fields, parts, skipping
from engine.mail.addresses import comparable
from engine.records import Message
from engine.store.db import Db
from engine.text import dumps


class Envelope(NamedTuple):
    """The people on one mail, as comparable addresses."""

    writers: set[str]  # From and Reply-To.
    recipients: set[str]
    outgoing: bool

    @staticmethod
    def of(message: Message) -> "Envelope":
        writers = comparable((message.sender, *message.reply_to))
        return Envelope(writers, comparable(message.recipients), message.outgoing)


def stored(db: Db, links: Iterable[str]) -> list[Envelope]:
    """The envelopes of the tickets that these Message-IDs and `thread ID`s lead to."""
    rows = db.execute(
        "SELECT messages.sender, requester, outgoing, substr(raw, 1, ?) FROM messages"
        " JOIN tickets ON tickets.id = ticket_id WHERE ticket_id IN"
        " (SELECT ticket_id FROM ticket_links WHERE link IN (SELECT value FROM json_each(?)))",
        (parts.MAX_HEADER * 8, dumps(list(links))),
    )
    found = []
    for sender, requester, outgoing, raw in rows:
        headers = parts.headers(raw or b"")
        named = f"{parts.header(headers, 'To')}, {parts.header(headers, 'Cc')}"
        writers = comparable((sender, *requester.split(", ")))
        found.append(Envelope(writers, comparable(fields.addresses(named)), outgoing))
    return found


def admit(
    support: Sequence[Message], others: Iterable[Message], earlier: Iterable[Envelope]
) -> list[Message]:
    """A thread's mail that passes the filter, and those of its other mails that belong with it."""
    others = list(others)
    ours = [each for each in others if each.outgoing]
    envelopes = [*earlier, *map(Envelope.of, (*support, *ours))]
    customers = {who for each in envelopes if not each.outgoing for who in each.writers}
    people = customers | {who for each in envelopes if not each.outgoing for who in each.recipients}
    replies = (each for each in envelopes if each.outgoing and each.recipients & customers)
    copied = {who for each in replies for who in each.recipients}

    def belongs(message: Message) -> bool:
        if message.outgoing or message.skip == skipping.BOUNCE:
            return True
        writers, recipients, _ = Envelope.of(message)
        # Someone whom we copied takes part only while the customer is reading along.
        return bool(writers & people or (writers & copied and recipients & customers))

    return [*support, *filter(belongs, others)]
