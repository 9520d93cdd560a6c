"""The ticket pane, and the fuller context behind it."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from engine.domain.item import EarlierTicket, Item
from engine.domain.knowledge import Passage
from engine.domain.labels import described
from engine.domain.message import StoredMessage
from engine.domain.run import RunKind
from engine.domain.ticket import Ticket
from engine.language.letters import parts
from engine.text import one_line, plural
from vocion_tui.console.pages import following
from vocion_tui.console.text import (
    ago,
    as_json,
    clock,
    hang,
    heading,
    keyed,
    line,
    paragraphs,
    spread,
)

EARLIER_LENGTH = 240  # Of each earlier message, unless the whole context is shown.
ROOMY = 60  # In a narrower pane every line counts.


def title(item: Item | None) -> str:
    if item and not item.ticket:
        if item.run and item.run.plan.is_opening:
            return "Forward" if item.run.plan.forward_of else "New mail"
        return "Mission" if _is_report(item) else "Input"
    return f"Ticket: {item.ticket.subject or '(no subject)'}" if item and item.ticket else "Ticket"


def page(item: Item | None, width: int, *, whole: bool = False) -> Iterator[Text]:
    """The newest message first. Unless `whole`, quoted history stays folded."""
    if item is None:
        return
    if item.ticket:
        yield from following.notes(item, width)
        yield from _conversation(item.ticket, width, whole)
    elif item.run and item.run.plan.is_opening:
        yield from following.opening(item.run.plan)
    elif item.run:
        yield line((one_line(item.run.plan.title), "strong"))
        yield line((f"{item.run.plan.workflow}, started {ago(item.run.created_at)}", "muted"))
        if not _is_report(item):  # Its only input is the report, which the reply pane shows.
            yield Text()
            yield from fields(item.run.progress.input, width)
    if item.run and item.run.plan.summary:
        yield from _section("Goal" if _is_report(item) else "Summary", width)
        yield from paragraphs(item.run.plan.summary.strip())
    if item.run and item.run.plan.passages:
        yield from _section("Knowledge used", width)
        yield from passages(item.run.plan.passages, width)
    if item.earlier:
        yield from _section("This customer's other tickets", width)
        for other in item.earlier:
            state = one_line(other.explanation, 24) or other.state.replace("_", " ")
            outcome = line((f"{state}, {ago(other.received_at)}", "muted"))
            yield spread(line(one_line(other.subject)), outcome, width)
            yield from _said_in(other, width, whole)


def fields(values: Mapping[str, object], width: int) -> Iterator[Text]:
    """An object, a key to a line, with its texts written out."""
    for key, value in values.items():
        text = value if isinstance(value, str) else as_json(value)
        if "\n" in text or len(text) > width:
            yield line((f"{key}:", "muted"))
            yield from (row for each in paragraphs(text) for row in hang("  ", each, width))
        else:
            yield line((f"{key}: ", "muted"), text)


def passages(found: list[Passage], width: int) -> Iterator[Text]:
    for number, passage in enumerate(found, 1):
        if number > 1:
            yield Text()
        name = line((one_line(passage.title), "strong"), "  ", (passage.document, "muted"))
        yield from hang((f"{number} ", "info"), name, width)
        for each in paragraphs(passage.text.strip()):
            yield from hang("  ", each, width)


def _is_report(item: Item) -> bool:
    return bool(item.run and item.run.plan.kind is RunKind.MISSION)


def _section(name: str, width: int) -> tuple[Text, Text]:
    return Text(), heading(name, width)


def _said_in(other: EarlierTicket, width: int, whole: bool) -> Iterator[Text]:
    """What the customer wrote in another ticket, and what we replied."""
    shown = other.exchanges if whole else other.exchanges[:2]
    said = [pair for e in reversed(shown) for pair in (("They ", e.question), ("You  ", e.reply))]
    for who, text in dict.fromkeys(said or [("They ", other.body)]):
        if text := one_line(parts(text).body or text, 4000 if whole else EARLIER_LENGTH):
            yield from hang((f"  {who}", "muted"), line(text), width)


def _conversation(ticket: Ticket, width: int, whole: bool) -> Iterator[Text]:
    subject = line((one_line(ticket.subject, 1000), "strong"))
    if (whole or width > ROOMY) and subject.cell_len > width - 10:  # The title cuts it off.
        yield subject
    name = line((one_line(ticket.sender_name), "strong"), " " if ticket.sender_name else "")
    sender = line(name, (one_line(ticket.sender), "muted"))
    is_ranked = ticket.priority in ("urgent", "high") and not ticket.urgency
    urgent = line((f"{ticket.priority} ", "bad")) if is_ranked else ""
    facts = (f"{ticket.id} · {ago(ticket.received_at)}", ago(ticket.received_at), "")
    fitting = (line(urgent, (each, "muted")) for each in facts)
    right = next((each for each in fitting if sender.cell_len + each.cell_len < width), None)
    yield sender if right is None else spread(sender, right, width)
    if ticket.urgency:
        yield line((f"Urgent: {ticket.urgency}", "bad"))
    if ticket.labels or ticket.taken_by:
        taker = {"agent": ticket.taken_by} if ticket.taken_by else {}
        yield line((described(ticket.labels | taker, " · "), "info"))
    if ticket.requester.lower() != ticket.sender.lower():
        yield line((f"Replies go to {one_line(ticket.requester, 400)}", "warn"))
    yield from _people(ticket, width)
    if whole and ticket.link:
        yield line((ticket.link, "info"))
    if len(ticket.messages) > 1:
        yield keyed(f"{plural(len(ticket.messages), 'message')}, the newest first", "accent")
    for index, message in enumerate(reversed(ticket.messages)):
        if index or message.outgoing:
            who = "You" if message.outgoing else message.sender
            yield from _section(f"{who}, {clock(message.at)}", width)
        elif width > ROOMY:
            yield Text()
        yield from _message(message, width, whole)


def _people(ticket: Ticket, width: int) -> Iterator[Text]:
    """Those on the newest message, and then those who were only on earlier ones."""
    copied = [each.lower() for each in ticket.copied]
    earlier = [each for each in ticket.others if each not in copied]
    for label, people in (("Cc ", ticket.copied), ("Earlier on the thread ", earlier)):
        if people:
            yield from hang((label, "muted"), line(one_line(", ".join(people), 2000)), width)


def _message(message: StoredMessage, width: int, whole: bool) -> Iterator[Text]:
    if message.attachments:
        names = one_line(", ".join(message.attachments), 2000)
        hint = "" if message.outgoing else keyed("  `I` shows", "muted")
        yield from hang(("Attached ", "muted"), line((names, "info"), hint), width)
    yield from paragraphs(message.body.strip()) if message.body.strip() else _no_text()
    if message.quoted and whole:
        yield Text()
        for each in paragraphs(message.quoted.strip(), "muted"):
            yield from hang(("│ ", "line"), each, width)
    elif message.quoted:
        count = message.quoted.strip().count("\n") + 1
        yield keyed(f"… {plural(count, 'quoted line')}: `i` shows them", "muted")


def _no_text() -> list[Text]:
    return [keyed("This message has no text. `o` opens the original.", "muted")]
