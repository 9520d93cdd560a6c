"""A row becomes a message or a document."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from engine.domain.knowledge import Document
from engine.domain.message import Message, Priority, Skip
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail import fields, html, skipping
from engine.mail.parts import MAX_TEXT
from engine.sources.files import text, threads
from engine.sources.files.columns import Columns, ExportRow, plain
from engine.sources.files.dates import Ambiguous, Dates
from engine.text import HIDDEN, one_line, valid

MAX_ID = 200

Values = dict[str, list[str]]

_PRIORITIES: dict[Priority, str] = {
    "urgent": "urgent critical highest blocker p0 p1 dringend",
    "high": "high major p2 hoch",
    "low": "low lowest minor p4 p5 niedrig",
}
_PRIORITY = {word: level for level, words in _PRIORITIES.items() for word in words.split()}
_DISCARDED = {"spam", "deleted"}
_FINISHED = {"solved", "closed", "resolved", *_DISCARDED}
_UNANSWERED = {"new", "open", "reopened", "unresolved", *_DISCARDED}
_NO_PERSON = (Skip.BOUNCE, Skip.AUTO_REPLY)
_HTML = re.compile(r"<(!doctype html|html|body|div|p)[\s>]", re.I)
_HTML_BREAK = re.compile(r"<br ?/?>|</p>|</div>", re.I)
_EMPTY = {"-", "n/a", "na", "null", "none", "nan", "#n/a"}  # How programs write an empty cell.
_NO_BODY = "has no body, and a subject alone is not enough to answer. Add its text."


def first(values: Values, field: str) -> str:
    return values[field][0] if field in values else ""


def messages(
    row: ExportRow,
    columns: Columns,
    dates: Dates,
    own: Collection[str],
    held: Mapping[str, list[Message]],
) -> Iterator[Message | Problem]:
    """A row's messages and warnings. Raises BadInput with the end of a sentence about the row.

    A row that is one of its ticket's several goes to `held`, under the ticket's id.
    """
    values = columns.values(row)
    id, side = _id(values), plain(first(values, "direction")[:40])
    is_part, is_ours = bool(id and side), bool(id) and side in threads.OUR_SIDE
    if is_part and threads.is_unsent(row.cells if is_ours else {"direction": side}):
        return
    if "body" not in values:
        if values.keys() & {"email", "subject"}:
            raise BadInput(_NO_BODY)
        yield Problem("warning", "", row.line, f"{row.place} holds no ticket and was passed over.")
        return
    date = first(values, "date")
    at = dates.read(date) if date else None
    subject = fields.line(valid(first(values, "subject")))
    status = first(values, "status").lower()
    if is_ours:
        sender = "".join((_person(first(values, "email")) or ())[1:])
        body = _text(first(values, "body"), is_ours=True)
        ours = Message(sender, subject, body, received_at=at, external_id=id)
        held[id].extend([] if status in _DISCARDED else [replace(ours, outgoing=True, past=True)])
    elif is_part:
        held[id].append(_question(values, subject, status, at, own))
    else:
        question = _question(values, subject, status, at, own)
        if id and row.entries and status not in _DISCARDED and question.skip not in _NO_PERSON:
            yield from threads.in_order(_with_entries(question, row, dates))
        else:
            yield question
    if date and at is None and date.lower() not in _EMPTY:
        unread = f"was taken without its date, `{one_line(date, 40)}`. Write dates as 2026-01-31."
        yield Problem("warning", "", row.line, f"{row.place} {unread}")


def document(row: ExportRow, columns: Columns, dates: Dates, file: str) -> Iterator[Document]:
    """A row's document, if it has a body. The cells that no field takes are its metadata."""
    if "body" not in (values := columns.values(row)):
        return
    try:
        at = dates.read(values["date"][0]) if "date" in values else None
    except Ambiguous:
        at = None  # A document is as good without one.
    best = (names[0] for names in columns.find(tuple(row.cells)).values())
    # A column called `subject` is kept, because it tells a table of mails from one of shops.
    used = {name for name in best if name.strip().lower() != "subject"}
    metadata = {valid(n): valid(cell) for n, cell in row.cells.items() if cell and n not in used}
    id = _id(values) or f"{file} {row.place}"
    title = fields.line(valid(first(values, "subject"))) or id
    yield Document(id, title, _body(values), _link(values), at, metadata)


