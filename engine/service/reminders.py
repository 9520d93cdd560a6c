"""Setting, moving and ending reminders, and acting on those that have come due."""

import time

from engine.agents import nudging
from engine.domain.call import Call
from engine.domain.reminder import Reminder, ReminderKind
from engine.domain.run import Plan
from engine.domain.ticket import Reason, Ticket
from engine.errors import BadInput, Conflict, NotFound
from engine.mail.local import LocalDrafts
from engine.mail.recovery import CLOCK_SLACK
from engine.reviews.mailbox_drafts import last_draft
from engine.runs import replies, steps
from engine.service.engine import Engine
from engine.store import audit, calls, reminders, tickets
from engine.store.rows import Db
from engine.text import Json, iso
from engine.tickets import merging, sent


async def remind(engine: Engine, ticket_id: str, due_at: float) -> int:
    """Draft a nudge at that time, unless they have written by then. It replaces an earlier one."""

    def write(db: Db) -> int:
        ticket = tickets.get(db, ticket_id)
        merging.require_unmerged(ticket)
        if not ticket.requester:
            raise BadInput(f"Ticket {ticket_id} has no address, so no reply can be awaited.")
        id = reminders.add(db, ticket_id, ReminderKind.NO_REPLY, time.time(), due_at)
        _audit(db, engine, "reminder.set", reminders.get(db, id))
        return id

    return await engine.store.write(write)


async def move(engine: Engine, reminder_id: int, due_at: float) -> None:
    def write(db: Db) -> None:
        _open(db, reminder_id)
        reminders.set_due(db, reminder_id, due_at)
        _audit(db, engine, "reminder.moved", reminders.get(db, reminder_id))

    await engine.store.write(write)


async def end(engine: Engine, *reminder_ids: int) -> None:
    """A promise is kept, no reply is awaited any more, or a draft may go on lying where it is."""

    def write(db: Db) -> None:
        for each in dict.fromkeys(reminder_ids):
            _audit(db, engine, "reminder.done", _open(db, each))
            reminders.set_done(db, each, time.time())

    await engine.store.write(write)


async def reopen(engine: Engine, *reminder_ids: int) -> None:
    """Take `end` back."""

    def write(db: Db) -> None:
        for each in reminder_ids:
            _audit(db, engine, "reminder.reopened", reminders.get(db, each))
            reminders.set_done(db, each, None)

    await engine.store.write(write)


async def mark_sent(engine: Engine, ticket_id: str) -> None:
    """A person has sent the ticket's draft where we cannot see it. It counts from its making."""

    def write(db: Db) -> None:
        ticket = tickets.get(db, ticket_id)
        if not ticket.drafted_at:
            raise Conflict(f"Ticket {ticket_id} has no unsent draft.")
        tickets.clear_mailbox_draft(db, ticket_id)
        if ticket.reason is Reason.DRAFTED:
            tickets.move(db, ticket_id, Reason.SENT)
        if (call := last_draft(calls.of_ticket(db, ticket_id), ticket)) and call.mail:
            sent.note(db, ticket, call.mail.body, ticket.drafted_at)
        audit.record(db, "draft.marked_sent", engine.actor, ticket_id=ticket_id)

    await engine.store.write(write)


async def nudge_due(engine: Engine) -> None:
    """Draft the nudges whose time has come. A reminder that gets none stays in Attention."""
    if not await engine.store.read(_to_nudge):
        return
    await engine.mail_checks.catch_up()  # Their answer may have come while the machine slept.
    async with engine.locks.work():
        for reminder, ticket in await engine.store.read(_to_nudge):
            try:
                plan = await nudging.plan(engine.toolkit, ticket)
            except (BadInput, Conflict, NotFound):  # The agent or its workflow is gone.
                continue
            await engine.store.write(_begin_nudge, engine, reminder, plan)


async def check_drafts(engine: Engine) -> None:
    """End the reminders of overdue drafts that are no longer in the mailbox."""
    await _check_leftovers(engine)
    if not await engine.store.read(reminders.due, ReminderKind.UNSENT):
        return
    await engine.mail_checks.catch_up()  # A draft that was sent is no longer overdue after this.
    mailbox = await engine.mailboxes.current()
    is_local = isinstance(mailbox, LocalDrafts)
    overdue = await engine.store.read(_overdue_drafts, is_local)
    if not overdue:
        return
    seen = await mailbox.recent(min(call.started_at for _, call in overdue) - CLOCK_SLACK)
    for reminder, call in overdue:
        copies = [each for each in seen if each.is_of(call)]
        if copies and all(each.sent for each in copies):  # No source reads this mailbox.
            await mark_sent(engine, reminder.ticket_id)
        elif not (copies or any(each.may_be_of(call) and not each.sent for each in seen)):
            await engine.store.write(note_draft_gone, reminder, is_local)


