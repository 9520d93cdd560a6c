"""What calls have shown about a model, kept in the user's folder for every process to use."""

from contextlib import suppress
from enum import StrEnum

from engine.config import Config
from engine.errors import BadInput
from engine.models.llm.routes import Route, family
from engine.models.request import Request
from engine.text import digest

FILE = "model-habits"
UNANNOUNCED = "reasons unannounced"  # Its reasoning comes with no opening marker.


class Option(StrEnum):
    """A part of a request that a call can do without, named as its field is."""

    TEMPERATURE = "temperature"
    SEED = "seed"
    SCHEMA = "schema"


class Quirks:
    def __init__(self, route: Route, request: Request) -> None:
        self._route, self._known = route, _read().get(_name(route), {})
        self._keys = {option: f"refuses {option}" for option in Option}
        # A server that refuses one schema may well take another.
        self._keys[Option.SCHEMA] += f" {digest(request.schema)[:16]}"

    def refused(self) -> set[Option]:
        return {option for option in Option if self._known.get(self._keys[option])}

    def note_refused(self, options: set[Option]) -> None:
        for option in options:
            self._note(self._keys[option], True)

    @property
    def may_reason_unannounced(self) -> bool:
        """True until an answer has shown otherwise, except where a vendor keeps reasoning apart."""
        return bool(self._known.get(UNANNOUNCED, not family(self._route.name)))

    def note_opening(self, *, unannounced: bool) -> None:
        if not self._known.get(UNANNOUNCED):  # A model that has done it once may do it again.
            self._note(UNANNOUNCED, unannounced)

    def _note(self, quirk: str, value: bool) -> None:
        if self._known.get(quirk) != value:
            self._known = _read().get(_name(self._route), {}) | {quirk: value}
            _save(self._route, self._known)


def forget(route: Route) -> None:
    if _name(route) in _read():
        _save(route, {})


def _name(route: Route) -> str:
    return f"{route.model} at {route.host}"


def _save(route: Route, known: dict[str, bool]) -> None:
    with suppress(OSError):  # The next call learns it again.
        Config().write(FILE, _read() | {_name(route): known})


def _read() -> dict[str, dict[str, bool]]:
    """The quirks of each model."""
    try:
        return Config().read(FILE)
    except (BadInput, OSError):
        return {}
