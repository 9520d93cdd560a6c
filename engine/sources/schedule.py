"""Deciding whether a source is due for a sync."""

import time

from engine import cron
from engine.domain.source import SourceState
from engine.sources.connector import KINDS, is_local
from engine.workspace.models import Source

POLL_SECONDS = 60.0
RECONCILE = "0 3 * * *"  # Most services tell of a deletion only by leaving it out of a full list.


def is_due(source: Source, state: SourceState, poll: bool) -> bool:
    """With `poll`, a mailbox or a source that failed is due without its minute of rest."""
    rested = not within(state.tried_at, POLL_SECONDS)
    if is_local(source):
        return (poll or rested) if state.error else state.unfinished
    if source.is_mail_inbox:
        return poll or (rested and not is_throttled(state))
    if is_throttled(state):
        return False
    cut_short = state.retry_at is not None if state.error else state.unfinished
    if cut_short and (poll or rested):
        return True
    lines = source.schedule, source.reconcile_schedule or None
    return any(_has_fired(line, state.tried_at) for line in lines)


def starts_over(source: Source, state: SourceState) -> bool:
    """Whether it is time to list everything again, to find what was deleted."""
    line = source.reconcile_schedule
    if line is None and KINDS.get(source.kind) == "service" and not source.inbox:
        line = RECONCILE
    return not state.unfinished and _has_fired(line or None, state.restarted_at)


def is_throttled(state: SourceState) -> bool:
    """Whether the service asked for a long wait. A short one is not worth keeping work back."""
    asked = (state.retry_at or 0) - (state.tried_at or 0)
    return asked > POLL_SECONDS and within(state.tried_at, asked)


def within(at: float | None, seconds: float) -> bool:
    return at is not None and abs(time.time() - at) < seconds


def _has_fired(line: str | None, since: float | None) -> bool:
    """Whether a cron line has fired since then, or has never had the chance."""
    return line is not None and (since is None or cron.next_time(line, since) <= time.time())
