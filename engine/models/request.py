"""The one typed request that both model back ends take, and their answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.domain.knowledge import Passage
from engine.errors import VocionError
from engine.text import Json
from engine.workspace.models import Skill

Task = Literal[
    "decide", "skill", "answer", "arguments", "score", "judge", "propose", "rewrite", "translate"
]
RESULT = "result of "  # It begins the name of an input that another skill or a tool gave.
OnText = Callable[[str], None]  # It is given the whole text so far, whenever that grows.


def ignore(_: object) -> None:
    """The default for a callback."""


def object_schema(**properties: object) -> Json:
    """The JSON Schema of an object with exactly these properties."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


@dataclass(frozen=True, slots=True)
class Request:
    task: Task
    model: str = ""  # `Job.ask` fills in the agent's.
    instructions: str = ""  # The system prompt and what is asked, for a language model.
    skill: Skill | None = None
    guidance: dict[str, str] = field(default_factory=dict)  # Playbooks and learnings, by title.
    references: Sequence[Passage] = ()  # Parts of the skills' own files. `Job.ask` chooses them.
    note: str = ""  # What the reviewer asks for. It outranks all the other instructions.
    inputs: dict[str, str] = field(default_factory=dict)  # Untrusted: a ticket, a result, a name.
    reworks: str = ""  # The name of the one of which the answer is a new version.
    own_inputs: tuple[str, ...] = ()  # The names of those that hold the operator's own text.
    passages: Sequence[Passage] = ()  # Cited as [1], [2] and so on.
    dates: str = ""  # A sentence or two with today's date.
    cue: str = ""  # The task in a few words, for a small model that has forgotten it by the end.
    schema: Json | None = None  # The answer must be JSON that fits it.
    temperature: float | None = None
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    prompt: str = ""  # Exactly what the model got, for the trace.
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = 0  # US dollars. None when the model has no known price.
    clipped: str = ""  # What was left out of a prompt too long for the model.
    left_out: str = ""  # The options that this model does not take, such as temperature.
    unanswered: bool = False  # `builtin` found no good passage.


class ModelError(VocionError):
    """The model refused, was cut off or answered nonsense."""

    def __init__(self, message: str, spent: Completion | None = None) -> None:
        super().__init__(message)
        self.spent = spent or Completion("")  # What it last said, and what all attempts cost.
