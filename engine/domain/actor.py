"""Who did something, as the audit log records it."""

from typing import NamedTuple


class Actor(NamedTuple):
    name: str
    via: str  # The interface: console, cli, api or engine.


ENGINE = Actor("vocion", "engine")
