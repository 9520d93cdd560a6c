"""Files → one validated, hashed version, or every problem that stands in its way."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from engine.records import Problem
from engine.text import Json, digest
from engine.workspace import attachments, checks, links, objects, pack, policy, policy_names
from engine.workspace.documents import Document, failed
from engine.workspace.entries import BESIDE, KINDS, Entry, definitions, make, remember
from engine.workspace.tree import Disk, Tree
from engine.workspace.version import CoreFile, Workspace

MANIFESTS = ("workspace.yaml", "workspace.yml")
GATE_FILES = (*policy_names.POLICY_FILES, policy_names.TRUST)
OPERATIONS = (
    "operations/ is the old layout. Make each operation a skills/NAME/SKILL.md, with its slug, name"
    " and description as frontmatter and its prompt.md as the body. Then delete operations/."
)


@dataclass(frozen=True, slots=True)
class Reading:
    workspace: Workspace | None  # None if any problem is an error.
    problems: list[Problem]
    entries: list[Entry]  # Every definition, as far as it could be read.


def read(root: Path) -> Reading:
    disk = Disk(root)
    reading = _Loading(disk).result()
    disk.forget_unused()
    return reading


def load(root: Path) -> tuple[Workspace | None, list[Problem]]:
    """The workspace in a folder; None if any problem is an error."""
    reading = read(root)
    return reading.workspace, reading.problems


def build(files: Mapping[str, bytes]) -> tuple[Workspace | None, list[Problem]]:
    """The same from files in memory, such as an earlier version's."""
    reading = _Loading(Tree(files)).result()
    return reading.workspace, reading.problems


def in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))


class _Loading:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.top = tree, tree.top()
        self.problems: list[Problem] = []
        self.paths = {kind: tree.under(kind) if kind in self.top else [] for kind in KINDS}
        self.unsure: set[str] = set()  # Kinds of which some may be missing for another reason.

    def result(self) -> Reading:
        manifest = self._manifest()
        self._layout()
        entries, core = self._entries(manifest)
        for entry in entries:
            self.problems += entry.problems
            self.problems += remember("check", entry.file, entry, partial(checks.check, entry))
        self.unsure |= {path.partition("/")[0] for path in self.tree.refused}
        self.problems += links.check(entries, core, self.unsure)
        items = self._items(entries)
        sources = [entry for entry in entries if entry.kind == "sources"]
        knowledge = attachments.knowledge(sources, self.tree, self.problems)
        self._gate()
        problems = in_order(self.problems + self.tree.problems)
        if manifest is None or failed(problems):
            return Reading(None, problems, entries)
        files = self.tree.used | {
            each.file: pack.files()[each.file] for each in core if each.active
        }
        workspace = Workspace(
            _version(files), files, manifest.item, **items, knowledge=knowledge, core=core
        )
        return Reading(workspace, problems, entries)

    def _entry(self, kind: str, path: str, implied: Json | None = None) -> Entry | None:
        def read() -> Entry:
            document = Document(path, data or b"")
            value = None if document.value is None else (implied or {}) | document.value
            return make(kind, document, value)

        if (data := self.tree.read(path)) is None:
            return None
        return remember(kind, path, (data, implied), read)

    def _manifest(self) -> Entry | None:
        found = [
            e for name in MANIFESTS if name in self.top and (e := self._entry("workspace", name))
        ]
        if len(found) > 1:
            self._error(MANIFESTS[1], "there is a workspace.yaml too. Keep one of the two.")
        elif not found and self.tree.refused.isdisjoint(MANIFESTS):
            cure = "Name a workspace with -w, or make one with `vocion init DIR`."
            if "context.yaml" in self.top:
                cure = "Rename context.yaml, which is its old name."
            self._error(MANIFESTS[0], f"there is no workspace.yaml. {cure}")
        return found[0] if found else None

    def _layout(self) -> None:
        if "operations" in self.top and (left := self.tree.under("operations")):
            self._error(left[0], OPERATIONS)
            self.unsure.add("skills")
        for name in self.top:
            if name not in KINDS and name.lower() in KINDS:
                message = f"this folder is not read. Rename it to {name.lower()}."
                self.problems.append(Problem("warning", name, 1, message))

    def _entries(self, manifest: Entry | None) -> tuple[list[Entry], tuple[CoreFile, ...]]:
        own = [
            entry
            for kind, paths in self.paths.items()
            for path in definitions(kind, paths)
            if (entry := self._entry(kind, path))
        ]
        core: tuple[CoreFile, ...] = ()
        if manifest and pack.is_clear(manifest):
            own, core = pack.apply(manifest, own, self.problems)
        else:  # Nobody can tell what it would have activated.
            own = [entry for entry in own if "extends" not in entry.value]
            self.unsure |= set(pack.PARTS.values())
        return [*([manifest] if manifest else []), *own, *self._evals_beside(own)], core

    def _evals_beside(self, entries: list[Entry]) -> Iterator[Entry]:
        """An evals.yaml tests the agent or skill in its folder, and NAME.evals.yaml NAME.yaml's."""
        paths = (*self.paths["agents"], *self.paths["skills"])
        beside = {path: found[1] for path in paths if (found := BESIDE.fullmatch(path))}
        owners: dict[str, list[Entry]] = {}
        for entry in entries if beside else ():
            for place in (entry.folder, entry.file.rpartition(".")[0]):
                owners.setdefault(place, []).append(entry)
        for path, place in beside.items():
            implied = {}
            if len(near := owners.get(place, [])) == 1:
                if not near[0].item:
                    continue
                noun, owner = KINDS[near[0].kind].noun, near[0].item
                implied = {"slug": f"{noun}-{owner.slug}", "name": owner.name}
                implied[f"{noun}Slug"] = owner.slug
            if suite := self._entry("evals", path, implied):
                yield suite

    def _items(self, entries: list[Entry]) -> dict[str, dict[str, Any]]:
        """The models by kind and slug, each with the files that it brings along."""
        tree, problems = self.tree, self.problems
        skills = [entry for entry in entries if entry.kind in ("skills", "playbooks")]
        beside = attachments.siblings(
            skills, self.paths["skills"] + self.paths["playbooks"], problems
        )
        items: dict[str, dict[str, Any]] = {kind: {} for kind in KINDS}
        for entry in entries:
            more: Json = {}
            if entry.kind == "agents" and entry.value:
                more = attachments.prompt(entry, tree, problems)
            elif entry.kind in ("skills", "playbooks"):
                more = attachments.resources(entry, tree, beside.get(entry.folder, []), problems)
            elif entry.kind == "objects" and entry.item:
                more = objects.complete(entry, tree, self.paths["objects"], problems)
            if entry.item and entry.kind in KINDS:
                item = entry.item.model_copy(update=more) if more else entry.item
                items[entry.kind][entry.slug] = item
        return items

    def _gate(self) -> None:
        self.problems += policy_names.check(self.top, self.tree.peek)
        names = (name for name in GATE_FILES if name in self.top)
        files = {name: data for name in names if (data := self.tree.read(name)) is not None}
        self.problems += remember("policy", "", files, partial(policy.check, files))

    def _error(self, file: str, message: str) -> None:
        self.problems.append(Problem("error", file, 1, message))


def _version(files: Mapping[str, bytes]) -> str:
    def hashed(path: str, data: bytes) -> str:
        return remember("hash", path, data, lambda: hashlib.sha256(data).hexdigest())

    return digest({path: hashed(path, data) for path, data in files.items()})[:12]
