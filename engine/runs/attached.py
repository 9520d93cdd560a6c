"""Which files a run's mail carries. Only the engine and a reviewer can give it any.

They are the plan's, until an edit holds another whole list under the key `attachments`.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from engine.domain.attachment import ATTACHMENTS, Attachment, as_json
from engine.domain.review import Edit, Revision
from engine.domain.run import Plan, Progress, Run, Step
from engine.runs import answer_files
from engine.store import attachments
from engine.store.rows import Db
from engine.workspace.templates import render
from engine.workspace.version import Workspace


def arguments(run: Run, step: Step, progress: Progress | None = None) -> Any:
    """A step's rendered input. The run's first mail gets the plan's attachments."""
    rendered = render(step.input, run.scope(progress))
    if run.plan.attachments and step == next((x for x in run.plan.steps if x.is_mail), None):
        return rendered | {ATTACHMENTS: as_json(run.plan.attachments)}
    return rendered


def joined(first: Iterable[Attachment], later: Iterable[Attachment]) -> list[Attachment]:
    """A later file takes the place of one with the same name."""
    return list({each.name: each for each in (*first, *later)}.values())


def edited(edit: Edit, plan: Plan, files: Sequence[Attachment]) -> Edit:
    """The edit that makes the mail carry exactly these."""
    changes = {} if tuple(files) == plan.attachments else {ATTACHMENTS: as_json(files)}
    return edit.without(ATTACHMENTS) | Edit(changes)


def through_redraft(edit: Edit, last: Revision, old: Plan, new: Plan) -> Edit:
    """What the reviewer added or removed stays so. An answer's files go with the text."""
    if last.mail is None:
        return edit
    shown = last.mail.attachments
    if edit.body is not None:
        return edited(edit, new, shown)
    removed = {each.name for each in old.attachments} - {each.name for each in shown}
    drafts = (each for each in new.attachments if each.name not in removed)
    return edited(edit, new, joined(drafts, (x for x in shown if x not in old.attachments)))


def following_text(db: Db, workspace: Workspace, plan: Plan, last: Revision, edit: Edit) -> Edit:
    """An answer that the reviewer inserts brings its files, and takes them out with it again."""
    body = last.draft if edit.body is None else edit.body
    if last.mail is None or body == last.body or not workspace.answer_files:
        return edit
    before, after = (answer_files.quoted_in(workspace, text) for text in (last.body, body))
    left = (each for each in before if not answer_files.is_used(each.text, body))
    gone = {file.attachment for file in answer_files.files(workspace, left)} - {*plan.attachments}
    new = answer_files.files(workspace, (each for each in after if each not in before))
    kept = (each for each in last.mail.attachments if each not in gone)
    return edited(edit, plan, joined(kept, attachments.keep(db, new)))
