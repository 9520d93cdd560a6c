"""What every part of the engine is opened on. The parts themselves are in `service/engine.py`."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from engine.config import Config
from engine.domain.actor import ENGINE, Actor
from engine.domain.problem import Problem
from engine.events import Events
from engine.store.db import Store
from engine.workspace.version import Workspace


@dataclass
class Context:
    root: Path
    store: Store
    config: Config
    workspace: Workspace  # The last good version. Read it once per job, as a reload replaces it.
    problems: list[Problem] = field(default_factory=list)  # Of the files as they are on disk.
    model: str | None = None  # `--model` or VOCION_MODEL, which override every file.
    demo: bool = False  # Ignore the environment's mailbox, and contact nothing.
    actor: Actor = ENGINE  # Who is at this interface, for the audit log.
    events: Events = field(default_factory=Events)
    exits: AsyncExitStack = field(default_factory=AsyncExitStack)  # It closes with the engine.
