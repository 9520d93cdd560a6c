"""What the console runs on: the store from the start, and the engine once it has loaded."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from engine.errors import BadInput
from engine.store.db import Db, Store
from engine.views import item as items
from engine.views.item import Item

if TYPE_CHECKING:
    from engine.context import Engine


_LOADED: dict[str, ModuleType] = {}


async def load(module: str) -> ModuleType:
    """Import off the event loop, so that the screen goes on painting."""
    if module not in _LOADED:
        _LOADED[module] = await asyncio.to_thread(import_module, module)
    return _LOADED[module]


class Session:
    def __init__(self, root: Path, model: str | None = None, demo: bool = False) -> None:
        self.root, self.model, self.demo = root, model, demo
        self.store = Store(root)
        self.quick = Store(root)  # For the item under the cursor, which must wait behind nothing.
        self.engine: Engine | None = None
        self.ready = asyncio.Event()  # Set once the engine is open.
        self.held: list[int] = []  # Runs approved here, which may still be in their undo time.

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["Session"]:
        async with self.store, self.quick:
            yield self

    async def undelivered(self) -> list[str]:
        """What was approved here and has not gone out, each with the reason."""
        if not self.held:
            return []
        from engine.service.worker import undelivered

        return await self.store.read(undelivered, self.held)

    def item(self, db: Db, key: str) -> Item | None:
        """An item whose waiting calls carry the verdict that they would get now."""
        item = items.get(db, key)
        if not (self.engine and item and item.open):
            return item
        from engine.actions.registry import Actions
        from engine.workflows.preview import judge

        try:
            for call in item.calls:
                self.engine.part(Actions).get(call["action"])
        except BadInput:  # Its tool server is not running yet. Approving starts it, and judges.
            return item
        return item._replace(calls=[judge(self.engine, call) for call in item.calls])
