"""The customer whom only a mail's text names, because a contact form or a colleague sent it."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from engine.domain.exchange import stands_for_many
from engine.domain.message import Message
from engine.language.names import Person
from engine.mail import fields, quote_marks, quotes, wording
from engine.mail.addresses import is_address, own_address
from engine.mail.quote_marks import FIELD, FORWARDED, MAX_BLOCK, MAX_MARKER
from engine.mail.senders import is_inside

MAX_LINES = 300  # The customer is looked for in no more of a text.

_ADDRESS = re.compile(r"(?<![\w.+'-])\w[\w.+'-]{0,63}@\w[\w-]{0,62}(?:\.[\w-]{1,63}){1,8}")
_ADDRESS_LABEL = re.compile(
    r"mail|courriel|électronique|correo|e-?post|sähköposti|почта|メール|邮箱|信箱|이메일"
    r"|^(from|von|de|reply.to)$",
    re.I,
)
_OWNER = r"((your|customer|contact|ihr|dein|votre|tu|su|uw|je)[ _-])?"
_OWN_ADDRESS_LABEL = re.compile(_OWNER + r"e-?mail([ _-]?add?ress?e?)?", re.I)
_GIVEN_LABEL = re.compile(
    _OWNER + r"(first[ _-]?name|vorname|prénom|voornaam|förnamn|fornavn|etunimi|imię)", re.I
)
_NAME_LABEL = re.compile(
    _OWNER + r"((full[ _-]?)?name|vor- und nachname|nom|nom complet|nombre|nome|naam|namn|navn"
    r"|nimi|imię i nazwisko|jméno|ad soyad|név|имя|お名前|氏名|姓名|이름)",
    re.I,
)
_MESSAGE_LABEL = re.compile(
    r"message|comment|question(?!s)|[ei]nquiry|body|^details|we help|nachricht|anliegen|frage(?!n)"
    r"|demande|mensaje|consulta|messaggio|mensagem|bericht|vraag|meddelande|besked|melding|viesti"
    r"|wiadomość|zpráva|mesaj|üzenet|сообщение|内容|本文|留言|내용",
    re.I,
)
_FORM = re.compile(
    r"\bforms?\b|formul[aái]|contact (page|us)|submission|new (customer )?message|問い?合わ?せ"
    r"|обратн",
    re.I,
)
_CONTACT = re.compile(r"contact|kontakt|contatt|contato|[ei]nquiry|anfrage|consulta", re.I)
_FORM_TOOL = re.compile(r"wordpress|web ?site|\bforms?\b|formul[aái]", re.I)
_SUBMISSION = re.compile(
    r"(new|form) (submission|entry|response)|(contact|kontakt) ?form|formul\w+ de contact", re.I
)
_ROLE = re.compile(r"(root|admin|web|mail|hello|hi|team|support|info|contact|service)@", re.I)
_TOKEN = re.compile(r"[^@]*[\d+=]")
_VISITOR_FIRST = re.compile(r"[^<(@\n]{1,60}[<(]\S+@\S+[>)] (wrote|sent|schrieb|a écrit|escribió)")
_LABEL_IN_LINE = re.compile(r"(?<=\w)(?<![Yy]our) (?=(E-?mail|Phone|Message): )")
_RECIPIENTS = re.compile(r"[\w ()]{2,20}[:：].*@[\w.-]+[>,;]*")  # Such as Cc, in any language.
_YAHOO_HEADER = re.compile(r"^[\s\ufeff]*-{5} [^-\n]{5,40} -{5} ?(?=\w[\w ]{0,12}:)", re.M)

IsCustomer = Callable[[str], bool]


class Forward(NamedTuple):
    customer: Person
    note: str  # What the colleague wrote above it, with the header block.
    text: str  # The customer's own mail.


def with_customer(message: Message, own: Collection[str], *, is_forward: bool) -> Message:
    """The message, with its reply going to the customer whom its text names, if there is one."""
    sender = message.sender
    is_ours = is_inside(sender, own)
    is_a_tool = _is_from_a_tool(message)
    if not (is_ours or is_a_tool):
        return message

    def is_customer(address: str) -> bool:
        return not (is_inside(address, [*own, sender]) or stands_for_many(address))

    # A relay's address, which has a token in it, reaches the customer. A tool's own does not.
    replies = (each for each in message.reply_to if not is_inside(each, own))
    if any(is_customer(each) or _TOKEN.match(each) for each in replies):
        return message
    # A forward may let the customer read along, and a form the site's owner.
    addressed = message.recipients[:1] if is_forward or is_a_tool else message.recipients
    if is_ours and not all(is_inside(each, own) for each in addressed):
        return message  # It is our own mail to somebody else.
    has_marker = any(FORWARDED.match(line.strip("> ")) for line in _lines(message.body))
    is_forward = is_ours and (is_forward or has_marker)
    is_for_us = own_address(message.sent_to, own) or not own_address(sender, own)
    if forward := is_forward and is_for_us and _in_forward(message.body, is_customer):
        # The colleague's note is folded, so that no reply quotes it to the customer.
        customer, (body, history) = forward.customer, quotes.fold(forward.text, reply=True)
        message = replace(message, body=body, quoted=f"{forward.note}\n\n{history}".strip())
    elif is_forward and not is_a_tool:  # A form's visitor may have typed the subject's prefix.
        return message
    elif found := _in_form(message.subject, message.body, is_customer):
        customer = found
    else:
        return message
    return replace(message, reply_to=(customer.address,), sender_name=customer.name, copied=())


def is_filled_in(message: Message) -> bool:
    """Whether its text alone shows a form, filled in by whoever gets the reply."""
    return bool(_in_form("", message.body, lambda each: each in message.reply_to))


def _is_from_a_tool(message: Message) -> bool:
    if stands_for_many(message.sender) or _FORM_TOOL.search(message.sender_name):
        return True
    is_submission = _SUBMISSION.search(message.subject) and not message.references
    return bool(is_submission and _ROLE.match(message.sender))


def _in_form(subject: str, text: str, is_customer: IsCustomer) -> Person | None:
    """The visitor who filled in a form. A receipt may list an address too, but has no message."""
    if first := _VISITOR_FIRST.match(text):
        return _person(first[0], is_customer)
    entries = list(_entries(text))
    names = (v for label in (_GIVEN_LABEL, _NAME_LABEL) for k, v in entries if label.fullmatch(k))
    name = fields.line(next((each for each in names if "@" not in each), ""))[:100]
    has_message = any(_MESSAGE_LABEL.search(label) for label, _ in entries)
    has_question = any(label.endswith("?") for label, _ in entries)
    hints = (name, _CONTACT.search(subject), has_question or wording.is_first_person(text))
    if not (has_message or _FORM.search(subject) or sum(map(bool, hints)) > 1):
        return None
    # A form may ask for a friend's address too.
    for label, value in sorted(entries, key=lambda each: not _is_writers(each[0])):
        if _ADDRESS_LABEL.search(label) and (found := _person(value, is_customer)):
            return Person(name or found.name, found.address)
    named = {each.lower() for each in _addresses("\n".join(_lines(text))) if is_customer(each)}
    return (
        Person(name, named.pop()) if len(named) == 1 and (name or _FORM.search(subject)) else None
    )


def _is_writers(label: str) -> bool:
    return bool(_OWN_ADDRESS_LABEL.fullmatch(label) or FIELD.match(f"{label}:"))


def _in_forward(text: str, is_customer: IsCustomer) -> Forward | None:
    """The first outsider whose mail is forwarded. It may have passed several of us, or a form."""
    lines = _YAHOO_HEADER.sub(lambda found: f"{found[0].strip()}\n", text).split("\n")
    bare = [line.strip("> \t\ufeff")[:MAX_MARKER] for line in lines[:MAX_LINES]]
    end = 0
    for n, line in enumerate(bare):
        if n < end or not (authors := _authors(bare[n:])):
            continue
        end = next((m for m in range(n + 1, len(bare)) if not _goes_on(bare, m)), n + 1)
        theirs = lines[end:]
        if all(each.startswith(">") for each in theirs if each.strip()) or ">" in lines[n][:2]:
            theirs = [re.sub("^> ?", "", each) for each in theirs]
        said = "\n".join(theirs).strip()
        customer = next(filter(None, (_person(each, is_customer) for each in authors)), None)
        if not customer and any(map(stands_for_many, _addresses(line))):
            customer = _in_form("", said, is_customer)
        if customer:
            return Forward(customer, "\n".join(lines[:end]).strip(), said)
    return None


def _authors(bare: list[str]) -> list[str]:
    """Where a reply would go, if a header block or an attribution starts here."""
    if block := quote_marks.header_block(bare[:MAX_BLOCK]):
        return [block.get("reply_to", ""), block["from"]]
    field = FIELD.match(bare[0])
    if field and field.lastgroup == "from":
        return [bare[0][field.end() :]]
    named = re.search(r'("[^"]*" ?)?<[^<>]*>', bare[0])
    return [named[0]] if named and quote_marks.is_attribution(bare[0]) else []


def _goes_on(bare: list[str], n: int) -> bool:
    """Whether a line belongs to the header block above it."""
    is_wrapped = "@" in bare[n] and bare[n - 1][-1] in ",;<"
    return bool(FIELD.match(bare[n]) or is_wrapped or _RECIPIENTS.fullmatch(bare[n]))


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """A form's labels and values. A value follows a colon, or its label's line or table cell."""
    if text.count("\n") < 2:  # Its line breaks were lost.
        text = _LABEL_IN_LINE.sub("\n", text[: MAX_LINES * MAX_MARKER])
    lines = [line for each in _lines(text) if (line := each.strip(" \t*#>|-_="))]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        label, *rest = re.split(
            r"[:：\t|】]| = |(?<=\w) (?=\S+@)", line.replace("mailto:", ""), maxsplit=1
        )
        label, value = label.strip(" *[]【"), "".join(rest).strip(" *")
        is_label = rest or len(label.split()) <= 3 or label.endswith("?")
        if is_label and len(label) <= 40 and "@" not in label:
            yield label, value or following
        if in_cells := re.match(rf"(?:{_NAME_LABEL.pattern}|message)(?= \w)", line, re.I):
            yield in_cells[0], line[in_cells.end() :].strip()


def _lines(text: str) -> Iterator[str]:
    return (line[:MAX_MARKER] for line in islice(text.split("\n", MAX_LINES), MAX_LINES))


def _person(value: str, is_customer: IsCustomer) -> Person | None:
    """The first address in a line such as `Jo Doe [mailto:jo@example.com]`, if it may be used."""
    found = _ADDRESS.search(value)
    if not (found and is_address(found[0]) and is_customer(found[0])):
        return None
    return Person(value[: found.start()].removesuffix("mailto:").strip(" \"'<[(*"), found[0])


def _addresses(text: str) -> list[str]:
    return [each for each in _ADDRESS.findall(text) if is_address(each)]
