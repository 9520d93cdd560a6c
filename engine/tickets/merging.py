"""Two tickets from one customer become one, which gets one reply."""

from engine.domain.actor import Actor
from engine.domain.exchange import stands_for_many
from engine.domain.message import StoredMessage
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.errors import BadInput, Conflict
from engine.store import audit, messages, tickets
from engine.store.rows import Db
from engine.tickets import withdrawal
from engine.tickets.joining import is_same_customer
from engine.tickets.order import STEP


def candidates(db: Db, ticket_id: str) -> list[Ticket]:
    """The tickets that could be merged into this one, the newest first."""
    ticket = tickets.get(db, ticket_id)
    return [each for each in tickets.of_namesakes(db, ticket) if not _refusal(ticket, each)]


def merge(db: Db, ticket_id: str, other_id: str, by: Actor) -> None:
    """Move the other ticket's messages into this one, and have it drafted again."""
    ticket, other = tickets.get(db, ticket_id), tickets.get(db, other_id)
    if why := _refusal(ticket, other):
        raise BadInput(why) if ticket.id == other.id else Conflict(why)
    for each in (ticket, other):
        withdrawal.require_settled(db, each.id)
        withdrawal.withdraw(db, each.id, f"{other.id} was merged into {ticket.id}")
    waiting = sorted([*_waiting(ticket), *_waiting(other)], key=lambda each: each.at)
    newest = max(filter(_waiting, (ticket, other)), key=lambda each: each.received_at)
    for each in (ticket, other):
        theirs = [m.id for m in each.messages if m.is_known_to(each.customers)]
        messages.add_reader(db, theirs, newest.customers)
    # The other's turns follow this one's, and then the newest question begins a turn of its own.
    turn = ticket.turn + other.turn + 1
    messages.move_all(db, other.id, ticket.id, add_to_turns=ticket.turn)
    messages.renumber_turn(db, ticket.id, turn - 1 if newest is other else ticket.turn, turn)
    last = messages.last_position(db, ticket.id)
    for index, question in enumerate(waiting, 1):  # No earlier reply may seem to answer them.
        messages.set_position(db, question.id, last + index * STEP)
    tickets.absorb(db, ticket.id, other.id, newest=newest.id, turn=turn)
    if other.drafted_at and not ticket.drafted_at:
        drafted_turn = ticket.turn + other.drafted_turn
        tickets.set_mailbox_draft(db, ticket.id, drafted_turn, other.drafted_at, other.draft_link)
        tickets.clear_mailbox_draft(db, other.id)
    if urgency := next((t.urgency for t in (ticket, other) if t.urgency and _waiting(t)), None):
        tickets.mark_urgent(db, ticket.id, urgency)
    audit.record(db, "ticket.merged", by, ticket_id=ticket.id, other=other.id)


def require_unmerged(ticket: Ticket) -> None:
    if ticket.merged_into:
        raise Conflict(_was_merged(ticket))


def _refusal(ticket: Ticket, other: Ticket) -> str:
    if ticket.id == other.id:
        return "A ticket cannot be merged with itself. Name two tickets."
    for each in (ticket, other):
        if each.merged_into:
            return _was_merged(each)
        if each.forward_of:
            return f"Ticket {each.id} began with your forward, so it cannot be merged."
        if each.reason in (Reason.DISPUTE_NOTICE, Reason.NOT_SUPPORT) or not each.turn:
            return f"Ticket {each.id} is no question from a customer, so it cannot be merged."
    if stands_for_many(ticket.requester) or not is_same_customer(ticket, other):
        return (
            f"Tickets {ticket.id} and {other.id} are not known to be from one customer."
            " Merging them could show one customer's words to another."
        )
    if ticket.state is other.state is TicketState.DONE:
        return "Both tickets have been answered, so there is nothing to merge."
    return ""


def _was_merged(ticket: Ticket) -> str:
    return f"Ticket {ticket.id} was merged into {ticket.merged_into}, which has its messages."


def _waiting(ticket: Ticket) -> list[StoredMessage]:
    """A ticket that was opened again after its reply still waits with its last question."""
    questions = [each for each in ticket.messages if not each.outgoing]
    return [] if ticket.state is TicketState.DONE else ticket.unanswered or questions[-1:]
