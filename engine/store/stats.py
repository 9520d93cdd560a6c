"""The figures of `domain/stats.py`."""

import bisect
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from engine.domain.outcome import Outcome
from engine.domain.stats import Stats, TicketCost, TimeToDecision, TrustTrial
from engine.store.outcomes import IS_DECIDED, OUTCOME
from engine.store.rows import Db

WAITS = {"1m": 60, "10m": 600, "1h": 3600, "8h": 28_800, "1d": 86_400}
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
DAYS = 14

_DECIDED = f"{IS_DECIDED} AND decided_at >= ?"
# SQLite groups by quarter hours, which lie within one day in every time zone. Handing Python a row
# for each decision is several times slower.
_SLOT = "CAST({} / 900 AS INTEGER) * 900"


def figures(db: Db, since: float | None = None, thresholds: Iterable[float] = ()) -> Stats:
    """All the figures since a time. `thresholds` are those of the trust rules."""
    since, today = since or 0, date.today()  # noqa: DTZ011 - the reviewer's own day
    outcomes = Counter[Outcome]()
    days = {str(today - timedelta(back)): outcomes.copy() for back in reversed(range(DAYS))}
    for outcome, slot, count in db.execute(
        f"SELECT {OUTCOME}, {_SLOT.format('decided_at')}, count(*) FROM reviews"
        f" WHERE {_DECIDED} GROUP BY 1, 2",
        (since,),
    ):
        outcomes[Outcome(outcome)] += count
        if (day := _day(slot)) in days:
            days[day][Outcome(outcome)] += count
    automatic, up, down = db.execute(
        "SELECT (SELECT count(*) FROM calls WHERE released_by = 'trust' AND started_at >= :since),"
        " count(*) FILTER (WHERE rating = 1), count(*) FILTER (WHERE rating = -1)"
        " FROM chat_turns WHERE created_at >= :since",
        {"since": since},
    ).fetchone()
    waits, cost = _time_to_decision(db, since), _cost(db, since, days)
    trust = _trust_trials(db, since, sorted({*THRESHOLDS, *thresholds}))
    return Stats(outcomes, days, waits, cost, trust, automatic, up, down)


def _time_to_decision(db: Db, since: float) -> TimeToDecision:
    sql = f"SELECT json_group_array(max(0, decided_at - created_at)) FROM reviews WHERE {_DECIDED}"
    seconds = sorted(json.loads(db.execute(sql, (since,)).fetchone()[0]))
    edges = [0, *(bisect.bisect_left(seconds, limit) for limit in WAITS.values()), len(seconds)]
    labels = [*(f"under {name}" for name in WAITS), "longer"]
    return TimeToDecision(
        median=statistics.median(seconds) if seconds else 0,
        p90=seconds[(len(seconds) * 9 - 1) // 10] if seconds else 0,
        histogram={label: edges[i + 1] - edges[i] for i, label in enumerate(labels)},
    )


def _cost(db: Db, since: float, days: Iterable[str]) -> TicketCost:
    dollars, priced, spent, unpriced = defaultdict[str, float](float), Counter[str](), 0.0, 0
    for slot, unknown, cost, count in db.execute(
        f"SELECT {_SLOT.format('first')}, unknown, total(cost), count(*) FROM"
        " (SELECT min(created_at) AS first, total(cost) AS cost, count(cost) < count(*) AS unknown"
        " FROM traces WHERE ticket_id IS NOT NULL AND created_at >= ? GROUP BY ticket_id)"
        " GROUP BY 1, 2",
        (since,),
    ):
        spent += cost
        if unknown:
            unpriced += count
        else:
            dollars[_day(slot)] += cost
            priced[_day(slot)] += count
    per_ticket = sum(dollars.values()) / priced.total() if priced else None
    by_day = [dollars[day] / (priced[day] or 1) for day in days]
    return TicketCost(spent, per_ticket, priced.total(), unpriced, by_day)


def _trust_trials(db: Db, since: float, thresholds: list[float]) -> list[TrustTrial]:
    """Flagged drafts are left out, because no trust rule releases one."""
    scored = db.execute(
        f"SELECT json_extract(first.calls, '$[0].action') AS action, confidence, {OUTCOME}"
        " FROM reviews JOIN revisions AS first ON first.review_id = reviews.id AND number ="
        "  (SELECT max(number) FROM revisions WHERE review_id = reviews.id AND origin != 'edit')"
        f" WHERE {_DECIDED} AND confidence IS NOT NULL AND first.flags = '[]'",
        (since,),
    ).fetchall()
    trials = []
    for action in sorted({action for action, _, _ in scored if action}):
        for threshold in thresholds:
            above = [how for name, score, how in scored if name == action and score >= threshold]
            unedited = above.count(Outcome.UNEDITED)
            trials.append(TrustTrial(action, threshold, len(above), unedited))
    return trials


def _day(at: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))
