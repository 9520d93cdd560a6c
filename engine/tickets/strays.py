"""Adopting mailbox drafts that this store has no record of.

A draft with one of our keys that no call has means that the store is behind: it was restored from
a backup, or lost. Its ticket has had its reply, and must not get a second one.
"""

import json
import time
from collections.abc import Iterable

from engine.gate import reviews
from engine.mail import fields, keys
from engine.mail.addresses import comparable
from engine.mail.recovery import CLOCK_SLACK, Sighting
from engine.store import audit
from engine.store.db import Db, update
from engine.text import digest, dumps
from engine.tickets.ticket import DRAFTED, set_state

LOOK_BACK_SECONDS = 90 * 86_400
_LOOKED = "looked for stray drafts"  # Its time is kept among the firings.


def look_since(db: Db) -> float:
    """A stray is newer than all that the store knows of."""
    (known,) = db.execute(
        "SELECT max(at) FROM (SELECT at FROM firings WHERE key = ?"
        " UNION ALL SELECT * FROM (SELECT started_at FROM calls ORDER BY id DESC LIMIT 1))",
        (_LOOKED,),
    ).fetchone()
    now = time.time()
    return max(min(float(known or 0), now) - CLOCK_SLACK, now - LOOK_BACK_SECONDS)


def note(db: Db, drafts: Iterable[Sighting], looked_at: float) -> None:
    """Keep the strays among these drafts. A ticket may come back later, with a second import."""
    by_key = {each.key: each for each in drafts if each.key}
    known = "SELECT key FROM calls WHERE key IN (SELECT value FROM json_each(?))"
    for (key,) in db.execute(known, (dumps(list(by_key)),)).fetchall():
        del by_key[key]
    for stray in by_key.values():
        people = fields.addresses(f"{stray.header('To')}, {stray.header('Cc')}")
        parent = next(iter(fields.ids(stray.header("In-Reply-To"))), "")
        db.execute(
            "INSERT OR IGNORE INTO stray_drafts VALUES (?, ?, ?, ?, ?, 0)",
            (stray.key, parent, dumps(_hashes(people)), stray.at, stray.result.get("link", "")),
        )
    db.execute("REPLACE INTO firings VALUES (?, ?)", (_LOOKED, looked_at))


def newest_message(db: Db) -> int | None:
    """The id of the last stored message, or None while no stray waits for its ticket."""
    if not db.execute("SELECT 1 FROM stray_drafts WHERE NOT adopted").fetchone():
        return None
    return int(db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0])


def adopt(db: Db, after_message: int) -> int:
    """Give each stray to the ticket whose message it answers, and return how many found one."""
    strays = db.execute("SELECT * FROM stray_drafts WHERE NOT adopted ORDER BY at").fetchall()
    by_question = dict[str, list[int]]()
    for index, stray in enumerate(strays):
        question = keys.question(stray["key"]) or stray["in_reply_to"]
        by_question.setdefault(question, []).append(index)
    by_question.pop("", None)
    messages = db.execute(
        "SELECT messages.key, message_id, messages.turn, ticket_id, requester,"
        " tickets.turn = messages.turn AND state IN ('new', 'in_review', 'failed') AS waits"
        " FROM messages JOIN tickets ON tickets.id = ticket_id"
        " WHERE messages.id > ? AND NOT outgoing ORDER BY position",
        (after_message,),
    ).fetchall()
    adopted = 0
    for message in messages:
        names = message["key"][-keys.QUESTION_LENGTH :], message["message_id"]
        for stray in (strays[index] for name in names for index in by_question.pop(name, ())):
            ticket_id, customers = message["ticket_id"], message["requester"].split(", ")
            if set(json.loads(stray["recipients"])).isdisjoint(_hashes(customers)):
                continue
            draft = {"drafted_at": stray["at"], "draft_link": stray["link"]}
            update(db, "tickets", ticket_id, drafted_turn=message["turn"], **draft)
            if message["waits"]:
                reviews.withdraw(db, ticket_id, "its draft is already in the mailbox")
                set_state(db, ticket_id, "done", DRAFTED)
            db.execute("UPDATE stray_drafts SET adopted = 1 WHERE key = ?", (stray["key"],))
            audit.record(db, "draft.adopted", ticket_id=ticket_id)
            adopted += 1
    return adopted


def _hashes(addresses: Iterable[str]) -> list[str]:
    return [digest(address)[:16] for address in comparable(addresses)]
