"""Senders who are not support. The config folder has the list too, so that it outlives a store."""

from engine.config import Config
from engine.store.db import Db

FILE = "muted"  # Each address in lower case → true, or false once it has been unmuted.


def set_muted(db: Db, config: Config, sender: str, muted: bool) -> None:
    config.write(FILE, config.read(FILE) | {sender.lower(): muted})
    if muted:
        db.execute("INSERT OR IGNORE INTO muted VALUES (?)", (sender,))
    else:
        db.execute("DELETE FROM muted WHERE sender = ?", (sender,))


def differences(db: Db, config: Config) -> dict[str, bool]:
    """The senders on whom the two lists disagree, and whether each should be muted."""
    stored = {sender.lower(): True for (sender,) in db.execute("SELECT sender FROM muted")}
    kept = config.read(FILE)
    return {
        sender: muted
        for sender, muted in (stored | kept).items()
        if sender not in kept or muted != (sender in stored)
    }
