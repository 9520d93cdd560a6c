"""A person's choices for a run that failed, waits, or left a call's outcome unknown."""

from engine.context import Context
from engine.domain.call import Call, CallState
from engine.domain.run import Run, RunState
from engine.domain.ticket import Reason
from engine.errors import Conflict
from engine.locks import Locks
from engine.reviews.decisions import take_back
from engine.runs import outbox, pausing, replies, sending
from engine.runs.delivery import Delivery
from engine.runs.gate import Gate
from engine.store import calls, runs
from engine.store.rows import Db


class Recovery:
    def __init__(self, context: Context, gate: Gate, locks: Locks, delivery: Delivery) -> None:
        self._store, self._actor = context.store, context.actor
        self._gate, self._locks, self._delivery = gate, locks, delivery

    async def retry(self, run_id: int, *, even_if_unknown: bool = False) -> Run:
        """Make the same call again. Its approval still stands, and the policy judges it anew."""

        def again(db: Db) -> Run:
            run, call = _stuck(db, run_id)
            if call and call.state is CallState.UNKNOWN and not even_if_unknown:
                raise Conflict(
                    "The call may already have happened. Look for it, then use"
                    f" `vocion runs done {run_id}` or `vocion runs retry {run_id} --anyway`."
                )
            outbox.audit_step(db, run, "call.retried", self._actor)
            return _resume(db, run)

        return await self._delivery.drive(await self._store.write(again))

    async def mark_done(self, run_id: int) -> Run:
        """The person has seen that a call with an unknown outcome did happen."""

        def done(db: Db) -> tuple[Run, Call]:
            run, call = _stuck(db, run_id, must_be_current=False)
            if not (call and call.may_have_happened):
                raise Conflict(f"Run {run_id} has no call with an unknown outcome.")
            outcome = outbox.AttemptResult(CallState.DONE, {"confirmedBy": self._actor.name})
            outbox.record(db, run, outcome, self._actor)
            return _resume(db, run), call

        async with self._locks.delivery():
            run, call = await self._store.write(done)
            await self._delivery.tidy_after(run, call)
        return await self._delivery.drive(run)

    async def review_again(self, run_id: int) -> Run:
        """Put a call that did not happen back in the queue. Changing it needs a new approval."""

        def reopen(db: Db) -> Run:
            run, call = _stuck(db, run_id)
            if run.progress.review_id:  # It was approved and not begun, so that review comes back.
                return take_back(db, run.progress.review_id, self._actor)
            if run.mailbox_draft and not (call and call.may_have_happened):
                return sending.leave_draft(db, run, self._actor)
            if not call or call.may_have_happened:
                raise Conflict(f"Run {run_id} has no call that is known not to have happened.")
            run.progress.held = call.input
            run.progress.approved.pop(call.step, None)
            pausing.pause(db, self._gate, run)
            replies.move_ticket(db, run, Reason.RUN_OPEN)
            return run

        return await self._store.write(reopen)

    async def drop(self, run_id: int) -> None:
        """Give a run up. Its ticket can then be drafted again or answered by hand."""

        def give_up(db: Db) -> None:
            run, call = _stuck(db, run_id, must_be_current=False)
            if call and call.state is CallState.STARTED:
                calls.end_attempt(db, call, CallState.UNKNOWN, call.result, call.error)
            outbox.audit_step(db, run, "run.dropped", self._actor)
            runs.save(db, run, RunState.CANCELLED, f"given up: {run.error}")
            replies.move_ticket(db, run, Reason.DRAFTED if run.mailbox_draft else Reason.GIVEN_UP)

        async with self._locks.delivery():
            await self._store.write(give_up)


def _stuck(db: Db, run_id: int, *, must_be_current: bool = True) -> tuple[Run, Call | None]:
    run = runs.get(db, run_id)
    if not run.is_stuck:
        raise Conflict(f"Run {run_id} is {run.state}, and needs no mending.")
    if must_be_current and run.plan.is_reply and not runs.is_current(db, run):
        raise Conflict(f"The ticket has moved on. Close this run: `vocion runs drop {run_id}`.")
    return run, outbox.current(db, run)


def _resume(db: Db, run: Run) -> Run:
    runs.save(db, run, RunState.RUNNING)
    replies.move_ticket(db, run, Reason.RUN_OPEN)
    return run
