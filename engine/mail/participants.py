"""Who may join a support thread with mail that does not pass the source's filter.

The people on the customer's own mail may. Someone who only got our forward may not: a lawyer's
answer is no ticket, and no model must read it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.domain.message import Message, Skip, may_be_a_person
from engine.language.names import Person, is_one_person
from engine.mail import parts, skipping
from engine.mail.addresses import comparable
from engine.mail.reading import envelope
from engine.store import messages
from engine.store.rows import Db
from engine.text import digest

ROLES = ("customer", "member", "guest")


class Envelope(NamedTuple):
    """The people on one mail, as comparable addresses."""

    writers: set[str]  # From and Reply-To.
    recipients: set[str]
    outgoing: bool
    at: float
    skip: Skip | None
    name: str = ""  # Of its writer.

    @staticmethod
    def of(message: Message) -> "Envelope":
        writers = comparable((message.sender, *message.reply_to))
        recipients, at = comparable(message.recipients), message.received_at or 0
        return Envelope(
            writers, recipients, message.outgoing, at, message.skip, message.sender_name
        )


@dataclass
class Participants:
    """The people of one thread, without ourselves."""

    customers: set[str] = field(default_factory=set)
    members: set[str] = field(default_factory=set)  # Customers, and those whom they brought in.
    guests: set[str] = field(default_factory=set)  # Those whom we brought in. They stay guests.

    def __post_init__(self) -> None:
        self._named: set[Person] = set()  # Customers, with the names that they gave.

    def meet(self, envelopes: Iterable[Envelope], own: Collection[str]) -> None:
        """Add the people on mail that is known to belong to the thread."""
        ourselves = comparable(own)
        for mail in sorted(envelopes, key=lambda each: (each.at, each.outgoing)):
            writers, recipients = mail.writers - ourselves, mail.recipients - ourselves
            if mail.outgoing:
                if recipients & self.customers:
                    self.guests |= recipients - self.members
            elif may_be_a_person(mail.skip) and (
                writers & self.members or not writers & self.guests
            ):
                self.customers |= writers - self.guests
                self._named |= {Person(mail.name, who) for who in writers - self.guests}
                self.members |= (writers | recipients) - self.guests

    def admits(self, message: Message) -> bool:
        """A guest or a colleague takes part only while a customer is reading along."""
        if message.outgoing or message.skip is Skip.BOUNCE:
            return True
        mail = Envelope.of(message)
        is_open = mail.recipients & self.customers
        if mail.writers & self.members:
            return True
        if mail.writers & self.guests or message.skip is Skip.OWN:
            return bool(is_open)
        writer = Person(message.sender_name, message.requester)  # They may have another address.
        return any(is_one_person(writer, each) for each in self._named)


def stamp(role: str, address: str, link: str) -> str:
    """How a source remembers a person on a thread that has no ticket, without their address."""
    return f"{role} {digest(link, address)[:24]}"


def stamps_of(addresses: Iterable[str], link: str) -> list[str]:
    """Every stamp that could name these people in the thread of that link."""
    return [stamp(role, who, link) for who in comparable(addresses) for role in ROLES]


def stored(db: Db, links: Iterable[str], own: Collection[str]) -> list[Envelope]:
    """The envelopes in the tickets that these links lead to."""
    found = []
    for head in messages.heads(db, links, parts.MAX_HEADER * 8):
        headers = parts.headers(head.raw)
        reply_to = (
            tuple(head.requester.split(", ")) if head.requester not in ("", head.sender) else ()
        )
        said = replace(
            envelope(headers, own), sender=head.sender, reply_to=reply_to, body=head.body
        )
        # A ticket's state changes, so only the mail still says whether it was skipped.
        skip = skipping.reason(headers, said, own)
        if head.was_drafted and skip not in (Skip.BOUNCE, Skip.AUTO_REPLY):
            skip = None  # Someone asked for a draft all the same.
        found.append(
            Envelope.of(replace(said, outgoing=head.outgoing, received_at=head.at, skip=skip))
        )
        if head.opened_to:  # We wrote first, so those whom we wrote to are its customers.
            invited = comparable((*head.opened_to.split(", "), *said.recipients))
            found.append(Envelope(invited, set(), False, 0, None))
    return found
