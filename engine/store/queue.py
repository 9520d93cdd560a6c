"""Reading the queue. A list is only its keys, and rows are read for the few on screen."""

import json
import time
from collections.abc import Sequence
from typing import NamedTuple

from engine.domain.call import CallState
from engine.domain.item import REMINDER, REVIEW, RUN, TICKET
from engine.domain.labels import LabelFilter
from engine.domain.queue import QueueCounts, QueueRow, QueueView, RowStatus
from engine.store import calls, reminders
from engine.store.reviews import STATE
from engine.store.rows import Db, column
from engine.store.tickets import NOTICES, URGENCY

MAX_SEARCH_WORDS = 8

_LETTERS = {"reviews": REVIEW, "tickets": TICKET, "runs": RUN, "reminders": REMINDER}
_STUCK = "runs.state IN ('running', 'failed') AND runs.error != ''"
_PENDING = "reviews.state = 'pending' AND expires_at > :now"
_DECIDED = "reviews.state IN ('approved', 'rejected')"

_IS_DUE = f"{reminders.OPEN} AND reminders.due_at <= :now"
_UNSENT = f"(SELECT ticket_id FROM reminders WHERE {_IS_DUE} AND kind = 'unsent')"


class _Part(NamedTuple):
    """Some of a view's rows. They sort by `rank`, then by `at`."""

    table: str
    where: str
    at: str
    rank: str = "0"
    join: str = ""

    @property
    def source(self) -> str:
        pending = self.where.startswith(_PENDING)
        return f"{self.table} INDEXED BY reviews_in_queue" if pending else self.table

    def select(self, words: list[str], *, labelled: bool = False) -> str:
        key = f"'{_LETTERS[self.table]}' || {self.table}.id"
        return (
            f"SELECT {key} AS key, {self.rank} AS rank, {self.at} AS at FROM {self.source}"
            f" {self.join} WHERE {self.where} AND {_contains(self.table, words)}"
        ) + (f" AND {_labels_of(self.table)} ->> :label = :value" if labelled else "")


_UNDRAFTED = _Part(
    "tickets",
    f"state = 'failed' AND reason NOT IN {NOTICES} AND NOT EXISTS"
    f" (SELECT 1 FROM runs WHERE ticket_id = tickets.id AND {_STUCK})",
    "received_at",
    "iif(urgency IS NULL, 1, -1)",
)
_NOTICES = _Part("tickets", f"state = 'failed' AND reason IN {NOTICES}", "received_at", "-1")
_EXPIRED = (
    _Part("reviews", "state = 'expired'", "expires_at", "2"),
    _Part("reviews", "state = 'pending' AND expires_at <= :now", "expires_at", "2"),
)
_DUE = _Part("reminders", _IS_DUE, "due_at", f"iif(kind IN {reminders.OF_DRAFTS}, 3, 0)")
_NOT_YET_DUE = _Part("reminders", f"{reminders.LISTED} AND due_at > :now", "due_at")
_STALE = _Part("reviews", f"{_PENDING} AND stale", "created_at")
_VIEWS = {
    QueueView.WAITING: (
        _Part(
            "reviews",
            f"{_PENDING} AND coalesce(snoozed_until, 0) <= :now",
            "coalesce(received_at, created_at)",
            URGENCY,
            "LEFT JOIN tickets INDEXED BY tickets_in_queue ON tickets.id = ticket_id",
        ),
        _Part("tickets", "state = 'new'", "received_at", URGENCY),
    ),
    QueueView.ATTENTION: (
        _Part("runs", _STUCK, "created_at"),
        _NOTICES,
        _UNDRAFTED,
        *_EXPIRED,
        _DUE,
    ),
    QueueView.SNOOZED: (
        _Part("reviews", f"{_PENDING} AND snoozed_until > :now", "snoozed_until"),
        _NOT_YET_DUE,
    ),
    QueueView.DONE: (
        _Part(
            "reviews",
            f"{_DECIDED} AND run_id NOT IN (SELECT id FROM runs WHERE {_STUCK})"
            f" AND coalesce(ticket_id, '') NOT IN {_UNSENT}",
            "-decided_at",
        ),
        _Part(
            "tickets",
            "state = 'done' AND NOT EXISTS (SELECT 1 FROM reviews INDEXED BY reviews_by_ticket"
            f" WHERE ticket_id = tickets.id AND {_DECIDED}) AND id NOT IN {_UNSENT}",
            "-changed_at",
        ),
    ),
    QueueView.SKIPPED: (_Part("tickets", "state = 'skipped'", "-changed_at"),),
    QueueView.AUTOMATIC: (
        _Part(
            "runs",
            "id IN (SELECT run_id FROM calls"
            " WHERE released_by IN ('policy', 'trust') AND state = 'done' AND risk != 'read')",
            "-created_at",
        ),
    ),
}

