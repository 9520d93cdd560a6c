"""Reading the files into one validated, hashed version, or into the problems that prevent it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from engine.domain.file_names import MANIFESTS, POLICY_FILES, TRUST
from engine.domain.problem import Problem
from engine.text import digest
from engine.workspace import (
    answer_files,
    checks,
    companion_files,
    links,
    markup,
    objects,
    pack,
    policy,
    policy_names,
)
from engine.workspace.documents import failed
from engine.workspace.entries import BESIDE, KINDS, Definition, is_definition, parse, remember
from engine.workspace.tree import Disk, Tree
from engine.workspace.version import CoreFile, Workspace

OPERATIONS = (
    "operations/ is the old layout. Make each operation a skills/NAME/SKILL.md, with its slug, name"
    " and description as frontmatter and its prompt.md as the body. Then delete operations/."
)


@dataclass(frozen=True, slots=True)
class Reading:
    workspace: Workspace | None  # None if any problem is an error.
    problems: list[Problem]
    entries: list[Definition]  # Every definition, as far as it could be read.
    so_far: Workspace | None  # What could be read, errors or not. None without a manifest.

    @property
    def errors(self) -> list[Problem]:
        return [each for each in self.problems if each.severity == "error"]


def read(root: Path) -> Reading:
    return _Loading(Disk(root)).result()


def read_files(files: Mapping[str, bytes]) -> Reading:
    """The same from files in memory, such as an earlier version's."""
    return _Loading(Tree(files)).result()


def load(root: Path) -> tuple[Workspace | None, list[Problem]]:
    """The workspace in a folder; None if any problem is an error."""
    reading = read(root)
    return reading.workspace, reading.problems


def build(files: Mapping[str, bytes]) -> tuple[Workspace | None, list[Problem]]:
    reading = read_files(files)
    return reading.workspace, reading.problems


def in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))


class _Loading:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.top, self.problems = tree, tree.top(), tree.problems
        self.paths = {kind: tree.under(kind) if kind in self.top else [] for kind in KINDS}
        self.unsure: set[str] = set()  # Kinds of which some may be missing for another reason.

    def result(self) -> Reading:
        manifest = self._manifest()
        self._layout()
        own, core = self._with_pack(manifest)
        entries = [*([manifest] if manifest else []), *own, *self._evals_beside(own)]
        for entry in entries:
            self.problems += entry.problems
            self.problems += remember("check", entry.file, entry, partial(checks.check, entry))
        self.unsure |= {path.partition("/")[0] for path in self.tree.refused}
        self.problems += links.check(entries, core, self.unsure)
        items = self._items(entries)
        sources = [entry for entry in entries if entry.kind == "sources"]
        folders = companion_files.knowledge(sources, self.tree)
        documents = (path for folder in folders.values() for path in folder.paths)
        tickets = companion_files.ticket_places(sources, self.tree)
        carried = answer_files.read(documents, tickets, self.tree)
        self._policy()
        problems = in_order(self._with_markup())
        if manifest is None or manifest.item is None:
            return Reading(None, problems, entries, None)
        files = self.tree.used | {each.file: each.text.encode() for each in core if each.active}
        version = digest({path: sha256(data).hexdigest() for path, data in files.items()})[:12]
        knowledge = {slug: tuple(folder.paths) for slug, folder in folders.items()}
        unread = {slug: folder.unread for slug, folder in folders.items()}
        workspace = Workspace(
            version,
            files,
            manifest.item,
            **items,
            knowledge=knowledge,
            unread=unread,
            answer_files=carried,
            core=tuple(core),
        )
        return Reading(None if failed(problems) else workspace, problems, entries, workspace)

    def _with_markup(self) -> list[Problem]:
        """A conflict marker is the cause of whatever else is wrong in its file."""
        found = [
            problem
            for path, data in self.tree.used.items()
            for problem in remember("markup", path, data, partial(markup.check, path, data))
        ]
        merged = {each.file for each in found if each.severity == "error"}
        return [each for each in self.problems if each.file not in merged] + found

    def _entry(self, kind: str, path: str, **implied: str) -> Definition | None:
        if (data := self.tree.read(path)) is None:
            return None
        return remember(kind, path, (data, implied), partial(parse, kind, path, data, implied))

    def _manifest(self) -> Definition | None:
        names = (name for name in MANIFESTS if name in self.top)
        found = [entry for name in names if (entry := self._entry("workspace", name))]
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
                self.tree.warn(name, f"this folder is not read. Rename it to {name.lower()}.")

    def _with_pack(self, manifest: Definition | None) -> tuple[list[Definition], list[CoreFile]]:
        own = [
            entry
            for kind, paths in self.paths.items()
            for path in paths
            if is_definition(path) and (entry := self._entry(kind, path))
        ]
        if manifest and pack.is_clear(manifest):
            return pack.apply(manifest, own, self.problems)
        # Nobody can tell what the manifest would have activated, or what an override inherits.
        self.unsure |= set(pack.PARTS.values())
        unknown = partial(replace, value={}, item=None, problems=[])
        return [unknown(entry) if "extends" in entry.value else entry for entry in own], []

    def _evals_beside(self, entries: list[Definition]) -> Iterator[Definition]:
        """An evals.yaml tests the agent or skill in its folder, and NAME.evals.yaml NAME.yaml's."""
        paths = (*self.paths["agents"], *self.paths["skills"])
        beside = {path: found[1] for path in paths if (found := BESIDE.fullmatch(path))}
        owners: dict[str, list[Definition]] = {}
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
            if suite := self._entry("evals", path, **implied):
                yield suite

    def _items(self, entries: list[Definition]) -> dict[str, dict[str, Any]]:
        """The models by kind and slug, each with the files that it brings along."""
        tree = self.tree
        skills = [entry for entry in entries if entry.kind in ("skills", "playbooks")]
        paths = self.paths["skills"] + self.paths["playbooks"]
        beside = companion_files.siblings(skills, paths, tree)
        items: dict[str, dict[str, Any]] = {kind: {} for kind in KINDS}
        for entry in entries:
            item = entry.item
            if entry.kind == "agents" and entry.value:
                prompt = companion_files.prompt(entry, tree)
                item = item and item.model_copy(update={"system_prompt": prompt})
            elif entry.kind in ("skills", "playbooks"):
                near = beside.get(entry.folder, [])
                if (texts := companion_files.resources(entry, tree, near)) and item:
                    item = item.model_copy(update={"resource_texts": texts})
            elif entry.kind == "objects" and item:
                item = objects.complete(entry, tree, self.paths["objects"])
            if item and entry.kind in KINDS:
                items[entry.kind][entry.slug] = item
        return items

    def _policy(self) -> None:
        self.problems += policy_names.check(self.top, self.tree.peek)
        for name in (*POLICY_FILES, TRUST):
            if name in self.top and (data := self.tree.read(name)):
                model = policy.TrustFile if name == TRUST else policy.PolicyFile
                self.problems += policy.load(model, name, data).problems

    def _error(self, file: str, message: str) -> None:
        self.problems.append(Problem("error", file, 1, message))
