"""A mail as people send it becomes a Message."""

import re
import time
from collections.abc import Collection
from dataclasses import replace
from email.message import Message as Mime

from engine.domain.exchange import stands_for_many
from engine.domain.message import Message, Skip
from engine.errors import BadInput
from engine.mail import fields, parts, passed_on, quotes, senders, skipping
from engine.mail.addresses import comparable, own_address
from engine.mail.letter_end import Customer
from engine.mail.parts import header

_TAG = r"((?:\[[^\]]*\] ?|(?i:ext|extern|external|externe): ?){1,3})?"
REPLY = re.compile(
    _TAG + r"(re|aw|sv|vs|antw|odp|odg|res|r|vá|ynt|ats|atb|bls|trả lời|απ|отв|ответ|השב|رد|ตอบกลับ"
    r"|回复|答复|回覆|返信|회신)(\[\d+\])? ?[:：]",
    re.I,
)
FORWARD = re.compile(
    _TAG + r"\[?(fwd?|wg|tr|rv|enc|doorst|i|vb|vl|pd|redir\.?|videresend|[iİ]lt|πρθ|пересл"
    r"|转发|轉寄|転送|전달)(\[\d+\])? ?[:：]",
    re.I,
)
_PREFIX = re.compile(_TAG + r"([^\W\d]{1,12}(?: [^\W\d]{1,8})?)\.? ?[:：] ?")
_OLD_HEADER = re.compile(rb"^([A-Za-z-]+)[ \t]+:", re.M)
_STRAY_LINE = re.compile(rb"\n(?![!-9;-~]+:|[ \t])")
_TO_LAST_HEADER = re.compile(rb".*\n(From|Reply-To|Subject|Message-ID|Content-Type):", re.I | re.S)
_BLANK_LINE = re.compile(rb"\n\r?\n")


def read(raw: bytes, *, own: Collection[str] = ()) -> Message:
    """Never raises: a mail past a limit comes back skipped, so that it stays visible."""
    try:
        return parse(raw, own=own)
    except BadInput as error:
        message = envelope(parts.headers(raw), own)
        return replace(message, skip=Skip.UNREADABLE, skip_detail=f"unreadable: {error}")


def parse(raw: bytes, *, own: Collection[str] = ()) -> Message:
    """Raises BadInput for a mail past a limit. `own` holds our own addresses."""
    attachments: list[Mime] = []
    forwards: list[str] = []
    mail = tree(raw)
    text = parts.content(mail, attachments, forwards)
    if len(text) + sum(map(len, forwards)) > parts.MAX_TEXT:
        raise BadInput(f"its text is longer than {parts.MAX_TEXT:,} characters")
    message = envelope(mail, own)
    is_forward = _is_forward(message.subject, text)
    is_ours = senders.is_inside(message.sender, own)
    # A form quotes nothing, though its visitor may type `Re:`.
    is_form = message.sender and stands_for_many(message.sender) and not message.references
    body, quoted = quotes.fold(
        text,
        reply=is_reply(message) and not is_form,
        forward=is_forward,
        topic=topic(message.subject),
        may_be_empty=bool(attachments) or not (is_reply(message) or "\n>" in f"\n{text}"),
        customer=Customer("" if is_ours else message.sender_name, () if is_ours else own),
    )
    message = replace(message, body="\n\n".join([body, *forwards]).strip(), quoted=quoted)
    message = passed_on.with_customer(message, own, is_forward=is_forward or bool(forwards))
    message = replace(message, skip=skipping.reason(mail, message, own))
    names = tuple(map(parts.label, attachments))
    return replace(message, attachments=names, raw=raw)


def tree(raw: bytes) -> Mime:
    try:
        return parts.parse(_repaired(raw))
    except (TypeError, ValueError) as error:  # The parser trips on some broken parameters.
        raise BadInput("its MIME headers are damaged") from error


def is_reply(message: Message) -> bool:
    return bool(message.references or REPLY.match(message.subject))


def topic(subject: str) -> str:
    """A subject without the `Re:` that each reply puts before it."""
    while mark := REPLY.match(subject):
        subject = (mark[1] or "") + subject[mark.end() :].lstrip()
    return subject


