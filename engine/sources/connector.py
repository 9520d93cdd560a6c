"""What a connector is: a module in `connectors/` whose `pull(job)` yields batches.

    class Settings(Model):  # The keys of the source's `config:`.
        channel: str

    async def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
        yield Batch(documents=[...], cursor={"after": "..."})

Each batch is stored whole, cursor included, or not at all. To fail, raise a `VocionError` that
names the cure: earlier batches stay, nothing is deleted, and the next sync gets the last cursor.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from pydantic import ValidationError

from engine.context import Context
from engine.domain.knowledge import Document
from engine.domain.message import Message
from engine.domain.place import Place, Where
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.mail.mailboxes import Mailboxes
from engine.store import origins
from engine.store.last_messages import LastMessage
from engine.text import Json, digest
from engine.workspace.models import Model, Source

S = TypeVar("S", bound=Model)

# When a kind syncs by itself: `local` when its files change, `mailbox` when its mail changes if
# it is an inbox, and `service` only on the source's `schedule`.
KINDS: dict[str, Literal["local", "mailbox", "service"]] = {
    "local-files": "local",
    "file-import": "local",
    "gmail": "mailbox",
    "imap": "mailbox",
    "drive": "service",
    "ga4": "service",
    "google-ads": "service",
    "google-calendar": "service",
    "granola": "service",
    "hubspot": "service",
    "jira": "service",
    "s3": "service",
    "slack": "service",
    "strapi": "service",
    "web": "service",
    "zoom": "service",
}


@dataclass(frozen=True, slots=True)
class Batch:
    """A few hundred records at most. Quick successive batches share one transaction.

    An *origin* is the thing that is fetched whole or skipped whole, such as a file. A document
    is its own origin, unless its batch names one.
    """

    documents: Sequence[Document] = ()  # Added, or replaced by id.
    messages: Sequence[Message] = ()  # For the source's `inbox` agent. Repeats add nothing.
    # A ticket's `external_id` → why its record needs no reply any more, or "" while it is open.
    statuses: Mapping[str, str] = field(default_factory=dict)
    placed: Sequence[tuple[Message, Place]] = ()  # Where these messages lie in the mailbox.
    # A support folder → the id of each watched place that was looked for → where it is now.
    whereabouts: Mapping[str, Mapping[str, Where]] = field(default_factory=dict)
    deleted: Sequence[str] = ()  # Ids of documents that are gone.
    problems: Sequence[Problem] = ()  # Rows that could not be read. They stop nothing.
    cursor: Json | None = None  # Replaces `job.cursor` for the next sync. None leaves it.
    origin: str = ""  # The file that these documents and problems came from.
    stamps: Mapping[str, str] = field(default_factory=dict)  # Origin, now read whole → its version.
    kept: Sequence[str] = ()  # Origins that still exist but were not read again.
    last_message: LastMessage | None = None  # Of the file `origin`. See `files/half_written.py`.
    complete: bool = False  # All that exists was yielded or kept: the rest is deleted at the end.


@dataclass(frozen=True, slots=True)
class SyncJob(Generic[S]):
    """One sync of one source. With `source.inbox` yield messages, and otherwise documents."""

    context: Context
    mailboxes: Mailboxes
    source: Source
    settings: S
    # The cursor is empty at first, after the source's file has changed, and for a full sync.
    cursor: Json = field(default_factory=dict)
    thorough: bool = False  # Spare no request, because something has changed or a live send waits.
    newest_first: bool = False  # For a preview, which may stop early.

    async def unchanged(self, stamps: Mapping[str, str]) -> set[str]:
        """The origins that were last read at these very versions. Yield them as `kept`."""
        return await self.context.store.read(origins.unchanged, self.source.slug, stamps)


class ConnectorModule(Protocol):
    """Its settings have been validated, and its access accepted, before it is called."""

    Settings: type[Model]

    def pull(self, job: SyncJob[Any]) -> AsyncIterator[Batch]:
        """An async generator. It runs on the event loop, so slow reading goes to a thread."""

    def fingerprint(self, job: SyncJob[Any]) -> str:
        """For local kinds: a value that changes with the files. A thread calls it, and often."""


def load(kind: str) -> ConnectorModule:
    if kind not in KINDS:
        raise BadInput(f"unknown kind {kind!r}. Use one of: {', '.join(KINDS)}.")
    module = import_module(f"engine.sources.connectors.{kind.replace('-', '_')}")
    return cast(ConnectorModule, module)


def is_local(source: Source) -> bool:
    return KINDS.get(source.kind) == "local"


def settings(source: Source) -> Model:
    """A source's `config`, as its connector's `Settings`."""
    try:
        return load(source.kind).Settings.model_validate(source.config)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, ['config', *each['loc']]))}: "
            + each["msg"].removeprefix("Value error, ")
            for each in error.errors()
        )
        raise BadInput(f"{source.file}: {'; '.join(faults)}") from None


def settings_hash(source: Source) -> str:
    """A cursor and the stamps of origins mean nothing once this has changed."""
    return digest(source.kind, repr(source.config), source.inbox)
