"""Naming a version, and putting its files back. Whatever they replace can be had again."""

import asyncio
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.authoring import files, rollback
from engine.disk import write_shared
from engine.errors import BadInput, Stale
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.store import unsaved_files, versions
from engine.text import plural
from engine.workspace import loader
from engine.workspace.tree import Disk
from engine.workspace.version import Workspace


class Replacement(NamedTuple):
    """A side is None where the file does not exist."""

    file: str
    before: bytes | None
    after: bytes | None
    backup: str | None  # Where `before` goes, if the live version does not hold it.

    def __str__(self) -> str:
        fate = "removed" if self.after is None else "added" if self.before is None else "changed"
        kept = f". What it holds now was never live, and is kept as {self.backup}"
        return f"{self.file}: {fate}{kept if self.backup else ''}"


@dataclass(frozen=True, slots=True)
class Restoration:
    version: str
    leaves: str  # The version that is live until then.
    makes: str  # The version that results, which is another if later knowledge is kept.
    replacements: list[Replacement]
    kept: list[str]  # The files that will still differ from the version's, for that reason.

    @property
    def keeping(self) -> str:
        """A sentence about `kept`."""
        listed = ", ".join(self.kept[:3]) + ", …" * (len(self.kept) > 3)
        return f"Later knowledge is kept, in {plural(len(self.kept), 'file')}: {listed}."


async def give_name(engine: Engine, version: str, name: str) -> str:
    """It returns the version's id."""
    found = await engine.store.read(versions.resolve, version)
    await engine.store.write(versions.give_name, found, name)
    return found


async def plan(engine: Engine, name: str, *, keep_knowledge: bool = False) -> Restoration:
    """What restoring a version would do. Nothing is written."""
    version = await engine.store.read(versions.resolve, name)
    try:
        old = await files.load(engine, await engine.store.read(versions.files, version))
    except BadInput as error:
        raise BadInput(f"Version {version[:7]} no longer loads: {error}") from error
    await lifecycle.reload(engine)  # The last save becomes a version, if it is a good one.
    live = engine.workspace
    try:
        wanted = await files.load(engine, rollback.with_later_knowledge(old, live, keep_knowledge))
    except BadInput as error:
        raise BadInput(
            f"Version {version[:7]} does not load with the knowledge that came later: {error}"
        ) from error
    replacements = _replacements(
        engine.root, live, wanted, set(() if keep_knowledge else old.files)
    )
    found = await asyncio.to_thread(lambda: list(replacements))
    kept = sorted({file for file, _ in old.files.items() ^ wanted.files.items()})
    return Restoration(version, live.version, wanted.version, found, kept)


async def restore(engine: Engine, shown: Restoration) -> list[str]:
    """Write what was shown. It returns a sentence for each thing that is still not as it was."""
    async with engine.reloading:  # Half of the files must not become a version.
        await asyncio.to_thread(_write, engine.root, shown.replacements)
    await lifecycle.reload(engine)
    remarks = [f"It is not live yet: {p}" for p in engine.problems if p.severity == "error"][:1]
    if not remarks and (live := engine.workspace.version) != shown.makes:
        remarks.append(f"With files that it did not hold, the live version is {live[:7]}.")
    if waiting := [each.title for each in await engine.acceptance.pending()]:
        remarks.append(f"The change to {', '.join(waiting)} waits for `vocion apply`.")
    typed = await engine.store.read(unsaved_files.names)
    touched = (each.file for each in shown.replacements if each.file in typed)
    return remarks + [f"Your unsaved typing in {file} is kept." for file in touched]


def _replacements(
    root: Path, live: Workspace, wanted: Workspace, put_back: set[str]
) -> Iterator[Replacement]:
    """Today's knowledge is left alone, but for the files in `put_back`."""
    disk, reading = Disk(root), loader.read(root)
    left_alone = {each.file for each in (*live.core, *wanted.core)}
    for today in (live, reading.so_far or live):  # With an error, the disk holds more than is live.
        left_alone |= rollback.knowledge_files(today) - put_back
    contents: dict[str, bytes | None] = dict.fromkeys(_later_files(reading, live, wanted))
    places: dict[Path, bytes | None] = {}
    for file, after in sorted((contents | dict(wanted.files)).items()):
        if file in left_alone:
            continue
        if disk.escapes(file):
            raise BadInput(f"{file} leads out of the workspace's visible files. Remove the link.")
        path = root / file
        place = path.parent.resolve() / path.name if after is None else path.resolve()
        if places.setdefault(place, after) != after:
            raise BadInput(f"A link makes {file} the same as another file. Remove the link.")
        if (before := _read(root, file)) != after:
            _check_writable(root, place, file)
            is_held = before in (None, live.files.get(file))
            yield Replacement(file, before, after, None if is_held else _backup(root, file))


def _backup(root: Path, file: str) -> str:
    """A free name beside the file, with an ending that the loader passes over."""
    taken = [each.relative_to(root).as_posix() for each in (root / file).parent.glob("*.bak")]
    return files.free_name(file, taken, ".bak")


def _later_files(reading: loader.Reading, live: Workspace, wanted: Workspace) -> set[str]:
    """The files that would make the result another version. A folder that it never read stays."""
    present: Mapping[str, bytes] = (reading.so_far or live).files
    later = {*present, *(each.file for each in reading.entries)} - {*wanted.files}
    definitions = set(filter(rollback.is_always_read, later))
    others = {file: present[file] for file in later - definitions if file in present}
    together = loader.read_files({**others, **wanted.files}).so_far or wanted
    return definitions | (later & {*together.files})


def _read(root: Path, file: str) -> bytes | None:
    try:
        return files.read(root, file)
    except OSError as error:
        raise BadInput(f"{file} cannot be restored: {error.strerror}. Move it away.") from error


def _check_writable(root: Path, place: Path, file: str) -> None:
    """This is asked first, so that a restoration does not stop half way."""
    folder = next(each for each in (*place.parents, root) if each.exists())
    if not all(os.access(each, os.W_OK) for each in (folder, place) if each.exists()):
        raise BadInput(f"{file} is read-only, so nothing was restored. Check its permissions.")


def _write(root: Path, replacements: list[Replacement]) -> None:
    disk = Disk(root)
    for file, before, _, backup in replacements:
        is_taken = backup and os.path.lexists(root / backup)
        if is_taken or disk.escapes(file) or _read(root, file) != before:
            raise Stale(f"{file} has changed on disk meanwhile, so nothing was restored.")
    for each in replacements:
        if each.backup and each.before is not None:
            write_shared(root / each.backup, each.before)
    for each in replacements:
        if each.after is None:
            (root / each.file).unlink(missing_ok=True)
            if each.file.count("/") > 1:
                with suppress(OSError):  # Such as a skill's folder, which goes only if it is empty.
                    (root / each.file).parent.rmdir()
        else:
            path = files.path_of(root, each.file)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_shared(path, each.after)
