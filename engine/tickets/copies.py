"""A second copy of a mail, to which a gateway or a list has added a banner, a footer or a tag."""

import re

from engine.domain.exchange import stands_for_many
from engine.domain.message import Message
from engine.domain.ticket import Reason
from engine.mail import fields, parts
from engine.mail.senders import is_inside
from engine.store import messages, tickets
from engine.store.rows import Db

SAME_TIME = 600  # Seconds between the dates of two copies.

_TAGS = re.compile(r"^(\W*\w{1,12}(:|\*{2,}|\)) *)+")
_FOOTER = re.compile(r"\n\n(?:[-_]+ ?\n)?.{0,200}\b(?:scanned|virus|malware|disclaimer)", re.I)


def is_copy(db: Db, message: Message) -> bool:
    """Some programs give every mail one Message-ID, so the date and the words must agree too."""
    for stored in messages.with_message_id(db, message.message_id, parts.MAX_HEADER * 8):
        ticket = tickets.find(db, stored.ticket_id)
        is_filtered = ticket and ticket.reason in (Reason.FILTERED, Reason.MAILING_LIST)
        if stored.sender.lower() != message.sender.lower() or (is_filtered and not message.skip):
            continue
        is_form = stands_for_many(message.sender) or is_inside(message.sender, message.written_to)
        if is_form and stored.requester not in ("", stored.sender, message.requester):
            continue  # A form has written for another visitor.
        heads = [parts.headers(raw) for raw in (stored.raw, message.raw)]
        first, second = (fields.moment(head.get("Date", "")) or 0 for head in heads)
        subjects = (_TAGS.sub("", fields.words(head.get("Subject", ""))) for head in heads)
        bodies = stored.body, message.body
        if (
            abs(first - second) <= SAME_TIME
            and _is_one_within_the_other(*subjects)
            and (_is_one_within_the_other(*bodies) or _differ_in_footers(*bodies))
        ):
            return True
    return False


def _differ_in_footers(one: str, other: str) -> bool:
    """Each copy may have passed a gateway of its own."""
    return _FOOTER.split(one)[0].split() == _FOOTER.split(other)[0].split()


def _is_one_within_the_other(*texts: str) -> bool:
    """Links are left out, because gateways rewrite them, and so are tags such as [EXTERNAL]."""
    words = (re.findall(r"\w+", re.sub(r"https?://\S+|\[\w{1,30}\]", " ", text)) for text in texts)
    short, long = sorted((" ".join(["", *each, ""]) for each in words), key=len)
    return short in long
