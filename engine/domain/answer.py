"""An answer is a reusable reply in the knowledge. An example is one way of asking for it."""

from dataclasses import dataclass

# A Markdown file of the knowledge is an answer if its frontmatter gives an id under this key.
ANSWER_KEY = "answer"


@dataclass(frozen=True, slots=True)
class Example:
    """It holds a customer's words, so it stays in the store and is forgotten with its ticket."""

    answer: str  # Its id.
    ticket_id: str
    question: str  # As `letters.question` gives it.
    fits: bool = True  # False if a reviewer turned the answer down for this question.
