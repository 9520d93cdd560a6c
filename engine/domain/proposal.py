"""An answer that past replies suggest, and that a person has not yet accepted."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.text import plural

OnProgress = Callable[[int, int], None]  # It is given the tickets that are read, and their number.


@dataclass(frozen=True, slots=True)
class Told:
    """One customer's question, and the part of our reply that a proposal rests on."""

    ticket_id: str
    person: str  # What tells this customer from the others.
    at: float
    question: str
    said: str
    is_example: bool = True  # False if the question was mainly about something else.


@dataclass(frozen=True, slots=True)
class ProposedAnswer:
    id: str  # It becomes the answer's id, unless this is a change.
    title: str
    text: str
    evidence: list[Told]  # The newest comes first.
    changes: str = ""  # The id of the accepted answer whose text this would replace.
    doubt: str = ""  # A newer reply's sentence that says otherwise.

    @property
    def examples(self) -> list[Told]:
        return [each for each in self.evidence if each.is_example]

    @property
    def customers(self) -> int:
        return len({each.person for each in self.evidence})


@dataclass(frozen=True, slots=True)
class Estimate:
    """How the answers would have done on the last tickets that got a reply."""

    tickets: int
    answered: int  # They match the answer that their real reply gave.
    mistaken: int  # They match another one.

    def __str__(self) -> str:
        return (
            f"The answers could have answered {self.answered} of the last"
            f" {plural(self.tickets, 'ticket')}, and {self.mistaken} would have got another answer"
            " than you gave. Each ticket was left out of the examples that judged it."
        )
