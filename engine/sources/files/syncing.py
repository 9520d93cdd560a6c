"""What the two file connectors share: read the files that changed, and only stat the rest."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from engine.mail.mailboxes import own_addresses
from engine.records import Document, Message, Problem
from engine.sources.connector import Batch, Job
from engine.sources.files import tails
from engine.sources.files.reader import Layout, batches, read_messages
from engine.text import digest, valid
from engine.workspace.models import Model

FILES_AT_ONCE = 500
SETTLE_SECONDS = 0.2  # How long an inbox file must have rested before it is read.


class ExportSettings(Model):
    field_mapping: dict[str, str | list[str]] = {}
    dates: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None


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
Reader = Callable[[str, Path], Iterable[Message | Document | Problem]]


def locate(job: Job[Any], written: str) -> tuple[str, Path]:
    """A configured path as the user knows it, and where it really is."""
    path = Path(written).expanduser()
    return valid(path.as_posix()), (job.engine.root / path).resolve()


def fingerprint(files: Files) -> str:
    return digest([(origin, file.stamp) for origin, file in files.items()])


def tickets(job: Job[Any], layout: Layout) -> Reader:
    own, mapping, dates = own_addresses(job.engine), job.settings.field_mapping, job.settings.dates
    return lambda _, path: read_messages(path, mapping=mapping, dates=dates, own=own, layout=layout)


async def pull(job: Job[Any], scan: Callable[[], Files], read: Reader) -> AsyncIterator[Batch]:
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
    store, slug, inbox = job.engine.store, job.source.slug, job.source.inbox
    for start in range(0, len(changed), FILES_AT_ONCE):
        group = {origin: files[origin] for origin in changed[start : start + FILES_AT_ONCE]}
        known = await store.read(tails.recall, slug, list(group)) if inbox else {}
        found: dict[str, tails.Tail] = {}
        steps = (s for o, file in group.items() for s in _steps(o, file, read, known.get(o), found))
        while step := await asyncio.to_thread(next, steps, None):
            batch, whole = step
            if whole and inbox:
                await store.write(tails.mend, slug, inbox, known[batch.origin], whole)
            yield batch
        if found:
            await store.write(tails.remember, slug, found.items())
    yield Batch(complete=True)


def _steps(
    origin: str, file: File, read: Reader, tail: tails.Tail | None, found: dict[str, tails.Tail]
) -> Iterator[tuple[Batch, Message | None]]:
    """A file's batches, each with its message that was cut short last time. Notes the new tail."""
    path, count = Path(file.path), 0
    items = [Problem("error", origin, 1, file.refusal)] if file.refusal else read(origin, path)
    for group in batches(items):
        messages = [item for item in group if isinstance(item, Message)]
        whole = None
        if tail and count <= tail.position < count + len(messages):
            again = messages[tail.position - count]
            whole = again if tail.was_cut(path, file.size, again) else None
        if messages:
            count += len(messages)
            found[origin] = tails.Tail.of(path, file.size, count - 1, messages[-1])
        documents = [item for item in group if isinstance(item, Document)]
        problems = [replace(item, file=origin) for item in group if isinstance(item, Problem)]
        yield Batch(documents, messages, problems=problems, origin=origin), whole
    yield Batch(stamps={origin: file.stamp}), None
