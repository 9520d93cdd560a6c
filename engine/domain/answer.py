"""An answer is a reusable reply in the knowledge. An example is one way of asking for it."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.domain.knowledge import Document

# A Markdown file of the knowledge is an answer if its frontmatter gives an id under this key.
ANSWER_KEY = "answer"


@dataclass(frozen=True, slots=True)
class Example:
    """It holds a customer's words, so it stays in the store and is forgotten with its ticket."""

    answer: str  # Its id.
    ticket_id: str
    question: str  # As `letters.question` gives it.
    fits: bool = True  # False if a reviewer turned the answer down for this question.


class Match(NamedTuple):
    """How one question fits one answer's examples."""

    answer: str
    nearest: float  # Its similarity to the closest example that the answer fits.
    is_sure: bool  # Whether `builtin` may write the answer into a reply.


def answer_id(document: Document) -> str:
    """It is empty for any other document, such as a table's row with an `answer` column."""
    is_markdown = document.id.lower().endswith(".md")
    return str(document.metadata.get(ANSWER_KEY, "")) if is_markdown else ""
