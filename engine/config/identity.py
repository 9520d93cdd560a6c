"""A workspace's hold on its folder of settings: claiming it, and taking it along after a move."""

import os
import shutil
import tempfile
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from engine.config import unmarked
from engine.config.locating import Displaced, Settled, folder_for, has_connections, locate
from engine.config.records import (
    Mark,
    Owner,
    manifest_stamp,
    read_mark,
    read_owner,
    write_mark,
    write_owner,
)
from engine.errors import BadInput, Conflict

TAKEN_AWAY = Displaced(
    "This workspace's connections have moved since it was opened, so work waits. Open it again."
)


class Identity:
    def __init__(self, shelf: Path, root: Path) -> None:
        self._shelf, self._root = shelf, root.resolve()
        self.folder = folder_for(shelf, self._root)
        self._id = ""  # Once known it stays, whatever becomes of the workspace's folder.

    def displaced(self) -> Displaced | None:
        """None means that `folder` holds this workspace's own settings, or does not exist."""
        if self._is_claimed():
            return None
        if self._id:
            return TAKEN_AWAY
        found = locate(self._shelf, self._root)
        if isinstance(found, Displaced):
            return found
        return self._claim() if self.folder.exists() else None

    def settle(self) -> None:
        """Claim the folder if nothing stands in the way, and bring both records up to date."""
        with suppress(OSError):  # A workspace can run on the environment, with a read-only home.
            if not (read_mark(self._root) or self._id) and self._is_new():
                # Even with a read-only home, its store must not pass for one of 0.1.0's.
                self._mark(_new_owner().id, connected=False)
            if not (self._id or self._is_claimed()):
                self._claim()
            owner, mark = read_owner(self.folder), read_mark(self._root)
            if owner and mark and owner.id == mark.id == self._id:
                self._record(owner)

    def start_fresh(self) -> None:
        """Become a new workspace with no settings. Earlier ones stay for their owner to fetch."""
        with self._lock():
            self._set_aside()
            self._record(_new_owner())

    def bring_along(self, old_root: Path | None = None) -> None:
        """Take the settings that are known to be this workspace's, or those of `old_root`."""
        with self._lock():
            found = locate(self._shelf, self._root)
            if isinstance(found, Displaced):
                source = self._filed_under(old_root) if old_root else found.settings
                if source is None:
                    raise Conflict(found.reason)
            elif old_root is None:
                return
            elif found is Settled.AT_HOME and has_connections(self.folder):
                raise Conflict("This workspace has connections of its own, so nothing changed.")
            else:
                source = self._filed_under(old_root, but=self.folder)
            self._take(source)

    def _is_new(self) -> bool:
        return locate(self._shelf, self._root) is Settled.NEW

    def _is_claimed(self) -> bool:
        if not (owner := read_owner(self.folder)):
            return False
        if not self._id and (mark := read_mark(self._root)) and mark.id == owner.id:
            self._id = owner.id
        return self._id == owner.id

    def _claim(self) -> Displaced | None:
        with self._lock():
            found = locate(self._shelf, self._root)
            if found is Settled.AT_HOME:
                self._record(read_owner(self.folder) or self._first_owner())
            elif found is Settled.NEW:
                self._set_aside()
                # It keeps its id, by which another config folder may know it.
                owner, mark = _new_owner(), read_mark(self._root)
                self._record(owner._replace(id=mark.id) if mark else owner)
            else:
                if not (read_mark(self._root) or unmarked.history(self._root).first_hash):
                    # Without a mark, the store that begins now would pass for one of 0.1.0's.
                    self._mark_as_apart(found)
                return found
        return None

    def _mark_as_apart(self, found: Displaced) -> None:
        owner = read_owner(found.settings) if found.settings else None
        self._mark((owner or _new_owner()).id, connected=True)

    def _mark(self, id: str, *, connected: bool) -> None:
        mark = read_mark(self._root)
        from_0_1_0 = mark.from_0_1_0 if mark else bool(unmarked.history(self._root).first_hash)
        write_mark(self._root, Mark(id, connected, from_0_1_0))

    def _take(self, source: Path) -> None:
        """Move the settings here, or copy them if another workspace may still be using them."""
        owner = read_owner(source)
        if source == self.folder:
            self._record(owner or self._first_owner())
        elif owner and not self._is_in_use(source, owner):
            self._set_aside()
            source.rename(self.folder)
            self._record(owner)
        else:
            if owner is None:  # From now on, no other workspace at the old path can have them.
                write_owner(source, owner := self._first_owner())
            copy = Path(tempfile.mkdtemp(dir=self._shelf, prefix="."))
            shutil.copytree(source, copy, dirs_exist_ok=True)
            write_owner(copy, heir := _new_owner()._replace(store=owner.store))
            self._set_aside()
            copy.rename(self.folder)
            self._record(heir)

    def _is_in_use(self, folder: Path, owner: Owner) -> bool:
        """Whether the workspace that these settings were made for may still be where it was."""
        if not owner.path:
            return True
        root = Path(owner.path)
        is_current = folder == folder_for(self._shelf, root)
        return is_current and locate(self._shelf, root) is Settled.AT_HOME

    def _filed_under(self, old_root: Path, but: Path | None = None) -> Path:
        """The newest settings of that path that hold connections, else simply the newest."""
        name = folder_for(self._shelf, old_root.resolve()).name
        current = self._shelf / name
        folders = [current, *sorted(self._shelf.glob(f"{name}.*"), reverse=True)]
        folders = [folder for folder in folders if folder.is_dir() and folder != but]
        if not folders:
            raise BadInput(f"Nothing is stored for {old_root}. Give the workspace's earlier path.")
        return max(folders, key=has_connections)

    def _first_owner(self) -> Owner:
        return _new_owner()._replace(store=unmarked.history(self._root).first_hash)

    def _record(self, owner: Owner) -> None:
        """The owner is written first, because it alone is enough to recognise the workspace."""
        here = owner._replace(path=str(self._root), manifest=manifest_stamp(self._root))
        write_owner(self.folder, here)
        self._mark(owner.id, connected=has_connections(self.folder))
        self._id = owner.id

    def _set_aside(self) -> None:
        if self.folder.exists():
            self.folder.rename(self.folder.with_suffix(f".{time.time_ns()}"))

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # It is slow to import, and seldom needed.

        self._shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._shelf / ".lock")


def _new_owner() -> Owner:
    return Owner(os.urandom(16).hex(), path="", manifest="", store="")
