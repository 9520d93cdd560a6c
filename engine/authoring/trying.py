"""An edit to a skill that is not live yet: where it comes from, and keeping it."""

from engine.authoring import files, past
from engine.authoring.past import PastReply
from engine.authoring.tuning.plans import skill_named
from engine.context import Context
from engine.domain.problem import Problem
from engine.domain.version import FileChange
from engine.errors import BadInput, Conflict
from engine.store import past_replies, unsaved_files
from engine.workspace.syntax import MAX_FILE_BYTES


async def edit_of(context: Context, skill: str, edited: bytes | None) -> FileChange:
    """The skill's file with new content. With None, that is what was typed and never saved."""
    file = skill_named(context.workspace, skill).file
    files.own_path(context, file)
    if edited is None:
        if typed := await context.store.read(unsaved_files.find, file):
            return typed
        raise BadInput(f"{file} has no unsaved typing. Edit a copy of it, and name the copy.")
    if len(edited) > MAX_FILE_BYTES:
        raise BadInput(f"The edited file is over {MAX_FILE_BYTES // 10**6} MB. Shorten it.")
    if (change := FileChange(file, context.workspace.files[file], edited)).is_empty:
        raise BadInput(f"That is the same as the live {file}. Edit a copy of it first.")
    return change


async def warnings(context: Context, change: FileChange) -> list[Problem]:
    """What `check` would say of the edited file."""
    proposed = {**context.workspace.files, change.file: change.after}
    reading = await files.examine(context, proposed)
    return [each for each in reading.problems if each.file == change.file]


async def open_reply(context: Context, review_id: int | None) -> list[PastReply]:
    """One review's reply. By default it is the oldest that waits, or else the newest, if any."""
    read = context.store.read
    if review_id is None:
        waiting = await read(past_replies.oldest_waiting)
        return await read(past.load, waiting or await read(past_replies.newest, 1))
    if found := await read(past.load, [review_id]):
        return found
    raise Conflict(f"Review {review_id} is not an agent's reply to a ticket.")


async def keep(context: Context, change: FileChange) -> None:
    """Typing in the console's editor is dropped only if it is the very text that was saved."""
    await files.save(context, change)
    if await context.store.read(unsaved_files.find, change.file) == change:
        await context.store.write(unsaved_files.drop, change.file)
