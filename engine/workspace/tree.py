"""A workspace's files, on disk or in memory. What the loader reads of them is the version."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath, PureWindowsPath

from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.extraction import MAX_DOCUMENT_BYTES, TOO_LARGE
from engine.text import valid, visible
from engine.workspace.syntax import MAX_FILE_BYTES

MAX_TOTAL_BYTES = 200_000_000
MAX_TOTAL_DOCUMENT_BYTES = 100_000_000  # PDF, Word and HTML files are counted apart.
LINK_LEAVES = "this link leaves the workspace's visible files. Copy its target in."
NOT_UNICODE = "the file's name is not valid Unicode. Rename it."

# Hidden files, and what editors and merges leave beside the real one.
IGNORED = re.compile(r"^[.#]|^~\$|^4913$|(~|___jb_\w+___|\.(sw[a-px]|tmp|bak|orig|crdownload))$")


def is_absolute(path: str) -> bool:
    return path.startswith("~") or bool(PureWindowsPath(path).anchor)


def within(folder: str, path: str) -> str | None:
    """A path as written in a file of `folder`, from the workspace's root. None if it leaves."""
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return None if is_absolute(path) or "\0" in path or joined.split("/")[0] == ".." else joined


def peek(root: Path, name: str) -> bytes:
    """The start of a file that may be no part of the workspace. Empty if it cannot be read."""
    with suppress(OSError):
        if (root / name).is_file():
            with (root / name).open("rb") as file:
                return file.read(MAX_FILE_BYTES)
    return b""


class Tree:
    """Files held in memory. Paths are POSIX, from the workspace's root."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self.used: dict[str, bytes] = {}
        self.problems: list[Problem] = []  # All that one load finds, in these files or about them.
        self.refused: set[str] = set()  # Paths that exist, but have a problem already.

    def top(self) -> list[str]:
        """The names in the workspace's own folder."""
        return sorted({path.partition("/")[0] for path in self._files})

    def under(self, folder: str) -> list[str]:
        """The paths of the files below a folder, but for hidden and temporary ones."""
        prefix = "" if folder == "." else f"{folder}/"
        return sorted(
            path
            for path in self._files
            if path.startswith(prefix) and not any(map(IGNORED.search, path.split("/")))
        )

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        if path not in self.used and (data := self._fetch(path, limit)) is not None:
            self.used[path] = data
        return self.used.get(path)

    def read_document(self, path: str) -> None:
        """Unlike `read`, this raises `BadInput`: one document must not stop the workspace."""
        self.read(path)

    def is_folder(self, path: str) -> bool:
        return bool(self.under(path))

    def peek(self, name: str) -> bytes:
        """Unlike `read`, this does not make the file a part of the workspace's version."""
        return self._files.get(name, b"")

    def escapes(self, path: str) -> bool:
        """Whether a link leads this path out of the workspace."""
        return False

    def real(self, path: str) -> PurePath:
        """One spelling for each place, be it given from the root, in full or through a link."""
        return PurePath("outside" if is_absolute(path) else "inside", path)

    def refuse(self, path: str, message: str) -> None:
        self.refused.add(path)
        self.problems.append(Problem("error", path, 1, message))

    def warn(self, path: str, message: str) -> None:
        self.problems.append(Problem("warning", path, 1, message))

    def _fetch(self, path: str, limit: int) -> bytes | None:
        return self._files.get(path)


class Disk(Tree):
    """Files in a folder."""

    def __init__(self, root: Path) -> None:
        super().__init__({})
        self._root = root.resolve()
        self._prefix = f"{self._root}{os.sep}"
        self._listed: set[str] = set()  # These are known not to escape.
        self._total = self._document_total = 0

    def top(self) -> list[str]:
        return sorted(entry.name for entry in self._entries(""))

    def peek(self, name: str) -> bytes:
        return peek(self._root, name)

    def read_document(self, path: str) -> None:
        file = self._root / path
        if valid(path) != path:
            raise BadInput(NOT_UNICODE)
        try:
            if path in self.used or not file.is_file():
                return
            if (size := file.stat().st_size) > MAX_DOCUMENT_BYTES:
                raise BadInput(TOO_LARGE)
            if self._document_total + size > MAX_TOTAL_DOCUMENT_BYTES:
                raise BadInput(
                    f"the workspace's documents are over {MAX_TOTAL_DOCUMENT_BYTES // 10**6} MB."
                    " Move some to a folder outside it, and run `vocion add FOLDER`."
                )
            self.used[path] = file.read_bytes()
            self._document_total += size
        except OSError as error:
            raise BadInput(_cannot_read(error)) from None

    def is_folder(self, path: str) -> bool:
        return (self._root / path).is_dir()

    def under(self, folder: str) -> list[str]:
        if self.escapes(folder):
            self.refuse(folder, LINK_LEAVES)
            return []
        paths = sorted(self._walk("" if folder == "." else f"{folder}/"))
        self._listed.update(paths)
        return paths

    def escapes(self, path: str) -> bool:
        real = Path(os.path.realpath(self._prefix + path))
        if not real.is_relative_to(self._root):
            return True
        # Hidden files hold state and keys, which must not reach a prompt or the store.
        return any(part.startswith(".") for part in real.relative_to(self._root).parts)

    def real(self, path: str) -> PurePath:
        return Path(os.path.realpath(self._root / os.path.expanduser(path)))  # noqa: PTH111

    def _walk(self, folder: str) -> Iterator[str]:
        pending, followed = [folder], set[str]()
        while pending:
            folder = pending.pop()
            for entry in self._entries(folder):
                path = folder + entry.name
                if IGNORED.search(entry.name):
                    continue
                if entry.is_symlink():
                    real = os.path.realpath(entry.path)
                    if self.escapes(path):
                        self.refuse(path, LINK_LEAVES)
                        continue
                    if not os.path.isfile(real):  # noqa: PTH113
                        above = Path(entry.path).parent.resolve().is_relative_to(real)
                        if above or real in followed or not Path(real).is_dir():
                            continue
                        followed.add(real)
                if entry.is_dir():
                    pending.append(f"{path}/")
                else:
                    yield path

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        with self._reading(folder or "."), os.scandir(self._prefix + folder) as entries:
            return list(entries)
        return []

    def _fetch(self, path: str, limit: int) -> bytes | None:
        if path not in self._listed and self.escapes(path):
            self.refuse(path, LINK_LEAVES)
        elif valid(path) != path:
            self.refuse(visible(path), NOT_UNICODE)
        else:
            with self._reading(path):
                status = os.stat(self._prefix + path)  # noqa: PTH116 (pathlib doubles a reload's time)
                if stat.S_ISREG(status.st_mode) and self._has_room(path, status.st_size, limit):
                    with open(self._prefix + path, "rb", buffering=0) as file:  # noqa: PTH123
                        return file.read()
        return None

    def _has_room(self, path: str, size: int, limit: int) -> bool:
        if size > limit:
            self.refuse(path, f"the file is over {limit // 10**6} MB. Split or shorten it.")
            return False
        before, self._total = self._total, self._total + size
        if before <= MAX_TOTAL_BYTES < self._total:
            cure = "Move bulk documents to a `file-import` source."
            self.refuse(path, f"the workspace is over {MAX_TOTAL_BYTES // 10**6} MB. {cure}")
        return self._total <= MAX_TOTAL_BYTES

    @contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        """A path that is missing is passed over, and one that cannot be read is a problem."""
        try:
            yield
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.refuse(path, _cannot_read(error))


def _cannot_read(error: OSError) -> str:
    return f"cannot be read: {error.strerror}. Check its name and permissions."
