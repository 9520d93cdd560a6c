"""Sending a draft that lies in the mailbox: showing it as it now stands, then deciding on that.

The send is a run of its own, with one call. It has no review, because only the mailbox can edit it.
"""

from dataclasses import dataclass, replace

import msgspec

from engine.context import Context
from engine.domain.call import Call, CallState, ProposedCall, Verdict
from engine.domain.flag import Flag, FlagKind
from engine.domain.item import TICKET, Item
from engine.domain.mail import FROM, MAIL_ACTIONS, MAILBOX_DRAFT, Mail, MailboxDraft
from engine.domain.run import Plan, Progress, Run, RunKind, RunState, Step, StepType
from engine.domain.ticket import Ticket, TicketState
from engine.errors import Conflict
from engine.mail import draft_text, keys, parts
from engine.mail.addresses import comparable
from engine.mail.draft_finding import FoundDraft, WantedDraft
from engine.mail.live_sends import LiveSends
from engine.reviews.decisions import Reviews
from engine.runs import sending, steps
from engine.runs.gate import Gate, Proposal
from engine.store import audit, calls, items, messages, reminders, runs, tickets
from engine.store.rows import Db
from engine.text import Json, digest

STEP = Step("send-draft", StepType.ACTION, action=MAIL_ACTIONS[0], input="{{input.mail}}")
NOT_THERE = "The draft is no longer in the mailbox. It has been sent or deleted there."
OUTDATED = Flag(FlagKind.OUTDATED_DRAFT, "", "The customer has written again since this draft.")


@dataclass(frozen=True, slots=True)
class ShownDraft:
    call: ProposedCall
    plan: Plan  # Of the run that made the draft.
    review_id: int | None  # The review that approved the draft.
    flags: list[Flag]
    is_changed: bool  # It is not the mail that was approved, or nobody approved it.
    other_text: str  # What its HTML part says, if that is not what its plain part says.

    @property
    def mail(self) -> Mail:
        return Mail.of(self.call.input)

    @property
    def hash(self) -> str:
        return digest(self.call.input)

    @property
    def is_outdated(self) -> bool:
        return OUTDATED in self.flags


class MailboxDrafts:
    def __init__(self, context: Context, gate: Gate, reviews: Reviews) -> None:
        self._context, self._store = context, context.store
        self._gate, self._reviews, self._mailboxes = gate, reviews, gate.actions.mailboxes

    async def show(self, item: Item) -> ShownDraft:
        """Read an item's draft from the mailbox."""
        run, wanted = await self._store.read(_made_for, item)
        sending.check_allowed(self._context.workspace, run.plan, item.ticket)
        self._mailboxes.require_sending()
        await self._store.read(_check_free, run.plan, wanted.made)
        if not (found := await LiveSends(self._mailboxes).draft(wanted)):
            raise Conflict(NOT_THERE)
        call = ProposedCall(STEP.name, STEP.action, self._arguments(wanted.made, found))
        mail, other = Mail.of(call.input), draft_text.other_text(found.raw)
        proposal = Proposal(wanted.mail.body, mail.body, [call])
        flags = await self._store.read(
            self._gate.flags, replace(run, progress=Progress({})), proposal
        )
        if item.ticket and run.plan.is_reply and run.plan.turn != item.ticket.turn:
            flags.insert(0, OUTDATED)
        is_changed = not self.is_as_made(found, wanted.mail)
        review_id = run.progress.approved_in
        return ShownDraft(self._gate.judge(call), run.plan, review_id, flags, is_changed, other)

    async def of_review(self, item: Item) -> ShownDraft:
        """Only the draft that this very review made, though its ticket may have another."""
        assert item.review
        if (shown := await self.show(item)).review_id != item.review.id:
            raise Conflict(
                f"Review {item.review.id} made no draft. `vocion tickets send` sends its ticket's."
            )
        return shown

    async def of_ticket(self, ticket_id: str) -> ShownDraft:
        return await self.show(await self._store.read(items.get, f"{TICKET}{ticket_id}"))

    async def send(self, shown: ShownDraft, *, undoable: bool = False) -> Run:
        """Send exactly what was shown, unless the mailbox no longer holds just that."""

        def begin(db: Db, due_at: float) -> Run:
            by, ticket_id = self._context.actor, shown.plan.ticket_id
            ticket = tickets.get(db, ticket_id) if ticket_id else None
            sending.check_allowed(self._context.workspace, shown.plan, ticket)
            if (call := self._gate.judge(shown.call)).verdict is Verdict.BLOCK:
                raise Conflict(f"{call.action} is blocked: {call.reason}")
            assert shown.mail.mailbox_draft
            for failed in _check_free(db, shown.plan, shown.mail.mailbox_draft):
                runs.save(db, failed, RunState.CANCELLED, "the draft was shown again")
            plan = replace(shown.plan, steps=[STEP], agent="", note="")
            approved = {STEP.name: call.input}
            progress = Progress({}, approved=approved, approved_in=shown.review_id)
            run = steps.begin(db, self._gate, plan, progress=progress)
            if run.state is RunState.RUNNING and not run.error:
                runs.save(db, run, RunState.RUNNING, due_at=due_at)
            facts: Json = {"run": run.id, "hash": shown.hash, "rules": [call.reason]}
            audit.record(
                db, "send.approved", by, review_id=shown.review_id, ticket_id=ticket_id, **facts
            )
            return run

        return await self._reviews.release(begin, undoable=undoable)

    async def undo(self, run_id: int) -> None:
        await self._store.write(sending.take_back, run_id, self._context.actor)

    def is_as_made(self, found: FoundDraft, made: Mail) -> bool:
        now = Mail.of(self._mail_in(found))
        return not draft_text.other_text(found.raw) and self._gist(now) == self._gist(made)

    def _mail_in(self, found: FoundDraft) -> Json:
        arguments = draft_text.as_arguments(found.raw)
        # A file's From is the workspace's, which must not choose whom the mailbox writes as.
        if found.is_file and arguments.get(FROM, "").lower() not in self._mailboxes.aliases():
            arguments.pop(FROM, None)
        return arguments

    def _arguments(self, made: MailboxDraft, found: FoundDraft) -> Json:
        message_id = parts.headers(found.raw).get("Message-ID", "").strip()
        now = replace(made, gmail_id=found.gmail_id, hash=found.hash, message_id=message_id)
        return self._mail_in(found) | {MAILBOX_DRAFT: msgspec.to_builtins(now)}

    def _gist(self, mail: Mail) -> object:
        """What a mail program leaves as it is when it only saves a draft again."""
        account = self._mailboxes.account()
        alias = comparable([mail.sender]) - comparable(["", account.address if account else ""])
        people = [comparable(each.split(", ")) for each in (mail.to, mail.cc, mail.bcc)]
        files = [each.sha256 for each in mail.attachments]
        return alias, people, mail.reply_to, mail.subject.split(), mail.text.split(), files


