"""Driving runs through the work that lies outside the store: their calls and their syncs."""

import time
from collections.abc import Callable

from engine.actions.registry import Actions
from engine.context import Engine
from engine.errors import Unavailable, Uncertain, VocionError
from engine.locks import Locks
from engine.sources import freshness
from engine.sources.freshness import catch_up
from engine.sources.sync import sync
from engine.store.db import Db
from engine.workflows import outbox, runs, steps
from engine.workflows.outbox import Attempt, CheckMail, Outcome
from engine.workflows.runs import Plan, Run
from engine.workflows.steps import Sync, Work

LOOK_AGAIN_SECONDS = 10
# A run is due at its time, or when that lies so far ahead that the clock must have gone back.
LONGEST_HOLD = 10  # For undo.
LONGEST_WAIT = 86_400  # For a service.
# SQLite uses a partial index only for a query that repeats the index's own condition.
_RUNNING = "state IN ('running', 'failed') AND state = 'running'"


async def start(engine: Engine, plan: Plan, once: str | None = None) -> Run:
    """Start a run, and return it once it pauses, waits or ends."""
    await ready(engine, plan)
    run = await engine.store.write(steps.begin, engine, plan, once)
    return await drive(engine, run) if run.state == "running" else run


async def ready(engine: Engine, plan: Plan) -> None:
    """Have the plan's actions at hand, because a transaction cannot wait for a tool server."""
    await engine.part(Actions).ready([step["action"] for step in plan.steps if "action" in step])


async def decide_and_drive(engine: Engine, decide: Callable[[Db], Run]) -> Run:
    """With nothing to wait for, one commit holds both a decision and its first call's intent."""

    def first(db: Db, free: bool) -> tuple[Run, Work | None]:
        run = decide(db)
        if not free or engine.workspace.tools or (run.plan.is_reply and not caught_up):
            return run, None
        return run, steps.advance(db, engine, run, deliver=True)

    caught_up = freshness.is_caught_up(engine)
    async with engine.part(Locks).delivery_if_free() as free:
        run, _ = await _make_calls(engine, *await engine.store.write(first, free))
    return await drive(engine, run) if run.state == "running" and not run.error else run


async def drive(engine: Engine, run: Run) -> Run:
    """Take a run as far as it can go now. Any number of processes may try the same run."""
    try:
        return await _drive(engine, run)
    except VocionError as error:  # It waits with that reason, and holds up no other run.
        return await engine.store.write(_postpone, run.id, error)


async def _drive(engine: Engine, run: Run) -> Run:
    write = engine.store.write
    await ready(engine, run.plan)
    while True:
        if run.plan.is_reply:
            await catch_up(engine)  # The customer may have written again, or been answered.
            await freshness.adopt_strays(engine)
        async with engine.part(Locks).delivery():
            run, work = await _make_calls(engine, *await write(_go_on, engine, run.id))
        if work is None:
            return run
        reports = await sync(engine, work.sources)
        await write(_synced, run.id, work, {slug: str(report) for slug, report in reports.items()})


async def deliver_due(engine: Engine, *, hurry: bool = False) -> list[Run]:
    """Drive every run whose time has come. With `hurry`, those that wait for a service too."""
    if hurry:
        await engine.store.write(_hurry)
    return [await drive(engine, run) for run in await engine.store.read(_due)]


def next_due(db: Db) -> float | None:
    (due,) = db.execute(f"SELECT min(due_at) FROM runs WHERE {_RUNNING}").fetchone()
    return None if due is None else float(due)


def _is_due(due_at: float, error: str) -> bool:
    left = due_at - time.time()
    return left <= 0 or left > (LONGEST_WAIT if error else LONGEST_HOLD)


def _due(db: Db) -> list[Run]:
    rows = db.execute(f"SELECT id, due_at, error FROM runs WHERE {_RUNNING} ORDER BY id").fetchall()
    return [runs.get(db, run_id) for run_id, due_at, error in rows if _is_due(due_at, error)]


def _hurry(db: Db) -> None:
    db.execute(f"UPDATE runs SET due_at = 0 WHERE {_RUNNING} AND error != ''")


async def _make_calls(engine: Engine, run: Run, work: Work | None) -> tuple[Run, Sync | None]:
    """Call this under the delivery lock."""
    write = engine.store.write
    while isinstance(work, Attempt | CheckMail):
        if isinstance(work, CheckMail):
            await freshness.check_now(engine)
            run, work = await write(_go_on, engine, run.id, mail_checked=True)
        else:
            run, work = await write(_settle, engine, run.id, await _attempt(engine, work))
    return run, work


async def _attempt(engine: Engine, attempt: Attempt) -> Outcome:
    try:
        action = engine.part(Actions).get(attempt.call.action)
        if not attempt.look_first:
            try:
                return Outcome("done", await action.perform(attempt.call))
            except Unavailable as error:
                return Outcome("waiting", error=str(error), retry_after=max(1, error.retry_after))
            except Uncertain as error:
                lost = f"outcome unknown: {error} It will be looked for again before any retry."
            except VocionError as error:
                return Outcome("failed", error=str(error))
        if (result := await action.recover(attempt.call)) is not None:
            return Outcome("done", result)
    except Unavailable as error:
        return Outcome("started", error=f"outcome unknown: {error}", retry_after=error.retry_after)
    except Exception as error:  # `Uncertain`, or a fault in the action: a person must choose.
        return Outcome("unknown", error=f"outcome unknown: {str(error) or type(error).__name__}")
    if attempt.look_first:
        return Outcome("waiting")  # It did not happen, so it passes the gate again and is retried.
    return Outcome("started", error=lost, retry_after=LOOK_AGAIN_SECONDS)


def _go_on(
    db: Db, engine: Engine, run_id: int, *, mail_checked: bool = False
) -> tuple[Run, Work | None]:
    run = runs.get(db, run_id)
    if run.state != "running" or not _is_due(run.due_at, run.error):
        return run, None
    return run, steps.advance(db, engine, run, deliver=True, mail_checked=mail_checked)


def _settle(db: Db, engine: Engine, run_id: int, outcome: Outcome) -> tuple[Run, Work | None]:
    run = runs.get(db, run_id)
    outbox.record(db, run, outcome)
    if outcome.state == "done":
        steps.finish_step(run, outcome.result)
    elif outcome.error and not (outcome.state == "waiting" and run.progress.withdrawn):
        return run, None
    return run, steps.advance(db, engine, run, deliver=True)


def _synced(db: Db, run_id: int, work: Sync, results: dict[str, str]) -> None:
    run = runs.get(db, run_id)
    if run.state == "running" and run.progress.at == work.at:
        steps.finish_step(run, results)
        runs.save(db, run, "running")


def _postpone(db: Db, run_id: int, error: VocionError) -> Run:
    run = runs.get(db, run_id)
    if run.state == "running":
        wait = error.retry_after if isinstance(error, Unavailable) else 30
        runs.save(db, run, "running", str(error), max(run.due_at, time.time() + wait))
    return run
