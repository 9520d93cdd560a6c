"""The base pack: which of its definitions a workspace activates, and how it changes them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from engine.domain.problem import Problem
from engine.text import Json
from engine.workspace.documents import ParsedFile, quote, suggest
from engine.workspace.entries import KINDS, Definition, is_definition, make, parse
from engine.workspace.links import links
from engine.workspace.version import CoreFile

PACK = "core@1.0.0"
# The keys of `use` and `disable`, which are also an agent's lists → their kinds.
PARTS = {key: key for key in ("agents", "skills", "playbooks", "workflows")}
PARTS["objectTypes"] = "objects"
VERBS = {"$append", "$remove"}  # The keys of a patch to a list.

Name = tuple[str, str]  # A kind and a slug.


@cache
def files() -> dict[str, bytes]:
    folder = Path(__file__).with_name("core")
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".md"))
    return {f"{PACK}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


@cache
def _base() -> dict[Name, Definition]:
    entries = (
        parse(kind, path, data, {})
        for kind in PARTS.values()
        for path, data in files().items()
        if path.startswith(f"{PACK}/{kind}/") and is_definition(path.removeprefix(f"{PACK}/"))
    )
    return {(entry.kind, entry.slug): entry for entry in entries}


def is_clear(manifest: Definition) -> bool:
    """Whether the manifest is whole enough to tell what it activates."""
    selections = (manifest.value.get(key) or "all" for key in ("use", "disable"))
    return bool(manifest.value) and all(
        all(isinstance(slugs, list | None) for slugs in each.values())
        if isinstance(each, dict)
        else each == "all"
        for each in selections
    )


def apply(
    manifest: Definition, own: list[Definition], problems: list[Problem]
) -> tuple[list[Definition], list[CoreFile]]:
    """The workspace's definitions with what they inherit, then the pack's other active ones."""
    document, extends = manifest.document, manifest.value.get("extends")
    if not extends:
        for key in {"use", "disable"} & manifest.value.keys():
            problems.append(document.warning([key], f"`{key}` needs `extends: {PACK}`. Add it."))
        why = f"nothing is inherited. Add `extends: {PACK}` to workspace.yaml, or remove this."
        return [_orphan(e, why) if _extends(e) else e for e in own], []
    if extends not in (PACK, "core"):
        problems.append(document.error(["extends"], f"unknown pack {quote(extends)}. Use {PACK}."))
    overrides = {(entry.kind, entry.slug): entry for entry in own}
    used, disabled = (_select(manifest, key, problems) for key in ("use", "disable"))
    active = _activate(used, disabled, overrides)
    entries = [_resolve(entry, active, problems) for entry in own]
    for name, base in _base().items():
        if name in active and name not in overrides:
            entries.append(make(base.kind, base.document, _inherited(base, active)))
    core = [
        CoreFile(
            *name,
            name=base.value.get("name") or base.value["label"],
            description=base.item.description,
            file=base.file,
            text=files()[base.file].decode(),
            active=name in active,
            override=overrides[name].file if name in overrides else "",
        )
        for name, base in _base().items()
    ]
    return entries, core


def _extends(entry: Definition) -> bool:
    return entry.value.get("extends") == "core"


def _orphan(entry: Definition, why: str) -> Definition:
    """An override with nothing to override gets that one error, and none for the keys it lacks."""
    problem = entry.document.error(["extends"], why)
    return replace(entry, value={}, item=None, problems=[problem])


def _not_in_pack(kind: str, slug: str) -> str:
    cure = suggest(slug, [each for of, each in _base() if of == kind])
    return f"{PACK} has no {KINDS[kind].noun} {quote(slug)}. {cure}".strip()


def _select(manifest: Definition, key: str, problems: list[Problem]) -> set[Name]:
    if manifest.value.get(key) == "all":
        return set(_base())
    chosen = set()
    for part, kind in PARTS.items():
        for path, slug in manifest.texts(f"{key}.{part}.*"):
            chosen.add((kind, slug))
            if (kind, slug) not in _base():
                problems.append(manifest.document.error(path, _not_in_pack(kind, slug)))
    return chosen


def _activate(used: set[Name], disabled: set[Name], overrides: dict[Name, Definition]) -> set[Name]:
    """What `use` names and all that it brings along, but for what `disable` names."""
    pending, active, allowed = set(used), set(), _base().keys() - disabled
    while pending:
        if (name := pending.pop()) in allowed and name not in active:
            active.add(name)
            pending |= {(kind, slug) for _, kind, slug in links(_base()[name]) if kind != "agents"}
            if override := overrides.get(name):
                for key, kind in PARTS.items():
                    added = override.texts(f"{key}.*") + override.texts(f"{key}.$append.*")
                    pending |= {(kind, slug) for _, slug in added}
    return active


def _inherited(base: Definition, active: set[Name]) -> Json:
    """A core definition, without its links to what is not activated."""
    value = dict(base.value)
    for path, kind, slug in links(base):
        if (kind, slug) in _base() and (kind, slug) not in active:
            key = str(path[0])
            value[key] = [each for each in value[key] if each != slug] if path[1:] else None
    return value


def _resolve(entry: Definition, active: set[Name], problems: list[Problem]) -> Definition:
    name, document = (entry.kind, entry.slug), entry.document
    base = _base().get(name)
    if _extends(entry):
        if not base:
            return _orphan(entry, _not_in_pack(*name))
        if name not in active:
            cure = "List it under `use` in workspace.yaml, and not under `disable`."
            return _orphan(entry, f"the core's `{entry.slug}` is not activated. {cure}")
        merged = _inherited(base, active)
        for key, value in entry.value.items():
            inherited = merged.get(key)
            if isinstance(value, dict) and (isinstance(inherited, list) or value.keys() & VERBS):
                problems += _patch_faults(document, key, value, base.value.get(key, []))
                value = _patched(inherited, value.get("$remove"), value.get("$append"))
            merged[key] = value
        entry = make(entry.kind, document, merged)
    elif name in active and entry.kind not in ("skills", "playbooks"):
        cure = "Add `extends: core` to change that one, or choose another slug."
        return replace(entry, problems=[document.error(["slug"], f"{PACK} has this slug. {cure}")])
    if base and entry.kind == "workflows":
        problems += _lost_approvals(entry, base)
    return entry


def _names(item: object) -> list[object]:
    """What `$remove` may call an item: itself, and a step by its name too."""
    return [item, item.get("name")] if isinstance(item, dict) else [item]


def _patch_faults(document: ParsedFile, key: str, patch: Json, base: object) -> Iterator[Problem]:
    if not isinstance(base, list):
        yield document.error([key], f"`{key}` is no list. Give its whole new value.")
        return
    for verb, items in patch.items():
        if verb not in VERBS:
            yield document.error([key, verb], f"unknown key {quote(verb)}. Use $append or $remove.")
        elif not isinstance(items, list):
            yield document.error([key, verb], f"`{verb}` must be a list, as in [one, two].")
        elif verb == "$remove":
            for at, item in enumerate(items):
                if not any(item in _names(each) for each in base):
                    known = [str(_names(each)[-1]) for each in base]
                    cure = suggest(str(item), known, "Take it out of `$remove`.")
                    message = f"the core's `{key}` has no {quote(item)} to remove. {cure}"
                    yield document.error([key, verb, at], message)


def _patched(base: object, removed: object, added: object) -> object:
    """The base list, patched as far as the patch can be read. `_patch_faults` reports the rest."""
    if not isinstance(base, list | None):
        return base
    gone = removed if isinstance(removed, list) else []
    items = [item for item in base or [] if not any(name in gone for name in _names(item))]
    for item in added if isinstance(added, list) else []:
        if item not in items:
            items.append(item)
    return items


def _lost_approvals(entry: Definition, base: Definition) -> Iterator[Problem]:
    """Each of the core's `approve` steps must stay, ahead of every action."""
    ahead = set()
    for step in entry.item.steps if entry.item else base.item.steps:
        if step.type == "action":
            break
        ahead.add((step.type, step.name))
    for step in base.item.steps:
        if step.type == "approve" and (step.type, step.name) not in ahead:
            cure = f"Keep the `approve` step `{step.name}` ahead of every action."
            yield entry.document.error(["steps"], f"a core approval cannot be removed. {cure}")
