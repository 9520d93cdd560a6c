"""Tidying the inbox on request."""

from typing import NamedTuple

from engine.domain.place import ARCHIVE_ACTION
from engine.domain.run import Run, RunState
from engine.errors import Conflict, VocionError
from engine.mail import accounts
from engine.runs import tidying
from engine.service.engine import Engine
from engine.store import places, runs, tickets
from engine.store.rows import Db


class Tidied(NamedTuple):
    ticket: str
    run: int
    archived: int  # How many of its mails.
    error: str


async def tidy_after_sync(engine: Engine) -> list[Tidied]:
    """The mailbox is read first, so that a reply which has just been sent counts."""
    require_tidy(engine)
    await engine.mail_checks.check_now()
    await engine.store.write(runs.stop_waiting)
    schedules = await engine.store.read(runs.schedules)
    earlier = [await engine.store.read(runs.get, each.run_id) for each in schedules]
    due = [run for run in earlier if run.plan.workflow == ARCHIVE_ACTION]
    due += await tidying.begin_due(engine, engine.gate)
    return await carry_out(engine, due)


async def put_away(engine: Engine, ticket_id: str | None = None) -> list[Run]:
    """Start archiving the mail of a ticket that gets no reply or, without one, of all skipped."""
    require_tidy(engine)

    def begin(db: Db) -> list[Run]:
        mail = places.closed_unanswered(db, ticket_id)
        if ticket_id is not None and not mail:
            ticket = tickets.get(db, ticket_id)
            raise Conflict(f"Ticket {ticket.id} has no skipped or rejected mail in the inbox.")
        version = engine.workspace.version
        return tidying.begin(db, engine.gate, version, mail, engine.actor, answered=False)

    return await engine.store.write(begin)


async def carry_out(engine: Engine, begun: list[Run]) -> list[Tidied]:
    return [_outcome(await engine.delivery.drive(run)) for run in begun]


def require_tidy(engine: Engine) -> None:
    if not accounts.wants_tidy(engine.config):
        raise VocionError(
            "Tidying is off. Run `vocion connect imap`, `gmail` or `outlook` with --tidy."
        )


def _outcome(run: Run) -> Tidied:
    count = run.progress.outputs.get("archive", {}).get("archived", 0)
    error = "The policy holds it for review." if run.state is RunState.PAUSED else run.error
    return Tidied(str(run.plan.input.get("ticket")), run.id, count, error)