def _repaired(raw: bytes) -> bytes:
    """The parser takes all that follows an untidy header for the body, sender included."""
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip()
    blank = _BLANK_LINE.search(raw, 0, parts.MAX_HEADER * 8)
    if not blank:
        return raw
    head = raw[: blank.start()]
    repaired = _OLD_HEADER.sub(rb"\1:", head)
    if last := _TO_LAST_HEADER.match(repaired):
        repaired = _STRAY_LINE.sub(b"\n ", last[0]) + repaired[last.end() :]
    return raw if repaired == head else repaired + raw[blank.start() :]


def _is_forward(subject: str, text: str) -> bool:
    """A prefix that is not known marks a forward too, if the text has the subject without it."""
    if FORWARD.match(subject):
        return True
    if not (prefix := _PREFIX.match(subject)):
        return False
    if prefix[2].lower() == "vs":  # It is a forward in Danish and Norwegian, and a Finnish reply.
        return not re.search("Lähettäjä|kirjoitti", text)
    rest = subject[prefix.end() :]
    return not REPLY.match(subject) and f": {rest}" in text and subject not in text


def envelope(mail: Mime, own: Collection[str]) -> Message:
    """What the headers say of a mail's people and thread."""
    groups = senders.our_groups(mail, own)
    (name, sender), ours = senders.author(mail, groups), {*own, *groups}
    subject = fields.words(mail.get("Subject", ""))
    reply_to = fields.addresses(header(mail, "Reply-To"))
    # A reply to ourselves or to a machine reaches nobody.
    reply_to = tuple(a for a in reply_to if not skipping.by_sender(a, "", ours))
    if reply_to:  # The reply greets whoever it goes to, which for a form is not its sender.
        named = fields.people(header(mail, "Reply-To"))
        theirs = next(name for name, address in named if address == reply_to[0])
        if [address.lower() for address in reply_to] == [sender.lower()]:
            reply_to, name = (), name or theirs
        elif theirs or stands_for_many(sender) or senders.is_inside(sender, own):
            name = theirs
    recipients = fields.people(f"{header(mail, 'To')}, {header(mail, 'Cc')}")
    addressed = fields.addresses_of(recipients)
    delivered = fields.addresses(f"{header(mail, 'X-Original-To')}, {header(mail, 'Delivered-To')}")
    if not any(own_address(each, ours) for each in addressed):
        ours |= senders.likely_ours(addressed, delivered, own)
    writers = comparable(reply_to or [sender])
    # A form's recipients are the site's own choice, which its visitor has never seen.
    is_form = reply_to and (stands_for_many(sender) or own_address(sender, own))
    others = (each for each in addressed if not (is_form or skipping.by_sender(each, "", ours)))
    # An address that the workspace lists comes first, because a reply may be from that one.
    written_to = (own_address(to, known) for known in (own, ours) for to in addressed + delivered)
    parents = fields.ids(header(mail, "References") + header(mail, "In-Reply-To"))
    return Message(
        sender=sender,
        sender_name=name,
        subject=subject,
        body="",
        reply_to=reply_to,
        recipients=addressed,
        copied=tuple(each for each in others if not comparable([each]) & writers),
        written_to=tuple(dict.fromkeys(filter(None, written_to))),
        recipient_name=recipients[0][0] if recipients else "",
        received_at=_received(mail),
        priority="high" if _is_urgent(mail) else "normal",
        message_id=next(iter(fields.ids(mail.get("Message-ID", ""))), ""),
        references=parents,
    )


def _received(mail: Mime) -> float | None:
    """When it was written or, if the sender's clock is missing or far ahead, delivered."""
    stamps = (mail.get("Date", ""), mail.get("Received", "").rpartition(";")[2])
    moments = (fields.moment(stamp) for stamp in stamps)
    return next((at for at in moments if at is not None and at < time.time() + 86400), None)


def _is_urgent(mail: Mime) -> bool:
    ranked = mail.get("X-Priority", "").startswith(("1", "2"))
    return ranked or mail.get("Importance", "").strip().lower() == "high"