def _question(
    values: Values, subject: str, status: str, at: float | None, own: Collection[str]
) -> Message:
    name, sender = _customer(values)
    skip = skipping.by_sender(sender, subject, own)
    reply = "" if status in _UNANSWERED or skip in _NO_PERSON else _reply(values)
    finished = f"already {status} in the export" if status in _FINISHED and not reply else ""
    return Message(
        sender=sender,
        sender_name=name,
        subject=subject,
        body=_body(values),
        received_at=at,
        priority=_PRIORITY.get(first(values, "priority").lower(), "normal"),
        external_id=_id(values),
        link=_link(values),
        skip=Skip.CLOSED if finished else skip,
        skip_detail=finished,
        past=bool(reply),
        resolution=reply,
    )


def _with_entries(question: Message, row: ExportRow, dates: Dates) -> list[Message]:
    """The record's own text is usually one of the nested messages too."""
    found, is_listed, own_words = list[Message](), False, question.body.split()
    for entry in row.entries:
        at = dates.read(entry.date) if entry.date else None
        if not is_listed and any(_text(each).split() == own_words for each in entry.texts):
            is_listed = True
            found.append(replace(question, received_at=at or question.received_at))
            continue
        body = _text(entry.texts[0], is_ours=entry.is_ours)
        said = replace(question, body=body, received_at=at, resolution="")
        ours = replace(said, sender="", sender_name="", skip=None, outgoing=True, past=True)
        found.append(ours if entry.is_ours else said)
    return found if is_listed else [question, *found]


def _reply(values: Values) -> str:
    """A column such as Resolution may hold only a date, or a label such as `Won't fix`."""
    for cell in values.get("reply", ()):
        # One Chinese or Japanese character says about as much as three letters.
        letters = sum(3 if each > "\u2e7f" else 1 for each in cell[:200] if each.isalpha())
        if (
            letters > 20
            or (letters > 10 and cell.count(" ") > 2)
            or (letters > 1 and cell.endswith((".", "!", "?", "。")))
        ):
            return _text(cell, is_ours=True)
    return ""


def _body(values: Values) -> str:
    return _text(first(values, "body"))


def _text(body: str, *, is_ours: bool = False) -> str:
    """A customer may paste in some HTML, but in a reply it is the work of a help desk's editor."""
    if len(body) > MAX_TEXT:
        raise BadInput(text.TOO_LONG)
    body = valid(body).replace("\r\n", "\n").replace("_x000D_\n", "\n")  # That is Excel's CR.
    is_document = _HTML.match(body) and body.endswith(">")
    is_fragment = is_ours and len(_HTML_BREAK.findall(body)) > 1
    return html.to_text(body) if is_document or is_fragment else body


def _id(values: Values) -> str:
    id = HIDDEN.sub("", fields.line(first(values, "id")))[:MAX_ID]
    id = re.sub(r"^(\d+)[.,]0$", r"\1", id)  # A spreadsheet took it for a quantity.
    return "" if id.lower() in _EMPTY else id


def _link(values: Values) -> str:
    link = first(values, "link")
    return link if re.fullmatch(r"https?://\S{1,2000}", link) and not HIDDEN.search(link) else ""


def _customer(values: Values) -> tuple[str, str]:
    """Name and address. A column such as `Requester` may hold either, or both."""
    addresses, names = (
        [fields.line(valid(cell)) for cell in values.get(field, []) if cell.lower() not in _EMPTY]
        for field in ("email", "name")
    )
    person = next(filter(None, map(_person, addresses or names)), None)
    if addresses and not person:
        raise BadInput(f"has `{one_line(addresses[0], 60)}`, which is not an address. Correct it.")
    beside, address = person or ("", "")
    return next((n for n in names if not _person(n) and not n.isdigit()), beside), address


def _person(cell: str) -> tuple[str, str] | None:
    # Without brackets, `jo doe@example.com` may be a slip, and doe@example.com a stranger.
    if "@" not in cell or ("<" not in cell and " " in cell.partition("@")[0]):
        return None
    people = fields.people(cell.removeprefix("mailto:"))
    return people[0] if people and people[0][1] in cell else None