_NAME = "coalesce(nullif(sender_name, ''), nullif(requester, ''), {})"
_NO_NAME = "''"
# For each table, the fields of a `QueueRow` and the joins that those need.
_ROWS = {
    "tickets": (
        f"""state, iif(state IN ('new', 'failed'), received_at, changed_at), {_NAME.format("id")},
            subject, priority, explanation""",
        "",
    ),
    "reminders": (
        f"""kind, made_at, {_NAME.format("ticket_id")},
            coalesce(nullif(text, ''), subject), 'normal', '', due_at""",
        "JOIN tickets ON tickets.id = ticket_id",
    ),
    "runs": (
        f"""CASE WHEN error = '' THEN 'automatic'
                WHEN runs.state = 'running' THEN 'delayed' ELSE 'failed' END,
            created_at, {_NAME.format(_NO_NAME)}, plan ->> 'title', 'normal', error""",
        "LEFT JOIN tickets ON tickets.id = ticket_id",
    ),
    "reviews": (
        f"""CASE WHEN {STATE} = 'pending' THEN iif(snoozed_until > :now, 'snoozed', step_type)
                WHEN reviews.state != 'approved' THEN {STATE}
                WHEN runs.state = 'running' THEN 'delivering'
                WHEN drafted_at BETWEEN decided_at AND coalesce(ended_at, :now)
                    THEN 'drafted'
                WHEN EXISTS (SELECT 1 FROM runs AS r JOIN calls ON calls.run_id = r.id
                    WHERE r.ticket_id = reviews.ticket_id AND calls.state = 'done'
                    AND r.progress ->> 'approved_in' = reviews.id
                    AND json_type(calls.input, '$.draft') = 'false') THEN 'sent'
                ELSE 'approved' END,
            coalesce(decided_at, received_at, reviews.created_at), {_NAME.format(_NO_NAME)},
            title, coalesce(priority, 'normal'), reviews.reason,
            iif(snoozed_until > :now, snoozed_until, expires_at), flag_count, stale, edited,
            EXISTS (SELECT 1 FROM revisions, json_each(calls) WHERE review_id = reviews.id
                AND number = revision AND json_type(value, '$.input.draft') = 'false')""",
        "JOIN runs ON runs.id = run_id LEFT JOIN tickets ON tickets.id = reviews.ticket_id",
    ),
}


def keys(db: Db, view: QueueView, search: str = "", label: LabelFilter | None = None) -> list[str]:
    """A view in order or, with `search`, whatever contains all its words in any view.

    A `label`, which must have its name, narrows either.
    """
    words = search.split()[:MAX_SEARCH_WORDS]
    values = {"now": time.time()} | {f"w{i}": _pattern(word) for i, word in enumerate(words)}
    values |= {"label": f'$."{label.name}"', "value": label.value} if label else {}
    found: list[str] = []
    for parts in _VIEWS.values() if words else [_VIEWS[view]]:
        union = " UNION ALL ".join(part.select(words, labelled=bool(label)) for part in parts)
        # The keys come as one JSON value, so that SQLite does all the work without Python's lock.
        sql = f"SELECT json_group_array(key) FROM ({union} ORDER BY rank, at)"
        found += json.loads(db.execute(sql, values).fetchone()[0])
    return list(dict.fromkeys(found)) if words else found


def keys_for_a_model(db: Db, view: QueueView) -> list[str]:
    """A view in order, without what only a person may read: notices, and answers to forwards."""
    private = f"SELECT id FROM tickets WHERE forward_of IS NOT NULL OR reason IN {NOTICES}"
    hidden = {
        f"{letter}{id}"
        for table, letter in _LETTERS.items()
        for (id,) in db.execute(
            f"SELECT id FROM {table} WHERE {_ticket_id_of(table)} IN ({private})"
        )
    }
    return [key for key in keys(db, view) if key not in hidden]


def counts(db: Db) -> QueueCounts:
    sums = (
        " + ".join(f"(SELECT count(*) FROM {part.source} WHERE {part.where})" for part in parts)
        for parts in (*_VIEWS.values(), [_UNDRAFTED], _EXPIRED, [_STALE])
    )
    row = db.execute(f"SELECT {', '.join(sums)}", {"now": time.time()}).fetchone()
    *lengths, failed, expired, stale = row
    return QueueCounts(dict(zip(_VIEWS, lengths, strict=True)), failed, expired, stale)


