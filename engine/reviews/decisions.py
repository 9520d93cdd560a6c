"""Deciding a review. The console, the CLI and the API all come through here."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from engine.context import Context
from engine.domain.actor import ENGINE, Actor
from engine.domain.call import ProposedCall, Verdict
from engine.domain.item import Item
from engine.domain.review import Edit, Origin, Review, ReviewState
from engine.domain.run import Run, RunState, StepType
from engine.domain.ticket import Reason, Ticket
from engine.errors import BadInput, Conflict, Stale, Unavailable
from engine.reviews.editing import Editors
from engine.reviews.teaching import teach
from engine.runs import pausing, rendering, replies, sending
from engine.runs.delivery import Delivery
from engine.runs.gate import Gate
from engine.runs.plans import check_value
from engine.store import audit, examples, items, reviews, runs, tickets, typing
from engine.store.rows import Db
from engine.text import iso

T = TypeVar("T")
UNDO_SECONDS = 5.0
STOP_SECONDS = 5.0  # The longest that stopping waits for one delivery.


class Expired(Conflict):
    """The review's deadline has passed."""


class BeingEdited(Conflict):
    """Someone's typing is not yet part of the review."""


class Reviews:
    def __init__(self, context: Context, gate: Gate, delivery: Delivery, editors: Editors) -> None:
        self._context, self._store, self._actor = context, context.store, context.actor
        self._gate, self._delivery, self._editors = gate, delivery, editors
        self._undoable: list[int] = []  # The runs that were approved here with an undo window.

    async def item(self, review_id: int) -> Item:
        """A review as it would be decided now, with any typing that a crash left behind."""
        await self._editors.recover()
        return self._judged(await self._store.read(items.of_review, review_id))

    def judged(self, item: Item) -> Item:
        """The same for an item that was read elsewhere, unless its tool server has yet to start."""
        try:
            for call in item.calls:
                self._gate.actions.get(call.action)
        except BadInput:  # Approving starts the server, and then judges.
            return item
        return self._judged(item)

    def as_sent(self, item: Item) -> Item:
        """An open review as it would run if its mail were sent, and not made a draft."""
        assert item.run
        step = self._step_to_send(item.run, item.ticket, item.calls)
        return self.judged(replace(item, calls=[call.live_if(step) for call in item.calls]))

    async def approve(
        self,
        review_id: int,
        *,
        hash: str | None = None,
        edit: Edit | None = None,
        undoable: bool = False,
        send: bool = False,
    ) -> Run:
        """Approve, merging `edit` into any saved one, and deliver.

        If it is `undoable`, the calls wait out the undo window, and the worker delivers them.
        `send` makes its mail a live send. Only a person's own key or command may give it.
        """

        def approve(db: Db) -> Run:
            return self._approve(db, review_id, hash, edit, _due_at(undoable), send=send)

        if self._context.workspace.tools and not edit:  # A bad edit must start no program.
            review = await self._store.read(reviews.get, review_id)
            with suppress(Unavailable, BadInput):  # The verdict, or the delivery, will say so.
                await self._delivery.prepare((await self._store.read(runs.get, review.run_id)).plan)
        try:
            run = await self._decide(approve)
        except BeingEdited:  # If its console has died, the typing becomes a revision to be read.
            await self._editors.recover()
            run = await self._decide(approve)
        return await self._go_on(run, undoable)

    async def release(self, begin: Callable[[Db, float], Run], *, undoable: bool) -> Run:
        """Deliver, as after an approval, the run that `begin` makes due at the time it is given."""
        run = await self._store.write(lambda db: begin(db, _due_at(undoable)))
        return await self._go_on(run, undoable)

    async def reject(self, review_id: int, *, reason: str = "", hash: str | None = None) -> None:
        def reject(db: Db) -> None:
            review = _pending(db, review_id)
            if hash is not None:  # Refusing text unseen sends nothing, so no hash is demanded.
                _check_hash(review, hash)
            run, why = runs.get(db, review.run_id), f"rejected: {reason}" if reason else "rejected"
            reviews.decide(db, review, ReviewState.REJECTED, self._actor, reason)
            teach(db, review, approved=False)
            runs.save(db, run, RunState.CANCELLED, why)
            replies.move_ticket(db, run, Reason.REJECTED, why)
            version = run.plan.version
            audit.record_about(db, "review.rejected", self._actor, review, reason, version=version)

        check_value(reason, "reason")
        await self._decide(reject)

    async def undo(self, review_id: int) -> None:
        """Take back a rejection, or an approval whose delivery has not begun."""

        def undo(db: Db) -> None:
            if run := sending.of_draft(db, reviews.get(db, review_id)):
                sending.take_back(db, run.id, self._actor)
            else:
                take_back(db, review_id, self._actor)

        await self._store.write(undo)

    async def requeue(self, review_id: int | None = None) -> int:
        """Give an expired review a new deadline, or with no id all of them. Returns how many."""

        def requeue(db: Db) -> int:
            expire(db)
            expired = reviews.expired(db) if review_id is None else [reviews.get(db, review_id)]
            until = time.time() + self._gate.policy.ttl
            for review in expired:
                if review.state is not ReviewState.EXPIRED:
                    raise Conflict(f"Review {review_id} is {review.state}, not expired.")
                reviews.requeue(db, review, until)
                audit.record_about(db, "review.requeued", self._actor, review, until=iso(until))
            return len(expired)

        return await self._store.write(requeue)

    async def expire_overdue(self) -> None:
        if await self._store.read(reviews.overdue):
            await self._store.write(expire)

    async def snooze(self, review_id: int, until: float | None, *, extend: bool = False) -> None:
        """Put a review aside until then, or with None bring it back.

        With `extend`, one that would expire first gets the policy's whole time from its waking.
        """

        def snooze(db: Db) -> None:
            review = _pending(db, review_id)
            deadline = (until or time.time()) + self._gate.policy.ttl
            if until is None or until < review.expires_at:
                deadline = min(deadline, review.expires_at)  # Waking it takes an extension back.
            elif not extend:
                raise BadInput(f"until: the review expires first, at {iso(review.expires_at)}.")
            if until is not None and until < 0:
                raise BadInput("until: must not be before 1970.")
            reviews.snooze(db, review_id, until, deadline)
            audit.record_about(
                db, "review.snoozed", self._actor, review, until=iso(until), expires=iso(deadline)
            )

        await self._decide(snooze)

    async def assign(self, review_id: int, to: str | None, note: str | None) -> None:
        def assign(db: Db) -> None:
            review = _pending(db, review_id)
            reviews.assign(db, review_id, to, note)
            audit.record_about(db, "review.assigned", self._actor, review, note or "", to=to)

        await self._decide(assign)

    async def end_undo_windows(self) -> None:
        """Deliver what was approved here at once, as a console does when it quits.

        After a delivery that takes too long, the rest are left to the next start.
        """

        def release(db: Db) -> list[Run]:
            waiting = [run for run in self._approved_here(db) if run.state is RunState.RUNNING]
            for run in waiting:
                runs.save(db, run, RunState.RUNNING, run.error)
            return waiting

        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS) as patience:
                for run in await self._store.write(release) if self._undoable else ():
                    await self._delivery.drive(run)
                    patience.reschedule(asyncio.get_running_loop().time() + STOP_SECONDS)

    async def end_undo_window(self, run_id: int) -> Run:
        """Deliver a run whose undo window is over, unless it was undone from elsewhere."""
        await asyncio.sleep(0.01)  # The loop's clock may be a little ahead of the wall's.
        return await self._delivery.drive(await self._store.read(runs.get, run_id))

    async def undelivered(self) -> list[Run]:
        """Of the runs approved here with an undo window, those that failed or are on their way."""
        approved = await self._store.read(self._approved_here)
        return [run for run in approved if run.state in (RunState.RUNNING, RunState.FAILED)]

    async def _go_on(self, run: Run, undoable: bool) -> Run:
        if not undoable:
            return await self._delivery.drive(run)
        self._undoable.append(run.id)
        return run

    def _step_to_send(self, run: Run, ticket: Ticket | None, calls: list[ProposedCall]) -> str:
        """It is empty if the workflow itself sends that mail."""
        call = sending.call_to_send(run.plan, calls)
        if call.mail and not call.mail.draft:
            return ""
        sending.check_allowed(self._context.workspace, run.plan, ticket)
        self._gate.actions.mailboxes.require_sending()
        return call.step

    def _judged(self, item: Item) -> Item:
        calls = [self._gate.judge(call) for call in item.calls] if item.is_open else item.calls
        return replace(item, calls=calls)

    def _approved_here(self, db: Db) -> list[Run]:
        return [runs.get(db, run_id) for run_id in dict.fromkeys(self._undoable)]

    async def _decide(self, work: Callable[[Db], T]) -> T:
        try:
            return await self._store.write(work)
        except Expired:
            await self._store.write(expire)
            raise

    def _approve(
        self,
        db: Db,
        review_id: int,
        hash: str | None,
        edit: Edit | None,
        due_at: float,
        *,
        send: bool,
    ) -> Run:
        review = _pending(db, review_id)
        if typing.find(db, review_id) is not None or review_id in self._editors.in_files():
            raise BeingEdited(
                f"Review {review_id} has typing that is not yet part of it. Finish or correct it in"
                " the console, where `e` goes on with it and `ctrl+r` drops it."
            )
        _check_hash(review, hash)
        run, shown = runs.get(db, review.run_id), reviews.revision(db, review_id)
        if edit:
            merged = shown.edit | rendering.with_body(run, edit)
            shown = pausing.revise(db, self._gate, run, shown.number + 1, Origin.EDIT, merged)
        if review.step_type is StepType.ASK and not shown.body.strip():
            raise BadInput(f"body: review {review_id} asks for text, and the answer is empty.")
        ticket = tickets.find(db, review.ticket_id) if send and review.ticket_id else None
        run.progress.sends = self._step_to_send(run, ticket, shown.calls) if send else ""
        calls = [self._gate.judge(call.live_if(run.progress.sends)) for call in shown.calls]
        for call in calls:
            if call.invalid:
                raise BadInput(f"{call.action}: {call.reason}")
            if call.verdict is Verdict.BLOCK:
                raise Conflict(f"{call.action} is blocked: {call.reason}")
        reviews.decide(db, review, ReviewState.APPROVED, self._actor)
        teach(db, review, approved=True)
        runs.save(db, run, RunState.RUNNING, due_at=due_at)
        audit.record_about(
            db,
            "review.approved",
            self._actor,
            review,
            version=run.plan.version,
            rules=[call.reason for call in calls],
            hash=shown.hash,
            revision=shown.number,
            edited=bool(shown.edit),
            sends=run.progress.sends or None,
        )
        return run


