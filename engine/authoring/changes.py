"""Changing one workspace file: tried out first, and never over what someone else has saved."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from engine.decoding import decode
from engine.disk import write_shared
from engine.errors import BadInput, Stale
from engine.store.db import Db
from engine.workspace.loader import build
from engine.workspace.version import Workspace


@dataclass(frozen=True, slots=True)
class Change:
    file: str
    before: bytes | None  # None if there is no such file yet.
    after: bytes


def path_of(root: Path, file: str) -> Path:
    path = (root / file).resolve()
    if not path.is_relative_to(root.resolve()):
        raise BadInput(f"{file} leads out of the workspace. Replace the link with the file itself.")
    return path


def read(root: Path, file: str) -> bytes | None:
    try:
        return path_of(root, file).read_bytes()
    except FileNotFoundError:
        return None


def text_of(data: bytes | None) -> str:
    return decode(data or b"")


def applied(workspace: Workspace, change: Change) -> Workspace:
    """The version that the change would make. Nothing is written."""
    changed, problems = build({**workspace.files, change.file: change.after})
    if changed is None:
        raise BadInput(str(next(each for each in problems if each.severity == "error")))
    return changed


def write(root: Path, change: Change) -> None:
    path = path_of(root, change.file)
    if read(root, change.file) not in (change.before, change.after):
        raise Stale(f"{change.file} has changed on disk meanwhile, so nothing was written.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_shared(path, change.after)


def keep_unsaved(db: Db, change: Change) -> None:
    db.execute("DELETE FROM unsaved_files WHERE file = ?", (change.file,))
    if change.after != (change.before or b""):
        row = change.file, change.before, change.after
        db.execute("INSERT INTO unsaved_files VALUES (?, ?, ?)", row)


def unsaved(db: Db) -> dict[str, Change]:
    return {row["file"]: Change(*row) for row in db.execute("SELECT * FROM unsaved_files")}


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
