"""What calls have shown about a model, kept in the user's folder for every process to use."""

from contextlib import suppress
from enum import StrEnum

from engine.agents.llm.routes import Route, family
from engine.config import Config
from engine.errors import BadInput
from engine.text import Json, digest

FILE = "model-habits"


class Option(StrEnum):
    """A part of a request that a call can do without."""

    TEMPERATURE = "temperature"
    SEED = "seed"
    SCHEMA = "schema"


class Opening(StrEnum):
    """How a model's prose begins."""

    PLAIN = "plain"  # With the answer, or with a marker that announces reasoning.
    UNANNOUNCED_REASONING = "unannounced reasoning"


class Habits:
    def __init__(self, route: Route) -> None:
        self._route = route
        self._name = f"{route.model} at {route.host}"
        self._known: Json = _read().get(self._name, {})

    def refused(self, schema: Json | None) -> set[Option]:
        return {option for option in Option if self._known.get(_refusal(option, schema))}

    def note_refused(self, option: Option, schema: Json | None) -> None:
        self._note(_refusal(option, schema), True)

    @property
    def opens_plainly(self) -> bool:
        """False until an answer has shown it, except for the vendors that keep reasoning apart."""
        assumed = Opening.PLAIN if family(self._route.name) else None
        return bool(self._known.get("opening", assumed) == Opening.PLAIN)

    def note_opening(self, opening: Opening) -> None:
        """A model that has once reasoned unannounced may do so again."""
        if self._known.get("opening") != Opening.UNANNOUNCED_REASONING:
            self._note("opening", opening)

    def forget(self) -> None:
        if self._known:
            self._save({})

    def _note(self, habit: str, value: object) -> None:
        if self._known.get(habit) != value:
            self._save(_read().get(self._name, {}) | {habit: value})

    def _save(self, known: Json) -> None:
        self._known = known
        with suppress(OSError):  # The next call learns it again.
            Config().write(FILE, _read() | {self._name: known})


def _refusal(option: Option, schema: Json | None) -> str:
    """A server that refuses one schema may well take another."""
    return f"refuses {option}" + (f" {digest(schema)[:16]}" if option is Option.SCHEMA else "")


def _read() -> Json:
    try:
        return Config().read(FILE)
    except (BadInput, OSError):
        return {}
