"""Past replies: the ticket as the agent saw it, what it drafted, and what the reviewer did."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from engine.agents.deciding import NO_REPLY
from engine.context import Context
from engine.domain.exchange import Exchange
from engine.domain.flag import FlagKind
from engine.domain.item import Item
from engine.domain.outcome import Outcome
from engine.domain.review import Origin, ReviewState
from engine.domain.run import Plan, Run, RunKind
from engine.domain.ticket import Ticket
from engine.domain.trace import Span, model_calls, total_cost
from engine.errors import NotFound
from engine.store import past_replies, replays, reviews, tickets, traces
from engine.store.rows import Db

PINNED = 8  # How many decided replies are pinned without being asked for.
SENT = 100  # How many replies of the history a replay of it takes by default.
CALLS = 3  # What a draft usually takes, for the estimate: deciding, summing up and writing.
WAITING = 2  # How many undecided ones join them. More do while there is room.


class Usage(NamedTuple):
    """What the model calls of one draft took."""

    calls: int
    models: frozenset[str] = frozenset()
    cost: float | None = 0
    seconds: float = 0
    cached: bool = False  # If any answer came from the cache, the cost and the time are too low.

    @classmethod
    def of(cls, calls: Sequence[Span]) -> "Usage":
        cost, seconds = total_cost([c.cost for c in calls]), sum(c.seconds or 0 for c in calls)
        models = frozenset(call.model for call in calls)
        return cls(len(calls), models, cost, seconds, any(call.cached for call in calls))


@dataclass(frozen=True, slots=True)
class PastReply:
    review_id: int  # For a reply that no agent drafted, it is its message's row, made negative.
    ticket: Ticket  # As it stood when it was drafted.
    plan: Plan  # Of the last draft that the files made alone, with no note.
    usage: Usage  # Of that draft.
    outcome: Outcome
    approved: str | None
    edited_from: str  # The agent's text that the reviewer typed over, if they did.
    reason: str  # Of a rejection.
    notes: list[str]  # What the reviewer asked of redrafts.

    @property
    def draft(self) -> str:
        return str(self.plan.input["body"])


class ChosenReplies(NamedTuple):
    replies: list[PastReply]
    pinned: set[int]  # The ids of all the pinned reviews.
    has_more: bool  # Whether there are replies besides these.


async def choose(
    context: Context,
    ticket_ids: Sequence[str] = (),
    *,
    newest: int | None = None,
    everything: bool = False,
    history: bool = False,
    repin: bool = False,
    to_pin: Sequence[str] = (),
    to_unpin: Sequence[str] = (),
) -> ChosenReplies:
    """The replies to some tickets, or the newest, or all. By default, it is the pinned ones.

    Replies that people sent fill any room that is left. With `history`, only those are taken.
    The pins can be changed first: `repin` drops them all, and the other two name tickets.
    """

    def pick(db: Db) -> list[int]:
        if repin:
            replays.clear_pins(db)
        for ticket in (*to_pin, *to_unpin):
            replays.pin(db, _of_ticket(db, ticket), ticket in to_pin)
        if ticket_ids or history:
            return []
        return past_replies.newest(db, newest) if everything or newest else default_ids(db)

    def read(db: Db, ids: list[int]) -> ChosenReplies:
        if ticket_ids:
            named = [each for id in dict.fromkeys(ticket_ids) for each in _replies_to(db, id)]
            has_more = len(past_replies.newest(db, len(named) + 1)) > len(named)
            return ChosenReplies(named, replays.pinned(db), has_more)
        wanted = newest or (SENT if history else PINNED + WAITING)
        room = None if everything and not newest else max(0, wanted - len(ids))
        sent = past_replies.sent(db, None if room is None else room + 1)
        has_more = not history and len(past_replies.newest(db, len(ids) + 1)) > len(ids)
        replies = load(db, ids) + [of_sent(db, each) for each in sent[:room]]
        return ChosenReplies(replies, replays.pinned(db), has_more or sent != sent[:room])

    return await context.store.read(read, await context.store.write(pick))


async def pin(context: Context, review_id: int, on: bool) -> None:
    await context.store.write(replays.pin, [review_id], on)


async def ticket_as_drafted(context: Context, item: Item) -> Ticket:
    """An item's ticket as its agent saw it, or as it is now if no agent has drafted for it."""
    assert item.ticket
    reply = await context.store.read(find, item.review.id) if item.review else None
    return reply.ticket if reply else item.ticket


