"""References in a workflow that nothing fills, and inputs that no ticket can meet."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from engine import schemas
from engine.actions import gmail_send, hubspot_update
from engine.authoring.checks.subject import Subject
from engine.domain.mail import MAIL_ACTIONS
from engine.domain.problem import Problem
from engine.text import Json
from engine.workspace.documents import quote, suggest
from engine.workspace.models import Step, Workflow
from engine.workspace.templates import REFERENCE, Key, leaves, references

SEEN = ("to", "subject", "body")  # The customer would see a hole in one of these.
NEAR = 0.85  # How like a known name an unknown one must be to count as its misspelling.
_HALF_REFERENCE = re.compile(
    r"\{+\s*(?:input|trigger|steps)\.[^{}\n]*\}*|\b(?:input|trigger|steps)\.[\w.-]+\s*\}\}"
)
_RESULTS = {
    **dict.fromkeys(MAIL_ACTIONS, gmail_send.RESULT_KEYS),
    hubspot_update.HubspotUpdate.name: tuple(hubspot_update.FIELDS),
}


class Value(NamedTuple):
    """What is known of a value before any run. A key's sample is None if it could be anything."""

    samples: Json
    is_whole: bool  # Whether it never has another key.
    is_known: bool = True  # Whether anything says which keys to expect.
    of: str = "input"


UNKNOWN = Value({}, is_whole=False, is_known=False)


def check(subject: Subject) -> Iterator[Problem]:
    """A workflow is sure to get tickets if an inbox agent has no other that it could choose."""
    listed = {flow.slug for way in subject.ways for flow in way.workflows}
    sure = {
        way.workflows[0].slug
        for way in subject.ways
        if way.is_sure
        and way.workflows
        and (not way.workflows[1:] or subject.is_builtin(way.agent))
    }
    meant = {each.slug for each in subject.meant_for_tickets}
    broken = {each.file for each in subject.reading.errors}
    for slug, workflow in subject.workspace.workflows.items():
        if workflow.file not in broken:
            gets_tickets = slug in sure or (slug in meant and (slug in listed or not listed))
            yield from _Workflow(subject, workflow, gets_tickets, slug in sure).check()


