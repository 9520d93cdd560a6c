"""The user's own folder: credentials and accepted files, kept apart from any workspace."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
import platformdirs

from engine.disk import write_private
from engine.errors import BadInput, Unavailable
from engine.text import Json

if TYPE_CHECKING:
    from engine.config.identity import Identity

T = TypeVar("T")

ACCEPTED = "accepted"  # The file that holds what a person has accepted.


def home() -> Path:
    return Path(os.environ.get("VOCION_CONFIG_DIR") or platformdirs.user_config_dir("vocion"))


def identity_of(root: Path) -> "Identity":
    from engine.config.identity import Identity  # The console's first frame does without it.

    return Identity(root)


class Config:
    """Named JSON files: one workspace's, or with no root the user's preferences.

    While a workspace is apart from its settings, as after a move, every use of a file raises
    `Unavailable`. So nothing can mistake them for empty, and fall back to something else.
    """

    def __init__(self, root: Path | None = None) -> None:
        self._identity = identity_of(root) if root else None
        self.folder = self._identity.folder if self._identity else home()

    @property
    def displaced(self) -> str:
        """Why the workspace's settings cannot be used and what to do, or "" if they can."""
        found = self._identity.displaced() if self._identity else None
        return found.reason if found else ""

    def require(self) -> None:
        if reason := self.displaced:
            raise Unavailable(reason)

    def settle(self) -> None:
        """Record what the workspace is like now, so that it can be recognised later."""
        if self._identity:
            self._identity.settle()

    def path(self, name: str) -> Path:
        self.require()
        return self.folder / f"{name}.json"

    def read(self, name: str) -> Json:
        return self.read_as(dict, name) or {}

    def read_as(self, kind: type[T], name: str) -> T | None:
        """The file as a value of that type, or None if the file is missing or holds `{}`."""
        try:
            stored = json.loads(self.path(name).read_bytes())
            return None if stored == {} else msgspec.convert(stored, kind)
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.ValidationError) as error:
            raise BadInput(f"{self.path(name)} is damaged. Delete it and set it again.") from error

    def write(self, name: str, value: object) -> None:
        self.settle()
        path = self.path(name)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path, json.dumps(msgspec.to_builtins(value), indent=2).encode())
        self.settle()  # The workspace's tag says whether it has connections.
