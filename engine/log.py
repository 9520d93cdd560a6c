"""The log: `.vocion/vocion.log`, which a user can attach to a bug report without reading it first.

It cannot hold a customer's text or a secret, because no function here takes free text. An error is
written as its type and its stack frames, without its message or any value.
"""

import os
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.text import iso

MAX_BYTES = 1_000_000
OLDER_FILES = 2

_file: Path | None = None  # It bypasses `logging`, so no library can write to it or read from it.


def path(root: Path) -> Path:
    return root / ".vocion" / "vocion.log"


def started(root: Path, via: str, version: str) -> None:
    """An engine has opened. From now on, this process writes to its workspace's log."""
    global _file
    _file = path(root)
    _append(_file, _line("started", via=via, workspace=version))


def reloaded(version: str, seconds: float, *, problems: int) -> None:
    _append(_file, _line("reloaded", workspace=version, seconds=seconds, problems=problems))


def synced(source: str, seconds: float, **counts: int) -> None:
    _append(_file, _line("synced", source=source, seconds=seconds, **counts))


def failed(job: str, error: BaseException | None = None, **ids: int) -> None:
    """A background job has failed, and the program goes on."""
    _append(_file, "\n".join([_line("failed", job=job, **ids), *_describe(error, set())]))


def crashed(root: Path | None, error: BaseException) -> str:
    """Log an error that ends the program, and return what to tell the user."""
    details = "\n".join(_describe(error, set()))
    sentence = f"Vocion stopped on an unexpected error ({type(error).__name__})."
    if root and _append(path(root), f"crashed\n{details}"):
        return f"{sentence} The details are in {path(root)}, which holds no mail or secrets."
    return f"{sentence}\n{details}"


def _line(event: str, **facts: str | float) -> str:
    return " ".join([event, *(f"{name}={_plain(value)}" for name, value in facts.items())])


def _plain(value: str | float) -> str:
    """A number or an identifier. Anything else, such as an address or a sentence, is left out."""
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    return text if re.fullmatch(r"[\w.-]{1,64}", text, re.ASCII) else "?"


def _describe(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    """An error's type and frames, followed by those of the errors that led to it."""
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield f"  {type(error).__module__}.{type(error).__qualname__}"
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"    {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
    grouped = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for earlier in (*grouped, error.__cause__ or error.__context__):
        yield from _describe(earlier, seen)


def _append(file: Path | None, text: str) -> bool:
    """Return whether it was written. A log that cannot be written must never stop the work."""
    if not file or file.parent.is_symlink() or file.is_symlink():
        return False  # Someone else's workspace must not make us write outside its folder.
    with suppress(OSError):
        _rotate_if_full(file)
    with suppress(OSError):  # Several processes append to the file, so none keeps it open.
        descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "a", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(f"{iso(time.time())} [{os.getpid()}] {text}\n")
        return True
    return False


def _rotate_if_full(file: Path) -> None:
    if file.stat().st_size >= MAX_BYTES:
        from logging.handlers import RotatingFileHandler

        from filelock import FileLock  # It is slow to import, and seldom needed.

        with FileLock(file.with_name("log.lock"), timeout=0):
            if file.stat().st_size >= MAX_BYTES:  # Another process may have done it.
                RotatingFileHandler(file, backupCount=OLDER_FILES, delay=True).doRollover()
