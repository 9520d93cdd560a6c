"""Adopting mail of ours that this store has no record of.

A mail with one of our keys that no call has means that the store is behind: it was restored from a
backup, or lost. Its ticket has had its reply, and must not get a second one.
"""

import time
from collections.abc import Iterable

from engine.domain.call import CallState
from engine.domain.ticket import OPEN, Reason
from engine.mail import fields, keys
from engine.mail.addresses import comparable
from engine.mail.recovery import CLOCK_SLACK, Sighting
from engine.store import audit, calls, firings, messages, strays, tickets
from engine.store.rows import Db
from engine.store.strays import Stray
from engine.text import digest
from engine.tickets.withdrawal import withdraw

LOOK_BACK_SECONDS = 90 * 86_400
LOOKED = "looked for strays"  # Its time is kept among the firings.


def look_since(db: Db) -> float:
    """A stray is newer than all that the store knows of."""
    now, known = time.time(), max(firings.last(db, LOOKED) or 0, calls.last_mail_at(db))
    return max(min(known, now) - CLOCK_SLACK, now - LOOK_BACK_SECONDS)


def note(db: Db, seen: Iterable[Sighting], looked_at: float) -> None:
    """Keep the strays among these mails. A ticket may come back later, with a second import."""
    by_key = {each.key: each for each in seen if each.key}
    for call in calls.with_keys(db, list(by_key)):
        del by_key[call.key]
        if call.state in (CallState.WAITING, CallState.FAILED):  # It was made after the backup.
            calls.try_again(db, call, CallState.STARTED, call.input, call.released_by)
    for key, mail in by_key.items():
        people = fields.addresses(f"{mail.header('To')}, {mail.header('Cc')}")
        parent = next(iter(fields.ids(mail.header("In-Reply-To"))), "")
        strays.add(db, Stray(key, parent, recipient_hashes(people), mail.at, mail.link, mail.sent))
    firings.record(db, LOOKED, looked_at)


def newest_message(db: Db) -> int | None:
    """The id of the last stored message, or None while no stray waits for its ticket."""
    return messages.last_row(db) if strays.waiting(db) else None


def adopt(db: Db, after_message: int) -> int:
    """Give each stray to the ticket whose message it answers, and return how many found one."""
    by_question = dict[str, list[Stray]]()
    for stray in strays.waiting(db):
        by_question.setdefault(keys.question(stray.key) or stray.in_reply_to, []).append(stray)
    by_question.pop("", None)
    adopted = 0
    for question in messages.questions_after(db, after_message):
        names = question.key[-keys.QUESTION_LENGTH :], question.message_id
        for stray in (each for name in names for each in by_question.pop(name, ())):
            adopted += _adopt(db, stray, question.ticket_id, question.turn)
    return adopted


def _adopt(db: Db, stray: Stray, ticket_id: str, turn: int) -> bool:
    ticket = tickets.get(db, ticket_id)
    if set(stray.recipients).isdisjoint(recipient_hashes(ticket.customers)):
        return False
    if not stray.sent:
        tickets.set_mailbox_draft(db, ticket_id, turn, stray.at, stray.link)
    if turn == ticket.turn and ticket.state in OPEN:
        withdraw(db, ticket_id, "its reply is already in the mailbox")
        tickets.move(db, ticket_id, Reason.SENT if stray.sent else Reason.DRAFTED)
    strays.mark_adopted(db, stray.key)
    audit.record(db, "draft.adopted", ticket_id=ticket_id)
    return True


def recipient_hashes(addresses: Iterable[str]) -> list[str]:
    return [digest(address)[:16] for address in comparable(addresses)]
