"""What the learnings screen says about proposed answers."""

from collections.abc import Iterator

from rich.text import Text

from engine.authoring.answers.saved import Answer
from engine.domain.proposal import ProposedAnswer
from engine.domain.version import FileChange
from engine.text import one_line, plural
from vocion_tui.console import diff
from vocion_tui.console.text import clock, hang, heading, line, paragraphs

EXAMPLES = 8


def proposal(answer: ProposedAnswer, old: Answer | None, width: int) -> Iterator[Text]:
    yield from (line((answer.title, "strong")), Text())
    yield from diff.inline(old.text, answer.text) if old else paragraphs(answer.text)
    if answer.doubt:
        yield Text()
        said = f"A newer reply says otherwise: {one_line(answer.doubt, 400)}"
        yield from hang(("! ", "warn"), line((said, "warn")), width)
    yield from (Text(), heading(f"Told to {plural(answer.customers, 'customer')}", width))
    for each in answer.evidence[:EXAMPLES]:
        yield line((f"{clock(each.at, '%d %b %Y')}  {one_line(each.ticket_id, 40)}", "muted"))
        yield from hang(("Asked  ", "muted"), line(one_line(each.question)), width)
        yield from hang(("Told   ", "muted"), line(one_line(each.said, 400)), width)
        yield Text()
    if more := answer.evidence[EXAMPLES:]:
        yield line((f"and {len(more):,} more", "muted"))


def about_to_write(chosen: list[ProposedAnswer], wiring: list[FileChange]) -> str:
    said = "Each becomes a file of the knowledge, and any customer may then be told it."
    if changes := sum(bool(each.changes) for each in chosen):
        said += f" This includes {plural(changes, 'change')} to accepted answers."
    if wiring:
        files = " and ".join(each.file for each in wiring)
        said += f" The agent reads no folder yet, so this also writes {files}."
    return said
