"""What a workspace may reach beyond its own folder: only what a person has accepted."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from engine.config import ACCEPTED, Config
from engine.context import Context
from engine.workspace.models import Source, ToolServer
from engine.workspace.templates import leaves

PATH_KEYS = ("path", "directory")


def granted(context: Context, item: Source | ToolServer) -> bool:
    wanted = reach(context.root, item)
    return not wanted or wanted == accepted(context.config, item)


def key(item: Source | ToolServer) -> str:
    return f"{'source' if isinstance(item, Source) else 'tool server'} {item.slug}"


def accepted(config: Config, item: Source | ToolServer) -> str:
    if config.displaced:
        return ""
    return str(config.read(ACCEPTED).get(key(item), ""))


def reach(root: Path, item: Source | ToolServer) -> str:
    """What it reaches outside the workspace, a line each. This text is what gets accepted."""
    if isinstance(item, ToolServer):
        lines = [f"runs {shlex.join(item.command)}", *(f"sees ${name}" for name in item.env)]
        lines += _scripts(root, item.command)
    else:
        lines = sorted(set(_outside(root.resolve(), item)))
    return "".join(f"{json.dumps(line, ensure_ascii=False)[1:-1]}\n" for line in lines)


def _scripts(root: Path, command: list[str]) -> Iterator[str]:
    """A program that lives in the workspace changes with it, so its content is accepted too."""
    for word in command:
        with suppress(OSError, ValueError):
            path = Path(os.path.normpath(root / word))
            if path.is_relative_to(root) and path.is_file():
                with path.open("rb") as file:
                    yield f"where {word} has SHA-256 {file_digest(file, 'sha256').hexdigest()}"


def _outside(root: Path, source: Source) -> Iterator[str]:
    for keys, value in leaves(source.config):
        name = next(key for key in reversed(keys) if isinstance(key, str))
        if name == "allowPrivate" and value:
            yield "may fetch from this machine and its private network"
        elif isinstance(value, str) and name.lower() in PATH_KEYS:
            try:
                path = (root / Path(value).expanduser()).resolve()
            except (OSError, RuntimeError, ValueError):
                yield f"reads {value}"
            else:
                if not path.is_relative_to(root):
                    yield f"reads {path}"
        elif isinstance(value, str) and ("://" in value or name.lower().endswith(("url", "urls"))):
            yield f"fetches {value}"
