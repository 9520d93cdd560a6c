"""Keeping the store's sources, object records and reference files in step with the workspace."""

from collections.abc import Iterator

from engine.domain.knowledge import OBJECT, REFERENCE, Document
from engine.domain.source import SyncPass
from engine.sources import index
from engine.sources.texts import lines
from engine.store import sources
from engine.store.db import Store
from engine.store.rows import Db
from engine.text import digest, dumps
from engine.workspace import reference_files
from engine.workspace.models import ObjectType
from engine.workspace.version import Workspace


async def follow(store: Store, workspace: Workspace) -> None:
    """Drop the documents of removed sources, and index changed records and reference files."""
    shown = {"name", "kind", "inbox", "schedule", "enabled"}
    wanted = {slug: dumps(s.model_dump(include=shown)) for slug, s in workspace.sources.items()}
    for slug, kind in workspace.objects.items():
        wanted[OBJECT + slug] = digest(kind.label, repr(kind.records))
    wanted |= {slug: digest(files) for slug, files in searched_references(workspace).items()}
    if await store.read(sources.descriptions) != wanted:
        await store.write(_update, workspace, wanted)


def searched_references(workspace: Workspace) -> dict[str, dict[str, str]]:
    """The source of each skill that has files too long to give whole, with those files."""
    skills = (*workspace.skills.values(), *workspace.playbooks.values())
    return {REFERENCE + s.file: files for s in skills if (files := reference_files.searched(s))}


def _update(db: Db, workspace: Workspace, wanted: dict[str, str]) -> None:
    stored = sources.descriptions(db)
    for slug in stored.keys() - wanted.keys():
        sources.remove(db, slug)
    for slug, about in wanted.items():
        if about == stored.get(slug):
            continue
        if slug in workspace.sources:
            sources.register(db, slug, about)
        else:
            sources.remove(db, slug)
            now = SyncPass(sources.register(db, slug, about), slug, 0)
            index.put(db, now, (("", document) for document in _documents(workspace, slug)))


def _documents(workspace: Workspace, slug: str) -> Iterator[Document]:
    if slug.startswith(OBJECT):
        return _records(workspace.objects[slug.removeprefix(OBJECT)])
    files = searched_references(workspace)[slug]
    return (Document(path, path, text) for path, text in files.items())


def _records(kind: ObjectType) -> Iterator[Document]:
    for record in kind.records:
        name = next(record[key] for key in ("title", "name", "id") if record.get(key) is not None)
        yield Document(str(record["id"]), f"{kind.label}: {name}", lines(record), metadata=record)
