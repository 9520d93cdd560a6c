"""Flags for what a reply cannot show by itself: who is in its thread, and what they left unsaid."""

from collections.abc import Iterator, Sequence

from engine.domain.flag import Flag, FlagKind
from engine.domain.mail import Mail
from engine.domain.ticket import Ticket
from engine.text import one_line

NO_TEXT = "The newest message has no text, so the draft rests on the subject or on earlier mail."
UNSEEN = "The reply's recipient never saw this message, so the draft does not answer it."


def check(ticket: Ticket, mails: Sequence[Mail]) -> Iterator[Flag]:
    questions = [each for each in ticket.messages if not each.outgoing]
    if questions and not ticket.body.strip():
        yield Flag(FlagKind.NO_TEXT, one_line(", ".join(questions[-1].attachments), 200), NO_TEXT)
    yield from _unseen_by_copied(ticket, mails)
    if not ticket.is_shared:
        return
    first, requester = questions[0].requester, ticket.requester.lower()
    waiting = ticket.unanswered
    is_new = all(each in waiting for each in questions if each.requester.lower() == requester)
    is_copied = first.lower() in (each.lower() for mail in mails for each in mail.recipients)
    if is_new and not is_copied:
        note = f"This thread is with {first}, who is not on this reply."
        yield Flag(FlagKind.RECIPIENT, ticket.requester, note)
    elif is_new and first.lower() != requester:
        yield Flag(FlagKind.RECIPIENT, ticket.requester, f"They have joined the thread of {first}.")
    for each in waiting:
        if not each.is_known_to(ticket.customers):
            yield Flag(FlagKind.QUESTION, one_line(each.body, 200), UNSEEN)


def _unseen_by_copied(ticket: Ticket, mails: Sequence[Mail]) -> Iterator[Flag]:
    """One reply answers all that waits, as after a merge, but copies those on the newest mail."""
    recipients = {each.lower() for mail in mails for each in mail.recipients}
    copied = [each for each in ticket.copied if each.lower() in recipients]
    for each in ticket.unanswered[:-1]:
        missed = [who for who in copied if not each.is_known_to([who])]
        if missed and each.is_known_to(ticket.customers):
            note = f"The reply may answer this, and copies {missed[0]}, who never saw it."
            yield Flag(FlagKind.QUESTION, one_line(each.body, 200), note)