async def _check_leftovers(engine: Engine) -> None:
    if await engine.store.read(_skipped_with_drafts):
        await engine.store.write(_note_leftovers)
    due = await engine.store.read(reminders.due, ReminderKind.LEFTOVER)
    if not due:
        return
    mailbox = await engine.mailboxes.current()
    seen = await mailbox.recent(min(each.made_at for each in due) - CLOCK_SLACK)
    drafts = [each for each in seen if not each.sent]
    for reminder in due:
        call = await engine.store.read(draft_of, reminder)
        if call and not any(each.is_of(call) or each.may_be_of(call) for each in drafts):
            await engine.store.write(note_draft_gone, reminder, False)


def _skipped_with_drafts(db: Db) -> list[Ticket]:
    found = (tickets.get(db, each.ticket_id) for each in reminders.overdue_but_skipped(db))
    return [each for each in found if not each.has_local_draft]


def _note_leftovers(db: Db) -> None:
    for ticket in _skipped_with_drafts(db):
        replies.note_leftover(db, ticket)


def draft_of(db: Db, reminder: Reminder) -> Call | None:
    """The call that made the draft that a reminder is about."""
    if reminder.kind is ReminderKind.LEFTOVER:
        return calls.last_draft_by(db, reminder.ticket_id, reminder.made_at)
    return last_draft(calls.of_ticket(db, reminder.ticket_id), tickets.get(db, reminder.ticket_id))


def _open(db: Db, reminder_id: int) -> Reminder:
    if (reminder := reminders.get(db, reminder_id)).done_at:
        raise Conflict(f"Reminder {reminder_id} is done already.")
    return reminder


def _audit(db: Db, engine: Engine, event: str, reminder: Reminder) -> None:
    facts: Json = {"reminder": reminder.id, "kind": reminder.kind, "due": iso(reminder.due_at)}
    audit.record(db, event, engine.actor, ticket_id=reminder.ticket_id, **facts)


def _to_nudge(db: Db) -> list[tuple[Reminder, Ticket]]:
    due = reminders.due(db, ReminderKind.NO_REPLY)
    both = ((each, tickets.get(db, each.ticket_id)) for each in due)
    return [(reminder, ticket) for reminder, ticket in both if ticket.awaits_their_reply]


def _begin_nudge(db: Db, engine: Engine, reminder: Reminder, plan: Plan) -> None:
    """They may have answered while the nudge was being written, which ended its reminder."""
    is_open = reminder in reminders.of_ticket(db, reminder.ticket_id)
    if is_open and tickets.get(db, reminder.ticket_id).awaits_their_reply:
        reminders.remove(db, reminder.ticket_id, ReminderKind.NO_REPLY)
        audit.record(db, "reminder.nudged", ticket_id=reminder.ticket_id, reminder=reminder.id)
        steps.begin(db, engine.gate, plan)


def _overdue_drafts(db: Db, is_local: bool) -> list[tuple[Reminder, Call]]:
    """Those in the kind of mailbox that is live now."""
    return [
        (each, call)
        for each in reminders.due(db, ReminderKind.UNSENT)
        if tickets.get(db, each.ticket_id).has_local_draft == is_local
        if (call := draft_of(db, each))
    ]


def note_draft_gone(db: Db, reminder: Reminder, is_local: bool) -> None:
    """A local draft may have been sent before its file was removed, so its ticket stays done."""
    if reminder not in reminders.of_ticket(db, reminder.ticket_id):
        return
    if reminder.kind is ReminderKind.LEFTOVER:
        reminders.drop(db, reminder.id)
    else:
        tickets.clear_mailbox_draft(db, reminder.ticket_id)
        gone = Reason.DRAFT_REMOVED if is_local else Reason.DRAFT_DELETED
        tickets.move(db, reminder.ticket_id, gone)
    audit.record(db, "draft.gone", ticket_id=reminder.ticket_id)
