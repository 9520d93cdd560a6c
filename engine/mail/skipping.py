"""Which mail gets no reply, and why. Answering a machine can start a loop (RFC 3834)."""

import re
from collections.abc import Collection, Sequence
from email.message import Message as Mime

from engine.domain.message import Skip
from engine.mail.addresses import own_address

_DAEMON = re.compile(r"(mailer[-_]?daemon|mail[-_]daemon|postmaster)@", re.I)
_NO_REPLY = re.compile(r"([^@]*[-_.+])?(no|do[-_.]?not)[-_.]?reply([-_.+\d][^@]*)?@", re.I)
_AWAY = re.compile(
    r"(automatic reply|auto[- ]?(reply|response)|out of (the )?office( auto-?reply| reply)?"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática"
    r"|risposta automatica|automatisch antwoord) ?:",
    re.I,
)


def by_sender(sender: str, subject: str, own: Collection[str]) -> Skip | None:
    """The reason that address and subject alone give, which is all that an export row has."""
    if _DAEMON.match(sender):
        return Skip.BOUNCE
    if _AWAY.match(subject):
        return Skip.AUTO_REPLY
    if own_address(sender, own):
        return Skip.OWN
    return Skip.NO_REPLY_SENDER if _NO_REPLY.match(sender) else None


def reason(
    mail: Mime, sender: str, reply_to: Sequence[str], subject: str, own: Collection[str]
) -> Skip | None:
    """Why a mail is set aside, or None for a ticket."""

    def header(name: str) -> str:
        return str(mail.get(name, "")).strip().lower()

    submitted = re.split(r"[\s;(]", header("Auto-Submitted"))[0]
    plain = by_sender(sender, subject, own)
    report = mail.get_content_type() == "multipart/report"
    if report and "disposition-notification" in header("Content-Type"):
        return Skip.READ_RECEIPT
    if report or plain is Skip.BOUNCE or "X-Failed-Recipients" in mail:
        return Skip.BOUNCE
    responder = "X-Autoreply" in mail or "X-Autorespond" in mail or plain is Skip.AUTO_REPLY
    if responder or submitted == "auto-replied" or header("Precedence") == "auto_reply":
        return Skip.AUTO_REPLY
    if header("Return-Path").replace(" ", "") == "<>":
        return Skip.BOUNCE

    customers = [address for address in reply_to if not by_sender(address, "", own)]
    outsider = any(_organisation(address) != _organisation(sender) for address in customers)
    if (plain is Skip.OWN and customers) or (plain and outsider):
        return None  # A contact form, whatever bulk headers its mail service adds.
    if plain is Skip.OWN:
        return Skip.OWN
    # A support address that is itself a group marks every customer's mail as list mail.
    our_group = any(
        own_address(a, own) for a in re.findall(r"mailto:([^>?]+)", header("List-Post"))
    )
    listed = "List-Id" in mail or "List-Unsubscribe" in mail or "List-Post" in mail
    listed |= header("Precedence") == "list"
    automated = submitted not in ("", "no") or header("X-Auto-Response-Suppress") == "all"
    if listed and not our_group:
        # Only a person's mail joins a ticket.
        return Skip.AUTOMATED if automated else Skip.MAILING_LIST
    if (automated and not outsider) or (header("Precedence") in ("bulk", "junk") and not our_group):
        return Skip.AUTOMATED
    if customers:
        return None
    return plain if sender else Skip.NO_SENDER


def _organisation(address: str) -> list[str]:
    labels = address.lower().rpartition("@")[2].split(".")
    return labels[-3:] if labels[-2:-1] in (["co"], ["com"], ["org"], ["ac"]) else labels[-2:]
