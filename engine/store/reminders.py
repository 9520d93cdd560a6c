"""The table `reminders`."""

import time

from engine.domain.reminder import Reminder, ReminderKind
from engine.errors import NotFound
from engine.store.rows import Db, insert, load, row_id, update

# While a ticket is not done, its old draft is nothing to send.
OPEN = (
    "done_at IS NULL AND (reminders.kind != 'unsent' OR EXISTS (SELECT 1 FROM tickets AS its"
    " WHERE its.id = reminders.ticket_id AND its.state = 'done' AND its.drafted_at IS NOT NULL))"
)
# A draft is listed only once it is overdue.
OF_DRAFTS = "('unsent', 'leftover')"
LISTED = f"{OPEN} AND (reminders.kind NOT IN {OF_DRAFTS} OR reminders.due_at <= :now)"


def get(db: Db, reminder_id: int) -> Reminder:
    if found := _select(db, "id = :id", id=row_id(reminder_id)):
        return found[0]
    raise NotFound(f"There is no reminder {reminder_id}. See `vocion reminders`.")


def listed(db: Db) -> list[Reminder]:
    """The soonest comes first, as in every list here."""
    return _select(db, LISTED)


def due(db: Db, kind: ReminderKind) -> list[Reminder]:
    return _select(db, f"{OPEN} AND kind = :kind AND due_at <= :now", kind=kind)


def overdue_but_skipped(db: Db) -> list[Reminder]:
    """Those of mailbox drafts whose tickets have been skipped since, so that they are not open."""
    state = "(SELECT state FROM tickets WHERE id = ticket_id) = 'skipped'"
    return _select(db, f"done_at IS NULL AND kind = 'unsent' AND due_at <= :now AND {state}")


def of_ticket(db: Db, ticket_id: str) -> list[Reminder]:
    return _select(db, f"ticket_id = :ticket AND {LISTED}", ticket=ticket_id)


def leftover(db: Db, ticket_id: str, made_at: float) -> Reminder | None:
    """That of the draft which was made at that time, whether it is due, dismissed or neither."""
    where = "ticket_id = :ticket AND kind = 'leftover' AND made_at = :at"
    return next(iter(_select(db, where, ticket=ticket_id, at=made_at)), None)


def has_promise(db: Db, ticket_id: str, text: str, since: float) -> bool:
    """Whether it is known already, done or not."""
    where = "ticket_id = :ticket AND text = :text AND made_at >= :since"
    return bool(_select(db, where, ticket=ticket_id, text=text, since=since))


def add(
    db: Db, ticket_id: str, kind: ReminderKind, made_at: float, due_at: float, text: str = ""
) -> int:
    """A ticket has any number of promises and leftovers, and one reminder of each other kind."""
    if kind not in (ReminderKind.PROMISE, ReminderKind.LEFTOVER):
        remove(db, ticket_id, kind)
    times = {"made_at": made_at, "due_at": due_at}
    return insert(db, "reminders", ticket_id=ticket_id, kind=kind, text=text, **times)


def remove(db: Db, ticket_id: str, kind: ReminderKind) -> None:
    db.execute("DELETE FROM reminders WHERE ticket_id = ? AND kind = ?", (ticket_id, kind))


def drop(db: Db, reminder_id: int) -> None:
    db.execute("DELETE FROM reminders WHERE id = ?", (reminder_id,))


def move_all(db: Db, ticket_id: str, to: str) -> None:
    """Of two waits for a reply, the one that ends sooner stays. A draft's follows its draft."""
    sql = "UPDATE reminders SET ticket_id = ? WHERE ticket_id = ? AND kind != 'unsent'"
    db.execute(sql, (to, ticket_id))
    db.execute(
        "DELETE FROM reminders WHERE id IN (SELECT id FROM reminders WHERE ticket_id = ?"
        " AND kind = 'no_reply' ORDER BY done_at IS NOT NULL, due_at LIMIT -1 OFFSET 1)",
        (to,),
    )


def set_done(db: Db, reminder_id: int, at: float | None) -> None:
    update(db, "reminders", reminder_id, done_at=at)


def set_due(db: Db, reminder_id: int, at: float) -> None:
    update(db, "reminders", reminder_id, due_at=at)


def wait_anew(db: Db, ticket_id: str, sent_at: float) -> None:
    """If our mail left only after its answer was due, they get the whole wait from then."""
    db.execute(
        "UPDATE reminders SET due_at = ?2 + due_at - made_at, made_at = ?2"
        " WHERE ticket_id = ?1 AND kind = 'no_reply' AND due_at <= ?2",
        (ticket_id, sent_at),
    )


def _select(db: Db, where: str, **values: object) -> list[Reminder]:
    sql = f"SELECT * FROM reminders WHERE {where} ORDER BY due_at, id"
    return [load(Reminder, row) for row in db.execute(sql, values | {"now": time.time()})]
