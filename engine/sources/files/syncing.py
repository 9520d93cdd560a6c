"""What the two file connectors share: read the files that changed, and only stat the rest."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from engine.domain.knowledge import Document
from engine.domain.message import Message
from engine.domain.problem import Problem
from engine.sources.connector import Batch, SyncJob
from engine.sources.files import half_written
from engine.sources.files.reader import Layout, batches, read_messages
from engine.store import last_messages
from engine.store.last_messages import LastMessage
from engine.text import digest, valid
from engine.workspace.models import Model

SETTLE_SECONDS = 0.2  # How long an inbox file must have rested before it is read.


class ExportSettings(Model):
    field_mapping: dict[str, str | list[str]] = {}
    dates: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None

    def layout(self) -> Layout:
        return Layout(self.field_mapping, self.dates, self.encoding)


@dataclass(frozen=True, slots=True)
class File:
    path: str
    stamp: str
    size: int = 0
    changed_at: float = 0
    refusal: str = ""  # Why it must not be read.

    @staticmethod
    def of(path: str, stat: os.stat_result) -> "File":
        # ctime also moves when a file that could not be opened gets other permissions.
        stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        return File(path, stamp, stat.st_size, stat.st_mtime)


Files = Mapping[str, File]  # By origin: the path that a user knows the file by.
FileReader = Callable[[str, Path], Iterable[Message | Document | Problem]]


def locate(job: SyncJob[Any], written: str) -> tuple[str, Path]:
    """A configured path as the user knows it, and where it really is."""
    path = Path(written).expanduser()
    return valid(path.as_posix()), (job.context.root / path).resolve()


def fingerprint(files: Files) -> str:
    return digest([(origin, file.stamp) for origin, file in files.items()])


async def pull(
    job: SyncJob[Any], scan: Callable[[], Files], read_documents: FileReader
) -> AsyncIterator[Batch]:
    """An inbox's files are read as tickets, and any others by `read_documents`."""
    files = await asyncio.to_thread(scan)
    busy: set[str] = set()
    ages = (time.time() - file.changed_at for file in files.values())
    if job.source.inbox and (young := [age for age in ages if abs(age) < SETTLE_SECONDS]):
        await asyncio.sleep(SETTLE_SECONDS - min(young))
        before, files = files, await asyncio.to_thread(scan)
        # Their stamps have moved since this sync began, so another will follow.
        busy = {origin for origin, file in files.items() if before.get(origin) != file}
    kept = busy | await job.unchanged({origin: file.stamp for origin, file in files.items()})
    yield Batch(kept=list(kept))
    changed = [origin for origin in files if origin not in kept]
    store, slug = job.context.store, job.source.slug
    read = _ticket_reader(job) if job.source.inbox else read_documents
    known = await store.read(last_messages.of_files, slug, changed)
    steps = (step for each in changed for step in _steps(each, files[each], read, known.get(each)))
    while step := await asyncio.to_thread(next, steps, None):
        batch, whole = step
        if whole:
            await store.write(half_written.repair, slug, known[batch.origin], whole)
        yield batch
    yield Batch(complete=True)


def _ticket_reader(job: SyncJob[Any]) -> FileReader:
    layout, own = job.settings.layout(), job.mailboxes.own_addresses()
    return lambda _, path: read_messages(path, layout, own)


def _steps(
    origin: str, file: File, read: FileReader, before: LastMessage | None
) -> Iterator[tuple[Batch, Message | None]]:
    """A file's batches, each with any message that the sync `before` read only in part."""
    path, count, last = Path(file.path), 0, None
    items = [Problem("error", origin, 1, file.refusal)] if file.refusal else read(origin, path)
    for group in batches(items):
        messages = [item for item in group if isinstance(item, Message)]
        whole = None
        if before and count <= before.position < count + len(messages):
            again = messages[before.position - count]
            whole = again if half_written.was_cut(before, path, file.size, again) else None
        if messages:
            count += len(messages)
            last = half_written.describe(path, file.size, count - 1, messages[-1])
        documents = [item for item in group if isinstance(item, Document)]
        problems = [replace(item, file=origin) for item in group if isinstance(item, Problem)]
        yield Batch(documents, messages, problems=problems, origin=origin), whole
    yield Batch(origin=origin, stamps={origin: file.stamp}, last_message=last), None
