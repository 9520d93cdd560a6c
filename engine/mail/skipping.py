"""Which mail gets no reply, and why. Answering a machine can start a loop (RFC 3834)."""

import re
from collections.abc import Collection
from email.message import Message as Mime

from engine.domain.exchange import NO_REPLY, stands_for_many
from engine.domain.message import Message, Skip
from engine.mail import passed_on, wording
from engine.mail.addresses import own_address
from engine.mail.senders import is_inside, organisation, our_groups
from engine.mail.wording import OPENING

_DAEMON = re.compile(r"(mailer[-_]?daemon|mail[-_]daemon|postmaster)@", re.I)
_NO_REPLY = re.compile(rf"([^@]*[-_.+])?({NO_REPLY})([-_.+\d][^@]*)?@", re.I)
_AWAY = re.compile(
    r"(automatic reply|auto[- ]?(reply|response)|out of (the )?office( auto-?reply| reply)?"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática"
    r"|resposta automática|risposta automatica|automatisch antwoord|autosvar|automatiskt? svar"
    r"|automaattinen vastaus|odpowiedź automatyczna|автоматический ответ|自動応答|自动答复) ?[:：]",
    re.I,
)
# Outlook marks a reaction only by its first line, whose tag is the same in every language.
_REACTION = re.compile(
    r"\s*(\[(like|heart|celebrate|laugh|surprised?|sad|cry|\S+/reaction/\S+)\]\s+.{1,150}[:：]"
    r"|.{1,100} reacted to your message:?"
    r"|\W{1,12}\n\s*(.{1,80} reacted via Gmail|.{1,80}\s\S*emojireactionemail).*)"
    r"\s*(\Z|\n\s*(_{8}|<http|\*?\w{2,12} ?:|On ))"
)
_HELP_DESK = re.compile(
    r"zendesk|freshdesk|freshservice|helpscout|frontapp|gorgias|service-?now|servicedesk|zohodesk"
    r"|osticket|otrs|zammad|freescout|kayako|topdesk|x-rt-|atlassian|intercom"
    r"|reply above this line",
    re.I,
)
_RELAY = re.compile(
    r"@([\w-]+\.)*(marketplace|members?|relay|privaterelay|guest|convos?)\.\w+\.", re.I
)
_BROADCASTER = re.compile(
    r"([^@]*[-_.])?(news|newsletters?|marketing|offers|deals|promo\w*|updates?|alerts?|digest"
    r"|receipts?|monitoring|cron|root|system|robot|bot)([-_.+][^@]*)?@",
    re.I,
)
_PASSED_ON = re.compile(
    r"sent you a message|\b(message|question|[ei]nquiry) (about|from (?!our|the))|nachricht von"
    r"|frage zu|message de|mensaje de|messaggio da|bericht van",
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


def reason(mail: Mime, message: Message, own: Collection[str]) -> Skip | None:
    """Why a mail is set aside, or None for a ticket. `message` is what was read out of it."""
    sender, customers, text = message.sender, message.reply_to, message.body
    if never := _never_answered(mail, text):
        return never
    plain = by_sender(sender, message.subject, own)
    outsider = any(not is_inside(address, [sender]) for address in customers)
    is_filled_in = outsider and "List-Post" not in mail and passed_on.is_filled_in(message)
    # A visitor chooses a form's subject, and a site may send as postmaster or with no return path.
    is_form = (is_filled_in and plain is not Skip.BOUNCE) or (
        outsider and _names_a_visitor(mail, message, own)
    )
    if message.references or not is_form:
        if plain in (Skip.BOUNCE, Skip.AUTO_REPLY):
            return plain
        if _header(mail, "Return-Path").replace(" ", "") == "<>":
            return Skip.BOUNCE
    is_to_us = all(is_inside(each, own) for each in message.recipients)
    if (plain is Skip.OWN and customers and is_to_us) or (
        outsider and (plain or is_filled_in or is_inside(sender, own))
    ):
        return None  # A contact form, whatever bulk headers its mail service adds.
    if plain is Skip.OWN or _is_colleagues_answer(message, own):
        return Skip.OWN
    # A group of ours marks every customer's mail as list mail.
    groups = our_groups(mail, own)
    is_outsiders = not is_inside(sender, own)
    through_our_group = any(is_outsiders or own_address(group, own) for group in groups)
    through_our_group &= not (_BROADCASTER.match(sender) and wording.is_mass_mail(text))
    precedence = "" if through_our_group else _header(mail, "Precedence")
    is_list = not through_our_group and ("List-Id" in mail or "List-Post" in mail)
    is_list |= precedence == "list"
    listed = is_list or ("List-Unsubscribe" in mail and not through_our_group)
    automated = (
        _submitted(mail) not in ("", "no") or _header(mail, "X-Auto-Response-Suppress") == "all"
    )
    is_bulk = precedence in ("bulk", "junk")
    if listed or is_bulk or (automated and not outsider):
        if _is_relayed_person(mail, message, is_list=is_list, is_bulk=is_bulk):
            return None
        # Only a person's mail joins a ticket, and mail through a list may be a person's.
        return Skip.MAILING_LIST if listed and not automated else Skip.AUTOMATED
    if customers:
        return None
    return plain if sender else Skip.NO_SENDER


def _names_a_visitor(mail: Mime, message: Message, own: Collection[str]) -> bool:
    """Whether our site or a tool has put the writer in Reply-To."""
    is_named = message.requester.lower() in _header(mail, "Reply-To")
    is_a_tool = stands_for_many(message.sender) and not wording.is_notice(message.body)
    return is_named and (is_a_tool or is_inside(message.sender, own))


def _never_answered(mail: Mime, text: str) -> Skip | None:
    report = mail.get_content_type() == "multipart/report"
    if report and "disposition-notification" in _header(mail, "Content-Type"):
        return Skip.READ_RECEIPT
    if report or "X-Failed-Recipients" in mail:
        return Skip.BOUNCE
    responder = "X-Autoreply" in mail or "X-Autorespond" in mail
    if (
        responder
        or _submitted(mail) == "auto-replied"
        or _header(mail, "Precedence") == "auto_reply"
    ):
        return Skip.AUTO_REPLY
    is_marked = any(
        "email-reaction" in part.get_content_type() or part.get_content_disposition() == "reaction"
        for part in mail.walk()
    )
    return Skip.REACTION if is_marked or _REACTION.match(text[:OPENING]) else None


def _is_colleagues_answer(message: Message, own: Collection[str]) -> bool:
    """A colleague writes to someone outside, and we only read along."""
    outsiders = [each for each in message.recipients if not is_inside(each, own)]
    asks_us = message.recipients[:1] and own_address(message.recipients[0], own)
    is_addressed = bool(outsiders and (message.references or not asks_us))
    return is_addressed and is_inside(message.sender, own)


def _is_relayed_person(mail: Mime, message: Message, *, is_list: bool, is_bulk: bool) -> bool:
    """Help desks and marketplaces put a machine's headers on what people write through them."""
    writer, is_personal = message.requester, wording.is_personal(message.body)
    is_exchange_rule = "X-MS-Exchange-Generated-Message-Source" in mail
    if is_exchange_rule or stands_for_many(writer) or _BROADCASTER.match(writer):
        return False
    is_notice = wording.is_notice(f"{message.subject}\n\n{message.body}")
    if "List-Post" in mail and is_list:
        return False
    if _RELAY.search(writer):
        return is_personal or not is_notice
    if is_notice:
        return False
    if is_personal and _PASSED_ON.search(message.subject):
        return True
    # A newsletter comes from a no-reply address, and names its own firm in Reply-To.
    if is_list or (
        _NO_REPLY.match(message.sender) and organisation(message.sender) == organisation(writer)
    ):
        return False
    if wording.is_mass_mail(message.body):
        return is_personal and not is_bulk and " via " in _header(mail, "From")
    traces = [*mail.keys(), *(mail.get(name, "") for name in ("X-Mailer", "Message-ID", "From"))]
    if _HELP_DESK.search(" ".join([*traces, message.body[:OPENING]])):
        return True
    is_answer = bool(message.references)
    return is_personal and is_answer if is_bulk else is_personal or is_answer


def _submitted(mail: Mime) -> str:
    return re.split(r"[\s;(]", _header(mail, "Auto-Submitted"))[0]


def _header(mail: Mime, name: str) -> str:
    return str(mail.get(name, "")).strip().lower()
