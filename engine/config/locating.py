"""Finding out whether the settings filed under a workspace's path are its own. Nothing is written.

A folder of settings is named after a path, and its `Owner` says which workspace it belongs to.
"""

import shlex
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from engine.config import unmarked
from engine.config.records import OWNER, Owner, manifest_stamp, read_mark, read_owner
from engine.text import digest

CONNECTIONS = ("mailbox.json", "models.json", "credentials.json")
# How the names begin of the files that Vocion can simply write again.
REPLACEABLE = (OWNER, "accepted.json", "api.json", "gmail-pause.json", "tools-")
OR_FRESH = "or `vocion connect moved --fresh` to start without them."


class Settled(Enum):
    AT_HOME = auto()  # The settings under its path are its own.
    NEW = auto()  # It has no settings, and nothing is lost by starting without any.


class Displaced(NamedTuple):
    """The workspace is apart from its settings, or may be. A person must say what happens."""

    reason: str
    settings: Path | None = None  # The folder that is known to be its own.


def folder_for(shelf: Path, root: Path) -> Path:
    """`shelf` is the folder that holds the settings of every workspace."""
    return shelf / digest(str(root))[:16]


def locate(shelf: Path, root: Path) -> Settled | Displaced:
    here, mark = folder_for(shelf, root), read_mark(root)
    history = unmarked.History() if mark else unmarked.history(root)
    manifest = manifest_stamp(root)

    def is_ours(owner: Owner) -> bool:
        if mark:
            return owner.id == mark.id
        same_file = bool(manifest) and owner.manifest == manifest
        return same_file or (bool(owner.store) and owner.store == history.first_hash)

    folders = sorted(shelf.glob("[0-9a-f]*"), key=lambda folder: folder != here)
    owners = {folder: read_owner(folder) for folder in folders}
    for folder, owner in owners.items():
        if owner and is_ours(owner):
            return Settled.AT_HOME if folder == here else _moved(folder, owner.path)
    unclaimed = [folder for folder, owner in owners.items() if owner is None]
    if history.first_hash and (found := _among_unclaimed(history, unclaimed, here)):
        return found
    if here in owners and _would_be_missed(here, root):
        return _unknown(
            "The connections stored for this path may be another workspace's",
            f"`vocion connect moved --from {shlex.quote(str(root))}` if they are this one's",
        )
    if mark and mark.connected:
        return _unknown("This workspace's connections are not in your config folder")
    return Settled.NEW


def has_connections(folder: Path) -> bool:
    return any((folder / name).exists() for name in CONNECTIONS)


def _among_unclaimed(
    history: unmarked.History, unclaimed: list[Path], here: Path
) -> Settled | Displaced | None:
    """A workspace of 0.1.0 keeps the settings under its path, unless its store disagrees."""
    if not (acceptance := history.last_acceptance):
        return Settled.AT_HOME if here in unclaimed else None
    possible = [folder for folder in unclaimed if acceptance.is_in(folder)]
    certain = acceptance.written_to(possible)
    if certain and certain != here:
        return _moved(certain, "")
    if here in possible:
        return Settled.AT_HOME
    return _unknown("This workspace's connections belong to another path") if possible else None


def _would_be_missed(folder: Path, root: Path) -> bool:
    """Whether the settings hold more than `vocion apply` would write again from the files."""
    if not all(file.name.startswith(REPLACEABLE) for file in folder.glob("*.json")):
        return True
    accepted = unmarked.accepted(folder)
    policies = (root / name for name in ("policy.yaml", "kortix.yaml") if accepted.get(name))
    return not all(
        file.is_file() and file.read_bytes().decode("latin-1") == accepted[file.name]
        for file in policies
    )


def _moved(settings: Path, old_path: str) -> Displaced:
    return Displaced(
        f"This workspace was moved or copied from {old_path or 'another folder'}, so work waits."
        " Run `vocion connect moved` to bring its connections and accepted policy along,"
        f" {OR_FRESH}",
        settings,
    )


def _unknown(
    what: str, command: str = "`vocion connect moved --from OLD_FOLDER` to bring them along"
) -> Displaced:
    return Displaced(f"{what}, so work waits. Run {command}, {OR_FRESH}")
