"""What a connector is: a module in `connectors/` whose `pull(job)` yields batches.

    class Settings(Model):  # The keys of the source's `config:`.
        channel: str

    async def pull(job: Job[Settings]) -> AsyncIterator[Batch]:
        yield Batch(documents=[...], cursor={"after": "..."})

Each batch is stored whole, cursor included, or not at all. To fail, raise a `VocionError` that
names the cure: earlier batches stay, nothing is deleted, and the next sync gets the last cursor.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from engine.context import Engine
from engine.errors import BadInput
from engine.records import Document, Message, Problem
from engine.store.db import Db
from engine.text import Json, dumps
from engine.workspace.models import Model, Source

S = TypeVar("S", bound=Model)

# When a kind syncs by itself: `local` when its files change, `mailbox` once a minute if it is an
# inbox, and `service` only on the source's `schedule`.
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
    deleted: Sequence[str] = ()  # Ids of documents that are gone.
    problems: Sequence[Problem] = ()  # Rows that could not be read. They stop nothing.
    cursor: Json | None = None  # Replaces `job.cursor` for the next sync. None leaves it.
    origin: str = ""  # The file that these documents and problems came from.
    stamps: Mapping[str, str] = field(default_factory=dict)  # Origin, now read whole → its version.
    kept: Sequence[str] = ()  # Origins that still exist but were not read again.
    complete: bool = False  # All that exists was yielded or kept: the rest is deleted at the end.


@dataclass(frozen=True, slots=True)
class Job(Generic[S]):
    """One sync of one source. With `source.inbox` yield messages, and otherwise documents."""

    engine: Engine
    source: Source
    settings: S
    cursor: Json  # Empty at first, after the source's file changed, and for a full sync.
    thorough: bool = False  # Spare no request, because a live send waits for this sync.
    newest_first: bool = False  # For a preview, which may stop early.

    async def unchanged(self, stamps: Mapping[str, str]) -> set[str]:
        """The origins that were last read at these very versions. Yield them as `kept`."""

        def read(db: Db) -> set[str]:
            rows = db.execute(
                "SELECT origin FROM json_each(?) AS now CROSS JOIN origins"
                " ON source = ? AND origin = now.key AND stamp = now.value",
                (dumps(dict(stamps)), self.source.slug),
            )
            return {origin for (origin,) in rows}

        return await self.engine.store.read(read)


class Connector(Protocol):
    """The runner has validated the settings and checked `gate.grants` before it calls these."""

    Settings: type[Model]

    def pull(self, job: Job[Any]) -> AsyncIterator[Batch]:
        """An async generator. It runs on the event loop, so slow reading goes to a thread."""


class LocalConnector(Connector, Protocol):
    def fingerprint(self, job: Job[Any]) -> str:
        """A cheap value that changes when the files do. It is called in a thread, and often."""


def load(kind: str) -> Connector:
    if kind not in KINDS:
        raise BadInput(f"unknown kind {kind!r}. Use one of: {', '.join(KINDS)}.")
    return cast(Connector, import_module(f"engine.sources.connectors.{kind.replace('-', '_')}"))
