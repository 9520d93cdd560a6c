"""Going back to a version's files, without losing the knowledge that was added since."""

from engine.domain.file_names import MANIFESTS, POLICY_FILES, TRUST
from engine.workspace.entries import KINDS
from engine.workspace.list_editing import with_item
from engine.workspace.version import Workspace

_ALWAYS_READ = {*KINDS, *MANIFESTS, *POLICY_FILES, TRUST}


def is_always_read(file: str) -> bool:
    """Whether a file counts by where it lies, without a definition that names it."""
    return file.partition("/")[0] in _ALWAYS_READ


def knowledge_files(workspace: Workspace) -> set[str]:
    """Its documents, answers, the files that those carry, and records."""
    documents = (file for paths in workspace.knowledge.values() for file in paths)
    carried = (file for answer in workspace.answer_files.values() for file in answer.paths)
    records = {f for f in workspace.files if f.startswith("objects/") and "/records/" in f}
    return records | {file for file in (*documents, *carried) if not is_always_read(file)}


def with_later_knowledge(old: Workspace, live: Workspace, keep_changes: bool) -> dict[str, bytes]:
    """The old version's files, with later knowledge and the sources that bring it in.

    With `keep_changes`, the old version's own knowledge is also as it is today, or is gone.
    """
    sources = {
        slug: source
        for slug, source in live.sources.items()
        if keep_changes or slug not in old.sources
        if not source.inbox or (slug not in old.sources and source.inbox in old.agents)
    }
    outdated = knowledge_files(old) | {old.sources[s].file for s in sources if s in old.sources}
    kept = knowledge_files(live) | {source.file for source in sources.values()}
    files = {file: live.files[file] for file in kept}
    put_back = old.files.keys() - (outdated | kept) if keep_changes else old.files
    files |= {file: old.files[file] for file in put_back}
    for agent in old.agents.values():
        if agent.connector_sources is None or agent.slug not in live.agents:
            continue
        for slug in live.agents[agent.slug].connector_sources or ():
            if slug in sources and slug not in old.sources:
                data = files[agent.file]
                files[agent.file] = with_item(data, "connectorSources", slug) or data
    return files
