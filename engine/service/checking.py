"""Every problem in a workspace's files: the loader's, and those that only other parts can see."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from engine import extraction
from engine.agents import prompt_sizes, wiring
from engine.authoring import checks
from engine.config import Config
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.policy import grants
from engine.sources import connector
from engine.workspace import loader
from engine.workspace.companion_files import PLACES
from engine.workspace.documents import ParsedFile, quote
from engine.workspace.entries import Definition, remember
from engine.workspace.models import Source
from engine.workspace.version import Workspace


def check(root: Path, model: str | None, *, open_documents: bool = False) -> loader.Reading:
    """`model` is the one that overrides the files, if any.

    Opening the documents is too slow for a reload, after which a sync names the same faults.
    """
    reading = checks.complete(loader.read(root), model)
    problems = list(reading.problems)
    for entry in (each for each in reading.entries if each.kind == "sources"):
        problems += remember("settings", entry.file, entry, partial(_settings, entry))
    if workspace := reading.workspace:
        sources = {each.file: each for each in reading.entries if each.kind == "sources"}
        for source in (each for each in workspace.sources.values() if each.enabled):
            problems += _unused(workspace, source, sources[source.file].document)
            problems += _waiting(root, source, sources[source.file].document)
        problems += prompt_sizes.warnings(workspace)
        problems += _unreadable(workspace) if open_documents else []
    return replace(reading, problems=loader.in_order(problems))


def _unused(workspace: Workspace, source: Source, file: ParsedFile) -> Iterator[Problem]:
    agents = (agent for agent in workspace.agents.values() if agent.active)
    if not source.inbox and not any(wiring.reaches(agent, source.slug) for agent in agents):
        lead = workspace.agents.get(workspace.lead or "")
        place = lead.file if lead and lead.active else "the file of an active agent"
        cure = f"List `{source.slug}` under `connectorSources` in {place}."
        yield file.warning(["slug"], f"no agent uses this source, so no reply can. {cure}")


def _waiting(root: Path, source: Source, file: ParsedFile) -> Iterator[Problem]:
    """An outside path is no fault once a person has accepted it."""
    key = PLACES.get(source.kind)
    reach = grants.reach(root, source) if key else ""
    if key and reach and reach != grants.accepted(Config(root), source):
        why = "is an outside path, which waits for `vocion apply`."
        yield file.warning(["config", key], f"{quote(source.config.get(key))} {why}")


def _unreadable(workspace: Workspace) -> Iterator[Problem]:
    for path in {path for paths in workspace.knowledge.values() for path in paths}:
        try:
            if kind := extraction.media_type(path):
                extraction.check(workspace.files[path], kind)
        except BadInput as error:
            yield Problem("warning", path, 1, str(error))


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
