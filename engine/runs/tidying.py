"""Starting a run for each ticket whose finished mail still lies in the inbox."""

from engine.context import Context
from engine.domain.actor import ENGINE, Actor
from engine.domain.place import ARCHIVE_ACTION, Place
from engine.domain.run import Plan, Run, RunKind, Step, StepType
from engine.mail import accounts
from engine.runs import steps
from engine.runs.gate import Gate
from engine.store import audit, places
from engine.store.rows import Db

_STEP = Step("archive", StepType.ACTION, action=ARCHIVE_ACTION, input="{{input}}")


async def begin_due(context: Context, gate: Gate) -> list[Run]:
    """Delivery takes the runs from here. There are none unless the operator has opted in."""
    if context.demo or context.config.displaced or not accounts.wants_tidy(context.config):
        return []
    if not await context.store.read(places.answered):
        return []
    version = context.workspace.version
    return await context.store.write(
        lambda db: begin(db, gate, version, places.answered(db), ENGINE, answered=True)
    )


def begin(
    db: Db, gate: Gate, version: str, mail: dict[str, list[Place]], by: Actor, *, answered: bool
) -> list[Run]:
    """A run does not belong to its ticket, because a follow-up must not stop it or wait for it."""
    begun = []
    for ticket_id, some in mail.items():
        title = f"Archive the {'answered ' if answered else ''}mail of {ticket_id}"
        input = {"ticket": ticket_id, "answered": answered}
        plan = Plan(ARCHIVE_ACTION, RunKind.ACTION, title, version, [_STEP], input)
        begun.append(run := steps.begin(db, gate, plan))
        places.give_to_run(db, [each.id for each in some], run.id)
        audit.record(db, "ticket.archiving", by, ticket_id=ticket_id, run=run.id, mails=len(some))
    return begun
