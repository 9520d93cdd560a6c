"""Past replies: the ticket as the agent saw it, what it drafted, and what the reviewer did."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine import trace as traces
from engine.agents.deciding import NO_REPLY
from engine.agents.drafting import OUTDATED
from engine.errors import Conflict, NotFound
from engine.gate import reviews
from engine.store.db import Db
from engine.tickets import ticket as tickets
from engine.tickets.ticket import Ticket
from engine.workflows import runs
from engine.workflows.runs import Plan, Run

OUTCOMES = ("edited", "unedited", "rejected", "undecided")
HANDFUL = 8  # Decided replies that are pinned.
WAITING = 2  # Undecided ones that join them, and more while there is room.

# The last review of each customer message that an agent has drafted for. It is read from the
# newest and only as far as it is needed, because a run's plan is slow to look into.
_REPLIES = """
    WITH shown AS NOT MATERIALIZED (
        SELECT reviews.*, plan ->> 'turn' AS turn, CASE
            WHEN reviews.state = 'rejected' THEN 'rejected' WHEN reviews.state != 'approved'
            THEN 'undecided' WHEN edited THEN 'edited' ELSE 'unedited' END AS outcome
        FROM reviews CROSS JOIN runs ON runs.id = run_id
        WHERE reviews.ticket_id IS NOT NULL AND reviews.kind = 'workflow'
            AND step_type = 'approve' AND reviews.state != 'withdrawn'
    )
    SELECT id FROM shown AS reply WHERE ({where})
        AND NOT EXISTS (SELECT 1 FROM shown
            WHERE ticket_id = reply.ticket_id AND id > reply.id AND turn = reply.turn)
        AND EXISTS (SELECT 1 FROM runs WHERE ticket_id = reply.ticket_id AND id <= reply.run_id
            AND kind = 'workflow' AND plan ->> 'turn' = reply.turn AND plan ->> 'agent' != '')
    ORDER BY id {order} LIMIT :limit
"""
_PINNED = "id IN (SELECT review_id FROM pins WHERE pinned)"
_FREE = "outcome = :outcome AND id NOT IN (SELECT review_id FROM pins)"
_CORRECTED = (
    "outcome IN ('edited', 'rejected') OR EXISTS"
    " (SELECT 1 FROM runs WHERE ticket_id = reply.ticket_id AND plan ->> 'note' != '')"
)


@dataclass(frozen=True, slots=True)
class Past:
    review_id: int
    ticket: Ticket  # As it stood when it was drafted.
    plan: Plan  # Of the last draft that the files made alone, with no note.
    calls: int  # To a model, for that draft.
    outcome: str
    approved: str | None
    edited_from: str  # The agent's text that the reviewer typed over, if they did.
    reason: str  # Of a rejection.
    notes: list[str]  # What the reviewer asked of redrafts.

    @property
    def draft(self) -> str:
        return str(self.plan.input["body"])


def customer_text(ticket: Ticket) -> str:
    said = (f"{each.body}\n{each.quoted}" for each in ticket.messages)
    return "\n".join([ticket.subject, ticket.id, *said])


def replies(db: Db, limit: int | None = None) -> list[int]:
    """Their reviews' ids, newest first."""
    return _select(db, "1", limit)


def corrected(db: Db, limit: int) -> list[int]:
    """The newest that were edited, rejected or given a note."""
    return _select(db, _CORRECTED, limit)


def of_ticket(db: Db, ticket_id: str) -> list[int]:
    tickets.get(db, ticket_id)
    if found := _select(db, "ticket_id = :ticket", ticket=ticket_id):
        return found
    raise NotFound(f"No agent has drafted a reply to {ticket_id}, so there is none to compare.")


def load(db: Db, review_ids: Iterable[int]) -> list[Past]:
    return [past for each in review_ids if (past := _find(db, each))]


def get(db: Db, review_id: int) -> Past:
    if past := _find(db, review_id):
        return past
    raise Conflict(f"Review {review_id} is not an agent's reply to a ticket.")


def pinned(db: Db) -> set[int]:
    return {each for (each,) in db.execute("SELECT review_id FROM pins WHERE pinned")}


