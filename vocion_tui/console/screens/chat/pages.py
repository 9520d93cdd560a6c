"""A conversation's turns and their citations, as lines."""

import re
from collections.abc import Iterator
from itertools import cycle

from rich.text import Text

from engine.domain.chat import Citation, ToolReport, Turn, TurnState
from engine.domain.flag import FlagKind
from engine.domain.knowledge import OBJECT
from engine.domain.review import ReviewState
from engine.domain.trace import ToolState, Trace
from engine.models.builtin.backend import BUILTIN
from engine.service.engine import Engine
from engine.text import one_line
from engine.workspace.version import Workspace
from vocion_tui.console.pages.trace import DONE, FAILED, NOW
from vocion_tui.console.screens.chat.conversation import OpenConversation
from vocion_tui.console.text import clickable, hang, heading, keyed, line, paragraphs, spread

MEASURE = 100  # Longer lines are hard to read.
_MARKS = re.compile(r"(?<!\w)\[(?:\?|\d{1,3}(?: *, *\d{1,3})*)\](?!\()")
_BOLD = re.compile(r"(?<![\w*])\*\*([^*\s][^*]*)\*\*(?!\w)")
REVIEW_SIGNS = {ReviewState.PENDING: NOW, ReviewState.APPROVED: DONE}
CALL_SIGNS = {ToolState.DONE: DONE, ToolState.HELD: NOW, ToolState.WAITING: NOW}
RATINGS = {1: ("▲ good", "good"), -1: ("▼ bad", "bad"), None: ("", "")}
ONLY_QUOTES = (
    "Ask in a few words, and it quotes the passages that match. Anything more needs a language"
    " model: run `vocion connect model`."
)


def name_of(workspace: Workspace, slug: str) -> str:
    return one_line(workspace.agents[slug].name if slug in workspace.agents else slug)


def only_quotes(engine: Engine, slug: str) -> bool:
    return engine.models.name_for(engine.workspace.agents.get(slug)) == BUILTIN


def introduction(engine: Engine, conversation: OpenConversation, width: int) -> Iterator[Text]:
    """What stands in a conversation before its first question."""
    agent = engine.workspace.agents.get(slug := conversation.agent)
    said = [Text(), line((name_of(engine.workspace, slug), "strong"))]
    said += [line(one_line(agent.description, 600))] if agent and agent.description else []
    sees = "It sees this ticket and our draft. " if conversation.ticket_id else ""
    how = f"{sees}Its answers cite their sources, and what it proposes passes the gate."
    said += [Text(), keyed(ONLY_QUOTES if only_quotes(engine, slug) else how, "muted")]
    return (row for text in said for row in hang(" ", text, min(width - 1, MEASURE)))


def doing(trace: Trace | None) -> str:
    running = [span.name for span in trace.spans if span.seconds is None] if trace else []
    return f"● {' › '.join(running[1:])}…"


def turn(
    turn: Turn, name: str, doing: str, reviews: dict[int, ReviewState], width: int
) -> Iterator[Text]:
    """`name` is the agent's, and `doing` what it is at if it has not finished."""
    yield line(("You", "key"))
    yield from _indented(paragraphs(turn.question), width)
    yield Text()
    speaker = line((one_line(name, 60), "accent"))
    speaker.stylize("strong")
    yield spread(
        line(speaker, "  ", RATINGS[turn.rating]), line((one_line(doing, 40), "warn")), width
    )
    yield from _indented((_cited(each, turn) for each in paragraphs(turn.answer.strip())), width)
    if notes := list(_notes(turn, reviews)):
        yield from [Text()] if turn.answer.strip() else []
        yield from (row for mark, note in notes for row in hang(line("  ", mark, " "), note, width))


def _indented(rows: Iterator[Text], width: int) -> Iterator[Text]:
    return (row for each in rows for row in hang("  ", each, width))


