"""A second copy of a mail, to which a gateway or a list has added a banner, a footer or a tag."""

import re

from engine.domain.message import Message
from engine.domain.ticket import Reason
from engine.mail import fields, parts
from engine.store import messages, tickets
from engine.store.rows import Db

SAME_TIME = 600  # Seconds between the dates of two copies.


def is_copy(db: Db, message: Message) -> bool:
    """Some programs give every mail one Message-ID, so the date and the words must agree too."""
    for stored in messages.with_message_id(db, message.message_id, parts.MAX_HEADER * 8):
        ticket = tickets.find(db, stored.ticket_id)
        is_filtered = ticket and ticket.reason in (Reason.FILTERED, Reason.MAILING_LIST)
        if stored.sender.lower() != message.sender.lower() or (is_filtered and not message.skip):
            continue
        heads = [parts.headers(raw) for raw in (stored.raw, message.raw)]
        first, second = (fields.moment(head.get("Date", "")) or 0 for head in heads)
        subjects = (fields.words(head.get("Subject", "")) for head in heads)
        if (
            abs(first - second) <= SAME_TIME
            and _is_one_within_the_other(*subjects)
            and _is_one_within_the_other(stored.body, message.body)
        ):
            return True
    return False


def _is_one_within_the_other(*texts: str) -> bool:
    """Links are left out, because gateways rewrite them, and so are tags such as [EXTERNAL]."""
    words = (re.findall(r"\w+", re.sub(r"https?://\S+|\[\w{1,30}\]", " ", text)) for text in texts)
    short, long = sorted((" ".join(["", *each, ""]) for each in words), key=len)
    return short in long
