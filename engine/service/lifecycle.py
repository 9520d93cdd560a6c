"""Opening an engine on a workspace, and reloading its files."""

import asyncio
import getpass
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from engine.config import Config
from engine.context import Engine
from engine.errors import BadInput, VocionError
from engine.records import Problem
from engine.service import otlp
from engine.service.restoring import reapply_exclusions
from engine.store import damage, versions
from engine.store.audit import Actor
from engine.store.db import Store
from engine.workspace.git import head_commit
from engine.workspace.loader import build, load
from engine.workspace.version import Workspace


@dataclass(frozen=True, slots=True)
class Reloaded:
    """An event: the files were read again. `engine.problems` holds what is wrong with them."""

    before: Workspace  # Is `engine.workspace` if nothing changed, or if the files are broken.


@asynccontextmanager
async def open_engine(
    root: Path,
    store: Store,
    *,
    model: str | None = None,
    via: str = "cli",
    demo: bool = False,
    strict: bool = True,
) -> AsyncIterator[Engine]:
    """Unless `strict`, broken files leave the last good version live."""
    workspace, problems = await asyncio.to_thread(load, root)
    if workspace is None and not strict and (last := await store.read(versions.live)):
        workspace, _ = await asyncio.to_thread(build, await store.read(versions.files, last))
    if workspace is None:
        raise BadInput(explain(problems))
    actor = Actor(_user(), via)
    engine = Engine(root, store, Config(root), workspace, problems, model, demo, actor)
    await asyncio.to_thread(engine.config.settle)
    async with engine.exits:
        engine.exits.callback(engine.config.settle)  # workspace.yaml may be edited meanwhile.
        otlp.attach(engine)
        await _record(engine, workspace)
        await reapply_exclusions(engine)
        try:
            yield engine
        except VocionError:
            raise
        except Exception:  # Some stored JSON is decoded after its transaction has ended.
            await store.read(damage.check_json, store.path)
            raise


async def reload(engine: Engine) -> None:
    """Read the files again. A broken save changes nothing but `engine.problems`."""
    async with engine.part(_one_reload):
        before = engine.workspace
        workspace, engine.problems = await asyncio.to_thread(_load, engine.root)
        if workspace and workspace.version != before.version:
            await _record(engine, workspace)
            engine.workspace = workspace
        engine.emit(Reloaded(before))


def explain(problems: list[Problem]) -> str:
    errors = [str(problem) for problem in problems if problem.severity == "error"]
    return "\n".join(["The workspace has errors:", *errors])


def _load(root: Path) -> tuple[Workspace | None, list[Problem]]:
    from engine.service.checking import check  # It imports connectors, which start-up spares.

    reading = check(root)
    return reading.workspace, reading.problems


def _one_reload(_: Engine) -> asyncio.Lock:
    return asyncio.Lock()


async def _record(engine: Engine, workspace: Workspace) -> None:
    if await engine.store.read(versions.live) != workspace.version:
        commit = await asyncio.to_thread(head_commit, engine.root)
        await engine.store.write(
            versions.record, workspace.version, workspace.files, commit, engine.actor
        )


def _user() -> str:
    with suppress(KeyError, OSError, ImportError):  # No name: in a container, or a Windows service.
        return getpass.getuser()
    return "unknown"
