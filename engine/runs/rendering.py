"""Rendering what a paused run would do, with a reviewer's edit worked into its templates."""

from dataclasses import replace
from typing import Any

from engine import schemas
from engine.domain.attachment import ATTACHMENTS
from engine.domain.mail import MAIL_HEADERS
from engine.domain.review import Edit
from engine.domain.run import Progress, Run, Step, StepType
from engine.errors import BadInput
from engine.runs import addressing, attached
from engine.runs.gate import Gate, Proposal
from engine.runs.plans import check_value
from engine.text import Json
from engine.workspace.templates import REFERENCE, as_text, references, render

_PROBE = Edit({"body": "an edit, to see where it goes"})


def propose(gate: Gate, run: Run, edit: Edit) -> Proposal:
    following = _following(run) if run.step.type is StepType.APPROVE else [run.step]
    first_mail = next((step for step in following if step.is_mail), None)
    _check(run, edit, first_mail)
    sets_cc = "cc" in edit.changes
    if run.step.type is StepType.ASK:
        return Proposal("", edit.body or "", [])
    if run.step.type is StepType.ACTION:
        held = run.progress.held or {}
        arguments = edit.applied_to(addressing.as_given(held) if first_mail else held)
        call = gate.propose(run, run.step, arguments, keep_cc=sets_cc or "to" not in edit.changes)
        return Proposal(as_text(held.get("body")), as_text(arguments.get("body")), [call])
    progress = after_approval(run, edit, shows_mail=first_mail is not None)
    if run.plan.input_schema and progress.input != run.progress.input:
        schemas.validate(progress.input, run.plan.input_schema, "edit")
    draft = _reviewed(run, run.progress).get("body")
    if first_mail and not _reaches_a_step(run):
        draft = None
    calls = []
    for step in following:
        arguments = attached.arguments(run, step, progress)
        if step is first_mail:
            # With no reviewed text that a step uses, the review is of the message itself.
            keys = (*MAIL_HEADERS, "body") if draft is None else MAIL_HEADERS
            draft = arguments.get("body") if draft is None else draft
            arguments |= edit.only(*keys, ATTACHMENTS).changes
        calls.append(gate.propose(run, step, arguments, keep_cc=sets_cc))
    return Proposal(as_text(draft), as_text(draft if edit.body is None else edit.body), calls)


def after_approval(run: Run, edit: Edit, *, shows_mail: bool) -> Progress:
    """The run's progress once its `approve` step has its output."""
    before = run.progress
    of_input = edit.without("body", *((*MAIL_HEADERS, ATTACHMENTS) if shows_mail else ()))
    progress = replace(before, input=before.input | of_input.changes, outputs=dict(before.outputs))
    if edit.body is not None and "body" in _reviewed(run, before):
        _replace_text(run, progress, run.step.reviews, edit.body)
    progress.outputs[run.step.name] = _reviewed(run, progress) | edit.changes
    return progress


def with_body(run: Run, edit: Edit) -> Edit:
    """Changing the input that an earlier step took the reviewed text from edits that text."""
    if "body" in edit.changes or run.step.type is not StepType.APPROVE:
        return edit
    probed = after_approval(run, _PROBE, shows_mail=True).input
    for key, value in edit.changes.items():
        if probed.get(key) == _PROBE.body and value != run.progress.input.get(key):
            return Edit({"body": value}) | edit.without(key)
    return edit


def _check(run: Run, edit: Edit, mail: Step | None) -> None:
    changes = edit.changes
    check_value(changes, "edit")
    # A caller may echo the call's own value back, and a workflow may have a text input `draft`.
    if mail and "draft" in changes and (mail is run.step or not isinstance(changes["draft"], str)):
        own = run.progress.held or (mail.input if isinstance(mail.input, dict) else {})
        if changes["draft"] is not own.get("draft", True):
            raise BadInput("edit.draft: only the workflow's YAML decides between draft and send.")
    for key in changes.keys() - {"body", "draft", ATTACHMENTS, *MAIL_HEADERS, *run.progress.input}:
        if mail and not _is_used(run, key):  # The unedited text would go out.
            raise BadInput(f"edit.{key}: a message has only body, {', '.join(MAIL_HEADERS)}.")
    for key in ("body", "subject"):
        if not isinstance(changes.get(key, ""), str):
            raise BadInput(f"edit.{key}: must be text.")


def _is_used(run: Run, key: str) -> bool:
    """Whether the input's schema or any template names a key."""
    declared = (run.plan.input_schema or {}).get("properties", {})
    paths = references([step.templates for step in run.plan.steps])
    return key in declared or any(key in path[1:] for path in paths)


def _reviewed(run: Run, progress: Progress) -> Json:
    value: Any = progress.outputs.get(run.step.reviews) if run.step.reviews else progress.input
    return value if isinstance(value, dict) else {"body": as_text(value)}


def _reaches_a_step(run: Run) -> bool:
    """Whether an edit of the reviewed text would change anything later in the run."""
    scope = run.scope(after_approval(run, _PROBE, shows_mail=True))
    return any(
        step.type is StepType.APPROVE
        or str(_PROBE.body) in str(render(step.input or step.default, scope))
        for step in run.plan.steps[run.progress.at + 1 :]
    )


def _replace_text(run: Run, progress: Progress, name: str | None, text: str) -> None:
    """Put the edit in the reviewed step's output, and wherever that step took it from."""
    if name is None:
        progress.input["body"] = text
        return
    step = next(step for step in run.plan.steps if name in step.output_names)
    for key in step.output_names:
        output = progress.outputs.get(key)
        progress.outputs[key] = output | {"body": text} if isinstance(output, dict) else text
    if step.type is StepType.APPROVE:
        _replace_text(run, progress, step.reviews, text)
    elif lone := REFERENCE.fullmatch(step.default):
        match lone[1].split("."):
            case ["input", key]:
                progress.input[key] = text
            case ["steps", earlier, "output"] | ["steps", earlier, "output", "body"]:
                _replace_text(run, progress, earlier, text)


def _following(run: Run) -> list[Step]:
    """The action steps up to the next pause, or up to the first that needs a later output."""
    known, found = {*run.progress.outputs, run.step.name}, []
    for step in run.plan.steps[run.progress.at + 1 :]:
        if step.type is StepType.SYNC or step.name in run.progress.carried:
            continue
        needs = (path[1:2] for path in references(step.input) if path[0] == "steps")
        if step.type is not StepType.ACTION or any(known.isdisjoint(name) for name in needs):
            break
        found.append(step)
    return found
