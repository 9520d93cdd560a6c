"""The table `runs`."""

import sqlite3
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from engine.domain.knowledge import Passage
from engine.domain.moves import check_move
from engine.domain.run import MOVES, Plan, Progress, Run, RunState
from engine.errors import NotFound
from engine.store.rows import Db, encode, insert, load, row_id, update

# SQLite uses the partial index `runs_open` only for a query that repeats its condition.
_OPEN = "state IN ('running', 'failed')"


class Schedule(NamedTuple):
    """When a running run goes on."""

    run_id: int
    due_at: float
    waits_for_service: bool


def get(db: Db, run_id: int) -> Run:
    if found := _select(db, "id = ?", row_id(run_id)):
        return found[0]
    raise NotFound(f"There is no run {run_id}. See `vocion runs list`.")


def started_once(db: Db, once: str | None) -> Run | None:
    """The run that was started with this key. A second start with it must return that run."""
    return next(iter(_select(db, "once = ?", once)), None) if once else None


def open_of_ticket(db: Db, ticket_id: str) -> list[Run]:
    return _select(db, "ticket_id = ? AND +state IN ('running', 'paused', 'failed')", ticket_id)


def cancelled_since(db: Db, ticket_id: str, at: float) -> list[Run]:
    return _select(db, "ticket_id = ? AND +state = 'cancelled' AND ended_at >= ?", ticket_id, at)


def stuck(db: Db) -> list[Run]:
    """Those that have failed, or wait for a service."""
    return _select(db, f"{_OPEN} AND error != ''")


def schedules(db: Db) -> list[Schedule]:
    sql = (
        f"SELECT id, due_at, error != '' FROM runs WHERE {_OPEN} AND state = 'running' ORDER BY id"
    )
    return [Schedule(*row) for row in db.execute(sql)]


def is_current(db: Db, run: Run) -> bool:
    """Whether a run still answers its ticket, because nothing newer has come from either side."""
    if not run.plan.is_reply or run.progress.withdrawn:
        return False
    found = db.execute(
        "SELECT 1 FROM tickets WHERE id = ?1 AND turn = ?2 AND NOT EXISTS"
        " (SELECT 1 FROM runs WHERE ticket_id = ?1 AND kind IN ('workflow', 'nudge') AND id > ?3)",
        (run.plan.ticket_id, run.plan.turn, run.id),
    )
    return bool(found.fetchone())


def add(db: Db, plan: Plan, progress: Progress, once: str | None) -> Run:
    """The progress is written by the first `save`, which follows in the same transaction."""
    now = time.time()
    run_id = insert(
        db,
        "runs",
        workflow=plan.workflow,
        kind=plan.kind,
        version=plan.version,
        ticket_id=plan.ticket_id,
        once=once,
        state=RunState.RUNNING,
        due_at=0,
        error="",
        created_at=now,
        plan=encode(plan),
        progress="{}",
    )
    return Run(run_id, plan, progress, created_at=now)


def save(db: Db, run: Run, state: RunState, error: str = "", due_at: float = 0) -> None:
    """Write a run's progress, and move it to a state."""
    check_move(MOVES, f"Run {run.id}", run.state, state)
    if state in (RunState.RUNNING, RunState.PAUSED):
        run.ended_at = None
    elif state is not run.state:
        run.ended_at = time.time()
    run.state, run.error, run.due_at = state, error, due_at
    columns = {"state": state, "error": error, "due_at": due_at, "ended_at": run.ended_at}
    update(db, "runs", run.id, progress=encode(run.progress), **columns)


def give_ticket(db: Db, run: Run) -> None:
    """Its plan has gained the ticket that its mail opened."""
    update(db, "runs", run.id, ticket_id=run.plan.ticket_id, plan=encode(run.plan))


def stop_waiting(db: Db) -> None:
    """Make every run that waits for a service due now."""
    db.execute(f"UPDATE runs SET due_at = 0 WHERE {_OPEN} AND state = 'running' AND error != ''")


def _select(db: Db, where: str, *values: object) -> list[Run]:
    rows = db.execute(f"SELECT * FROM runs WHERE {where} ORDER BY +id", values)
    return [_load(row) for row in rows]


def _load(row: sqlite3.Row) -> Run:
    run = load(Run, row, "plan", "progress")
    if run.plan.ticket_id != row["ticket_id"]:  # Its ticket has been removed.
        run.plan = replace(run.plan, ticket_id=None)
    return run


def set_suggestions(db: Db, by_run: Mapping[int, list[Passage]]) -> None:
    db.executemany(
        "UPDATE runs SET plan = json_set(plan, '$.suggestions', json(?1))"
        " WHERE id = ?2 AND plan -> 'suggestions' IS NOT json(?1)",
        [(encode(passages), run_id) for run_id, passages in by_run.items()],
    )
