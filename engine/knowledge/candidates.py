"""The passages that come closest to a query, each with whether it is somebody's mail."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING

from engine.knowledge import correspondence, listing
from engine.knowledge.correspondence import Correspondence
from engine.knowledge.listing import Entry
from engine.knowledge.query import expression
from engine.knowledge.ranking import Hit
from engine.store import documents, passages
from engine.store.rows import Db
from engine.workspace.models import Source
from engine.workspace.version import Workspace

if TYPE_CHECKING:
    from engine.knowledge.vectors import Similarities

BY_WORDS = 3  # Beside the search model, keywords bring this many times the passages wanted.


def mail_sources(db: Db, workspace: Workspace, slugs: list[str], own: Collection[str]) -> set[str]:
    """Those that hold nothing but mail or tickets."""
    sources = (workspace.sources[slug] for slug in slugs if slug in workspace.sources)
    return {source.slug for source in sources if _is_all_mail(db, source, own)}


def collect(
    db: Db,
    workspace: Workspace,
    slugs: list[str],
    queries: Sequence[tuple[str, Similarities | None]],
    limit: int,
    *,
    with_mail: bool,
    all_mail: Collection[str],
    own: Collection[str],
) -> list[list[Hit]]:
    """At least `limit` hits for each query, if there are so many. `own` holds our addresses."""

    @cache
    def judge(slug: str, document_id: str) -> Correspondence | None:
        if (source := workspace.sources.get(slug)) is None:  # A record or a reference file.
            return None
        if (document := documents.find(db, slug, document_id)) is None:
            return Correspondence()  # A sync has just removed it, so nobody can tell.
        known = correspondence.of(source, document, own)
        return known or (Correspondence() if slug in all_mail else None)

    def find(text: str, similar: Similarities | None, asked: int) -> list[Hit]:
        bm25 = passages.search(db, expression(text), slugs, asked * (BY_WORDS if similar else 1))
        found = passages.by_id(db, {*bm25, *(similar.best(asked) if similar else ())})
        hits = [
            Hit(p, judge(p.source, p.document), similar.of(id) if similar else 0, bm25.get(id, 0))
            for id, p in sorted(found.items())
        ]
        kept = [hit for hit in hits if with_mail or not hit.correspondence]
        if len(kept) < limit and len(hits) >= asked:  # Mail must not crowd out the knowledge.
            return find(text, similar, asked * 10)
        return kept

    return [find(text, similar, limit) for text, similar in queries]


def entries(
    db: Db, workspace: Workspace, slugs: list[str], *, with_mail: bool, own: Collection[str]
) -> list[Entry]:
    """Every document of these sources, to be listed."""
    all_mail, found = () if with_mail else mail_sources(db, workspace, slugs, own), []
    for slug in (each for each in slugs if each not in all_mail):
        judged = None if with_mail else workspace.sources.get(slug)
        found += [
            listing.entry(slug, document)
            for document in documents.tops(db, slug, correspondence.TOP if judged else listing.TOP)
            if not (judged and correspondence.of(judged, document, own))
        ]
    return found


def _is_all_mail(db: Db, source: Source, own: Collection[str]) -> bool:
    """An export's rows are all tickets if its first ones are, even a row that names nobody."""
    if source.kind != "file-import":
        return correspondence.is_mail_source(source)
    return any(correspondence.of(source, row, own) for row in documents.first(db, source.slug, 30))
