"""Editing a review, so that no keystroke is lost.

Typing is stored as it happens, and becomes one revision when the editor closes. An open editor
holds a file lock, which the system frees if its process dies. So any interface can tell typing that
a crash left behind, which it takes up, from typing that is still going on, which it leaves alone.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from engine.context import Context
from engine.decoding import decode
from engine.disk import write_private
from engine.domain.actor import Actor
from engine.domain.item import Item
from engine.domain.review import Edit, Fields, Origin, Revision
from engine.errors import BadInput, Conflict, Unavailable, VocionError
from engine.locks import Busy, Locks
from engine.reviews import fields, reply_to
from engine.runs import attached, pausing
from engine.runs.gate import Gate
from engine.store import audit, items, reviews, runs, typing
from engine.store.rows import Db

FOLDER = "editing"  # Under .vocion. It holds each text that is open in the user's own editor.


class Editor:
    """One open editor. The fields that pass in and out have their control characters escaped."""

    def __init__(self, context: Context, gate: Gate, item: Item, lock: ExitStack) -> None:
        assert item.review
        self._context, self._gate, self._lock = context, gate, lock
        self.review_id, self._before = item.review.id, fields.current(item)
        self._ticket_id = item.review.ticket_id
        self._stored = self.typing = item.typing  # Only the fields that differ from `_before`.
        self._saving = asyncio.Lock()
        self._is_closed = False
        self.opened_on = item.revisions[-1]
        self.proposed = fields.escaped(fields.proposed(item))
        suffix = fields.file_suffix(self._before)
        self._file = context.store.folder / FOLDER / f"{self.review_id}{suffix}"

    @property
    def values(self) -> Fields:
        typed = self.typing or {}
        return fields.escaped({key: typed.get(key, text) for key, text in self._before.items()})

    def type(self, values: Fields) -> None:
        """Take what now stands in the fields. `save` makes it safe from a crash."""
        typed = fields.unescaped(values, self._before)
        self.typing = {key: text for key, text in typed.items() if text != self._before.get(key)}

    async def save(self) -> None:
        """Store the newest typing. It is cheap to call this for every key."""
        async with self._saving:
            if not self._is_closed and (typed := self.typing) is not None and typed != self._stored:
                await self._context.store.write(self._keep, typed)
                self._stored = typed

    async def edit_in_file(self, run_editor: Callable[[Path], Awaitable[None]]) -> None:
        """Hand the text to the user's own editor. What it saves is kept, even if we die first."""
        self.typing = self.typing or {}  # Other interfaces then show that it is being edited.
        await self.save()
        self._file.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(self._file, fields.to_file(self.values).encode())
        try:
            await run_editor(self._file)
        finally:
            await self.take_file()

    async def take_file(self) -> None:
        with suppress(FileNotFoundError):
            text = decode(self._file.read_bytes()).replace("\r\n", "\n")
            self.type(fields.from_file(text, self.values))
            await self.save()
            self._file.unlink()

    async def close(self) -> Revision | None:
        """Make the typing a revision, and return that. None means that nothing was typed.

        After `Unavailable` the editor is still open. After any other refusal it is closed, and
        the typing stays stored for the next editor.
        """
        await self.save()
        try:
            async with self._saving:
                revision = (
                    await self._context.store.write(self._commit)
                    if self._stored is not None
                    else None
                )
        except Unavailable:
            raise
        except VocionError:
            self.abandon()
            raise
        self.abandon()
        return revision

    def abandon(self) -> None:
        """Let go of the review. Stored typing is then taken up as it would be after a crash."""
        self._is_closed = True
        self._lock.close()

    def _keep(self, db: Db, typed: Fields) -> None:
        """Only forgetting changes a revision or takes a review's ticket, and it must stay so."""
        same_ticket = reviews.get(db, self.review_id).ticket_id == self._ticket_id
        if same_ticket and self.opened_on in reviews.revisions(db, self.review_id):
            typing.keep(db, self.review_id, typed)

    def _commit(self, db: Db) -> Revision | None:
        typing.drop(db, self.review_id)
        if not self.typing:
            return None
        edit = fields.as_edit(items.of_review(db, self.review_id), self.typing)
        return set_edit(db, self._gate, self._context.actor, self.review_id, edit)


class Editors:
    def __init__(self, context: Context, gate: Gate, locks: Locks) -> None:
        self._context, self._gate, self._locks = context, gate, locks

    async def open(self, review_id: int) -> Editor:
        with ExitStack() as lock:
            try:
                lock.enter_context(self._locks.editor(review_id))
            except Busy:
                raise Conflict(f"Review {review_id} is being edited in another console.") from None
            item = await self._context.store.read(items.of_review, review_id)
            editor = Editor(self._context, self._gate, item, lock.pop_all())
        try:
            await editor.take_file()
        except BaseException:
            editor.abandon()
            raise
        return editor

    async def recover(self) -> None:
        """Take up what was being typed when a console died."""
        for review_id in {*await self._context.store.read(typing.review_ids), *self.in_files()}:
            # Typing that cannot become a revision stays stored, and its item points that out.
            with suppress(Conflict, BadInput):
                editor = await self.open(review_id)
                try:
                    await editor.close()
                finally:
                    editor.abandon()

    def in_files(self) -> list[int]:
        """The reviews with a file. The user's editor may outlive a console, and save it later."""
        folder = self._context.store.folder / FOLDER
        names = (file.stem for file in folder.iterdir()) if folder.is_dir() else ()
        return [int(name) for name in names if name.isdecimal()]

    async def set_text(self, review_id: int, body: str) -> Revision:
        """Change the text under review, and keep any other edit."""

        def change(db: Db) -> Revision:
            shown = reviews.revision(db, reviews.get(db, review_id).id)
            edit = shown.edit.without("body") | Edit({} if body == shown.draft else {"body": body})
            return set_edit(db, self._gate, self._context.actor, review_id, edit)

        return await self._context.store.write(change)

    async def reply_to(self, review_id: int, *, everyone: bool) -> Revision:
        """Keep the others on the customer's mail in Cc, or leave them out."""

        def change(db: Db) -> Revision:
            review = reviews.get(db, review_id)
            if not review.is_open:
                raise Conflict(f"Review {review_id} is {review.state}, so it cannot be edited.")
            run, shown = runs.get(db, review.run_id), reviews.revision(db, review_id)
            edit = reply_to.edit_for(self._gate, run, shown, everyone=everyone)
            return set_edit(db, self._gate, self._context.actor, review_id, edit)

        return await self._context.store.write(change)


def set_edit(db: Db, gate: Gate, by: Actor, review_id: int, edit: Edit) -> Revision:
    """Typed text is kept even if the review has expired or been withdrawn meanwhile."""
    review = reviews.get(db, review_id)
    run, last = runs.get(db, review.run_id), reviews.revision(db, review_id)
    if review.is_decided or run.progress.review_id != review_id:
        raise Conflict(f"Review {review_id} is already decided, so it cannot be edited.")
    if edit == last.edit:
        return last
    edit = attached.following_text(db, gate.actions.workspace, run.plan, last, edit)
    shown = pausing.revise(db, gate, run, last.number + 1, Origin.EDIT, edit)
    audit.record_about(db, "review.edited", by, review, hash=shown.hash, revision=shown.number)
    return shown
