"""Taking tickets through their agent into a workflow, and drafting them again."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, replace

from engine import trace as traces
from engine.agents.models import Models
from engine.agents.reply import draft_reply
from engine.context import Engine
from engine.errors import BadInput, Conflict, Unavailable, VocionError
from engine.gate import reviews
from engine.locks import Locks
from engine.records import Flag
from engine.sources.freshness import catch_up
from engine.store.db import Db, update
from engine.tickets import ticket as tickets
from engine.tickets import triage
from engine.tickets.ticket import Ticket
from engine.trace import Trace
from engine.workflows import decisions, delivery, plans, runs, steps
from engine.workflows.runs import Plan, Progress, Run
from engine.workspace.version import Workspace

OUTDATED = Flag(
    "outdated-draft", "", "An earlier draft lies unsent in the mailbox, and is now out of date."
)


class Drafter:
    """Drafts every new ticket, a few at a time."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.first: str | None = None  # The ticket that the reviewer is looking at.
        self._taken: set[str] = set()

    async def draft_all(self, on_each: Callable[[], None] = lambda: None) -> None:
        """Raises `Unavailable` if tickets are left waiting, each with that as its reason."""
        engine, waits = self.engine, list[Unavailable]()

        async def work() -> None:
            while not waits and (ticket := await engine.store.read(self._take_next)):
                try:
                    await catch_up(engine)
                    await _draft(engine, ticket)
                    on_each()
                except Unavailable as error:
                    waits.append(error)
                finally:
                    self._taken.discard(ticket.id)

        async with engine.part(Locks).work():
            workers = [asyncio.ensure_future(work()) for _ in range(engine.part(Models).parallel())]
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.wait(workers)
                self._taken.clear()
        if waits:
            await engine.store.write(_explain_wait, str(waits[0]))
            raise waits[0]

    def _take_next(self, db: Db) -> Ticket | None:
        ids = db.execute(
            "SELECT id FROM tickets WHERE id = ? AND state = 'new' UNION ALL SELECT * FROM"
            " (SELECT id FROM tickets INDEXED BY tickets_to_draft WHERE state = 'new'"
            f" ORDER BY {tickets.URGENCY}, received_at LIMIT ?)",
            (self.first, len(self._taken) + 1),
        ).fetchall()
        for (ticket_id,) in ids:
            if ticket_id not in self._taken:
                self._taken.add(ticket_id)
                return tickets.get(db, ticket_id)
        return None


def count_new(db: Db) -> int:
    return int(db.execute("SELECT count(*) FROM tickets WHERE state = 'new'").fetchone()[0])


async def redraft(engine: Engine, review_id: int, *, note: str = "", fresh: bool = True) -> None:
    """Replace a waiting draft with one from the current files. The reviewer's edit stays.

    `fresh` bypasses the cache, as a redraft that a person asks for does. On any error the old
    draft is still there.
    """
    state, old, ticket = await engine.store.read(_waiting_reply, review_id)
    workspace, trace = engine.workspace, _trace(engine, ticket)
    plan = await _plan(engine, workspace, ticket, trace, note or old.plan.note, fresh, forced=True)
    if isinstance(plan, str):
        raise Conflict(f"The agent would not reply: {plan}")
    if state == "expired":
        await decisions.requeue(engine, review_id)
    run = await engine.store.write(_replace, engine, review_id, plan, trace)
    if run.state == "running":
        await delivery.drive(engine, run)


async def write_by_hand(engine: Engine, ticket_id: str) -> Run:
    """Open a review with an empty draft, for a ticket that the agent could not or should not do."""
    workspace, ticket = engine.workspace, await engine.store.read(tickets.get, ticket_id)
    agent = workspace.agents.get(ticket.agent)
    if not agent or not agent.workflows:
        raise BadInput(f"Agent {ticket.agent!r} has no workflow to send a reply. Add `workflows:`.")
    plan = plans.of_reply(workspace, agent.workflows[0], ticket, "")
    await delivery.ready(engine, plan)

    def begin(db: Db) -> Run:
        triage.clear_the_way(db, ticket_id, "answered by hand", engine.actor)
        return steps.begin(db, engine, plan)

    run = await engine.store.write(begin)
    return await delivery.drive(engine, run) if run.state == "running" else run