def _opening(text: Text, turn: Turn, number: int) -> Text:
    return clickable(text, f"screen.click_citation({turn.id}, {number})")


def _cited(text: Text, turn: Turn) -> Text:
    """Citations open on a click, and those that name nothing retrieved stand out."""
    good = {str(each.number) for each in turn.citations}
    bad = {flag.text.strip("[]") for flag in turn.flags if flag.kind is FlagKind.CITATION}
    parts = _BOLD.split(text.plain)
    text = Text.assemble(*zip(parts, cycle(("", "strong"))), end="")
    text.highlight_regex(r"^#{1,6} .*", "strong")
    for mark in _MARKS.finditer(text.plain):
        numbers = re.findall(r"\d+|\?", mark[0])
        if bad and ("?" in numbers or bad.intersection(numbers) - good):
            text.stylize("flag", *mark.span())
        elif good.issuperset(numbers):
            link = _opening(line((mark[0], "key")), turn, int(numbers[0]))
            for span in link.spans:
                text.stylize(span.style, *mark.span())
    return text


def _notes(turn: Turn, reviews: dict[int, ReviewState]) -> Iterator[tuple[Text, Text]]:
    """What stands under an answer, each with its sign."""
    for cited in turn.citations:
        number = cited.number
        said = line(one_line(cited.title, 80), "  ", (one_line(where(cited), 100), "muted"))
        yield _opening(line((f"[{number}]", "key")), turn, number), _opening(said, turn, number)
    for flag in turn.flags:
        quoted = line((one_line(flag.text), "flag"), " " * bool(flag.text))
        yield line(("⚑", "warn")), line(quoted, (one_line(flag.note, 600), "warn"))
    yield from (_report(each, reviews.get(each.review_id or 0)) for each in turn.reports)
    if turn.state is TurnState.FAILED:
        error = line((one_line(turn.error or "The answer failed.", 1000), "bad"))
        yield line(("✗", "bad")), line(error, keyed(" `ctrl+r` asks again.", "muted"))
    elif turn.state is not TurnState.DONE and turn.id:
        how = "Stopped." if turn.state is TurnState.CANCELLED else "This answer was not finished."
        yield line(("■", "muted")), keyed(f"{how} `ctrl+r` asks again.", "muted")
    if turn.rating and turn.note:
        yield line(("✎", "info")), line((one_line(turn.note, 1000), "muted"))


def _report(report: ToolReport, state: ReviewState | None) -> tuple[Text, Text]:
    name = line((one_line(report.name.replace("workflow:", "workflow ")), "strong"))
    if state:
        sign, style = REVIEW_SIGNS.get(state, ("✗", "muted"))
        number = report.review_id
        said = f"review {number} is {state}"
        said = f"waits for you as review {number}" if state is ReviewState.PENDING else said
        text = clickable(line(name, " ", (said, style)), f"screen.click_review({number})")
        return line((sign, style)), text
    sign, style = CALL_SIGNS.get(report.state, FAILED)
    said = "ran" if report.state is ToolState.DONE else one_line(report.text, 400)
    return line((sign, style)), line(name, " ", (said, style))


def where(cited: Citation) -> str:
    return f"{cited.source.removeprefix(OBJECT)}: {cited.document}"


def citation(cited: Citation, whole: str | None, width: int) -> Iterator[Text]:
    yield line((one_line(cited.title, 400), "strong"))
    yield line((where(cited), "muted"))
    yield from [line((cited.link, "info"))] if cited.link else []
    yield Text()
    for each in paragraphs(cited.text.strip()):
        yield from (line(("┃ ", "info"), row) for row in hang("", each, width - 2))
    if whole is None:
        yield from (Text(), line(("That is as it was cited. Its source no longer has it.", "warn")))
    elif whole.strip() != cited.text.strip():
        noun = "record" if cited.source.startswith(OBJECT) else "document"
        yield from (Text(), heading(f"The whole {noun}, as it is now", width))
        yield from paragraphs(whole.strip())
