"""Searching the knowledge of any version of the workspace, not only the live one."""

import asyncio
import tempfile
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from posixpath import normpath

from engine.agents.wiring import reaches
from engine.config import Config
from engine.context import Engine
from engine.gate.grants import granted
from engine.mail.mailboxes import own_addresses
from engine.sources.runner import is_local
from engine.sources.search import Hit, search_for_agent
from engine.store.db import Store
from engine.text import digest
from engine.workspace.models import Agent
from engine.workspace.version import Workspace

# Raise this when the same files give other passages, so that waiting drafts are checked again.
SEARCH_REVISION = 2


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
    return digest(SEARCH_REVISION, files, repr(sources), repr(workspace.objects))[:16]


class Knowledge:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._copies: dict[str, Engine] = {}
        self._copying = asyncio.Lock()

    async def search(
        self, workspace: Workspace, agent: Agent, query: str, limit: int, *, for_ticket: bool
    ) -> list[Hit]:
        """In the agent's own sources. What no version holds, such as a wiki, is read as it is."""
        live, wired, types = self._engine, agent.connector_sources, agent.object_types
        # Mail and tickets inform a ticket only if a person has named their source.
        with_mail = wired is not None or not for_ticket
        search = partial(
            search_for_agent, limit=limit, with_mail=with_mail, own=own_addresses(live)
        )
        if workspace is live.workspace or stamp(workspace) == stamp(live.workspace):
            return await search(live, query, sources=wired, object_types=types)
        copy = await self._copy(workspace)
        own = [s for s in workspace.sources.values() if reaches(agent, s.slug)]
        held = [source.slug for source in own if is_local(source) and granted(copy, source)]
        rest = [source.slug for source in own if source.slug not in held]
        hits = await search(copy, query, sources=held, object_types=types)
        hits += await search(live, query, sources=rest, object_types=[])
        return sorted(hits, key=lambda hit: -hit.passage.score)[:limit]

    async def _copy(self, workspace: Workspace) -> Engine:
        """An engine on a scratch copy of a version, so that the live index stays as it is."""
        exits = self._engine.exits
        async with self._copying:
            if stamp(workspace) not in self._copies:
                root = Path(exits.enter_context(tempfile.TemporaryDirectory())).resolve()
                await asyncio.to_thread(_write, root, workspace)
                store = await exits.enter_async_context(Store(root))
                copy = Engine(root, store, Config(root), workspace, exits=exits)
                self._copies[stamp(workspace)] = copy
        return self._copies[stamp(workspace)]


def _write(root: Path, workspace: Workspace) -> None:
    for path, data in workspace.files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