def _trace(engine: Engine, ticket: Ticket) -> Trace:
    return Trace(engine.workspace.version, ticket.id, engine.emit)


async def _plan(
    engine: Engine,
    workspace: Workspace,
    ticket: Ticket,
    trace: Trace,
    note: str = "",
    fresh: bool = False,
    *,
    forced: bool,
) -> Plan | str:
    """The run that answers a ticket, or the agent's reason for giving no reply."""
    plans.check_answerable(ticket)
    if not ticket.body.strip():
        raise BadInput("The message has no text. Open the original, and answer by hand.")
    reply = await draft_reply(
        engine, workspace, ticket, trace, note=note, fresh=fresh, forced=forced
    )
    if reply.no_reply:
        return reply.no_reply
    flags = [*reply.flags, *([OUTDATED] if ticket.drafted_at else [])]
    plan = plans.of_reply(
        workspace,
        reply.workflow,
        ticket,
        reply.body,
        agent=ticket.agent,
        summary=reply.summary,
        passages=[asdict(passage) for passage in reply.passages],
        known=reply.known,
        flags=[asdict(flag) for flag in flags],
        confidence=reply.confidence,
        basis=reply.basis,
        note=note,
    )
    await delivery.ready(engine, plan)
    return plan


async def _draft(engine: Engine, ticket: Ticket) -> None:
    workspace, trace = engine.workspace, _trace(engine, ticket)

    def set_aside(db: Db, state: str, reason: str) -> None:
        if _still_new(db, ticket):
            tickets.set_state(db, ticket.id, state, reason, trace_id=traces.save(db, trace))

    def begin(db: Db, plan: Plan) -> None:
        if _still_new(db, ticket):
            steps.begin(db, engine, _traced(db, plan, trace))

    try:
        plan = await _plan(engine, workspace, ticket, trace, forced=ticket.forced)
        if isinstance(plan, str):
            await engine.store.write(set_aside, "skipped", plan)
        else:
            await engine.store.write(begin, plan)
    except Unavailable:
        raise
    except Exception as error:  # Whatever one ticket sets off, the others are still drafted.
        reason = str(error) if isinstance(error, VocionError) else f"Unexpected error: {error!r}"
        await engine.store.write(set_aside, "failed", reason)


def _still_new(db: Db, ticket: Ticket) -> bool:
    sql = "SELECT 1 FROM tickets WHERE id = ? AND state = 'new' AND turn = ?"
    return bool(db.execute(sql, (ticket.id, ticket.turn)).fetchone())


def _traced(db: Db, plan: Plan, trace: Trace) -> Plan:
    return replace(plan, trace_id=traces.save(db, trace))


def _explain_wait(db: Db, reason: str) -> None:
    db.execute("UPDATE tickets SET reason = ?1 WHERE state = 'new' AND reason != ?1", (reason,))


def _waiting_reply(db: Db, review_id: int) -> tuple[str, Run, Ticket]:
    review = reviews.get(db, review_id)
    run, state = runs.get(db, review["run_id"]), reviews.state(review)
    if state not in ("pending", "expired"):
        raise Conflict(f"Review {review_id} is {state}, so it cannot be redrafted.")
    if not (run.plan.is_reply and run.plan.ticket_id):
        raise Conflict(
            f"Review {review_id} is not a reply to a ticket, so no agent can redraft it."
        )
    return state, run, tickets.get(db, run.plan.ticket_id)


def _replace(db: Db, engine: Engine, review_id: int, plan: Plan, trace: Trace) -> Run:
    _, old, _ = _waiting_reply(db, review_id)
    # Calls that were made and answers that were typed are not asked for twice.
    kept = {(s["name"], s.get("action")) for s in plan.steps if s["type"] in ("action", "ask")}
    done = [
        s["name"] for s in old.plan.steps[: old.progress.at] if (s["name"], s.get("action")) in kept
    ]
    carried = {name: old.progress.outputs[name] for name in done}
    runs.save(db, old, "cancelled", "redrafted")
    update(db, "reviews", review_id, state="withdrawn", reason="it is being redrafted")
    progress = Progress(plan.input, replaces=review_id, carried=carried)
    return steps.begin(db, engine, _traced(db, plan, trace), progress=progress)
