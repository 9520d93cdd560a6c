"""What an agent can look up for a colleague: its documents by date and field, and the queue."""

import re
from dataclasses import asdict, dataclass, field, replace

from engine.agents import queue_report
from engine.agents.deciding import parse
from engine.agents.job import Job
from engine.agents.wiring import Operation
from engine.domain.knowledge import Passage
from engine.knowledge.listing import Entry, Wanted, read_date
from engine.language.words import COMMON, words
from engine.models.request import Request, object_schema
from engine.sources.texts import day
from engine.text import Json, dumps, one_line, plural
from engine.workspace.models import Agent

MAX_LISTED = 20
MAX_READ = 150_000  # Characters of one document.

LIST = Operation(
    "lookup",
    "list_documents",
    "List your documents and records by date or by a field, such as the newest call or open deals.",
)
READ = Operation("lookup", "read_document", "Read the whole of one that was listed or found.")
QUEUE = Operation("lookup", "queue", "See which tickets wait for a person, failed or are snoozed.")

_TEXT = {"type": "string"}
_WANTED = object_schema(
    words=_TEXT | {"description": "One or two words from its title or its kind"},
    field=_TEXT | {"description": "A field that it must have"},
    value=_TEXT | {"description": "What that field must contain"},
    since=_TEXT | {"description": "The first day, as YYYY-MM-DD"},
    until=_TEXT | {"description": "The last day, as YYYY-MM-DD"},
    sort_by=_TEXT | {"description": "A field to sort by, in place of the date"},
    ascending={"type": "boolean", "description": "The oldest or the smallest comes first"},
)
_BY_DATE = re.compile(
    r"\b(?:(?P<newest>last|latest|newest|most recent)|first|earliest|oldest)\s+([\w' &-]{1,80})",
    re.I,
)
_ANY_KIND = {"call", "meeting", "note", "notes", "document", "record", "transcript", "file"}
_PERIODS = {"day", "night", "week", "month", "quarter", "year", "time"}
_MANNER = {"briefly", "quickly", "concisely", "shortly", "simply", "fully", "asap", "pls"}


@dataclass
class Lookups:
    """Those of one agent in one job. They only read, so they pass no gate."""

    job: Job
    agent: Agent
    listed: list[Entry] = field(default_factory=list)

    @property
    def offered(self) -> list[Operation]:
        return [LIST, READ, *([QUEUE] if self.job.sees_queue else [])]

    async def named_by_date(self, question: str) -> Passage | None:
        """The document that a question calls the last or the first of its kind, whole."""
        if not (found := _BY_DATE.search(question)) or not (said := _kind(found[2])):
            return None
        # "Discovery with Acme" is a discovery call, though its title does not say so.
        specific = [word for word in said if word not in _ANY_KIND]
        wanted = Wanted(" ".join(specific or said), until=day(self.job.now))
        entries = await self._list(replace(wanted, ascending=not found["newest"]))
        return await self._read(entries[0].source, entries[0].id) if entries else None

    async def perform(
        self, operation: Operation, inputs: dict[str, str], passages: list[Passage]
    ) -> str:
        """Returns the result in words for the model. A document that is read joins `passages`."""
        if operation is QUEUE:
            return await queue_report.look(self.job)
        if operation is LIST:
            return _listing(await self._list(await self._wanted(inputs)))
        known = {each.name: (each.source, each.id) for each in self.listed}
        known |= {f"{p.source}: {p.document}": (p.source, p.document) for p in passages}
        if not known:
            return f"There is nothing to read yet. Run {LIST.name} first."
        schema = object_schema(document={"type": "string", "enum": list(known)})
        chosen = await self._arguments(READ, schema, inputs)
        if not (whole := await self._read(*known[chosen["document"]])):
            return "That document is gone."
        passages += [whole] * (whole not in passages)
        return f"It is now passage [{passages.index(whole) + 1}]."

    async def _wanted(self, inputs: dict[str, str]) -> Wanted:
        arguments = await self._arguments(LIST, _WANTED, inputs)
        for name in ("since", "until"):
            at = read_date(arguments[name])
            arguments[name] = "" if at is None else day(at)
        return Wanted(**arguments)

    async def _arguments(self, operation: Operation, schema: Json, inputs: dict[str, str]) -> Json:
        asked = f"Give the arguments for this, empty where not needed: {operation.description}"
        request = Request("arguments", instructions=asked, inputs=inputs, schema=schema)
        answer = await self.job.ask(self.agent, request, f"arguments for {operation.slug}")
        return parse(answer.text, schema, "input")

    async def _list(self, wanted: Wanted) -> list[Entry]:
        job = self.job
        with job.trace.span("search", LIST.slug) as span:
            span.prompt = dumps(asdict(wanted))
            found = await job.toolkit.knowledge.list_for_agent(
                self.agent, wanted, for_ticket=job.ticket is not None
            )
            self.listed += found[:MAX_LISTED]
            shown = [Passage(e.source, e.id, e.title, _line(e)) for e in found[:MAX_LISTED]]
            span.detail = {"passages": shown}
        return found

    async def _read(self, source: str, document_id: str) -> Passage | None:
        with self.job.trace.span("search", READ.slug) as span:
            span.prompt = f"{source}: {document_id}"
            if not (document := await self.job.toolkit.knowledge.document(source, document_id)):
                return None
            cut = "\n[The rest is left out.]" if len(document.text) > MAX_READ else ""
            days = (e.day for e in self.listed if (e.source, e.id) == (source, document_id))
            title = ", ".join(filter(None, [document.title, next(days, "")]))
            text = document.text[:MAX_READ].strip() + cut
            whole = Passage(source, document_id, title, text, document.link)
            span.detail = {"passages": [whole]}
        self.job.passages += [whole] * (whole not in self.job.passages)
        return whole


def _kind(phrase: str) -> list[str]:
    """The words that name a document, without what the question goes on to ask about it."""
    said = []
    for word in words(phrase):
        if word in _PERIODS:
            return []
        if word not in COMMON and word not in _MANNER:
            said.append(word)
        elif word not in ("with", "for", "from", "the", "s"):
            break
    return said


def _listing(entries: list[Entry]) -> str:
    first = f" These are the first {MAX_LISTED}." if len(entries) > MAX_LISTED else ""
    rows = (f"{each.name} | {each.title} | {_line(each)}" for each in entries[:MAX_LISTED])
    return "\n".join([f"Found {plural(len(entries), 'document')}.{first}", *rows])


def _line(entry: Entry) -> str:
    fields = "; ".join(f"{name}: {one_line(value, 60)}" for name, value in entry.fields.items())
    return one_line(f"{entry.day or 'no date'} | {fields}".strip(" |"), 400)
