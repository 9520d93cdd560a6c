"""The trace: what the agent did, then the workflow's steps with their verdicts and outcomes."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

from rich.text import Text

from engine.domain.call import Call, CallState, ProposedCall, Verdict
from engine.domain.item import Item
from engine.domain.run import Run, RunState, Step
from engine.domain.trace import Span, ToolState
from engine.text import one_line, plural
from vocion_tui.console.main.state import State
from vocion_tui.console.pages.ticket import fields, passages
from vocion_tui.console.text import Page, dollars, left, line

DONE, NOW, LATER, FAILED = ("✓", "good"), ("●", "warn"), ("○", "muted"), ("✗", "bad")
VERDICTS = {Verdict.RUN: "good", Verdict.HOLD: "warn", Verdict.BLOCK: "bad"}


class Node(NamedTuple):
    depth: int
    mark: Text
    label: Text
    notes: list[Text]  # For the right edge, the longest first. The first that fits is shown.
    subject: Span | Page  # What enter opens.


def nodes(spans: list[Span]) -> list[Node]:
    """An agent counts only its own calls, and a call that did not run says so."""
    found: list[Node] = []
    for at, span in enumerate(spans):
        after = (end for end in range(at + 1, len(spans)) if spans[end].depth <= span.depth)
        found += _span(span, spans[at + 1 : next(after, None)])
    return found


def of_selected(state: State) -> list[Node]:
    found = nodes(state.spans)
    item = state.item
    if item and item.run and not state.drafting:
        found += _run(item, item.run)
    return found


def duration(seconds: float) -> str:
    return f"{seconds:.1f}s" if seconds >= 1 else f"{max(1, round(seconds * 1000))}ms"


def _notes(*facts: str, style: str = "muted") -> list[Text]:
    said = [fact for fact in facts if fact]
    return [line((" · ".join(said[:count]), style)) for count in range(len(said), 0, -1)]


def _span(span: Span, inside: list[Span]) -> Iterator[Node]:
    mark = FAILED if span.error else NOW if span.seconds is None else DONE
    took = "…" if span.seconds is None else "cached" if span.cached else duration(span.seconds)
    if (state := span.detail.get("state", ToolState.DONE)) != ToolState.DONE:
        mark = NOW if state in (ToolState.HELD, ToolState.WAITING) else FAILED
        notes = _notes(state, style=mark[1])
    elif span.kind == "agent":
        mark = mark if span.error else ("→", "accent")
        calls = [each for each in inside if each.kind == "model"]
        costs = [each.cost for each in calls]
        total = None if None in costs else sum(cost or 0 for cost in costs)
        notes = _notes(plural(len(calls), "call"), took, dollars(total))
    elif span.kind == "route":
        mark, notes = ("↳", "accent"), []
    elif span.kind == "search":
        notes = _notes(plural(len(span.detail.get("passages", ())), "passage"), took)
    else:
        tokens = f"{span.tokens_in + span.tokens_out:,} tok" if span.tokens_in else ""
        notes = _notes(took, tokens, dollars(span.cost) if span.cost else "")
    label = line((one_line(span.name), "strong" if span.kind == "agent" else ""))
    yield Node(span.depth, line(mark), label, notes, span)
    if span.error and span.kind != "agent":
        yield Node(span.depth + 1, line(" "), line((one_line(span.error), "bad")), [], span)


def span_tabs(span: Span) -> list[tuple[str, Page | str]]:
    facts = {
        "model": span.model,
        "seconds": span.seconds and round(span.seconds, 4),
        "cached": span.cached,
        "tokens in": span.tokens_in,
        "tokens out": span.tokens_out,
        "cost": span.model and dollars(span.cost),
        "error": span.error,
        "clipped": span.detail.get("clipped"),
    }
    asked = {"search": "Query", "tool": "Arguments", "route": "Rule"}.get(span.kind, "Prompt")
    tabs: list[tuple[str, Page | str]] = [(asked, span.prompt), ("Answer", span.answer)]
    if found := span.detail.get("passages"):
        tabs.insert(0, ("Passages", partial(passages, found)))
    known = {name: value for name, value in facts.items() if value}
    return [tab for tab in tabs if tab[1]] + [("Facts", partial(fields, known))]


def _run(item: Item, run: Run) -> Iterator[Node]:
    plan = run.plan
    facts = {"workflow": plan.workflow, "run": run.id, "state": run.state}
    about = partial(
        fields, facts | {"workspace version": plan.version, "input": run.progress.input}
    )
    label = line((one_line(plan.workflow), "strong"))
    yield Node(0, line(NOW), label, _notes(plan.version[:7]), about)
    calls = {call.step: call for call in item.calls}
    reviewed = {call.step for call in item.revisions[-1].calls} if item.revisions else set()
    for index, step in enumerate(plan.steps):
        call, made = calls.get(step.name), item.made.get(step.name)
        page = partial(_details, call or step, made)
        mark, notes = DONE if index < run.progress.at else LATER, _notes(step.action or step.type)
        if index == run.progress.at:
            mark = NOW if run.state in (RunState.RUNNING, RunState.PAUSED) else FAILED
        if (review := item.review) and review.step == step.name:
            waiting = f"{left(review.expires_at)} left"
            notes = _notes("waiting", waiting) if item.is_pending else _notes(review.state)
        yield Node(1, line(mark), line(one_line(step.name)), notes, page)
        if call and step.name in reviewed:
            why = f": {one_line(call.reason)}"
            said = line((call.verdict, VERDICTS[call.verdict]), (why, "muted"))
            yield Node(2, line(("§", "muted")), said, [], page)
        if made and made.outcome:
            mode = str(made.result.get("mode"))
            said = line({"draft": "draft saved", "sent": "sent"}.get(mode, made.outcome))
            mark = DONE if made.outcome is CallState.DONE else FAILED
            yield Node(2, line(mark), said, _notes(f"by {made.released_by}"), page)
    if plan.confidence is not None:
        score = _notes(f"{plan.confidence:.2f}")
        yield Node(1, line(" "), line(("confidence", "muted")), score, about)


def _details(step: Step | ProposedCall, made: Call | None, width: int) -> Iterator[Text]:
    facts = asdict(step)
    if made:
        facts |= {"outcome": made.outcome, "released by": made.released_by}
        facts |= {"result": made.result, "error": made.error}
    return fields({name: value for name, value in facts.items() if value}, width)
