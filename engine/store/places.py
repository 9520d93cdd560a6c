"""The table `places`."""

import time
from collections import defaultdict
from collections.abc import Collection

from engine.domain.message import Message
from engine.domain.place import REACH_SECONDS, Place, Where
from engine.store.rows import LISTED, Db, column, encode

# Whether a reply to the message `asked`, or to a later one, has really left. A live send closes
# its ticket as sent before any copy of it is read from the Sent folder.
_ANSWERED = (
    "(tickets.reason = 'sent' OR EXISTS (SELECT 1 FROM messages WHERE ticket_id = tickets.id"
    " AND outgoing AND NOT automatic AND position > asked.position))"
)
_JOINED = (
    "places JOIN messages AS asked ON asked.id = message"
    " JOIN tickets ON tickets.id = asked.ticket_id"
)
_THERE = "run_id IS NULL AND whereabouts IN ('inbox', 'filed', 'unsure')"
_OF_TICKET = "message IN (SELECT id FROM messages WHERE ticket_id = ?)"


def put(db: Db, key: str, message: Message, place: Place) -> str | None:
    """Note where the stored message with this key lies, and return its ticket.

    A second copy, which a gateway has changed, has another key. It counts for the first.
    """
    row = db.execute(
        "SELECT id, ticket_id FROM messages WHERE key = ?1 OR ticket_id IN"
        " (SELECT ticket_id FROM ticket_links WHERE link = ?2) AND message_id = ?2 AND sender = ?3"
        " ORDER BY key = ?1 DESC, position DESC",
        (key, message.message_id, message.sender),
    ).fetchone()
    if not row:
        return None
    db.execute(
        "INSERT INTO places VALUES (?1, ?2, ?3, ?4, ?5, NULL) ON CONFLICT DO UPDATE"
        " SET message = ?2, whereabouts = ?4, folder = ?5,"
        " run_id = iif(message = ?2, run_id, NULL)",
        (place.id, row[0], place.at, place.where, place.folder),
    )
    return str(row[1])


def watched(db: Db, folder: str = "") -> dict[str, list[Place]]:
    """By ticket, the unanswered mail whose move would skip it or, if it left lately, restore it."""
    # Each plus keeps SQLite off an index, so that it begins with these few tickets.
    waiting = f"state IN ('new', 'in_review', 'failed') AND +{_THERE}"
    left = "state = 'skipped' AND reason = 'left_inbox' AND whereabouts = 'gone' AND changed_at > ?"
    mine = f"NOT {_ANSWERED} AND +folder = ?"
    return _by_ticket(db, f"{waiting} AND {mine}", folder) | _by_ticket(
        db, f"{left} AND {mine}", time.time() - REACH_SECONDS, folder
    )


def answered(db: Db) -> dict[str, list[Place]]:
    """By ticket that has moved lately, its answered mail that no run archives yet."""
    since = time.time() - REACH_SECONDS
    return _by_ticket(db, f"changed_at > ? AND {_THERE} AND {_ANSWERED}", since)


def closed_unanswered(db: Db, ticket_id: str | None = None) -> dict[str, list[Place]]:
    """By ticket, mail that will get no reply and is still there: one ticket's, or all skipped."""
    left = f"{_THERE} AND NOT {_ANSWERED}"
    if ticket_id is None:
        return _by_ticket(db, f"state = 'skipped' AND +{left}")
    closed = "(state = 'skipped' OR reason IN ('rejected', 'completed'))"
    return _by_ticket(db, f"tickets.id = ? AND {closed} AND +{left}", ticket_id)


def of_run(db: Db, run_id: int) -> list[Place]:
    return [place for some in _by_ticket(db, "run_id = ?", run_id).values() for place in some]


def has_left(db: Db, ticket_id: str) -> bool:
    """Whether a ticket's newest message is gone, and none that awaits an answer is still there."""
    mine = f"SELECT 1 FROM {_JOINED} WHERE tickets.id = ?1 AND NOT {_ANSWERED}"
    sql = (
        f"SELECT EXISTS ({mine} AND whereabouts = 'gone' AND asked.turn = tickets.turn)"
        f" AND NOT EXISTS ({mine} AND {_THERE})"
    )
    return bool(column(db.execute(sql, (ticket_id,)))[0])


def move(db: Db, place_id: str, where: Where) -> None:
    db.execute("UPDATE places SET whereabouts = ? WHERE id = ?", (where, place_id))


def doubt(db: Db, ticket_id: str) -> None:
    """What has become of a ticket's mail so far is no reason to skip it again."""
    db.execute(
        f"UPDATE places SET whereabouts = 'unsure' WHERE {_THERE} AND {_OF_TICKET}", (ticket_id,)
    )


def give_to_run(db: Db, place_ids: Collection[str], run_id: int) -> None:
    db.execute(f"UPDATE places SET run_id = ? WHERE id IN {LISTED}", (run_id, encode(place_ids)))


def _by_ticket(db: Db, where: str, *values: object) -> dict[str, list[Place]]:
    sql = (
        f"SELECT tickets.id, places.id, places.at, whereabouts, folder FROM {_JOINED} WHERE {where}"
    )
    found = defaultdict(list)
    for ticket_id, id, at, state, folder in db.execute(sql, values):
        found[ticket_id].append(Place(id, at, Where(state), folder))
    return dict(found)
