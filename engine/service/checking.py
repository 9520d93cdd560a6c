"""Every problem in a workspace's files: the loader's, and those that only other parts can see."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from engine.domain.problem import Problem
from engine.models.builtin.backend import typos
from engine.sources import connector
from engine.workspace import loader
from engine.workspace.companion_files import PLACES
from engine.workspace.entries import Definition, remember


def check(root: Path) -> loader.Reading:
    """What this adds are warnings: each stops one skill or source, not the workspace."""
    reading = loader.read(root)
    problems = list(reading.problems)
    for entry in reading.entries:
        problems += remember("warnings", entry.file, entry, partial(_warnings, entry))
    return replace(reading, problems=loader.in_order(problems))


def _warnings(entry: Definition) -> list[Problem]:
    if entry.kind == "skills":
        return typos(entry.document)
    return _settings(entry) if entry.kind == "sources" else []


def _settings(source: Definition) -> list[Problem]:
    """What a sync would refuse in a source's `config`."""
    kind, config = str(source.value.get("kind")), source.value.get("config") or {}
    if kind not in connector.KINDS or not isinstance(config, dict):
        return []
    _, problems = source.document.validate(_shape(kind), {"config": config})
    return [replace(each, severity="warning") for each in problems]


@cache
def _shape(kind: str) -> type[BaseModel]:
    settings = connector.load(kind).Settings
    if key := PLACES.get(kind):  # The loader has already reported it if this key is missing.
        optional: dict[str, Any] = {key: (str, "")}
        settings = create_model("Settings", __base__=settings, **optional)
    return create_model("Source", config=settings)
