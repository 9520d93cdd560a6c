"""A ticket's notes and reminders, as its panes show them."""

import time
from collections.abc import Iterator

from rich.text import Text

from engine.domain.item import Item
from engine.domain.reminder import Reminder, ReminderKind
from engine.domain.run import Plan
from engine.text import one_line
from vocion_tui.console.text import ago, clock, hang, keyed, line, paragraphs


def notes(item: Item, width: int) -> Iterator[Text]:
    """The newest comes first, as the messages do."""
    for note in reversed(item.notes):
        head = line((f"{note.heading} {one_line(note.author, 60)}, {ago(note.at)}", "accent"))
        for each in (head, *(paragraphs(note.text.strip()) if note.text else ())):
            yield from hang(("┃ ", "accent"), each, width)


def opening(plan: Plan) -> Iterator[Text]:
    """What stands in place of a ticket until our mail has opened one."""
    if plan.forward_of:
        said = f"Ticket {plan.forward_of} stays as it is. Any answer shows on it as a private note."
    else:
        said = "Their answer will arrive in the queue, with this mail as its context."
    yield from (line((said, "muted")), Text(), keyed("`e` edits it, and `r` drops it.", "muted"))


def reminders(item: Item) -> Iterator[tuple[str, str, str, str]]:
    """Status lines. Only the reminder that was selected in the queue names its keys."""
    for each in item.reminders:
        is_due = each.due_at <= time.time()
        advice = "`m` ends it, `p` puts it off." if each == item.reminder else ""
        if advice or not each.is_of_draft:
            yield "◷", "warn" if is_due else "info", _said(item, each, is_due), advice


def _said(item: Item, reminder: Reminder, is_due: bool) -> str:
    due = clock(reminder.due_at)
    if reminder.kind is ReminderKind.PROMISE:
        return f"Promised, and due {due}: “{one_line(reminder.text, 300)}”"
    if reminder.kind is ReminderKind.UNSENT:
        if item.ticket and item.ticket.has_local_draft:
            return "Nothing shows whether a local draft was sent, and its file is still there."
        return "The draft has lain in the mailbox for over a day."
    if reminder.kind is ReminderKind.LEFTOVER:
        return (
            "This draft was never sent, and still lies in the mailbox. A later reply replaced it."
        )
    if is_due:
        return f"No reply by {due}. A nudge is drafted only after a mail of yours has left."
    return f"A nudge is drafted {due}, unless they reply."
