"""The one typed request that both model back ends take, and their answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from engine.errors import VocionError
from engine.records import Passage
from engine.text import Json
from engine.workspace.models import Skill


@dataclass(frozen=True, slots=True)
class Request:
    task: Literal["decide", "skill", "answer", "arguments", "score", "judge", "propose"]
    model: str
    instructions: str = ""  # The system prompt and what is asked, for a language model.
    skill: Skill | None = None
    guidance: dict[str, str] = field(default_factory=dict)  # Playbooks and learnings, by title.
    inputs: dict[str, str] = field(default_factory=dict)  # Untrusted: a ticket, a result, a name.
    passages: tuple[Passage, ...] = ()  # Cited as [1], [2] and so on.
    schema: Json | None = None  # The answer must be JSON that fits it.
    temperature: float | None = None
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    prompt: str = ""  # Exactly what the model got, for the trace.
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = 0  # US dollars. None when the model has no known price.
    clipped: str = ""  # What was left out of a prompt too long for the model.
    left_out: str = ""  # The options that this model does not take, such as temperature.
    unanswered: bool = False  # `builtin` found no good passage.


class ModelError(VocionError):
    """The model refused, was cut off or answered nonsense. `raw` is what it said."""

    def __init__(
        self, message: str, raw: str = "", prompt: str = "", spent: Answer | None = None
    ) -> None:
        super().__init__(message)
        self.raw, self.prompt = raw, prompt
        self.spent = spent or Answer(raw, prompt)  # The tokens and cost of the failed attempts.


class Backend(Protocol):
    def prompt(self, request: Request) -> str:
        """All that decides the answer besides model and parameters: the cache keys on it."""

    async def answer(self, request: Request, on_text: Callable[[str], None]) -> Answer:
        """A valid answer, streamed to `on_text` as the text so far.

        Raises `ModelError`, or `Unavailable` when the work should wait (no key, server down).
        """
