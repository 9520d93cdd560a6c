"""Replacing a file in one step, and telling whether one has changed."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

REPLACE_SECONDS = 1.0

Stamp = tuple[int, int, int, int]


def stamp(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def write_private(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. Only its owner can read the result."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        _replace(temporary, path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    if os.name == "posix":  # The new name must survive a power cut too.
        folder = os.open(path.parent, os.O_RDONLY)
        with suppress(OSError):  # Some network file systems cannot sync a folder.
            os.fsync(folder)
        os.close(folder)


def write_shared(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. It keeps its permissions, or gets the usual ones."""
    is_new = not path.exists()
    with path.open("ab"):  # This refuses a read-only file, which replacing it would not.
        mode = path.stat().st_mode
    if is_new:
        path.unlink()
    write_private(path, data)
    path.chmod(mode)


def _replace(temporary: Path, path: Path) -> None:
    """Windows refuses for as long as another program, such as a virus scanner, reads either."""
    deadline = time.monotonic() + REPLACE_SECONDS
    while True:
        try:
            temporary.replace(path)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)