def expire(db: Db) -> None:
    """Write down which reviews have expired, so that a clock set back cannot revive one."""
    for review in reviews.overdue(db):
        reviews.expire(db, review)
        audit.record_about(db, "review.expired", ENGINE, review)


def take_back(db: Db, review_id: int, by: Actor) -> Run:
    review = reviews.get(db, review_id)
    if not review.is_decided:
        raise Conflict(f"Review {review_id} has no decision to undo.")
    run = runs.get(db, review.run_id)
    if run.progress.review_id != review_id:
        raise Conflict("Too late to undo: delivery has begun.")
    if review.state is ReviewState.APPROVED and run.state is not RunState.RUNNING:
        raise Conflict(f"Too late to undo: the run was {run.error}")
    if review.state is ReviewState.REJECTED and run.plan.is_reply:
        ticket = tickets.find(db, run.plan.ticket_id or "")
        if not (ticket and ticket.reason is Reason.REJECTED and runs.is_current(db, run)):
            raise Conflict("Too late to undo: the ticket has moved on.")
    reviews.reopen(db, review)
    examples.remove_taught_by(db, review_id)
    runs.save(db, run, RunState.PAUSED)
    replies.move_ticket(db, run, Reason.RUN_OPEN)
    audit.record_about(db, "review.undone", by, review, was=review.state)
    return run


def _due_at(undoable: bool) -> float:
    return time.time() + UNDO_SECONDS if undoable else 0


def _pending(db: Db, review_id: int) -> Review:
    review = reviews.get(db, review_id)
    match review.state:
        case ReviewState.PENDING:
            return review
        case ReviewState.EXPIRED:
            raise Expired(
                f"Review {review_id} expired at {iso(review.expires_at)}, and nothing ran."
                f" Queue it again with `vocion reviews requeue {review_id}`."
            )
        case ReviewState.WITHDRAWN:
            raise Conflict(f"Review {review_id} was withdrawn: {review.reason}.")
    raise Conflict(f"Review {review_id} is already decided: {review.state} by {review.decided_by}.")


def _check_hash(review: Review, given: str | None) -> None:
    if given != review.hash and (given is not None or review.revision > 1):
        why = "needs its hash, because it has changed" if given is None else "has changed"
        raise Stale(f"Stale decision: review {review.id} {why}. Read it again, and name its hash.")
