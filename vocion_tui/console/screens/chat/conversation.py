"""The conversation that is on the screen, with the answer that is arriving."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.domain.chat import Turn
from engine.domain.review import ReviewState
from engine.domain.trace import Trace
from engine.errors import NotFound
from engine.events import Event
from engine.service.engine import Engine
from engine.views import chat
from engine.views.reader import Reader


@dataclass
class OpenConversation:
    agent: str
    ticket_id: str | None = None
    id: int | None = None  # It is None until the first turn is kept.
    turns: list[Turn] = field(default_factory=list)  # The last has no id while it is answered.
    reviews: dict[int, ReviewState] = field(default_factory=dict)  # Those that its turns opened.
    trace: Trace | None = None  # Of the answer that is arriving.

    async def reread(self, reader: Reader) -> None:
        try:
            turns = await chat.turns(reader, self.id) if self.id else []
        except NotFound:  # Its customer was forgotten.
            self.id, turns = None, []
        self.turns, self.reviews = turns, await chat.review_states(reader, turns)

    async def ask(self, engine: Engine, text: str, grew: Callable[[bool], None]) -> None:
        """`grew` is told whether these are the answer's first words."""
        self.turns.append(turn := Turn(self.agent, text))
        self.trace, task = None, asyncio.current_task()

        def hear(event: Event) -> None:
            if isinstance(event, Trace) and asyncio.current_task() is task:
                self.trace = event
                grew(False)

        def on_begin(conversation_id: int) -> None:
            self.id = conversation_id

        def on_text(so_far: str) -> None:
            first, turn.answer = not turn.answer.strip(), so_far
            grew(first)

        grew(True)
        try:
            with engine.events.listening(hear):
                await engine.chat.send(
                    self.id,
                    self.agent,
                    text,
                    ticket_id=self.ticket_id,
                    on_begin=on_begin,
                    on_text=on_text,
                )
        finally:
            await self.reread(engine.reader)
