"""The table `stray_mails`: mail of ours in the mailbox whose key no call in this store has."""

from dataclasses import dataclass

from engine.store.rows import Db, encode, load


@dataclass(frozen=True, slots=True)
class Stray:
    key: str
    in_reply_to: str
    recipients: list[str]  # A hash of each address.
    at: float
    link: str
    sent: bool  # Otherwise it is a mailbox draft.


def add(db: Db, stray: Stray) -> None:
    row = stray.key, stray.in_reply_to, encode(stray.recipients), stray.at, stray.link, stray.sent
    db.execute("INSERT OR IGNORE INTO stray_mails VALUES (?, ?, ?, ?, ?, ?, 0)", row)


def waiting(db: Db) -> list[Stray]:
    rows = db.execute("SELECT * FROM stray_mails WHERE NOT adopted ORDER BY at")
    return [load(Stray, row, "recipients") for row in rows]


def mark_adopted(db: Db, key: str) -> None:
    db.execute("UPDATE stray_mails SET adopted = 1 WHERE key = ?", (key,))
