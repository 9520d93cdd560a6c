"""Driving runs through the work that lies outside the store: their calls and their syncs."""

import time
from dataclasses import replace

from engine.domain.call import Call, CallState
from engine.domain.run import Plan, Run, RunState
from engine.errors import Unavailable, Uncertain, VocionError
from engine.locks import Locks
from engine.runs import outbox, steps
from engine.runs.gate import Gate
from engine.runs.outbox import Attempt, AttemptResult, CheckMail
from engine.runs.steps import Sync, Work
from engine.sources.freshness import MailChecks
from engine.sources.sync import Syncs
from engine.store import attachments, runs
from engine.store.db import Store
from engine.store.rows import Db

LOOK_AGAIN_SECONDS = 10
RETRY_SECONDS = 30
# A run is due at its time, or when that lies so far ahead that the clock must have gone back.
LONGEST_UNDO_WINDOW = 10
LONGEST_WAIT_FOR_SERVICE = 86_400


class Delivery:
    def __init__(
        self, store: Store, gate: Gate, locks: Locks, syncs: Syncs, mail_checks: MailChecks
    ) -> None:
        self._store, self._gate, self._locks = store, gate, locks
        self._syncs, self._mail_checks = syncs, mail_checks

    async def start(self, plan: Plan, once: str | None = None) -> Run:
        """Start a run, and return it once it pauses, waits or ends."""
        await self.prepare(plan)
        return await self.drive(await self._store.write(steps.begin, self._gate, plan, once))

    async def prepare(self, plan: Plan) -> None:
        """Have the plan's actions at hand, because a transaction cannot wait for a tool server."""
        await self._gate.actions.ready([step.action for step in plan.steps if step.action])
        if plan.attachments:
            await self._gate.actions.mailboxes.ask_size_limit()

    async def drive(self, run: Run) -> Run:
        """Take a run as far as it can go now. Any number of processes may try the same run."""
        if run.state is not RunState.RUNNING:
            return run
        try:
            return await self._drive(run)
        except VocionError as error:  # It waits with that reason, and holds up no other run.
            return await self._store.write(_postpone, run.id, error)

    async def deliver_due(self, *, hurry: bool = False) -> list[Run]:
        """Drive every run whose time has come. With `hurry`, those that wait for a service too."""
        if hurry:
            await self._store.write(runs.stop_waiting)
        return [await self.drive(run) for run in await self._store.read(_due)]

    async def next_due(self) -> float | None:
        return min((each.due_at for each in await self._store.read(runs.schedules)), default=None)

    async def tidy_after(self, run: Run, call: Call) -> None:
        """A person says that a live send did leave, so it gets its copy in Sent."""
        if call.mail and not call.mail.draft:
            from engine.mail.live_sends import LiveSends

            call = await self._with_files(replace(call, thread=run.plan.thread))
            await LiveSends(self._gate.actions.mailboxes).confirm(call)

    async def _drive(self, run: Run) -> Run:
        write = self._store.write
        await self.prepare(run.plan)
        while True:
            if run.plan.is_reply:  # The customer may have written again, or been answered.
                await self._mail_checks.catch_up()
            if any(step.is_mail for step in run.plan.steps[run.progress.at :]):
                await self._mail_checks.adopt_strays()
            async with self._locks.delivery():
                run, work = await write(self._go_on, run.id)
                while isinstance(work, Attempt | CheckMail):
                    if isinstance(work, CheckMail):
                        await self._mail_checks.check_now()
                        run, work = await write(self._go_on, run.id, mail_checked=True)
                    else:
                        run, work = await write(self._settle, run.id, await self._attempt(work))
            if work is None:
                return run
            reports = await self._syncs.sync(work.sources)
            await write(_synced, run.id, work, {slug: str(each) for slug, each in reports.items()})

    async def _attempt(self, attempt: Attempt) -> AttemptResult:
        """Make a call once. If its answer is lost, look for its effect, but never repeat it."""
        try:
            action = self._gate.actions.get(attempt.call.action)
            if not attempt.look_first:
                try:
                    call = await self._with_files(attempt.call)
                    return AttemptResult(CallState.DONE, await action.perform(call))
                except Unavailable as error:
                    return AttemptResult(
                        CallState.WAITING, {}, str(error), max(1, error.retry_after)
                    )
                except Uncertain as error:
                    lost = f"outcome unknown: {error} It will be looked for again before any retry."
                except VocionError as error:
                    return AttemptResult(CallState.FAILED, {}, str(error))
            if (result := await action.recover(await self._with_files(attempt.call))) is not None:
                return AttemptResult(CallState.DONE, result)
        except Unavailable as error:
            return AttemptResult(
                CallState.STARTED, {}, f"outcome unknown: {error}", error.retry_after
            )
        except Exception as error:  # `Uncertain`, or a fault in the action: a person must choose.
            why = str(error) or type(error).__name__
            return AttemptResult(CallState.UNKNOWN, {}, f"outcome unknown: {why}")
        if attempt.look_first:  # It did not happen, so it passes the gate again and is retried.
            return AttemptResult(CallState.WAITING)
        return AttemptResult(CallState.STARTED, {}, lost, LOOK_AGAIN_SECONDS)

    async def _with_files(self, call: Call) -> Call:
        """A mailbox draft holds its own files, which the store may never have seen."""
        if not (mail := call.mail) or not mail.attachments or mail.mailbox_draft:
            return call
        return replace(call, files=await self._store.read(attachments.files, mail.attachments))

    def _go_on(self, db: Db, run_id: int, *, mail_checked: bool = False) -> tuple[Run, Work | None]:
        run = runs.get(db, run_id)
        if run.state is not RunState.RUNNING or not _is_due(run.due_at, bool(run.error)):
            return run, None
        return run, steps.advance(db, self._gate, run, deliver=True, mail_checked=mail_checked)

    def _settle(self, db: Db, run_id: int, outcome: AttemptResult) -> tuple[Run, Work | None]:
        run = runs.get(db, run_id)
        outbox.record(db, run, outcome)
        can_be_cancelled = outcome.state is CallState.WAITING and run.progress.withdrawn
        if outcome.error and not can_be_cancelled:
            return run, None
        return run, steps.advance(db, self._gate, run, deliver=True)


def _is_due(due_at: float, waits_for_service: bool) -> bool:
    left = due_at - time.time()
    longest = LONGEST_WAIT_FOR_SERVICE if waits_for_service else LONGEST_UNDO_WINDOW
    return left <= 0 or left > longest


def _due(db: Db) -> list[Run]:
    return [runs.get(db, id) for id, due_at, waits in runs.schedules(db) if _is_due(due_at, waits)]


def _synced(db: Db, run_id: int, work: Sync, results: dict[str, str]) -> None:
    run = runs.get(db, run_id)
    if run.state is RunState.RUNNING and run.progress.at == work.at:
        run.finish_step(results)
        runs.save(db, run, RunState.RUNNING)


def _postpone(db: Db, run_id: int, error: VocionError) -> Run:
    run = runs.get(db, run_id)
    if run.state is RunState.RUNNING:
        wait = error.retry_after if isinstance(error, Unavailable) else RETRY_SECONDS
        runs.save(db, run, RunState.RUNNING, str(error), max(run.due_at, time.time() + wait))
    return run
