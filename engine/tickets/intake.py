"""Messages become tickets, or join the conversation that they belong to."""

import math
import re
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from engine.gate import reviews
from engine.mail import quotes, skipping
from engine.mail.addresses import comparable
from engine.records import Message
from engine.store.db import Db, Row, insert, update
from engine.text import Json, digest, dumps, fold
from engine.tickets import order
from engine.tickets.ticket import set_state

Fate = Literal["new", "follow-up", "skipped", "history", "duplicate", "ignored"]
CLOCK_SLACK = 60  # How far a mail server's clock may trail ours.
NOT_SUPPORT = "sender marked as not support"


def take(db: Db, source: str, agent: str, messages: Iterable[Message]) -> Counter[Fate]:
    """Store messages for an agent. Taking one again adds nothing."""
    messages = list(messages)
    sent = {message.message_id: message.body for message in messages if message.outgoing}
    return Counter(_take(db, source, agent, message, sent) for message in messages)


def _take(db: Db, source: str, agent: str, message: Message, sent: dict[str, str]) -> Fate:
    own_id = message.message_id or message.external_id or message.received_at
    hash = digest(own_id, message.sender.lower(), message.subject.split(), message.body.split())
    key = _shelf(message) + hash[:32]
    seen = "SELECT 1 FROM messages WHERE key = :k UNION ALL SELECT 1 FROM forgotten WHERE key = :k"
    if db.execute(seen, {"k": key}).fetchone():
        return "duplicate"
    at = min(time.time(), math.inf if message.received_at is None else message.received_at)
    ticket = _conversation(db, message)
    message = _with_inline_answers(db, ticket["id"] if ticket else "", message, sent)
    fate: Fate
    position, turn = at, 0
    if ticket and message.outgoing:
        ticket_id, fate, position = ticket["id"], "history", _join_reply(db, ticket, message, at)
    elif ticket:
        ticket_id, place = ticket["id"], order.of_question(db, ticket, message, at)
        fate, position = "follow-up" if place.is_latest else "history", place.position
        if place.is_latest:
            turn = _follow_up(db, ticket, message, at)
        elif ticket["state"] == "new":
            _draft_anew(db, ticket)
    elif message.outgoing:
        return "ignored"
    else:
        ticket_id, turn = _free_id(db, message.external_id, hash), 1
        fate = _open(db, ticket_id, source, agent, message, at)
    is_auto_reply = message.outgoing and message.skip  # It answers nothing.
    insert(
        db,
        "messages",
        key=key,
        ticket_id=ticket_id,
        outgoing=message.outgoing,
        sender=message.sender,
        at=at,
        body=message.body,
        quoted=message.quoted,
        attachments=dumps(message.attachments),
        raw=message.raw,
        message_id=message.message_id,
        parents=dumps(() if is_auto_reply else message.references),
        position=position,
        turn=turn,
    )
    _link(db, ticket_id, (message.message_id, *_links(message)))
    return fate


def _shelf(message: Message) -> str:
    """Keeps an export's neighbouring rows together in an index. Bare hashes dirty every page."""
    return re.sub(r"\D", "", message.external_id)[:-2]


def _with_inline_answers(db: Db, ticket_id: str, message: Message, sent: dict[str, str]) -> Message:
    """Only what we really wrote shows which words of Outlook's history are the customer's."""
    if message.outgoing or not message.quoted:
        return message
    stored = db.execute("SELECT body FROM messages WHERE ticket_id = ? AND outgoing", (ticket_id,))
    ours = [body for (body,) in stored] + [sent[id] for id in message.references if id in sent]
    typed = quotes.typed_into(message.quoted, ours)
    return replace(message, body=f"{message.body}\n\n{typed}") if typed else message


def openings(recipients: Iterable[str], subject: str) -> list[str]:
    """Links for our mail that starts a thread. A mail program may replace all its other headers."""
    words = fold(subject).split()
    return [f"to {digest(address.lower(), words)[:24]}" for address in recipients]


def expect(db: Db, ticket_id: str, written: Json) -> None:
    """Let the mail that `gmail.send` wrote for a ticket lead back to it, once it is in Sent."""
    links = openings(written.get("to", "").split(", "), written.get("subject", ""))
    _link(
        db, ticket_id, [*links, f"thread {written['threadId']}" if written.get("threadId") else ""]
    )


def _link(db: Db, ticket_id: str, links: Iterable[str]) -> None:
    rows = [(link, ticket_id) for link in links if link]
    db.executemany("INSERT OR IGNORE INTO ticket_links VALUES (?, ?)", rows)


def _links(message: Message) -> list[str]:
    """What this message may share with earlier ones of its conversation."""
    links = list(message.references)
    if message.outgoing and not links:
        links += openings(message.recipients, message.subject)
    if message.thread_id:
        links.append(f"thread {message.thread_id}")
    if message.external_id:  # Two help desks may both have a ticket 1.
        hash = digest(message.external_id, fold(message.subject))
        links.append(f"id {_shelf(message)}{hash[:24]}")
    return links


