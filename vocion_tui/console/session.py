"""What the console runs on: the store's views from the start, and the engine once it has loaded."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.domain.item import Item
from engine.views import queue
from engine.views.reader import Reader, open_reader

if TYPE_CHECKING:
    from engine.service.engine import Engine


@dataclass
class Session:
    root: Path
    model: str | None
    demo: bool
    reader: Reader  # The engine shares this one.
    cursor_reader: Reader  # For the item under the cursor, which must wait behind nothing.
    engine: "Engine | None" = None
    ready: asyncio.Event = field(default_factory=asyncio.Event)  # Set once the engine is open.
    mission_reports: dict[str, int] = field(default_factory=dict)  # Each mission's last review.
    # By ticket: the agent, and the id of the conversation.
    last_chats: dict[str | None, tuple[str, int | None]] = field(default_factory=dict)

    async def item(self, key: str) -> Item | None:
        """Once the engine has loaded, waiting calls carry the verdict that they would get now."""
        item = await queue.item(self.cursor_reader, key)
        return self.engine.reviews.judged(item) if self.engine and item else item


@asynccontextmanager
async def open_session(
    root: Path, model: str | None = None, demo: bool = False
) -> AsyncIterator[Session]:
    async with open_reader(root) as reader, open_reader(root) as cursor_reader:
        yield Session(root, model, demo, reader, cursor_reader)
