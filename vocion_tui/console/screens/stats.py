"""The figures of `vocion stats`, with small plots."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text

from engine.domain.outcome import Outcome
from engine.domain.stats import Stats
from engine.text import plural, span
from engine.views import stats
from vocion_tui.console.app import Console
from vocion_tui.console.text import dollars, heading, keyed, line

PERIODS = {"All time": None, "30 days": 30, "7 days": 7, "24 hours": 1}
OUTCOMES = {
    Outcome.UNEDITED: ("Approved unedited", "good"),
    Outcome.EDITED: ("Approved edited", "info"),
    Outcome.REJECTED: ("Rejected", "bad"),
}
LABEL = 20
LEVELS = "▁▂▃▄▅▆▇█"


async def open_stats(app: Console) -> None:
    thresholds = [rule.threshold for rule in app.engine.policy.trust_rules]
    tabs = []
    for name, days in PERIODS.items():
        since = days and time.time() - days * 86_400
        figures = await stats.figures(app.session.reader, since, thresholds)
        tabs.append((name, partial(page, figures)))
    await app.view("Stats", tabs)


def page(figures: Stats, width: int) -> Iterator[Text]:
    decided, waits, cost = figures.decided, figures.time_to_decision, figures.cost
    width = min(width, 100)
    if not decided:
        yield keyed("Nothing was decided in this time. Approve a draft with `a`, and look again.")
    else:
        yield heading(plural(decided, "decision"), width)
        for outcome, (name, style) in OUTCOMES.items():
            yield _bar(name, figures.outcomes[outcome], decided, width, style)
        daily = [day.total() for day in figures.days.values()]
        yield _sparks("By day", daily, f"{max(daily):,} at most")
        median, slow = span(waits.median), span(waits.p90)
        yield Text()
        yield heading(f"Time to decision: median {median}, nine in ten within {slow}", width)
        for name, count in waits.histogram.items():
            yield _bar(name.capitalize(), count, decided, width, "accent")
    if cost.tickets or cost.unpriced_tickets:
        yield from (Text(), heading("Cost", width))
        total = f"  over {plural(cost.tickets, 'ticket')}"
        total += f", {dollars(cost.total)} in all" if cost.total else ""
        each = (dollars(cost.per_ticket), "strong")
        yield line(f"{'Per ticket':<{LABEL}}", each, (total if cost.tickets else "", "muted"))
        if most := max(cost.per_ticket_by_day):
            yield _sparks("By day", cost.per_ticket_by_day, f"{dollars(most)} at most")
        if cost.unpriced_tickets:
            yield line(f"{'No known price':<{LABEL}}", plural(cost.unpriced_tickets, "ticket"))
    action = None
    for row in figures.trust:
        if row.action != action:
            action = row.action
            yield from (Text(), heading(f"{action}: approved unedited, by confidence", width))
        name = f"{row.threshold:g} up, of {row.decided:,}"
        yield _bar(name, row.unedited, row.decided, width, "good")
    if figures.auto_executed:
        yield from (Text(), line(f"{'Released by trust':<{LABEL}}{figures.auto_executed:,}"))


def _bar(name: str, count: int, total: int, width: int, style: str) -> Text:
    room, share = max(4, width - LABEL - 13), count / max(total, 1)
    filled = max(round(share * room), min(count, 1))
    bar = line(("━" * filled, style), ("┄" * (room - filled), "line"))
    return line(f"{name:<{LABEL}}", bar, (f"{count:>7,}", "strong"), (f"{share:>6.0%}", "muted"))


def _sparks(name: str, values: Sequence[float], note: str) -> Text:
    top = max(values) or 1
    columns = (
        (LEVELS[round(value / top * 7)] * 2, "info") if value else ("┄┄", "line")
        for value in values
    )
    return line(f"{name:<{LABEL}}", *columns, (f"  last {len(values)} days, {note}", "muted"))
