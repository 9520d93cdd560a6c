"""The texts that can bear a reply out, read into sentences."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from engine.flags import prose
from engine.flags.vocabulary import terms

MAX_SOURCE = 20_000  # Characters of one source that are read.


class Role(Enum):
    KNOWLEDGE = auto()  # A passage that the model was given.
    FOUND = auto()  # Another passage, which a search for a doubtful sentence found.
    CALL = auto()  # A tool's result. The source's name is the tool's.
    OURS = auto()  # Our earlier mail.
    NOTE = auto()  # What the reviewer told the model.
    BACKGROUND = auto()  # What the workspace's author wrote in a skill, a prompt or a signature.
    CUSTOMER = auto()


@dataclass(frozen=True, slots=True)
class SourceText:
    role: Role
    name: str
    text: str
    heading: str = ""


class Line(NamedTuple):
    """One sentence of a source."""

    source: SourceText
    text: str
    terms: frozenset[str]


_TAG = re.compile(r"\{\{[^{}\n]{0,80}\}\}")


@lru_cache(128)
def lines(source: SourceText) -> list[Line]:
    text = source.text[:MAX_SOURCE]
    if source.role is Role.BACKGROUND:
        text = _TAG.sub("", text)
    elif source.role is Role.CALL:  # Its keys may be written as `trackingNumber`.
        text = re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    return [Line(source, each, frozenset(terms(each))) for each in prose.sentences(text)]


@lru_cache(128)
def vocabulary(source: SourceText) -> frozenset[str]:
    return frozenset(terms(source.heading)).union(*(line.terms for line in lines(source)))
