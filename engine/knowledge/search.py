"""Finding passages, for a person or for an agent."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from engine.context import Context
from engine.domain.knowledge import OBJECT, Passage
from engine.knowledge import correspondence
from engine.knowledge.correspondence import Correspondence
from engine.knowledge.query import expression
from engine.knowledge.versions import scratch_copy, stamp
from engine.locks import Locks
from engine.mail.mailboxes import Mailboxes
from engine.models.search.live import SearchModel
from engine.policy.grants import granted
from engine.sources.connector import is_local
from engine.sources.sync import Syncs
from engine.store import documents, passages
from engine.store.rows import Db
from engine.workspace.models import Agent, Source
from engine.workspace.version import Workspace

Scope = Sequence[str] | None  # The slugs of sources or of object types. None stands for all.


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    correspondence: Correspondence | None  # Set if the passage is from a mail or a ticket.


class Knowledge:
    def __init__(self, context: Context, syncs: Syncs, mailboxes: Mailboxes) -> None:
        self._context, self._syncs, self._mailboxes = context, syncs, mailboxes
        self.model = SearchModel(context.config)
        self._indexed: Workspace | None = None
        self._copies: dict[str, Knowledge] = {}  # Of other versions, by their stamps.
        self._indexing, self._copying = asyncio.Lock(), asyncio.Lock()

    async def search(
        self, query: str, *, sources: Scope = None, object_types: Scope = None, limit: int = 3
    ) -> list[Passage]:
        """The best passages for any text."""
        slugs = _slugs(await self._indexed_workspace(), sources, object_types)
        read = self._context.store.read
        return await read(lambda db: passages.search(db, expression(query), slugs, limit))

    async def search_for_agent(
        self, workspace: Workspace, agent: Agent, query: str, limit: int, *, for_ticket: bool
    ) -> list[Hit]:
        """In the agent's own sources. What no version holds, such as a wiki, is read as it is."""
        wired, types, live = agent.connector_sources, agent.object_types, self._context.workspace
        # Mail and tickets inform a ticket only if a person has named their source.
        with_mail = wired is not None or not for_ticket

        async def find(knowledge: Knowledge, sources: Scope, object_types: Scope) -> list[Hit]:
            indexed, own = await knowledge._indexed_workspace(), self._mailboxes.own_addresses()
            slugs, read = _slugs(indexed, sources, object_types), knowledge._context.store.read
            return await read(_hits, indexed, slugs, query, limit, with_mail, own)

        if workspace is live or stamp(workspace) == stamp(live):
            return await find(self, wired, types)
        copy = await self._copy(workspace)
        own = [s for s in workspace.sources.values() if wired is None or s.slug in wired]
        copied = [s.slug for s in own if is_local(s) and granted(copy._context, s)]
        rest = [source.slug for source in own if source.slug not in copied]
        hits = await find(copy, copied, types) + await find(self, rest, [])
        return sorted(hits, key=lambda hit: -hit.passage.score)[:limit]

    async def _indexed_workspace(self) -> Workspace:
        """Each version's local documents and records are indexed before its first search."""
        async with self._indexing:
            if (workspace := await self._syncs.live_workspace()) is not self._indexed:
                for source in workspace.sources.values():
                    if source.enabled and is_local(source) and not source.inbox:
                        await self._syncs.refresh(source)
                self._indexed = workspace
        return workspace

    async def _copy(self, workspace: Workspace) -> "Knowledge":
        async with self._copying:
            if (key := stamp(workspace)) not in self._copies:
                copy = await scratch_copy(self._context, workspace)
                syncs = Syncs(copy, Locks(copy.store.folder), self._mailboxes)
                self._copies[key] = Knowledge(copy, syncs, self._mailboxes)
        return self._copies[key]


def _hits(
    db: Db,
    workspace: Workspace,
    slugs: list[str],
    query: str,
    limit: int,
    with_mail: bool,
    own: Collection[str],
) -> list[Hit]:
    """Tell which of the best passages are from mail or tickets, or leave those out."""

    @cache
    def is_all_mail(slug: str) -> bool:
        return slug in workspace.sources and _is_all_mail(db, workspace.sources[slug], own)

    @cache
    def judge(slug: str, document_id: str) -> Correspondence | None:
        if (source := workspace.sources.get(slug)) is None:  # It is an object record.
            return None
        if (document := documents.find(db, slug, document_id)) is None:
            return Correspondence()  # A sync has just removed it, so nobody can tell.
        known = correspondence.of(source, document, own)
        return known or (Correspondence() if is_all_mail(slug) else None)

    slugs = [slug for slug in slugs if with_mail or not is_all_mail(slug)]
    match, asked = expression(query), limit
    while True:  # Mail in a folder of knowledge must not crowd out the knowledge.
        found = passages.search(db, match, slugs, asked)
        hits = (Hit(each, judge(each.source, each.document)) for each in found)
        kept = list(islice((hit for hit in hits if with_mail or not hit.correspondence), limit))
        if len(kept) == limit or len(found) < asked:
            return kept
        asked *= 10


def _is_all_mail(db: Db, source: Source, own: Collection[str]) -> bool:
    """An export's rows are all tickets if its first ones are, even a row that names nobody."""
    if source.kind != "file-import":
        return correspondence.is_mail_source(source)
    return any(correspondence.of(source, row, own) for row in documents.first(db, source.slug, 30))


def _slugs(workspace: Workspace, sources: Scope, object_types: Scope) -> list[str]:
    slugs = [
        slug
        for slug, source in workspace.sources.items()
        if source.enabled and not source.inbox and (sources is None or slug in sources)
    ]
    types = (each for each in workspace.objects if object_types is None or each in object_types)
    return slugs + [OBJECT + each for each in types]
