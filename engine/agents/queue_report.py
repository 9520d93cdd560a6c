"""The queue in words, for an agent that is asked about it."""

import re
import time

from engine.agents.job import Job
from engine.domain.labels import PRIORITY
from engine.domain.queue import QueueRow, QueueView
from engine.domain.ticket import TicketState
from engine.store import drafts, queue, tickets
from engine.store.rows import Db
from engine.text import one_line, plural, span

MAX_ROWS = 25  # Of each view.

# Skipped is left out, because mail that is not support reaches no model.
_LISTED = (QueueView.WAITING, QueueView.ATTENTION, QueueView.SNOOZED)
_ABOUT_QUEUE = re.compile(
    r"\b(?:queue|backlog|inbox|snoozed|who(?: is|'s| has been) waiting"
    r"|(?:what|anything)(?: is|'s)? (?:waiting|urgent|overdue|needs)"
    r"|(?:many|which|any|open|oldest|urgent|waiting|failed) (?:tickets?|reviews?|drafts?)"
    r"|(?:how many|which|any) \w+ tickets)\b",
    re.I,
)


def is_asked_for(question: str) -> bool:
    """For an agent that cannot choose to look, as under `builtin`."""
    return bool(_ABOUT_QUEUE.search(question))


def figures(db: Db) -> str:
    """No customer's words are in it."""
    waiting, seconds = drafts.backlog(db)
    counts = {state.replace("_", " "): tickets.count(db, state) for state in sorted(TicketState)}
    by_state = ", ".join(f"{count} {state}" for state, count in counts.items() if count) or "none"
    age = f", the oldest for {span(seconds)}" if waiting else ""
    return f"Waiting for a person: {plural(waiting, 'review')}{age}. Tickets: {by_state}."


async def look(job: Job) -> str:
    """The figures, and the first rows of each view that holds work."""
    with job.trace.span("tool", "queue") as looked:
        looked.answer = await job.toolkit.context.store.read(_report)
    return looked.answer


def _report(db: Db) -> str:
    parts = [figures(db)]
    for view in _LISTED:
        if keys := queue.keys_for_a_model(db, view):
            rows = queue.rows(db, keys[:MAX_ROWS])
            lines = [_line(rows[key]) for key in keys[:MAX_ROWS] if key in rows]
            lines += [f"- and {len(keys) - MAX_ROWS} more"] if keys[MAX_ROWS:] else []
            parts.append("\n".join([f"{view.title()}:", *lines]))
    return "\n\n".join(parts)


def _line(row: QueueRow) -> str:
    notes = ["to review" if row.is_waiting else row.status, f"{span(time.time() - row.at)} old"]
    notes += [row.priority] if row.priority != "normal" else []
    notes += [f"{name}: {value}" for name, value in row.labels if name != PRIORITY]
    notes += [plural(row.flags, "flag")] if row.flags else []
    notes += [one_line(row.explanation, 120)] if row.explanation else []
    return f"- {one_line(row.name, 60)}: {one_line(row.subject, 100)} ({', '.join(notes)})"
