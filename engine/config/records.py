"""The two records that tie a workspace to its settings. They agree when both hold the same id."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.config import ACCEPTED, home
from engine.disk import stamp, write_private
from engine.domain.file_names import MANIFESTS
from engine.text import digest

TAG = Path(".vocion", "identity.json")
OWNER = "owner.json"
ACCEPTED_FILE = f"{ACCEPTED}.json"
CONNECTIONS = ("mailbox.json", "models.json", "credentials.json")


class Tag(NamedTuple):
    """It is kept in the workspace, so it travels with a move or a copy."""

    id: str
    connected: bool  # Whether it has connections, which another machine cannot see for itself.
    from_0_1_0: bool = False  # Whether the store is older than the tag.


class Owner(NamedTuple):
    """It is kept with the settings. The last two fields recognise a workspace that has no tag."""

    id: str
    path: str = ""  # It is empty if only 0.1.0 has seen the workspace there.
    manifest: str = ""  # See `manifest_stamp`.
    store: str = ""  # The first audit hash of the store that 0.1.0 left, if there was one.


T = TypeVar("T")


def new_id() -> str:
    return os.urandom(16).hex()


def settings_folder(root: Path) -> Path:
    return home() / "workspaces" / digest(str(root))[:16]


def connection_files(settings: Path) -> list[Path]:
    return [settings / name for name in CONNECTIONS if (settings / name).exists()]


def read_tag(root: Path) -> Tag | None:
    """A link is not followed, because it could borrow another workspace's tag."""
    path = root / TAG
    return None if path.is_symlink() or path.parent.is_symlink() else _read(Tag, path)


def write_tag(root: Path, tag: Tag) -> None:
    if not (root / TAG.parent).is_symlink():
        _write(root / TAG, tag)


def read_owner(settings: Path) -> Owner | None:
    return _read(Owner, settings / OWNER)


def write_owner(settings: Path, owner: Owner) -> None:
    _write(settings / OWNER, owner)


def read_accepted(settings: Path) -> dict[str, str]:
    return _read(dict, settings / ACCEPTED_FILE) or {}


def accepted_hash(stored: str) -> str:
    """How the audit log names an accepted text. A file's text has a character for each byte."""
    return hashlib.sha256(stored.encode("latin-1", "backslashreplace")).hexdigest()


def manifest_stamp(root: Path) -> str:
    """The inode and change time of workspace.yaml, which no copy of that file shares."""
    files = (root / name for name in MANIFESTS)
    return next((str(stamp(file.lstat())) for file in files if file.is_file()), "")


def _read(kind: Callable[..., T], path: Path) -> T | None:
    try:
        return kind(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return None


def _write(path: Path, record: Tag | Owner) -> None:
    if _read(type(record), path) != record:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, json.dumps(record._asdict(), indent=2).encode())
