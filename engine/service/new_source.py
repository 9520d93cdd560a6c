"""Adding a folder or a help centre: its source's file, its agent, its access and its first sync."""

import asyncio
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from engine.agents import wiring
from engine.authoring import files
from engine.domain.version import FileChange
from engine.errors import BadInput, VocionError
from engine.policy import grants
from engine.service import lifecycle
from engine.service.engine import Engine
from engine.sources import connector
from engine.sources.runner import SyncReport
from engine.store import documents
from engine.text import Json, one_line, plain_ascii, plural, valid
from engine.workspace.documents import failed
from engine.workspace.entries import KINDS
from engine.workspace.list_editing import with_item
from engine.workspace.models import Agent, Source

MAX_LISTED = 10
NIGHTLY = "0 3 * * *"
CRAWL = {"helpCentre": True, "maxDepth": 3, "maxPages": 200}
NO_TEXT = (
    "No text was found at {}. Its pages may need JavaScript or a sign-in. Save them as HTML or PDF"
    " in a folder, and add that."
)

_BARE_ADDRESS = re.compile(r"(?:[\w-]+\.)+([a-z]{2,})(?::\d+)?(?:/\S*)?", re.I)
_FILE_ENDINGS = ("pdf", "docx", "doc", "html", "htm", "md", "txt")


@dataclass(frozen=True, slots=True)
class Added:
    source: Source
    agent: str
    report: SyncReport
    count: int  # The documents that the source holds now.
    names: list[str]  # Of the first few.

    def __str__(self) -> str:
        if not self.count:
            return f"{self.source.slug} holds no document yet. Files saved there will be read."
        read = plural(self.count, "document")
        return f"{self.source.slug} holds {read}, which the agent {self.agent} now searches."


async def add(
    engine: Engine, place: str, *, agent: str | None = None, allow_private: bool = False
) -> Added:
    """`place` is a folder or an address, as typed. If it cannot be read, the files are put back.

    Typing it is the person's consent to reach it. No other waiting change is accepted.
    """
    await _reload(engine)
    reader = wiring.working_agent(engine.workspace, agent)
    wanted = _propose(engine, place.strip().strip("'\""), allow_private)
    source = _existing(engine, wanted) or wanted
    changes = [_source_file(source)] if source is wanted else []
    if not wiring.reaches(reader, source.slug):
        changes.append(_agent_file(engine, reader, source.slug))
    written = []
    try:
        for change in changes:
            await asyncio.to_thread(files.write, engine.root, change)
            written.append(change)
        await _reload(engine)
        if grants.reach(engine.root, source) == (reach := grants.reach(engine.root, wanted)):
            waiting = await engine.acceptance.pending()
            own = [c for c in waiting if (c.title, c.after) == (grants.key(source), reach)]
            await engine.acceptance.accept(own)
        return await _first_sync(engine, source, reader)
    except (VocionError, OSError):
        for change in reversed(written):
            await asyncio.to_thread(_undo, engine.root, change)
        await lifecycle.reload(engine)
        await engine.syncs.live_workspace()
        raise


async def _reload(engine: Engine) -> None:
    await lifecycle.reload(engine)
    if failed(engine.problems):
        raise BadInput(lifecycle.explain(engine.problems))


async def _first_sync(engine: Engine, source: Source, reader: Agent) -> Added:
    report = (await engine.syncs.sync([source.slug]))[source.slug]
    if report.error:
        why = report.error.replace("set `allowPrivate: true`", "use `vocion add --allow-private`")
        why = why.replace("Check the source's config.", "Check the address.")
        raise VocionError(f"Nothing was added. {why}")
    [status] = (each for each in await engine.syncs.listing() if each.slug == source.slug)
    if source.kind == "web" and not status.count:
        raise VocionError(NO_TEXT.format(source.config["crawl"]["startUrl"]))
    first = await engine.store.read(documents.first, source.slug, MAX_LISTED)
    names = [each.title if source.kind == "web" else each.id for each in first]
    return Added(source, reader.slug, report, status.count, names)


