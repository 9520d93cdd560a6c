"""A workspace file in an editor. Its typing outlives a crash, and overwrites nothing unseen."""

import codecs
from typing import NamedTuple, Self

from engine.authoring import files
from engine.context import Context
from engine.domain.version import FileChange
from engine.errors import BadInput, Stale
from engine.store import unsaved_files
from engine.text import HIDDEN

MAX_BYTES = 500_000


class OutsideChange(NamedTuple):
    """What another program did to the file. A side is None where the file did not exist."""

    before: bytes | None
    after: bytes | None


class OpenFile:
    def __init__(self, context: Context, start: FileChange) -> None:
        self.file = start.file
        self.text = _editable(start.file, start.after)  # The editor sets this as it changes.
        self._context, self._on_disk = context, start.before
        self._bom = codecs.BOM_UTF8 if start.after.startswith(codecs.BOM_UTF8) else b""
        self._is_discarded = False

    @classmethod
    async def open(cls, context: Context, file: str) -> Self:
        """Start from what was typed last time and never saved, or else from the file."""
        files.own_path(context, file)
        found = files.read(context.root, file)
        kept = await context.store.read(unsaved_files.find, file)
        return cls(context, kept or FileChange(file, found, found or b""))

    @property
    def is_unsaved(self) -> bool:
        return not self.change().is_empty

    async def keep(self) -> None:
        """Make the typing safe from a crash. The file itself is not touched."""
        if self.is_unsaved and not self._is_discarded:
            await self._context.store.write(unsaved_files.keep, self.change())
        else:
            await self._context.store.write(unsaved_files.drop, self.file)

    async def discard(self) -> None:
        self._is_discarded = True
        await self.keep()

    def follow_disk(self) -> bool:
        """Take what another program has saved. It returns False if typing stands in the way."""
        found = files.read(self._context.root, self.file)
        if found != self._on_disk and found is not None and not self.is_unsaved:
            self.text, self._on_disk = _editable(self.file, found), found
        return found == self._on_disk

    def save(self) -> OutsideChange | None:
        """If another program has changed the file, this writes nothing and returns that change."""
        if not (change := self.change()).is_empty:
            try:
                files.write(self._context.root, change)
            except Stale:
                return OutsideChange(self._on_disk, files.read(self._context.root, self.file))
            self._on_disk = change.after
        return None

    def overwrite(self, theirs: OutsideChange) -> None:
        """Let the next `save` replace what the other program wrote."""
        self._on_disk = theirs.after

    def take(self, theirs: OutsideChange) -> None:
        self.text, self._on_disk = _editable(self.file, theirs.after), theirs.after

    def change(self) -> FileChange:
        """What saving would write."""
        before = self._on_disk
        is_same = self.text.replace("\r\n", "\n") == files.text_of(before).replace("\r\n", "\n")
        after = before if is_same and before is not None else self._bom + self.text.encode()
        return FileChange(self.file, before, after)


def _editable(file: str, data: bytes | None) -> str:
    text = files.text_of(data)
    if len(data or b"") > MAX_BYTES or "\ufffd" in text or HIDDEN.search(text.replace("\r\n", "")):
        raise BadInput(f"{file} is too long or not plain UTF-8. Open it in $EDITOR.")
    return text
