"""Finding passages, for a person or for an agent."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.context import Context
from engine.domain.answer import Match
from engine.domain.knowledge import OBJECT, Document, Passage
from engine.knowledge import candidates, listing
from engine.knowledge.choosing import RIVALS
from engine.knowledge.listing import Entry, Wanted
from engine.knowledge.query import Part, parts
from engine.knowledge.ranking import Hit, Ranking, merge, rank
from engine.knowledge.versions import scratch_copy, stamp
from engine.locks import Locks
from engine.mail.mailboxes import Mailboxes
from engine.models.search.live import SearchModel
from engine.policy.grants import granted
from engine.sources.connector import is_local
from engine.sources.sync import Syncs
from engine.store import documents, passages
from engine.store.db import Store
from engine.workspace.models import Agent
from engine.workspace.version import Workspace

if TYPE_CHECKING:  # These import numpy, which a search on keywords can do without.
    from engine.knowledge.examples import Examples
    from engine.knowledge.vectors import PassageVectors
    from engine.models.search.encoders import MeaningEncoder, Vectors

Slugs = Sequence[str] | None  # Of sources or of object types. None stands for all.

LIKELIEST = 3  # Answers that their examples alone can bring into a ranking.


@dataclass(frozen=True, slots=True)
class _Scope:
    knowledge: Knowledge
    sources: Slugs
    object_types: Slugs
    references: Sequence[str] = ()  # The sources of skills' reference files.


@dataclass(frozen=True, slots=True)
class _Query:
    parts: list[Part]
    model: MeaningEncoder | None
    vectors: Vectors | None
    limit: int
    with_mail: bool


class Knowledge:
    def __init__(
        self, context: Context, syncs: Syncs, mailboxes: Mailboxes, lender: Store | None = None
    ) -> None:
        self._context, self._syncs, self._mailboxes = context, syncs, mailboxes
        self.model, self._lender = SearchModel(context.config), lender
        self._indexed: Workspace | None = None
        self._copies: dict[str, Knowledge] = {}  # Of other versions, by their stamps.
        self._indexing, self._copying = asyncio.Lock(), asyncio.Lock()

    async def search(
        self, query: str, *, sources: Slugs = None, object_types: Slugs = None, limit: int = 3
    ) -> list[Passage]:
        """The best passages for any text."""
        scope = _Scope(self, sources, object_types)
        rankings = await self._rank(query, [scope], limit=limit, with_mail=True)
        return [hit.passage for hit in merge(rankings, limit)]

    async def search_for_agent(
        self, workspace: Workspace, agent: Agent, query: str, *, for_ticket: bool, objects: bool
    ) -> list[Ranking]:
        """In the agent's own sources. What no version holds, such as a wiki, is read as it is."""
        wired, types = agent.connector_sources, agent.object_types if objects else []
        scopes = [_Scope(self, wired, types)]
        if (copy := await self._of_version(workspace)) is not self:
            own = [s for s in workspace.sources.values() if wired is None or s.slug in wired]
            copied = [s.slug for s in own if is_local(s) and granted(copy._context, s)]
            rest = [source.slug for source in own if source.slug not in copied]
            scopes = [_Scope(copy, copied, types), _Scope(self, rest, [])]
        # Mail and tickets inform a ticket only if a person has named their source.
        return await self._rank(query, scopes, with_mail=wired is not None or not for_ticket)

    async def list_for_agent(
        self, agent: Agent, wanted: Wanted, *, for_ticket: bool
    ) -> list[Entry]:
        """Among its own documents and records. For a ticket, nobody's mail is listed."""
        workspace, own = await self._indexed_workspace(), self._mailboxes.own_addresses()
        slugs = _slugs(workspace, agent.connector_sources, agent.object_types)
        read = self._context.store.read
        found = await read(candidates.entries, workspace, slugs, with_mail=not for_ticket, own=own)
        return await asyncio.to_thread(listing.choose, found, wanted)

    async def document(self, source: str, document_id: str) -> Document | None:
        return await self._context.store.read(documents.find, source, document_id)

    async def search_references(
        self, workspace: Workspace, sources: Sequence[str], query: str, limit: int
    ) -> list[Ranking]:
        scope = _Scope(await self._of_version(workspace), [], [], sources)
        return await self._rank(query, [scope], limit=limit, with_mail=False)

    async def answers(self) -> list[Passage]:
        """All the answers in the knowledge."""
        slugs = _slugs(await self._indexed_workspace(), None, [])
        return [a for a in await self._context.store.read(passages.answers) if a.source in slugs]

    async def index(self) -> None:
        """Have the search model read all that is new, so that no search has to wait for it."""
        if model := await self.model.load():
            for slug in _slugs(await self._indexed_workspace(), None, None):
                await self._vectors.complete(model, slug)

    @cached_property
    def _vectors(self) -> PassageVectors:
        from engine.knowledge.vectors import PassageVectors

        return PassageVectors(self._context, self._lender)

    @cached_property
    def _examples(self) -> Examples:
        from engine.knowledge.examples import Examples

        return Examples(self._context.store)

    async def _rank(
        self, text: str, scopes: list[_Scope], *, limit: int = 0, with_mail: bool
    ) -> list[Ranking]:
        asked, model = await asyncio.to_thread(lambda: (parts(text), self.model.load_now()))
        texts = [part.text for part in asked]
        vectors = await asyncio.to_thread(model.encode, texts) if model else None
        query = _Query(asked, model, vectors, max(limit, RIVALS), with_mail)
        hits: list[list[Hit]] = [[] for _ in asked]
        answers: list[Passage] = []
        for scope in scopes:
            more_hits, more_answers = await scope.knowledge._collect(query, scope)
            hits = [some + more for some, more in zip(hits, more_hits, strict=True)]
            answers += more_answers
        if answers:
            matches = await self._examples.match(model, answers, texts, vectors)
            hits = [_matched(*each, answers) for each in zip(hits, matches, strict=True)]
        is_multilingual = bool(model and model.is_multilingual)
        return [
            rank(part, found, by_meaning=bool(model), is_multilingual=is_multilingual)
            for part, found in zip(asked, hits, strict=True)
        ]

    async def _collect(self, query: _Query, scope: _Scope) -> tuple[list[list[Hit]], list[Passage]]:
        """The hits for each part, and all the answers within the scope."""
        workspace, read = await self._indexed_workspace(), self._context.store.read
        slugs = [*_slugs(workspace, scope.sources, scope.object_types), *scope.references]
        own = self._mailboxes.own_addresses()
        all_mail = await read(candidates.mail_sources, workspace, slugs, own)
        slugs = [slug for slug in slugs if query.with_mail or slug not in all_mail]
        similar = []
        if query.model and query.vectors is not None:
            similar = await self._vectors.compare(query.model, slugs, query.vectors)
        hits = await read(
            candidates.collect,
            workspace,
            slugs,
            [(part.text, similar[at] if similar else None) for at, part in enumerate(query.parts)],
            query.limit,
            with_mail=query.with_mail,
            all_mail=all_mail,
            own=own,
        )
        return hits, [each for each in await read(passages.answers) if each.source in slugs]

    async def _indexed_workspace(self) -> Workspace:
        """Each version's local documents and records are indexed before its first search."""
        async with self._indexing:
            if (workspace := await self._syncs.live_workspace()) is not self._indexed:
                for source in workspace.sources.values():
                    if source.enabled and is_local(source) and not source.inbox:
                        await self._syncs.refresh(source)
                self._indexed = workspace
        return workspace

    async def _of_version(self, workspace: Workspace) -> Knowledge:
        """A version whose documents differ from the live ones gets an index of its own."""
        live = self._context.workspace
        if workspace is live or stamp(workspace) == stamp(live):
            return self
        async with self._copying:
            if (key := stamp(workspace)) not in self._copies:
                copy = await scratch_copy(self._context, workspace)
                syncs = Syncs(copy, Locks(copy.store.folder), self._mailboxes)
                self._copies[key] = Knowledge(copy, syncs, self._mailboxes, self._context.store)
        return self._copies[key]


def _matched(hits: list[Hit], matches: list[Match], answers: list[Passage]) -> list[Hit]:
    """Tell each answer among the hits how its examples fit, and add the likeliest that is not."""
    by_answer, found = {each.answer: each for each in matches}, {h.passage.answer for h in hits}
    added = {each.answer for each in matches[:LIKELIEST]} - found
    hits = [*hits, *(Hit(each) for each in answers if each.answer in added)]
    return [replace(hit, match=by_answer.get(hit.passage.answer)) for hit in hits]


def _slugs(workspace: Workspace, sources: Slugs, object_types: Slugs) -> list[str]:
    slugs = [
        slug
        for slug, source in workspace.sources.items()
        if source.enabled and not source.inbox and (sources is None or slug in sources)
    ]
    types = (each for each in workspace.objects if object_types is None or each in object_types)
    return slugs + [OBJECT + each for each in types]