def label_counts(db: Db, view: QueueView) -> dict[LabelFilter, int]:
    """How many of a view's rows have each label."""
    union = " UNION ALL ".join(
        f"SELECT {_labels_of(part.table)} AS labels FROM {part.source} WHERE {part.where}"
        for part in _VIEWS[view]
    )
    sql = f"SELECT key, value, count(*) FROM ({union}), json_each(labels) GROUP BY 1, 2"
    found = db.execute(f"{sql} ORDER BY 1, 3 DESC, 2", {"now": time.time()})
    return {LabelFilter(name, value): count for name, value, count in found}


def rows(db: Db, wanted: Sequence[str]) -> dict[str, QueueRow]:
    """The rows of those keys that still exist."""
    found: dict[str, QueueRow] = {}
    for table, (columns, joins) in _ROWS.items():
        letter = _LETTERS[table]
        ids = [key[1:] if letter == TICKET else int(key[1:]) for key in wanted if key[0] == letter]
        if not ids:
            continue
        (listed,) = db.execute(
            f"SELECT json_group_array(json_array({table}.id, json({_labels_of(table)}), {columns}))"
            f" FROM {table} {joins} WHERE {table}.id IN (SELECT value FROM json_each(:ids))",
            {"ids": json.dumps(ids), "now": time.time()},
        ).fetchone()
        for id, labels, status, *rest in json.loads(listed):
            if letter == RUN and status != RowStatus.AUTOMATIC and _has_unknown_outcome(db, id):
                status = RowStatus.UNKNOWN
            found[f"{letter}{id}"] = QueueRow(RowStatus(status), *rest)._replace(
                labels=tuple((labels or {}).items())
            )
    return found


def stale(db: Db) -> list[int]:
    """The ids of the waiting reviews whose draft a change to the files has overtaken."""
    sql = f"SELECT id FROM reviews WHERE {_STALE.where} ORDER BY id"
    return column(db.execute(sql, {"now": time.time()}))


def relatives(db: Db, ticket_id: str) -> list[str]:
    """The keys that a ticket may have moved to, the likeliest first."""
    ids = db.execute("SELECT id FROM reviews WHERE ticket_id = ? ORDER BY id DESC", (ticket_id,))
    return [*(f"{REVIEW}{id}" for (id,) in ids), f"{TICKET}{ticket_id}"]


def _has_unknown_outcome(db: Db, run_id: int) -> bool:
    return any(call.outcome is CallState.UNKNOWN for call in calls.of_run(db, run_id))


def _pattern(word: str) -> str:
    """LIKE ignores the case of ASCII only, so any other word becomes a GLOB with both cases."""
    if word.isascii():
        return "%" + "".join(f"\\{c}" if c in "\\%_" else c for c in word) + "%"
    # These three have a meaning inside brackets, and none outside.
    cases = (c if c in "]^-" else f"[{c}{c.swapcase()[0]}]" for c in word)
    return "*" + "".join(cases) + "*"


def _labels_of(table: str) -> str:
    own = "tickets.labels" if table == "tickets" else ""
    return own or f"(SELECT labels FROM tickets AS t WHERE t.id = {table}.ticket_id)"


def _ticket_id_of(table: str) -> str:
    return "tickets.id" if table == "tickets" else f"{table}.ticket_id"


def _contains(table: str, words: list[str]) -> str:
    ticket_id, tests = _ticket_id_of(table), ["true"]
    for index, word in enumerate(words):
        has = f"LIKE :w{index} ESCAPE '\\'" if word.isascii() else f"GLOB :w{index}"
        places = [
            f"EXISTS (SELECT 1 FROM tickets AS t WHERE t.id = {ticket_id}"
            f" AND t.id || ' ' || t.sender_name || ' ' || t.requester || ' ' || t.subject {has})",
            f"EXISTS (SELECT 1 FROM messages AS m WHERE m.ticket_id = {ticket_id}"
            f" AND m.body {has})",
            f"EXISTS (SELECT 1 FROM notes AS n WHERE n.ticket_id = {ticket_id} AND n.text {has})",
        ]
        if table == "reviews":
            places.append(
                f"title {has} OR EXISTS (SELECT 1 FROM revisions WHERE review_id = reviews.id"
                f" AND number = revision AND revisions.body {has})"
            )
        elif table == "runs":
            places.append(f"workflow {has}")
        tests.append(f"({' OR '.join(places)})")
    return " AND ".join(tests)
