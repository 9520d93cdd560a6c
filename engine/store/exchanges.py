"""Reading what customers asked and what we replied. Every list has the newest first.

A reply is a stored message of ours or, until the sent mail is seen, a mail that a run delivered.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from engine.domain.exchange import Exchange, stands_for_many
from engine.domain.mail import MAIL_ACTIONS
from engine.language.names import may_be_one_name
from engine.store.rows import Db, column

# A ticket whose last message was only a thank-you still holds the replies that came before it.
_IS_SUPPORT = (
    "(tickets.state != 'skipped' OR reason = 'no_reply_needed')"
    " AND forward_of IS NULL AND NOT EXISTS (SELECT 1 FROM muted WHERE muted.sender = requester)"
)
_IS_SHARED = (
    "EXISTS (SELECT 1 FROM messages WHERE ticket_id = tickets.id AND NOT outgoing"
    " AND messages.requester != tickets.requester COLLATE NOCASE)"
)
_IS_DELIVERED = f"calls.state = 'done' AND kind = 'workflow' AND action IN {MAIL_ACTIONS}"


def newest(db: Db, limit: int) -> list[Exchange]:
    """A reply whose question is not known is left out."""
    sent = db.execute(
        "SELECT at, ticket_id FROM messages WHERE outgoing AND NOT automatic ORDER BY at DESC"
    )
    delivered = db.execute(
        "SELECT calls.ended_at, ticket_id FROM calls CROSS JOIN runs ON runs.id = run_id"
        f" WHERE {_IS_DELIVERED} AND ticket_id IS NOT NULL ORDER BY calls.id DESC"
    )
    by_ticket: dict[str, list[Exchange]] = {}
    for replies in (sent, delivered):
        counted = set[str]()
        for _, ticket_id in replies:
            if ticket_id not in by_ticket:
                by_ticket[ticket_id] = [each for each in of_ticket(db, ticket_id) if each.question]
            if by_ticket[ticket_id]:
                counted.add(ticket_id)
            if len(counted) >= limit:
                break
        replies.close()
    return _newest_of(by_ticket.values(), limit)


def count_past(db: Db) -> int:
    """How many tickets came with a question and our reply, as history."""
    has = "EXISTS (SELECT 1 FROM messages WHERE ticket_id = tickets.id AND NOT automatic AND {})"
    sql = (
        "SELECT count(*) FROM tickets WHERE state = 'done' AND reason = 'history'"
        f" AND {_IS_SUPPORT} AND {has.format('outgoing')} AND {has.format('NOT outgoing')}"
    )
    return int(db.execute(sql).fetchone()[0])


def of_customer(db: Db, addresses: Sequence[str], *, but_ticket: str, limit: int) -> list[Exchange]:
    """Those of a customer's other tickets. `addresses` are where this ticket's reply goes."""
    others = (of_ticket(db, each) for each in tickets_of_customer(db, addresses, but_ticket))
    return _newest_of(islice(filter(None, others), limit), limit)


def tickets_of_customer(db: Db, addresses: Sequence[str], but_ticket: str) -> Iterator[str]:
    """The tickets whose replies go to just these addresses, and which the same person wrote.

    A sender counts for nothing, because anyone can put another's address above their own Reply-To.
    A ticket in which several people wrote is no one person's, so it neither gives nor gets any.
    """
    if not addresses or any(map(stands_for_many, addresses)):
        return
    requester = ", ".join(addresses)
    sql = f"SELECT sender, sender_name, {_IS_SHARED} FROM tickets WHERE id = ?"
    sender, name, is_shared = db.execute(sql, (but_ticket,)).fetchone() or (requester, "", False)
    if is_shared:
        return
    rows = db.execute(
        "SELECT id, sender, sender_name FROM tickets WHERE requester = ? COLLATE NOCASE AND id != ?"
        f" AND merged_into = '' AND NOT {_IS_SHARED} ORDER BY received_at DESC LIMIT 200",
        (requester, but_ticket),
    )
    for ticket_id, their_sender, their_name in rows.fetchall():
        # Two people may name one Reply-To, as the members of a list do.
        people = {each.lower() for each in (sender, their_sender) if not stands_for_many(each)}
        if len(people - {requester.lower()}) < 2 and may_be_one_name(name, their_name):
            yield ticket_id


def of_ticket(db: Db, ticket_id: str) -> list[Exchange]:
    ticket = db.execute(
        f"SELECT requester, sender_name, subject FROM tickets WHERE id = ? AND {_IS_SUPPORT}",
        (ticket_id,),
    ).fetchone()
    if not ticket:
        return []
    customer, name, subject = ticket
    delivered = _delivered(db, ticket_id, customer.lower().split(", "))
    rows = db.execute(
        "SELECT id, outgoing, turn, body, at FROM messages WHERE ticket_id = ? AND NOT automatic"
        " ORDER BY position, id",
        (ticket_id,),
    ).fetchall()
    nudges = "SELECT plan ->> 'turn' FROM runs WHERE ticket_id = ? AND +kind = 'nudge'"
    nudged, asked = set(column(db.execute(nudges, (ticket_id,)))), 0
    found: list[Exchange] = []
    waiting: list[str] = []
    for index, (row, outgoing, turn, body, at) in enumerate(rows):
        if not outgoing:
            waiting.append(body)
            asked = turn or asked
            is_sent = index + 1 < len(rows) and rows[index + 1]["outgoing"]
            if is_sent or turn not in delivered:
                continue
            row, body, at = delivered[turn]
        # A second reply answers the same question, unless it may be a nudge.
        if body.strip() and (waiting or (found and asked not in nudged)):
            question = "\n\n".join(waiting).strip() if waiting else found[-1].question
            found.append(Exchange(ticket_id, row, customer, name, subject, question, body, at))
            waiting = []
    return found[::-1]


def _delivered(db: Db, ticket_id: str, customers: list[str]) -> dict[int, tuple[int, str, float]]:
    """For each turn, the id, text and time of the last mail that a run wrote to the customer."""
    rows = db.execute(
        "SELECT plan ->> 'turn', -calls.id, input ->> 'body', calls.ended_at, input ->> 'to',"
        " input ->> 'cc' FROM runs CROSS JOIN calls ON runs.id = run_id"
        f" WHERE ticket_id = ? AND {_IS_DELIVERED} ORDER BY calls.id",
        (ticket_id,),
    )
    return {
        turn: (id, body or "", at)
        for turn, id, body, at, to, cc in rows
        if not set(customers).isdisjoint(f"{to}, {cc}".lower().split(", "))
    }


def _newest_of(groups: Iterable[list[Exchange]], limit: int) -> list[Exchange]:
    found = [each for group in groups for each in group]
    return sorted(found, key=lambda each: each.at, reverse=True)[:limit]
