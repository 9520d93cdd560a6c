"""What can be wrong between definitions: names that lead nowhere, repeated slugs and cycles."""

import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from engine.domain.problem import Problem
from engine.workspace import composition
from engine.workspace.checks import ACTIONS
from engine.workspace.documents import quote, suggest
from engine.workspace.entries import KINDS, Definition
from engine.workspace.models import SLUG
from engine.workspace.templates import Key
from engine.workspace.version import CoreFile

# Kind → the keys that name something → the kind of that thing.
LINKS = {
    "workspace": {"lead": "agents"},
    "agents": {
        "skills.*": "skills",
        "playbooks.*": "playbooks",
        "workflows.*": "workflows",
        "objectTypes.*": "objects",
        "connectorSources.*": "sources",
        "tools.*": "actions",
        "routes.*.agent": "agents",
        "routes.*.workflow": "workflows",
        "parent": "agents",
        "team": "teams",
    },
    "skills": {"playbooks.*": "playbooks", "tools.*": "actions"},
    "playbooks": {"playbooks.*": "playbooks"},
    "workflows": {"agent": "agents", "steps.*.action": "actions", "steps.*.sources.*": "sources"},
    "sources": {"inbox": "agents"},
    "teams": {"lead": "agents"},
    "learnings": {"agents.*": "agents"},
    "missions": {"agent": "agents"},
    "automations": {"agent": "agents", "do.workflow": "workflows", "do.checkMission": "missions"},
    "evals": {"agentSlug": "agents", "skillSlug": "skills"},
}


def links(entry: Definition) -> Iterator[tuple[Key, str, str]]:
    """For each name in a definition: its key's path, and the kind and slug of what it names."""
    for key, kind in LINKS.get(entry.kind, {}).items():
        for path, slug in entry.texts(key):
            yield path, kind, slug


def check(entries: list[Definition], core: list[CoreFile], unsure: set[str]) -> Iterator[Problem]:
    """`unsure` are the kinds of which some could not be read, so that any name may be right."""
    known: dict[str, dict[str, Definition]] = {kind: {} for kind in (*KINDS, "workspace")}
    unsure = unsure | {e.kind for e in entries if not re.fullmatch(SLUG, e.slug)}
    for entry in entries:
        if entry.slug and (first := known[entry.kind].setdefault(entry.slug, entry)) is not entry:
            message = f"{first.file} already defines {quote(entry.slug)}. Rename one of the two."
            yield entry.document.error([KINDS[entry.kind].key], message)
    if not known["teams"]:
        unsure.add("teams")  # Until there is a team file, `team` is a free label.
    for entry in entries:
        for path, kind, slug in links(entry):
            if kind == "actions":
                if "tools" not in unsure and (why := _action_fault(slug, entry, known["tools"])):
                    yield entry.document.error(path, why)
            elif slug not in known[kind] and kind not in unsure:
                cure = suggest(slug, known[kind], f"Add it under {kind}/, or remove it here.")
                if any((each.kind, each.slug) == (kind, slug) for each in core):
                    cure = "It is in the base pack: activate it under `use` in workspace.yaml."
                message = f"unknown {KINDS[kind].noun} {quote(slug)}. {cure}"
                yield entry.document.error(path, message)
    yield from _hierarchy(known["agents"])
    yield from composition.check(entries)


def _action_fault(action: str, entry: Definition, servers: Mapping[str, Definition]) -> str:
    server, _, tool = action.partition(".")
    if tool == "*" and entry.kind == "workflows":
        return f"a step runs one action. Name a tool in place of the `*` in {quote(action)}."
    if action in ACTIONS or (tool and server in servers):
        return ""
    known = [*ACTIONS, *(f"{slug}.{tool or 'TOOL'}" for slug in servers)]
    return f"unknown action {quote(action)}. {suggest(action, known, 'Others come from tools/.')}"


def _hierarchy(agents: Mapping[str, Definition]) -> Iterator[Problem]:
    parents = {slug: name for slug, agent in agents.items() for _, name in agent.texts("parent")}
    leads = set(parents.values())
    for slug, agent in agents.items():
        role = agent.value.get("role")
        if role == "specialist" and slug not in parents:
            yield agent.document.error(["role"], "a specialist has a lead. Name it in `parent`.")
        elif role == "lead" and slug in parents and slug not in leads:
            message = "with a `parent` and no specialists, this is no lead. Use `role: specialist`."
            yield agent.document.error(["role"], message)
    while parents:
        try:
            TopologicalSorter({slug: [parent] for slug, parent in parents.items()}).prepare()
        except CycleError as error:
            cycle: list[str] = error.args[1][::-1]
            own = next((s for s in cycle if "parent" in agents[s].document.value), cycle[0])
            message = f"the parents form a cycle: {' → '.join(cycle)}. Remove one `parent`."
            yield agents[own].document.error(["parent"], message)
            del parents[own]
        else:
            return
