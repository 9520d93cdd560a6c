"""A tuned edit that waits for its author: its evidence, and accepting or discarding it."""

from collections import Counter
from dataclasses import replace

from engine.authoring import files, replay
from engine.authoring.replay import ReplayPlan
from engine.authoring.results import Distance, Grade, Tally, total
from engine.authoring.tuning import splitting
from engine.context import Context
from engine.domain.tuning import TunedEdit
from engine.domain.version import FileChange
from engine.models.builtin.backend import BUILTIN
from engine.store import audit, tuning
from engine.store.rows import Db
from engine.workspace.models import Skill


async def find(context: Context, skill: Skill) -> TunedEdit | None:
    """Its evidence holds only while the skill is as it was tested."""
    edit = await context.store.read(tuning.find, skill.file)
    return edit if edit and edit.before == context.workspace.files.get(skill.file) else None


def change(edit: TunedEdit) -> FileChange:
    return FileChange(edit.file, edit.before, edit.after)


def tally(edit: TunedEdit) -> Tally:
    before = total(Distance(*each.before) for each in edit.scores if each.before)
    after = total(Distance(*each.after) for each in edit.scores if each.after)
    grades = Counter(Grade(each.grade) for each in edit.scores)
    return Tally(len(edit.scores), grades, before, after, within_noise=False)


async def replay_plan(context: Context, edit: TunedEdit) -> ReplayPlan:
    """The held-out tickets, without the edit and with it. The cache still has their drafts."""
    ids = {each.review_id for each in edit.scores}
    replies = await context.store.read(splitting.history, context.workspace.agents)
    plan = await replay.trying(context, change(edit))
    return replace(plan, replies=[each for each in replies if each.review_id in ids], judge=BUILTIN)


async def accept(context: Context, edit: TunedEdit) -> None:
    def record(db: Db) -> None:
        tuning.remove(db, edit.file)
        audit.record(db, "tuning.accepted", context.actor, file=edit.file, model=edit.model)

    await files.save(context, change(edit))
    await context.store.write(record)


async def discard(context: Context, edit: TunedEdit) -> None:
    await context.store.write(tuning.remove, edit.file)
