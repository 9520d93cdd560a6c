"""Changing one workspace file: tried out first, and never over what someone else has saved."""

import asyncio
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

import yaml

from engine.authoring import checks
from engine.context import Context
from engine.decoding import decode
from engine.disk import write_shared
from engine.domain.version import FileChange
from engine.errors import BadInput, Stale
from engine.workspace.loader import Reading, read_files
from engine.workspace.version import Workspace


def path_of(root: Path, file: str) -> Path:
    path = (root / file).resolve()
    if not path.is_relative_to(root.resolve()):
        raise BadInput(f"{file} leads out of the workspace. Replace the link with the file itself.")
    return path


def own_path(context: Context, file: str) -> Path:
    """The path of a file that the user may edit."""
    if any(each.file == file for each in context.workspace.core):
        raise BadInput("The base pack is read-only. A file with the same slug overrides it.")
    return path_of(context.root, file)


def read(root: Path, file: str) -> bytes | None:
    try:
        return path_of(root, file).read_bytes()
    except FileNotFoundError:
        return None


def text_of(data: bytes | None) -> str:
    return decode(data or b"")


def write(root: Path, change: FileChange) -> None:
    path = path_of(root, change.file)
    if read(root, change.file) not in (change.before, change.after):
        raise Stale(f"{change.file} has changed on disk meanwhile, so nothing was written.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_shared(path, change.after)


def free_name(name: str, taken: Collection[str], ending: str = "") -> str:
    """The name, with a number before its ending if it is taken."""
    names = (f"{name}-{n}{ending}" if n > 1 else name + ending for n in count(1))
    return next(each for each in names if each not in taken)


def free_source_slug(root: Path, workspace: Workspace, slug: str) -> str:
    return free_name(slug, {*workspace.sources, *(each.stem for each in root.glob("sources/*"))})


async def check(context: Context, *changes: FileChange) -> Workspace:
    """The version that the changes would make, or `BadInput`. Nothing is written."""
    proposed = {**context.workspace.files, **{each.file: each.after for each in changes}}
    return await load(context, proposed)


async def load(context: Context, files: Mapping[str, bytes]) -> Workspace:
    """The version that these files make, or `BadInput` if it could not go live."""
    reading = await examine(context, files)
    if reading.workspace is None:
        raise BadInput(str(reading.errors[0]))
    return reading.workspace


async def examine(context: Context, files: Mapping[str, bytes]) -> Reading:
    """What `check` would find in these files."""
    return await asyncio.to_thread(lambda: checks.complete(read_files(files), context.model))


async def save(context: Context, change: FileChange) -> None:
    """Write a change, unless it would break the workspace."""
    await check(context, change)
    await asyncio.to_thread(write, context.root, change)


class _Dumper(yaml.SafeDumper):
    """Writes YAML as a person would: lists indented, and several lines as a block."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def as_yaml(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
