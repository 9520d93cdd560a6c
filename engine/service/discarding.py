"""Deleting the mailbox draft that a reminder is about, on a person's word."""

from dataclasses import replace

import msgspec

from engine.actions.discard import CHANGED, Discard
from engine.domain.mail import MAILBOX_DRAFT, Mail
from engine.domain.run import Plan, Progress, Run, RunKind, Step, StepType
from engine.errors import Conflict, VocionError
from engine.mail.draft_finding import WantedDraft
from engine.mail.live_sends import LiveSends
from engine.reviews.mailbox_drafts import NOT_THERE
from engine.runs import steps
from engine.service.engine import Engine
from engine.service.reminders import draft_of, note_draft_gone
from engine.store import audit, reminders
from engine.store.rows import Db

_STEP = Step("discard", StepType.ACTION, action=Discard.name, input="{{input}}")


async def discard_draft(engine: Engine, reminder_id: int) -> None:
    """A draft that was edited in a mail client holds text that we lack, so it is refused."""
    reminder = await engine.store.read(reminders.get, reminder_id)
    if not (reminder.is_of_draft and (call := await engine.store.read(draft_of, reminder))):
        raise Conflict(f"Reminder {reminder_id} has no draft that was made for its ticket here.")
    made, mail = call.draft_made, Mail.of(call.input)
    if not (found := await LiveSends(engine.mailboxes).draft(WantedDraft(made, mail, call.thread))):
        raise Conflict(NOT_THERE)
    if not engine.mailbox_drafts.is_as_made(found, mail):
        raise Conflict(CHANGED)
    input = {MAILBOX_DRAFT: msgspec.to_builtins(replace(made, hash=found.hash))}

    def begin(db: Db) -> Run:
        """The run does not belong to the ticket, which may be waiting for its next reply."""
        title = f"Delete a draft of {reminder.ticket_id}"
        plan = Plan(Discard.name, RunKind.ACTION, title, engine.workspace.version, [_STEP], input)
        progress = Progress(input, approved={_STEP.name: input})
        run = steps.begin(db, engine.gate, plan, progress=progress)
        audit.record(db, "draft.discarding", engine.actor, ticket_id=reminder.ticket_id, run=run.id)
        return run

    run = await engine.delivery.drive(await engine.store.write(begin))
    if run.error:
        raise VocionError(run.error)
    await engine.store.write(note_draft_gone, reminder, False)
