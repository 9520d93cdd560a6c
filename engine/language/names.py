"""People's names: what to call someone, and whether two writers are one person."""

import re
from functools import lru_cache
from typing import NamedTuple

MAX_NAME = 100

_FIRM = re.compile(
    r"[@\d&+™®]|\.(?:com|net|org|io)\b|^\w+['’]s "
    r"|^(?:the|your|little|happy|golden|green|blue|black|white|north|south|east|west) \w"
    r"|\b(?:support|team|sales|billing|admin|info|accounts?"
    r"|accounting|payable|services?|office|help ?desk|desk|orders|purchasing|finance|reception"
    r"|customer|department|dept|buchhaltung|einkauf|kundenservice|comptabilité"
    r"|inc|ltd|limited|ll[cp]|plc|pty|corp|corporation|co|company|gmbh|ag|kg|ug|e\.v|s\.?a\.?r\.?l"
    r"|s\.?r\.?l|s\.p\.a|s\.[al]|b\.?v|n\.v|aps|oy|ltda|sp\. z|group|holdings?|partners|associates"
    r"|sons|brothers|trading|traders|industries|enterprises|solutions|systems|technologies|tech"
    r"|software|labs?|consulting|logistics|media|marketing|design|studios?|agency|international"
    r"|global|supply|supplies|shop|store|market|boutique|bakery|caf[eé]|coffee|restaurant|hotel"
    r"|clinic|dental|pharmacy|school|university|college|institute|foundation|council|club|bank"
    r"|insurance|construction|engineering|plumbing|motors|foods|farms?|works|landscaping"
    r"|\w*(?:praxis|kanzlei|apotheke|verlag|verein|technik|handel|werkstatt|büro)|repairs?|rentals?"
    r"|books|florists?|flowers|yoga|fitness|salon|spa|gallery|garage|kitchen|brewery|furniture"
    r"|interiors|electrical|roofing|cleaning|catering|photography|printing|properties|travel"
    r"|ventures|capital|wholesale|imports|products|cent(?:re|er)|library|museum|hospital|academy"
    r"|society|association|\w*bäckerei|autohaus|boulangerie|pharmacie"
    r"|cabinet|atelier|société|librairie|farmacia|tienda|panadería|grupo|ristorante|bakkerij"
    r"|ооо|зао|тов|iphone|ipad|(?-i:AB|AS|A/S|SA|SAS|SL|Kft|s\.r\.o))\b"
    r"|株式会社|有限会社|公司",
    re.I,
)
# What follows one of these is the writer's firm, post or device.
_ASIDE = re.compile(r"\s[-–—/·•]\s|\s?[|(\[]|\s(?:via|from|at|@)\s")
_GIVEN_NAME = re.compile(r"[^\W\d_]{2,20}(?:[-'’][^\W\d_]{1,20})?|\w['’]\w{2,20}")


class Person(NamedTuple):
    name: str
    address: str


@lru_cache(256)
def first_name(name: str) -> str:
    """What to call the sender, or nothing if the name is no person's or leaves that in doubt."""
    from nameparser import parse  # It is slow to import.

    name = _ASIDE.split(name[:MAX_NAME])[0].strip(" \"'")
    before, _, after = name.partition(",")
    is_full = sum(word[0].isupper() for word in before.split()) > 1
    if is_full and len(after.split()) > 1 and _FIRM.search(after):
        name = before  # As in "Jo Doe, Acme Ltd".
    if _FIRM.search(name) or not name:
        return ""
    words = name.split()
    if len(words) == 2 and words[0].isupper() and words[0][2:].isalpha() and words[1].istitle():
        name = f"{words[0].rstrip(',')}, {words[1]}"  # As in "DUPONT Marie".
    given = parse(name).given
    # "García López, María" cannot be told from "Jo Doe, Acme".
    if not _GIVEN_NAME.fullmatch(given) or (is_full and given not in before):
        return ""
    return given.title() if given.islower() or given.isupper() else given


def is_firm(writer: Person) -> bool:
    """Whether the name is that of the address's domain, as in Blue Door <hi@bluedoor.example>."""
    mailbox, _, domain = writer.address.casefold().partition("@")
    words = _words(writer.name)
    if not words or words[0] in mailbox or mailbox in ("me", "".join(w[0] for w in words)):
        return False
    labels = domain.replace("-", "").split(".")[:-1]
    starts = ["".join(words[:count]) for count in range(1, len(words) + 1)]
    return not set(starts).isdisjoint(labels)


def may_be_one_name(name: str, other: str) -> bool:
    """Jo and J. Park may both be Jo Park. Sam Park is somebody else."""
    few, many = sorted((_words(name), _words(other)), key=len)
    return all(any(a.startswith(b) or b.startswith(a) for b in many) for a in few)


def is_one_person(one: Person, other: Person) -> bool:
    """Whether two addresses seem to be one person's. A first name alone does not show that."""
    (mailbox, domain), (others, their_domain) = map(_mailbox, (one, other))
    if (mailbox, domain) == (others, their_domain):
        return True
    if not may_be_one_name(one.name, other.name):
        return False
    few, many = sorted((_words(one.name), _words(other.name)), key=len)
    if len(few) > 1 or (mailbox == others and not _FIRM.search(mailbox)):
        return not _FIRM.search(one.name)
    return any(len(word) > 2 and word in mailbox and word in others for word in many)


def resembles(known: Person, other: Person) -> bool:
    """Whether the other has the first name of a known full name, or an address that spells it.

    That is too little by itself, but enough for someone who answers the known person's own thread.
    """
    words, given = _words(known.name), first_name(known.name)
    if len(words) < 2 or not given or not may_be_one_name(known.name, other.name):
        return False
    spellings = {"".join(words), "".join(words[::-1]), words[0][0] + words[-1]}
    letters = re.sub(r"[\W\d_]", "", _mailbox(other)[0])
    return given == first_name(other.name) or letters in spellings


def _mailbox(person: Person) -> tuple[str, str]:
    mailbox, _, domain = person.address.casefold().rpartition("@")
    return mailbox.partition("+")[0], domain


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", _ASIDE.split(name[:MAX_NAME])[0].casefold())
