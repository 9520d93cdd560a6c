"""Finding out, without writing, whether the settings under a workspace's path are its own."""

import shlex
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from engine.config import records
from engine.config.records import ACCEPTED_FILE, Owner, connection_files, read_accepted
from engine.domain.file_names import POLICY_FILES
from engine.store import unopened
from engine.store.unopened import AcceptedFile

# The names of the files that Vocion can simply write again begin like this.
REPLACEABLE = (records.OWNER, ACCEPTED_FILE, "api.json", "gmail-pause.json", "tools-")
SAME_MOMENT_SECONDS = 2.0
OR_FRESH = "or `vocion connect moved --fresh` to start without them."


class Found(Enum):
    OWN = auto()  # The settings under its path are its own.
    NOTHING = auto()  # It has no settings, and nothing is lost by starting without any.


class Displaced(NamedTuple):
    """The workspace is apart from its settings, or may be. A person must say what happens."""

    reason: str
    settings: Path | None = None  # The folder that is known to be its own.


def locate(root: Path) -> Found | Displaced:
    here, tag = records.settings_folder(root), records.read_tag(root)
    folders = sorted(here.parent.glob("[0-9a-f]*"), key=lambda folder: folder != here)
    owners = {folder: records.read_owner(folder) for folder in folders}
    for folder, owner in owners.items():
        if tag and owner and owner.id == tag.id:
            return Found.OWN if folder == here else _moved(folder, owner.path)
    # The tag on a store from 0.1.0 may have been made with another config folder.
    found = _without_tag(root, here, owners) if not tag or tag.from_0_1_0 else None
    if isinstance(found, Displaced) and connection_files(here) and not owners[here]:
        return _in_doubt(root, found.settings)
    if found:
        return found
    if here in owners and _would_be_missed(here, root):
        return _in_doubt(root, None)
    if tag.connected if tag else unopened.used_connections(root):
        return _unknown("This workspace's connections are not in your config folder")
    return Found.NOTHING


def _without_tag(
    root: Path, here: Path, owners: dict[Path, Owner | None]
) -> Found | Displaced | None:
    """Recognise a workspace by its workspace.yaml, or by the store that 0.1.0 left.

    In 0.1.0, neither a store nor its settings named the other. But accepting a policy wrote a row
    to the audit log, and a moment later wrote `accepted.json` among the settings.
    """
    store, manifest = unopened.first_hash(root), records.manifest_stamp(root)
    accepted = unopened.last_accepted(root)
    delays = _delays(accepted, list(owners)) if accepted else {}
    nearest = min(delays, key=lambda folder: abs(delays[folder]), default=None)
    certain = nearest if nearest and delays[nearest] < SAME_MOMENT_SECONDS else None
    # A copy shares its original's history, so the settings under its own path come first.
    is_unclaimed = store and here in owners and not owners[here]
    if is_unclaimed and (not accepted or certain == here or _connected_since(accepted, here)):
        return Found.OWN
    for folder, owner in owners.items():
        if owner and (
            (manifest and owner.manifest == manifest) or (store and owner.store == store)
        ):
            return Found.OWN if folder == here else _moved(folder, owner.path)
    possible = [folder for folder in delays if not owners[folder]]
    if certain and certain in possible:
        return _moved(certain, "")
    if here in possible:  # Copying a config folder may lose the times of its files.
        return Found.OWN
    return _unknown("This workspace's connections belong to another path") if possible else None


def _delays(accepted: AcceptedFile, folders: list[Path]) -> dict[Path, float]:
    """Each folder that holds the accepted text, and how long after the audit row it was written."""
    delays = {}
    for folder in folders:
        if (text := read_accepted(folder).get(accepted.name)) is not None:
            delay = (folder / ACCEPTED_FILE).stat().st_mtime - accepted.at
            if records.accepted_hash(text) == accepted.sha256 and delay >= -SAME_MOMENT_SECONDS:
                delays[folder] = delay
    return delays


def _connected_since(accepted: AcceptedFile, folder: Path) -> bool:
    """Whether the connections are newer, and no other workspace has accepted a policy there."""
    oldest = min((file.stat().st_mtime for file in connection_files(folder)), default=0)
    return oldest > accepted.at and not read_accepted(folder)


def _would_be_missed(folder: Path, root: Path) -> bool:
    """Whether the settings hold more than `vocion apply` would write again from the files."""
    if not all(file.name.startswith(REPLACEABLE) for file in folder.glob("*.json")):
        return True
    accepted = read_accepted(folder)
    policies = (root / name for name in POLICY_FILES if accepted.get(name))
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


def _in_doubt(root: Path, earlier: Path | None) -> Displaced:
    or_earlier = " `vocion connect moved` to bring those of its earlier folder," if earlier else ""
    return Displaced(
        "The connections stored for this path may be another workspace's, so work waits."
        f" Run `vocion connect moved --from {shlex.quote(str(root))}` if they are this one's,"
        f"{or_earlier} {OR_FRESH}",
        earlier,
    )


def _unknown(what: str) -> Displaced:
    command = "`vocion connect moved --from OLD_FOLDER`"
    return Displaced(f"{what}, so work waits. Run {command} to bring them along, {OR_FRESH}")
