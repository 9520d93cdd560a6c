"""The tables of `schema/proposals.sql`: proposed answers, and what working them out needs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from engine.domain.proposal import ProposedAnswer, Told
from engine.store.rows import LISTED, Db, column, encode, load

_IS_OPEN = "id NOT IN (SELECT id FROM settled_proposals)"


def stamp(db: Db) -> str:
    return next(iter(column(db.execute("SELECT stamp FROM proposals_made_from"))), "")


def set_stamp(db: Db, stamp: str) -> None:
    db.execute("DELETE FROM proposals_made_from")
    db.execute("INSERT INTO proposals_made_from VALUES (?)", (stamp,))


def replace(db: Db, proposed: Iterable[ProposedAnswer], groups: Mapping[str, list[Told]]) -> None:
    """`groups` holds all the evidence. No proposal is kept if a ticket was forgotten meanwhile."""
    db.execute("DELETE FROM proposals")
    db.execute("DELETE FROM proposal_evidence")
    rows = [
        (id, each.person, each.at, each.question, each.said, each.is_example, each.ticket_id)
        for id, evidence in groups.items()
        for each in evidence
    ]
    sql = "INSERT INTO proposal_evidence SELECT ?, id, ?, ?, ?, ?, ? FROM tickets WHERE id = ?"
    if db.executemany(sql, rows).rowcount == len(rows):
        texts = ((each.id, each.title, each.text, each.changes, each.doubt) for each in proposed)
        db.executemany("INSERT INTO proposals VALUES (?, ?, ?, ?, ?)", texts)


def groups(db: Db) -> dict[str, list[Told]]:
    found = defaultdict[str, list[Told]](list)
    for row in db.execute("SELECT * FROM proposal_evidence ORDER BY at DESC, ticket_id"):
        found[row["proposal"]].append(load(Told, row))
    return found


def waiting(db: Db) -> list[ProposedAnswer]:
    """Each has the evidence of those that were merged into it."""
    evidence = groups(db)
    for id, into in settled(db).items():
        both = {(each.ticket_id, each.at): each for each in evidence[id] + evidence[into]}
        evidence[into] = sorted(both.values(), key=lambda each: -each.at) if into else []
    rows = db.execute(f"SELECT id, title, text, changes, doubt FROM proposals WHERE {_IS_OPEN}")
    return [ProposedAnswer(id, title, text, evidence[id], *rest) for id, title, text, *rest in rows]


def count(db: Db) -> int:
    return int(db.execute(f"SELECT count(*) FROM proposals WHERE {_IS_OPEN}").fetchone()[0])


def remove(db: Db, ids: list[str]) -> bool:
    """It returns whether any of them was there."""
    return bool(db.execute(f"DELETE FROM proposals WHERE id IN {LISTED}", (encode(ids),)).rowcount)


def settled(db: Db) -> dict[str, str]:
    """What each was merged into. That is empty for one that was dismissed."""
    return dict(db.execute("SELECT id, merged_into FROM settled_proposals").fetchall())


def settle(db: Db, id: str, merged_into: str = "") -> None:
    db.execute("REPLACE INTO settled_proposals VALUES (?, ?)", (id, merged_into))
    sql = "UPDATE settled_proposals SET merged_into = ? WHERE merged_into = ?"
    db.execute(sql, (merged_into, id))


def unsettle(db: Db, id: str) -> None:
    db.execute("DELETE FROM settled_proposals WHERE id = ?", (id,))


def date_of(db: Db, answer: str, text_hash: str, otherwise: float) -> float:
    """The date of an answer's text. A text that is new here gets the date `otherwise`."""
    sql = "SELECT at FROM answer_dates WHERE answer = ? AND text_hash = ?"
    if known := db.execute(sql, (answer, text_hash)).fetchone():
        return float(known[0])
    set_date(db, answer, text_hash, otherwise)
    return otherwise


def set_date(db: Db, answer: str, text_hash: str, at: float) -> None:
    db.execute("REPLACE INTO answer_dates VALUES (?, ?, ?)", (answer, text_hash, at))


def vectors(db: Db, hashes: Mapping[str, str]) -> dict[str, bytes]:
    """By ticket, those that were made from what these hashes stand for."""
    sql = f"SELECT ticket_id, hash, vectors FROM reply_vectors WHERE ticket_id IN {LISTED}"
    rows = db.execute(sql, (encode(list(hashes)),))
    return {ticket: vectors for ticket, hash, vectors in rows if hash == hashes[ticket]}


def add_vectors(db: Db, rows: Iterable[tuple[str, bytes, str]]) -> None:
    """Each row is a hash, the vectors and their ticket's id."""
    db.executemany("REPLACE INTO reply_vectors SELECT id, ?, ? FROM tickets WHERE id = ?", rows)