def _made_for(db: Db, item: Item) -> tuple[Run, WantedDraft]:
    """The run that made an item's draft, and how to know that draft."""
    ticket = item.ticket and tickets.get(db, item.ticket.id)
    own = list(item.made.values())
    if item.run and (again := item.run.mailbox_draft):  # Sending it has failed before.
        own = calls.with_keys(db, [again.key])
    if not (made := last_draft(own, ticket)) and ticket and ticket.drafted_at:
        made = last_draft(calls.of_ticket(db, ticket.id), ticket)
        if not (made and runs.get(db, made.run_id).plan.turn == ticket.drafted_turn):
            return _adopted(db, ticket, ticket.drafted_at)
    if not made:
        raise Conflict("There is no waiting reply and no unsent draft to send.")
    run = runs.get(db, made.run_id)
    return run, WantedDraft(made.draft_made, Mail.of(made.input), run.plan.thread)


def last_draft(made: list[Call], ticket: Ticket | None) -> Call | None:
    """One to the customer comes before any other."""
    done = [each for each in made if each.state is CallState.DONE and each.made_a_draft]
    customers = comparable(ticket.customers if ticket else ())
    done.sort(key=lambda each: bool(customers & comparable(Mail.of(each.input).recipients)))
    return done[-1] if done else None


def _adopted(db: Db, ticket: Ticket, at: float) -> tuple[Run, WantedDraft]:
    """A draft that the store has no record of making. Its key ends with its question's hash."""
    input, turn = {"requester_email": ticket.requester}, ticket.drafted_turn
    plan = Plan("", RunKind.WORKFLOW, ticket.subject, "", [STEP], input)
    plan = replace(plan, ticket_id=ticket.id, turn=turn, thread=ticket.thread)
    question = messages.key_of_turn(db, ticket.id, turn)[-keys.QUESTION_LENGTH :]
    mail = Mail(ticket.requester, ticket.subject, "")
    return Run(0, plan, Progress({})), WantedDraft(MailboxDraft(question, at), mail, ticket.thread)


def _check_free(db: Db, plan: Plan, draft: MailboxDraft) -> list[Run]:
    """Refuse while a send could be a second one. Returns the earlier tries that have failed."""
    open_ids = {each.run_id for each in runs.schedules(db)} | {each.id for each in runs.stuck(db)}
    open_runs = (runs.get(db, run_id) for run_id in open_ids)
    tries = [
        each for each in open_runs if each.mailbox_draft and each.mailbox_draft.key == draft.key
    ]
    for run in tries:
        if any(call.may_have_happened for call in calls.of_run(db, run.id)):
            raise Conflict("This draft may already have left. Settle that: see `vocion runs list`.")
        if run.state is RunState.RUNNING:
            raise Conflict(f"This draft is already on its way. {run.error}".strip())
    if plan.ticket_id and (plan.is_reply or plan.is_opening):
        ticket = tickets.get(db, plan.ticket_id)
        if not (ticket.drafted_at or reminders.leftover(db, ticket.id, draft.at)):
            raise Conflict("This ticket has no unsent draft.")
        if ticket.state in (TicketState.NEW, TicketState.IN_REVIEW):
            raise Conflict("This ticket has moved on since its draft. Decide its new reply first.")
    return tries