def _propose(engine: Engine, place: str, allow_private: bool) -> Source:
    if not place or not place.isprintable() or valid(place) != place:
        raise BadInput("Name a folder, or an address such as https://help.example.com.")
    folder = Path(os.path.expanduser(place))  # noqa: PTH111 (pathlib raises for `~nobody`)
    if not os.path.lexists(folder):  # A terminal escapes the spaces of a folder dropped on it.
        folder = Path(str(folder).replace("\\ ", " "))
    bare = _BARE_ADDRESS.fullmatch(place)
    if bare and bare[1].lower() not in _FILE_ENDINGS and not os.path.lexists(folder):
        place = f"https://{place}"
    if "://" in place:
        return _help_centre(engine, place, allow_private)
    if os.path.isfile(folder):  # noqa: PTH113 (pathlib raises for a name that is too long)
        raise BadInput(f"{place} is a file. Name its folder, or copy it into knowledge/.")
    if not os.path.isdir(folder):  # noqa: PTH112
        raise BadInput(f"There is no folder {one_line(place)}. An address begins with https://.")
    return _folder(engine, folder.resolve())


def _help_centre(engine: Engine, address: str, allow_private: bool) -> Source:
    config: Json = {"crawl": {"startUrl": address, **CRAWL}}
    config |= {"allowPrivate": True} if allow_private else {}
    try:
        connector.settings(Source(slug="web", name="", kind="web", config=config))
        host = (urlsplit(address).hostname or "").removeprefix("www.")
    except (BadInput, ValueError):
        cure = "Give one such as https://help.example.com, with no name or password in it."
        raise BadInput(f"That is not the address of a web site. {cure}") from None
    slug = _free_slug(engine, host, "help-centre")
    file = f"sources/{slug}.yaml"
    return Source(slug=slug, name=host, kind="web", config=config, schedule=NIGHTLY, file=file)


def _folder(engine: Engine, folder: Path) -> Source:
    root, directory = engine.root.resolve(), folder.as_posix()
    if root.is_relative_to(folder):
        cure = "Name a folder that holds only documents which any customer may be told of."
        raise BadInput(f"{folder} holds the workspace itself, with its customers' mail. {cure}")
    if folder.is_relative_to(root):
        directory = folder.relative_to(root).as_posix()
    inboxes = (each for each in engine.workspace.sources.values() if each.inbox)
    for place in filter(None, (_directory(engine, each) for each in inboxes)):
        if folder.is_relative_to(place):
            raise BadInput(f"{directory} holds tickets, which no other customer may be told of.")
    if directory.partition("/")[0] in KINDS:
        raise BadInput(f"{directory} holds the workspace's definitions. Name another folder.")
    slug = _free_slug(engine, folder.name, "documents")
    config, file = {"directory": directory}, f"sources/{slug}.yaml"
    return Source(slug=slug, name=valid(folder.name), kind="local-files", config=config, file=file)


def _directory(engine: Engine, source: Source) -> Path | None:
    if source.kind != "local-files":
        return None
    return (engine.root / os.path.expanduser(str(source.config["directory"]))).resolve()  # noqa: PTH111


def _existing(engine: Engine, wanted: Source) -> Source | None:
    """A source that reads this already. A second one would find every passage twice."""
    folder = _directory(engine, wanted)
    for source in engine.workspace.sources.values():
        if source.enabled and not source.inbox and source.kind == wanted.kind:
            known = _directory(engine, source)
            holds_it = folder and known and folder.is_relative_to(known)
            if holds_it or (source.kind == "web" and _start(source) == _start(wanted)):
                return source
    return None


def _start(source: Source) -> str:
    crawl = source.config.get("crawl")
    return str(crawl.get("startUrl")).rstrip("/") if isinstance(crawl, dict) else ""


def _free_slug(engine: Engine, name: str, otherwise: str) -> str:
    stem = "-".join(re.findall("[a-z0-9]+", plain_ascii(name)[:40]))
    stem = stem if stem[:1].isalpha() and stem not in ("true", "false", "null") else otherwise
    return files.free_source_slug(engine.root, engine.workspace, stem)


def _source_file(source: Source) -> FileChange:
    keys = source.model_dump(by_alias=True, exclude_defaults=True, exclude={"file"})
    return FileChange(source.file, None, files.as_yaml(keys).encode())


def _agent_file(engine: Engine, agent: Agent, slug: str) -> FileChange:
    before = files.read(engine.root, agent.file)
    if before is None or (after := with_item(before, "connectorSources", slug)) is None:
        cure = "Write its `connectorSources` as a plain list, in a file of your own, and try again."
        raise BadInput(f"{agent.file} could not be edited, so nothing was added. {cure}")
    return FileChange(agent.file, before, after)


def _undo(root: Path, change: FileChange) -> None:
    if change.before is None:
        (root / change.file).unlink(missing_ok=True)
    else:
        files.write(root, FileChange(change.file, change.after, change.before))
