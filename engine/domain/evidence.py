"""What each sentence of a reply rests on."""

from enum import StrEnum, auto
from typing import NamedTuple

from engine.domain.flag import Flag

TOOL = "tool"  # The `source` of a passage in a plan's evidence that holds a tool's result.


class Basis(StrEnum):
    SUPPORTED = auto()  # A source bears it out.
    COURTESY = auto()  # It states no fact: a greeting, an apology, a question, an offer of help.
    TYPED = auto()  # The reviewer wrote it.
    UNSUPPORTED = auto()  # It rests on nothing.
    REVERSED = auto()  # Its source says the opposite.
    UNCHECKED = auto()  # Its sources are in another language, or the reply is too long.


class Evidence(NamedTuple):
    """One sentence, which is `body[start:end]` of its revision."""

    start: int
    end: int
    basis: Basis
    source: str = ""  # The source's name, in words for a person.
    quote: str = ""  # The source's sentence. For an unsupported one, the nearest, if any is near.

    @property
    def is_doubtful(self) -> bool:
        return self.basis in (Basis.UNSUPPORTED, Basis.REVERSED)

    def text(self, body: str) -> str:
        return body[self.start : self.end]


class Findings(NamedTuple):
    flags: list[Flag]
    evidence: list[Evidence]