def pin(db: Db, review_ids: Iterable[int], on: bool = True) -> None:
    db.executemany("INSERT OR REPLACE INTO pins VALUES (?, ?)", ((id, on) for id in review_ids))


def unpin_all(db: Db) -> None:
    db.execute("DELETE FROM pins")


def handful(db: Db) -> list[int]:
    """The same decided replies each time, topped up with the newest of each outcome in turn."""
    free = {each: _select(db, _FREE, HANDFUL, outcome=each) for each in OUTCOMES[:-1]}
    for outcome, ids in free.items():
        if ids and not _select(db, f"{_PINNED} AND outcome = :outcome", 1, outcome=outcome):
            pin(db, [ids.pop(0)])
    in_turn = [id for at in range(HANDFUL) for ids in free.values() for id in ids[at : at + 1]]
    pin(db, in_turn[: max(0, HANDFUL - len(_select(db, _PINNED)))])
    chosen = _select(db, _PINNED)
    room = max(WAITING, HANDFUL - len(chosen))
    return chosen + _select(db, _FREE, room, "ASC", outcome="undecided")


def _select(
    db: Db, where: str, limit: int | None = None, order: str = "DESC", **values: str
) -> list[int]:
    sql = _REPLIES.format(where=where, order=order)
    return [id for (id,) in db.execute(sql, {"limit": limit or -1, **values})]


def _find(db: Db, review_id: int) -> Past | None:
    review = reviews.get(db, review_id)
    ids = db.execute(
        "SELECT id FROM runs WHERE ticket_id = ?1 AND kind = 'workflow' AND id <= ?2"
        " AND plan ->> 'agent' != ''"
        " AND plan ->> 'turn' = (SELECT plan ->> 'turn' FROM runs WHERE id = ?2) ORDER BY id",
        (review["ticket_id"], review["run_id"]),
    ).fetchall()
    drafts = [runs.get(db, each) for (each,) in ids]
    if not drafts or review["kind"] != "workflow":
        return None
    run = next((each for each in reversed(drafts) if not each.plan.note), drafts[0])
    calls = [span for span in traces.load(db, run.plan.trace_id) if span.kind == "model"]
    forced = any(span.name == "decide" and NO_REPLY not in span.prompt for span in calls)
    approved = reviews.revision(db, review_id).body if review["state"] == "approved" else None
    outcome = "rejected" if review["state"] == "rejected" else "undecided"
    if approved is not None:
        outcome = "unedited" if approved.strip() == run.plan.input["body"].strip() else "edited"
    typed_over = db.execute(
        "SELECT draft FROM revisions WHERE review_id = ? AND origin = 'edit' ORDER BY number DESC",
        (review_id,),
    ).fetchone()
    return Past(
        review_id,
        replace(_as_it_stood(db, run), forced=forced),
        run.plan,
        len(calls),
        outcome,
        approved,
        typed_over[0] if typed_over and review["edited"] else "",
        review["reason"] if outcome == "rejected" else "",
        list(dict.fromkeys(each.plan.note for each in drafts if each.plan.note)),
    )


def _as_it_stood(db: Db, run: Run) -> Ticket:
    """Without the messages that came after the one which this run answered."""
    plan, ticket = run.plan, tickets.get(db, str(run.plan.ticket_id))
    turns = [each for each in ticket.messages if 0 < each.turn <= plan.turn]
    answered = turns[-1] if turns else ticket.messages[0]
    drafted_at, drafted_turn = None, 0
    if any(flag["kind"] == OUTDATED.kind for flag in plan.flags):
        drafted_at, drafted_turn = db.execute(
            "SELECT max(calls.ended_at), plan ->> 'turn' FROM runs JOIN calls ON run_id = runs.id"
            " WHERE ticket_id = ? AND kind = 'workflow' AND runs.id < ?",
            (ticket.id, run.id),
        ).fetchone()
    return replace(
        ticket,
        agent=plan.agent,
        turn=plan.turn,
        subject=plan.input["ticket_subject"],
        body=plan.input["ticket_body"],
        sender_name=plan.input["requester_name"],
        drafted_at=drafted_at,
        drafted_turn=drafted_turn,
        messages=ticket.messages[: ticket.messages.index(answered) + 1],
    )
