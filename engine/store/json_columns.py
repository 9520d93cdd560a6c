"""Every column that holds JSON, with the type that it must decode into."""

from typing import NamedTuple, TypedDict

from engine.domain.call import ProposedCall
from engine.domain.chat import Citation
from engine.domain.evidence import Evidence
from engine.domain.flag import Flag
from engine.domain.mail import Thread
from engine.domain.review import Fields
from engine.domain.run import Plan, Progress
from engine.domain.trace import Span, ToolState
from engine.domain.tuning import TunedEdit
from engine.store.model_cache import CachedAnswer


class JsonColumn(NamedTuple):
    table: str
    column: str
    kind: object
    rows: str = "TRUE"  # The condition for the rows that hold JSON.
    key: str = "rowid"


class _SourceDescription(TypedDict):
    name: str
    kind: str
    inbox: str | None
    schedule: str | None
    enabled: bool


class _StoredToolReport(TypedDict):
    name: str
    state: ToolState
    text: str


JSON_COLUMNS = (
    JsonColumn("audit", "data", dict),
    JsonColumn("calls", "input", dict),
    JsonColumn("calls", "result", dict),
    JsonColumn("chat_turns", "actions", list[_StoredToolReport]),
    JsonColumn("chat_turns", "citations", list[Citation]),
    JsonColumn("chat_turns", "flags", list[Flag]),
    JsonColumn("document_texts", "metadata", dict),
    JsonColumn("messages", "attachments", list[str]),
    JsonColumn("messages", "parents", list[str]),
    JsonColumn("messages", "readers", list[str]),
    JsonColumn("model_cache", "answer", CachedAnswer),
    JsonColumn("revisions", "calls", list[ProposedCall]),
    JsonColumn("revisions", "edit", dict),
    JsonColumn("revisions", "evidence", list[Evidence]),
    JsonColumn("revisions", "flags", list[Flag]),
    JsonColumn("runs", "plan", Plan),
    JsonColumn("runs", "progress", Progress),
    JsonColumn("sources", "about", _SourceDescription, rows="slug NOT LIKE '%:%'"),
    JsonColumn("sources", "cursor", dict),
    JsonColumn("stray_mails", "recipients", list[str], key="key"),
    JsonColumn("tickets", "copied", list[str]),
    JsonColumn("tickets", "written_to", list[str]),
    JsonColumn("tickets", "labels", dict[str, str]),
    JsonColumn("tickets", "thread", Thread),
    JsonColumn("traces", "spans", list[Span]),
    JsonColumn("tuned_edits", "edit", TunedEdit),
    JsonColumn("typing", "fields", Fields),
    JsonColumn("versions", "files", dict[str, str]),
)
