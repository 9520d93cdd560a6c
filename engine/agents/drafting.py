"""Taking tickets through their agent into a workflow, and drafting them again."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from engine import log
from engine.agents import routing
from engine.agents.job import Job, Toolkit
from engine.agents.reply import NoReply, draft_reply
from engine.agents.rewriting import Rewriter
from engine.agents.staleness import Staleness
from engine.domain.flag import FlagKind
from engine.domain.review import ReviewState
from engine.domain.run import Plan, Run
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.errors import BadInput, Conflict, Unavailable, VocionError
from engine.locks import Locks
from engine.reviews import redrafts
from engine.reviews.decisions import Reviews
from engine.reviews.editing import Editors
from engine.runs import answer_files, plans, steps
from engine.sources.freshness import MailChecks
from engine.store import attachments, tickets, traces
from engine.store.rows import Db
from engine.tickets import withdrawal


class Drafter:
    def __init__(
        self, toolkit: Toolkit, locks: Locks, mail_checks: MailChecks, reviews: Reviews
    ) -> None:
        self._toolkit, self._locks, self._mail_checks = toolkit, locks, mail_checks
        self._reviews, self._store, self._gate = reviews, toolkit.context.store, toolkit.gate
        self.rewriter = Rewriter(toolkit, Editors(toolkit.context, toolkit.gate, locks))
        self._taken: set[str] = set()
        self.first: str | None = None  # The ticket that the reviewer is looking at.

    async def draft_all(self, on_each: Callable[[], None] = lambda: None) -> None:
        """Draft every new ticket, a few at a time.

        Raises `Unavailable` if tickets are left waiting, each with that as its explanation.
        """
        waits: list[Unavailable] = []

        async def work() -> None:
            while not waits and (ticket := await self._store.read(self._take_next)):
                try:
                    await self._mail_checks.catch_up()
                    await self._draft(ticket)
                    on_each()
                except Unavailable as error:
                    waits.append(error)
                finally:
                    self._taken.discard(ticket.id)

        async with self._locks.work():
            workers = [asyncio.create_task(work()) for _ in range(self._toolkit.models.parallel())]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.wait(workers)
                self._taken.clear()
        if waits:
            await self._store.write(tickets.explain_wait, str(waits[0]))
            raise waits[0]

    async def redraft(self, review_id: int, *, note: str = "", fresh: bool = True) -> None:
        """Replace a waiting draft with one from the current files. The reviewer's edit stays.

        `fresh` bypasses the cache, as a redraft that a person asks for does. On any error the old
        draft is still there.
        """
        _, old = await self._store.read(redrafts.waiting_reply, review_id)
        ticket = await self._store.read(tickets.get, old.plan.ticket_id or "")
        job = replace(self._toolkit.job(ticket), note=note or old.plan.note, fresh=fresh)
        plan = await _plan_reply(job, ticket, forced=True)
        if isinstance(plan, NoReply):
            raise Conflict(f"The agent would not reply: {plan.reason}")
        await self._replace_draft(review_id, lambda db: _with_trace(db, plan, job))

    async def undo_redraft(self, review_id: int, revision: int | None = None) -> None:
        """Bring back an earlier revision's draft, by default the one before the last redraft.

        It is the agent's own draft again, and is stale if the files have changed since it was made.
        """
        plan = await self._store.read(redrafts.earlier_plan, review_id, revision)
        await self._toolkit.delivery.prepare(plan)

        def restored(db: Db) -> Plan:
            tickets.set_handler(db, str(plan.ticket_id), plan.agent)
            return plan

        await self._replace_draft(review_id, restored)
        await Staleness(self._toolkit).mark([review_id])

    async def write_by_hand(self, ticket_id: str) -> Run:
        """Open a review with an empty draft, for a ticket that the agent cannot or must not do."""
        context = self._toolkit.context
        workspace, ticket = context.workspace, await self._store.read(tickets.get, ticket_id)
        if not (workflow := routing.usual_workflow(workspace, ticket)):
            raise BadInput(
                f"Agent {ticket.agent!r} has no workflow to send a reply. Add `workflows:`."
            )
        plan = plans.of_reply(workspace, workflow, ticket, "")
        await self._toolkit.delivery.prepare(plan)

        def begin(db: Db) -> Run:
            withdrawal.require_settled(db, ticket_id)
            withdrawal.withdraw(db, ticket_id, "answered by hand", context.actor)
            return steps.begin(db, self._gate, plan)

        return await self._toolkit.delivery.drive(await self._store.write(begin))

    def _take_next(self, db: Db) -> Ticket | None:
        for ticket_id in tickets.next_to_draft(db, self.first, len(self._taken) + 1):
            if ticket_id not in self._taken:
                self._taken.add(ticket_id)
                return tickets.get(db, ticket_id)
        return None

    async def _draft(self, ticket: Ticket) -> None:
        job = self._toolkit.job(ticket)

        def set_aside(db: Db, reason: Reason, explanation: str) -> None:
            if _is_unchanged(db, ticket):
                tickets.move(db, ticket.id, reason, explanation)
                tickets.set_trace(db, ticket.id, _record(db, job, ticket.id))

        def begin(db: Db, plan: Plan) -> None:
            if _is_unchanged(db, ticket):
                steps.begin(db, self._gate, _with_trace(db, plan, job))

        try:
            plan = await _plan_reply(job, ticket, forced=ticket.forced)
            if isinstance(plan, NoReply):
                await self._store.write(set_aside, Reason.NO_REPLY_NEEDED, plan.reason)
            else:
                await self._store.write(begin, plan)
        except Unavailable:
            raise
        except VocionError as error:
            await self._store.write(set_aside, Reason.DRAFTING_FAILED, str(error))
        except Exception as error:  # Whatever one ticket sets off, the others are still drafted.
            log.failed("drafting", error)
            why = f"Unexpected error: {error!r}"
            await self._store.write(set_aside, Reason.DRAFTING_FAILED, why)

    async def _replace_draft(self, review_id: int, plan: Callable[[Db], Plan]) -> None:
        review, _ = await self._store.read(redrafts.waiting_reply, review_id)
        if review.state is ReviewState.EXPIRED:
            await self._reviews.requeue(review_id)
        run = await self._store.write(
            lambda db: redrafts.replace_draft(db, self._gate, review_id, plan(db))
        )
        await self._toolkit.delivery.drive(run)


async def _plan_reply(job: Job, ticket: Ticket, *, forced: bool) -> Plan | NoReply:
    plans.check_answerable(ticket)
    said = (each.body.strip() or each.attachments for each in ticket.unanswered)
    if not (ticket.body.strip() or any(said) or (ticket.subject and len(ticket.messages) == 1)):
        raise BadInput("The message has no text. Open the original, and answer by hand.")
    draft = await draft_reply(job, ticket, forced=forced)
    if isinstance(draft, NoReply):
        return draft
    if ticket.drafted_at:
        note = "An earlier draft lies unsent in the mailbox, and is now out of date."
        job.flag(FlagKind.OUTDATED_DRAFT, "", note)
    plan = replace(
        plans.of_reply(job.workspace, draft.workflow, ticket, draft.body, draft.summary),
        agent=job.handler,
        drafter=draft.drafter,
        passages=job.passages,
        suggestions=job.suggestions,
        evidence=job.evidence,
        attached_text=job.attached_text,
        known=draft.known,
        flags=job.flags,
        confidence=draft.confidence,
        dependencies=draft.dependencies,
        note=job.note,
        signature=job.workspace.manifest.mail.signature.strip(),
    )
    if files := answer_files.of_draft(job.workspace, job.passages, draft.body):
        kept = await job.toolkit.context.store.write(attachments.keep, files)
        plan = replace(plan, attachments=tuple(kept))
    await job.toolkit.delivery.prepare(plan)
    return plan


def _is_unchanged(db: Db, ticket: Ticket) -> bool:
    """While the agent worked, the customer may have written again, or a person may have acted."""
    now = tickets.find(db, ticket.id)
    return now is not None and now.state is TicketState.NEW and now.turn == ticket.turn


def _with_trace(db: Db, plan: Plan, job: Job) -> Plan:
    return replace(plan, trace_id=_record(db, job, str(plan.ticket_id)))


def _record(db: Db, job: Job, ticket_id: str) -> int:
    """Keep what an attempt to draft has found out about a ticket. Returns the id of its trace."""
    tickets.set_labels(db, ticket_id, job.labels, routing.priority(job))
    tickets.set_handler(db, ticket_id, job.handler)
    return traces.add(db, job.trace)
