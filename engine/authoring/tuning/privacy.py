"""Keeping customers' words and details out of a skill, which every customer's draft reads."""

import re
from collections.abc import Sequence

from engine.authoring.answers import customers
from engine.authoring.edits import sentences, words
from engine.authoring.facts import particulars
from engine.authoring.past import PastReply
from engine.authoring.signals import RUN, spaced
from engine.domain.exchange import Exchange
from engine.language import letters
from engine.language.courtesy import POLITE
from engine.text import plain

MIN_CUSTOMERS = 3  # What we wrote to so many, who had not written it themselves, is our wording.

_LIMIT = re.compile(r"\b\d{1,3} (?=(?:short )?(?:word|sentence|paragraph|line)s?\b)")


class PrivacyCheck:
    def __init__(self, replies: Sequence[PastReply], own: str) -> None:
        """`own` is the text of the workspace's files, which is no customer's."""
        exchanges = [_exchange(each) for each in replies]
        self._own, self._people = spaced(own), customers.people(exchanges)
        self._theirs = [spaced(f"{e.question} {e.customer_name} {e.customer}") for e in exchanges]
        self._ours = [spaced(f"{each.draft} {each.approved or ''}") for each in replies]
        self._reasons = spaced(" ".join(" ".join([r.reason, *r.notes]) for r in replies))
        self._names = [customers.names_of(e, letters.parts(e.reply).greeting) for e in exchanges]

    def is_private(self, text: str, shown: str) -> bool:
        """Whether a text has a customer's name, detail or phrase. Its writer has read `shown`."""
        found = words(_LIMIT.sub("", text))
        new = [each for each in found if spaced(each) not in self._own]
        if any(names.are_in(" ".join(new)) for names in self._names):
            return True
        details = {each for part in sentences(_LIMIT.sub("", text)) for each in particulars(part)}
        if any(self._is_someones(each) or self._is_in_a_reason(each) for each in details):
            return True
        runs = [found[at : at + RUN] for at in range(len(found))]
        if any(self._is_someones(" ".join(run)) for run in runs if len(_telling(run)) > 1):
            return True
        # One word is enough if it came from a customer's mail, by way of our reply or a draft.
        echoes = (each for each in _telling(new) if spaced(each) in spaced(shown))
        return any(self._who(each, self._theirs) and not self._is_ours(each) for each in echoes)

    def _is_someones(self, phrase: str) -> bool:
        is_in_mail = self._who(phrase, self._ours) or self._who(phrase, self._theirs)
        return bool(is_in_mail) and not self._is_ours(phrase)

    def _is_in_a_reason(self, detail: str) -> bool:
        return spaced(detail) in self._reasons and not self._is_ours(detail)

    def _is_ours(self, phrase: str) -> bool:
        told = self._who(phrase, self._ours) - self._who(phrase, self._theirs)
        return len(told) >= MIN_CUSTOMERS or spaced(phrase) in self._own

    def _who(self, phrase: str, texts: list[str]) -> set[str]:
        """The customers in whose texts it stands."""
        said = spaced(phrase)
        return {who for who, text in zip(self._people, texts, strict=True) if said in text}


def _telling(found: list[str]) -> list[str]:
    return [each for each in found if not POLITE.issuperset(plain(each).split("'"))]


def _exchange(past: PastReply) -> Exchange:
    ticket = past.ticket
    who = ticket.sender, ticket.sender_name
    return Exchange(ticket.id, 0, *who, ticket.subject, ticket.whole_text, past.approved or "", 0)
