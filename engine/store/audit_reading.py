"""Reading and verifying the audit log, which `audit.py` writes."""

import json

from engine.domain.audit import FORGOTTEN, AuditFilter, AuditRow, Verification
from engine.store.audit import CHAINED
from engine.store.rows import Db
from engine.text import digest

PAGE = 2000


def page(db: Db, wanted: AuditFilter, after: int = 0) -> list[AuditRow]:
    """The next matching rows after the row `after`, the oldest first. It is empty at the end."""
    rows = db.execute(
        f"SELECT {', '.join(AuditRow._fields)} FROM audit WHERE seq > :after"
        " AND (:event IS NULL OR instr(event || '.', lower(:event) || '.') = 1)"
        " AND (:actor IS NULL OR actor = :actor COLLATE NOCASE) AND (:via IS NULL OR via = :via)"
        " AND (:review IS NULL OR review_id = :review)"
        " AND (:ticket IS NULL OR ticket_id = :ticket COLLATE NOCASE)"
        " AND (:since IS NULL OR at >= :since) AND (:until IS NULL OR at < :until)"
        " ORDER BY seq LIMIT :page",
        wanted._asdict() | {"after": after, "page": PAGE},
    )
    return [
        AuditRow._make((*head, json.loads(data), note, hash)) for *head, data, note, hash in rows
    ]


def verify(db: Db, anchor: str | None = None) -> Verification:
    """Find altered and removed rows. `anchor` is an earlier head, which must still be there."""
    faults: list[str] = []
    erased: set[int] = set()
    previous, last, count, anchored = None, 0, 0, anchor is None
    for *chained, note, stored in db.execute(
        f"SELECT {', '.join(CHAINED)}, note, hash FROM audit ORDER BY seq"
    ):
        seq, _, event, *_, data, note_hash = chained
        if seq != last + 1:
            faults.append(_missing(last + 1, seq - 1))
        elif _digest(previous, *chained) != stored:
            faults.append(f"Row {seq} was altered, or the row before it was.")
        elif note is not None and note_hash != ("" if note == "" else _digest(previous, note)):
            faults.append(f"The note of row {seq} was altered.")
        elif event == FORGOTTEN:
            erased -= set(json.loads(data)["notes"])
        if note is None:
            erased.add(seq)
        previous, last, count, anchored = stored, seq, count + 1, anchored or stored == anchor
    (written,) = db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'audit'").fetchone()
    if (written or 0) > last:
        faults.append(_missing(last + 1, written))
    faults += [f"The note of row {seq} was erased, but not by a forget." for seq in sorted(erased)]
    if not anchored:
        faults.append(f"No row has the hash {anchor}: the log was cut or rewritten since then.")
    return Verification(count, str(previous or ""), faults)


def _digest(*values: object) -> str | None:
    return None if any(isinstance(value, bytes) for value in values) else digest(*values)


def _missing(first: int, last: int) -> str:
    return f"Row {first} was removed." if first == last else f"Rows {first} to {last} were removed."
