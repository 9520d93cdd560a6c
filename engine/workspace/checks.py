"""What can be wrong within one definition, beyond the shape of its keys."""

from collections.abc import Callable, Iterator

from engine.cron import next_time
from engine.domain.flag import FlagKind
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.problem import Problem
from engine.errors import BadInput
from engine.text import Json
from engine.workspace.documents import quote, suggest
from engine.workspace.entries import Definition
from engine.workspace.objects import schema_fault
from engine.workspace.policy_patterns import text_matcher
from engine.workspace.templates import Key, leaves, references

ACTIONS = (*MAIL_ACTIONS, "hubspot.update")
# Kind → the keys that hold a cron line, and the key that holds their timezone.
SCHEDULES = {
    "workflows": (["trigger.cron"], "trigger.timezone"),
    "sources": (["schedule", "reconcileSchedule"], ""),
    "missions": (["schedule"], "timezone"),
    "automations": (["when.schedule"], "when.timezone"),
}


def check(entry: Definition) -> list[Problem]:
    own = CHECKS[entry.kind](entry) if entry.kind in CHECKS and entry.value else ()
    return [*_schedules(entry), *own]


def _workflow(entry: Definition) -> Iterator[Problem]:
    error = entry.document.error
    for _, kind in entry.texts("trigger.type"):
        key = {"event": "event", "schedule": "cron"}.get(kind)
        if key and not entry.value["trigger"].get(key):
            yield error(["trigger"], f"a trigger of type `{kind}` needs `{key}`. Add it.")
    if isinstance(schema := entry.value.get("inputSchema"), dict) and (why := schema_fault(schema)):
        yield error(["inputSchema"], f"`inputSchema` is {why}")
    earlier: dict[str, object] = {}  # The name of each output → its step's type.
    steps = entry.value.get("steps")
    for at, step in enumerate(steps if isinstance(steps, list) else []):
        if isinstance(step, dict):
            yield from _step(entry, step, ("steps", at), earlier)
            names = {n: key for key in ("outputAs", "name") if isinstance(n := step.get(key), str)}
            for name in names.keys() & earlier.keys():
                message = f"an earlier step already has the name {quote(name)}. Rename one."
                yield error(("steps", at, names[name]), message)
            earlier |= dict.fromkeys(names, step.get("type"))


def _step(entry: Definition, step: Json, at: Key, earlier: dict[str, object]) -> Iterator[Problem]:
    document = entry.document
    if isinstance(name := step.get("reviews"), str) and name not in earlier:
        cure = suggest(name, earlier, "Remove the key to review the run's input.")
        yield document.error((*at, "reviews"), f"{quote(name)} is no earlier step. {cure}")
    for key in ("input", "default"):
        for path, leaf in leaves(step.get(key), (*at, key)):
            for reference in references(leaf):
                if why := _reference_fault(reference, earlier):
                    yield document.error(path, f"{quote('{{' + '.'.join(reference) + '}}')} {why}")
    if step.get("action") in MAIL_ACTIONS and isinstance(input := step.get("input", {}), dict):
        if not isinstance(input.get("draft", True), bool):
            message = "`draft` must be plain true or false, with no quotes and no template."
            yield document.error((*at, "input", "draft"), message)
        for key in ("to", "body"):
            if key not in input:
                yield document.warning((*at, "input"), f"the mail has no `{key}`. Add it.")


def _reference_fault(reference: list[str], earlier: dict[str, object]) -> str:
    match reference:
        case ["input" | "trigger", *_]:
            return ""
        case ["steps", name, *_] if name not in earlier:
            return f"names no earlier step. {suggest(name, earlier, 'Move that step up.')}"
        case ["steps", name, "output", _, *_] if earlier[name] == "ask":
            return f"is empty, as an `ask` step gives bare text. Use `steps.{name}.output`."
        case ["steps", _, "output", *_]:
            return ""
        case ["steps", name, *_]:
            return f"is empty. Start it with `steps.{name}.output`."
    return "is empty. Start it with `input.`, `trigger.` or `steps.NAME.output`."


def _schedules(entry: Definition) -> Iterator[Problem]:
    keys, zone_key = SCHEDULES.get(entry.kind, ([], ""))
    tries = [(path, line, "UTC") for key in keys for path, line in entry.texts(key)]
    tries += [(path, "0 0 * * *", zone) for path, zone in entry.texts(zone_key) if zone_key]
    for path, line, zone in tries:
        try:
            next_time(line, 1e9, zone)
        except BadInput as error:
            yield entry.document.error(path, str(error))


def _automation(entry: Definition) -> Iterator[Problem]:
    for key, one, other in (("when", "schedule", "event"), ("do", "workflow", "checkMission")):
        part = entry.value.get(key)
        if not isinstance(part, dict) or "job" in part:  # The model reports both of these.
            continue
        if bool(part.get(one)) == bool(part.get(other)):
            yield entry.document.error([key], f"`{key}` takes `{one}` or `{other}`. Give just one.")


def _tool_server(entry: Definition) -> Iterator[Problem]:
    if any(action.startswith(f"{entry.slug}.") for action in ACTIONS):
        message = f"`{entry.slug}` is the name of built-in actions. Choose another slug."
        yield entry.document.error(["slug"], message)


def _learning(entry: Definition) -> Iterator[Problem]:
    seen = set()
    for path, id in entry.texts("rules.*.id"):
        if id in seen:
            yield entry.document.error(path, f"two rules have the id {quote(id)}. Rename one.")
        seen.add(id)


def _evals(entry: Definition) -> Iterator[Problem]:
    if not (entry.value.get("agentSlug") or entry.value.get("skillSlug")):
        yield entry.document.error([], "it tests nothing. Add `agentSlug` or `skillSlug`.")
    for path, pattern in entry.texts("items.*.matches.*") + entry.texts("items.*.doesNotMatch.*"):
        try:
            text_matcher(pattern)
        except ValueError as error:
            yield entry.document.error(path, f"{quote(pattern)}: {error}.")
    for path, kind in entry.texts("items.*.flags.*") + entry.texts("items.*.noFlags.*"):
        if kind not in set(FlagKind):
            cure = suggest(kind, list(FlagKind))
            yield entry.document.error(path, f"there is no flag {quote(kind)}. {cure}")


CHECKS: dict[str, Callable[[Definition], Iterator[Problem]]] = {
    "workflows": _workflow,
    "automations": _automation,
    "tools": _tool_server,
    "learnings": _learning,
    "evals": _evals,
}
