"""The mail files of one import. Their headers are read first, to sort them into conversations.

A conversation that holds a reply of ours is then read whole, from whichever files hold its parts.
So no answered question is ever stored without its reply, in whatever order the files have them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.domain.message import Message, Skip
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail import fields, parts, senders
from engine.mail.addresses import own_address
from engine.mail.reading import FORWARD, REPLY, topic
from engine.sources.files import mails
from engine.sources.files.mails import Place
from engine.sources.files.threads import only_thanks
from engine.text import valid

MIN_CUSTOMERS = 3  # An address is taken for ours only if it has replied to so many people.
TO_A_FORWARD = "an answer to your forward"
_BLANK_LINE = re.compile(rb"\n\r?\n")


class _Head(NamedTuple):
    place: Place
    sender: str  # Addresses are in lower case.
    reply_to: tuple[str, ...]
    recipients: tuple[str, ...]
    topic: str
    id: str
    parents: tuple[str, ...]
    at: float
    is_reply: bool
    is_forward: bool
    is_labelled_sent: bool
    is_automatic: bool


class Pile:
    def __init__(self, formats: Mapping[Path, str], own: Collection[str]) -> None:
        """`formats` says of each file whether it is `eml` or `mbox`."""
        self._formats, self.own, self._heads = formats, set(own), list[_Head]()
        for path, format in formats.items():
            with suppress(BadInput, OSError, UnicodeError):  # Reading it will say what is wrong.
                self._heads += (_head(*each, own) for each in mails.in_file(path, format))

    def guess_own(self) -> set[str]:
        """Addresses that answer many people, at our domain or that of one who is on most mail."""
        named = Counter(who for h in self._heads for who in {h.sender, *h.recipients} if who)
        central = {who for who, count in named.most_common(1) if count * 2 > len(self._heads)}
        known, answered = self.own | central, defaultdict[str, set[str]](set)
        for head in self._heads:
            if head.is_reply and head.recipients and head.recipients[0] not in known:
                answered[head.sender].add(head.recipients[0])
        domains = set(map(_domain, known))
        busy = {who for who, people in answered.items() if len(people) >= MIN_CUSTOMERS}
        return {who for who in busy - self.own if _domain(who) in domains}

    def likeliest_own(self) -> str:
        """One who replies to a mail that they got, in a pile where no sender is known as ours."""
        if any(head.is_labelled_sent or head.sender in self.own for head in self._heads):
            return ""
        got = {h.id: h.recipients for h in self._heads if h.id and not h.is_reply}
        replies = (h for h in self._heads if h.parents and not h.is_automatic)
        repliers = Counter(h.sender for h in replies if h.sender in got.get(h.parents[-1], ()))
        return next((who for who, _ in repliers.most_common(1)), "")

    def unanswered(self, path: Path) -> Iterator[Message | Problem]:
        """A file's mail that belongs to no conversation with a reply of ours."""
        for place, raw in mails.in_file(path, self._formats.get(path, "mbox")):
            if place not in self._kept_back:
                yield mails.read(place, raw, self.own)

    def conversations(self) -> Iterator[Message | Problem]:
        """The rest of the mail, each conversation in the order in which it was written.

        A Sent mailbox may hold private mail. So where the files have questions that we answered,
        a reply to none of them is no history. Nor is our talk with someone to whom we forwarded it.
        """
        is_paired = [not all(map(self._is_ours, heads)) for heads in self._answered]
        has_questions = any(is_paired)
        for heads, has_question in zip(self._answered, is_paired, strict=True):
            past = has_question or (not has_questions and all(each.is_reply for each in heads))
            last: Message | None = None
            written = sorted(heads, key=lambda each: (each.is_reply, each.at))
            outsiders = self._outsiders(written)
            for head in written:
                if self._is_ours(head) and outsiders and outsiders.issuperset(head.recipients):
                    continue
                found = self._read(head, past=past)
                if isinstance(found, Message) and head.sender in outsiders:
                    found = replace(found, skip=Skip.OWN, skip_detail=TO_A_FORWARD)
                elif isinstance(found, Message):
                    found = last = replace(found, past=True) if only_thanks(found, last) else found
                yield found

    def _outsiders(self, written: list[_Head]) -> set[str]:
        """Those who came into a customer's conversation through a forward of ours."""
        customers, found = set[str](), set[str]()
        for head in written:
            if not self._is_ours(head):
                customers |= {head.sender, *head.reply_to, *head.recipients} - found
            elif head.is_forward and customers:
                found |= set(head.recipients) - customers - self.own
        return found

    def _read(self, head: _Head, *, past: bool) -> Message | Problem:
        try:
            found = mails.read(head.place, mails.at(head.place), self.own)
        except OSError as error:
            why = f"cannot read it: {error.strerror}. Check the file."
            return Problem("error", valid(str(head.place.path)), head.place.line, why)
        if isinstance(found, Problem) or not self._is_ours(head):
            return found
        skip = Skip.AUTOMATED if head.is_automatic else found.skip
        is_written = skip in (Skip.OWN, Skip.DELETED, Skip.NO_REPLY_SENDER)
        if skip is Skip.UNSENT_DRAFT:
            return found
        return replace(found, outgoing=True, past=past, skip=None if is_written else skip)

    def _is_ours(self, head: _Head) -> bool:
        """A form writes from our address too, but to us, and with the customer in Reply-To."""
        if head.is_labelled_sent:
            is_to_ourselves = head.recipients and self.own.issuperset(head.recipients)
            return not is_to_ourselves and self.own.union([head.sender]).issuperset(head.reply_to)
        is_opening = self._holds_replies and self.own.issuperset(head.reply_to)
        return self._is_to_others(head) and (head.is_reply or is_opening)

    def _is_to_others(self, head: _Head) -> bool:
        if own_address(head.sender, self.own):
            return not all(own_address(each, self.own) for each in head.recipients)
        if head.is_forward and own_address(next(iter(head.recipients), ""), self.own):
            return False  # A colleague hands a customer's mail over to us.
        is_colleagues_reply = head.is_reply and senders.is_inside(head.sender, self.own)
        return is_colleagues_reply and not all(
            senders.is_inside(each, self.own) for each in head.recipients
        )

    @cached_property
    def _holds_replies(self) -> bool:
        """Without any, other mail from our address may be a form's, and must stay visible."""
        return any(head.is_reply and self._is_to_others(head) for head in self._heads)

    @cached_property
    def _kept_back(self) -> set[Place]:
        return {head.place for heads in self._answered for head in heads}

    @cached_property
    def _answered(self) -> list[list[_Head]]:
        """Mails are one conversation if they share an id or, lacking ids, a customer and topic."""
        ours = [head for head in self._heads if self._is_ours(head)]
        loose = {(to, h.topic) for h in ours if h.is_reply and not h.parents for to in h.recipients}
        links: dict[Place, list[object]] = {}
        sharing = defaultdict[object, list[_Head]](list)
        for head in self._heads if ours else ():
            people = head.recipients if self._is_ours(head) else (head.sender, *head.reply_to)
            topics = loose.intersection((who, head.topic) for who in people)
            links[head.place] = [*filter(None, (head.id, *head.parents)), *topics]
            for link in links[head.place]:
                sharing[link].append(head)
        found = []
        for first in ours:
            heads, pending = [], [first]
            while pending:
                if (shared := links.pop((head := pending.pop()).place, None)) is not None:
                    heads.append(head)
                    pending += (other for link in shared for other in sharing.pop(link, ()))
            found += [sorted(heads, key=lambda each: each.place)] if heads else []
        return found


def _head(place: Place, raw: bytes, own: Collection[str]) -> _Head:
    start = raw[: parts.MAX_HEADER * 8].removeprefix(b"\xef\xbb\xbf").lstrip()
    mail = parts.headers(_BLANK_LINE.split(start, 1)[0])

    def people(*names: str) -> tuple[str, ...]:
        values = filter(None, (parts.header(mail, name) for name in names))
        return tuple(who.lower() for value in values for who in fields.addresses(value))

    subject = fields.words(mail.get("Subject", ""))
    parents = fields.ids(parts.header(mail, "References") + parts.header(mail, "In-Reply-To"))
    return _Head(
        place,
        senders.author(mail, senders.our_groups(mail, own)).address.lower(),
        people("Reply-To"),
        people("To", "Cc"),
        topic(subject).casefold(),
        "".join(fields.ids(mail.get("Message-ID", ""))[:1]),
        parents,
        fields.moment(mail.get("Date", "")) or 0,
        bool(parents or REPLY.match(subject)),
        bool(FORWARD.match(subject)),
        b"Sent" in mails.labels(raw),
        mail.get("Auto-Submitted", "no").strip().lower() != "no",
    )


def _domain(address: str) -> str:
    return address.rpartition("@")[2]
