"""The kinds of definition, where their files lie, and one file read as far as it can be."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.domain.problem import Problem
from engine.text import Json
from engine.workspace import models
from engine.workspace.documents import ParsedFile
from engine.workspace.templates import Key

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Kind:
    noun: str
    model: type[models.Model]
    pattern: str  # Of its files' paths within its folder, in any letter case.
    key: str = "slug"


YAML = r"\.ya?ml"
BESIDE = re.compile(rf"((?:agents|skills)/.*?)[/.]evals{YAML}", re.IGNORECASE)
MANIFEST = Kind("workspace", models.Manifest, "")
# By folder, which is also the attribute of `Workspace`.
KINDS = {
    "agents": Kind("agent", models.Agent, rf"(?!.*[/.]evals{YAML}$).*{YAML}"),
    "skills": Kind("skill", models.Skill, r".*/SKILL\.md"),
    "playbooks": Kind("playbook", models.Skill, r".*/SKILL\.md"),
    "workflows": Kind("workflow", models.Workflow, rf"(.*/workflow|[^/]*){YAML}"),
    "sources": Kind("source", models.Source, rf".*{YAML}"),
    "tools": Kind("tool server", models.ToolServer, rf"[^/]*{YAML}"),
    "teams": Kind("team", models.Team, rf".*{YAML}"),
    "learnings": Kind("learning", models.Learning, rf".*{YAML}", key="name"),
    "objects": Kind("object type", models.ObjectType, rf"(?!.*/records/).*/type{YAML}"),
    "missions": Kind("mission", models.Mission, rf".*{YAML}"),
    "automations": Kind("automation", models.Automation, rf".*{YAML}"),
    "evals": Kind("eval suite", models.EvalSuite, rf".*{YAML}"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """One definition. Checks read `value`, so that one fault in a file hides no other."""

    kind: str
    document: ParsedFile
    slug: str  # Empty if the file does not get as far as saying it.
    value: Json  # With what it inherits, and what its place implies.
    item: Any  # The model, or None if the value does not fit it.
    problems: list[Problem]

    @property
    def file(self) -> str:
        return self.document.file

    @property
    def folder(self) -> str:
        return self.file.rpartition("/")[0]

    def texts(self, keys: str) -> list[tuple[Key, str]]:
        """The texts at a path such as `steps.*.action`, each with its exact path."""
        return list(_texts(self.value, keys.split("."), ()))


def is_definition(path: str) -> bool:
    """Whether a file in one of the folders of `KINDS` defines something."""
    kind, _, rest = path.partition("/")
    return bool(re.fullmatch(KINDS[kind].pattern, rest, re.IGNORECASE))


def parse(kind: str, path: str, data: bytes, implied: Mapping[str, str]) -> Definition:
    """`implied` are the keys that the file need not state, because of where it lies."""
    document = ParsedFile(path, data)
    if document.value is None:
        return Definition(kind, document, "", {}, None, document.problems)
    return make(kind, document, {**implied, **document.value})


def make(kind: str, document: ParsedFile, value: Json) -> Definition:
    shape, problems = KINDS.get(kind, MANIFEST), list(document.problems)
    is_skill = shape.model is models.Skill
    if kind == "teams":
        value = {"slug": document.file.rpartition("/")[2].rpartition(".")[0]} | value
    elif is_skill and value.get("slug") is None and isinstance(name := value.get("name"), str):
        value = value | {"slug": slug_from(name)}
        message = f"there is no `slug`, so the name stands in. Add `slug: {value['slug']}`."
        problems.append(document.warning(["name"], message))
    if is_skill:
        problems += _skill_faults(document, value.get("description"))
    item, found = document.validate(shape.model, value)
    if item and shape is not MANIFEST:
        body = {"body": document.body.lstrip("\n").rstrip()} if is_skill else {}
        item = item.model_copy(update={"file": document.file} | body)
    slug = named if isinstance(named := value.get(shape.key), str) else ""
    return Definition(kind, document, slug, value, item, problems + found)


def slug_from(name: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")


_remembered: dict[tuple[str, str], tuple[object, Any]] = {}


def remember(job: str, file: str, given: object, work: Callable[[], T]) -> T:
    """Do a job on a file only if `given` has changed, so that a reload skips the other files."""
    last = _remembered.get((job, file))
    if last is None or last[0] != given:
        last = _remembered[job, file] = (given, work())
    result: T = last[1]
    return result


def _skill_faults(document: ParsedFile, description: object) -> Iterator[Problem]:
    if not description:
        message = "`description` is missing. Say when an agent should use this."
        yield document.error(["description"], message)
    if not document.body.strip():
        message = "there are no instructions. Write them below the frontmatter."
        yield Problem("error", document.file, document.yaml.count("\n") + 1, message)


def _texts(value: Any, keys: list[str], path: Key) -> Iterator[tuple[Key, str]]:
    if not keys:
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            yield path, str(value)
    elif keys[0] == "*" and isinstance(value, list):
        for at, item in enumerate(value):
            yield from _texts(item, keys[1:], (*path, at))
    elif isinstance(value, dict) and keys[0] in value:
        yield from _texts(value[keys[0]], keys[1:], (*path, keys[0]))
