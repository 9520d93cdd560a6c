"""Reading the policy's files often and cheaply."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from engine.disk import Stamp, stamp
from engine.errors import BadInput
from engine.workspace.policy import MAX_BYTES

T = TypeVar("T")
FINE_TICK_NS = 20_000_000
COARSE_TICK_NS = 2_000_000_000  # FAT records times to two seconds.


def read(path: Path) -> bytes:
    """A file at the workspace's root. One that is missing is empty."""
    try:
        if path.is_symlink() and not path.resolve(strict=True).is_relative_to(
            path.parent.resolve()
        ):
            raise BadInput(f"{path.name} links outside the workspace. Copy the file in.")
        if not path.exists():
            return b""
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path.name} must be a file of at most {MAX_BYTES:,} bytes.")
        return path.read_bytes()
    except (OSError, RuntimeError) as error:
        raise BadInput(f"Cannot read {path.name}: {error}. Mend it, or remove it.") from error


class FileCache(Generic[T]):
    """What `load` makes of a file, made again whenever the file changes. Safe on any thread."""

    def __init__(self, path: Path, load: Callable[[], T]) -> None:
        self._path, self._load = str(path), load
        self._kept: tuple[Stamp, T] | None = None

    def __call__(self) -> T:
        try:
            mark = stamp(os.stat(self._path))  # noqa: PTH116 - it runs for every judged call
        except OSError:
            mark = 0, int(os.path.lexists(self._path)), 0, 0
        kept = self._kept
        if kept and kept[0] == mark:
            return kept[1]
        # A second save within one tick of the file system's clock would leave the same mark.
        # A round time suggests that this clock is a coarse one.
        modified = mark[0]
        tick = FINE_TICK_NS if modified % 10**7 else COARSE_TICK_NS
        settled = abs(time.time_ns() - modified) > tick
        value = self._load()
        self._kept = (mark, value) if settled else None
        return value
