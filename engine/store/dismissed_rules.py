"""The table `dismissed_rules`: proposed rules that a person does not want to see again."""

from engine.store.rows import Db, column


def ids(db: Db) -> set[str]:
    return set(column(db.execute("SELECT id FROM dismissed_rules")))


def add(db: Db, rule_id: str) -> None:
    db.execute("INSERT OR IGNORE INTO dismissed_rules VALUES (?)", (rule_id,))
