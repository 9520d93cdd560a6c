"""The two records that tie a workspace to its settings. They agree when both hold the same id."""

import json
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.disk import stamp, write_private

MARK = Path(".vocion", "identity.json")
OWNER = "owner.json"


class Mark(NamedTuple):
    """Kept in the workspace, so it travels with a move or a copy."""

    id: str
    connected: bool  # Whether it has connections, which another machine cannot see for itself.
    from_0_1_0: bool = False  # Whether its store is older than its mark.


class Owner(NamedTuple):
    """Kept with the settings. The last two fields recognise a workspace that has lost its mark."""

    id: str
    path: str  # Empty if only 0.1.0 has seen the workspace there.
    manifest: str  # See `manifest_stamp`.
    store: str  # The first audit hash of the store that 0.1.0 left, if there was one.


Record = TypeVar("Record", Mark, Owner)


def read_mark(root: Path) -> Mark | None:
    """A link is not followed, because it could borrow another workspace's mark."""
    path = root / MARK
    return None if path.is_symlink() or path.parent.is_symlink() else _read(Mark, path)


def write_mark(root: Path, mark: Mark) -> None:
    if not (root / MARK.parent).is_symlink():
        _write(root / MARK, mark)


def read_owner(folder: Path) -> Owner | None:
    return _read(Owner, folder / OWNER)


def write_owner(folder: Path, owner: Owner) -> None:
    _write(folder / OWNER, owner)


def manifest_stamp(root: Path) -> str:
    """The inode and change time of workspace.yaml, which no copy of that file shares."""
    files = (root / name for name in ("workspace.yaml", "workspace.yml"))
    return next((str(stamp(file.lstat())) for file in files if file.is_file()), "")


def _read(kind: type[Record], path: Path) -> Record | None:
    try:
        return kind(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return None


def _write(path: Path, record: Record) -> None:
    if _read(type(record), path) != record:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, json.dumps(record._asdict(), indent=2).encode())
