"""Where an item stands and what to do next: the lines above its reply."""

import os
import time
from collections.abc import Iterator

from rich.text import Text

from engine.domain.call import ReleasedBy
from engine.domain.item import Item
from engine.domain.reminder import ReminderKind
from engine.domain.review import Origin, Review, ReviewState
from engine.domain.run import RunState
from engine.domain.ticket import Reason, Ticket, TicketState
from engine.text import one_line
from vocion_tui.console.main.state import State
from vocion_tui.console.pages import following
from vocion_tui.console.text import ago, clock, hang, keyed, left, line

MAX_REASON = 1500
ORIGINS = {
    Origin.DRAFT: "the first draft",
    Origin.REDRAFT: "a redraft",
    Origin.EDIT: "your edit",
    Origin.REWRITE: "a rewrite",
}
ANSWER_ELSEWHERE = "Answer it at the payment service. Then `r` skips it."
NO_MAILBOX = "No mailbox is connected, so this send would fail."


def lines(state: State, item: Item, width: int) -> Iterator[Text]:
    for sign, style, said, advice in _notes(state, item):
        words = line(
            (one_line(said, MAX_REASON), style), " " if said else "", keyed(advice, "muted")
        )
        yield from hang((f"{sign} ", style), words, width)


Note = tuple[str, str, str, str]  # A sign, a style, anyone's text, and our advice with its keys.


def _notes(state: State, item: Item) -> Iterator[Note]:
    review, run, ticket = item.review, item.run, item.ticket
    yield from following.reminders(item)
    if state.back and state.revision:
        made, at = ORIGINS[state.revision.origin], state.revision.created_at
        what = f"An earlier revision: {made}, {ago(at)}."
        yield "◷", "accent", what, "`u` uses it, `.` goes forward." if item.is_open else ""
    elif run and item.is_stuck:
        lead = "Delivery waits: " if run.state is RunState.RUNNING else "Failed: "
        lead = "" if item.has_unknown_outcome else lead
        yield "✗", "bad", _sentence(lead + run.error), "`m` shows what you can do."
    elif review:
        yield from _of_review(state, item, review)
    elif run:
        trusted = any(call.released_by is ReleasedBy.TRUST for call in item.made.values())
        by = "a trust rule" if trusted else "the policy"
        yield "✓", "good", f"Ran without review {ago(run.created_at)}, released by {by}.", ""
    elif ticket:
        yield _of_ticket(ticket)
    if item.reminder and item.reminder.kind is ReminderKind.LEFTOVER:
        return  # The rest is about the ticket's later reply.
    if ticket and ticket.drafted_at and ticket.state is TicketState.DONE:
        advice = "`Y` sends it, `O` opens it." if state.allows_sending else "`O` opens it to send."
        yield "◐", "info", f"Drafted {ago(ticket.drafted_at)}, not sent.", advice
        yield " ", "muted", ticket.draft_link.removeprefix(f"{state.root}{os.sep}"), ""
    elif (
        ticket and ticket.reason is Reason.SENT and any(c.made_a_draft for c in item.made.values())
    ):
        yield "✓", "good", f"A reply was sent {ago(ticket.changed_at)}.", ""
    if state.is_archivable:
        yield "→", "muted", "Its mail is still in the inbox.", "`m` archives it."
    if state.translating:
        yield "↻", "accent", "Translating for you…", "`esc` stops it."
    if item.typing and not state.mode:
        advice = "`e` goes on with it." if item.is_open else "It is shown below; `y` copies it."
        yield "✎", "warn", "Some of your typing is not part of this reply.", advice


def _of_review(state: State, item: Item, review: Review) -> Iterator[Note]:
    decided = f"by {review.decided_by} {ago(review.decided_at or 0)}"
    match review.state:
        case ReviewState.EXPIRED:
            said = f"Expired {ago(review.expires_at)}, and nothing ran."
            yield "⊘", "warn", said, "`b` puts it back in the queue."
        case ReviewState.WITHDRAWN:
            yield "⊘", "muted", _sentence(f"Withdrawn: {review.reason}"), ""
        case ReviewState.REJECTED:
            said = f"Rejected {decided}" + (f": {review.reason}" if review.reason else "")
            yield "✗", "muted", _sentence(said), "`z` undoes that."
        case ReviewState.APPROVED if state.is_undoable:
            yield "✓", "good", "Approved, and about to be delivered.", "`z` undoes that."
        case ReviewState.APPROVED:
            yield "✓", "good", f"Approved {decided}.", ""
        case _ if (until := review.snoozed_until or 0) > time.time():
            said = f"Snoozed until {clock(until)}, in {left(until)}."
            yield "◷", "info", said, "`b` brings it back."
    if not item.is_open:
        return
    if item.is_live and state.cannot_send:
        yield "✗", "bad", NO_MAILBOX, "`vocion connect` adds one."
    if review.assigned_to or review.note:
        yield "→", "info", f"For {review.assigned_to or 'anyone'}. {review.note or ''}", ""
    if state.drafting:
        yield "↻", "accent", "Redrafting…", "`esc` stops it."
    elif state.writing:
        yield "↻", "accent", f"{state.writing.doing}…", "`esc` stops it."
    elif review.stale:
        yield "↻", "accent", "Stale: its files have changed.", "`R` redrafts it."
    if offer := state.offer:
        yield "✎", "accent", f"{offer.name} is below.", "`u` uses it."
    elif state.suggestions:
        yield "→", "accent", "A near miss is below.", "`u` uses it."


def _of_ticket(ticket: Ticket) -> Note:
    match ticket.state:
        case TicketState.NEW if ticket.explanation:
            return "…", "warn", _sentence(f"Waiting: {ticket.explanation}"), "`e` answers by hand."
        case TicketState.NEW:
            return "…", "muted", "The agent is drafting.", "`e` answers by hand."
        case TicketState.FAILED if ticket.reason is Reason.DISPUTE_NOTICE:
            return "‼", "bad", _sentence(ticket.explanation), ANSWER_ELSEWHERE
        case TicketState.FAILED if ticket.reason is Reason.FORWARD_ANSWERED:
            said = f"This answers your forward of {ticket.forward_of}, where it shows as a note."
            return "→", "accent", said, "`e` writes back to them, `r` puts it away."
        case TicketState.FAILED:
            advice = "`b` tries again, `e` answers by hand, `r` skips it."
            return "✗", "bad", _sentence(f"No draft: {ticket.explanation}"), advice
        case TicketState.SKIPPED:
            advice = "`b` has it drafted, `e` answers by hand."
            return "⊘", "muted", _sentence(f"Skipped: {ticket.explanation}"), advice
        case TicketState.DONE:
            return (
                "✓",
                "good",
                _sentence(f"Done: {ticket.explanation}"),
                "`b` drafts another reply.",
            )
    return "…", "muted", "Its workflow is running.", ""


def _sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
