"""Attaching files to the mail under review, and taking them off.

This is the only code that reads a path which a person names. The HTTP API does not use it.
"""

import asyncio
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from engine.context import Context
from engine.domain.attachment import (
    ATTACHMENTS,
    ONLY_REVIEWERS_ATTACH,
    Attachment,
    File,
    as_json,
    free_name,
    safe_name,
)
from engine.domain.item import Item
from engine.domain.mail import Mail
from engine.domain.review import Edit, Revision
from engine.errors import BadInput, NotFound
from engine.mail import sizes
from engine.mail.attachments import type_of
from engine.reviews.editing import set_edit
from engine.runs import attached
from engine.runs.gate import Gate
from engine.store import attachments, items
from engine.store.rows import Db
from engine.text import one_line


class Attaching:
    def __init__(self, context: Context, gate: Gate) -> None:
        self._context, self._gate, self._mailboxes = context, gate, gate.actions.mailboxes

    async def attach(self, review_id: int, paths: Sequence[str]) -> Revision:
        """The files are read now, so a later change to them changes nothing."""
        files = await self._read(await self._context.store.read(items.of_review, review_id), paths)
        return await self._change(
            review_id,
            lambda db, mail: attached.joined(mail.attachments, attachments.keep(db, files)),
        )

    async def detach(self, review_id: int, names: Collection[str]) -> Revision:
        def without(_: Db, mail: Mail) -> list[Attachment]:
            present = [each.name for each in mail.attachments]
            if missing := [name for name in names if name not in present]:
                has = ", ".join(present) or "none"
                raise NotFound(f"{one_line(missing[0])} is not attached. The mail has: {has}.")
            return [each for each in mail.attachments if each.name not in names]

        return await self._change(review_id, without)

    async def with_files(self, review_id: int, edit: Edit) -> Edit:
        """An edit whose paths have become stored files, beside those that the mail has."""
        if not (paths := edit.changes.get(ATTACHMENTS)):
            return edit
        item = await self._context.store.read(items.of_review, review_id)
        if not _names_files(item):
            return edit
        if not (isinstance(paths, list) and all(isinstance(each, str) for each in paths)):
            raise BadInput(f'edit.{ATTACHMENTS}: must be a list of paths, such as ["label.pdf"].')
        kept = await self._context.store.write(attachments.keep, await self._read(item, paths))
        return edit | Edit({ATTACHMENTS: as_json(attached.joined(_mail(item).attachments, kept))})

    async def _read(self, item: Item, paths: Sequence[str]) -> list[File]:
        mail = _mail(item)
        await self._mailboxes.ask_size_limit()
        return await asyncio.to_thread(_read, paths, mail, self._mailboxes.size_limit())

    async def _change(
        self, review_id: int, choose: Callable[[Db, Mail], list[Attachment]]
    ) -> Revision:
        def change(db: Db) -> Revision:
            item = items.of_review(db, review_id)
            assert item.run
            edit = attached.edited(item.revisions[-1].edit, item.run.plan, choose(db, _mail(item)))
            return set_edit(db, self._gate, self._context.actor, review_id, edit)

        return await self._context.store.write(change)


def check_only_removes(item: Item, edit: Edit) -> None:
    """An outside caller may keep or drop the files that a review shows, and name no others."""
    if (given := edit.changes.get(ATTACHMENTS)) and _names_files(item):
        shown = as_json(item.mail.attachments if item.mail else ())
        if not isinstance(given, list) or any(each not in shown for each in given):
            raise BadInput(f"edit.{ATTACHMENTS}: {ONLY_REVIEWERS_ATTACH}")


def _names_files(item: Item) -> bool:
    """A review without a mail may have an input of its own under that name."""
    assert item.run
    progress = item.run.progress
    return bool(item.mail) or not (progress.held is not None or ATTACHMENTS in progress.input)


def _mail(item: Item) -> Mail:
    assert item.review
    if (mail := item.revisions[-1].mail) is None:
        raise BadInput(f"Review {item.review.id} shows no mail, so it can carry no file.")
    return mail


def _read(paths: Sequence[str], mail: Mail, limit: int) -> list[File]:
    """Sizes are checked first, so that a huge file is refused without being read."""
    sizes.check_count(len(paths))
    found: dict[str, Path] = {}
    try:
        for path in dict.fromkeys(Path(each).expanduser() for each in paths):
            if not S_ISREG(mode := path.stat().st_mode):
                what = "a folder. Zip it, or name a file in it" if S_ISDIR(mode) else "not a file"
                raise BadInput(f"{one_line(str(path))} is {what}.")
            found[free_name(safe_name(path.name), found)] = path
        planned = (Attachment(name, "", path.stat().st_size, "") for name, path in found.items())
        sizes.check(attached.joined(mail.attachments, planned), mail.text, limit)
        return [File(name, type_of(name), path.read_bytes()) for name, path in found.items()]
    except OSError as error:
        raise BadInput(f"Cannot read {one_line(str(error.filename))}: {error.strerror}.") from None
    except (ValueError, RuntimeError) as error:  # It holds a NUL, or names nobody's home.
        raise BadInput(f"That is not a path: {error}") from None
