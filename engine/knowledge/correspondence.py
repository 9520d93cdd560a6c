"""Which documents are mail or tickets, and whose. Those must not inform another customer's reply.

A document is judged by what the index holds of it, each time that a search finds it.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from engine.domain.knowledge import Document
from engine.mail import fields, skipping
from engine.sources.files.columns import TICKETS, Columns, plain
from engine.workspace.models import MAILBOX_KINDS, Source

TOP = 20_000  # The characters in which a file's headers or column names are looked for.
# These sets hold the names of headers, columns and keys, as `plain` spells them.
_SENDERS = {"from", "sender", "requester", "von", "de", "da", "van", "od", "från", "fra", "от"}
_SUBJECTS = {"subject", "betreff", "objet", "asunto", "oggetto", "onderwerp", "temat", "тема"}
_TICKET_FIELDS = {"ticketid", "ticketnumber", "ticketno", "caseid", "casenumber", "conversationid"}
_TICKET_FIELDS |= {"requester", "requesterid", "requestername", "customername", "contactid"}
_PARTIES = {*_SENDERS, *TICKETS["email"].split(), "customer", "to", "cc", "replyto"}
# A shop or a supplier has an address too, so these names do not say that anyone wrote to us.
_ANY_ADDRESS = {"email", "emailaddress", "mail", "emailadresse", "correo", "courriel"}
_ANY_ADDRESS |= {"contactemail", "contactemailaddress"}
_MESSAGE_FIELDS = _SUBJECTS | {"message", "question", "inquiry", "enquiry", "priority"}

_LABELLED = re.compile(r"^[>*\- \t]{0,8}([^\W\d][\w -]{0,24})\**[:：](.*)", re.M)
_JSON_KEY = re.compile(r'"([\w .-]{1,40})"\s*:')
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True, slots=True)
class Correspondence:
    """One or more mails or tickets."""

    customers: frozenset[str] = frozenset()  # In lower case. Empty if it is not known whose.

    def belongs_to(self, addresses: Iterable[str]) -> bool:
        """Whether it is known to be from nobody but these people."""
        # A contact form's no-reply address stands for many customers.
        people = {each.lower() for each in addresses if not skipping.by_sender(each, "", ())}
        return bool(self.customers) and self.customers <= people


def is_mail_source(source: Source) -> bool:
    """Whether every document of this kind of source is a mail or a ticket."""
    is_tickets = source.kind == "hubspot" and source.config.get("objectType") == "tickets"
    return is_tickets or source.kind in MAILBOX_KINDS


def of(source: Source, document: Document, own: Collection[str]) -> Correspondence | None:
    """None for a document that is no mail and no ticket. `own` holds our own addresses."""
    if is_mail_source(source):  # The first line of a mail's document is `From: address`.
        first_line = document.text.partition("\n")[0]
        is_mail = source.kind != "hubspot"
        return Correspondence(_customers([first_line] if is_mail else [], own))
    if source.kind not in ("local-files", "file-import", "drive", "s3"):
        return None
    if _is_export(document.text[:TOP]):
        return Correspondence()
    # A row's other columns and a file's frontmatter are its metadata.
    cells = [(plain(name), str(cell)) for name, cell in document.metadata.items()]
    names = {name for name, _ in cells}
    senders = [cell for cell in cells if cell[0] not in _ANY_ADDRESS or names & _MESSAGE_FIELDS]
    if _parties(senders, own) or names & _TICKET_FIELDS or _has_headers(document.text[:TOP], own):
        # A file may hold a whole mailbox, so everyone whom it names counts.
        return Correspondence(_parties([*cells, *labelled(document.text)], own))
    return None


def _has_headers(top: str, own: Collection[str]) -> bool:
    """Whether a text begins with a mail's headers or a ticket's fields, perhaps under a title."""
    for paragraph in top.split("\n\n")[:3]:
        lines = labelled(paragraph)
        labels = {label for label, _ in lines}
        has_sender, has_subject = labels & _SENDERS, labels & (_SUBJECTS | _TICKET_FIELDS)
        if has_sender and has_subject:  # Outlook saves a sender's name without the address.
            return True
        # `To` and `Subject` alone are how knowledge tells customers where to write.
        if (has_sender or (has_subject and "to" not in labels)) and _parties(lines, own):
            return True
    return False


def _is_export(top: str) -> bool:
    """Whether a whole CSV or JSON file of tickets was indexed as one text."""
    if top.lstrip().startswith(("{", "[")):
        headers = [_JSON_KEY.findall(top)]
    else:  # A comma with a space after it belongs to a sentence.
        headers = [re.split(r"[,;\t](?! )", line) for line in top.split("\n")[:5]]
    for header in headers:
        found = Columns(TICKETS, {}).find(tuple(header)) if len(header) > 1 else {}
        names = {plain(name) for name in header}
        has_sender = "email" in found and names & (_PARTIES - _ANY_ADDRESS | _MESSAGE_FIELDS)
        if "body" in found and (has_sender or names & {"from", *_TICKET_FIELDS}):
            return True
    return False


def labelled(text: str) -> list[tuple[str, str]]:
    """Its `Name: value` lines, with the names as `plain` spells them."""
    return [(plain(label), value) for label, value in _LABELLED.findall(text)]


def _parties(cells: Iterable[tuple[str, str]], own: Collection[str]) -> frozenset[str]:
    return _customers((cell for name, cell in cells if name in _PARTIES), own)


def _customers(texts: Iterable[str], own: Collection[str]) -> frozenset[str]:
    found = (each for text in texts for each in _ADDRESS.findall(text[: fields.MAX_LINE]))
    return frozenset(each.lower() for each in found if each.lower() not in own)
