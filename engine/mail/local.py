"""The mailbox of a workspace that has connected none: a folder of .eml files."""

import asyncio
from contextlib import suppress
from pathlib import Path

from engine.context import Context
from engine.disk import write_private
from engine.domain.call import Call
from engine.domain.mail import Mail, Receipt
from engine.domain.place import Place
from engine.errors import Unavailable, Uncertain, VocionError
from engine.mail.addresses import is_address, on_the_wire
from engine.mail.recovery import Sighting

NO_ADDRESS = "support@vocion.invalid"  # RFC 5322 wants a From.


class LocalDrafts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._folder = context.store.folder / "mail" / "drafts"

    async def deliver(self, call: Call) -> Receipt:
        from engine.mail.building import build  # Most commands need no mail library.

        if not Mail.of(call.input).draft:
            raise VocionError(
                "A live send needs a mailbox, and none is connected. Run `vocion connect imap`"
                " or `vocion connect gmail`, or set `draft: true` in the workflow."
            )
        manifest = self._context.workspace.manifest
        address = manifest.mail.address if is_address(manifest.mail.address) else NO_ADDRESS
        raw = build(call, on_the_wire(address), manifest.name, unsent=True)
        try:
            await asyncio.to_thread(self._write, path := self._path(call), raw)
        except OSError as error:
            raise Unavailable(f"Cannot write to {self._folder}: {error.strerror}.") from error
        return Receipt("draft", str(path))

    async def find(self, call: Call) -> Receipt | None:
        if not Mail.of(call.input).draft:
            raise Uncertain("The mailbox that may have sent this is not connected now.")
        path = self._path(call)
        return Receipt("draft", str(path)) if path.exists() else None

    async def recent(self, since: float) -> list[Sighting]:
        return await asyncio.to_thread(self._read, since)

    async def archive(self, wanted: list[Place], *, answered: bool) -> int:
        return 0

    async def check(self) -> str:
        return f"none connected, so drafts go to {self._folder}"

    def _read(self, since: float) -> list[Sighting]:
        """A file's name begins with the time of its call."""
        from engine.mail.parts import headers

        found = []
        for path in self._folder.glob("[0-9]*.eml"):
            at = path.name.partition("-")[0]
            if at.isdecimal() and int(at) >= since and not path.is_symlink():
                with suppress(OSError):
                    receipt = Receipt("draft", str(path))
                    found.append(Sighting(headers(path.read_bytes()), int(at), receipt))
        return found

    def _write(self, path: Path, raw: bytes) -> None:
        try:
            write_private(path, raw)
        except FileNotFoundError:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_private(path, raw)

    def _path(self, call: Call) -> Path:
        return self._folder / f"{int(call.started_at)}-{call.key}.eml"
