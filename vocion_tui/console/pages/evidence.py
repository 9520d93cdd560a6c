"""What each sentence of a reply rests on: its look, its sign, and its source."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Span, Text

from engine.domain.evidence import Basis, Evidence
from engine.text import one_line
from vocion_tui.console.main.state import State
from vocion_tui.console.pages.ticket import ROOMY
from vocion_tui.console.text import hang, line

POINTED = "pointed"  # The style of the sentence whose source is shown.
MAX_SENTENCE = 400


class Look(NamedTuple):
    sign: str
    style: str
    name: str
    means: str


# Each basis is also the name of a style. A line gets the sign of the first that it holds.
LOOKS = {
    Basis.REVERSED: Look("✗", "bad", "Contradicted", "Its source says the opposite."),
    Basis.UNSUPPORTED: Look("⚑", "warn", "Rests on nothing", "No source says this."),
    Basis.UNCHECKED: Look(
        "?", "warn", "Not checked", "It is in another language, or the reply is very long."
    ),
    Basis.TYPED: Look("✎", "info", "Yours", "What you write is not checked."),
    Basis.SUPPORTED: Look("✓", "good", "Borne out", "A source says the same."),
    Basis.COURTESY: Look("", "muted", "Courtesy", "It states no fact, so it needs no source."),
}


def spans(state: State) -> list[Span]:
    """Where the sentences lie in the revision on screen."""
    found = [Span(each.start, each.end, each.basis.value) for each in state.evidence]
    if state.sentence is not None:
        found.append(found[state.sentence]._replace(style=POINTED))
    return found


def sign(row: Text) -> Look | None:
    """What stands beside a line of the reply."""
    styles = {span.style for span in row.spans if row.plain[span.start : span.end].strip()}
    return next((look for basis, look in LOOKS.items() if basis in styles and look.sign), None)


def title(evidence: list[Evidence], index: int) -> str:
    return f"Sentence {index + 1} of {len(evidence)}"


def page(sentence: Evidence, body: str, width: int) -> Iterator[Text]:
    look = LOOKS[sentence.basis]
    if width > ROOMY:  # In a narrow pane the source comes first. The reply shows the sentence.
        yield from (line((one_line(sentence.text(body), MAX_SENTENCE), "strong")), Text())
    verdict = line((f"{look.sign} {look.name}".strip(), look.style))
    source = one_line(sentence.source), "info"
    if not sentence.quote:
        yield line(verdict, (". ", look.style), look.means)
    elif sentence.basis is Basis.UNSUPPORTED:
        yield line(verdict, (". The nearest is ", "muted"), source)
    else:
        yield line(verdict, (" by ", "muted"), source)
    if sentence.quote:
        yield from hang(("│ ", "line"), line(sentence.quote), width)
