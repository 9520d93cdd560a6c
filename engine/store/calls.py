"""The table `calls`, which is the outbox. A row is written before its call is made."""

import time
from collections.abc import Collection

from engine.domain.call import MOVES, Call, CallState, ReleasedBy
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.moves import check_move
from engine.store.rows import LISTED, Db, column, encode, insert, load
from engine.text import Json, dumps


def of_step(db: Db, run_id: int, step: str) -> Call | None:
    return next(iter(_select(db, "run_id = ? AND step = ?", run_id, step)), None)


def of_run(db: Db, run_id: int) -> list[Call]:
    return _select(db, "run_id = ?", run_id)


def of_ticket(db: Db, ticket_id: str) -> list[Call]:
    return _select(db, "run_id IN (SELECT id FROM runs WHERE ticket_id = ?)", ticket_id)


def last_draft_by(db: Db, ticket_id: str, at: float) -> Call | None:
    """The last call that had made a mailbox draft by then, for the ticket or one merged into it."""
    family = "SELECT ?1 UNION SELECT id FROM tickets WHERE merged_into = ?1 AND merged_into != ''"
    every = _select(db, f"run_id IN (SELECT id FROM runs WHERE ticket_id IN ({family}))", ticket_id)
    made = (each for each in every if each.state is CallState.DONE)
    drafts = (each for each in made if each.made_a_draft and each.started_at <= at)
    return max(drafts, key=lambda each: each.started_at, default=None)


def with_keys(db: Db, keys: Collection[str]) -> list[Call]:
    return _select(db, f"key IN {LISTED}", encode(keys))


def last_mail_at(db: Db) -> float:
    sql = f"SELECT started_at FROM calls WHERE action IN {LISTED} ORDER BY id DESC LIMIT 1"
    return max(column(db.execute(sql, (encode(MAIL_ACTIONS),))), default=0)


def add(db: Db, call: Call) -> None:
    insert(
        db,
        "calls",
        run_id=call.run_id,
        step=call.step,
        action=call.action,
        input=dumps(call.input),
        risk=call.risk,
        key=call.key,
        released_by=call.released_by,
        state=call.state,
        started_at=call.started_at,
    )


def try_again(db: Db, call: Call, state: CallState, input: Json, released_by: ReleasedBy) -> None:
    """It keeps its key, so that an earlier attempt's effect is still recognised."""
    _move(db, call, state, input=dumps(input), released_by=released_by, error="")


def end_attempt(db: Db, call: Call, state: CallState, result: Json, error: str) -> None:
    _move(db, call, state, result=dumps(result), error=error, ended_at=time.time())


def _move(db: Db, call: Call, state: CallState, **columns: object) -> None:
    check_move(MOVES, f"The call of run {call.run_id}", call.state, state)
    sets = "".join(f", {name} = ?" for name in columns)
    sql = f"UPDATE calls SET state = ?{sets} WHERE run_id = ? AND step = ?"
    db.execute(sql, (state, *columns.values(), call.run_id, call.step))


def _select(db: Db, where: str, *values: object) -> list[Call]:
    rows = db.execute(f"SELECT * FROM calls WHERE {where} ORDER BY +id", values)
    return [load(Call, row, "input", "result") for row in rows]
