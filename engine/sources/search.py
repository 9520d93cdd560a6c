"""Finding passages, ranked by BM25."""

import asyncio
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from engine.context import Engine
from engine.records import Document, Passage
from engine.sources import correspondence, terms
from engine.sources.catalog import OBJECT, Catalog
from engine.sources.correspondence import Correspondence
from engine.sources.index import SOURCE_SHIFT
from engine.sources.runner import is_local
from engine.sources.sync import refresh
from engine.store.db import Db
from engine.text import dumps
from engine.workspace.models import Source
from engine.workspace.version import Workspace

# Only the best scores are joined to their text. Ties go by name, never by the order of indexing.
_FIND = f"""
WITH hits AS MATERIALIZED (
    SELECT rowid AS id, bm25(passage_terms, 2, 1, 1) AS cost FROM passage_terms
    WHERE passage_terms MATCH :match AND rowid >> {SOURCE_SHIFT} IN
        (SELECT id FROM sources WHERE slug IN (SELECT value FROM json_each(:sources)))
), best AS (
    SELECT hits.id, source, name, cost FROM hits
    CROSS JOIN passages USING (id) CROSS JOIN documents ON documents.id = document
    WHERE cost <= (SELECT max(cost) FROM (SELECT cost FROM hits ORDER BY cost LIMIT :limit))
    ORDER BY cost, source, name, hits.id LIMIT :limit
)
SELECT source, name, passages.title, passages.text, link, -cost FROM best
CROSS JOIN passages USING (id) CROSS JOIN document_texts ON document_texts.id = document
ORDER BY cost, source, name, best.id
"""


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    correspondence: Correspondence | None  # Set if the passage is from a mail or a ticket.


class _Knowledge:
    """Indexes each workspace version's local documents and records before its first search."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = asyncio.Lock()
        self._indexed: Workspace | None = None

    async def ready(self, workspace: Workspace) -> None:
        async with self._lock:
            if self._indexed is not workspace:
                await self._engine.part(Catalog).follow(workspace)
                for source in workspace.sources.values():
                    if source.enabled and is_local(source) and not source.inbox:
                        await refresh(self._engine, source)
                self._indexed = workspace


async def search(
    engine: Engine,
    query: str,
    *,
    sources: Sequence[str] | None = None,
    object_types: Sequence[str] | None = None,
    limit: int = 3,
) -> list[Passage]:
    """The best passages for any text. None means every document source, or every object type."""
    workspace = engine.workspace
    await engine.part(_Knowledge).ready(workspace)
    return await engine.store.read(_find, query, _slugs(workspace, sources, object_types), limit)


async def search_for_agent(
    engine: Engine,
    query: str,
    *,
    sources: Sequence[str] | None,
    object_types: Sequence[str],
    limit: int,
    with_mail: bool,
    own: Collection[str],
) -> list[Hit]:
    """Like `search`, but it tells which passages are from mail or tickets, or leaves those out."""
    workspace = engine.workspace
    await engine.part(_Knowledge).ready(workspace)

    def find(db: Db) -> list[Hit]:
        @cache
        def judge(slug: str, id: str) -> Correspondence | None:
            source, found = workspace.sources.get(slug), document(db, slug, id)
            if source is None:  # It is an object record.
                return None
            if found is None:  # A sync has just removed it, so nobody can tell.
                return Correspondence()
            known = correspondence.of(source, found, own)
            return known or (Correspondence() if holds_only_mail(slug) else None)

        @cache
        def holds_only_mail(slug: str) -> bool:
            source = workspace.sources.get(slug)
            return source is not None and _holds_only_mail(db, source, own)

        slugs = _slugs(workspace, sources, object_types)
        slugs = [slug for slug in slugs if with_mail or not holds_only_mail(slug)]
        asked = limit
        while True:  # Mail in a folder of knowledge must not crowd out the knowledge.
            passages = _find(db, query, slugs, asked)
            hits = (Hit(each, judge(each.source, each.document)) for each in passages)
            kept = list(islice((hit for hit in hits if with_mail or not hit.correspondence), limit))
            if len(kept) == limit or len(passages) < asked:
                return kept
            asked *= 10

    return await engine.store.read(find)


def _holds_only_mail(db: Db, source: Source, own: Collection[str]) -> bool:
    """An export's rows are all tickets if its first ones are, even a row that names nobody."""
    if source.kind != "file-import":
        return correspondence.is_mail_source(source)
    first = db.execute("SELECT name FROM documents WHERE source = ? LIMIT 30", (source.slug,))
    rows = (document(db, source.slug, name) for (name,) in first.fetchall())
    return any(row and correspondence.of(source, row, own) for row in rows)


def _slugs(
    workspace: Workspace, sources: Sequence[str] | None, object_types: Sequence[str] | None
) -> list[str]:
    slugs = [
        slug
        for slug, source in workspace.sources.items()
        if source.enabled and not source.inbox and (sources is None or slug in sources)
    ]
    types = (each for each in workspace.objects if object_types is None or each in object_types)
    return slugs + [OBJECT + each for each in types]


def document(db: Db, source: str, id: str) -> Document | None:
    """The whole document that a passage came from."""
    row = db.execute(
        "SELECT title, text, link, updated_at, metadata FROM documents JOIN document_texts"
        " USING (id) WHERE source = ? AND name = ?",
        (source, id),
    ).fetchone()
    if row is None:
        return None
    title, text, link, updated_at, metadata = row
    return Document(id, title, text, link, updated_at, json.loads(metadata))


def _find(db: Db, query: str, sources: list[str], limit: int) -> list[Passage]:
    if not sources or not (match := terms.expression(query)):
        return []
    rows = db.execute(_FIND, {"match": match, "sources": dumps(sources), "limit": limit})
    return [Passage(*row) for row in rows]
