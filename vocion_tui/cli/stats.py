"""`stats`: how the reviewing has gone."""

import time
from collections import Counter
from collections.abc import Mapping

import click

from engine.domain.outcome import DECIDED, Outcome
from engine.domain.stats import Stats
from engine.service.engine import Engine
from engine.text import plural, span
from engine.views.stats import figures
from vocion_tui.cli.common import with_engine
from vocion_tui.cli.output import json_option, show, show_json, show_table


@click.command()
@click.option("--days", type=click.IntRange(1, 36_500), help="Count only the last N days.")
@json_option
@with_engine(strict=False)
async def stats(engine: Engine, days: int | None, as_json: bool) -> None:
    """Show outcomes, time to decision, cost, and what trust rules would have released."""
    since = time.time() - days * 86_400 if days else None
    thresholds = [rule.threshold for rule in engine.policy.trust_rules]
    found = await figures(engine.reader, since, thresholds)
    if as_json:
        return _show_json(found)
    _bars(plural(found.decided, "decision"), _by_name(found.outcomes))
    waits, cost = found.time_to_decision, found.cost
    if found.decided:
        middle, slow = span(waits.median), span(waits.p90)
        _bars(f"Time to decision: median {middle}, 90% within {slow}", waits.histogram)
    if cost.tickets:
        show(f"Cost: ${cost.per_ticket:.4f} a ticket, ${cost.total:.2f} in all")
    if cost.unpriced_tickets:
        show(f"Cost unknown for {plural(cost.unpriced_tickets, 'ticket')}")
    if found.ratings_up or found.ratings_down:
        show(f"Chat ratings: {found.ratings_up} up, {found.ratings_down} down")
    if thresholds:
        show(f"\nTrust released {plural(found.auto_executed, 'call')}. Of those that you decided:")
        header = ("action", "confidence from", "decided", "approved unedited")
        show_table(header, found.trust, "None had a confidence score yet.")
    return None


def _show_json(found: Stats) -> None:
    waits, cost = found.time_to_decision, found.cost
    report = {
        "decided": found.decided,
        "outcomes": _by_name(found.outcomes),
        "days": [{"day": day, **_by_name(outcomes)} for day, outcomes in found.days.items()],
        "timeToDecision": {
            "medianSeconds": waits.median if found.decided else None,
            "p90Seconds": waits.p90 if found.decided else None,
            "histogram": waits.histogram,
        },
        "cost": {
            "totalUsd": cost.total,
            "perTicketUsd": cost.per_ticket,
            "tickets": cost.tickets,
            "unpricedTickets": cost.unpriced_tickets,
            "perTicketByDay": cost.per_ticket_by_day,
        },
        "trust": [trial._asdict() for trial in found.trust],
        "autoExecuted": found.auto_executed,
        "ratings": {"up": found.ratings_up, "down": found.ratings_down},
    }
    show_json(report)


def _by_name(outcomes: Counter[Outcome]) -> dict[str, int]:
    return {each.value: outcomes[each] for each in DECIDED}


def _bars(title: str, counts: Mapping[str, int]) -> None:
    show(title)
    total = sum(counts.values()) or 1
    for label, count in counts.items():
        show(f"  {label:<10}{count:>7,} {count / total:>5.0%} {'█' * round(30 * count / total)}")
    show()
