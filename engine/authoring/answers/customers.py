"""Who a reply went to: the names that they go by, and which addresses are one person's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.authoring.answers import own_words
from engine.domain.exchange import Exchange, stands_for_many
from engine.language.letters import HELLO
from engine.language.words import COMMON, words

MAX_ADDRESSES = 5  # A name that stands beside more addresses is a label, such as "Web Form".

_NO_NAME = """
mr mrs ms miss mx dr customer team support info sir madam folks everyone sent iphone
"""
_NOT_NAMES = frozenset(_NO_NAME.split()) | COMMON - {"will", "don"}
_ALSO_WORDS = frozenset({"will", "don", "may"})  # Only a capital makes these names.
_DETERMINERS = frozenset({"a", "an", "the", "our", "your", "any", "each", "per", "next", "same"})
_WORD = re.compile(r"[^\W\d_]{2,}")
_INTRODUCED = re.compile(
    r"\b(?:my name is|my name's|call me|(?:i'm|it's|this is)(?= \w+ here)) (\w+)"
)
# The places where a name only addresses the reader.
_LEADING = re.compile(rf"^(\w+(?: \w+)??)(?:[,:] | [-–—] | (?={own_words.SPEAKS_ON}))", re.I)
_AFTER_COMMA = re.compile(r", (\w+(?: \w+)?)(?=[,.!?]|$)")
_LAST_WORDS = re.compile(r"(?<!\S)(\S+) (\w+)(?=[,.!?]|$)")


class Names(NamedTuple):
    """One customer's names, in lower case."""

    given: tuple[str, ...]  # What they are called, nicknames too. The likeliest comes first.
    others: frozenset[str]  # These may be a firm's ordinary words, so they need a capital,
    has_capitals: bool  # unless the reply is typed without any.

    def are_in(self, sentence: str) -> bool:
        found = _WORD.findall(sentence)
        for before, word in zip(["", *found], found, strict=False):
            name = word.lower()
            if name not in self.given and name not in self.others:
                continue
            is_ordinary = name in _ALSO_WORDS or before.lower() in _DETERMINERS
            if word != name or not (is_ordinary or (self.has_capitals and name in self.others)):
                return True
        return False

    def unaddressed(self, sentence: str) -> str:
        """ "No need, Gus, it is safe" becomes "No need, it is safe"."""
        nicknames = {name[:3].title() for name in self.given}  # Robbie begins as Robert does.

        def set_apart(found: re.Match[str]) -> str:
            is_name = all(self.are_in(each.title()) for each in found[1].split())
            is_nickname = found.start() and " " not in found[1] and found[1][:3] in nicknames
            return "" if is_name or is_nickname else found[0]

        def tacked_on(found: re.Match[str]) -> str:
            is_name = found[2].lower() in self.given and self.are_in(found[0])
            is_object = found[1].lower() in COMMON - {"no"}
            return found[1] if is_name and not is_object else found[0]

        sentence = _AFTER_COMMA.sub(set_apart, _LEADING.sub(set_apart, sentence))
        return _LAST_WORDS.sub(tacked_on, sentence)


def names_of(exchange: Exchange, greeting: str) -> Names:
    """From our greeting, from how they signed, and from their mail's header."""
    surname, comma, rest = exchange.customer_name.partition(", ")
    header = _names(f"{rest} {surname}" if comma else surname)
    closing = own_words.FAREWELL.sub("", own_words.parts(exchange.question).closing)
    signed = next(filter(None, map(_names, closing.split("\n"))), [])
    introduced = _INTRODUCED.findall(exchange.question[:500].lower().replace("’", "'"))
    greeted = _names(re.sub(rf"(?i)^{HELLO}\b", "", greeting))
    given = dict.fromkeys([*header[:1], *greeted, *signed[:1], *_names(" ".join(introduced))])
    mailboxes = [each.partition("@")[0] for each in _addresses(exchange)]
    others = {*header, *signed[:3], *_names(" ".join(mailboxes))}.difference(given)
    return Names(tuple(given), frozenset(others), not exchange.reply.lstrip()[:1].islower())


def people(exchanges: Sequence[Exchange]) -> list[str]:
    """For each exchange, what tells its customer from the others.

    Those that share an address or a full name are one person. Two namesakes then count as one,
    which at worst delays a proposal.
    """
    keys = [(_addresses(each), [*_full_names(each)]) for each in exchanges]
    beside = defaultdict[str, set[str]](set)
    for addresses, names in keys:
        for name in names:
            beside[name].update(addresses[:1])
    leads_to: dict[str, str] = {}

    def person(key: str) -> str:
        while key in leads_to:
            key = leads_to[key]
        return key

    firsts = []
    for exchange, (addresses, names) in zip(exchanges, keys, strict=True):
        own = [*addresses[:1], *(each for each in names if len(beside[each]) <= MAX_ADDRESSES)]
        first, *others = own or [exchange.customer_name.casefold() or exchange.ticket_id]
        for other in others:
            if person(other) != person(first):
                leads_to[person(first)] = person(other)
        firsts.append(first)
    return [person(each) for each in firsts]


def _names(text: str) -> list[str]:
    return [each for each in _WORD.findall(text.lower()) if each not in _NOT_NAMES]


def _addresses(exchange: Exchange) -> list[str]:
    """A tag after a plus sign makes no new address, and neither does a dot at Gmail."""
    found = []
    for address in exchange.customer.lower().split(", "):
        mailbox, _, domain = re.sub(r"\+[^@]*", "", address).partition("@")
        if domain in ("gmail.com", "googlemail.com"):
            mailbox, domain = mailbox.replace(".", ""), "gmail.com"
        found += [f"{mailbox}@{domain}"] * (not stands_for_many(address))
    return found


def _full_names(exchange: Exchange) -> Iterator[str]:
    """In any order of their words. An address such as jo.park@ gives one too."""
    mailbox = re.split("[+@]", exchange.customer)[0] * (not stands_for_many(exchange.customer))
    for name in (exchange.customer_name, mailbox):
        if len(found := words(name)) > 1:
            yield " ".join(sorted(found))
