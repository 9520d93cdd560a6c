"""What the learnings screen says about proposed rules."""

from collections.abc import Iterator

from rich.text import Text

from engine.authoring.files import text_of
from engine.authoring.learning import ProposedRule
from engine.authoring.signals import SignalKind
from engine.domain.version import FileChange
from engine.text import plural
from vocion_tui.console.screens.browser import file_diff
from vocion_tui.console.text import hang, heading, line, paragraphs

EXAMPLES = 4


def diff(change: FileChange, width: int) -> Iterator[Text]:
    return file_diff(text_of(change.before), text_of(change.after), width)


def proposal(
    rule: ProposedRule, change: FileChange, result: list[Text], width: int
) -> Iterator[Text]:
    yield from paragraphs(rule.text, "strong")
    if rule.topic:
        yield from paragraphs(f"Only for tickets about {rule.topic}.", "muted")
    yield Text()
    yield heading(f"Evidence: {plural(len(rule.evidence), 'ticket')}", width)
    alike: dict[tuple[SignalKind, str, str], list[str]] = {}
    for each in rule.evidence:
        alike.setdefault((each.kind, each.removed, each.said), []).append(each.past.ticket.id)
    for (kind, removed, said), ids in list(alike.items())[:EXAMPLES]:
        marked = (
            (f"[-{removed}-]" * bool(removed), "removed"),
            (f"{{+{said}+}}" * bool(said), "added"),
        )
        yield line(*marked) if kind is SignalKind.EDIT else line(f"{kind.capitalize()}: “{said}”")
        more = f" and {len(ids) - EXAMPLES:,} more" * (len(ids) > EXAMPLES)
        yield from hang("  ", line((", ".join(ids[:EXAMPLES]) + more, "muted")), width)
    yield from (Text(), heading("Replay, without and with it", width), *result)
    yield from (Text(), heading(change.file, width), *diff(change, width))
