"""Tidying the inbox on request."""

from typing import NamedTuple

from engine.domain.place import ARCHIVE_ACTION
from engine.domain.run import Run, RunState
from engine.errors import VocionError
from engine.mail import accounts
from engine.runs import tidying
from engine.service.engine import Engine
from engine.store import runs


class Tidied(NamedTuple):
    ticket: str
    run: int
    archived: int  # How many of its mails.
    error: str


async def tidy_after_sync(engine: Engine) -> list[Tidied]:
    """The mailbox is read first, so that a reply which has just been sent counts."""
    if not accounts.wants_tidy(engine.config):
        raise VocionError(
            "Tidying is off. Run `vocion connect imap`, `gmail` or `outlook` with --tidy."
        )
    await engine.mail_checks.check_now()
    await engine.store.write(runs.stop_waiting)
    schedules = await engine.store.read(runs.schedules)
    earlier = [await engine.store.read(runs.get, each.run_id) for each in schedules]
    due = [run for run in earlier if run.plan.workflow == ARCHIVE_ACTION]
    due += await tidying.begin_due(engine, engine.gate)
    return [_outcome(await engine.delivery.drive(run)) for run in due]


def _outcome(run: Run) -> Tidied:
    count = run.progress.outputs.get("archive", {}).get("archived", 0)
    error = "The policy holds it for review." if run.state is RunState.PAUSED else run.error
    return Tidied(str(run.plan.input.get("ticket")), run.id, count, error)
