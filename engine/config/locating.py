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
    folders = sorted(shelf.glob("[0-9a-f]*"), key=lambda folder: folder != here)
    owners = {folder: read_owner(folder) for folder in folders}
    found: Settled | Displaced | None = None
    for folder, owner in owners.items():
        if mark and owner and owner.id == mark.id:
            return Settled.AT_HOME if folder == here else _moved(folder, owner.path)
    if not mark or mark.from_0_1_0:  # Its mark may come from another config folder.
        found = _without_mark(root, here, owners)
    own_path = f"`vocion connect moved --from {shlex.quote(str(root))}` if they are this one's"
    doubt = "The connections stored for this path may be another workspace's"
    if isinstance(found, Displaced) and has_connections(here) and not owners[here]:
        if found.settings:
            own_path += ", `vocion connect moved` to bring those of its earlier folder"
        return _unknown(doubt, own_path)._replace(settings=found.settings)
    if found:
        return found
    if here in owners and _would_be_missed(here, root):
        return _unknown(doubt, own_path)
    if mark.connected if mark else unmarked.used_connections(root):
        return _unknown("This workspace's connections are not in your config folder")
    return Settled.NEW


def has_connections(folder: Path) -> bool:
    return any((folder / name).exists() for name in CONNECTIONS)


def _without_mark(
    root: Path, here: Path, owners: dict[Path, Owner | None]
) -> Settled | Displaced | None:
    """Recognises a workspace by its workspace.yaml, or by the store that 0.1.0 left."""
    history, manifest = unmarked.history(root), manifest_stamp(root)
    acceptance = history.last_acceptance
    holding = [folder for folder in owners if acceptance and acceptance.is_in(folder)]
    certain = acceptance.written_to(holding) if acceptance else None
    # A copy shares its original's history, so the settings under its own path come first.
    is_unclaimed = bool(history.first_hash) and here in owners and not owners[here]
    if is_unclaimed and (not acceptance or certain == here or _connected_since(acceptance, here)):
        return Settled.AT_HOME
    for folder, owner in owners.items():
        same_file = owner and manifest and owner.manifest == manifest
        if owner and (same_file or (owner.store and owner.store == history.first_hash)):
            return Settled.AT_HOME if folder == here else _moved(folder, owner.path)
    possible = [folder for folder in holding if not owners[folder]]
    if certain and certain in possible:
        return _moved(certain, "")
    if here in possible:
        return Settled.AT_HOME
    return _unknown("This workspace's connections belong to another path") if possible else None


def _connected_since(acceptance: unmarked.Acceptance, folder: Path) -> bool:
    """Whether the connections are newer, and no other workspace has accepted a policy there."""
    times = [(folder / name).stat().st_mtime for name in CONNECTIONS if (folder / name).exists()]
    return min(times, default=0) > acceptance.at and not unmarked.accepted(folder)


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