def default_ids(db: Db) -> list[int]:
    """The same decided replies each time, topped up with the newest of each outcome in turn."""
    outcomes = Outcome.EDITED, Outcome.UNEDITED, Outcome.REJECTED
    free = {each: past_replies.never_pinned(db, each, PINNED) for each in outcomes}
    for outcome, ids in free.items():
        if ids and not past_replies.pinned(db, outcome):
            replays.pin(db, [ids.pop(0)])
    in_turn = [id for at in range(PINNED) for ids in free.values() for id in ids[at : at + 1]]
    replays.pin(db, in_turn[: max(0, PINNED - len(past_replies.pinned(db)))])
    chosen = past_replies.pinned(db)
    room = max(WAITING, PINNED - len(chosen))
    return chosen + past_replies.never_pinned(db, Outcome.UNDECIDED, room, oldest=True)


def load(db: Db, review_ids: Iterable[int]) -> list[PastReply]:
    return [reply for each in review_ids if (reply := find(db, each))]


def find(db: Db, review_id: int) -> PastReply | None:
    """It is None for a review that is not an agent's reply to a ticket."""
    review = reviews.get(db, review_id)
    drafts = past_replies.drafts(db, review)
    if not drafts or review.kind is not RunKind.WORKFLOW:
        return None
    run = next((each for each in reversed(drafts) if not each.plan.note), drafts[0])
    calls = model_calls(traces.spans(db, run.plan.trace_id))
    forced = any(span.name == "decide" and NO_REPLY not in span.prompt for span in calls)
    revisions = reviews.revisions(db, review_id)
    approved = revisions[-1].body if review.state is ReviewState.APPROVED else None
    outcome = Outcome.REJECTED if review.state is ReviewState.REJECTED else Outcome.UNDECIDED
    if approved is not None:
        is_same = approved.strip() == run.plan.input["body"].strip()
        outcome = Outcome.UNEDITED if is_same else Outcome.EDITED
    typed_over = [each.draft for each in revisions if each.origin is Origin.EDIT]
    return PastReply(
        review_id,
        replace(_as_it_stood(db, run), forced=forced),
        run.plan,
        Usage.of(calls),
        outcome,
        approved,
        typed_over[-1] if typed_over and review.edited else "",
        review.reason if outcome is Outcome.REJECTED else "",
        list(dict.fromkeys(each.plan.note for each in drafts if each.plan.note)),
    )


def of_sent(db: Db, sent: Exchange) -> PastReply:
    """It has no draft, so its plan is empty."""
    ticket = tickets.get(db, sent.ticket_id)
    before = list(takewhile(lambda each: each.id != sent.message_id, ticket.messages))
    while before[-1].outgoing:
        before.pop()
    asked = before[-1]
    ticket = replace(
        ticket, body=asked.body, received_at=asked.at, messages=tuple(before), forced=True
    )
    plan = Plan("", RunKind.WORKFLOW, ticket.subject, "", [], {"body": ""})
    return PastReply(
        -sent.message_id, ticket, plan, Usage(CALLS), Outcome.SENT, sent.reply, "", "", []
    )


def _replies_to(db: Db, ticket_id: str) -> list[PastReply]:
    sent = [of_sent(db, each) for each in past_replies.sent(db, ticket_id=ticket_id)]
    return sent or load(db, _of_ticket(db, ticket_id))


def _of_ticket(db: Db, ticket_id: str) -> list[int]:
    if found := past_replies.of_ticket(db, tickets.get(db, ticket_id).id):
        return found
    raise NotFound(f"No agent has drafted a reply to {ticket_id}, so there is none to compare.")


def _as_it_stood(db: Db, run: Run) -> Ticket:
    """Without the messages that came after the one which this run answered."""
    plan, ticket = run.plan, tickets.get(db, str(run.plan.ticket_id))
    turns = [each for each in ticket.messages if 0 < each.turn <= plan.turn]
    answered = turns[-1] if turns else ticket.messages[0]
    drafted_at, drafted_turn = None, 0
    if any(flag.kind is FlagKind.OUTDATED_DRAFT for flag in plan.flags):
        drafted_at, drafted_turn = past_replies.last_delivery_before(db, run)
    return replace(
        ticket,
        taken_by=plan.agent,
        turn=plan.turn,
        subject=plan.input["ticket_subject"],
        body=plan.input["ticket_body"],
        sender=answered.sender or ticket.sender,
        written_to=tuple(filter(None, (plan.addressing.sent_to, *ticket.written_to))),
        sender_name=plan.input["requester_name"],
        drafted_at=drafted_at,
        drafted_turn=drafted_turn,
        messages=ticket.messages[: ticket.messages.index(answered) + 1],
    )
