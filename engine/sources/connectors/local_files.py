"""A folder: its files are documents or, with `inbox`, tickets."""

import hashlib
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from engine import extraction
from engine.decoding import detect
from engine.domain.knowledge import Document
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.extraction.blocks import Extracted
from engine.sources.connector import Batch, SyncJob
from engine.sources.files import formats, notes, syncing, text
from engine.sources.files.reader import reported
from engine.sources.files.syncing import File, Files
from engine.text import digest, valid
from engine.workspace.companion_files import (
    CANNOT_READ,
    KNOWLEDGE_FILES,
    OTHER_DOCUMENTS,
    suffixes_of,
)
from engine.workspace.entries import remember


class Settings(syncing.ExportSettings):
    directory: str
    extensions: list[str] = []  # By default every kind of file that can be read.


def fingerprint(job: SyncJob[Settings]) -> str:
    workspace = job.context.workspace
    if job.source.slug in workspace.knowledge:
        return digest(workspace.version, sorted(workspace.unread[job.source.slug].items()))
    return syncing.fingerprint(_scan(job))


def pull(job: SyncJob[Settings]) -> AsyncIterator[Batch]:
    workspace = job.context.workspace
    # Knowledge inside the workspace is read from the version, which every draft names.
    names = workspace.knowledge.get(job.source.slug)

    def versioned() -> Files:
        unread = workspace.unread[job.source.slug].items()
        files = {n: File(n, hashlib.sha256(workspace.files[n]).hexdigest()) for n in names or ()}
        return files | {name: File(name, why, refusal=why) for name, why in unread}

    def extracted(origin: str, path: Path, kind: str) -> Extracted:
        read = partial(extraction.extract, kind=kind, encoding=job.settings.encoding)
        if names is None:
            return read(text.head(path, extraction.MAX_DOCUMENT_BYTES + 1))
        # A search of an earlier version builds an index of its own, mostly from the same files.
        data = workspace.files[origin]
        given = hashlib.sha256(data).digest(), job.settings.encoding
        return remember("document", origin, given, partial(read, data))

    def page(origin: str, path: Path) -> Iterator[Document | Problem]:
        text.check_name(job.settings.encoding)
        if kind := extraction.media_type(origin):
            found = extracted(origin, path, kind)
            yield from found.problems(origin)
            yield Document(origin, found.title or PurePosixPath(origin).stem, found.text)
            return
        data = text.sample(path) if names is None else workspace.files[origin]
        encoding = detect(data, fallback=job.settings.encoding)
        content = text.read_text(path, encoding) if names is None else encoding.decode(data)
        yield from encoding.warnings(origin)
        yield notes.page(origin, content)

    scan = partial(_scan, job) if names is None else versioned
    return syncing.pull(job, scan, lambda origin, path: reported(path, page(origin, path)))


def _scan(job: SyncJob[Settings]) -> Files:
    shown, folder = syncing.locate(job, job.settings.directory)
    inbox, root = job.source.inbox, job.context.root.resolve()
    if not folder.is_dir():
        if inbox and not folder.exists() and folder.is_relative_to(root):
            return {}  # git keeps no empty folder.
        raise BadInput(f"{shown} is not a folder. Correct `directory` in {job.source.file}.")
    usual = "" if inbox else (*KNOWLEDGE_FILES, *OTHER_DOCUMENTS)
    suffixes = suffixes_of(job.settings.extensions) or usual
    prefix, cut = "" if shown == "." else f"{shown}/", len(str(folder / "x")) - 1
    files = {}
    for entry in formats.walk(folder):
        is_wanted = not inbox or formats.is_ticket_name(entry.name)
        if is_wanted and entry.name.lower().endswith(suffixes):
            with suppress(FileNotFoundError):  # Moved away meanwhile.
                file = _linked(entry, folder, root) if entry.is_symlink() else None
                if not inbox and entry.name.lower().endswith(OTHER_DOCUMENTS):
                    file = File(entry.path, "refused", refusal=CANNOT_READ)
                origin = valid(prefix + entry.path[cut:].replace(os.sep, "/"))
                files[origin] = file or File.of(entry.path, entry.stat())
    return files if inbox else {name: files[name] for name in extraction.without_page_parts(files)}


def _linked(link: os.DirEntry[str], *allowed: Path) -> File:
    """Accepting a folder does not accept wherever its links may point."""
    target = Path(os.path.realpath(link.path))
    inside = (target.relative_to(top).parts for top in allowed if target.is_relative_to(top))
    is_visible = any(not any(part.startswith(".") for part in parts) for parts in inside)
    if is_visible and target.is_file():
        return File.of(str(target), target.stat())
    refusal = "this link leads to no visible file of the folder or workspace. Copy the file in."
    return File(link.path, "refused", refusal=refusal)
