"""Text that an agent can search."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from engine.text import Json

OBJECT = "object:"  # An object type's records have this, and then its slug, as their source.

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ing|ie[sd]|ed|es|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(\w)\1$")


@dataclass(frozen=True, slots=True)
class Document:
    id: str  # It is unique within its source.
    title: str
    text: str
    link: str = ""
    updated_at: float | None = None
    metadata: Json = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Passage:
    """Part of a document, under its nearest heading."""

    source: str
    document: str
    title: str
    text: str
    link: str = ""
    score: float = 0  # How well it matches the query. Higher is better.


@lru_cache(8192)
def stem(word: str) -> str:
    """A rough stem, which is only good for comparing with another."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))
