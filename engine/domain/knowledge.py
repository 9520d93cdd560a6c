"""Text that an agent can search."""

from dataclasses import dataclass, field

from engine.text import Json

OBJECT = "object:"  # An object type's records have this, and then its slug, as their source.
REFERENCE = "reference:"  # A skill's reference files have this, and then the path of its SKILL.md.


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
    answer: str = ""  # The id of the answer that it is, if it is one.
