"""Who wrote a mail, as its headers tell it, and who counts as one of us."""

import re
from collections.abc import Collection, Sequence
from email.message import Message as Mime

from engine.language.names import Person
from engine.mail import fields
from engine.mail.addresses import on_the_wire, own_address
from engine.mail.parts import header

# Sharing one of these domains makes nobody a colleague.
_PUBLIC = re.compile(
    r"(gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|proton|protonmail|pm"
    r"|tuta|tutanota|fastmail|hey|zoho|zohomail|mail|email|mailbox|posteo|gmx|web|t-online|freenet"
    r"|orange|wanadoo|free|sfr|laposte|libero|virgilio|alice|bluewin|ziggo|kpnmail|telenet|skynet"
    r"|wp|onet|o2|interia|seznam|yandex|ya|ukr|qq|163|126|naver|daum|uol|bol|terra|rediffmail"
    r"|comcast|att|verizon|cox|charter|sbcglobal|btinternet|sky|virginmedia|talktalk|bigpond|xtra"
    r"|shaw|rogers|telus|onmicrosoft|googlegroups)\."
)
_SECOND_LEVELS = {"co", "com", "org", "net", "ac", "gov", "edu", "ne", "or"}
_VIA = re.compile(r"'?(.+?)'? via .*")


def organisation(address: str) -> str:
    """The registered part of its domain, such as example.co.uk."""
    labels = on_the_wire(address).lower().rpartition("@")[2].split(".")
    is_nested = len(labels) > 2 and labels[-2] in _SECOND_LEVELS and len(labels[-1]) == 2
    return ".".join(labels[-3:] if is_nested else labels[-2:])


def is_inside(address: str, own: Collection[str]) -> bool:
    """Whether it is ours or a colleague's, which is any other at a domain of our own."""
    domain = organisation(address)
    is_shared = any(organisation(each) == domain for each in own) and not _PUBLIC.match(domain)
    return is_shared or bool(own_address(address, own))


def likely_ours(
    addressed: Sequence[str], delivered: Sequence[str], own: Collection[str]
) -> set[str]:
    """Of a mail that names none of our known addresses, the one by which it must have come."""
    found = {each for each in addressed if is_inside(each, own) or each in delivered}
    return found or set(addressed[:1] if len(addressed) == 1 or not own else ())


def our_groups(mail: Mime, own: Collection[str]) -> set[str]:
    """The groups of ours that passed this mail on, in lower case."""
    named = " ".join(header(mail, name) for name in ("List-Post", "X-BeenThere", "Mailing-list"))
    groups = re.findall(r"[\w.+-]{1,64}@[\w.-]{1,190}\w", named[:2000])
    original, addressed = _original(mail), f"{header(mail, 'To')} {header(mail, 'Cc')}".lower()
    list_ids = re.findall(r"<([\w+-]{1,64})\.([\w.-]{1,190})>", header(mail, "List-Id"))
    groups += (each for each in map("@".join, list_ids) if original or each.lower() in addressed)
    if original and original[0].address.lower() != _from(mail).address.lower():
        groups.append(_from(mail).address)  # The group has put its own address in From.
    return {each.lower() for each in groups if is_inside(each, own)}


def author(mail: Mime, groups: Collection[str]) -> Person:
    """Whoever is in From or, if that is one of our groups, the person who wrote to it."""
    shown = _from(mail)
    if shown.address.lower() not in groups:
        return shown
    named = _VIA.fullmatch(shown.name)
    # Mailman moves the writer to Reply-To or, if replies go to the list, to Cc.
    copied = (each for each in fields.people(header(mail, "Cc")) if named and each[0] == named[1])
    others = (Person(*p) for p in (*fields.people(header(mail, "Reply-To")), *copied) if named)
    found = _original(mail) or [each for each in others if each.address.lower() not in groups]
    return (
        Person(found[0].name or (named[1] if named else ""), found[0].address) if found else shown
    )


def _from(mail: Mime) -> Person:
    found = fields.people(header(mail, "From")) or fields.people(header(mail, "Sender"))
    return Person(*found[0]) if found else Person("", "")


def _original(mail: Mime) -> list[Person]:
    """Google Groups writes the first two of these headers, and Mailman the last."""
    values = (mail.get(name) for name in ("X-Original-From", "X-Original-Sender", "X-MailFrom"))
    return [Person(*each) for value in values if value for each in fields.people(value)]
