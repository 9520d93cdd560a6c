"""Where a message stands in its conversation, and which questions a reply answers.

Threading decides first, and then the order of arrival. A sender's clock may be hours out, so it
only orders messages that all still wait for their first draft.
"""

from typing import NamedTuple

from engine.domain.message import Message
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.mail import keys
from engine.store import messages
from engine.store.messages import BEFORE_ALL
from engine.store.rows import Db

STEP = 0.001  # The gap that is left between the positions of two messages.


class Place(NamedTuple):
    position: float
    is_latest: bool  # It is the customer's newest message, or it answers that message.


def of_question(db: Db, ticket: Ticket, message: Message, at: float) -> Place:
    """The place of a customer's message in a ticket that already exists."""
    if ticket.reason not in (Reason.FILTERED, Reason.MAILING_LIST):  # Nobody is reading those.
        first_child = messages.position_of_first_child(db, ticket.id, message.message_id)
        if first_child is not None:
            return Place(min(at, first_child - STEP), False)
        latest = messages.position_of_turn(db, ticket.id, ticket.turn)
        # A help desk's clock can be trusted, and history never takes a waiting message's place.
        if (message.external_id or message.past) and at < ticket.received_at:
            return Place(min(at, latest - STEP), False)
        if ticket.state is TicketState.NEW and not ticket.drafted_at:
            parent = messages.position_of_parent(db, ticket.id, message.references)
            after = max(parent, messages.last_position(db, ticket.id, only_ours=True))
            if (position := max(at, after + STEP)) < latest:
                return Place(position, False)
    return Place(max(at, messages.last_position(db, ticket.id) + STEP), True)


def answered_by(db: Db, ticket: Ticket, reply: Message, at: float) -> float:
    """The position up to which one of our sent mails answers the conversation."""
    if reply.skip:  # An auto-reply answers nothing.
        return BEFORE_ALL
    question = keys.question(keys.of_mail(reply.raw))
    if question and (named := messages.position_of_key(db, ticket.id, question)) > BEFORE_ALL:
        return named
    parent = messages.position_of_parent(db, ticket.id, reply.references)
    if parent > BEFORE_ALL or (reply.references and ticket.thread.message_id):
        return parent
    # No header says what it answers, as with a reply to an imported row.
    if ticket.drafted_at:
        return messages.position_of_turn(db, ticket.id, ticket.drafted_turn)
    return messages.position_at(db, ticket.id, at)


def of_reply(db: Db, ticket: Ticket, answered: float, at: float) -> Place:
    """A reply stands before the first question that it leaves open, whenever it was sent."""
    position = max(at, answered + STEP / 2)
    still_open = messages.position_of_next_question(db, ticket.id, answered)
    if still_open is None:
        return Place(position, True)
    return Place(min(position, still_open - STEP / 2), False)