def _conversation(db: Db, message: Message) -> Row | None:
    """The ticket of the same thread and the same customer. A stranger never joins a thread."""
    if not (message.outgoing or _may_be_a_person(message)):
        return None
    people = message.recipients if message.outgoing else (*message.reply_to, message.sender)
    addresses = comparable(people)
    candidates: Iterable[Row] = db.execute(
        "SELECT id, requester, state, reason, turn, drafted_at, drafted_turn FROM tickets"
        " WHERE id IN (SELECT ticket_id FROM ticket_links AS known"
        " WHERE link IN (SELECT value FROM json_each(:links))"
        # A later message may have come first, and named this one.
        " OR link = :id AND NOT EXISTS"
        " (SELECT 1 FROM messages WHERE ticket_id = known.ticket_id AND message_id = :id))"
        " ORDER BY state = 'skipped', received_at DESC",
        {"links": dumps(_links(message)), "id": message.message_id},
    )
    for ticket in candidates:
        customers = comparable(ticket["requester"].split(", "))
        is_list_talk = message.skip == ticket["reason"] == skipping.MAILING_LIST
        if not is_list_talk and (addresses & customers or not (addresses or customers)):
            return ticket
    return None


def _may_be_a_person(message: Message) -> bool:
    """A customer's follow-up may come through a list, or be too large to read."""
    doubtful = (skipping.MAILING_LIST, skipping.UNREADABLE)
    return not message.skip or message.skip.startswith(doubtful)


def _free_id(db: Db, external_id: str, hash: str) -> str:
    names = [external_id] if external_id else []
    names += [f"{external_id or 'M'}-{hash[:length]}" for length in (6, 12, 32)]
    taken = "SELECT 1 FROM tickets WHERE id = ?"
    return next(name for name in names if not db.execute(taken, (name,)).fetchone())


def _newest(message: Message, at: float) -> dict[str, object]:
    """The columns that a ticket repeats from its newest incoming message."""
    return {
        "sender": message.sender,
        "sender_name": message.sender_name,
        "requester": ", ".join(message.reply_to) or message.sender,
        "subject": message.subject,
        "body": message.body,
        "priority": message.priority,
        "link": message.link,
        "thread": dumps([message.message_id, message.references, message.thread_id]),
        "received_at": at,
    }


def _is_muted(db: Db, message: Message) -> bool:
    customer = ", ".join(message.reply_to) or message.sender
    return bool(db.execute("SELECT 1 FROM muted WHERE sender = ?", (customer,)).fetchone())


def _open(db: Db, ticket_id: str, source: str, agent: str, message: Message, at: float) -> Fate:
    reason = NOT_SUPPORT if _is_muted(db, message) else message.skip
    state: Fate = "skipped" if reason else "new"
    insert(
        db,
        "tickets",
        id=ticket_id,
        source=source,
        agent=agent,
        state=state,
        reason=reason,
        changed_at=time.time(),
        **_newest(message, at),
    )
    return state


def _follow_up(db: Db, ticket: Row, message: Message, at: float) -> int:
    """Make a message the one that the ticket awaits an answer to, and return its turn."""
    reviews.withdraw(db, ticket["id"], "the customer wrote again")
    if message.skip == skipping.MAILING_LIST:
        own_address = comparable([message.sender]) & comparable(ticket["requester"].split(", "))
        message = replace(message, skip="", reply_to=() if own_address else message.reply_to)
    state, reason = "failed" if message.skip else "new", message.skip
    if _is_muted(db, message):
        state, reason = "skipped", NOT_SUPPORT
    turn: int = ticket["turn"] + 1
    set_state(db, ticket["id"], state, reason, turn=turn, forced=False, **_newest(message, at))
    return turn


def _draft_anew(db: Db, ticket: Row) -> None:
    """An earlier message has come late. A draft that is being written has not seen it."""
    renumber = "UPDATE messages SET turn = turn + 1 WHERE ticket_id = ? AND turn = ?"
    db.execute(renumber, (ticket["id"], ticket["turn"]))
    update(db, "tickets", ticket["id"], turn=ticket["turn"] + 1)


def _join_reply(db: Db, ticket: Row, reply: Message, at: float) -> float:
    """Take note of a mail in Sent, and return its position. It closes only what it answers."""
    if reply.skip:
        return order.of_reply(db, ticket["id"], order.BEFORE_ALL, at).position
    answered = order.answered_by(db, ticket, reply, at)
    place = order.of_reply(db, ticket["id"], answered, at)
    is_newer_than_draft = (ticket["drafted_at"] or 0) <= at + CLOCK_SLACK
    if is_newer_than_draft and order.reaches_draft(db, ticket, answered):
        update(db, "tickets", ticket["id"], drafted_at=None)
    if place.is_latest:
        reviews.withdraw(db, ticket["id"], "answered from the mailbox")
        set_state(db, ticket["id"], "done", "sent", drafted_at=None)
    return place.position
