"""Opening an engine on a workspace, and reloading its files."""

import asyncio
import getpass
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

from engine import log
from engine.config import Config
from engine.domain.actor import Actor
from engine.domain.problem import Problem
from engine.errors import BadInput, VocionError
from engine.events import Event, Reloaded
from engine.service import forget, otlp
from engine.service.engine import Engine
from engine.store import damage, typing, versions
from engine.store.db import Store
from engine.views.reader import Reader
from engine.workspace.git import head_commit
from engine.workspace.loader import build, read
from engine.workspace.version import Workspace


@asynccontextmanager
async def open_engine(
    root: Path,
    *,
    reader: Reader | None = None,
    model: str | None = None,
    via: str = "cli",
    demo: bool = False,
    strict: bool = True,
    listener: Callable[[Event], None] | None = None,
) -> AsyncIterator[Engine]:
    """It shares a reader's store, if given one. Unless `strict`, the last good version will do.

    A listener given here also hears what happens while the engine starts and closes.
    """
    async with nullcontext(reader.store) if reader else Store(root) as store:
        last = await store.read(versions.live)
        workspace, problems = await asyncio.to_thread(_load, root, model, last)
        if workspace is None and not strict and last:
            workspace, _ = await asyncio.to_thread(build, await store.read(versions.files, last))
        if workspace is None:
            raise BadInput(explain(problems))
        actor = Actor(_user(), via)
        engine = Engine(root, store, Config(root), workspace, problems, model, demo, actor)
        async with engine.exits:
            if listener:
                engine.exits.enter_context(engine.events.listening(listener))
            try:
                await _start(engine)
                yield engine
            except VocionError:
                raise
            except Exception:  # Some stored JSON is only used after its transaction has ended.
                await store.read(damage.check_json, store.path)
                raise


async def reload(engine: Engine) -> None:
    """Read the files again. A broken save changes nothing but `engine.problems`."""
    async with engine.reloading:
        before, began = engine.workspace, time.monotonic()
        workspace, engine.problems = await asyncio.to_thread(_check, engine.root, engine.model)
        if workspace and workspace.version != before.version:
            await _record(engine, workspace)
            engine.workspace = workspace
        seconds = time.monotonic() - began
        log.reloaded(engine.workspace.version, seconds, problems=len(engine.problems))
        engine.events.emit(Reloaded(before))


def explain(problems: list[Problem]) -> str:
    errors = [str(problem) for problem in problems if problem.severity == "error"]
    return "\n".join(["The workspace has errors:", *errors])


async def _start(engine: Engine) -> None:
    log.started(engine.root, engine.actor.via, engine.workspace.version)
    await asyncio.to_thread(engine.config.settle)
    engine.exits.callback(engine.config.settle)  # workspace.yaml may be edited meanwhile.
    otlp.attach(engine)
    await _record(engine, engine.workspace)
    if not engine.config.displaced:  # A store from a backup must not bring these customers back.
        await engine.triage.reapply_mutes()
        await forget.forget_again(engine)
    # Most commands can do without importing the editors.
    if await engine.store.read(typing.review_ids) or any(engine.store.folder.glob("editing/*")):
        await engine.editors.recover()


def _load(
    root: Path, model: str | None, live: str | None
) -> tuple[Workspace | None, list[Problem]]:
    """The live version is not checked in full again, which spares most commands slow imports."""
    reading = read(root)
    if not reading.workspace or reading.workspace.version != live:
        from engine.authoring import checks

        reading = checks.complete(reading, model)
    return reading.workspace, reading.problems


def _check(root: Path, model: str | None) -> tuple[Workspace | None, list[Problem]]:
    from engine.service.checking import check  # It imports connectors, which start-up can spare.

    reading = check(root, model)
    return reading.workspace, reading.problems


async def _record(engine: Engine, workspace: Workspace) -> None:
    if await engine.store.read(versions.live) != workspace.version:
        commit = await asyncio.to_thread(head_commit, engine.root)
        await engine.store.write(
            versions.record, workspace.version, workspace.files, commit, engine.actor
        )


def _user() -> str:
    with suppress(KeyError, OSError, ImportError):  # A container's user may have no name.
        return getpass.getuser()
    return "unknown"