class _Workflow:
    def __init__(self, subject: Subject, flow: Workflow, gets_tickets: bool, is_sure: bool) -> None:
        self.subject, self.flow, self.is_sure = subject, flow, is_sure
        self.gets_tickets, self.schema = gets_tickets, flow.input_schema or {}
        declared = [*self.schema.get("properties", {}), *self.schema.get("required", ())]
        automations = subject.workspace.automations.values()
        given = [
            key for each in automations if each.do.workflow == flow.slug for key in each.do.input
        ]
        samples: Json = dict.fromkeys([*declared, *flow.trigger.input, *given])
        is_closed = self.schema.get("additionalProperties") is False
        self.input = Value(
            samples | (subject.ticket_input if gets_tickets else {}),
            is_whole=is_closed and "patternProperties" not in self.schema,
            is_known=gets_tickets or "properties" in self.schema,
        )
        self.outputs: dict[str, Value | None] = {}  # Bare text is None.

    def check(self) -> Iterator[Problem]:
        if self.gets_tickets and (why := self._refuses_tickets()):
            yield self._problem(("inputSchema",), why, is_sure=self.is_sure)
        for at, step in enumerate(self.flow.steps):
            yield from self._step(step, ("steps", at))
            for name in filter(None, (step.name, getattr(step, "output_as", None))):
                self.outputs[name] = self._output(step)

    def _problem(self, key: Key, message: str, *, is_sure: bool) -> Problem:
        return self.subject.problem(self.flow.file, key, message, is_sure=is_sure)

    def _refuses_tickets(self) -> str:
        """Rules on a value, such as a pattern, are left out, as some tickets may meet them."""
        given = schemas.with_defaults(self.subject.ticket_input, self.schema)
        fields = self.schema.get("properties", {}).items()
        types = {k: {"type": v["type"]} for k, v in fields if isinstance(v, dict) and "type" in v}
        outline = {"required": self.schema.get("required", []), "properties": types}
        try:
            schemas.validate(given, outline, "input")
        except schemas.Mismatch as error:
            has = f"A ticket has {', '.join(self.subject.ticket_input)}."
            return f"no ticket fits this schema ({error}). {has} Remove or correct that rule."
        return ""

    def _output(self, step: Step) -> Value | None:
        if step.type == "ask":
            return None
        if step.type == "approve":
            shown = self.outputs[step.reviews] if step.reviews else self.input
            # The reviewer's text is always `body`, and an edit through the API may add any key.
            shown = shown or Value({}, is_whole=False, of="output")
            return shown._replace(samples=shown.samples | {"body": ""})
        keys = step.sources if step.type == "sync" else _RESULTS.get(step.action)
        return Value(dict.fromkeys(keys), is_whole=True, of="output") if keys else UNKNOWN

    def _step(self, step: Step, at: Key) -> Iterator[Problem]:
        if step.type == "ask":  # With an empty default it asks, so nothing is harmed.
            for path in references(step.default):
                if fault := self._fault(path, "", is_call=False):
                    yield self._problem((*at, "default"), fault[0], is_sure=False)
        if step.type != "action":
            return
        is_mail = step.action in MAIL_ACTIONS
        for name in step.input.keys() - {*gmail_send.KEYS} if is_mail else ():
            message = f"a mail has no {quote(name)}. {suggest(name, gmail_send.KEYS)}"
            yield self._problem((*at, "input", name), message, is_sure=True)
        for key, text in leaves(step.input):
            if not isinstance(text, str):
                continue
            field, place = str(key[0]) if is_mail else "", (*at, "input", *key)
            if half := _HALF_REFERENCE.search(REFERENCE.sub("", text)):
                cure = "Write only a path, between two braces on each side, as in {{input.body}}."
                message = f"{quote(half[0])} is no reference, and would go out as it is. {cure}"
                yield self._problem(place, message, is_sure=is_mail)
            if field in ("to", "cc") and "${{" in text:
                message = "this `$` would become a part of the address. Remove it."
                yield self._problem(place, message, is_sure=True)
            is_alone = bool(REFERENCE.fullmatch(text))
            for path in references(text):
                if fault := self._fault(path, field, is_call=True, is_alone=is_alone):
                    yield self._problem(place, fault[0], is_sure=fault[1])

    def _fault(
        self, path: list[str], field: str, *, is_call: bool, is_alone: bool = False
    ) -> tuple[str, bool] | None:
        """Why a reference is empty, and whether that surely does harm. `field` is a mail's."""
        written, is_seen = quote("{{" + ".".join(path) + "}}"), field in SEEN
        if path[0] == "trigger":
            message = f"{written} is empty for a ticket, which has no trigger. Use `input`."
            is_manual = self.flow.trigger.type == "manual"
            return (message, is_seen and is_manual) if self.is_sure else None
        value, keys = (
            (self.input, path[1:]) if path[0] == "input" else (self.outputs[path[1]], path[3:])
        )
        if value is None or (not keys and value is UNKNOWN):
            return None
        if not keys:
            message = f"{written} is a set of values, not text. Add a key, such as `.body`."
            return (message, True) if is_seen and is_alone else None
        name = keys[0]
        if name in value.samples:
            if keys[1:] and isinstance(value.samples[name], str):
                return f"{written} is empty, as `{name}` is text. End it there.", self.is_sure
            lacks = self.is_sure and value.of == "input" and value.samples[name] is None
            has_default = name in schemas.with_defaults({}, self.schema)
            if lacks and not has_default and is_alone and field in ("to", "body"):
                return f"{written} is empty for a ticket. {self._ticket_cure(name)}", True
            return None
        close = get_close_matches(name.lower(), value.samples, 1, NEAR)
        if not (value.is_known or close):
            return None
        # A caller may give an input that no schema declares, but hardly a misspelling of one.
        is_typo = bool(close) and (self.gets_tickets or not self._reads(close[0]))
        is_hole = is_seen and (self.is_sure or value.of == "output")
        is_sure = is_call and (value.is_whole or is_typo or is_hole)
        if path[0] == "steps":
            return (
                f"{written} is empty: that step has no such output. {suggest(name, value.samples)}",
                is_sure,
            )
        cure = suggest(name, value.samples, "If a caller gives it, declare it in `inputSchema`.")
        return f"{written} is empty: there is no such input. {cure}", is_sure

    def _ticket_cure(self, name: str) -> str:
        return suggest(name, self.subject.ticket_input, "Use one of those.")

    def _reads(self, name: str) -> bool:
        return any(name in path[1:] for path in references(self.flow.model_dump()["steps"]))
