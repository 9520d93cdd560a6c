"""Recent work, to predict from: what a new policy would change, and what a replay would cost."""

from dataclasses import dataclass

from engine.domain.call import Risk
from engine.domain.trace import Span
from engine.store.rows import Db, column, decode, load
from engine.text import Json


@dataclass(frozen=True, slots=True)
class RecentCall:
    place: str  # Such as "review 3" or "run 7".
    action: str
    input: Json
    risk: Risk
    confidence: float | None


def calls(db: Db, limit: int) -> list[RecentCall]:
    """The calls of waiting reviews, then those already made, newest first."""
    waiting = db.execute(
        "SELECT 'review ' || shown.id AS place, value ->> 'action' AS action,"
        " value -> 'input' AS input, 'write' AS risk, confidence"
        " FROM (SELECT reviews.id, calls, confidence, expires_at FROM reviews"
        "  JOIN revisions ON review_id = reviews.id AND number = revision"
        "  WHERE state = 'pending' ORDER BY expires_at DESC LIMIT ?) AS shown, json_each(calls)"
        " ORDER BY expires_at DESC, key",
        (limit,),
    )
    made = db.execute(
        "SELECT 'run ' || run_id AS place, action, input, risk, plan ->> 'confidence' AS confidence"
        " FROM calls JOIN runs ON runs.id = run_id ORDER BY calls.id DESC LIMIT ?",
        (limit,),
    )
    return [load(RecentCall, row, "input") for row in (*waiting, *made)]


def spans(db: Db, traces: int) -> list[Span]:
    rows = db.execute("SELECT spans FROM traces ORDER BY id DESC LIMIT ?", (traces,))
    return [span for text in column(rows) for span in decode(list[Span], text)]
