"""Whether a customer's letter ends above the mail that it quotes, or goes on below it.

No mark tells a pasted mail from history, so this goes by what is said around it.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from engine.mail import wording
from engine.mail.quote_marks import MAX_BLOCK
from engine.mail.senders import is_inside

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,190}\w")
_ANNOUNCES = re.compile(
    r"[:：]$|\b(says?|said|reads|following|follows|folgende[ns]?|suivante?|siguiente|seguente"
    r"|((got|received|found|sent( me)?) this|(this is|here is|here['’]s) (what|your))( \w+){0,6}"
    r"|(das|diese\w*) .{0,40}(bekommen|erhalten)|reçu ce\w*( \w+)?|recibí est\w+( \w+)?)[.…]*$",
    re.I,
)
_POSTSCRIPT = re.compile(r"P\.? ?S\b", re.I)
_PROSE = re.compile(r"[:：?]$|(^| )[a-z]+ [a-z]+\b")


class Customer(NamedTuple):
    """The writer of a mail to us. Both fields are empty if the mail may be our own."""

    name: str = ""
    writes_to: Collection[str] = ()

    def has_signed(self, lines: list[str]) -> bool:
        """Whether the last of these lines is their name, after something that they said."""
        said = list(filter(None, lines))
        if len(said) < 2 or not said[-1][-1].isalpha() or said[-1].startswith(">"):
            return False
        words = set(re.findall(r"\w+", said[-1].rpartition(",")[2].casefold()))
        return words <= set(re.findall(r"\w+", self.name.casefold()))

    def has_finished(self, above: list[str]) -> bool:
        """Whether they have signed just above, perhaps with a post and a phone number after it."""
        said = list(filter(None, above))
        ends = range(max(0, len(said) - MAX_BLOCK // 2), len(said))
        signed = (n for n in ends if self.has_signed(said[: n + 1]))
        return any(not any(map(_PROSE.search, said[n + 1 :])) for n in signed)

    def quotes_us(self, mark: list[str]) -> bool:
        """Whether the first address in a header block or an attribution is one of ours."""
        author = _ADDRESS.search(" ".join(mark[:2]))
        return bool(author and is_inside(author[0], self.writes_to))

    def goes_on(self, above: list[str], mark: list[str], below: list[str]) -> bool:
        """Whether the mail under a mark ends in words of theirs."""
        if not self.quotes_us(mark):
            return False
        if self.has_finished(above):
            return has_postscript(below)
        return self.has_signed(below) or wording.is_claim(" ".join(below))


def has_postscript(lines: list[str]) -> bool:
    return any(map(_POSTSCRIPT.match, lines))


def announces(line: str) -> bool:
    """Whether it leads up to something pasted, as "I got this" does."""
    return bool(_ANNOUNCES.search(line))
