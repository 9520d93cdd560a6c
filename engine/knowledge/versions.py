"""The knowledge of one version of the workspace, which need not be the live one."""

import asyncio
import tempfile
from functools import lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath
from posixpath import normpath

from engine.config import Config
from engine.context import Context
from engine.sources.catalog import searched_references
from engine.store.db import Store
from engine.text import digest
from engine.workspace.version import Workspace

# Raise this when the same files give other passages, so that waiting drafts are checked again.
SEARCH_REVISION = 3


@lru_cache(8)
def stamp(workspace: Workspace) -> str:
    """Changes whenever a save may change what a search finds."""
    sources = [source for source in workspace.sources.values() if not source.inbox]
    paths = (source.config.get("directory") or source.config.get("path") for source in sources)
    roots = [PurePosixPath(normpath(str(path).replace("\\", "/"))) for path in paths if path]
    files = [
        (path, sha256(data).hexdigest())
        for path, data in sorted(workspace.files.items())
        if any(PurePosixPath(path).is_relative_to(root) for root in roots)
    ]
    references = searched_references(workspace).items()
    return digest(SEARCH_REVISION, files, repr(sources), repr(workspace.objects), *references)[:16]


async def scratch_copy(live: Context, workspace: Workspace) -> Context:
    """A version in a folder and a store of its own, so that the live index stays as it is."""
    root = Path(live.exits.enter_context(tempfile.TemporaryDirectory())).resolve()
    await asyncio.to_thread(_write, root, workspace)
    store = await live.exits.enter_async_context(Store(root))
    return Context(root, store, Config(root), workspace, exits=live.exits)


def _write(root: Path, workspace: Workspace) -> None:
    for path, data in workspace.files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
