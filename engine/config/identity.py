"""Claiming a folder of settings for a workspace, and taking it along after a move."""

import shutil
import tempfile
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from engine.config import records
from engine.config.locating import Displaced, Found, locate
from engine.config.records import Owner, Tag, connection_files, new_id, read_owner, read_tag
from engine.errors import BadInput, Conflict
from engine.store.unopened import first_hash

TAKEN_AWAY = Displaced(
    "This workspace's connections have moved since it was opened, so work waits. Open it again."
)


class Identity:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self.folder = records.settings_folder(self._root)
        self._id = ""  # Once it is known it stays, whatever becomes of the workspace's folder.

    def displaced(self) -> Displaced | None:
        """None means that `folder` holds this workspace's own settings, or does not exist."""
        if self._is_claimed():
            return None
        if self._id:
            return TAKEN_AWAY
        if isinstance(found := locate(self._root), Displaced):
            return found
        return self._claim() if self.folder.exists() else None

    def settle(self) -> None:
        """Claim the folder if nothing stands in the way, and bring both records up to date."""
        with suppress(OSError):  # A workspace can run on the environment, with a read-only home.
            if not (read_tag(self._root) or self._id) and locate(self._root) is Found.NOTHING:
                # Even with a read-only home, its store must not pass for one of 0.1.0's.
                self._tag(new_id(), connected=False)
            if not (self._id or self._is_claimed()):
                self._claim()
            owner, tag = read_owner(self.folder), read_tag(self._root)
            if owner and tag and owner.id == tag.id == self._id:
                self._record(owner)

    def start_fresh(self) -> None:
        """Become a new workspace with no settings. Earlier ones stay for their owner to fetch."""
        with self._lock():
            self._set_aside()
            self._record(Owner(new_id()))

    def bring_along(self, old_root: Path | None = None) -> None:
        """Take the settings that are known to be this workspace's, or those of `old_root`."""
        with self._lock():
            found = locate(self._root)
            if isinstance(found, Displaced):
                if not (source := _filed_under(old_root) if old_root else found.settings):
                    raise Conflict(found.reason)
                self._take(source)
            elif old_root and found is Found.OWN and connection_files(self.folder):
                raise Conflict("This workspace has connections of its own, so nothing changed.")
            elif old_root:
                self._take(_filed_under(old_root, but=self.folder))

    def _is_claimed(self) -> bool:
        if not (owner := read_owner(self.folder)):
            return False
        if not self._id and (tag := read_tag(self._root)) and tag.id == owner.id:
            self._id = owner.id
        return self._id == owner.id

    def _claim(self) -> Displaced | None:
        with self._lock():
            found, tag = locate(self._root), read_tag(self._root)
            if isinstance(found, Displaced):
                if not (tag or first_hash(self._root)):
                    # Without a tag, the store that begins now would pass for one of 0.1.0's.
                    owner = read_owner(found.settings) if found.settings else None
                    self._tag(owner.id if owner else new_id(), connected=True)
                return found
            if found is Found.OWN:
                self._take(self.folder)
            else:
                self._set_aside()
                self._record(Owner(tag.id if tag else new_id()))  # Another machine may know its id.
        return None

    def _take(self, source: Path) -> None:
        """Move the settings here, or copy them if another workspace may still be using them."""
        owner = read_owner(source) or Owner(new_id(), store=first_hash(self._root))
        if source != self.folder:
            if _may_be_in_use(source, owner):
                records.write_owner(source, owner)  # No other workspace at that path can have them.
                copy = Path(tempfile.mkdtemp(dir=source.parent, prefix="."))
                source = shutil.copytree(source, copy, dirs_exist_ok=True)
                records.write_owner(source, owner := Owner(new_id(), store=owner.store))
            self._set_aside()
            source.rename(self.folder)
        self._record(owner)

    def _record(self, owner: Owner) -> None:
        """The owner is written first, because it alone is enough to recognise the workspace."""
        manifest = records.manifest_stamp(self._root)
        records.write_owner(self.folder, Owner(owner.id, str(self._root), manifest, owner.store))
        self._tag(owner.id, connected=bool(connection_files(self.folder)))
        self._id = owner.id

    def _tag(self, id: str, *, connected: bool) -> None:
        tag = read_tag(self._root)
        from_0_1_0 = tag.from_0_1_0 if tag else bool(first_hash(self._root))
        records.write_tag(self._root, Tag(id, connected, from_0_1_0))

    def _set_aside(self) -> None:
        if self.folder.exists():
            self.folder.rename(self.folder.with_suffix(f".{time.time_ns()}"))

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # It is slow to import, and seldom needed.

        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder.with_name(".lock"))


def _may_be_in_use(settings: Path, owner: Owner) -> bool:
    """Whether the workspace that these settings were made for may still be where it was."""
    root = Path(owner.path)
    is_current = settings == records.settings_folder(root)
    return not owner.path or (is_current and locate(root) is Found.OWN)


def _filed_under(old_root: Path, but: Path | None = None) -> Path:
    """The newest settings of that path that hold connections, or else simply the newest."""
    current = records.settings_folder(old_root.resolve())
    set_aside = sorted(current.parent.glob(f"{current.name}.*"), reverse=True)
    folders = [folder for folder in (current, *set_aside) if folder.is_dir() and folder != but]
    if not folders:
        raise BadInput(f"Nothing is stored for {old_root}. Give the workspace's earlier path.")
    return next(filter(connection_files, folders), folders[0])
